//! Contrastive refinement: moves both maps so that each pair beats its nearest rivals.

use crate::algebra::{
    Eigen, Matrix, MatrixView, Small, add_scaled, chain, cross, dot, multiply, narrow, normalize, outer_sum,
};
use crate::align::coarse::{self, project_both};
use crate::align::pairs::{self, Pair};
use crate::align::working::both;
use crate::similarity::Searchable;
use crate::similarity::csls::Shortlists;
use crate::{Context, Result};

const TEMPERATURE: f32 = 0.07;
/// A step's length, as a share of the map's own.
const RATE: f64 = 0.015;
const MOMENTUM: f64 = 0.7;
/// The rivals are not searched for again, so more steps would only fit stale ones.
const MAX_STEPS: usize = 6;
const STEPS_PER_TRIAL: usize = 2;
/// The share of the mean variance that keeps the preconditioners from blowing up weak directions.
const RIDGE: f64 = 0.1;

/// Gradient ascent on a softmax over each pair and its shortlisted rivals, in both directions.
pub(super) struct Contrast<'a> {
    vectors: [MatrixView<'a>; 2],
    shortlists: &'a Shortlists,
    /// Evens out the step between strong and weak directions of the input.
    preconditioners: [Small; 2],
}

/// The maps on their way.
struct State {
    maps: [Small; 2],
    velocity: [Small; 2],
}

impl State {
    fn new(maps: [Small; 2]) -> Self {
        Self { velocity: maps.each_ref().map(|map| Small::zeros(map.nrows(), map.ncols())), maps }
    }
}

/// How hard a source row and a target row are pulled together; negative for rivals.
type Pull = ([u32; 2], f32);

