//! The weights that are being learned, and the order in which they meet the text.

use std::ops::ControlFlow;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::TrainOptions;
use super::kernel::Weights;
use super::parts::Parts;
use super::pass::{Pass, Renewal};
use super::sampling::Centre;
use super::wholes::Wholes;
use crate::error::ensure;
use crate::random::{Random, seeded};
use crate::runtime::pipeline;
use crate::space::are_usable;
use crate::{Context, Matrix, MatrixView, Result};

/// Threads wait for each other this many times. One that was held up would otherwise spoil the
/// finished vectors with changes that it worked out at the start.
const PHASES: usize = 16;

/// The words of a chunk, and the outputs of each step.
pub(super) type Exercise = (Vec<Centre>, Vec<u32>);

pub(super) struct Network<'a> {
    pub options: &'a TrainOptions,
    pub parts: &'a Parts,
    pub input: Weights,
    pub output: Weights,
    pub wholes: Wholes,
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
    pub fn zeros(parts: &'a Parts, options: &'a TrainOptions) -> Result<Self> {
        let [input, output] = [parts.rows, parts.words()].map(|rows| Weights::zeros(rows, options.dimension));
        Ok(Self {
            options,
            parts,
            input: input?,
            output: output?,
            wholes: Wholes::new(parts, options.dimension)?,
        })
    }

    pub fn random(parts: &'a Parts, options: &'a TrainOptions) -> Result<Self> {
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
        let first_rate = self.options.first_rate(self.parts.counts.iter().sum());
        let learn = |(step, chunk): (usize, T)| {
            let (centres, outputs) = prepare(chunk, &mut seeded(self.options.seed, step as u64 + 1))?;
            let rate = |done: usize| first_rate * (total - done) as f32 / total as f32;
            let rates = [step, step + 1].map(rate);
            pulp::Arch::new().dispatch(Pass { network: self, centres: &centres, outputs: &outputs, rates });
            Ok(centres.len())
        };
        pulp::Arch::new().dispatch(Renewal(self));
        for first in (0..total).step_by(phase) {
            pipeline::run(
                steps.by_ref().take(phase),
                learn,
                |learned: Result<usize>| learned.map(|count| windows += count).map(ControlFlow::Continue),
                |done| context.report(stage, first + done, total),
                context,
            )?;
        }
        pulp::Arch::new().dispatch(Renewal(self));
        Ok(windows)
    }

    /// The input and the output weights.
    pub fn into_weights(self) -> [Weights; 2] {
        [self.input, self.output]
    }
}

/// Cuts weights into tables of so many rows each, and frees them.
pub(super) fn into_tables<const N: usize>(
    mut weights: Weights,
    rows: [usize; N],
    dimension: usize,
) -> [Result<Matrix>; N] {
    let mut padded = weights.rows_mut();
    rows.map(|rows| {
        let mut table = Matrix::zeros(rows, dimension)?;
        table.iter_mut().zip(&mut padded).for_each(|(row, padded)| row.copy_from_slice(&padded[..dimension]));
        ensure!(are_usable(table.values()), "training diverged; lower the learning rate");
        Ok(table)
    })
}

pub(super) fn copy_in(weights: &mut Weights, first: usize, rows: MatrixView) {
    let padded = weights.rows_mut().skip(first);
    padded.zip(rows.iter()).for_each(|(padded, row)| padded[..row.len()].copy_from_slice(row));
}
