//! Arrays that are too large to keep in private memory.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::Pod;

use super::{Buffer, Mapping};
use crate::runtime::lock;
use crate::{Error, Result};

/// An array that is written in any order to a file with no name, and then mapped. The system pages
/// it in and out as memory allows, and frees it with its last buffer, or when the process dies.
pub(crate) struct Spool<'a, T> {
    file: Mutex<File>,
    folder: &'a Path,
    values: PhantomData<T>,
}

impl<'a, T: Pod> Spool<'a, T> {
    pub fn new(folder: &'a Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).map_err(Error::io(folder))?;
        Ok(Self { file: Mutex::new(file), folder, values: PhantomData })
    }

    /// Writes `values` from index `first` on.
    pub fn write(&self, first: usize, values: &[T]) -> Result<()> {
        let write = |file: &mut File| -> io::Result<()> {
            file.seek(SeekFrom::Start((first * size_of::<T>()) as u64))?;
            file.write_all(bytemuck::cast_slice(values))
        };
        write(&mut lock(&self.file)).map_err(Error::io(self.folder))
    }

    pub fn finish(self) -> Result<Buffer<'static, T>> {
        let file = self.file.into_inner().unwrap_or_else(PoisonError::into_inner);
        let map = Mapping::private(&file).map_err(Error::io(self.folder))?;
        let whole = 0..map.len();
        Ok(Buffer::Mapped(Arc::new(map), whole))
    }
}
