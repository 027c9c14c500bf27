//! One type for owned, borrowed and memory-mapped arrays.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;

use super::Mapping;

/// An immutable array that is cheap to clone.
#[derive(Clone)]
pub(crate) enum Buffer<'a, T> {
    Owned(Arc<Vec<T>>),
    Borrowed(&'a [T]),
    /// A range of bytes whose bounds, alignment and length were checked on opening.
    Mapped(Arc<Mapping>, Range<usize>),
}

impl<T> From<Vec<T>> for Buffer<'_, T> {
    fn from(values: Vec<T>) -> Self {
        Self::Owned(Arc::new(values))
    }
}

impl<T> Buffer<'_, T> {
    /// The file that the values lie in, if they do.
    #[inline]
    pub fn mapping(&self) -> Option<&Mapping> {
        if let Self::Mapped(mapping, _) = self { Some(mapping) } else { None }
    }
}

impl<T: Pod> Buffer<'static, T> {
    /// The same values, without a hold on any mapped file.
    pub fn detached(&self) -> Self {
        if matches!(self, Self::Mapped(..)) { self.to_vec().into() } else { self.clone() }
    }
}

impl<T: Pod> Deref for Buffer<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Owned(values) => values,
            Self::Borrowed(values) => values,
            Self::Mapped(map, range) => bytemuck::cast_slice(&map[range.clone()]),
        }
    }
}
