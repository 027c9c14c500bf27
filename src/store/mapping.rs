//! A file's bytes in memory, and noticing when another program changes them.
#![allow(unsafe_code, reason = "the mapping of files")]

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::atomic::{Ordering, fence};

use memmap2::{Mmap, MmapOptions};

use super::system::Watch;
use crate::{Error, Result};

/// The start of a store: its magic, and a checksum that covers the checksums of all its sections.
type Head = [u8; 16];

pub(crate) struct Mapping {
    /// Set for a store that others can write to. Dropped before the memory that it watches.
    watched: Option<(Watch, Head)>,
    bytes: Mmap,
    path: PathBuf,
}

impl Mapping {
    /// Maps a file that has no name, which nothing else can change.
    pub(super) fn private(file: &File) -> io::Result<Self> {
        // SAFETY: the mapping is read-only. A file with a name is mapped only by `shared`, whose
        // readers check every offset as they use it, and drop their results if `check` fails.
        Ok(Self { watched: None, bytes: unsafe { Mmap::map(file) }?, path: PathBuf::new() })
    }

    /// Maps a store, whose pages are then shared with other processes.
    pub(super) fn shared(file: &File, path: &Path) -> io::Result<Self> {
        let mut mapping = Self { path: path.to_owned(), ..Self::private(file)? };
        let watch = Watch::new(&mapping.bytes);
        mapping.watched = mapping.head().map(|head| (watch, head));
        Ok(mapping)
    }

    /// Reads a file into memory of its own.
    pub(super) fn copied(mut file: &File, path: &Path, length: usize) -> io::Result<Self> {
        let mut copy = MmapOptions::new().len(length).populate().map_anon()?;
        file.read_exact(&mut copy)?;
        Ok(Self { watched: None, bytes: copy.make_read_only()?, path: path.to_owned() })
    }

    /// Lets the system take back the pages of a [private](Self::private) file. They are read again when they are next used.
    #[cold]
    pub(super) fn release(&self) {
        // SAFETY: the mapping is shared and read-only, so its pages come back as they were.
        #[cfg(unix)]
        let _ = unsafe { self.bytes.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    }

    /// Fails if the file has been overwritten or cut short, so that what was read from it may be wrong.
    ///
    /// `cp` and its like change the head first, and a read past a cut turns the head to zeros.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match &self.watched {
            Some((_, head)) if self.head() != Some(*head) => Err(self.overwritten()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn head(&self) -> Option<Head> {
        let head: &Head = self.bytes.first_chunk()?;
        fence(Ordering::Acquire);
        // SAFETY: the mapping starts on a page and has these bytes. The read is volatile because they can change.
        Some(bytemuck::cast(unsafe { head.as_ptr().cast::<[u64; 2]>().read_volatile() }))
    }

    #[cold]
    fn overwritten(&self) -> Error {
        let message = "the file was overwritten while it was open; open it again, and replace a store with `mv`, not `cp`";
        Error::format(&self.path, None, message)
    }
}

impl Deref for Mapping {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}
