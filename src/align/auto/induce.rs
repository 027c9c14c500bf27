//! Turning candidate lists into a weighted dictionary.

use std::collections::HashSet;

use crate::align::pairs::Pair;
use crate::rerank::{Reranker, Traits};
use crate::similarity::csls::Shortlists;
use crate::{Context, Result};

/// The candidates per word that are ranked by all the evidence.
const WIDTH: usize = 8;
/// Pairs below this weight would cost time and change nothing.
const NEGLIGIBLE: f32 = 0.01;

/// What is known about the words besides their vectors.
#[derive(Clone, Copy)]
pub(super) struct Inducer<'a> {
    pub traits: &'a [Vec<Traits>; 2],
    /// The user's pairs, which every dictionary keeps.
    pub seeds: &'a [Pair],
}

impl Inducer<'_> {
    /// Pairs each word of both sides with its best candidate. A pair weighs more the further it
    /// leads its rivals and the better it scores among all pairs; mutual pairs count twice.
    pub fn induce(&self, shortlists: &Shortlists, context: &Context) -> Result<Vec<Pair>> {
        let known: Vec<[usize; 2]> = self.seeds.iter().map(|pair| [pair.row(0), pair.row(1)]).collect();
        let rerankers =
            context.map_jobs(2, |from, _| Reranker::fit(shortlists, self.traits, &known, from, &[]))?;
        let mut pairs = Vec::new();
        for (side, reranker) in rerankers.iter().enumerate() {
            let ranked = reranker.rank_all(shortlists, self.traits, side, WIDTH, context)?;
            let mut order: Vec<usize> = (0..ranked.len()).collect();
            order.sort_by(|&a, &b| ranked.of(b)[0].score.total_cmp(&ranked.of(a)[0].score));
            pairs.extend(order.iter().enumerate().map(|(place, &word)| {
                let list = ranked.of(word);
                let share = list.iter().map(|found| (found.score - list[0].score).exp()).sum::<f32>().recip();
                let standing = 1.0 - place as f32 / order.len() as f32;
                Pair {
                    weight: 0.5 * share * standing * standing,
                    ..Pair::from_side(side, word, list[0].row as usize)
                }
            }));
        }
        let taken: HashSet<u32> = self.seeds.iter().map(|pair| pair.rows[0]).collect();
        pairs.retain(|pair| pair.weight > NEGLIGIBLE && !taken.contains(&pair.rows[0]));
        pairs.extend(self.seeds);
        Ok(pairs)
    }
}
