//! `palama.Space`.

use std::borrow::Cow;
use std::sync::Arc;

use palama::{Matrix, MatrixView, Vocabulary, foreign};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyIterator, PyList, PySlice, PyTuple};

use crate::arrays::{self, Vectors};
use crate::call::{Call, Keywords, exception};
use crate::{matches, values};

/// Words, most frequent first, with a row of `vectors` for each; or gensim's `KeyedVectors` alone.
///
/// A C-contiguous float32 array is not copied, so leave it as it is while the space is in use.
#[pyclass(frozen, weakref, module = "palama")]
pub struct Space {
    pub inner: palama::Space<'static>,
    /// What `inner` borrows.
    lender: Option<Arc<Vectors>>,
    words: PyOnceLock<Py<PyTuple>>,
    /// The share of the nearest words that searches find, if they are approximate.
    #[pyo3(get)]
    recall: Option<f32>,
}

impl From<palama::Space<'static>> for Space {
    fn from(inner: palama::Space<'static>) -> Self {
        Self { inner, lender: None, words: PyOnceLock::new(), recall: None }
    }
}

/// The words and vectors of gensim's `KeyedVectors`, or of a model that has those.
fn keyed<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)>> {
    let value = value.getattr_opt("wv")?.unwrap_or_else(|| value.clone());
    let Some(words) = value.getattr_opt("index_to_key")? else { return Ok(None) };
    // gensim leaves a `None` at the end for each repeated word of a file, and for each row that is not filled yet.
    let count = values::items(&words)?.iter().rposition(|word| !word.is_none()).map_or(0, |last| last + 1);
    let filled = PySlice::new(value.py(), 0, count as isize, 1);
    Ok(Some((words.get_item(&filled)?, value.getattr("vectors")?.get_item(&filled)?)))
}

impl Space {
    /// The space that an argument is, if it is one.
    pub fn of<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, Self>>> {
        if let Ok(space) = value.cast::<Self>() {
            return Ok(Some(space.clone()));
        }
        let new = |(words, vectors)| Bound::new(value.py(), Self::new(&words, Some(vectors), None)?);
        keyed(value)?.map(new).transpose()
    }

    /// An argument that is a space or the path of one.
    pub fn required<'py>(value: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Self>> {
        Self::of(value)?.map_or_else(|| Bound::new(value.py(), Self::open(value, None)?), Ok)
    }
}

