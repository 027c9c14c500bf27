//! `palama.Lexicon`.

use std::path::PathBuf;

use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::call::{Call, Keywords, exception};
use crate::values;

/// A sequence of `(source, target, score)`. It is made from such rows, from pairs, or from a dict of each
/// word's translation or list of translations. A score of 1 accepts a pair, and 0 rejects it.
#[pyclass(frozen, sequence, eq, module = "palama")]
#[derive(PartialEq)]
pub struct Lexicon(pub palama::Lexicon);

pub fn collect(rows: &Bound<PyAny>) -> PyResult<palama::Lexicon> {
    let is_dict = rows.is_instance_of::<PyDict>();
    let (mut pairs, mut scores) = (Vec::new(), Vec::new());
    for row in values::items(&if is_dict { rows.call_method0("items")? } else { rows.clone() })? {
        let cells = values::items(&row)?;
        let ([source, target] | [source, target, _]) = &cells[..] else {
            return Err(PyValueError::new_err(format!(
                "{} is not a source, a target and perhaps a score",
                row.repr()?
            )));
        };
        let is_list = is_dict && !target.is_instance_of::<PyString>();
        for target in if is_list { values::items(target)? } else { vec![target.clone()] } {
            pairs.push((values::word(source)?.into_owned(), values::word(&target)?.into_owned()));
            scores.push(cells.get(2).map_or(Ok(1.0), |score| score.extract())?);
        }
    }
    palama::Lexicon::from_iter(pairs).with_scores(&scores).map_err(exception)
}

#[pymethods]
impl Lexicon {
    #[new]
    fn new(rows: &Bound<PyAny>) -> PyResult<Self> {
        collect(rows).map(Self)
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

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyTuple>> {
        let row = if index < 0 { self.__len__().checked_add_signed(index) } else { Some(index as usize) };
        let entry =
            row.and_then(|row| self.0.entries.get(row)).ok_or_else(|| PyIndexError::new_err(index))?;
        (values::string(py, &entry.source)?, values::string(py, &entry.target)?, entry.score)
            .into_pyobject(py)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        let rows = (0..self.__len__() as isize).map(|row| self.__getitem__(py, row));
        rows.collect::<PyResult<Vec<_>>>()?.into_pyobject(py)?.try_iter()
    }

    fn __repr__(&self) -> String {
        format!("<palama.Lexicon of {} pairs>", self.__len__())
    }
}
