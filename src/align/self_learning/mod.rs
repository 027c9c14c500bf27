//! Stochastic self-learning (Artetxe, Labaka and Agirre 2018): fit a rotation, induce a dictionary
//! with it, and repeat.
//!
//! Two shortcuts make an iteration cheap. Dropping each score with probability `1 − p` and taking
//! the best of the rest picks the k-th best candidate with k geometric, so one draw per word does
//! the job. And the rotation moves slowly, so each word's short list of candidates is only scored
//! again until the rotation has drifted from the one that the lists were made with.

pub(crate) mod rotator;

use rand::RngExt;

use super::pairs::Pair;
use crate::algebra::{MatrixView, Small};
use crate::random::Random;
use crate::{Context, Result};
use rotator::{Choice, Rotator};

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

/// What an iteration ended with.
pub(crate) struct Iteration<'a> {
    pub rotation: &'a Small,
    pub objective: f64,
    pub keep: f64,
}

/// The parts of self-learning that VecMap's command line can vary.
pub(crate) struct Learner<'a> {
    pub rotator: Box<dyn Rotator + 'a>,
    /// The sides whose words choose a partner, each with its number of words.
    pub choosing: Vec<(usize, usize)>,
    pub observer: &'a mut dyn FnMut(Iteration) -> Result<()>,
}

impl Schedule {
    /// About a tenth of the published iterations.
    pub const QUICK: Self = Self { patience: 5, threshold: 5e-4, ..Self::PUBLISHED };
    pub const PUBLISHED: Self = Self { initial: 0.1, multiplier: 2.0, patience: 50, threshold: 1e-6 };

    /// Runs to the end from `pairs`. Dictionaries are induced among `searched`, which are the first
    /// rows of `all`. Returns the last dictionary and the objective of each iteration.
    pub fn run(
        &self,
        all: [MatrixView; 2],
        searched: [MatrixView; 2],
        pairs: Vec<Pair>,
        random: &mut Random,
        context: &Context,
    ) -> Result<(Vec<Pair>, Vec<f32>)> {
        let rotator = self.rotator(all, searched, context)?;
        let choosing = searched.iter().map(|vectors| vectors.rows()).enumerate().collect();
        self.drive(Learner { rotator, choosing, observer: &mut |_| Ok(()) }, pairs, random, context)
    }

    /// The fast rotator, which ranks by CSLS.
    pub(crate) fn rotator<'a>(
        &self,
        all: [MatrixView<'a>; 2],
        searched: [MatrixView<'a>; 2],
        context: &Context,
    ) -> Result<Box<dyn Rotator + 'a>> {
        rotator::new(all, searched, width(self.initial), self.patience, context)
    }

    /// [`run`](Self::run) with any learner.
    pub(crate) fn drive(
        &self,
        Learner { mut rotator, choosing, observer }: Learner,
        mut pairs: Vec<Pair>,
        random: &mut Random,
        context: &Context,
    ) -> Result<(Vec<Pair>, Vec<f32>)> {
        // The rotation that the lists were made with, and the iterations that they have served.
        let mut listed: Option<(Small, usize)> = None;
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
            let rotation = rotator.rotate(&pairs, context)?;
            match &mut listed {
                Some((origin, age)) if *age < MAX_AGE && drift(origin, &rotation) < MAX_DRIFT => *age += 1,
                _ => {
                    rotator.list(width(keep), context)?;
                    listed = Some((rotation.clone(), 1));
                }
            }
            rotator.rescore(context)?;
            pairs.clear();
            let mut objective = 0.0;
            for &(side, words) in &choosing {
                let choices = rotator.choose(side, &dropped(words, keep, random))?;
                let pair = |(word, &(row, _)): (usize, &Choice)| Pair::from_side(side, word, row as usize);
                pairs.extend(choices.iter().enumerate().map(pair));
                objective += mean_nearest(&choices) / choosing.len() as f64;
            }
            observer(Iteration { rotation: &rotation, objective, keep })?;
            objectives.push(objective as f32);
            stalled += 1;
            if objective - best >= self.threshold {
                (best, stalled) = (objective, 0);
            }
        }
    }
}

/// Candidates per word: at the published rates, enough for over 99 draws in a hundred.
fn width(keep: f64) -> usize {
    const WITHOUT_DROPOUT: usize = 16;
    const SURVIVORS: f64 = 3.2;
    const MOST_FOR_DROPOUT: f64 = 64.0;
    WITHOUT_DROPOUT + (SURVIVORS / keep).min(MOST_FOR_DROPOUT) as usize
}

fn drift(origin: &Small, rotation: &Small) -> f64 {
    (origin - rotation).squared_norm_l2() / rotation.nrows().min(rotation.ncols()) as f64
}

/// For each word, how many of its best candidates the dropout removes.
pub(crate) fn dropped(words: usize, keep: f64, random: &mut Random) -> Vec<u32> {
    let scale = (1.0 - keep).ln();
    (0..words).map(|_| ((1.0 - random.random::<f64>()).ln() / scale) as u32).collect()
}

/// The mean similarity of each word to its nearest foreign word.
fn mean_nearest(choices: &[Choice]) -> f64 {
    choices.iter().map(|&(_, nearest)| f64::from(nearest)).sum::<f64>() / choices.len() as f64
}
