//! What a path means as an output.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::system::{self, Kind, Node};
use crate::Result;
use crate::error::ensure;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where the bytes that are written to a path end up.
pub(crate) enum Destination {
    /// An open descriptor of this process: `-`, `/dev/stderr` or `/dev/fd/3`.
    Descriptor(u32),
    /// A device, a pipe or a socket.
    Stream,
    /// A regular file, which need not exist, at the end of any symbolic links.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Descriptor(1));
        }
        if system::names_device(path) {
            return Ok(Self::Stream);
        }
        let (descriptors, mut followed) = (fs::canonicalize("/dev/fd").ok(), path.to_owned());
        for _ in 0..MAX_LINKS {
            let folder = folder_of(&followed);
            let number = followed.file_name().and_then(|name| name.to_str()?.parse().ok());
            if let Some(number) = number.filter(|_| fs::canonicalize(folder).ok() == descriptors) {
                return fs::metadata(path).map(|_| Self::Descriptor(number));
            }
            let Ok(target) = fs::read_link(&followed) else { break };
            followed = folder.join(target);
        }
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => Ok(Self::Stream),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ if names_folder(path) => Err(io::ErrorKind::IsADirectory.into()),
            _ => Ok(Self::File(followed)),
        }
    }

    /// The regular file that writing to `path` makes or replaces, if it is not a stream.
    pub fn file(path: &Path) -> Option<PathBuf> {
        if let Ok(Self::File(file)) = Self::of(path) { Some(file) } else { None }
    }

    /// Whether `path` is a descriptor, a device or a pipe, whose name says nothing about a format.
    pub fn is_stream(path: &Path) -> bool {
        matches!(Self::of(path), Ok(Self::Descriptor(_) | Self::Stream))
    }

    /// Fails if `path` is a stream or is spelt as a folder, for a format whose files are named after it.
    pub fn require_file(path: &Path, format: impl std::fmt::Display) -> Result<()> {
        ensure!(
            !Self::is_stream(path) && !names_folder(path),
            "{}: {format} takes two files, so it needs a file's name",
            path.display()
        );
        Ok(())
    }
}

/// What is the same for all the names of one file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Identity {
    /// That of the file or, if it does not exist, of its folder.
    node: Node,
    missing: Option<OsString>,
}

impl Identity {
    /// `-` stands for the stream `standard`.
    pub fn of(path: &Path, standard: impl system::Stream) -> Option<Self> {
        let existing = |node| Self { node, missing: None };
        if path == Path::new("-") {
            return system::node_of(standard).ok().map(existing);
        }
        system::node_at(path).ok().map(existing).or_else(|| {
            let file = Destination::file(path)?;
            let name = file.file_name()?;
            // The usual file systems of Windows and macOS ignore case.
            let ignores_case = cfg!(any(windows, target_os = "macos"));
            let name =
                if ignores_case { name.to_string_lossy().to_lowercase().into() } else { name.to_owned() };
            Some(Self { node: system::node_at(folder_of(&file)).ok()?, missing: Some(name) })
        })
    }

    /// Whether it is a regular file, or would be once it was written.
    pub fn is_file(&self) -> bool {
        self.node.1 == Kind::File || self.missing.is_some()
    }

    /// Whether it is a terminal, `/dev/null` or the like.
    pub fn is_device(&self) -> bool {
        self.node.1 == Kind::Device
    }
}

/// Whether only a folder can have this name: `out/`, `.` or `out/..`.
fn names_folder(path: &Path) -> bool {
    let last =
        path.as_os_str().as_encoded_bytes().rsplit(|&byte| std::path::is_separator(byte.into())).next();
    matches!(last, Some(b"" | b"." | b".."))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
