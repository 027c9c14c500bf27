//! Linear models of a few features, fitted by Newton's method.

use crate::Result;
use crate::algebra::{Eigen, Small, sigmoid};

const MAX_STEPS: usize = 50;
const TOLERANCE: f64 = 1e-6;
/// Errors up to this size cost a support vector regression nothing; scikit-learn's `SVR` default.
const EPSILON: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) enum Loss {
    /// Support vector regression with the squared epsilon-insensitive loss and C = 1.
    SupportVector,
    /// Logistic regression; labels may lie between 0 and 1.
    Logistic,
}

impl Loss {
    /// The first and second derivative with respect to the model's output.
    fn derivatives(self, output: f64, label: f64) -> (f64, f64) {
        match self {
            Self::SupportVector => {
                let error = output - label;
                if error.abs() > EPSILON {
                    (2.0 * (error - EPSILON.copysign(error)), 2.0)
                } else {
                    (0.0, 0.0)
                }
            }
            Self::Logistic => {
                let probability = f64::from(sigmoid(output as f32));
                (probability - label, probability * (1.0 - probability))
            }
        }
    }
}

pub(crate) struct Linear {
    /// The mean and the standard deviation of each feature.
    scales: Vec<(f64, f64)>,
    /// For the standardised features, and last the intercept.
    weights: Vec<f64>,
}

impl Linear {
    /// Minimises half the squared weights plus the sum of the losses. `examples` must not be empty.
    pub fn fit<const N: usize>(examples: &[([f32; N], f32)], loss: Loss) -> Result<Self> {
        let scale = |feature: usize| {
            let values = examples.iter().map(|(features, _)| f64::from(features[feature]));
            let mean = values.clone().sum::<f64>() / examples.len() as f64;
            let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / examples.len() as f64;
            (mean, if variance > 1e-18 { variance.sqrt() } else { 1.0 })
        };
        let mut model = Self { scales: (0..N).map(scale).collect(), weights: vec![0.0; N + 1] };
        for _ in 0..MAX_STEPS {
            if model.improve(examples, loss)? < TOLERANCE {
                break;
            }
        }
        Ok(model)
    }

    pub fn predict(&self, features: &[f32]) -> f32 {
        self.inputs(features).zip(&self.weights).map(|(input, weight)| input * weight).sum::<f64>() as f32
    }

    fn inputs(&self, features: &[f32]) -> impl Iterator<Item = f64> {
        let scaled = features.iter().zip(&self.scales);
        scaled.map(|(&value, (mean, deviation))| (f64::from(value) - mean) / deviation).chain([1.0])
    }

    /// Takes one Newton step and returns the largest change of a weight.
    fn improve<const N: usize>(&mut self, examples: &[([f32; N], f32)], loss: Loss) -> Result<f64> {
        let (mut gradient, mut hessian) = (self.weights.clone(), Small::identity(N + 1, N + 1));
        let mut inputs = Vec::new();
        for (features, label) in examples {
            let (slope, curvature) = loss.derivatives(self.predict(features).into(), f64::from(*label));
            inputs.clear();
            inputs.extend(self.inputs(features));
            for (column, input) in inputs.iter().enumerate() {
                gradient[column] += slope * input;
                let cells = hessian.col_as_slice_mut(column).iter_mut().zip(&inputs);
                cells.for_each(|(cell, other)| *cell += curvature * input * other);
            }
        }
        let inverse = Eigen::of(hessian.as_ref())?.power(-1.0);
        let mut largest = 0.0_f64;
        for (column, weight) in self.weights.iter_mut().enumerate() {
            let step: f64 = inverse.col_as_slice(column).iter().zip(&gradient).map(|(a, b)| a * b).sum();
            *weight -= step;
            largest = largest.max(step.abs());
        }
        Ok(largest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn examples(label: impl Fn(f32) -> f32) -> Vec<([f32; 2], f32)> {
        (0..2000).map(|n| n as f32 / 500.0 - 2.0).map(|x| ([x, 7.0], label(x))).collect()
    }

    #[test]
    fn logistic_regression_recovers_its_odds() {
        let model = Linear::fit(&examples(|x| sigmoid(2.0 * x - 1.0)), Loss::Logistic).unwrap();
        assert!((model.predict(&[1.5, 7.0]) - 2.0).abs() < 0.05);
    }

    #[test]
    fn support_vector_regression_is_the_flattest_line_within_epsilon() {
        let model = Linear::fit(&examples(|x| 0.5 * x + 3.0), Loss::SupportVector).unwrap();
        let error = 4.0 - model.predict(&[2.0, 7.0]);
        assert!((0.09..0.15).contains(&error), "{error}");
    }
}
