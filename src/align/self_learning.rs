//! Stochastic self-learning (Artetxe, Labaka and Agirre 2018): fit a rotation, induce a dictionary
//! with it, and repeat.
//!
//! Two shortcuts make an iteration cheap. Dropping each score with probability `1 − p` and taking
//! the best of the rest picks the k-th best candidate with k geometric, so one draw per word does
//! the job. And the rotation moves slowly, so each word's short list of candidates is only scored
//! again until the rotation has drifted from the one that the lists were made with.

use rand::RngExt;

use super::mapping::procrustes;
use super::pairs::Pair;
use super::working::Searchable;
use crate::algebra::{MatrixView, Small, multiply, narrow};
use crate::random::Random;
use crate::similarity::csls::Shortlists;
use crate::similarity::{Codes, Match, Operand};
use crate::{Context, Result};

/// The mean squared movement of a unit vector after which candidate lists are made anew.
const MAX_DRIFT: f64 = 0.15;
/// The most iterations that a set of candidate lists serves.
const MAX_AGE: usize = 25;

/// How the share of scores that are kept rises to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    /// The first probability of keeping a score.
    pub initial: f64,
    /// What the probability is multiplied by when the objective stalls.
    pub multiplier: f64,
    /// Iterations without a gain that count as stalling.
    pub patience: usize,
    /// The least rise of the objective that counts as a gain.
    pub threshold: f64,
}

impl Schedule {
    pub const PUBLISHED: Self = Self { initial: 0.1, multiplier: 2.0, patience: 50, threshold: 1e-6 };

    /// Runs to the end from `pairs`. Dictionaries are induced among `searched`, which are the first
    /// rows of `all`. Returns the last dictionary and the objective of each iteration.
    pub fn run(
        &self,
        all: [MatrixView; 2],
        searched: [MatrixView; 2],
        mut pairs: Vec<Pair>,
        random: &mut Random,
        context: &Context,
    ) -> Result<(Vec<Pair>, Vec<f32>)> {
        let mut inducer =
            Inducer { vectors: searched, target_codes: Codes::encode(searched[1], context)?, state: None };
        let (mut keep, mut best, mut stalled) = (self.initial, f64::NEG_INFINITY, 0);
        let mut objectives = Vec::new();
        loop {
            if stalled >= self.patience {
                if keep >= 1.0 {
                    return Ok((pairs, objectives));
                }
                (keep, stalled) = ((keep * self.multiplier).min(1.0), 0);
            }
            context.report("self-learning", objectives.len(), 0)?;
            let shortlists = inducer.update(procrustes(all, &pairs, context)?, keep, context)?;
            let objective = objective(shortlists);
            pairs = draw(shortlists, keep, random);
            objectives.push(objective as f32);
            stalled += 1;
            if objective - best >= self.threshold {
                (best, stalled) = (objective, 0);
            }
        }
    }
}

/// Each word's candidates under the current rotation.
struct Inducer<'a> {
    vectors: [MatrixView<'a>; 2],
    target_codes: Codes,
    /// The lists, the rotation that they were made with, and the iterations that they have served.
    state: Option<(Shortlists, Small, usize)>,
}

impl Inducer<'_> {
    fn update(&mut self, rotation: Small, keep: f64, context: &Context) -> Result<&Shortlists> {
        let mapped =
            Searchable::new(multiply(self.vectors[0], narrow(rotation.as_ref())?.view(), context)?, context)?;
        let sides = [mapped.operand(), Operand::new(self.vectors[1], &self.target_codes)];
        let drift = |origin: &Small| {
            (origin - &rotation).squared_norm_l2() / rotation.nrows().min(rotation.ncols()) as f64
        };
        let mut state = match self.state.take() {
            Some((lists, origin, age)) if age < MAX_AGE && drift(&origin) < MAX_DRIFT => {
                (lists, origin, age + 1)
            }
            stale => {
                // Wide enough for all but one draw in two hundred.
                let width = 16 + (3.2 / keep).min(64.0) as usize;
                (Shortlists::new(sides, width, stale.map(|state| state.0), context)?, rotation, 1)
            }
        };
        state.0.rescore(sides, context)?;
        Ok(&self.state.insert(state).0)
    }
}

/// The mean similarity of each word to its nearest foreign word, averaged over both directions.
fn objective(shortlists: &Shortlists) -> f64 {
    let mean = |side: usize| {
        let best = |list: &[Match]| {
            list.iter().map(|&found| shortlists.similarity(side, found)).fold(f32::MIN, f32::max)
        };
        shortlists.lists[side].iter().map(|list| f64::from(best(list))).sum::<f64>()
            / shortlists.lists[side].len() as f64
    };
    (mean(0) + mean(1)) / 2.0
}

/// Pairs every word of both sides with its best candidate by CSLS that survives the dropout.
pub(super) fn draw(shortlists: &Shortlists, keep: f64, random: &mut Random) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for (side, lists) in shortlists.lists.iter().enumerate() {
        pairs.extend(lists.iter().enumerate().map(|(word, list)| {
            let dropped = ((1.0 - random.random::<f64>()).ln() / (1.0 - keep).ln()) as usize;
            Pair::from_side(side, word, list[dropped % list.len()].row as usize)
        }));
    }
    pairs
}