impl<'a> Contrast<'a> {
    /// `vectors` are the rows that `shortlists` cover.
    pub fn new(vectors: [MatrixView<'a>; 2], shortlists: &'a Shortlists, context: &Context) -> Result<Self> {
        let preconditioners = both(|side| {
            let top = vectors[side].top(coarse::WORDS);
            Ok(Eigen::of(cross(top, top, context)?.as_ref())?.lifted(RIDGE).power(-0.5))
        })?;
        Ok(Self { vectors, shortlists, preconditioners })
    }

    /// The number of steps on `fitted` after which `held_out` is translated best; often 0.
    pub fn choose_steps(
        &self,
        maps: [Small; 2],
        fitted: &[Pair],
        held_out: &[Pair],
        context: &Context,
    ) -> Result<usize> {
        let mut state = State::new(maps);
        let mut best = self.merit(&state.maps, held_out, context)?;
        for steps in (0..MAX_STEPS).step_by(STEPS_PER_TRIAL) {
            context.report("contrasting", steps, MAX_STEPS)?;
            (0..STEPS_PER_TRIAL).try_for_each(|_| self.step(&mut state, fitted, context))?;
            let merit = self.merit(&state.maps, held_out, context)?;
            if merit <= best {
                return Ok(steps);
            }
            best = merit;
        }
        Ok(MAX_STEPS)
    }

    pub fn refine(
        &self,
        maps: [Small; 2],
        pairs: &[Pair],
        steps: usize,
        context: &Context,
    ) -> Result<[Small; 2]> {
        let mut state = State::new(maps);
        (0..steps).try_for_each(|_| self.step(&mut state, pairs, context))?;
        Ok(state.maps)
    }

    /// The mean reciprocal rank of the right translation within the shortlists.
    fn merit(&self, maps: &[Small; 2], gold: &[Pair], context: &Context) -> Result<f32> {
        let mut shortlists = self.shortlists.clone();
        shortlists.rescore(
            project_both(self.vectors, maps, usize::MAX, context)?.each_ref().map(Searchable::operand),
            context,
        )?;
        let gold = self.covered(gold);
        let ranks = [0, 1].map(|side| {
            let words = pairs::sorted_by(&gold, side);
            let place = |right: &[Pair]| {
                let list = shortlists.lists[side].of(right[0].row(side));
                list.iter().position(|found| right.iter().any(|pair| pair.rows[1 - side] == found.row))
            };
            pairs::by_word(&words, side).filter_map(place).map(|place| 1.0 / (place + 1) as f32).sum::<f32>()
        });
        Ok((ranks[0] + ranks[1]) / (2 * gold.len().max(1)) as f32)
    }

    fn covered(&self, pairs: &[Pair]) -> Vec<Pair> {
        pairs
            .iter()
            .filter(|pair| (0..2).all(|side| pair.row(side) < self.vectors[side].rows()))
            .copied()
            .collect()
    }

    fn step(&self, state: &mut State, pairs: &[Pair], context: &Context) -> Result<()> {
        let mut factors = [Vec::new(), Vec::new()];
        let mapped: [Matrix; 2] = both(|side| {
            let mut mapped =
                multiply(self.vectors[side], narrow(state.maps[side].as_ref())?.view(), context)?;
            factors[side] = mapped.iter_mut().map(normalize).collect();
            Ok(mapped)
        })?;
        let pairs = self.covered(pairs);
        let mut pulls = both(|side| self.pulls(&mapped, &pairs, side, context))?.concat();
        for side in 0..2 {
            pulls.sort_by_key(|(rows, _)| rows[side]);
            let words: Vec<&[Pull]> = pulls.chunk_by(|a, b| a.0[side] == b.0[side]).collect();
            let vectors = self.vectors[side];
            let ascent = outer_sum(words.len(), state.maps[side].shape(), context, |at, input, gradient| {
                let word = words[at][0].0[side] as usize;
                words[at].iter().for_each(|&(rows, pull)| {
                    add_scaled(gradient, pull, mapped[1 - side].row(rows[1 - side] as usize))
                });
                // Only a word's direction counts, so the part of the gradient along it goes.
                add_scaled(gradient, -dot(gradient, mapped[side].row(word)), mapped[side].row(word));
                add_scaled(input, factors[side][word], vectors.row(word));
            })?;
            let ascent = chain(&[self.preconditioners[side].as_ref(), ascent.as_ref()]);
            let size = RATE * state.maps[side].norm_l2() / ascent.norm_l2().max(f64::EPSILON);
            state.velocity[side] = &state.velocity[side] * MOMENTUM + ascent * size;
            state.maps[side] += &state.velocity[side];
        }
        Ok(())
    }

    /// The gradient of the log probability that each word of `side` picks any of its translations.
    fn pulls(
        &self,
        mapped: &[Matrix; 2],
        pairs: &[Pair],
        side: usize,
        context: &Context,
    ) -> Result<Vec<Pull>> {
        let (sorted, shortlists) = (pairs::sorted_by(pairs, side), self.shortlists);
        let words: Vec<&[Pair]> = pairs::by_word(&sorted, side).collect();
        let pulls = context.map(words.len(), |at| {
            let (gold, word) = (words[at], words[at][0].row(side));
            let listed = shortlists.lists[side].of(word).iter().map(|found| found.row as usize);
            let rivals = listed.filter(|&row| gold.iter().all(|pair| pair.row(1 - side) != row));
            let odds = |other: usize| {
                let score = dot(mapped[side].row(word), mapped[1 - side].row(other))
                    - shortlists.penalties[1 - side][other];
                (Pair::from_side(side, word, other).rows, (score / TEMPERATURE).exp())
            };
            let mut pulls: Vec<Pull> =
                gold.iter().map(|pair| pair.row(1 - side)).chain(rivals).map(odds).collect();
            let sum = |pulls: &[Pull]| pulls.iter().map(|(_, odds)| odds).sum::<f32>();
            let (right, total) = (sum(&pulls[..gold.len()]), sum(&pulls));
            for (position, (_, odds)) in pulls.iter_mut().enumerate() {
                *odds = if position < gold.len() { *odds / right } else { 0.0 } - *odds / total;
            }
            pulls
        })?;
        Ok(pulls.concat())
    }
}
