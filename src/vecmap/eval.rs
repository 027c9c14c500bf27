//! `eval_translation.py`.

use std::fmt;

use rand::RngExt;

use super::Index;
use crate::algebra::{Matrix, norm, reciprocal};
use crate::error::ensure;
use crate::model::inverted;
use crate::names::Reserved;
use crate::similarity::{self, Operand, Precision, Searchable, csls};
use crate::{Context, Error, Lexicon, MAX_WORDS, Result, Retrieval, Space, random};

/// How [`eval`] retrieves.
#[derive(Clone, Copy, Debug)]
pub struct EvalOptions {
    /// Any rule but re-ranking, which needs an [`Alignment`](crate::Alignment).
    pub retrieval: Retrieval,
    /// The inverted softmax's β.
    pub inverse_temperature: f32,
    /// The source words that the inverted softmax draws, if it is not to use all.
    pub sample: Option<usize>,
    /// The neighbours in CSLS.
    pub neighborhood: usize,
    /// Compare by dot product in place of cosine.
    pub dot: bool,
    /// The seed of the sample.
    pub seed: u64,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// The script's defaults.
impl Default for EvalOptions {
    fn default() -> Self {
        Self {
            retrieval: Retrieval::Nearest,
            inverse_temperature: 1.0,
            sample: None,
            neighborhood: 10,
            dot: false,
            seed: 0,
            _reserved: Default::default(),
        }
    }
}

/// Two fractions, which print as VecMap's line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The share of source words that have a vector, as does one of their translations.
    pub coverage: f64,
    /// The share of those whose first translation is right.
    pub accuracy: f64,
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Coverage:{:6.2}%  Accuracy:{:6.2}%", 100.0 * self.coverage, 100.0 * self.accuracy)
    }
}

/// Scores two spaces that are already mapped.
pub fn eval(
    spaces: [&Space; 2],
    dictionary: &Lexicon,
    options: &EvalOptions,
    context: &Context,
) -> Result<Score> {
    let [from, to] = spaces.map(Space::dimension);
    ensure!(from == to, "the vectors have {from} and {to} dimensions; map them first");
    let gold = Index::new(spaces).gold(dictionary)?;
    context.report("translating", 0, 0)?;
    fn scaled<'a>(operand: Operand<'a>, options: &EvalOptions) -> Operand<'a> {
        if options.dot { operand } else { operand.unit() }
    }
    let (sources, targets) =
        (scaled(spaces[0].operand(context)?, options), scaled(spaces[1].operand(context)?, options));
    let queries = Searchable::new(sources.matrix().gather(gold.translations.keys().copied())?, context)?;
    let queries = scaled(queries.operand(), options);
    let best = |targets| similarity::nearest(queries, targets, 1, Precision::Exact, context);
    let ranking = match options.retrieval {
        Retrieval::Nearest => best(targets)?,
        Retrieval::Csls => {
            let k = options.neighborhood;
            let nearest = similarity::nearest(targets, sources, k.max(1), Precision::Exact, context)?;
            let penalties = csls::penalties_from(&nearest, k);
            similarity::nearest(queries, targets.penalized(&penalties), 1, Precision::Exact, context)?
        }
        Retrieval::InvertedSoftmax => {
            let beta = options.inverse_temperature;
            ensure!((1e-3..=1e4).contains(&beta), "the inverse temperature must lie between 0.001 and 10000");
            let draw = |count: usize| {
                ensure!((1..=MAX_WORDS).contains(&count), "the sample must have 1 to {MAX_WORDS} words");
                let random = &mut random::seeded(options.seed, 0);
                let rows = (0..count).map(|_| random.random_range(0..sources.rows()));
                Searchable::new(sources.matrix().gather(rows)?, context)
            };
            let sample = options.sample.map(draw).transpose()?;
            let sources = sample.as_ref().map_or(sources, |sample| scaled(sample.operand(), options));
            inverted::softmax(queries, sources, targets, beta, 1, context)?
        }
        Retrieval::InvertedNearest if options.dot => {
            let targets = Searchable::new(within_one(spaces, context)?, context)?;
            inverted::nearest(queries, sources, targets.operand(), 1, context)?
        }
        Retrieval::InvertedNearest => inverted::nearest(queries, sources, targets, 1, context)?,
        Retrieval::Rerank => {
            return Err(Error::Invalid("re-ranking needs a model; use `palama align` and `evaluate`".into()));
        }
    };
    Ok(gold.score(&ranking))
}

/// The target, scaled so that no dot product exceeds 1: only then do they merely break ties of rank.
fn within_one(spaces: [&Space; 2], context: &Context) -> Result<Matrix> {
    let [source, target] = spaces.map(|space| space.vectors().iter().map(norm).fold(0.0, f32::max));
    let (mut scaled, factor) = (spaces[1].vectors().to_matrix()?, reciprocal(source * target));
    scaled.update_rows(context, |_, row| row.iter_mut().for_each(|value| *value *= factor))?;
    Ok(scaled)
}
