//! The `.plm` format and the mapping of files.

mod atomic;
mod buffer;
mod container;
mod narrow;
mod spool;

pub(crate) use atomic::write_together;
pub use atomic::{check_writable, write_atomically};
pub(crate) use buffer::Buffer;
pub use container::Access;
pub(crate) use container::{MAGIC, Store, StoreWriter};
pub use narrow::Values;
pub(crate) use spool::Spool;
