//! word2vec and fastText with negative sampling.
//!
//! All words of a window share its negatives (Ji et al. 2016), which turns many dot products into
//! one small matrix product.

mod kernel;
mod lanes;
mod options;
mod parts;
mod pass;
mod sampling;
mod tokens;

use std::ops::ControlFlow;
use std::path::Path;

use kernel::Weights;
pub use options::{Model, TrainOptions};
use parts::{Parts, total_weight};
use pass::Pass;
use rand::RngExt;
use rand::seq::SliceRandom;
use sampling::Sampler;
use tokens::{BREAK, Census, Tokens};

use crate::algebra::{Matrix, add_scaled};
use crate::error::ensure;
use crate::random::seeded;
use crate::runtime::pipeline;
use crate::space::are_usable;
use crate::space::subwords::Subwords;
use crate::{Context, Error, Result, Space};

/// Vectors from less text than this seldom align.
const SMALL_CORPUS: u64 = 1_000_000;
/// Threads wait for each other this many times. One that was held up would otherwise spoil the
/// finished vectors with changes that it worked out at the start.
const PHASES: usize = 16;

/// Learns word vectors from text that [`clean`](super::clean) or the like has split into words.
///
/// An input may be gzipped, and `-` is standard input. The text is read once and kept in a temporary
/// file at four bytes a word. The space has word counts and, for fastText, subwords.
pub fn train(
    inputs: &[impl AsRef<Path>],
    options: &TrainOptions,
    context: &Context,
) -> Result<Space<'static>> {
    options.check()?;
    let (mut tokens, census) = Tokens::read(inputs, options.min_count, context)?;
    let total: u64 = census.counts.iter().sum();
    if total < SMALL_CORPUS {
        context.note(format!("the corpus has {total} usable words; vectors that align need a few million"));
    }
    let network = Network::new(&census, options, context)?;

    let (chunks, seed) = (tokens.chunks(), options.seed);
    let steps = chunks * options.epochs;
    // Shuffled, so that the last file or topic does not have the last word.
    let order = (0..options.epochs).flat_map(|epoch| {
        let mut order: Vec<usize> = (0..chunks).collect();
        order.shuffle(&mut seeded(seed, (steps + 1 + epoch) as u64));
        order
    });
    let (mut order, mut windows, phase) = (order.enumerate(), 0, steps.div_ceil(PHASES));
    for first in (0..steps).step_by(phase) {
        pipeline::run(
            order.by_ref().take(phase).map(|(step, chunk)| (step, tokens.chunk(chunk))),
            |(step, chunk)| chunk.map(|chunk| network.learn(&chunk, step, steps)),
            |learned| learned.map(|count| windows += count).map(ControlFlow::Continue),
            |done| context.report("training", first + done, steps),
            context,
        )?;
    }
    if windows == 0 {
        return Err(Error::Invalid(why_no_windows(&mut tokens, &census, options.min_count)?));
    }
    network.into_space(census, context)
}

fn why_no_windows(tokens: &mut Tokens, census: &Census, min_count: u64) -> Result<String> {
    let mut has_pairs = false;
    for chunk in 0..tokens.chunks() {
        for line in tokens.chunk(chunk)?.split(|&token| token == BREAK) {
            let kept =
                line.iter().filter(|&&token| (census.rows[token as usize] as usize) < census.words.len());
            if kept.count() > 1 {
                let total: u64 = census.counts.iter().sum();
                return Ok(format!(
                    "the corpus is too small: thinning out frequent words left no pair of its {total} words; \
                     give more text, or set the sampling threshold to 0"
                ));
            }
            has_pairs |= line.len() > 1;
        }
    }
    Ok(match has_pairs {
        true => format!(
            "no line has two words that occur {min_count} times; give more text, or lower the minimum count"
        ),
        false => {
            "no two words share a line; give more text, with a sentence or paragraph on each line".into()
        }
    })
}

/// What is being learned.
struct Network<'a> {
    options: &'a TrainOptions,
    sampler: Sampler,
    parts: Parts,
    input: Weights,
    output: Weights,
}

impl<'a> Network<'a> {
    fn new(census: &Census, options: &'a TrainOptions, context: &Context) -> Result<Self> {
        let (dimension, has_ngrams) = (options.dimension, options.model == Model::FastText);
        let parts = Parts::new(&census.words, has_ngrams.then_some(options.ngrams), context)?;
        let mut input = Weights::zeros(parts.rows, dimension)?;
        let (mut random, scale) = (seeded(options.seed, 0), 2.0 / dimension as f32);
        for row in input.rows_mut() {
            row[..dimension].fill_with(|| (random.random::<f32>() - 0.5) * scale);
        }
        let output = Weights::zeros(census.words.len(), dimension)?;
        Ok(Self { options, sampler: Sampler::new(census, options.sample), parts, input, output })
    }

    /// Trains on a chunk as one of `steps`, and returns the number of windows in it.
    fn learn(&self, tokens: &[u32], step: usize, steps: usize) -> usize {
        let TrainOptions { window, negatives, learning_rate, seed, .. } = *self.options;
        let mut random = seeded(seed, step as u64 + 1);
        let centres = self.sampler.centres(tokens, window, &mut random);
        let mut outputs = Vec::with_capacity(centres.len() * (negatives + 1));
        for centre in &centres {
            outputs.push(centre.word);
            outputs.extend((0..negatives).map(|_| self.sampler.negative(&mut random)));
        }
        let rates = [step, step + 1].map(|done| learning_rate * (steps - done) as f32 / steps as f32);
        pulp::Arch::new().dispatch(Pass { network: self, centres: &centres, outputs: &outputs, rates });
        centres.len()
    }

    fn into_space(self, census: Census, context: &Context) -> Result<Space<'static>> {
        let Self { options, parts, mut input, output, .. } = self;
        drop(output);
        let mut table = Matrix::zeros(parts.rows, options.dimension)?;
        table
            .iter_mut()
            .zip(input.rows_mut())
            .for_each(|(row, padded)| row.copy_from_slice(&padded[..row.len()]));
        drop(input);
        ensure!(are_usable(table.values()), "training diverged; lower the learning rate");
        let vectors = Matrix::from_fn(census.words.len(), options.dimension, context, |word, vector| {
            let total = total_weight(parts.of(word));
            for part in parts.of(word) {
                add_scaled(vector, part.weight / total, table.row(part.row as usize));
            }
        })?;
        let subwords = (!parts.index.is_empty())
            .then(|| Subwords::new(options.ngrams, parts.index, table.into_values(), options.dimension));
        Ok(Space::new(census.words, vectors)?.with_training(census.counts, subwords))
    }
}
