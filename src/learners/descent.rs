//! Minimising a smooth function of many weights by L-BFGS (Nocedal 1980).

use std::collections::VecDeque;

use crate::Result;
use crate::algebra::{add_scaled, dot, norm};

const MAX_STEPS: usize = 40;
/// The past steps from which the curvature is estimated.
const MEMORY: usize = 5;
const SHORTEST_STEP: f32 = 1e-3;

/// Starts from zeros, and stops when a step gains less than `tolerance`. `loss` gives the value and the gradient.
pub(crate) fn minimize(
    size: usize,
    tolerance: f64,
    loss: impl Fn(&[f32]) -> Result<(f64, Vec<f32>)>,
) -> Result<Vec<f32>> {
    let mut weights = vec![0.0; size];
    let (mut value, mut gradient) = loss(&weights)?;
    let mut past = VecDeque::new();
    for _ in 0..MAX_STEPS {
        let (ascent, mut length) = (ascent(&gradient, &past), 1.0);
        let (next, (next_value, next_gradient)) = loop {
            let mut next = weights.clone();
            add_scaled(&mut next, -length, &ascent);
            let there = loss(&next)?;
            if there.0 < value {
                break (next, there);
            }
            length /= 3.0;
            if length < SHORTEST_STEP {
                return Ok(weights);
            }
        };
        if value - next_value < tolerance {
            return Ok(next);
        }
        let step = [difference(&next, &weights), difference(&next_gradient, &gradient)];
        if dot(&step[0], &step[1]) > 0.0 {
            past.push_front(step);
            past.truncate(MEMORY);
        }
        (weights, value, gradient) = (next, next_value, next_gradient);
    }
    Ok(weights)
}

fn difference(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

/// The gradient over the curvature. `past` has the changes of the weights and of the gradient, the latest first.
fn ascent(gradient: &[f32], past: &VecDeque<[Vec<f32>; 2]>) -> Vec<f32> {
    let (mut ascent, mut parts) = (gradient.to_vec(), Vec::new());
    for [moved, turned] in past {
        parts.push(dot(moved, &ascent) / dot(moved, turned));
        add_scaled(&mut ascent, -parts[parts.len() - 1], turned);
    }
    let scale = match past.front() {
        Some([moved, turned]) => dot(moved, turned) / dot(turned, turned),
        None => norm(gradient).max(1.0).recip(),
    };
    ascent.iter_mut().for_each(|value| *value *= scale);
    for ([moved, turned], part) in past.iter().zip(parts).rev() {
        let rest = part - dot(turned, &ascent) / dot(moved, turned);
        add_scaled(&mut ascent, rest, moved);
    }
    ascent
}
