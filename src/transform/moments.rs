//! Statistics of transformed rows, gathered block by block without storing those rows.

use faer::linalg::matmul::triangular::{BlockStructure, matmul};
use faer::{Accum, Mat, Par};

use super::Transform;
use crate::algebra::{DECOMPOSITION_ROOM, Eigen, MatrixView, Small, as_faer, ensure_room};
use crate::{Context, Result};

/// The most partial sums that are kept. Fixed, so that results do not depend on the thread count.
const MAX_PARTS: usize = 16;

impl Transform {
    /// The mean of each column after `term`.
    pub(crate) fn column_means(
        &self,
        vectors: MatrixView,
        context: &Context,
        term: impl Fn(f32) -> f32 + Sync,
    ) -> Result<Vec<f32>> {
        let dimension = self.output_dimension();
        let sums = context.map_jobs(vectors.tasks(), |task, _| {
            let mut sum = vec![0.0f32; dimension];
            for row in self.block(vectors, task)?.chunks_exact(dimension) {
                sum.iter_mut().zip(row).for_each(|(sum, &value)| *sum += term(value));
            }
            Ok(sum)
        })?;
        let total = |column: usize| sums.iter().map(|sum| f64::from(sum[column])).sum::<f64>();
        Ok((0..dimension).map(|column| (total(column) / vectors.rows().max(1) as f64) as f32).collect())
    }

    /// The decomposition of `Xᵀ X`, which reads only its lower triangle.
    pub(super) fn spectrum(&self, vectors: MatrixView, context: &Context) -> Result<Eigen> {
        let (dimension, tasks) = (self.output_dimension(), vectors.tasks());
        let parts = tasks.div_ceil(4).min(MAX_PARTS);
        ensure_room(parts / 2 + DECOMPOSITION_ROOM, (dimension, dimension))?;
        let sums = context.map_jobs(parts, |part, context| {
            let mut sum = Mat::<f32>::zeros(dimension, dimension);
            for task in (part..tasks).step_by(parts) {
                context.poll()?;
                let values = self.block(vectors, task)?;
                let rows = as_faer(MatrixView::shaped(&values, dimension));
                let (lower, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
                matmul(sum.as_mut(), lower, Accum::Add, rows.transpose(), full, rows, full, 1.0, Par::Seq);
            }
            Ok(sum)
        })?;
        let total = |row, column| sums.iter().map(|sum| f64::from(sum[(row, column)])).sum();
        Eigen::of(Small::from_fn(dimension, dimension, total).as_ref())
    }
}
