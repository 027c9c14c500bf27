//! A fitted function of named features: a weighted sum, plus one layer of rectified units.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::weigh;
use crate::algebra::vectorised;

/// Units are computed this many at a time, in registers.
const BLOCK: usize = 32;

/// The parameters, as they are stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weights {
    pub bias: f32,
    /// For each feature, its weight in the sum and then its weight in each unit.
    pub features: BTreeMap<String, Vec<f32>>,
    /// Each unit's bias, and its weight in the sum.
    #[serde(default)]
    pub units: Vec<[f32; 2]>,
}

#[derive(Clone)]
struct Block {
    biases: [f32; BLOCK],
    inputs: Vec<[f32; BLOCK]>,
    outputs: [f32; BLOCK],
}

/// [`Weights`] laid out for one order of features.
#[derive(Clone)]
pub(crate) struct Perceptron {
    bias: f32,
    direct: Vec<f32>,
    blocks: Vec<Block>,
}

impl Perceptron {
    /// A weighted feature that is not among the `names` counts as 0, and a name with no weight is ignored.
    pub fn new(weights: &Weights, names: &[String]) -> Self {
        let rows: Vec<&[f32]> =
            names.iter().map(|name| weights.features.get(name).map_or(&[][..], Vec::as_slice)).collect();
        let weight = |row: &[f32], at: usize| row.get(at).copied().unwrap_or(0.0);
        let block = |(index, units): (usize, &[[f32; 2]])| {
            let part =
                |part: usize| std::array::from_fn(|unit| units.get(unit).map_or(0.0, |unit| unit[part]));
            let inputs = |row: &&[f32]| std::array::from_fn(|unit| weight(row, 1 + index * BLOCK + unit));
            Block { biases: part(0), inputs: rows.iter().map(inputs).collect(), outputs: part(1) }
        };
        Self {
            bias: weights.bias,
            direct: rows.iter().map(|row| weight(row, 0)).collect(),
            blocks: weights.units.chunks(BLOCK).enumerate().map(block).collect(),
        }
    }

    /// No product is fused with its sum, so every processor gives the same value.
    #[inline]
    pub fn apply(&self, features: &[f32]) -> f32 {
        if self.blocks.is_empty() {
            return self
                .direct
                .iter()
                .zip(features)
                .fold(self.bias, |sum, (weight, value)| sum + weight * value);
        }
        vectorised(
            #[inline(always)]
            || {
                let mut total = self.bias;
                for block in &self.blocks {
                    let mut units = block.biases;
                    for (weights, value) in block.inputs.iter().zip(features) {
                        units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += weight * value);
                    }
                    total += weigh(&block.outputs, &units.map(|unit| unit.max(0.0)));
                }
                total + weigh(&self.direct, features)
            },
        )
    }
}
