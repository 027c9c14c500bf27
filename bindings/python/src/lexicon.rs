//! `palama.Lexicon`.

use std::path::PathBuf;

use palama::{Entry, Pos};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyMapping, PySlice, PyString};

use crate::call::{Call, Keywords, exception};
use crate::values;

/// A sequence of `(source, target, score)`. It is made from such rows, which may end in a part of speech, from
/// pairs, or from a dict of each word's translation or list of translations. A score of 1 accepts a pair, and
/// 0 rejects it.
#[pyclass(frozen, sequence, eq, module = "palama")]
#[derive(PartialEq)]
pub struct Lexicon(pub palama::Lexicon);

type Row<'py> = (Bound<'py, PyString>, Bound<'py, PyString>, f32);
type TaggedRow<'py> = (Bound<'py, PyString>, Bound<'py, PyString>, f32, Option<&'static str>);
/// What a copy needs besides, to tell a 1 from a yes: whether the row is exported, and whether it is blank.
type Unmarked = (bool, bool);

fn row<'py>(py: Python<'py>, entry: &Entry) -> PyResult<Row<'py>> {
    Ok((values::string(py, &entry.source)?, values::string(py, &entry.target)?, entry.score))
}

/// Adds a row's pairs. That of a mapping may have a list of translations.
fn add(row: &Bound<PyAny>, is_mapping: bool, entries: &mut Vec<Entry>) -> PyResult<()> {
    let cells = if row.is_instance_of::<PyString>() { Vec::new() } else { values::items(row)? };
    let ([source, target] | [source, target, _] | [source, target, _, _]) = &cells[..] else {
        return Err(PyTypeError::new_err(
            "expected a source, a target, and perhaps a score and a part of speech",
        ));
    };
    let score = cells.get(2).map_or(Ok(1.0), |score| score.extract())?;
    let tag: Option<&str> = cells.get(3).map_or(Ok(None), |tag| tag.extract())?;
    let is_list = is_mapping && !target.is_instance_of::<PyString>();
    for target in if is_list { values::items(target)? } else { vec![target.clone()] } {
        let entry = Entry::new(&*values::word(source)?, &*values::word(&target)?, score);
        entries.push(entry.with_pos(Pos::from_tag(tag.unwrap_or_default())));
    }
    Ok(())
}

pub fn collect(rows: &Bound<PyAny>) -> PyResult<palama::Lexicon> {
    if let Ok(lexicon) = rows.cast::<Lexicon>() {
        return Ok(lexicon.get().0.clone());
    }
    let (py, is_mapping, mut entries) = (rows.py(), rows.cast::<PyMapping>().is_ok(), Vec::new());
    let rows = if is_mapping { rows.call_method0("items")? } else { rows.clone() };
    for (index, row) in values::items(&rows)?.iter().enumerate() {
        add(row, is_mapping, &mut entries)
            .map_err(|error| values::located(py, error, &format!("row {index}")))?;
    }
    let scores: Vec<f32> = entries.iter().map(|entry| entry.score).collect();
    palama::Lexicon { entries }.with_scores(&scores).map_err(exception)
}

#[pymethods]
impl Lexicon {
    #[new]
    #[pyo3(signature = (rows, _unmarked=None))]
    fn new(rows: &Bound<PyAny>, _unmarked: Option<Vec<Unmarked>>) -> PyResult<Self> {
        let mut lexicon = collect(rows)?;
        for (entry, flags) in lexicon.entries.iter_mut().zip(_unmarked.unwrap_or_default()) {
            (entry.is_exported, entry.is_blank) = flags;
        }
        Ok(Self(lexicon))
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<(Vec<TaggedRow<'py>>, Vec<Unmarked>)> {
        let tagged = |entry: &Entry| {
            row(py, entry).map(|(source, target, score)| {
                ((source, target, score, entry.pos.known_name()), (entry.is_exported, entry.is_blank))
            })
        };
        self.0.entries.iter().map(tagged).collect()
    }

    /// The part of speech of each row, such as "noun", or None.
    #[getter]
    fn pos(&self) -> Vec<Option<&'static str>> {
        self.0.entries.iter().map(|entry| entry.pos.known_name()).collect()
    }

    /// Reads a dictionary file.
    #[staticmethod]
    #[pyo3(signature = (path, **run))]
    fn open<'py>(py: Python<'py>, path: PathBuf, run: Option<&Keywords<'py>>) -> PyResult<Self> {
        Call::new(py, run)?.run(|context| palama::Lexicon::open_with(path, context)).map(Self)
    }

    /// Writes the dictionary, replacing any old file atomically.
    #[pyo3(signature = (path, **run))]
    fn save<'py>(&self, py: Python<'py>, path: PathBuf, run: Option<&Keywords<'py>>) -> PyResult<()> {
        Call::new(py, run)?.run(|context| self.0.save_with(path, context))
    }

    fn __len__(&self) -> usize {
        self.0.entries.len()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (py, entries) = (index.py(), &self.0.entries);
        if let Ok(slice) = index.cast::<PySlice>() {
            let part = slice.indices(entries.len() as isize)?;
            let entry = |nth: usize| entries[(part.start + nth as isize * part.step) as usize].clone();
            let entries = (0..part.slicelength).map(entry).collect();
            return Self(palama::Lexicon { entries }).into_bound_py_any(py);
        }
        let index: isize = index.extract()?;
        let place = if index < 0 { entries.len().checked_add_signed(index) } else { Some(index as usize) };
        let entry = place.and_then(|place| entries.get(place)).ok_or_else(|| PyIndexError::new_err(index))?;
        row(py, entry)?.into_bound_py_any(py)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let rows = self.0.entries.iter().map(|entry| row(py, entry));
        rows.collect::<PyResult<Vec<_>>>()?.into_pyobject(py)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<palama.Lexicon of {} pairs>", self.__len__())
    }
}
