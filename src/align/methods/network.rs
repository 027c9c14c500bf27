//! A small feed-forward classifier, trained by plain gradient descent on the cross-entropy.
//!
//! A batch has one example per row. faer then packs the batch, which is small, and reads the
//! weights where they lie.

use faer::linalg::matmul::matmul;
use faer::reborrow::{Reborrow, ReborrowMut};
use faer::{Accum, Mat, MatMut, MatRef, Par};
use rand::RngExt;

use crate::algebra::sigmoid;
use crate::random::Random;
use crate::{Context, Result};

/// The slope of the activation below zero.
const LEAK: f32 = 0.2;
/// The most multiply-adds of a product that a task does. Fixed, so that results do not depend on threads.
const WORK_PER_TASK: usize = 1 << 24;
/// The most tasks, so that a block of the weights is long enough to be read in sequence.
const MAX_TASKS: usize = 8;
/// The units whose weights are read and then updated together, while they are in the cache.
const UNITS_PER_TILE: usize = 256;
/// Unused rows below the weights, without which a row's values would all compete for one cache set.
const PADDING: usize = 16;

/// Splits the columns among tasks, if each value takes `depth` multiply-adds. Each block comes with
/// the number of its first column.
fn blocks(mut rest: MatMut<'_, f32>, depth: usize) -> Vec<(usize, MatMut<'_, f32>)> {
    let (rows, columns) = rest.shape();
    let tasks = (rows * columns * depth).div_ceil(WORK_PER_TASK).next_power_of_two().min(MAX_TASKS);
    let (width, mut blocks) = (columns.div_ceil(tasks), Vec::new());
    for first in (0..columns).step_by(width) {
        let (block, others) = rest.split_at_col_mut(width.min(columns - first));
        blocks.push((first, block));
        rest = others;
    }
    blocks
}

/// Adds `factor * left * right` to `sum`.
pub(crate) fn add_product(
    sum: MatMut<f32>,
    factor: f32,
    left: MatRef<f32>,
    right: MatRef<f32>,
    context: &Context,
) -> Result<()> {
    context.for_each(blocks(sum, left.ncols()).into_iter(), |(first, block)| {
        let right = right.subcols(first, block.ncols());
        matmul(block, Accum::Add, left, right, factor, Par::Seq);
    })
}

/// One column of a block of a batch.
fn column_of<'a>(block: &'a mut MatMut<f32>, column: usize) -> &'a mut [f32] {
    block.rb_mut().col_mut(column).try_as_col_major_mut().expect("a batch is stored by column").as_slice_mut()
}

/// A batch of these examples.
pub(crate) fn batch<'a>(examples: impl Iterator<Item = &'a [f32]>, dimension: usize) -> Mat<f32> {
    let examples: Vec<&[f32]> = examples.collect();
    Mat::from_fn(examples.len(), dimension, |row, column| examples[row][column])
}

struct Layer {
    /// A column per unit.
    weights: Mat<f32>,
    biases: Vec<f32>,
}

pub(crate) struct Network(Vec<Layer>);

impl Network {
    /// `widths` are those of the input and of each hidden layer.
    pub fn new(widths: &[usize], random: &mut Random) -> Self {
        let outputs = widths[1..].iter().chain(&[1]);
        let layers = widths.iter().zip(outputs).map(|(&inputs, &outputs)| {
            let bound = (inputs as f32).sqrt().recip();
            let mut weights = Mat::with_capacity(inputs + PADDING, outputs);
            weights.resize_with(inputs, outputs, |_, _| random.random_range(-bound..bound));
            Layer { weights, biases: vec![0.0; outputs] }
        });
        Self(layers.collect())
    }

    /// The log-odds of each example.
    pub fn score(&self, inputs: Mat<f32>, context: &Context) -> Result<Vec<f32>> {
        Ok(self.forward(inputs, context)?[self.0.len()].col_as_slice(0).to_vec())
    }

    /// Takes one step towards giving each example the probability `label(row)`.
    pub fn train(
        &mut self,
        inputs: Mat<f32>,
        label: &dyn Fn(usize) -> f32,
        rate: f32,
        context: &Context,
    ) -> Result<()> {
        self.backward(inputs, label, Some(rate), context).map(drop)
    }

    /// The gradient of the loss with respect to the inputs. The network stays as it is.
    pub fn input_slopes(
        &mut self,
        inputs: Mat<f32>,
        label: &dyn Fn(usize) -> f32,
        context: &Context,
    ) -> Result<Mat<f32>> {
        self.backward(inputs, label, None, context)
    }

    /// The inputs, followed by each layer's outputs.
    fn forward(&self, inputs: Mat<f32>, context: &Context) -> Result<Vec<Mat<f32>>> {
        let mut values = vec![inputs];
        for (depth, layer) in self.0.iter().enumerate() {
            let leak = if depth + 1 < self.0.len() { LEAK } else { 1.0 };
            values.push(layer.forward(values[depth].as_ref(), leak, context)?);
        }
        Ok(values)
    }

