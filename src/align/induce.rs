//! Turning candidate lists into a weighted dictionary.

use std::collections::HashSet;

use crate::align::pairs::Pair;
use crate::align::working::both;
use crate::rank::{Lesson, Parameters, Ranker, Traits};
use crate::similarity::csls::Shortlists;
use crate::{Context, Result};

/// The candidates per word that are ranked by all the evidence.
const WIDTH: usize = 8;
/// Pairs below this weight would cost time and change nothing.
const NEGLIGIBLE: f32 = 0.01;

/// What is known about the words besides their vectors.
#[derive(Clone, Copy)]
pub(crate) struct Inducer<'a> {
    pub traits: &'a [Vec<Traits>; 2],
    /// The user's pairs, which every dictionary keeps.
    pub seeds: &'a [Pair],
}

impl Inducer<'_> {
    /// Pairs each word of both sides with its best candidate. A pair weighs more the further it
    /// leads its rivals in both directions and the better it scores among all pairs.
    pub fn induce(&self, shortlists: &Shortlists, context: &Context) -> Result<Vec<Pair>> {
        let known: Vec<[usize; 2]> = self.seeds.iter().map(|pair| [pair.row(0), pair.row(1)]).collect();
        let lesson =
            Lesson { shortlists, traits: self.traits, known: &known, rare_rivalries: [&[]; 2], whole: None };
        let ranker = Ranker::fit(&lesson, Parameters::for_learning(), context)?;
        let ranked = both(|side| ranker.rank_lists(&lesson, side, WIDTH, context))?;
        // The chance that a word of `side` means `other`, if it means any of its candidates.
        let share = |side: usize, word: usize, other: usize| {
            let list = ranked[side].of(word);
            let Some(own) = list.iter().find(|found| found.row as usize == other) else { return 0.0 };
            list.iter().map(|found| (found.score - own.score).exp()).sum::<f32>().recip()
        };
        let mut pairs = Vec::new();
        for (side, ranked) in ranked.iter().enumerate() {
            let mut order: Vec<usize> = (0..ranked.len()).collect();
            order.sort_by(|&a, &b| ranked.of(b)[0].score.total_cmp(&ranked.of(a)[0].score));
            pairs.extend(order.iter().enumerate().map(|(place, &word)| {
                let best = ranked.of(word)[0].row as usize;
                let returned = (1.0 + share(1 - side, best, word)) / 2.0;
                let standing = 1.0 - place as f32 / order.len() as f32;
                let weight = 0.5 * share(side, word, best) * returned * standing * standing;
                Pair { weight, ..Pair::from_side(side, word, best) }
            }));
        }
        let taken: HashSet<u32> = self.seeds.iter().map(|pair| pair.rows[0]).collect();
        pairs.retain(|pair| pair.weight > NEGLIGIBLE && !taken.contains(&pair.rows[0]));
        pairs.extend(self.seeds);
        Ok(pairs)
    }
}
