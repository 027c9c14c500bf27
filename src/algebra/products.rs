//! Threaded products of tall matrices. Work is split in fixed pieces and summed in order, so the
//! result is the same at any thread count.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};

use super::matrix::ROWS_PER_TASK;
use super::{DECOMPOSITION_ROOM, Matrix, MatrixView, Small, ensure_room};
use crate::{Context, Result};

/// The most partial sums that a reduction keeps.
const MAX_PARTS: usize = 16;

pub(crate) fn as_faer(matrix: MatrixView<'_>) -> MatRef<'_, f32> {
    MatRef::from_row_major_slice(matrix.values(), matrix.rows(), matrix.dimension())
}

/// Writes `rows * right` into `product` on this thread.
pub(crate) fn multiply_into(product: &mut [f32], rows: MatrixView, right: MatRef<f32>) {
    let product = MatMut::from_row_major_slice_mut(product, rows.rows(), right.ncols());
    matmul(product, Accum::Replace, as_faer(rows), right, 1.0, Par::Seq);
}

/// `rows * right`.
pub(crate) fn multiply(rows: MatrixView, right: MatrixView, context: &Context) -> Result<Matrix> {
    let mut product = Matrix::zeros(rows.rows(), right.dimension())?;
    let blocks = product.values_mut().chunks_mut(ROWS_PER_TASK * right.dimension());
    context.for_each(blocks.enumerate(), |(task, block)| {
        multiply_into(block, rows.of_task(task), as_faer(right));
    })?;
    Ok(product)
}

/// The sum over `0..count` of the outer products of two vectors that `fill` writes into zeroed rows.
pub(crate) fn outer_sum(
    count: usize,
    (left_dimension, right_dimension): (usize, usize),
    context: &Context,
    fill: impl Fn(usize, &mut [f32], &mut [f32]) + Sync,
) -> Result<Small> {
    const BATCH: usize = 256;
    let parts = count.div_ceil(4 * BATCH).next_power_of_two().min(MAX_PARTS);
    // The sum is all but always decomposed, and a lack of room for that should show before the work.
    ensure_room(DECOMPOSITION_ROOM, (left_dimension, right_dimension))?;
    let sums = context.map(parts, |part| {
        let mut sum = Mat::<f32>::zeros(left_dimension, right_dimension);
        let (mut left, mut right) = (Vec::new(), Vec::new());
        let end = count * (part + 1) / parts;
        for start in (count * part / parts..end).step_by(BATCH) {
            for (buffer, dimension) in [(&mut left, left_dimension), (&mut right, right_dimension)] {
                buffer.clear();
                buffer.resize(BATCH.min(end - start) * dimension, 0.0);
            }
            let rows = left.chunks_exact_mut(left_dimension).zip(right.chunks_exact_mut(right_dimension));
            rows.enumerate().for_each(|(offset, (left, right))| fill(start + offset, left, right));
            let left = as_faer(MatrixView::shaped(&left, left_dimension));
            let right = as_faer(MatrixView::shaped(&right, right_dimension));
            matmul(sum.as_mut(), Accum::Add, left.transpose(), right, 1.0, Par::Seq);
        }
        sum
    })?;
    let mut total = Small::zeros(left_dimension, right_dimension);
    for sum in &sums {
        for column in 0..right_dimension {
            let values = total.col_as_slice_mut(column).iter_mut().zip(sum.col_as_slice(column));
            values.for_each(|(total, &value)| *total += f64::from(value));
        }
    }
    Ok(total)
}

/// `leftᵀ * right`, for matrices with the same number of rows.
pub(crate) fn cross(left: MatrixView, right: MatrixView, context: &Context) -> Result<Small> {
    outer_sum(left.rows(), (left.dimension(), right.dimension()), context, |row, a, b| {
        a.copy_from_slice(left.row(row));
        b.copy_from_slice(right.row(row));
    })
}
