//! The one error type of the library.

use std::any::Any;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};

/// The result of every fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, worded for the person who has to fix it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read or a write.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file concerned.
        path: PathBuf,
        /// The system's own error.
        source: io::Error,
    },
    /// A file's content is not what its format requires.
    #[error("{}{}: {message}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
    Format {
        /// The file concerned.
        path: PathBuf,
        /// The line, counted from 1, where the format has lines.
        line: Option<u64>,
        /// The cause and its remedy.
        message: String,
    },
    /// A store's payload turned out to be damaged after it was opened.
    #[error("the store is damaged ({0}); copy or build it again")]
    Damaged(String),
    /// An argument or a combination of inputs cannot be used.
    #[error("{0}")]
    Invalid(String),
    /// An output would replace an input, another output or a file that the caller did not name.
    #[error("{0}")]
    Conflict(String),
    /// A word is not in the vocabulary. Holds the message, which names it and any near spellings.
    #[error("{0}")]
    UnknownWord(String),
    /// An alignment was learned and judged to have failed. Holds the verdict's text;
    /// [`Error::verdict`] gives its parts.
    #[error("{0}")]
    AlignmentFailed(VerdictText),
    /// The memory for a matrix could not be had.
    #[error("not enough memory for {0} more bytes; use fewer words or dimensions")]
    OutOfMemory(usize),
    /// The GPU that was asked for is missing or has failed. Holds the cause.
    #[error("cannot use the GPU: {0}; choose the device cpu or auto")]
    Device(String),
    /// The caller cancelled the job.
    #[error("cancelled")]
    Cancelled,
}

/// A failed verdict as text, which is used like a string.
#[derive(Debug, thiserror::Error)]
#[error("{text}")]
pub struct VerdictText {
    pub(crate) text: String,
    /// The verdict itself, whose type belongs to a higher layer.
    pub(crate) verdict: Box<dyn Any + Send + Sync>,
}

impl Deref for VerdictText {
    type Target = String;

    fn deref(&self) -> &String {
        &self.text
    }
}

impl From<VerdictText> for String {
    fn from(verdict: VerdictText) -> Self {
        verdict.text
    }
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn io(path: &Path) -> impl Fn(io::Error) -> Self + Copy + '_ {
        move |source| Self::Io { path: path.to_owned(), source }
    }

    /// For a search that was left with vacancies, which only a damaged store can cause.
    pub(crate) fn not_numbers() -> Self {
        Self::Damaged("it holds values that are not numbers".into())
    }

    /// For a file that is in the way of one that goes with `output`.
    pub(crate) fn stranger(file: &Path, output: &Path) -> Self {
        let (file, output) = (file.display(), output.display());
        Self::Conflict(format!(
            "writing {output} would replace {file}, which does not belong to it; move that file or choose another output"
        ))
    }

    pub(crate) fn format(path: &Path, line: Option<u64>, message: impl Into<String>) -> Self {
        Self::Format { path: path.to_owned(), line, message: message.into() }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
