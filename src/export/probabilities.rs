//! The one source of the numbers in the toolkits' tables.

use super::Selection;
use crate::model::selection::{Chosen, Fits, listed_rows, usable_rows};
use crate::model::translations::{Lists, translate};
use crate::{Alignment, Context, Match, Result, Vocabulary};

/// What a pair that was found in one direction weighs in the other direction's table.
const OPPOSITE_WEIGHT: f32 = 1e-3;

/// For each word, weights of its translations, which a writer scales to sum to 1.
pub(super) struct Probabilities {
    /// The language that is translated from, and the other.
    pub words: [Vocabulary; 2],
    /// From each language into the other. A row may be listed twice, and then its weights add up.
    pub tables: [Lists; 2],
}

impl Probabilities {
    /// The second table is empty unless `both_ways`. Then both hold the same pairs, as Moses's own do:
    /// it reads a missing pair as certain.
    pub fn of(
        alignment: &Alignment,
        selection: &Selection,
        fits: Fits,
        both_ways: bool,
        context: &Context,
    ) -> Result<Self> {
        let Chosen { words, lists: forward } = selection.choose(alignment, fits, context)?;
        if !both_ways {
            return Ok(Self { words, tables: [forward, Lists::new()] });
        }
        let back = alignment.translator(selection.from.other());
        let is_chosen = |found: &Match| {
            !forward[found.row as usize].is_empty() && found.score >= selection.min_confidence
        };
        // For a few chosen words, translating the whole other language back would be nearly all the work.
        let mut targets = if selection.mutual || selection.top.is_some() || selection.words.is_some() {
            listed_rows(&forward)
        } else {
            let usable = usable_rows(&words[1], fits);
            (0..usable.len()).filter(|&row| usable[row]).collect()
        };
        targets.retain(|&row| row < back.from().len());
        let k = if selection.mutual { 1 } else { selection.k.unwrap_or(1) };
        let mut backward = translate(&back, &targets, k, is_chosen, context)?;
        backward.resize(words[1].len(), Vec::new());

        let mut tables = [forward.clone(), backward.clone()];
        for (table, opposite) in tables.iter_mut().zip([backward, forward]) {
            for (row, list) in (0..).zip(opposite) {
                for found in list {
                    table[found.row as usize].push(Match { row, score: OPPOSITE_WEIGHT * found.score });
                }
            }
        }
        Ok(Self { words, tables })
    }
}
