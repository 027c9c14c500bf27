//! Stores. Random bytes would never pass the header's checksum, so the input is a list of changes
//! to a good store: two bytes of position and one of value each.
#![no_main]

use std::sync::LazyLock;

use palama::Space;
use palama_fuzz::{file, open_and_search};

static STORE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (folder, path) = file("input", b"Cat 1 0 2\ndog 0.5 1 -1\ncar 0 3 1\n");
    let store = folder.path().join("good.plm");
    Space::open(path).unwrap().save(&store).unwrap();
    std::fs::read(store).unwrap()
});

libfuzzer_sys::fuzz_target!(|changes: &[u8]| {
    let mut bytes = STORE.clone();
    for &[low, high, value] in changes.as_chunks::<3>().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % STORE.len()] = value;
    }
    let (_folder, path) = file("input.plm", &bytes);
    open_and_search(path);
});
