//! Replacing a file so that a crash or an error leaves the old one whole.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Writes a sibling temporary file and renames it over `path` once `write` has succeeded.
///
/// A symbolic link is followed and an existing file keeps its permissions. A device or a pipe, such
/// as `/dev/stdout`, cannot be replaced and is written directly.
pub fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let failed = Error::io(path);
    let buffered = |file: &File| {
        let mut writer = BufWriter::with_capacity(1 << 16, EagerFile { file, unsent: 0 });
        let value = write(&mut writer)?;
        writer.flush().map_err(failed)?;
        Ok(value)
    };
    let Some((destination, temporary)) = prepare(path)? else {
        return buffered(&File::create(path).map_err(failed)?);
    };
    let value = buffered(temporary.as_file())?;
    temporary.as_file().sync_all().map_err(failed)?;
    temporary.persist(&destination).map_err(|refusal| failed(refusal.error))?;
    // The file is in place by now, and some file systems cannot sync a directory.
    let _ = File::open(directory_of(&destination)).and_then(|directory| directory.sync_all());
    Ok(value)
}

/// A file whose content starts for the disk while more is being made, so the final sync is short.
struct EagerFile<'a> {
    file: &'a File,
    unsent: usize,
}

impl Write for EagerFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.unsent += count;
        if self.unsent >= 1 << 22 {
            self.unsent = 0;
            #[cfg(target_os = "linux")]
            #[allow(unsafe_code)]
            // SAFETY: the descriptor is open and no memory is passed. It is only a hint, so it may fail.
            unsafe {
                libc::sync_file_range(
                    std::os::fd::AsRawFd::as_raw_fd(self.file),
                    0,
                    0,
                    libc::SYNC_FILE_RANGE_WRITE,
                );
            }
        }
        Ok(count)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush()
    }
}

/// Fails now if writing `path` is bound to fail, so that no long job runs in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    prepare(path).map(drop)
}

/// The real destination and a temporary file beside it; `None` for a device or a pipe.
fn prepare(path: &Path) -> Result<Option<(PathBuf, NamedTempFile)>> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(found) if found.is_dir() => {
            return Err(Error::io(path)(std::io::ErrorKind::IsADirectory.into()));
        }
        Some(found) if !found.is_file() => return Ok(None),
        _ => {}
    }
    let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // `File::create_new` honours the umask, where tempfile's own files are private to their owner.
    let temporary = tempfile::Builder::new()
        .prefix(".palama-")
        .make_in(directory_of(&destination), |name| File::create_new(name))
        .map_err(Error::io(path))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions()).map_err(Error::io(path))?;
    }
    Ok(Some((destination, temporary)))
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_only_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "old").unwrap();
        let outcome: Result<()> = write_atomically(&path, |out| {
            out.write_all(&[0; 1 << 17]).unwrap();
            Err(Error::Cancelled)
        });
        assert!(matches!(outcome, Err(Error::Cancelled)));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
