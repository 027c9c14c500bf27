//! What Unix and Windows do differently with files. Both modules have the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

/// The numbers that tell a file from all others, and what it is.
pub(super) type Node = ((u64, u64), Kind);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    /// A terminal, `/dev/null` or the like.
    Device,
    Other,
}
