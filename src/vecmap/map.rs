//! `map_embeddings.py`.

use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::exact::Exact;
use super::{Direction, Fit, Gold, Index, Init, MapOptions, Score};
use crate::algebra::{Matrix, MatrixView, Small, dot, multiply, narrow};
use crate::align::mapping::{
    Reweighting, Whitening, least_squares, procrustes, searchable_under, source_only,
};
use crate::align::methods::vecmap;
use crate::align::pairs::Pair;
use crate::align::self_learning::{Iteration, Learner, Schedule};
use crate::align::working::both;
use crate::align::{AlignOptions, MIN_WORDS, Method, Problem, finish};
use crate::error::ensure;
use crate::similarity::{self, Precision, Searchable, csls};
use crate::transform::{Operation, Transform};
use crate::{Context, Entry, Result, Space, Verdict, random};

/// One iteration of self-learning.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its number, from 1.
    pub number: usize,
    /// The mean similarity of a word to its nearest foreign word.
    pub objective: f64,
    /// The probability of keeping a score.
    pub keep: f64,
    /// How it did on the validation dictionary.
    pub validation: Option<Validation>,
    /// How long it took.
    pub duration: Duration,
}

/// An iteration's result on the validation dictionary.
#[derive(Clone, Copy, Debug)]
pub struct Validation {
    /// The mean of each word's best dot product with a gold translation.
    pub similarity: f64,
    /// Retrieval by dot product.
    pub score: Score,
}

