//! A model's files, wherever they come from.

use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::hub::{Hub, Snapshot};
use crate::{Progress, Result};

pub(crate) struct Files<'a> {
    name: &'a str,
    place: Place<'a>,
    progress: Progress<'a>,
}

enum Place<'a> {
    Folder(PathBuf),
    Hub(Snapshot<'a>),
}

impl<'a> Files<'a> {
    pub fn new(name: &'a str, hub: &'a Hub, progress: Progress<'a>) -> Result<Self> {
        let place = match Path::new(name) {
            folder if folder.is_dir() => Place::Folder(folder.to_owned()),
            file if file.exists() => {
                return Err(format!("{name} is a file; name the folder that holds the model"));
            }
            _ => Place::Hub(hub.snapshot(name)?),
        };
        Ok(Self { name, place, progress })
    }

    /// Where a file lies on disk, if the model has it. `folder` is a module's, and may be empty.
    pub fn find(&mut self, folder: &str, file: &str) -> Result<Option<PathBuf>> {
        if !Path::new(folder).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(self.unsupported(format_args!("a module in {folder:?}, outside its own folder")));
        }
        let file = if folder.is_empty() { file.to_owned() } else { format!("{folder}/{file}") };
        match &self.place {
            Place::Folder(root) => Ok(Some(root.join(file)).filter(|path| path.is_file())),
            Place::Hub(snapshot) => snapshot.find(&file, self.progress),
        }
    }

    pub fn require(&mut self, folder: &str, file: &str) -> Result<PathBuf> {
        self.find(folder, file)?.ok_or_else(|| {
            format!(
                "the encoder {} has no {}; if it is a sentence-transformers model, load it there and save it to a folder",
                self.name,
                Path::new(folder).join(file).display()
            )
        })
    }

    pub fn json<T: DeserializeOwned>(&mut self, folder: &str, file: &str) -> Result<T> {
        read_json(&self.require(folder, file)?)
    }

    pub fn optional_json<T: DeserializeOwned>(&mut self, folder: &str, file: &str) -> Result<Option<T>> {
        self.find(folder, file)?.map(|path| read_json(&path)).transpose()
    }

    pub fn unsupported(&self, what: impl Display) -> String {
        format!(
            "the encoder {} has {what}, which palama cannot run; choose a sentence-transformers model of the BERT or \
             XLM-R family, such as sentence-transformers/LaBSE",
            self.name
        )
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&std::fs::read(path).map_err(about(path))?).map_err(|error| damaged(path, error))
}

/// For `map_err`: names the file that an I/O error is about.
pub(crate) fn about(path: &Path) -> impl Fn(std::io::Error) -> String + Copy + '_ {
    move |error| format!("{}: {error}", path.display())
}

pub(crate) fn damaged(path: &Path, cause: impl Display) -> String {
    format!("{} is damaged ({cause}); delete it, and download or copy the model again", path.display())
}
