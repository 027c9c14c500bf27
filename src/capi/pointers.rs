//! The only place that follows a caller's pointers.
//!
//! Every `unsafe fn` here has the header's contract: a pointer is NULL, or valid for the stated
//! length during the call. `name` is the argument's name in the header, for the error message.

#![warn(unsafe_op_in_unsafe_fn)]

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::path::Path;
use std::str::FromStr;
use std::{ptr, slice};

use bstr::ByteSlice;
use bytemuck::Zeroable;

use super::status::palama_status::PALAMA_INVALID_UTF8;
use super::status::{Failure, Outcome, guard, palama_status};
use crate::{Error, MatrixView};

/// A word as UTF-8 bytes, with no NUL terminator. Print it with `%.*s`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct palama_word {
    /// The first byte.
    pub text: *const c_char,
    /// The number of bytes.
    pub length: usize,
}

impl palama_word {
    pub(super) fn none() -> Self {
        Self { text: ptr::null(), length: 0 }
    }

    pub(super) fn lend(word: &[u8]) -> Self {
        Self { text: word.as_ptr().cast(), length: word.len() }
    }

    #[inline]
    pub(super) unsafe fn bytes<'a>(self) -> Outcome<&'a [u8]> {
        // SAFETY: the module's contract.
        unsafe { array(self.text.cast(), self.length, "word") }
    }
}

#[inline]
pub(super) fn required<T>(argument: Option<T>, name: &str) -> Outcome<T> {
    argument.ok_or_else(|| Failure::invalid(format_args!("`{name}` is NULL")))
}

/// Runs an export that makes a handle, which is NULL after a failure.
pub(super) fn create<T: Send + Sync>(
    handle: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Outcome<T>,
) -> palama_status {
    guard(|| {
        let handle = required(handle, "the output handle")?.write(ptr::null_mut());
        *handle = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

#[inline]
fn check_array<T>(start: *const T, count: usize, name: &str) -> Outcome {
    required((count == 0 || !start.is_null()).then_some(()), name)?;
    if !start.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure::invalid(format_args!("`{name}` is misaligned or impossibly long")));
    }
    Ok(())
}

#[inline]
pub(super) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    check_array(start, count, name)?;
    // SAFETY: not NULL, aligned and of a possible length; the rest is the module's contract.
    Ok(if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } })
}

pub(super) unsafe fn matrix<'a>(
    values: *const f32,
    count: usize,
    dimension: usize,
) -> Outcome<MatrixView<'a>> {
    // SAFETY: the module's contract.
    let values = unsafe { array(values, count.saturating_mul(dimension), "vectors") }?;
    Ok(MatrixView::new(values, dimension)?)
}

/// Words that are to be stored, and so must be UTF-8.
pub(super) unsafe fn new_words<'a>(
    words: *const palama_word,
    count: usize,
    name: &str,
) -> Outcome<Vec<&'a str>> {
    // SAFETY: the module's contract, for the array and for each word in it.
    unsafe { array(words, count, name)?.iter().map(|word| utf8(word.bytes()?)).collect() }
}

pub(super) fn utf8(bytes: &[u8]) -> Outcome<&str> {
    let message = |_| Failure::new(PALAMA_INVALID_UTF8, format_args!("{:?} is not UTF-8", bytes.as_bstr()));
    str::from_utf8(bytes).map_err(message)
}

pub(super) unsafe fn terminated<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: not NULL; the rest is the module's contract.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

pub(super) unsafe fn optional_text<'a>(text: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: the module's contract.
    unsafe { terminated(text) }.map(utf8).transpose()
}

/// A choice made by name, such as a method.
pub(super) unsafe fn choice<T: FromStr<Err = Error>>(name: *const c_char) -> Outcome<Option<T>> {
    // SAFETY: the module's contract.
    Ok(unsafe { optional_text(name) }?.map(str::parse).transpose()?)
}

pub(super) unsafe fn optional_file<'a>(path: *const c_char) -> Outcome<Option<&'a Path>> {
    // SAFETY: the module's contract.
    let path = unsafe { terminated(path) }.map(ByteSlice::to_path);
    path.transpose().map_err(|error| Failure::new(PALAMA_INVALID_UTF8, error))
}

pub(super) unsafe fn file<'a>(path: *const c_char) -> Outcome<&'a Path> {
    // SAFETY: the module's contract.
    required(unsafe { optional_file(path) }?, "path")
}

/// Text for C, which would take a NUL for the end.
pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "?")).unwrap_or_default()
}

/// A caller's buffer that is known to be large enough.
pub(super) struct Buffer<T> {
    start: *mut T,
    pub(super) length: usize,
}

impl<T> Buffer<T> {
    pub(super) unsafe fn new(start: *mut T, capacity: usize, length: usize, name: &str) -> Outcome<Self> {
        if capacity < length {
            return Err(Failure::invalid(format_args!(
                "`{name}` has room for {capacity} and needs {length}"
            )));
        }
        check_array(start, length, name).map(|()| Self { start, length })
    }

    pub(super) fn fill(self, values: impl Iterator<Item = T>) {
        for (position, value) in values.take(self.length).enumerate() {
            // SAFETY: within the length that the caller of `new` vouched for.
            unsafe { self.start.add(position).write(value) }
        }
    }
}

/// A struct that starts with `struct_size`, has no padding, and grows only at its end.
pub(super) trait Versioned: Zeroable {
    /// The struct's size in the first release, which is the least that any caller has.
    const FIRST_SIZE: usize;
}

/// The `struct_size` of a caller's struct.
unsafe fn declared_size<T: Versioned>(given: *const T, name: &str) -> Outcome<usize> {
    /// cbindgen:ignore
    const PLAUSIBLE: usize = 1024;
    // SAFETY: every version of the struct starts with this field.
    let size = unsafe { array(given.cast::<usize>(), 1, name) }?[0];
    if !(T::FIRST_SIZE..=PLAUSIBLE).contains(&size) {
        return Err(Failure::invalid(format_args!(
            "set `{name}->struct_size` to the struct's size; it is {size}"
        )));
    }
    Ok(size)
}

/// Reads options of any version. What the caller lacks is zero, which is the default.
pub(super) unsafe fn read_options<T: Versioned>(given: *const T, name: &str) -> Outcome<T> {
    let mut options = T::zeroed();
    if !given.is_null() {
        // SAFETY: the caller's struct is as long as it says.
        let bytes = unsafe { array(given.cast::<u8>(), declared_size(given, name)?, name) }?;
        let (known, newer) = bytes.split_at(bytes.len().min(size_of::<T>()));
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Failure::invalid(format_args!(
                "`{name}` sets a field that this older library lacks"
            )));
        }
        // SAFETY: `known` fits, and the fields are integers and nullable pointers, valid with any bits.
        unsafe { ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut options).cast(), known.len()) }
    }
    Ok(options)
}

/// Fills as much of a caller's struct as both versions know, and leaves its `struct_size`.
pub(super) unsafe fn write_results<T: Versioned>(
    given: *mut T,
    name: &str,
    make: impl FnOnce() -> Outcome<T>,
) -> Outcome {
    // SAFETY: the module's contract.
    let fields = unsafe { declared_size(given, name) }?.min(size_of::<T>()) - size_of::<usize>();
    let results = make()?;
    let first_field = |start: *const T| start.cast::<usize>().wrapping_add(1).cast::<u8>();
    // SAFETY: both structs have `fields` bytes after their first field.
    unsafe { ptr::copy_nonoverlapping(first_field(&results), first_field(given).cast_mut(), fields) }
    Ok(())
}
