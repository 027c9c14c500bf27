//! Taking vectors through a transform, a block of rows at a time.

use std::borrow::Cow;
use std::path::Path;

use super::Transform;
use crate::algebra::{Matrix, MatrixView, ROWS_PER_TASK};
use crate::similarity::CodesSpool;
use crate::space::{check_dimension, check_rows, check_vectors};
use crate::store::Spool;
use crate::{Context, Result, Space};

impl Transform {
    /// Transforms each row.
    pub fn apply(&self, vectors: MatrixView, context: &Context) -> Result<Matrix> {
        check_vectors(vectors, self.input_dimension, context)?;
        self.apply_unchecked(vectors, context)
    }

    /// [`apply`](Self::apply) for rows of a space, which were checked when it was made.
    pub(crate) fn apply_unchecked(&self, vectors: MatrixView, context: &Context) -> Result<Matrix> {
        self.collect(vectors, context, |task| self.block(vectors, task))
    }

    /// The same words with transformed vectors.
    pub fn apply_to_space(&self, space: &Space, context: &Context) -> Result<Space<'static>> {
        let vectors = space.vectors();
        check_dimension(vectors, self.input_dimension)?;
        space.while_unchanged(|| {
            let output = self.collect(vectors, context, |task| self.checked_block(vectors, task))?;
            Ok(space.with_checked_values(output.into_values().into(), None))
        })
    }

    /// [`apply_to_space`](Self::apply_to_space), with the result in nameless files in `folder`.
    pub(crate) fn apply_on_disk(
        &self,
        space: &Space,
        folder: &Path,
        context: &Context,
    ) -> Result<Space<'static>> {
        let (vectors, dimension) = (space.vectors(), self.output_dimension());
        let (values, codes) = (Spool::new(folder)?, CodesSpool::new(folder)?);
        context.try_for_each(0..vectors.tasks(), |task| {
            let (block, first) = (self.checked_block(vectors, task)?, task * ROWS_PER_TASK);
            values.write(first * dimension, &block)?;
            codes.write(first, MatrixView::shaped(&block, dimension))
        })?;
        space.while_unchanged(|| Ok(space.with_checked_values(values.finish()?, Some(codes.finish()?))))
    }

    fn collect<'v>(
        &self,
        vectors: MatrixView,
        context: &Context,
        block: impl Fn(usize) -> Result<Cow<'v, [f32]>> + Sync,
    ) -> Result<Matrix> {
        let dimension = self.output_dimension();
        let mut output = Matrix::zeros(vectors.rows(), dimension)?;
        let places = output.values_mut().chunks_mut(ROWS_PER_TASK * dimension).enumerate();
        context
            .try_for_each(places, |(task, place)| block(task).map(|block| place.copy_from_slice(&block)))?;
        Ok(output)
    }

    /// Takes one task's rows through every operation while they are in the cache.
    pub(super) fn block<'v>(&self, vectors: MatrixView<'v>, task: usize) -> Result<Cow<'v, [f32]>> {
        let (mut values, mut dimension) = (Cow::from(vectors.of_task(task).values()), self.input_dimension);
        for operation in &self.operations {
            operation.apply(&mut values, dimension)?;
            dimension = operation.output_dimension(dimension);
        }
        Ok(values)
    }

    fn checked_block<'v>(&self, vectors: MatrixView<'v>, task: usize) -> Result<Cow<'v, [f32]>> {
        let block = self.block(vectors, task)?;
        check_rows(MatrixView::shaped(&block, self.output_dimension()), task * ROWS_PER_TASK)?;
        Ok(block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Step, Vocabulary};

    #[test]
    fn a_space_on_disk_saves_as_one_in_memory_does_and_leaves_no_file() {
        let (folder, context) = (tempfile::tempdir().unwrap(), &Context::new());
        let vectors = Matrix::new((0..1300 * 7).map(|at| (at as f32).powi(2).sin()).collect(), 7).unwrap();
        let space =
            Space::new(Vocabulary::new((0..1300).map(|row| row.to_string())).unwrap(), vectors).unwrap();
        let transform = Transform::fit(&[Step::Unit, Step::Pca(5)], space.vectors(), context).unwrap();
        let on_disk = transform.apply_on_disk(&space, folder.path(), context).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        let saved = [on_disk, transform.apply_to_space(&space, context).unwrap()].map(|space| {
            space.save(folder.path().join("space.plm")).unwrap();
            std::fs::read(folder.path().join("space.plm")).unwrap()
        });
        assert!(saved[0] == saved[1]);
    }
}
