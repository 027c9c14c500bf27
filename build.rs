//! Gives the shared library its versioned name, which rustc does not, and the library a hash of its source.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// These decide no result.
const FACES: [&str; 2] = ["src/capi", "src/cli"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("linux") {
        // Not `rustc-cdylib-link-arg`, which cargo passes on to the libraries of crates that use this one.
        println!("cargo::rustc-link-arg=-Wl,-soname,libpalama.so.0");
        // Keeps `dlclose` from unmapping the code of the worker threads.
        println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
    }
    let mut hasher = DefaultHasher::new();
    hash_source(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=PALAMA_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}

fn hash_source(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    // An editor's swap files and backups come and go, and must not cause a build.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with(['.', '#']) || name.ends_with('~') {
        return Ok(());
    }
    if path.is_file() {
        println!("cargo::rerun-if-changed={}", path.display());
        fs::read(path)?.hash(hasher);
    } else if path.is_dir() && !FACES.iter().any(|face| path == Path::new(face)) {
        let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|path| hash_source(path, hasher))?;
    }
    Ok(())
}
