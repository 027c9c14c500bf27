//! Windows.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
pub(crate) use std::os::windows::io::AsHandle as Stream;
use std::path::{Component, Path, Prefix};

use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, GetFileSecurityW, SetFileSecurityW};
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_BACKUP_SEMANTICS;

use super::{Kind, Node};
use crate::store::folder_of;

/// How the name begins of a file that was replaced while a program had it open.
const RETIRED: &str = ".palama-old-";

/// Windows lets no program cut a mapped file short, so there is nothing to watch for.
pub(crate) struct Watch;

impl Watch {
    pub fn new(_: &[u8]) -> Self {
        Self
    }
}

/// With its time of change, this tells a file from others. Stable Rust does not give a file's index.
pub(crate) fn stamp(file: &Metadata) -> (u64, u64) {
    (file.creation_time(), file.file_size())
}

fn node(file: File) -> io::Result<Node> {
    let kind = winapi_util::file::typ(&file)?;
    if !kind.is_disk() {
        return Ok(((0, 0), if kind.is_char() { Kind::Device } else { Kind::Other }));
    }
    let facts = winapi_util::file::information(&file)?;
    let kind = if file.metadata()?.is_file() { Kind::File } else { Kind::Other };
    Ok(((facts.volume_serial_number(), facts.file_index()), kind))
}

pub(crate) fn node_at(path: &Path) -> io::Result<Node> {
    // Opening a pipe would use up its one connection.
    if names_device(path) {
        return Ok(((0, 0), Kind::Device));
    }
    // Asking for no access works on a file that another program has locked, and the flag on a folder.
    File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path).and_then(node)
}

pub(crate) fn node_of(stream: impl Stream) -> io::Result<Node> {
    node(stream.as_handle().try_clone_to_owned()?.into())
}

/// Whether the name alone shows a device, as `NUL` and `\\.\pipe\name` do, but not `\\.\C:\name`.
pub(crate) fn names_device(path: &Path) -> bool {
    let whole = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = whole.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(device) if !device.as_encoded_bytes().ends_with(b":"))
}

/// Fails if the user may not write to this file or folder, or if a program such as Excel has locked it.
pub(crate) fn check_access(path: &Path) -> io::Result<()> {
    if path.is_dir() { tempfile::tempfile_in(path) } else { File::options().write(true).open(path) }.map(drop)
}

/// Gives the file that has this `name` the access list of the one at `path`, if its file system has those.
#[allow(unsafe_code, reason = "a foreign interface")]
pub(crate) fn inherit(_file: &File, name: Option<&Path>, path: &Path) -> io::Result<()> {
    let wide = |path: &Path| -> io::Result<Vec<u16>> {
        // Only the canonical form may be longer than 260 characters, but some drives cannot give it.
        let whole = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        Ok(whole.as_os_str().encode_wide().chain([0]).collect())
    };
    let (new, old) = (wide(name.ok_or(ErrorKind::Unsupported)?)?, wide(path)?);
    // An access list takes at most 64 KiB.
    let (mut list, mut needed) = (vec![0_u32; 1 << 15], 0);
    let (size, descriptor) = (size_of_val(&list[..]) as u32, list.as_mut_ptr().cast());
    // SAFETY: both names end in a zero, and the descriptor has this size and is read only once it is filled.
    let is_refused = unsafe {
        GetFileSecurityW(old.as_ptr(), DACL_SECURITY_INFORMATION, descriptor, size, &mut needed) != 0
            && SetFileSecurityW(new.as_ptr(), DACL_SECURITY_INFORMATION, descriptor) == 0
    };
    let error = io::Error::last_os_error();
    if is_refused && error.kind() == ErrorKind::PermissionDenied { Err(error) } else { Ok(()) }
}

/// Waits until a file's content is on the disk.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Renames a file over another, whose readers keep what they have open.
///
/// Where Windows refuses because the old file is open, that one is renamed first, and its name is free
/// for an instant. If it cannot be deleted yet, the next replacement in its folder does that.
pub(crate) fn replace(new: &Path, old: &Path) -> io::Result<()> {
    let folder = folder_of(old);
    let is_retired =
        |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(RETIRED.as_bytes());
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(is_retired) {
        let _ = fs::remove_file(entry.path());
    }
    match fs::rename(new, old) {
        Err(_) if old.is_file() => {}
        outcome => return outcome,
    }
    let retired = tempfile::Builder::new().prefix(RETIRED).make_in(folder, |name| fs::rename(old, name))?;
    let mut retired = retired.into_temp_path();
    fs::rename(new, old).inspect_err(|_| {
        retired.disable_cleanup(true);
        let _ = fs::rename(&retired, old);
    })
}