    /// Descends at `rate` or, without one, returns the inputs' slopes.
    fn backward(
        &mut self,
        inputs: Mat<f32>,
        label: &dyn Fn(usize) -> f32,
        rate: Option<f32>,
        context: &Context,
    ) -> Result<Mat<f32>> {
        let values = self.forward(inputs, context)?;
        let last = output_slopes(values[self.0.len()].col_as_slice(0), label);
        self.0.iter_mut().enumerate().rev().try_fold(last, |slopes, (depth, layer)| {
            layer.backward(&slopes, &values[depth], depth > 0, rate, context)
        })
    }
}

impl Layer {
    fn forward(&self, inputs: MatRef<f32>, leak: f32, context: &Context) -> Result<Mat<f32>> {
        let mut outputs = Mat::zeros(inputs.nrows(), self.biases.len());
        context.for_each(blocks(outputs.as_mut(), inputs.ncols()).into_iter(), |(first, mut block)| {
            let weights = self.weights.subcols(first, block.ncols());
            matmul(block.rb_mut(), Accum::Replace, inputs, weights, 1.0, Par::Seq);
            for (unit, &bias) in self.biases[first..][..block.ncols()].iter().enumerate() {
                for value in column_of(&mut block, unit) {
                    let sum = *value + bias;
                    *value = sum.max(leak * sum);
                }
            }
        })?;
        Ok(outputs)
    }

    /// Carries slopes back through the weights, and through the activation if the inputs are
    /// `hidden` units. With a `rate` it also descends, and no slopes go back to the network's inputs.
    fn backward(
        &mut self,
        slopes: &Mat<f32>,
        inputs: &Mat<f32>,
        hidden: bool,
        rate: Option<f32>,
        context: &Context,
    ) -> Result<Mat<f32>> {
        let (examples, units) = slopes.shape();
        let mut earlier = Mat::zeros(examples, inputs.ncols());
        // Both have a column per input and take the same work, so they split alike.
        let tasks = blocks(earlier.as_mut(), units)
            .into_iter()
            .zip(blocks(self.weights.as_mut().transpose_mut(), examples));
        context.for_each(tasks, |((first, mut earlier), (_, mut weights))| {
            let own_inputs = inputs.subcols(first, earlier.ncols());
            for unit in (0..units).step_by(UNITS_PER_TILE) {
                let count = UNITS_PER_TILE.min(units - unit);
                let (slopes, tile) = (slopes.subcols(unit, count), weights.rb_mut().subrows_mut(unit, count));
                if hidden || rate.is_none() {
                    matmul(earlier.rb_mut(), Accum::Add, slopes, tile.rb(), 1.0, Par::Seq);
                }
                // The product adds straight into the weights, so their gradient is never stored.
                if let Some(rate) = rate {
                    matmul(tile, Accum::Add, slopes.transpose(), own_inputs, -rate, Par::Seq);
                }
            }
            for column in (0..own_inputs.ncols()).filter(|_| hidden) {
                let values =
                    column_of(&mut earlier, column).iter_mut().zip(inputs.col_as_slice(first + column));
                values.for_each(|(slope, &input)| *slope *= if input > 0.0 { 1.0 } else { LEAK });
            }
        })?;
        if let Some(rate) = rate {
            for (unit, bias) in self.biases.iter_mut().enumerate() {
                *bias -= rate * slopes.col(unit).sum();
            }
        }
        Ok(earlier)
    }
}

/// The gradient of the mean cross-entropy with respect to the log-odds.
fn output_slopes(scores: &[f32], label: &dyn Fn(usize) -> f32) -> Mat<f32> {
    let probability = |row: usize| sigmoid(scores[row]);
    Mat::from_fn(scores.len(), 1, |row, _| (probability(row) - label(row)) / scores.len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wide enough for several tasks, with ragged ends.
    #[test]
    fn slopes_and_steps_match_finite_differences() {
        let (random, context) = (&mut crate::random::seeded(1, 0), Context::new());
        let mut network = Network::new(&[3, 901, 603], random);
        let input = |shift: f32| batch([&[0.5 + shift, -1.0, 2.0][..]; 64].into_iter(), 3);
        let loss = |network: &Network, shift: f32| {
            (-network.score(input(shift), &context).unwrap()[0]).exp().ln_1p()
        };
        let slope = 64.0 * network.input_slopes(input(0.0), &|_| 1.0, &context).unwrap()[(0, 0)];
        let measured = (loss(&network, 0.01) - loss(&network, -0.01)) / 0.02;
        assert!((measured - slope).abs() < 0.05 * slope.abs(), "{measured} {slope}");

        // A short step lowers the loss by its squared length over the rate.
        let values = |network: &Network| -> Vec<f32> {
            let of = |layer: &Layer| {
                let weights = (0..layer.biases.len()).flat_map(|unit| layer.weights.col_as_slice(unit));
                weights.chain(&layer.biases).copied().collect::<Vec<_>>()
            };
            network.0.iter().flat_map(of).collect()
        };
        let (rate, before, old) = (1e-3, loss(&network, 0.0), values(&network));
        network.train(input(0.0), &|_| 1.0, rate, &context).unwrap();
        let length: f32 = old.iter().zip(values(&network)).map(|(old, new)| (old - new).powi(2)).sum();
        let gain = before - loss(&network, 0.0);
        assert!(gain > 0.0 && (length / rate - gain).abs() < 0.05 * gain, "{length} {gain}");
    }
}
