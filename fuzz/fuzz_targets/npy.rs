//! NumPy matrices: the input is the header's literal, a newline and the values.
#![no_main]

use palama_fuzz::{file, open_and_search};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let literal = bytes.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1) as u16;
    let (folder, path) = file("input.npy", &[b"\x93NUMPY\x01\0", &literal.to_le_bytes()[..], bytes].concat());
    std::fs::write(folder.path().join("input.vocab"), "cat\ndog\n").unwrap();
    open_and_search(path);
});
