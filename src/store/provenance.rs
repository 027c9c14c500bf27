//! The file that something in memory came from, so that saving it does not lose the rest of that file.

use std::fmt;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::HashSet;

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

    fn is_at(&self, path: &Path) -> bool {
        self.file.is_some() && self.file == Self::new(path.metadata().ok(), None).file
    }

    /// Fails if writing `contents`, or else an export, to `output` would lose what the file holds.
    pub fn protect(&self, output: &Path, contents: Option<Contents>) -> Result<()> {
        if self.is_at(output) && (contents.is_none() || contents != self.whole) {
            return Err(Error::Conflict(format!(
                "{} is one of the inputs; choose another output",
                output.display()
            )));
        }
        Ok(())
    }
}

/// The file that word pairs came from, if it holds more than saving them would write. It is cheap to copy,
/// and no part of their value: it neither compares nor prints, which `compare` relies on to resume.
#[derive(Clone, Default)]
pub(crate) struct FullerFile(Option<Arc<Provenance>>);

impl FullerFile {
    pub fn at(path: &Path) -> Self {
        Self(Some(Arc::new(Provenance::new(path.metadata().ok(), None))))
    }

    /// Fails if `output` is one of the `files`.
    pub fn protect<'a>(files: impl IntoIterator<Item = &'a Self>, output: &Path) -> Result<()> {
        let mut seen = HashSet::default();
        let files = files.into_iter().filter_map(|file| file.0.as_deref());
        if files.filter(|file| seen.insert(file.file)).any(|file| file.is_at(output)) {
            return Err(Error::Conflict(format!(
                "{} holds notes, columns or other details that would be lost; save under another name",
                output.display()
            )));
        }
        Ok(())
    }
}

impl PartialEq for FullerFile {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for FullerFile {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("..")
    }
}
