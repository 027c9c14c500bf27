//! How a command ends.

use std::io::{self, Write};

/// The status of a process that Ctrl-C ended, by the shells' convention.
pub const INTERRUPTED: u8 = 130;

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] palama::Error),
    /// Standard input or output failed.
    #[error(transparent)]
    Stream(#[from] io::Error),
    /// Options that clap cannot tell are at odds.
    #[error("{0}")]
    Usage(String),
    /// A failed verdict, with what became of the model.
    #[error("{0}")]
    Verdict(String),
}

pub fn exit_code(outcome: Outcome) -> u8 {
    let Err(failure) = outcome else { return 0 };
    let status = match &failure {
        // The reader has all that it wants, as with `| head`.
        Failure::Stream(error) | Failure::Library(palama::Error::Io { source: error, .. })
            if error.kind() == io::ErrorKind::BrokenPipe =>
        {
            return 0;
        }
        Failure::Library(palama::Error::Cancelled) => INTERRUPTED,
        Failure::Library(palama::Error::AlignmentFailed(_)) | Failure::Verdict(_) => 3,
        Failure::Library(palama::Error::Conflict(_)) | Failure::Usage(_) => 2,
        Failure::Library(_) | Failure::Stream(_) => 1,
    };
    let _ = writeln!(io::stderr(), "error: {failure}");
    status
}
