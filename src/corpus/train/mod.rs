//! word2vec and fastText with negative sampling.
//!
//! The words of two neighbouring windows share their negatives (after Ji et al. 2016), which turns
//! many dot products into one small matrix product.

mod bilingual;
mod course;
mod kernel;
mod lanes;
mod network;
mod options;
mod parts;
mod pass;
mod sampling;
mod tokens;
mod wholes;

use std::path::Path;

pub(crate) use bilingual::{Bridge, train_together};
pub(crate) use course::{Course, Trained};
use network::{Network, into_tables, schedule};
pub use options::{Model, TrainOptions};
use parts::Parts;
use sampling::Sampler;
use tokens::{BREAK, Census, Tokens};

use crate::{Context, Error, Result, Space};

/// Vectors from less text than this seldom align.
const SMALL_CORPUS: u64 = 1_000_000;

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
    let parts = Parts::new(&census, options.ngram_lengths(), context)?;
    let network = Network::random(&parts, options)?;
    let sampler = Sampler::new(&census, options.sample);
    let steps = schedule(tokens.chunks(), options).map(|(step, chunk)| (step, tokens.chunk(chunk)));
    let windows = network.train(steps, "training", context, |chunk, random| {
        let centres = sampler.centres(&chunk?, options.window, random);
        Ok(sampler.exercise(centres, options.negatives, random))
    })?;
    if windows == 0 {
        return Err(Error::Invalid(why_no_windows(&mut tokens, &census, options.min_count)?));
    }
    let [input, output] = network.into_weights();
    drop(output);
    let [table] = into_tables(input, [parts.rows], options.dimension);
    parts.space(table?, census.words, options, context)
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
