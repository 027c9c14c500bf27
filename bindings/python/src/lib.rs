//! The module `palama._palama`: argument handling only.
//!
//! The comments on exported items are their docstrings, and `palama/_palama.pyi` has their types.

mod alignment;
mod arrays;
mod call;
mod jobs;
mod lexicon;
mod matches;
mod shortlist;
mod space;
mod transform;
mod values;

#[cfg(feature = "encoder")]
const LOADER: Option<palama::EncoderLoader> = Some(palama_encoder::load);
#[cfg(not(feature = "encoder"))]
const LOADER: Option<palama::EncoderLoader> = None;

#[pyo3::pymodule]
mod _palama {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        alignment::Alignment,
        call::{AlignmentFailedError, BadFileError, DeviceError},
        jobs::{align, align_words, clean, command, export_dictionary, infer, learn, mine, train},
        lexicon::Lexicon,
        matches::Match,
        shortlist::Shortlist,
        space::Space,
        transform::Transform,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))
    }
}
