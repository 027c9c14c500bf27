//! Texts, numbers and results on their way between Python and Rust.

use std::borrow::Cow;
use std::path::PathBuf;

use palama::BString;
use palama::foreign::{Data, Value};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyString};

use crate::alignment::Alignment;
use crate::lexicon::Lexicon;

/// Bytes of a file that are not UTF-8 travel as lone surrogates, as they do in file names.
const ERRORS: &std::ffi::CStr = c"surrogateescape";

pub fn positive(number: i64, name: &str) -> PyResult<usize> {
    let positive = usize::try_from(number).ok().filter(|&number| number > 0);
    positive.ok_or_else(|| PyValueError::new_err(format!("{name} must be at least 1, not {number}")))
}

pub fn string<'py>(py: Python<'py>, word: &[u8]) -> PyResult<Bound<'py, PyString>> {
    match str::from_utf8(word) {
        Ok(word) => Ok(PyString::new(py, word)),
        Err(_) => PyString::from_encoded_object(&PyBytes::new(py, word), Some(c"utf-8"), Some(ERRORS)),
    }
}

pub fn word<'a>(word: &'a Bound<PyAny>) -> PyResult<Cow<'a, [u8]>> {
    let word = word.cast::<PyString>()?;
    match word.to_str() {
        Ok(word) => Ok(word.as_bytes().into()),
        Err(_) => Ok(word.call_method1("encode", (c"utf-8", ERRORS))?.extract::<Vec<u8>>()?.into()),
    }
}

/// The items of a list of words. A lone string would pass for a list of its letters.
pub fn items<'py>(words: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if words.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of strings, not one string"));
    }
    words.try_iter()?.collect()
}

/// Puts where it happened before the message of a `TypeError`.
pub fn located(py: Python, error: PyErr, place: &str) -> PyErr {
    match error.is_instance_of::<PyTypeError>(py) {
        true => PyTypeError::new_err(format!("{place}: {}", error.value(py))),
        false => error,
    }
}

/// Names the item of a list that is no string, such as the NaN that pandas has for an empty cell.
fn not_a_string(index: usize, item: &Bound<PyAny>) -> PyErr {
    PyTypeError::new_err(format!("item {index} is a {}, not a string", item.get_type()))
}

pub fn words<'a>(items: &'a [Bound<PyAny>]) -> PyResult<Vec<Cow<'a, [u8]>>> {
    let word = |(index, item): (usize, &'a Bound<PyAny>)| match item.is_instance_of::<PyString>() {
        true => word(item),
        false => Err(not_a_string(index, item)),
    };
    items.iter().enumerate().map(word).collect()
}

pub fn is_path(value: &Bound<PyAny>) -> PyResult<bool> {
    value.hasattr(pyo3::intern!(value.py(), "__fspath__"))
}

/// A string or a path.
pub fn name(value: &Bound<PyAny>) -> PyResult<Option<BString>> {
    Ok(Some(if value.is_instance_of::<PyString>() {
        word(value)?.into_owned().into()
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        bytes.as_bytes().into()
    } else if is_path(value)? {
        value.extract::<PathBuf>()?.into_os_string().into_encoded_bytes().into()
    } else {
        return Ok(None);
    }))
}

pub fn names(items: &[Bound<PyAny>]) -> PyResult<Vec<BString>> {
    items
        .iter()
        .enumerate()
        .map(|(index, item)| name(item)?.ok_or_else(|| not_a_string(index, item)))
        .collect()
}

/// A [`name`], a flag or a number, as the command line would have it.
fn text(value: &Bound<PyAny>) -> PyResult<Option<BString>> {
    // Looking for a path in a flag would take longer than translating a frequent word.
    if !value.is_instance_of::<PyBool>()
        && let Some(name) = name(value)?
    {
        return Ok(Some(name));
    }
    if let Ok(flag) = value.extract::<bool>() {
        return Ok(Some(flag.to_string().into()));
    }
    let is_number = value.is_instance(&value.py().import("numbers")?.getattr("Real")?)?;
    is_number.then(|| Ok(value.str()?.to_str()?.into())).transpose()
}

/// The value of an option that is no collection.
pub fn single(value: &Bound<PyAny>) -> PyResult<Option<Value>> {
    if let Ok(model) = value.cast::<Alignment>() {
        return Ok(Some((&model.get().inner).into()));
    }
    if let Ok(lexicon) = value.cast::<Lexicon>() {
        return Ok(Some((&lexicon.get().0).into()));
    }
    Ok(text(value)?.map(Value::Text))
}

/// What the command prints as JSON, as lists and dicts.
pub fn json<'py>(py: Python<'py>, result: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(result).map_err(|error| PyValueError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (text,))
}

/// A result whose records have their fields as attributes.
pub fn records<'py>(py: Python<'py>, data: &Data) -> PyResult<Bound<'py, PyAny>> {
    fn convert<'py>(data: &Data, record: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        use pyo3::IntoPyObjectExt;
        let py = record.py();
        match data {
            Data::Null => Ok(py.None().into_bound(py)),
            Data::Bool(flag) => flag.into_bound_py_any(py),
            Data::Number(number) if number.is_u64() => number.as_u64().into_bound_py_any(py),
            Data::Number(number) => number.as_f64().into_bound_py_any(py),
            Data::String(text) => text.into_bound_py_any(py),
            Data::Array(items) => items
                .iter()
                .map(|item| convert(item, record))
                .collect::<PyResult<Vec<_>>>()?
                .into_bound_py_any(py),
            Data::Object(fields) => {
                let named = PyDict::new(py);
                for (key, field) in fields {
                    named.set_item(PyString::intern(py, key), convert(field, record)?)?;
                }
                record.call((), Some(&named))
            }
        }
    }
    convert(data, &py.import("types")?.getattr("SimpleNamespace")?)
}
