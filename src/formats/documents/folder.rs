//! The files of a folder of documents.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use walkdir::WalkDir;

use crate::{Error, Result};

/// Each file under a folder in order of the names, or why it is passed over. Links are followed.
pub(crate) fn entries(folder: &Path) -> Vec<Result<PathBuf>> {
    let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut entries, mut visited) = (Vec::new(), HashSet::default());
    const VISITED: &str = "this leads to a folder that is read already";
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().map(Error::io(&path));
                entries.push(Err(cause.unwrap_or_else(|| Error::format(&path, None, VISITED))));
                continue;
            }
        };
        let (name, kind) = (entry.file_name().to_string_lossy(), entry.file_type());
        let is_own = entry.depth() > 0;
        let refusal = if is_own && (name.starts_with('.') || name == "__MACOSX") {
            "this is hidden; name it as an input to have it read"
        } else if is_own && name.starts_with("~$") {
            "this is the lock file of a document that is open in Word"
        } else if kind.is_dir() {
            if entry.path().canonicalize().is_ok_and(|real| !visited.insert(real)) {
                VISITED
            } else {
                continue;
            }
        } else if kind.is_file() {
            entries.push(Ok(entry.into_path()));
            continue;
        } else {
            "this is a pipe or a device; name it as an input to have it read"
        };
        if kind.is_dir() {
            walk.skip_current_dir();
        }
        entries.push(Err(Error::format(entry.path(), None, refusal)));
    }
    entries
}

/// The files of a folder, or the path itself if it is no folder.
pub(crate) fn files_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() { entries(path).into_iter().flatten().collect() } else { vec![path.to_owned()] }
}
