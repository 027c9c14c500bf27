//! Arrays that grow with the length of a text, and so are kept out of memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use super::{Buffer, Mapping};
use crate::runtime::lock;
use crate::{Error, Result};

/// The bytes that gather before they are written.
const PENDING_BYTES: usize = 1 << 20;
/// A mapped array of up to this size may stay resident.
const RESIDENT_BYTES: usize = 48 << 20;
/// A pass over a larger one lets go of its pages after every so many bytes.
const STRIDE_BYTES: usize = 16 << 20;

/// An array that is appended to, and moves to a temporary file once it is long.
#[derive(Default)]
pub(crate) struct Tape<T> {
    file: Option<Mutex<File>>,
    written: usize,
    pending: Vec<T>,
}

fn failed(error: io::Error) -> Error {
    Error::io(&std::env::temp_dir())(error)
}

impl<T: Pod> Tape<T> {
    pub fn len(&self) -> usize {
        self.written + self.pending.len()
    }

    #[inline]
    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) -> Result<()> {
        self.pending.extend(values);
        if size_of_val(&self.pending[..]) < PENDING_BYTES { Ok(()) } else { self.flush().map_err(failed) }
    }

    fn flush(&mut self) -> io::Result<()> {
        let file = self.file.take().map_or_else(|| tempfile::tempfile().map(Mutex::new), Ok)?;
        let mut file = lock(self.file.insert(file));
        file.seek(SeekFrom::End(0))?;
        file.write_all(bytemuck::cast_slice(&self.pending))?;
        self.written += self.pending.len();
        self.pending.clear();
        Ok(())
    }

    /// A copy of some values that were appended together.
    pub fn read(&self, range: Range<usize>) -> Result<Vec<T>> {
        let Some(file) = self.file.as_ref().filter(|_| range.start < self.written) else {
            return Ok(self.pending[range.start - self.written..range.end - self.written].to_vec());
        };
        let (mut file, mut values) = (lock(file), vec![T::zeroed(); range.len()]);
        file.seek(SeekFrom::Start((range.start * size_of::<T>()) as u64)).map_err(failed)?;
        file.read_exact(bytemuck::cast_slice_mut(&mut values)).map_err(failed)?;
        Ok(values)
    }

    pub fn finish(mut self) -> Result<Recording<T>> {
        if self.file.is_some() {
            self.flush().map_err(failed)?;
        }
        let Some(file) = &self.file else { return Ok(Recording::of(self.pending.into())) };
        let map = Mapping::private(&lock(file)).map_err(failed)?;
        Ok(Recording::of(Buffer::Mapped(Arc::new(map), 0..self.written * size_of::<T>())))
    }
}

/// A finished [`Tape`], of which a pass never has much resident.
pub(crate) struct Recording<T: 'static> {
    values: Buffer<'static, T>,
    /// The stride that a read last ran into.
    reached: AtomicUsize,
}

impl<T: Pod> Recording<T> {
    fn of(values: Buffer<'static, T>) -> Self {
        Self { values, reached: AtomicUsize::new(0) }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> T {
        self.slice(index..index + 1)[0]
    }

    #[inline]
    pub fn slice(&self, range: Range<usize>) -> &[T] {
        let stride = STRIDE_BYTES / size_of::<T>();
        let (from, to) = (range.start / stride, range.end / stride);
        // Reads at random need their pages. If they let go too, faults would grow with the square of the size.
        if from != to && self.reached.swap(to, Relaxed) == from {
            self.values
                .mapping()
                .filter(|mapping| mapping.len() > RESIDENT_BYTES)
                .inspect(|all| all.release());
        }
        &self.values[range]
    }
}
