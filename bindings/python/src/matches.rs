//! The results of a search.

use std::borrow::Cow;

use palama::{Answer, Context, MatrixView, Origin, Ranking, ResultOrigin, ScoredWord, Space};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use crate::arrays::Vectors;
use crate::call::{Call, exception};
use crate::values;

/// One translation or neighbour. It unpacks and indexes as `word, score`.
#[pyclass(frozen, module = "palama")]
pub struct Match {
    /// The word that was found.
    #[pyo3(get)]
    word: Py<PyString>,
    /// Higher is better. In a translation by the default retrieval it is a confidence between 0 and 1.
    #[pyo3(get)]
    score: f32,
    /// The word's row, which is also its frequency rank. A term or known word with no vector has one beyond
    /// its space.
    #[pyo3(get)]
    row: usize,
    origin: ResultOrigin,
}

#[pymethods]
impl Match {
    #[new]
    fn new(word: Py<PyString>, score: f32, row: usize, origin: &str) -> PyResult<Self> {
        Ok(Self { word, score, row, origin: origin.parse().map_err(exception)? })
    }

    /// "known" for a pair of your dictionary, "guessed" if the word that was asked about has only its
    /// subwords, and otherwise "found".
    #[getter]
    fn origin(&self) -> &'static str {
        self.origin.name()
    }

    fn __getnewargs__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (&self.word, self.score, self.row, self.origin.name()).into_pyobject(py)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        (&self.word, self.score).into_pyobject(py)?.try_iter()
    }

    fn __getitem__<'py>(&self, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        (&self.word, self.score).into_pyobject(index.py())?.as_any().get_item(index)
    }

    fn __eq__(&self, py: Python, other: &Self) -> PyResult<bool> {
        self.__getnewargs__(py)?.eq(other.__getnewargs__(py)?)
    }

    fn __hash__(&self, py: Python) -> PyResult<isize> {
        self.__getnewargs__(py)?.hash()
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(format!(
            "Match(word={}, score={:.4}, origin='{}')",
            self.word.bind(py).repr()?,
            self.score,
            self.origin
        ))
    }
}

fn list<'py>(
    py: Python<'py>,
    results: &[ScoredWord],
    origin: impl Fn(&ScoredWord) -> ResultOrigin,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for found in results {
        let word = values::string(py, found.word)?.unbind();
        list.append(Match { word, score: found.score, row: found.row, origin: origin(found) })?;
    }
    Ok(list)
}

/// Searches for one word, which must be known, or for each of a list of words.
pub fn of_words<'a, 'py>(
    call: Call<'py>,
    from: &Space,
    asked: &Bound<'py, PyAny>,
    search: impl FnOnce(&[Cow<[u8]>], &Context) -> palama::Result<Vec<Answer<'a>>> + Send,
    origin: impl Fn(&Answer, &ScoredWord) -> ResultOrigin,
) -> PyResult<Bound<'py, PyList>> {
    let results = |answer: &Answer| list(asked.py(), &answer.results, |found| origin(answer, found));
    if asked.is_instance_of::<PyString>() {
        let word = [values::word(asked)?];
        return match &call.run(|context| search(&word, context))?[..] {
            [answer] if answer.origin != Origin::Unknown => results(answer),
            _ => Err(exception(from.words().unknown(&word[0]))),
        };
    }
    let items = values::items(asked)?;
    let words = values::words(&items)?;
    let answers = call.run(|context| search(&words, context))?;
    PyList::new(asked.py(), answers.iter().map(results).collect::<PyResult<Vec<_>>>()?)
}

/// Searches for one vector, or for each row of a matrix.
pub fn of_vectors<'py>(
    call: Call<'py>,
    to: &Space,
    asked: &Bound<'py, PyAny>,
    search: impl FnOnce(MatrixView, &Context) -> palama::Result<Ranking> + Send,
) -> PyResult<Bound<'py, PyList>> {
    let vectors = Vectors::new(asked)?;
    let view = vectors.view()?;
    let ranking = call.run(|context| search(view, context))?;
    let results = |matches| list(asked.py(), &to.name(matches).map_err(exception)?, |_| ResultOrigin::Found);
    match vectors.is_single() {
        true => results(ranking.of(0)),
        false => PyList::new(asked.py(), ranking.iter().map(results).collect::<PyResult<Vec<_>>>()?),
    }
}
