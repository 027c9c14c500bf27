//! The `.plm` format and the mapping of files.

mod atomic;
mod buffer;
mod container;
mod destination;
mod draft;
#[cfg(unix)]
mod faults;
mod mapping;
mod narrow;
mod provenance;
mod spool;
mod system;
mod tape;

pub(crate) use atomic::write_together;
pub use atomic::{check_writable, write_atomically, write_live};
pub(crate) use buffer::Buffer;
pub use container::Access;
pub(crate) use container::{Contents, MAGIC, Store, StoreWriter};
pub(crate) use destination::{Destination, Identity, folder_of};
pub(crate) use mapping::Mapping;
pub use narrow::Values;
pub(crate) use provenance::{FullerFile, Provenance};
pub(crate) use spool::Spool;
pub(crate) use system::check_access;
pub(crate) use tape::{Recording, Tape};
