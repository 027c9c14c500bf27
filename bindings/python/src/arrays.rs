//! NumPy arrays, in and out, without a copy.

use palama::{Matrix, MatrixView};
use pyo3::buffer::PyBuffer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::call::exception;

/// One vector or a matrix of them, lent by Python.
pub struct Vectors(PyBuffer<f32>);

impl Vectors {
    /// Copies only what is not yet `float32` in rows with no gaps.
    pub fn new(array: &Bound<PyAny>) -> PyResult<Self> {
        let array = array.py().import("numpy")?.call_method1("require", (array, "float32", "CAE"))?;
        let shape = array.getattr("shape")?;
        if !matches!(shape.len()?, 1 | 2) {
            return Err(PyValueError::new_err(format!(
                "expected a vector or a matrix, not the shape {shape}"
            )));
        }
        PyBuffer::get(&array).map(Self)
    }

    pub fn is_single(&self) -> bool {
        self.0.dimensions() == 1
    }

    pub fn view(&self) -> PyResult<MatrixView<'_>> {
        // SAFETY: the buffer is aligned and contiguous, and Python keeps it in place until it is released.
        // The docs ask the caller not to write to it meanwhile.
        let values = unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), self.0.item_count()) };
        MatrixView::new(values, self.0.shape()[self.0.dimensions() - 1]).map_err(exception)
    }
}

pub fn is_of_floats(value: &Bound<PyAny>) -> PyResult<bool> {
    let kind = value.getattr_opt("dtype")?.map(|kind| kind.getattr_opt("kind")).transpose()?.flatten();
    kind.map_or(Ok(false), |kind| kind.eq("f"))
}

/// The base of an array, which keeps its memory alive.
#[pyclass(frozen, module = "palama")]
struct Memory {
    _owner: Box<dyn Send + Sync>,
    address: usize,
    shape: Vec<usize>,
    is_read_only: bool,
}

#[pymethods]
impl Memory {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "<f4")?;
        interface.set_item("shape", PyTuple::new(py, &self.shape)?)?;
        interface.set_item("data", (self.address, self.is_read_only))?;
        Ok(interface)
    }
}

fn array(py: Python, memory: Memory) -> PyResult<Bound<PyAny>> {
    py.import("numpy")?.call_method1("asarray", (memory,))
}

/// A read-only view of values that last as long as their `owner`.
pub fn view<'py>(
    owner: &Bound<'py, PyAny>,
    values: &[f32],
    shape: Vec<usize>,
) -> PyResult<Bound<'py, PyAny>> {
    let (_owner, address) = (Box::new(owner.clone().unbind()), values.as_ptr() as usize);
    array(owner.py(), Memory { _owner, address, shape, is_read_only: true })
}

/// Hands new vectors over to NumPy.
pub fn give(py: Python, mut vectors: Matrix, is_single: bool) -> PyResult<Bound<PyAny>> {
    let shape = [vectors.rows(), vectors.dimension()][usize::from(is_single)..].to_vec();
    let address = vectors.values_mut().as_mut_ptr() as usize;
    array(py, Memory { _owner: Box::new(vectors), address, shape, is_read_only: false })
}
