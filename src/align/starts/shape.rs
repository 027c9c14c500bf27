//! The start from structure alone: a knock-out between several short, noisy runs.
//!
//! Any one run often settles on a wrong match of clusters, but a run that has found the true
//! alignment pulls ahead early, so most of the time goes to the runs that lead.

use crate::algebra::{MatrixView, multiply, narrow};
use crate::align::coarse::Coarse;
use crate::align::mapping::procrustes;
use crate::align::pairs::Pair;
use crate::align::self_learning::dropped;
use crate::align::starts::structure::{self, with_frequency};
use crate::align::working::both;
use crate::random::{self, Random};
use crate::similarity::Searchable;
use crate::similarity::csls::Shortlists;
use crate::transform::{Step, Transform};
use crate::{Context, Result};

/// Each run's similarity order, and the weight of frequency in its first dictionary.
const VARIANTS: [(f64, f32); 6] =
    [(-0.25, 0.6), (-0.4, 0.6), (-0.33, 0.3), (-0.25, 0.0), (-0.4, 0.3), (-0.15, 0.3)];
/// The runs that take part in each round, and their iterations.
const ROUNDS: [(usize, usize); 3] = [(6, 14), (4, 14), (2, 30)];
/// The weight of frequency in the later dictionaries.
const FREQUENCY_WEIGHT: f32 = 0.25;
/// The candidates per word, and the chance that dropout keeps each.
const WIDTH: usize = 6;
const KEEP: f64 = 0.35;

#[derive(Clone)]
struct Run {
    pairs: Vec<Pair>,
    objective: f64,
    random: Random,
}

/// The best dictionary that the knock-out finds among the top `words` words.
pub(crate) fn search(
    vectors: [MatrixView; 2],
    words: usize,
    seed: u64,
    context: &Context,
) -> Result<Vec<Pair>> {
    context.report("matching by structure", 0, ROUNDS.len() + 1)?;
    let top = vectors.map(|vectors| vectors.top(words));
    let centred = both(|side| Transform::fit_and_apply(&[Step::Center, Step::Unit], top[side], context))?;
    let coarse = Coarse::new(centred.each_ref().map(|matrix| matrix.view()), context)?;
    let target = Searchable::new(with_frequency(coarse.vectors()[1], FREQUENCY_WEIGHT, context)?, context)?;

    let mut runs = context.map_jobs(VARIANTS.len(), |variant, context| {
        let (order, frequency_weight) = VARIANTS[variant];
        let pairs = structure::match_by_shape(top, order, frequency_weight, context)?;
        Ok(Run { pairs, objective: 0.0, random: random::seeded(seed, (words + variant) as u64) })
    })?;
    for (round, (entrants, iterations)) in ROUNDS.into_iter().enumerate() {
        context.report("matching by structure", round + 1, ROUNDS.len() + 1)?;
        runs = context.map_jobs(entrants, |run, context| {
            runs[run].clone().advance(&coarse, &target, iterations, context)
        })?;
        runs.sort_by(|a, b| b.objective.total_cmp(&a.objective));
    }
    Ok(runs.swap_remove(0).pairs)
}

impl Run {
    fn advance(
        mut self,
        coarse: &Coarse,
        target: &Searchable,
        iterations: usize,
        context: &Context,
    ) -> Result<Self> {
        let mut earlier = None;
        for _ in 0..iterations {
            let rotation = procrustes(coarse.vectors(), &self.pairs, context)?;
            let rotated = multiply(coarse.vectors()[0], narrow(rotation.as_ref())?.view(), context)?;
            let source =
                Searchable::new(with_frequency(rotated.view(), FREQUENCY_WEIGHT, context)?, context)?;
            let shortlists = Shortlists::new([source.operand(), target.operand()], WIDTH, earlier, context)?;
            self.objective = shortlists.mean_best_similarity();
            self.pairs.clear();
            for (side, lists) in shortlists.lists.iter().enumerate() {
                let draws = lists.iter().zip(dropped(lists.len(), KEEP, &mut self.random)).enumerate();
                let chosen =
                    draws.map(|(word, (list, dropped))| (word, list[dropped as usize % list.len()].row));
                self.pairs.extend(chosen.map(|(word, row)| Pair::from_side(side, word, row as usize)));
            }
            earlier = Some(shortlists);
        }
        Ok(self)
    }
}
