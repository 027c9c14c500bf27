//! Whole rows of the similarity matrix, a few at a time, for the rules that need more than a top k.

use super::Operand;
use crate::algebra::{as_faer, multiply_into};
use crate::{Context, Result};

/// The most similarities that a task holds, unless that would leave it fewer than four queries.
const VALUES_PER_TASK: usize = 1 << 21;

/// Calls `reduce` with each query's number and its `f32` similarities to all rows, without penalties.
pub(crate) fn map_similarities<T: Send>(
    queries: Operand,
    rows: Operand,
    context: &Context,
    reduce: impl Fn(usize, &mut [f32]) -> T + Sync,
) -> Result<Vec<T>> {
    let width = rows.rows().max(1);
    let block = (VALUES_PER_TASK / width).clamp(4, 128);
    let factors: Vec<f32> = (0..rows.rows()).map(|row| rows.factor(row)).collect();
    let blocks = context.map(queries.rows().div_ceil(block), |task| {
        let queries = queries.slice(task * block..(task + 1) * block);
        let mut products = vec![0.0; queries.rows() * rows.rows()];
        multiply_into(&mut products, queries.matrix, as_faer(rows.matrix).transpose());
        let reduced = products.chunks_exact_mut(width).enumerate().map(|(offset, similarities)| {
            let own = queries.factor(offset);
            similarities.iter_mut().zip(&factors).for_each(|(value, factor)| *value *= own * factor);
            reduce(task * block + offset, similarities)
        });
        reduced.collect::<Vec<T>>()
    })?;
    Ok(blocks.into_iter().flatten().collect())
}