/// What [`map`] makes.
#[derive(Debug)]
pub struct Mapped {
    /// The source and the target in one space.
    pub spaces: [Space<'static>; 2],
    /// Whether to trust them; none if they have too few words to tell.
    pub verdict: Option<Verdict>,
}

/// Maps two spaces into one. `unknown` hears of each seed entry that has no vectors, and `observer`
/// of each iteration.
pub fn map(
    spaces: [&Space; 2],
    options: &MapOptions,
    unknown: impl FnMut(&Entry),
    mut observer: impl FnMut(Pass) -> Result<()>,
    context: &Context,
) -> Result<Mapped> {
    let index = Index::new(spaces);
    let seeds = options.seeds(spaces, &index, unknown)?;
    let gold = options.validation.as_ref().map(|dictionary| index.gold(dictionary)).transpose()?;
    context.report("normalising", 0, 0)?;
    let normalizations = both(|side| Transform::fit(&options.normalize, spaces[side].vectors(), context))?;
    let normalized = both(|side| normalizations[side].apply_unchecked(spaces[side].vectors(), context))?;
    let all = normalized.each_ref().map(Matrix::view);

    let mut pairs = seeds.clone();
    if let Init::Unsupervised(words) = options.init {
        pairs = vecmap::by_structure(top(all, words), context)?;
        let half = pairs.len() / 2;
        pairs = options.sides().flat_map(|side| &pairs[side * half..][..half]).copied().collect();
    }
    if options.self_learning {
        pairs = options.self_learn(all, pairs, gold.as_ref(), &mut observer, context)?;
    }
    context.report("mapping", 0, 0)?;
    let maps = options.fit.maps(all, &pairs, context)?;
    let mapped = both(|side| {
        spaces[side].with_vectors(multiply(all[side], narrow(maps[side].as_ref())?.view(), context)?)
    })?;
    let transforms =
        both(|side| Ok(normalizations[side].clone().then(Operation::linear(maps[side].as_ref())?)))?;
    let enough = spaces.iter().all(|space| space.len() >= MIN_WORDS);
    let verdict = enough.then(|| options.judge(spaces, transforms, seeds, context)).transpose()?;
    Ok(Mapped { spaces: mapped, verdict })
}

/// The first `words` rows of both sides; 0 is all.
fn top(vectors: [MatrixView<'_>; 2], words: usize) -> [MatrixView<'_>; 2] {
    if words == 0 { vectors } else { vectors.map(|vectors| vectors.top(words)) }
}

impl MapOptions {
    /// The sides whose words choose a partner.
    fn sides(&self) -> std::ops::Range<usize> {
        usize::from(self.direction == Direction::Backward)
            ..1 + usize::from(self.direction != Direction::Forward)
    }

    fn seeds(
        &self,
        spaces: [&Space; 2],
        index: &Index,
        mut unknown: impl FnMut(&Entry),
    ) -> Result<Vec<Pair>> {
        let rows: Vec<[usize; 2]> = match &self.init {
            Init::Unsupervised(_) => return Ok(Vec::new()),
            Init::Dictionary(dictionary) => {
                let locate = |entry: &Entry| {
                    index.rows(entry.source.as_bstr(), entry.target.as_bstr()).or_else(|| {
                        unknown(entry);
                        None
                    })
                };
                dictionary.entries.iter().filter_map(locate).collect()
            }
            Init::Identical | Init::Numerals => {
                let admits = |word: &[u8]| {
                    matches!(self.init, Init::Identical)
                        || !word.is_empty() && word.iter().all(u8::is_ascii_digit)
                };
                let words = spaces[0].words().iter().enumerate().filter(|(_, word)| admits(word));
                words.filter_map(|(row, word)| index.rows(word, word).filter(|rows| rows[0] == row)).collect()
            }
        };
        ensure!(!rows.is_empty(), "the first dictionary has no pair with vectors for both words");
        Ok(rows.into_iter().map(|[source, target]| Pair::new(source, target)).collect())
    }

    fn self_learn(
        &self,
        all: [MatrixView; 2],
        pairs: Vec<Pair>,
        gold: Option<&Gold>,
        observer: &mut dyn FnMut(Pass) -> Result<()>,
        context: &Context,
    ) -> Result<Vec<Pair>> {
        let (initial, multiplier) = (self.stochastic_initial.min(1.0), self.stochastic_multiplier);
        ensure!(
            self.threshold > 0.0 && initial > 0.0 && (initial == 1.0 || multiplier > 1.0),
            "self-learning would never end: the threshold and the first keep probability must be above 0, \
             and the multiplier above 1"
        );
        let schedule =
            Schedule { initial, multiplier, patience: self.stochastic_interval, threshold: self.threshold };
        let searched = top(all, self.vocabulary_cutoff);
        // Without dropout a run is repeatable, and is held to VecMap's very result.
        let rotator = if initial < 1.0 && self.csls == csls::NEIGHBORHOOD {
            schedule.rotator(all, searched, context)?
        } else {
            Box::new(Exact::new(all, searched, self.csls, context)?)
        };
        let targets = gold.map(|_| Searchable::new(all[1].to_matrix()?, context)).transpose()?;
        let (mut number, mut started) = (0, Instant::now());
        let observer = &mut |Iteration { rotation, objective, keep }: Iteration| {
            let validate = |(gold, targets)| validate(gold, all[0], rotation, targets, context);
            let validation = gold.zip(targets.as_ref()).map(validate).transpose()?;
            number += 1;
            let duration = std::mem::replace(&mut started, Instant::now()).elapsed();
            observer(Pass { number, objective, keep, validation, duration })
        };
        let choosing = self.sides().map(|side| (side, searched[side].rows())).collect();
        let random = &mut random::seeded(self.seed, 0);
        Ok(schedule.drive(Learner { rotator, choosing, observer }, pairs, random, context)?.0)
    }

    /// The verdict on the frequent words.
    fn judge(
        &self,
        spaces: [&Space; 2],
        transforms: [Transform; 2],
        mut seeds: Vec<Pair>,
        context: &Context,
    ) -> Result<Verdict> {
        let frequent = both(|side| spaces[side].clone().truncated(vecmap::VOCABULARY_CUTOFF))?;
        seeds.retain(|pair| (0..2).all(|side| pair.row(side) < frequent[side].len()));
        let options =
            AlignOptions { method: Method::VecMap, self_learning: self.self_learning, ..Default::default() };
        let problem = Problem { spaces: frequent.each_ref(), options: &options, seeds, opening: None };
        finish::Mapped::new(&problem, transforms, context)?.judge(context)
    }
}

fn validate(
    gold: &Gold,
    source: MatrixView,
    rotation: &Small,
    targets: &Searchable,
    context: &Context,
) -> Result<Validation> {
    let words = source.gather(gold.translations.keys().copied())?;
    let words = searchable_under(words.view(), rotation, context)?;
    let (words, targets) = (words.operand(), targets.operand());
    let best = |(word, rows): (&[f32], &Vec<usize>)| {
        f64::from(rows.iter().map(|&row| dot(word, targets.matrix().row(row))).fold(f32::MIN, f32::max))
    };
    let similarity =
        words.matrix().iter().zip(gold.translations.values()).map(best).sum::<f64>() / words.rows() as f64;
    Ok(Validation {
        similarity,
        score: gold.score(&similarity::nearest(words, targets, 1, Precision::Exact, context)?),
    })
}

impl Fit {
    fn maps(self, vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
        match self {
            Self::Orthogonal => Ok(source_only(procrustes(vectors, pairs, context)?)),
            Self::Unconstrained => Ok(source_only(least_squares(vectors, pairs, context)?)),
            Self::Advanced { whiten, reweight, dewhiten, dimensions } => {
                let colours = dewhiten.map(|side| side.map(|side| side as usize));
                let whitening = if whiten { Whitening::On(colours) } else { Whitening::Off };
                let reweighting = Reweighting { exponents: reweight, ..Reweighting::SYMMETRIC };
                let maps = reweighting.fit_with(whitening, vectors, pairs, context)?;
                let kept = if dimensions == 0 { usize::MAX } else { dimensions };
                Ok(maps.map(|map| map.subcols(0, kept.min(map.ncols())).to_owned()))
            }
        }
    }
}
