//! What the fuzz targets share.

use std::path::PathBuf;

use palama::{Context, ReadOptions, Space};
use tempfile::TempDir;

/// A file with this content, which lasts as long as its folder.
pub fn file(name: &str, content: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, path)
}

/// Opens a space on one thread, so that a finding repeats, and uses it.
pub fn open_and_search(path: PathBuf) -> Option<Space<'static>> {
    let context = Context::new().with_threads(1);
    let space = Space::open_with(path, &ReadOptions::default(), &context).ok()?;
    assert_eq!(space.vectors().rows(), space.len());
    for word in space.words().iter() {
        std::hint::black_box(space.vector(word.to_ascii_uppercase()));
    }
    if let Ok(ranking) = space.neighbors_of_rows(&[0], 3, &context) {
        let _ = space.name(ranking.of(0));
    }
    Some(space)
}
