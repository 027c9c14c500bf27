//! Results that are trees.

use std::ffi::c_char;
use std::ptr;

use super::pointers::{optional_text, palama_word};
use crate::foreign::Data;

/// A result that is made of lists, records, texts and numbers, as JSON is. The calls that read it take
/// NULL, so they can be nested; what is absent is NULL.
// Within `cfg_attr` cbindgen does not see it, and leaves the type opaque.
#[cfg_attr(true, repr(transparent))]
pub struct palama_data(pub(super) Data);

/// A part of a result, which is never freed by itself.
fn lend(part: Option<&Data>) -> *const palama_data {
    part.filter(|part| !part.is_null()).map_or(ptr::null(), |part| ptr::from_ref(part).cast())
}

/// Frees a whole result. Do not pass it a view of a part.
#[unsafe(no_mangle)]
pub extern "C" fn palama_data_free(data: Option<Box<palama_data>>) {
    drop(data);
}

/// The length of a list.
#[unsafe(no_mangle)]
pub extern "C" fn palama_data_size(list: Option<&palama_data>) -> usize {
    list.and_then(|list| list.0.as_array()).map_or(0, Vec::len)
}

/// A view of an item of a list.
#[unsafe(no_mangle)]
pub extern "C" fn palama_data_at(list: Option<&palama_data>, index: usize) -> *const palama_data {
    lend(list.and_then(|list| list.0.get(index)))
}

/// A view of a field of a record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_data_get(
    record: Option<&palama_data>,
    key: *const c_char,
) -> *const palama_data {
    lend(record.zip(optional_text(key).ok().flatten()).and_then(|(record, key)| record.0.get(key)))
}

/// A view of a text. Its `text` is NULL for anything else.
#[unsafe(no_mangle)]
pub extern "C" fn palama_data_text(text: Option<&palama_data>) -> palama_word {
    text.and_then(|text| text.0.as_str())
        .map_or(palama_word::none(), |text| palama_word::lend(text.as_bytes()))
}

/// A number, or 1 and 0 for true and false.
#[unsafe(no_mangle)]
pub extern "C" fn palama_data_number(number: Option<&palama_data>) -> f64 {
    number.and_then(|number| number.0.as_f64().or(number.0.as_bool().map(f64::from))).unwrap_or(0.0)
}
