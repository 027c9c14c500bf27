//! The results of finished stages, kept beside the output so that a stopped run goes on from there.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Access, Context, Error, ReadOptions, Result, Space, write_atomically};

/// Every file of the folder begins so, and no other is ever removed.
const PREFIX: &str = "stage-";

pub(super) struct Stages {
    folder: Option<PathBuf>,
    /// Stands for all that the results depend on.
    key: u64,
}

impl Stages {
    /// Nothing is kept if there is no `output`, or if it is a pipe or a device.
    pub fn new(output: Option<&Path>, key: u64) -> Self {
        let is_file = |path: &&Path| *path != Path::new("-") && (path.is_file() || !path.exists());
        Self { folder: output.filter(is_file).map(folder_of), key }
    }

    fn path(&self, name: &str) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{PREFIX}{:016x}-{name}", self.key)))
    }

    /// Says so if an earlier run has left something to go on from.
    pub fn announce(&self, context: &Context) {
        let own = self.path("").unwrap_or_default().into_os_string();
        if self.files().any(|file| file.as_os_str().as_encoded_bytes().starts_with(own.as_encoded_bytes())) {
            context.note("going on from the stages that an earlier run finished");
        }
    }

    /// A stage that is missing or damaged is simply done again.
    pub fn space(&self, name: &str, context: &Context) -> Option<Space<'static>> {
        let reading = ReadOptions { access: Access::Copied, ..ReadOptions::default() };
        Space::open_with(self.path(&format!("{name}.plm"))?, &reading, context).ok()
    }

    pub fn value<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.path(name)?).ok()?).ok()
    }

    pub fn keep_space(&self, name: &str, space: &Space, context: &Context) -> Result<()> {
        self.keep(&format!("{name}.plm"), |path| space.save_with(path, &Default::default(), context))
    }

    pub fn keep_value(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.keep(name, |path| {
            let text = serde_json::to_vec(value).map_err(|error| Error::io(path)(error.into()))?;
            write_atomically(path, |out| out.write_all(&text).map_err(Error::io(path)))
        })
    }

    fn keep(&self, name: &str, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(name)) else { return Ok(()) };
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        write(&path)
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()))
            .map(|entry| entry.path())
    }

    /// Removes the stages of this run and of any other. What cannot be removed does no harm.
    pub fn clear(&self) {
        self.files().for_each(|file| drop(fs::remove_file(file)));
        self.folder.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}

/// Hidden, so that a folder of documents that holds the output is not read with it.
fn folder_of(output: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([output.file_name().unwrap_or_default(), ".stages".as_ref()]);
    output.with_file_name(name)
}
