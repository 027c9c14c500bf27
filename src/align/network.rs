//! A small feed-forward classifier, trained by plain gradient descent on the cross-entropy.
//!
//! A batch is a matrix with one example per column.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::RngExt;

use crate::random::Random;
use crate::{Context, Result};

/// The slope of the activation below zero.
const LEAK: f32 = 0.2;
/// The part of a product that a task computes. Fixed, so that results do not depend on threads.
const LINES_PER_TASK: usize = 512;

/// Adds `factor * left * right` to `sum`, with the longer side of `sum` spread over threads.
pub(super) fn add_product(
    sum: MatMut<f32>,
    factor: f32,
    left: MatRef<f32>,
    right: MatRef<f32>,
    context: &Context,
) -> Result<()> {
    if sum.nrows() > sum.ncols().max(LINES_PER_TASK) {
        return add_product(sum.transpose_mut(), factor, right.transpose(), left.transpose(), context);
    }
    let (mut blocks, mut rest) = (Vec::new(), sum);
    while rest.ncols() > 0 {
        let width = rest.ncols().min(LINES_PER_TASK);
        let (block, others) = rest.split_at_col_mut(width);
        blocks.push(block);
        rest = others;
    }
    context.for_each(blocks.into_iter().enumerate(), |(task, block)| {
        let right = right.subcols(task * LINES_PER_TASK, block.ncols());
        matmul(block, Accum::Add, left, right, factor, Par::Seq);
    })
}

/// `left * right`.
pub(super) fn product(left: MatRef<f32>, right: MatRef<f32>, context: &Context) -> Result<Mat<f32>> {
    let mut product = Mat::zeros(left.nrows(), right.ncols());
    add_product(product.as_mut(), 1.0, left, right, context)?;
    Ok(product)
}

/// A batch of these examples.
pub(super) fn batch<'a>(examples: impl ExactSizeIterator<Item = &'a [f32]>, dimension: usize) -> Mat<f32> {
    let mut batch = Mat::zeros(dimension, examples.len());
    examples
        .enumerate()
        .for_each(|(column, example)| batch.col_as_slice_mut(column).copy_from_slice(example));
    batch
}

struct Layer {
    weights: Mat<f32>,
    biases: Vec<f32>,
}

pub(super) struct Network(Vec<Layer>);

impl Network {
    /// `widths` are those of the input and of each hidden layer.
    pub fn new(widths: &[usize], random: &mut Random) -> Self {
        let outputs = widths[1..].iter().chain(&[1]);
        let layers = widths.iter().zip(outputs).map(|(&inputs, &outputs)| {
            let bound = (inputs as f32).sqrt().recip();
            let weights = Mat::from_fn(outputs, inputs, |_, _| random.random_range(-bound..bound));
            Layer { weights, biases: vec![0.0; outputs] }
        });
        Self(layers.collect())
    }

    /// The log-odds of each example.
    pub fn score(&self, inputs: Mat<f32>, context: &Context) -> Result<Vec<f32>> {
        Ok(self.forward(inputs, context)?[self.0.len()].row(0).iter().copied().collect())
    }

    /// Takes one step towards giving each example the probability `label(column)`.
    pub fn train(
        &mut self,
        inputs: Mat<f32>,
        label: &dyn Fn(usize) -> f32,
        rate: f32,
        context: &Context,
    ) -> Result<()> {
        let values = self.forward(inputs, context)?;
        let mut slopes = output_slopes(&values[self.0.len()], label);
        for (depth, layer) in self.0.iter_mut().enumerate().rev() {
            let earlier =
                (depth > 0).then(|| layer.backward(&slopes, Some(&values[depth]), context)).transpose()?;
            // The product adds straight into the weights, so their gradient is never stored.
            add_product(layer.weights.as_mut(), -rate, slopes.as_ref(), values[depth].transpose(), context)?;
            for column in 0..slopes.ncols() {
                crate::algebra::add_scaled(&mut layer.biases, -rate, slopes.col_as_slice(column));
            }
            slopes = earlier.unwrap_or(slopes);
        }
        Ok(())
    }

    /// The gradient of the loss with respect to the inputs.
    pub fn input_slopes(
        &self,
        inputs: Mat<f32>,
        label: &dyn Fn(usize) -> f32,
        context: &Context,
    ) -> Result<Mat<f32>> {
        let values = self.forward(inputs, context)?;
        let last = output_slopes(&values[self.0.len()], label);
        self.0.iter().enumerate().rev().try_fold(last, |slopes, (depth, layer)| {
            layer.backward(&slopes, (depth > 0).then(|| &values[depth]), context)
        })
    }

    /// The inputs, followed by each layer's outputs.
    fn forward(&self, inputs: Mat<f32>, context: &Context) -> Result<Vec<Mat<f32>>> {
        let mut values = vec![inputs];
        for (depth, layer) in self.0.iter().enumerate() {
            let mut outputs = product(layer.weights.as_ref(), values[depth].as_ref(), context)?;
            let leak = if depth + 1 < self.0.len() { LEAK } else { 1.0 };
            for column in 0..outputs.ncols() {
                for (value, bias) in outputs.col_as_slice_mut(column).iter_mut().zip(&layer.biases) {
                    let sum = *value + bias;
                    *value = if sum > 0.0 { sum } else { leak * sum };
                }
            }
            values.push(outputs);
        }
        Ok(values)
    }
}

impl Layer {
    /// Carries slopes back through the weights, and through the activation if it gave `inputs`.
    fn backward(&self, slopes: &Mat<f32>, inputs: Option<&Mat<f32>>, context: &Context) -> Result<Mat<f32>> {
        let mut earlier = product(self.weights.transpose(), slopes.as_ref(), context)?;
        if let Some(inputs) = inputs {
            for column in 0..inputs.ncols() {
                let units = earlier.col_as_slice_mut(column).iter_mut().zip(inputs.col_as_slice(column));
                units.for_each(|(slope, &input)| *slope *= if input > 0.0 { 1.0 } else { LEAK });
            }
        }
        Ok(earlier)
    }
}

/// The gradient of the mean cross-entropy with respect to the log-odds.
fn output_slopes(scores: &Mat<f32>, label: &dyn Fn(usize) -> f32) -> Mat<f32> {
    let probability = |column| (1.0 + (-scores[(0, column)]).exp()).recip();
    Mat::from_fn(1, scores.ncols(), |_, column| (probability(column) - label(column)) / scores.ncols() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_slopes_match_finite_differences() {
        let (random, context) = (&mut crate::random::seeded(1, 0), Context::new());
        let network = Network::new(&[3, LINES_PER_TASK + 9, 5], random);
        let input = |shift: f32| batch([&[0.5 + shift, -1.0, 2.0][..]].into_iter(), 3);
        let loss = |shift: f32| (-network.score(input(shift), &context).unwrap()[0]).exp().ln_1p();
        let slope = network.input_slopes(input(0.0), &|_| 1.0, &context).unwrap()[(0, 0)];
        assert!(((loss(0.01) - loss(-0.01)) / 0.02 - slope).abs() < 0.05 * slope.abs());
    }
}
