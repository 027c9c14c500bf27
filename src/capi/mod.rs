//! The C interface: argument handling only.
//!
//! cbindgen turns this module into `include/palama.h` (`make header`), so the comments on exported
//! items are written for C programmers. The conventions are in `cbindgen.toml`, which opens the header.

#![allow(unsafe_code, reason = "a foreign interface")]
#![allow(non_camel_case_types, reason = "types are spelt as in C")]
#![allow(
    unsafe_op_in_unsafe_fn,
    reason = "exports only hand their caller's pointers, under the header's contract, to `pointers`"
)]

mod align;
mod data;
mod export;
mod infer;
mod lexicon;
mod options;
mod pointers;
mod review;
mod run;
mod search;
mod shortlist;
mod space;
mod status;
mod text;
mod transform;
mod translate;

use std::ffi::c_char;

/// The number in the shared library's name. It changes only if old programs would break.
pub const PALAMA_ABI_VERSION: u32 = 0;

/// The version of the library that is running, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn palama_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The `PALAMA_ABI_VERSION` of the library that is running.
#[unsafe(no_mangle)]
pub extern "C" fn palama_abi_version() -> u32 {
    PALAMA_ABI_VERSION
}
