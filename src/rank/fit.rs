//! Weighing the evidence for one alignment, from its own confident pairs.
//!
//! Each pair is set against the source word's other near candidates. Whatever tells the two apart,
//! such as shared letters or a typical ending, is evidence for this pair of languages.

use super::word::{FEATURES, Traits};
use crate::Result;
use crate::algebra::{Eigen, Small};
use crate::similarity::{Match, Ranking};

/// The candidates per word that a pair is set against, itself included.
const RIVALS: usize = 6;
const MAX_EXAMPLES: usize = 2_000;
const WEIGHT_DECAY: f64 = 3.0;
const ITERATIONS: usize = 40;

/// The weights of a conditional logit that picks each pair's first candidate from its rivals.
pub(super) fn feature_weights(
    pairs: &[[usize; 2]],
    lists: &Ranking,
    own: &[Traits],
    other: &[Traits],
) -> Result<[f32; FEATURES]> {
    let example = |&[word, _]: &[usize; 2]| -> Vec<[f32; FEATURES]> {
        let comparator = own[word].spelling.comparator();
        lists
            .of(word)
            .iter()
            .take(RIVALS)
            .map(|found| own[word].features(&comparator, &other[found.row as usize]))
            .collect()
    };
    let examples: Vec<_> =
        pairs.iter().step_by(pairs.len().div_ceil(MAX_EXAMPLES).max(1)).map(example).collect();

    // Böhning's bound on the curvature makes every step an improvement, with no line search.
    let mut bound = Small::identity(FEATURES, FEATURES) * WEIGHT_DECAY;
    for example in &examples {
        let mean: [f32; FEATURES] =
            std::array::from_fn(|at| example.iter().map(|row| row[at]).sum::<f32>() / example.len() as f32);
        for (row, column) in (0..FEATURES * FEATURES).map(|cell| (cell / FEATURES, cell % FEATURES)) {
            let spread =
                example.iter().map(|values| (values[row] - mean[row]) * (values[column] - mean[column]));
            bound[(row, column)] += 0.5 * f64::from(spread.sum::<f32>());
        }
    }
    let inverse = Eigen::of(bound.as_ref())?.power(-1.0);

    let mut weights = [0.0f32; FEATURES];
    for _ in 0..ITERATIONS {
        let mut gradient = weights.map(|weight| -WEIGHT_DECAY as f32 * weight);
        for example in &examples {
            let mut shares = [0.0; RIVALS];
            let shares = &mut shares[..example.len()];
            shares
                .iter_mut()
                .zip(example)
                .for_each(|(share, values)| *share = super::weigh(&weights, values));
            super::softmax(shares);
            shares[0] -= 1.0;
            for (share, values) in shares.iter().zip(example) {
                gradient.iter_mut().zip(values).for_each(|(sum, value)| *sum -= share * value);
            }
        }
        for (row, weight) in weights.iter_mut().enumerate() {
            *weight +=
                (0..FEATURES).map(|column| inverse[(row, column)] as f32 * gradient[column]).sum::<f32>();
        }
    }
    Ok(weights)
}

/// For each of `cells` cells, the log ratio of its count among `pairs` to its count among their rivals.
pub(super) fn ending_odds(
    cells: usize,
    pairs: impl Iterator<Item = [usize; 2]>,
    lists: &Ranking,
    [own, other]: [&[Traits]; 2],
) -> Vec<f32> {
    const ENDING_RIVALS: usize = 8;
    const SMOOTHING: f32 = 3.0;
    let mut counts = vec![[SMOOTHING; 2]; cells];
    for [word, partner] in pairs {
        own[word].ending_cells(&other[partner], cells).into_iter().for_each(|cell| counts[cell][0] += 1.0);
        let rivals: &[Match] = &lists.of(word)[..ENDING_RIVALS.min(lists.width())];
        for cell in rivals.iter().flat_map(|found| own[word].ending_cells(&other[found.row as usize], cells))
        {
            counts[cell][1] += 1.0 / rivals.len() as f32;
        }
    }
    counts.into_iter().map(|[chosen, offered]| (chosen / offered).ln()).collect()
}
