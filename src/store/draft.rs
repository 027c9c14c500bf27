//! The new content of a file, kept aside until it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::destination::folder_of;
use super::system::{check_access, inherit, replace, sync};

pub(super) struct Draft {
    pub file: File,
    /// Set only where the file system has no unnamed files, which vanish however the process ends.
    name: Option<TempPath>,
    destination: PathBuf,
    /// Set if the user may write the old file, but cannot make another like it to take its place.
    in_place: bool,
}

impl Draft {
    /// Fails where a shell's `>` would.
    pub fn new(destination: PathBuf) -> io::Result<Self> {
        let old = fs::metadata(&destination).ok();
        if old.is_some() {
            check_access(&destination)?;
        }
        let folder = folder_of(&destination);
        let named = || {
            // These options honour the umask, where tempfile's own files are private to their owner.
            let options = File::options().read(true).write(true).create_new(true).clone();
            let (file, name) = name_in(folder, |name| options.open(name))?.into_parts();
            Ok((file, Some(name)))
        };
        let made: io::Result<(File, Option<TempPath>)> =
            unnamed::create(folder).map(|file| (file, None)).or_else(|_| named());
        let (file, name, in_place) = match (made, old) {
            (Ok((file, name)), old) => {
                let in_place = old.is_some() && inherit(&file, name.as_deref(), &destination).is_err();
                (file, name, in_place)
            }
            (Err(error), Some(_)) if error.kind() == ErrorKind::PermissionDenied => {
                (tempfile::tempfile()?, None, true)
            }
            (Err(error), _) => return Err(error),
        };
        Ok(Self { file, name, destination, in_place })
    }

    /// Puts the content under its name, and returns the folder that has changed.
    pub fn publish(mut self) -> io::Result<PathBuf> {
        if self.in_place {
            self.overwrite()?;
        } else if let Err(error) = self.rename() {
            // A file that is a mount point, as in a container, cannot be renamed over.
            if error.kind() == ErrorKind::ResourceBusy { self.overwrite()? } else { return Err(error) }
        }
        Ok(folder_of(&self.destination).to_owned())
    }

    fn rename(&mut self) -> io::Result<()> {
        let link = |name: &Path| unnamed::link(&self.file, name);
        let mut name = match self.name.take() {
            Some(name) => name,
            None if link(&self.destination).is_ok() => return Ok(()),
            // A link replaces nothing, so the file needs a name of its own for an instant.
            None => name_in(folder_of(&self.destination), link)?.into_temp_path(),
        };
        replace(&name, &self.destination).map(|()| name.disable_cleanup(true))
    }

    fn overwrite(&mut self) -> io::Result<()> {
        self.file.rewind()?;
        let mut old = File::create(&self.destination)?;
        io::copy(&mut self.file, &mut old).and_then(|_| sync(&old))
    }
}

fn name_in<T>(folder: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(".palama-").make_in(folder, make)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::*;

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        // Without /proc it could never be given a name.
        fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::*;

    pub fn create(_: &Path) -> io::Result<File> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
