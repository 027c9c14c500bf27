//! The classifier that decides on each candidate link: one hidden layer of rectified units.

use serde::{Deserialize, Serialize};

/// The numbers that describe a candidate link.
pub const FEATURES: usize = 64;
/// The units of the hidden layer.
pub const HIDDEN: usize = 32;

/// The weights of the classifier.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Network {
    /// For each feature, its weight in each unit.
    pub hidden: Vec<[f32; HIDDEN]>,
    /// The weight of each unit in the result.
    pub output: [f32; HIDDEN],
}

impl Network {
    /// The activity of the units.
    #[inline(always)]
    pub fn units(&self, features: &[f32; FEATURES]) -> [f32; HIDDEN] {
        let mut units = [0.0; HIDDEN];
        for (weights, feature) in self.hidden.iter().zip(features) {
            units.iter_mut().zip(weights).for_each(|(unit, weight)| *unit += weight * feature);
        }
        units.iter_mut().for_each(|unit: &mut f32| *unit = unit.max(0.0));
        units
    }

    /// The log-odds that a candidate is a link.
    #[inline(always)]
    pub fn score(&self, features: &[f32; FEATURES]) -> f32 {
        super::grid::dot(&self.units(features), &self.output)
    }
}
