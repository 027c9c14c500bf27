//! Retrieval rules that ask how each target word would rank the query.

use std::sync::Mutex;

use crate::runtime::lock;
use crate::similarity::{self, Heaps, Match, Operand, Precision, Ranking};
use crate::{Context, Result};

/// Inverted softmax (Smith et al. 2017). Dividing by a target's partition sum is a penalty on its cosine.
pub(crate) fn softmax(
    queries: Operand,
    sources: Operand,
    targets: Operand,
    beta: f32,
    k: usize,
    context: &Context,
) -> Result<Ranking> {
    let penalties = similarity::map_similarities(targets, sources, context, |_, similarities| {
        let top = similarities.iter().fold(f32::MIN, |top, &value| top.max(value));
        let sum: f64 = similarities.iter().map(|value| f64::from((beta * (value - top)).exp())).sum();
        top + sum.ln() as f32 / beta
    })?;
    let mut ranking =
        similarity::nearest(queries, targets.penalized(&penalties), k, Precision::Exact, context)?;
    ranking.update(context, |_, matches| matches.iter_mut().for_each(|found| found.score *= beta))?;
    Ok(ranking)
}

/// Inverted nearest neighbour (Dinu et al. 2015): the target under which the query ranks best, ties
/// going to the higher cosine.
pub(crate) fn nearest(
    queries: Operand,
    sources: Operand,
    targets: Operand,
    k: usize,
    context: &Context,
) -> Result<Ranking> {
    // A query that is itself a source must not be outranked by its own rounding error.
    const ROUNDING: f32 = 1e-6;
    const TARGETS_PER_ROUND: usize = 1024;
    let k = k.min(targets.rows());
    let best = Mutex::new(Heaps::new(queries.rows(), k)?);
    for first in (0..targets.rows()).step_by(TARGETS_PER_ROUND) {
        let block = targets.slice(first..first + TARGETS_PER_ROUND);
        let cosines = similarity::map_similarities(block, queries, context, |_, cosines| cosines.to_vec())?;
        // No rank beyond this one can still enter any query's list, so the rest need no sorting.
        let depth = (1.0 - lock(&best).floors.iter().fold(0.0, |low: f32, &floor| low.min(floor))) as usize;
        similarity::map_similarities(block, sources, context, |target, rivals| {
            let descending = |a: &f32, b: &f32| b.total_cmp(a);
            let depth = depth.min(rivals.len() - 1);
            rivals.select_nth_unstable_by(depth, descending);
            let rivals = &mut rivals[..=depth];
            rivals.sort_unstable_by(descending);
            let score = |cosine: &f32| {
                cosine / 2.0 - rivals.partition_point(|&rival| rival > cosine + ROUNDING) as f32
            };
            let scores: Vec<f32> = cosines[target].iter().map(score).collect();
            let (mut best, row) = (lock(&best), (first + target) as u32);
            scores.into_iter().enumerate().for_each(|(query, score)| best.offer(query, Match { row, score }));
        })?;
    }
    Heaps::finish(std::slice::from_ref(&lock(&best)), queries.rows().max(1), k, context)
}
