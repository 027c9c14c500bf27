//! Fitted steps that take vectors from one space to another, and apply to new vectors too.

mod operation;
mod step;

pub(crate) use operation::Operation;
pub use step::Step;

use crate::algebra::{Matrix, MatrixView, ROWS_PER_TASK, add_scaled};
use crate::space::check_vectors;
use crate::store::{Store, StoreWriter};
use crate::{Context, Result, Space};

/// A sequence of fitted operations on vectors.
#[derive(Clone)]
pub struct Transform {
    input_dimension: usize,
    operations: Vec<Operation>,
}

impl Transform {
    /// The transform that changes nothing.
    pub(crate) fn identity(dimension: usize) -> Self {
        Self { input_dimension: dimension, operations: Vec::new() }
    }

    /// Fits `steps` in turn, each to what the earlier ones make of `vectors`.
    pub fn fit(steps: &[Step], vectors: MatrixView, context: &Context) -> Result<Self> {
        steps
            .iter()
            .try_fold(Self::identity(vectors.dimension()), |fitted, step| step.fit(fitted, vectors, context))
    }

    /// This transform followed by one more operation.
    pub(crate) fn then(mut self, operation: Operation) -> Self {
        self.operations.push(operation);
        self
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

    /// Transforms each row.
    pub fn apply(&self, vectors: MatrixView, context: &Context) -> Result<Matrix> {
        check_vectors(vectors, self.input_dimension, context)?;
        self.apply_unchecked(vectors, context)
    }

    /// The same words with transformed vectors.
    pub fn apply_to_space(&self, space: &Space, context: &Context) -> Result<Space<'static>> {
        space.with_vectors(self.apply(space.vectors(), context)?)
    }

    /// [`apply`](Self::apply) for rows of a space, which were checked when it was made.
    pub(crate) fn apply_unchecked(&self, vectors: MatrixView, context: &Context) -> Result<Matrix> {
        let dimension = self.output_dimension();
        let mut output = Matrix::zeros(vectors.rows(), dimension)?;
        context.for_each(
            output.values_mut().chunks_mut(ROWS_PER_TASK * dimension).enumerate(),
            |(task, block)| {
                block.copy_from_slice(&self.block(vectors, task));
            },
        )?;
        Ok(output)
    }

    /// Takes one task's rows through every operation while they are in the cache.
    fn block(&self, vectors: MatrixView, task: usize) -> Vec<f32> {
        let mut values = vectors.slice(task * ROWS_PER_TASK..(task + 1) * ROWS_PER_TASK).values().to_vec();
        let mut dimension = self.input_dimension;
        for operation in &self.operations {
            operation.apply(&mut values, dimension);
            dimension = operation.output_dimension(dimension);
        }
        values
    }

    /// The mean of each column of the transformed rows after `term`, without storing those rows.
    pub(crate) fn column_means(
        &self,
        vectors: MatrixView,
        context: &Context,
        term: impl Fn(f32) -> f32 + Sync,
    ) -> Result<Vec<f32>> {
        let dimension = self.output_dimension();
        let sums = context.map(vectors.rows().div_ceil(ROWS_PER_TASK), |task| {
            let (mut values, mut sum) = (self.block(vectors, task), vec![0.0; dimension]);
            values.iter_mut().for_each(|value| *value = term(*value));
            values.chunks_exact(dimension).for_each(|row| add_scaled(&mut sum, 1.0, row));
            sum
        })?;
        let total = |column: usize| sums.iter().map(|sum| f64::from(sum[column])).sum::<f64>();
        Ok((0..dimension).map(|column| (total(column) / vectors.rows().max(1) as f64) as f32).collect())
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
            Self::identity(input_dimension),
            |read, (position, layout)| {
                let operation =
                    Operation::read(store, &format!("{prefix}.{position}"), layout, read.output_dimension())?;
                Ok(read.then(operation))
            },
        )
    }
}
