//! `palama.Alignment`.

use std::path::PathBuf;

use palama::{Side, Translator, foreign};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::call::{Call, Keywords, exception};
use crate::lexicon::Lexicon;
use crate::space::Space;
use crate::transform::Transform;
use crate::{matches, values};

/// A model: what `align` and `learn` give, and what translates.
#[pyclass(frozen, weakref, module = "palama")]
pub struct Alignment {
    pub inner: palama::Alignment,
    /// The source language's words with their mapped vectors.
    #[pyo3(get)]
    source: Py<Space>,
    /// The same for the target language.
    #[pyo3(get)]
    target: Py<Space>,
}

type Any<'py> = Bound<'py, PyAny>;

impl Alignment {
    pub fn new(py: Python, inner: palama::Alignment) -> PyResult<Self> {
        let space = |side| Py::new(py, Space::from(inner.space(side).clone()));
        Ok(Self { source: space(Side::Source)?, target: space(Side::Target)?, inner })
    }

    /// Takes the options of a translation out of a call.
    fn translator(&self, call: &mut Call) -> PyResult<Translator<'_>> {
        foreign::translator(&self.inner, call.take_options()).map_err(exception)
    }
}

fn call<'py>(model: &Bound<'py, Alignment>, options: Option<&Keywords<'py>>) -> PyResult<Call<'py>> {
    Call::new(model.py(), options)?.with("model", model)
}

