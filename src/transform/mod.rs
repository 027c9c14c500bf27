//! Fitted steps that take vectors from one space to another, and apply to new vectors too.

mod apply;
mod local;
mod moments;
mod operation;
mod step;

use std::path::Path;

pub(crate) use local::Local;
pub(crate) use operation::Operation;
pub use step::Step;

use crate::algebra::{Matrix, MatrixView};
use crate::store::{Access, Contents, Provenance, Store, StoreWriter};
use crate::{Context, Result};

/// The name under which a store keeps a lone transform.
const SECTION: &str = "transform";

/// A sequence of fitted operations on vectors.
#[derive(Clone)]
pub struct Transform {
    input_dimension: usize,
    operations: Vec<Operation>,
    provenance: Provenance,
}

impl Transform {
    /// The transform that changes nothing.
    pub(crate) fn identity(dimension: usize) -> Self {
        Self { input_dimension: dimension, operations: Vec::new(), provenance: Provenance::default() }
    }

    /// Fits `steps` in turn, each to what the earlier ones make of `vectors`.
    pub fn fit(steps: &[Step], vectors: MatrixView, context: &Context) -> Result<Self> {
        Step::dimension_after(steps, vectors.dimension())?;
        steps
            .iter()
            .try_fold(Self::identity(vectors.dimension()), |fitted, step| step.fit(fitted, vectors, context))
    }

    /// What `steps` make of the vectors that they are fitted to.
    pub(crate) fn fit_and_apply(steps: &[Step], vectors: MatrixView, context: &Context) -> Result<Matrix> {
        Self::fit(steps, vectors, context)?.apply_unchecked(vectors, context)
    }

    /// This transform followed by one more operation.
    pub(crate) fn then(mut self, operation: Operation) -> Self {
        self.operations.push(operation);
        self
    }

    /// This transform followed by another.
    pub(crate) fn followed_by(self, later: Self) -> Self {
        later.operations.into_iter().fold(self, Self::then)
    }

    /// Whether a path names a `.plm` file that holds a lone transform.
    pub fn is_stored_at(path: impl AsRef<Path>) -> bool {
        Store::holds(path.as_ref(), Contents::Transform)
    }

    /// Opens a `.plm` file that [`save`](Self::save) wrote.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let store = Store::open(path.as_ref(), Access::Verified)?;
        store.require(Contents::Transform)?;
        Self::read(&store, SECTION)
    }

    /// Writes a `.plm` file, replacing any old one atomically, but never the model that it is part of.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Context::new())
    }

    /// [`save`](Self::save) with progress and cancellation.
    pub fn save_with(&self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        self.provenance.protect(path.as_ref(), Some(Contents::Transform))?;
        let mut store = StoreWriter::default();
        self.write(&mut store, SECTION)?;
        store.save(path.as_ref(), context)
    }

    /// The dimension of the vectors that it takes.
    pub fn input_dimension(&self) -> usize {
        self.input_dimension
    }

    /// The dimension of the vectors that it gives.
    pub fn output_dimension(&self) -> usize {
        self.operations
            .iter()
            .fold(self.input_dimension, |dimension, operation| operation.output_dimension(dimension))
    }

    pub(crate) fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) -> Result<()> {
        let mut layouts = Vec::new();
        for (position, operation) in self.operations.iter().enumerate() {
            layouts.push(operation.write(store, format!("{prefix}.{position}")));
        }
        store.add_json(prefix, &(self.input_dimension, layouts))
    }

    pub(crate) fn read(store: &Store, prefix: &str) -> Result<Self> {
        let (input_dimension, layouts): (usize, Vec<operation::Layout>) = store.json(prefix)?;
        layouts.into_iter().enumerate().try_fold(
            Self { provenance: store.provenance(), ..Self::identity(input_dimension) },
            |read, (position, layout)| {
                let operation =
                    Operation::read(store, &format!("{prefix}.{position}"), layout, read.output_dimension())?;
                Ok(read.then(operation))
            },
        )
    }
}
