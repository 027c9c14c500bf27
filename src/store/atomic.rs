//! Replacing a file so that a crash or an error leaves the old one whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::destination::Destination;
use super::draft::Draft;
use super::system::sync;
use crate::{Error, Result};

/// Writes a temporary file beside `path`, and renames it over `path` once `write` has succeeded.
///
/// As with a shell's `>`, a symbolic link is followed, a read-only file is refused, and an existing
/// file keeps its owner and permissions. Devices, pipes, `/dev/fd/N` and `-`, which is standard
/// output, are written directly.
pub fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>,
) -> Result<T> {
    let output = Output::prepare(path)?;
    let value = output.fill(path, write)?;
    commit([(path, output)]).map(|()| value)
}

/// [`write_atomically`] for files that belong together, which `write` is asked for by position.
/// None is replaced until all are on the disk.
pub(crate) fn write_together(
    paths: &[&Path],
    write: impl Fn(usize, &mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    let mut outputs = Vec::new();
    for (position, &path) in paths.iter().enumerate() {
        let output = Output::prepare(path)?;
        output.fill(path, |out| write(position, out))?;
        outputs.push((path, output));
    }
    commit(outputs)
}

/// Opens an output that is to be read while it grows, such as a log. A file is emptied at once.
pub fn write_live(path: &Path) -> Result<Box<dyn Write + Send>> {
    let opened = Destination::of(path).and_then(|destination| match destination {
        Destination::File(file) => Ok(Box::new(File::create(file)?) as _),
        Destination::Descriptor(number) => open_stream(path, Some(number)),
        Destination::Stream => open_stream(path, None),
    });
    opened.map_err(Error::io(path))
}

/// Never empties it: if the shell sent a descriptor to a file, that would lose what the file holds.
fn open_stream(path: &Path, descriptor: Option<u32>) -> io::Result<Box<dyn Write + Send>> {
    Ok(match descriptor {
        Some(1) => Box::new(io::stdout()),
        Some(2) => Box::new(io::stderr()),
        _ => Box::new(File::options().append(true).open(path)?),
    })
}

/// Fails now if writing `path` is bound to fail, so that no long job runs in vain.
pub fn check_writable(path: &Path) -> Result<()> {
    Output::prepare(path).map(drop)
}

enum Output {
    /// With its descriptor, if it is open already.
    Stream(Option<u32>),
    Replacement(Draft),
}

impl Output {
    fn prepare(path: &Path) -> Result<Self> {
        let prepared = Destination::of(path).and_then(|destination| match destination {
            Destination::Descriptor(number) => Ok(Self::Stream(Some(number))),
            Destination::Stream => Ok(Self::Stream(None)),
            Destination::File(file) => Draft::new(file).map(Self::Replacement),
        });
        prepared.map_err(Error::io(path))
    }

    fn fill<T>(&self, path: &Path, write: impl FnOnce(&mut (dyn Write + Send)) -> Result<T>) -> Result<T> {
        let failed = Error::io(path);
        let stream: Box<dyn Write + Send> = match self {
            Self::Stream(descriptor) => open_stream(path, *descriptor).map_err(failed)?,
            Self::Replacement(draft) => Box::new(EagerFile { file: &draft.file, unsent: 0 }),
        };
        let mut out = BufWriter::with_capacity(1 << 16, stream);
        let value = write(&mut out)?;
        out.flush().map_err(failed)?;
        if let Self::Replacement(draft) = self {
            sync(&draft.file).map_err(failed)?;
        }
        Ok(value)
    }
}

/// Renames filled outputs, with nothing slow in between.
fn commit<'a>(outputs: impl IntoIterator<Item = (&'a Path, Output)>) -> Result<()> {
    let mut folders = Vec::new();
    for (path, output) in outputs {
        if let Output::Replacement(draft) = output {
            folders.push(draft.publish().map_err(Error::io(path))?);
        }
    }
    for folder in folders {
        // The file is in place by now, and some file systems cannot sync a folder.
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
    }
    Ok(())
}

/// A file whose content starts for the disk while more is being made, so the final sync is short.
struct EagerFile<'a> {
    file: &'a File,
    unsent: usize,
}

impl Write for EagerFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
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

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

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