#[pymethods]
impl Alignment {
    /// Opens a .plm file, in constant time unless `access` is "verified" or "copied".
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn open<'py>(path: &Any<'py>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        Self::new(path.py(), Call::new(path.py(), options)?.with("input", path)?.job(foreign::open_model)?)
    }

    /// Writes a .plm file, replacing any old one atomically.
    #[pyo3(signature = (path, **run))]
    fn save<'py>(&self, py: Python<'py>, path: PathBuf, run: Option<&Keywords<'py>>) -> PyResult<()> {
        Call::new(py, run)?.run(|context| self.inner.save_with(path, context))
    }

    /// The `k` best translations of a word or term; KeyError if it is unknown. A list of words gives a list
    /// for each, which is empty for an unknown one. `through` is a second model, or its path, that shares a
    /// language with this one, and leads on to a third.
    #[pyo3(signature = (word, k=1, *, through=None, **options))]
    fn translate<'py>(
        &self,
        word: &Any<'py>,
        k: i64,
        through: Option<&Any<'py>>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (mut call, k) = (Call::new(word.py(), options)?, values::positive(k, "k")?);
        if let Some(second) = through {
            let opened = || Bound::new(second.py(), Self::open(second, None)?);
            let second = second.cast::<Self>().map_or_else(|_| opened(), |model| Ok(model.clone()))?;
            let pivot =
                foreign::pivot(&self.inner, &second.get().inner, call.take_options()).map_err(exception)?;
            return matches::of_words(
                call,
                pivot.from(),
                word,
                |words, context| pivot.words(words, k, context),
                |answer, found| pivot.origin(answer, found),
            );
        }
        let translator = self.translator(&mut call)?;
        matches::of_words(
            call,
            translator.from(),
            word,
            |words, context| translator.words(words, k, context),
            |answer, found| translator.origin(answer, found),
        )
    }

    /// The `k` best translations of a vector from a language's original space, or of each row of a matrix.
    #[pyo3(signature = (vectors, k=1, **options))]
    fn translate_vectors<'py>(
        &self,
        vectors: &Any<'py>,
        k: i64,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (mut call, k) = (Call::new(vectors.py(), options)?, values::positive(k, "k")?);
        let translator = self.translator(&mut call)?;
        matches::of_vectors(call, translator.to(), vectors, |vectors, context| {
            translator.vectors(vectors, k, context)
        })
    }

    /// For each word or term its entry, with forms, translations, parts of speech and examples; or None.
    #[pyo3(signature = (words, **options))]
    fn entries<'py>(
        this: &Bound<'py, Self>,
        words: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Any<'py>> {
        values::records(this.py(), &call(this, options)?.with("words", words)?.job(foreign::entries)?)
    }

    /// All entries, the surest first.
    #[pyo3(signature = (**options))]
    fn glossary<'py>(this: &Bound<'py, Self>, options: Option<&Keywords<'py>>) -> PyResult<Any<'py>> {
        values::records(this.py(), &call(this, options)?.job(foreign::glossary)?)
    }

    /// The induced dictionary, most frequent word first, scored by confidence.
    #[pyo3(signature = (**options))]
    fn lexicon<'py>(this: &Bound<'py, Self>, options: Option<&Keywords<'py>>) -> PyResult<Lexicon> {
        call(this, options)?.job(foreign::lexicon).map(Lexicon)
    }

    /// Accuracy on a test dictionary, with the keys of `palama evaluate --json`.
    #[pyo3(signature = (test, **options))]
    fn evaluate<'py>(
        this: &Bound<'py, Self>,
        test: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Any<'py>> {
        values::json(this.py(), &call(this, options)?.with("test", test)?.job(foreign::evaluate)?)
    }

    /// Writes a glossary, an MT toolkit's table or mapped vectors, and returns the number of entries.
    #[pyo3(signature = (path, **options))]
    fn export<'py>(
        this: &Bound<'py, Self>,
        path: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<usize> {
        call(this, options)?.with("output", path)?.job(foreign::export)
    }

    /// Writes one HTML page that shows whether the model is sound.
    #[pyo3(signature = (path, **options))]
    fn write_report<'py>(
        this: &Bound<'py, Self>,
        path: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<()> {
        call(this, options)?.with("output", path)?.job(foreign::write_report)
    }

    /// Writes one HTML page for accepting and rejecting translations.
    #[pyo3(signature = (path, **options))]
    fn write_review<'py>(
        this: &Bound<'py, Self>,
        path: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<()> {
        call(this, options)?.with("output", path)?.job(foreign::write_review)
    }

    /// A new model that obeys the decisions: a score of 1 accepts a pair, and 0 rejects it. With `reverse`
    /// their target words come first.
    #[pyo3(signature = (decisions, **options))]
    fn revise<'py>(
        this: &Bound<'py, Self>,
        decisions: &Any<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Self> {
        Self::new(this.py(), call(this, options)?.with("decisions", decisions)?.job(foreign::revise)?)
    }

    /// Maps more vectors from the embedding model that one language's came from, and refuses another's.
    #[pyo3(signature = (space, side="source", **run))]
    fn map<'py>(&self, space: &Any<'py>, side: &str, run: Option<&Keywords<'py>>) -> PyResult<Space> {
        let (call, space) = (Call::new(space.py(), run)?, Space::required(space)?);
        let space = &space.get().inner;
        call.run(|context| self.inner.map(side.parse()?, space, context)).map(Space::from)
    }

    /// What takes one language's original vectors into the shared space.
    #[pyo3(signature = (side="source"))]
    fn transform(&self, side: &str) -> PyResult<Transform> {
        Ok(Transform(self.inner.transform(side.parse().map_err(exception)?).clone()))
    }

    /// The verdict in one word: "good", "doubtful" or "failed".
    #[getter]
    fn rating(&self) -> &'static str {
        self.inner.verdict().rating.name()
    }

    /// The verdict for a person to read, with its evidence and advice.
    #[getter]
    fn verdict(&self) -> String {
        self.inner.verdict().to_string()
    }

    /// How the model was made and what to expect of it, with the keys of `palama align --json`.
    #[getter]
    fn report<'py>(&self, py: Python<'py>) -> PyResult<Any<'py>> {
        values::json(py, self.inner.report())
    }

    fn __repr__(&self) -> String {
        let (sources, targets) = (self.inner.source().len(), self.inner.target().len());
        format!("<palama.Alignment of {sources} and {targets} words, {}>", self.rating())
    }
}
