//! The file that something in memory came from, so that saving it does not lose the rest of that file.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use super::Contents;
use super::system::stamp;
use crate::{Error, Result};

#[derive(Clone, Default)]
pub(crate) struct Provenance {
    /// With its time of change, since a deleted file's inode is used again.
    file: Option<((u64, u64), Option<SystemTime>)>,
    /// What is all that the file holds, and so may be saved back over it.
    whole: Option<Contents>,
}

impl Provenance {
    pub fn new(file: Option<Metadata>, whole: Option<Contents>) -> Self {
        Self { file: file.filter(Metadata::is_file).map(|file| (stamp(&file), file.modified().ok())), whole }
    }

    /// For a part of the original, or something made from it.
    pub fn derived(&self) -> Self {
        Self { whole: None, ..self.clone() }
    }

    /// Fails if writing `contents`, or else an export, to `output` would lose what the file holds.
    pub fn protect(&self, output: &Path, contents: Option<Contents>) -> Result<()> {
        let is_same = self.file.is_some() && self.file == Self::new(output.metadata().ok(), None).file;
        if is_same && (contents.is_none() || contents != self.whole) {
            return Err(Error::Conflict(format!(
                "{} is one of the inputs; choose another output",
                output.display()
            )));
        }
        Ok(())
    }
}
