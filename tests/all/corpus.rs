//! From raw text to vectors.

mod cleaning;
mod documents;
mod formats;
mod training;

use std::path::PathBuf;

use palama::Context;
use tempfile::TempDir;

/// Files with these contents, which last as long as their folder.
fn files(contents: &[&[u8]]) -> (TempDir, Vec<PathBuf>) {
    let folder = tempfile::tempdir().unwrap();
    let paths: Vec<_> =
        (0..contents.len()).map(|number| folder.path().join(format!("{number}.txt"))).collect();
    paths.iter().zip(contents).for_each(|(path, content)| std::fs::write(path, content).unwrap());
    (folder, paths)
}
