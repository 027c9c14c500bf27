//! Linux and macOS.

use std::fs::{self, File, Metadata};
use std::io;
pub(crate) use std::os::fd::AsFd as Stream;
use std::os::unix::fs::{FileTypeExt, MetadataExt, fchown};
use std::path::Path;

use rustix::fs::{Access, AtFlags, CWD};

use super::{Kind, Node};
pub(crate) use crate::store::faults::Watch;

/// With its time of change, this tells a file from others.
pub(crate) fn stamp(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

fn node(file: Metadata) -> Node {
    let other = if file.file_type().is_char_device() { Kind::Device } else { Kind::Other };
    (stamp(&file), if file.is_file() { Kind::File } else { other })
}

pub(crate) fn node_at(path: &Path) -> io::Result<Node> {
    fs::metadata(path).map(node)
}

pub(crate) fn node_of(stream: impl Stream) -> io::Result<Node> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata().map(node)
}

/// Whether the name alone shows a device.
pub(crate) fn names_device(_: &Path) -> bool {
    false
}

/// Fails if the user may not write to this file or folder.
pub(crate) fn check_access(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS)?)
}

/// Gives `file` the owner, group, permissions and access lists of the one at `path`.
pub(crate) fn inherit(file: &File, _name: Option<&Path>, path: &Path) -> io::Result<()> {
    let (new, old) = (file.metadata()?, fs::metadata(path)?);
    if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
        fchown(file, Some(old.uid()), Some(old.gid()))?;
    }
    if new.permissions() != old.permissions() {
        file.set_permissions(old.permissions())?;
    }
    // The most that Linux allows, for the list of names and for each value.
    let (mut names, mut value) = (vec![0_u8; 1 << 16], vec![0_u8; 1 << 16]);
    let length = rustix::fs::listxattr(path, &mut names[..]).unwrap_or(0);
    for name in names[..length].split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        // Some attributes are the system's alone to set.
        let _ = rustix::fs::getxattr(path, name, &mut value[..]).and_then(|length| {
            rustix::fs::fsetxattr(file, name, &value[..length], rustix::fs::XattrFlags::empty())
        });
    }
    Ok(())
}

/// Waits until a file's content is on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // There `sync_all` asks the drive to empty its cache, which a network share cannot do.
        Err(error) if cfg!(target_os = "macos") && error.raw_os_error() == Some(libc::ENOTSUP) => {
            Ok(rustix::fs::fsync(file)?)
        }
        outcome => outcome,
    }
}

/// Renames a file over another, whose readers keep what they have open.
pub(crate) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    fs::rename(new, old)
}
