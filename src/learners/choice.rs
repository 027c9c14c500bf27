//! Choosing one of several alternatives: the softmax, and the conditional logit.

use crate::Result;
use crate::algebra::{Eigen, Small};

const WEIGHT_DECAY: f64 = 3.0;
const ITERATIONS: usize = 40;

/// Turns log-odds into shares that sum to 1.
pub(crate) fn softmax(values: &mut [f32]) {
    let top = values.iter().fold(f32::MIN, |top, &value| top.max(value));
    values.iter_mut().for_each(|value| *value = (*value - top).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}

/// A weighted sum, added up in order, so that it is the same on every processor.
pub(crate) fn weigh(weights: &[f32], features: &[f32]) -> f32 {
    weights.iter().zip(features).map(|(weight, value)| weight * value).sum()
}

/// The weights of a conditional logit that picks the first alternative of each example.
pub(crate) fn conditional_logit<const N: usize>(examples: &[Vec<[f32; N]>]) -> Result<[f32; N]> {
    // Böhning's bound on the curvature makes every step an improvement, with no line search.
    let mut bound = Small::identity(N, N) * WEIGHT_DECAY;
    for example in examples {
        let mean: [f32; N] =
            std::array::from_fn(|at| example.iter().map(|row| row[at]).sum::<f32>() / example.len() as f32);
        for (row, column) in (0..N * N).map(|cell| (cell / N, cell % N)) {
            let spread =
                example.iter().map(|values| (values[row] - mean[row]) * (values[column] - mean[column]));
            bound[(row, column)] += 0.5 * f64::from(spread.sum::<f32>());
        }
    }
    let inverse = Eigen::of(bound.as_ref())?.power(-1.0);

    let (mut weights, mut shares) = ([0.0f32; N], Vec::new());
    for _ in 0..ITERATIONS {
        let mut gradient = weights.map(|weight| -WEIGHT_DECAY as f32 * weight);
        for example in examples {
            shares.clear();
            shares.extend(example.iter().map(|values| weigh(&weights, values)));
            softmax(&mut shares);
            shares[0] -= 1.0;
            for (share, values) in shares.iter().zip(example) {
                gradient.iter_mut().zip(values).for_each(|(sum, value)| *sum -= share * value);
            }
        }
        for (row, weight) in weights.iter_mut().enumerate() {
            *weight += (0..N).map(|column| inverse[(row, column)] as f32 * gradient[column]).sum::<f32>();
        }
    }
    Ok(weights)
}
