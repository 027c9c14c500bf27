//! Text and binary vectors: what is accepted must survive being saved as text.
#![no_main]

use palama::Space;
use palama_fuzz::{file, open_and_search};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, path) = file("input", bytes);
    let Some(space) = open_and_search(path) else { return };
    let copy = folder.path().join("copy.vec");
    if space.save(&copy).is_ok()
        && let Ok(again) = Space::open(&copy)
    {
        assert!(again.words().iter().eq(space.words().iter()));
        assert_eq!(again.vectors(), space.vectors());
    }
});
