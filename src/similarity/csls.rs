//! Cross-domain similarity local scaling (Conneau et al. 2018), which counters hubness.
//!
//! `CSLS(x, z) = 2 cos(x, z) − r(x) − r(z)`, where `r` is a word's mean similarity to its nearest
//! words in the other language. Here a word's *penalty* is `r / 2`, so that ranking by
//! `cos − penalty` is ranking by CSLS.

use super::{Match, Operand, Precision, Ranking, nearest_both};
use crate::{Context, Result};

/// The number of neighbours in `r` that the literature uses throughout.
pub(crate) const NEIGHBORHOOD: usize = 10;

/// The penalty of a word whose nearest foreign words are `matches`, best first.
pub(crate) fn penalty(matches: &[Match], k: usize) -> f32 {
    let nearest = &matches[..k.min(matches.len())];
    nearest.iter().map(|found| found.score).sum::<f32>() / (2 * nearest.len().max(1)) as f32
}

/// The penalty of each query of a ranking by plain similarity.
pub(crate) fn penalties_from(ranking: &Ranking, k: usize) -> Vec<f32> {
    ranking.iter().map(|matches| penalty(matches, k)).collect()
}

/// The penalties of both sides, from one pass.
pub(crate) fn penalties(
    sides: [Operand; 2],
    k: usize,
    precision: Precision,
    context: &Context,
) -> Result<[Vec<f32>; 2]> {
    Ok(nearest_both(sides, k, precision, context)?.map(|ranking| penalties_from(&ranking, k)))
}
