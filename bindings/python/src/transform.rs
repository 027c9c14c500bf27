//! `palama.Transform`.

use std::path::PathBuf;

use palama::Step;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::arrays::{self, Vectors};
use crate::call::{Call, Keywords};
use crate::space::Space;

/// Fitted steps that take vectors from one space to another, and apply to new vectors too.
#[pyclass(frozen, module = "palama")]
pub struct Transform(pub palama::Transform);

#[pymethods]
impl Transform {
    /// Fits post-processing steps to a space. They are named as for `palama process`: "unit center pca:150".
    #[staticmethod]
    #[pyo3(signature = (space, steps, **run))]
    fn fit<'py>(space: &Bound<'py, PyAny>, steps: &str, run: Option<&Keywords<'py>>) -> PyResult<Self> {
        let (call, space) = (Call::new(space.py(), run)?, Space::required(space)?);
        let vectors = space.get().inner.vectors();
        call.run(|context| palama::Transform::fit(&Step::parse_list(steps)?, vectors, context)).map(Self)
    }

    /// Opens a .plm file that `save` wrote.
    #[staticmethod]
    fn open(py: Python, path: PathBuf) -> PyResult<Self> {
        Call::new(py, None)?.run(|_| palama::Transform::open(path)).map(Self)
    }

    /// Writes a .plm file, replacing any old one atomically.
    #[pyo3(signature = (path, **run))]
    fn save<'py>(&self, py: Python<'py>, path: PathBuf, run: Option<&Keywords<'py>>) -> PyResult<()> {
        Call::new(py, run)?.run(|context| self.0.save_with(path, context))
    }

    /// Transforms a vector, the rows of a matrix, or a space.
    #[pyo3(signature = (vectors, **run))]
    fn apply<'py>(
        &self,
        vectors: &Bound<'py, PyAny>,
        run: Option<&Keywords<'py>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, call) = (vectors.py(), Call::new(vectors.py(), run)?);
        if let Some(space) = Space::of(vectors)? {
            let space = &space.get().inner;
            return Space::from(call.run(|context| self.0.apply_to_space(space, context))?)
                .into_bound_py_any(py);
        }
        let vectors = Vectors::new(vectors)?;
        let view = vectors.view()?;
        arrays::give(py, call.run(|context| self.0.apply(view, context))?, vectors.is_single())
    }

    /// The length of the vectors that it takes.
    #[getter]
    fn input_dimension(&self) -> usize {
        self.0.input_dimension()
    }

    /// The length of the vectors that it gives.
    #[getter]
    fn output_dimension(&self) -> usize {
        self.0.output_dimension()
    }
}
