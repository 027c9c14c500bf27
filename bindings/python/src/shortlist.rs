//! `palama.Shortlist`.

use palama::foreign;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::call::{Call, Keywords, exception};
use crate::values;

/// Gives each sentence the target tokens that a decoder needs to consider. `source_spm` and `target_spm`, or
/// `source_vocabulary` and `target_vocabulary`, name the MT model's files; without them tokens are words.
#[pyclass(frozen, module = "palama")]
pub struct Shortlist {
    inner: palama::Shortlist,
    /// What it was made from, which is how it is pickled.
    recipe: ((Py<PyAny>,), Py<PyDict>),
}

#[pymethods]
impl Shortlist {
    #[new]
    #[pyo3(signature = (model, **options))]
    fn new<'py>(model: Bound<'py, PyAny>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let inner = Call::new(model.py(), options)?.with("model", &model)?.job(foreign::shortlist)?;
        let options = options.map_or_else(|| Ok(PyDict::new(model.py())), |given| given.copy())?;
        // A callback belongs to this call, and often cannot be pickled.
        options.set_item("progress", false)?;
        Ok(Self { inner, recipe: ((model.unbind(),), options.unbind()) })
    }

    /// The ids of the target tokens, in order. The sentence is plain text, its pieces with spaces between
    /// them, or a list of their ids.
    fn ids(&self, sentence: &Bound<PyAny>) -> PyResult<Vec<u32>> {
        let ids = match sentence.is_instance_of::<PyString>() {
            true => self.inner.of_text(values::word(sentence)?),
            false => self.inner.of_ids(&sentence.extract::<Vec<u32>>()?),
        };
        ids.map_err(exception)
    }

    /// The target tokens themselves.
    fn tokens<'py>(&self, sentence: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyString>>> {
        let tokens = self.ids(sentence)?.into_iter().filter_map(|id| self.inner.targets().get(id as usize));
        tokens.map(|token| values::string(sentence.py(), token)).collect()
    }

    fn __getnewargs_ex__(&self) -> ((&Py<PyAny>,), &Py<PyDict>) {
        ((&self.recipe.0.0,), &self.recipe.1)
    }
}
