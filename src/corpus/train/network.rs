//! The weights that are being learned, and the order in which they meet the text.

use std::ops::ControlFlow;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::TrainOptions;
use super::kernel::Weights;
use super::parts::Parts;
use super::pass::Pass;
use super::sampling::Centre;
use crate::error::ensure;
use crate::random::{Random, seeded};
use crate::runtime::pipeline;
use crate::space::are_usable;
use crate::{Context, Matrix, MatrixView, Result};

/// Threads wait for each other this many times. One that was held up would otherwise spoil the
/// finished vectors with changes that it worked out at the start.
const PHASES: usize = 16;

/// The words of a chunk, and for each in turn the output that it stands for and then its negatives.
pub(super) type Exercise = (Vec<Centre>, Vec<u32>);

pub(super) struct Network<'a> {
    pub options: &'a TrainOptions,
    pub parts: Parts,
    pub input: Weights,
    pub output: Weights,
}

/// The chunk of each step. They are shuffled, so that the last file or topic does not have the last word.
pub(super) fn schedule(
    chunks: usize,
    options: &TrainOptions,
) -> impl ExactSizeIterator<Item = (usize, usize)> + use<> {
    let (seed, steps, mut order) = (options.seed, chunks * options.epochs, Vec::new());
    (0..steps).map(move |step| {
        if step % chunks == 0 {
            order = (0..chunks).collect();
            order.shuffle(&mut seeded(seed, (steps + 1 + step / chunks) as u64));
        }
        (step, order[step % chunks])
    })
}

impl<'a> Network<'a> {
    pub fn zeros(parts: Parts, options: &'a TrainOptions) -> Result<Self> {
        let input = Weights::zeros(parts.rows, options.dimension)?;
        Ok(Self { options, input, output: Weights::zeros(parts.words(), options.dimension)?, parts })
    }

    pub fn random(parts: Parts, options: &'a TrainOptions) -> Result<Self> {
        let (mut network, dimension) = (Self::zeros(parts, options)?, options.dimension);
        let (mut random, scale) = (seeded(options.seed, 0), 2.0 / dimension as f32);
        for row in network.input.rows_mut() {
            row[..dimension].fill_with(|| (random.random::<f32>() - 0.5) * scale);
        }
        Ok(network)
    }

    /// Learns from the exercise that `prepare` makes of each step's chunk. Returns the number of windows.
    pub fn train<T>(
        &self,
        mut steps: impl ExactSizeIterator<Item = (usize, T)> + Send,
        stage: &'static str,
        context: &Context,
        prepare: impl Fn(T, &mut Random) -> Result<Exercise> + Sync,
    ) -> Result<usize> {
        let (total, mut windows) = (steps.len(), 0);
        let phase = total.div_ceil(PHASES).max(1);
        let learn = |(step, chunk): (usize, T)| {
            let (centres, outputs) = prepare(chunk, &mut seeded(self.options.seed, step as u64 + 1))?;
            let rate = |done: usize| self.options.learning_rate * (total - done) as f32 / total as f32;
            let rates = [step, step + 1].map(rate);
            pulp::Arch::new().dispatch(Pass { network: self, centres: &centres, outputs: &outputs, rates });
            Ok(centres.len())
        };
        for first in (0..total).step_by(phase) {
            pipeline::run(
                steps.by_ref().take(phase),
                learn,
                |learned: Result<usize>| learned.map(|count| windows += count).map(ControlFlow::Continue),
                |done| context.report(stage, first + done, total),
                context,
            )?;
        }
        Ok(windows)
    }

    /// All input weights. The network has none afterwards.
    pub fn take_inputs(&mut self) -> Result<Matrix> {
        self.output = Weights::zeros(1, 1)?;
        let mut input = std::mem::replace(&mut self.input, Weights::zeros(1, 1)?);
        copy_out(&mut input, 0..self.parts.rows, self.options.dimension)
    }
}

pub(super) fn copy_out(
    weights: &mut Weights,
    rows: std::ops::Range<usize>,
    dimension: usize,
) -> Result<Matrix> {
    let mut table = Matrix::zeros(rows.len(), dimension)?;
    let padded = weights.rows_mut().skip(rows.start);
    table.iter_mut().zip(padded).for_each(|(row, padded)| row.copy_from_slice(&padded[..dimension]));
    ensure!(are_usable(table.values()), "training diverged; lower the learning rate");
    Ok(table)
}

pub(super) fn copy_in(weights: &mut Weights, first: usize, rows: MatrixView) {
    let padded = weights.rows_mut().skip(first);
    padded.zip(rows.iter()).for_each(|(padded, row)| padded[..row.len()].copy_from_slice(row));
}