#[pymethods]
impl Space {
    #[new]
    #[pyo3(signature = (words, vectors=None, *, language=None))]
    fn new<'py>(
        words: &Bound<'py, PyAny>,
        vectors: Option<Bound<'py, PyAny>>,
        language: Option<&str>,
    ) -> PyResult<Self> {
        let given = vectors.map_or_else(|| keyed(words), |vectors| Ok(Some((words.clone(), vectors))))?;
        let mistake = "a Space takes words and vectors, or gensim's KeyedVectors; Space.open reads a file";
        let (words, vectors) = given.ok_or_else(|| PyTypeError::new_err(mistake))?;
        let (items, lender) = (values::items(&words)?, Arc::new(Vectors::new(&vectors)?));
        let listed = values::words(&items)?;
        // SAFETY: the space holds its lender, and so does whatever is made from it and still borrows.
        let view = unsafe { std::mem::transmute::<MatrixView<'_>, MatrixView<'static>>(lender.view()?) };
        let space =
            Call::new(words.py(), None)?.run(|_| palama::Space::borrowed(Vocabulary::new(listed)?, view))?;
        Ok(Self {
            lender: Some(lender),
            ..language.into_iter().fold(space, palama::Space::with_language).into()
        })
    }

    /// Opens a .plm store, word2vec text or binary, fastText, GloVe or NumPy vectors, gzipped or not.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open<'py>(path: &Bound<'py, PyAny>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        Call::new(path.py(), options)?.with("input", path)?.job(foreign::open_space).map(Self::from)
    }

    /// Writes the format that the extension names, replacing any old file atomically.
    #[pyo3(signature = (path, **options))]
    fn save<'py>(
        this: &Bound<'py, Self>,
        path: &Bound<'py, PyAny>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<()> {
        Call::new(this.py(), options)?.with("space", this)?.with("output", path)?.job(foreign::save_space)
    }

    /// The words, most frequent first, as a tuple.
    #[getter]
    fn words(&self, py: Python) -> PyResult<&Py<PyTuple>> {
        self.words.get_or_try_init(py, || {
            let words = self
                .inner
                .words()
                .iter()
                .map(|word| values::string(py, word))
                .collect::<PyResult<Vec<_>>>()?;
            self.inner.words().check_unchanged().map_err(exception)?;
            Ok(PyTuple::new(py, words)?.unbind())
        })
    }

    /// A read-only view of all vectors, a row for each word.
    #[getter]
    fn vectors<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let space = &this.get().inner;
        space.words().check_unchanged().map_err(exception)?;
        arrays::view(this, space.vectors().values(), vec![space.len(), space.dimension()])
    }

    /// The length of a vector.
    #[getter]
    fn dimension(&self) -> usize {
        self.inner.dimension()
    }

    /// The language tag, if there is one.
    #[getter]
    fn language(&self) -> Option<&str> {
        self.inner.language()
    }

    /// The row of a word, or else of its most frequent variant in letter case or encoding, or else None.
    fn find(&self, word: &Bound<PyAny>) -> PyResult<Option<usize>> {
        let row = self.inner.words().find(values::word(word)?);
        self.inner.words().check_unchanged().map(|()| row).map_err(exception)
    }

    /// The `k` words with the highest cosine to a word. A list of words gives a list for each, and is far
    /// faster per word.
    #[pyo3(signature = (word, k=10, **run))]
    fn neighbors<'py>(
        &self,
        word: &Bound<'py, PyAny>,
        k: i64,
        run: Option<&Keywords<'py>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (space, call, k) = (&self.inner, Call::new(word.py(), run)?, values::positive(k, "k")?);
        matches::of_words(
            call,
            space,
            word,
            |words, context| space.neighbors_of_words(words, k, context),
            |answer, _| answer.result_origin(),
        )
    }

    /// The `k` words with the highest cosine to a vector, or to each row of a matrix.
    #[pyo3(signature = (vectors, k=10, **run))]
    fn search<'py>(
        &self,
        vectors: &Bound<'py, PyAny>,
        k: i64,
        run: Option<&Keywords<'py>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (space, call, k) = (&self.inner, Call::new(vectors.py(), run)?, values::positive(k, "k")?);
        matches::of_vectors(call, space, vectors, |vectors, context| space.search(vectors, k, context))
    }

    /// The same space with far faster searches, which find about the share `recall` of the ten nearest words.
    #[pyo3(signature = (recall=0.95, **run))]
    fn approximate<'py>(&self, py: Python<'py>, recall: f32, run: Option<&Keywords<'py>>) -> PyResult<Self> {
        let space = Call::new(py, run)?.run(|context| self.inner.approximate(recall, context))?;
        Ok(Self { lender: self.lender.clone(), recall: Some(recall), ..space.into() })
    }

    /// A view of a word's vector, or else one composed from its subwords.
    fn __getitem__<'py>(this: &Bound<'py, Self>, word: &Bound<PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let (space, word) = (&this.get().inner, values::word(word)?);
        match space.embed(word).map_err(exception)? {
            Cow::Borrowed(values) => arrays::view(this, values, vec![values.len()]),
            Cow::Owned(values) => {
                arrays::give(this.py(), Matrix::new(values, space.dimension()).map_err(exception)?, true)
            }
        }
    }

    fn __contains__(&self, word: &Bound<PyAny>) -> PyResult<bool> {
        Ok(self.find(word)?.is_some())
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.words(py)?.bind(py).try_iter()
    }

    fn __len__(&self) -> usize {
        self.inner.len()
    }

    fn __repr__(&self) -> String {
        format!("<palama.Space of {} words, {} dimensions>", self.inner.len(), self.inner.dimension())
    }
}
