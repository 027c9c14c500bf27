//! The one source of the numbers in the toolkits' tables.

use super::Selection;
use crate::model::glossary::KNOWN;
use crate::model::selection::{Chosen, Fits, listed_rows, usable_rows};
use crate::model::translations::{Lists, merged, translate};
use crate::{Alignment, Context, Match, Result, Side, Vocabulary};

/// What a pair that was found in one direction weighs in the other direction's table.
const OPPOSITE_WEIGHT: f32 = 1e-3;
/// The links that the ranker's translations of a word count for together.
const RANKED_LINKS: f32 = 2.0;
/// Rarer links are mostly wrong, and would swell the shortlist of every sentence with a common word.
const LEAST_PROBABILITY: f32 = 1e-3;
const LEAST_UNLINKED: f32 = 0.5;
/// The toolkits' name for the empty word.
pub(super) const NULL: &str = "NULL";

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
        let Chosen { mut words, lists: mut forward } = selection.choose(alignment, fits, context)?;
        let usable = words.each_ref().map(|words| usable_rows(words, fits));
        weigh_by_links(&mut forward, alignment, selection.from, selection, &usable[1], context)?;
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
            (0..usable[1].len()).filter(|&row| usable[1][row]).collect()
        };
        targets.retain(|&row| row < back.from().len());
        let k = if selection.mutual { 1 } else { selection.k.unwrap_or(1) };
        let mut backward = translate(&back, &targets, k, is_chosen, context)?;
        backward.resize(words[1].len(), Vec::new());
        let is_listed: Vec<bool> = forward.iter().map(|list| !list.is_empty()).collect();
        weigh_by_links(&mut backward, alignment, selection.from.other(), selection, &is_listed, context)?;

        let mut tables = [forward.clone(), backward.clone()];
        for (table, opposite) in tables.iter_mut().zip([backward, forward]) {
            for (row, list) in (0..).zip(opposite) {
                for found in list {
                    table[found.row as usize].push(Match { row, score: OPPOSITE_WEIGHT * found.score });
                }
            }
        }
        if alignment.has_links() {
            add_null(&mut tables, &mut words, alignment, selection.from)?;
        }
        Ok(Self { words, tables })
    }
}

/// Turns each list of confidences into the probabilities of links, if the model has them. The ranker's
/// translations count as a few more links, which matters for a word that the text has seldom or never.
fn weigh_by_links(
    lists: &mut Lists,
    alignment: &Alignment,
    from: Side,
    selection: &Selection,
    usable: &[bool],
    context: &Context,
) -> Result<()> {
    if !alignment.has_links() {
        return Ok(());
    }
    let is_filtered = selection.mutual || selection.min_confidence > 0.0;
    context.for_each(
        lists.iter_mut().enumerate().filter(|(_, list)| !list.is_empty()).collect::<Vec<_>>().into_iter(),
        |(row, list)| {
            let (mut weights, unlinked) = alignment.links(from, row);
            let total = weights.iter().map(|link| link.score).sum::<f32>() + unlinked + RANKED_LINKS;
            weights.retain(|link| {
                usable[link.row as usize] && (!is_filtered || list.iter().any(|found| found.row == link.row))
            });
            let confidence: f32 = list.iter().map(|found| found.score).sum();
            // A known pair outweighs any link, so that no cut drops it.
            let heaviest = weights.iter().map(|link| link.score).fold(0.0, f32::max);
            weights.extend(list.iter().map(|found| {
                let known = if found.score >= KNOWN { heaviest } else { 0.0 };
                Match { score: known + RANKED_LINKS * found.score / confidence, ..*found }
            }));
            *list = merged(weights);
            Match::sort(list);
            list.truncate(selection.k.unwrap_or(1));
            list.iter_mut().for_each(|found| found.score /= total);
            let least = LEAST_PROBABILITY.min(list[0].score);
            list.retain(|found| found.score >= least);
        },
    )
}

/// Adds the empty word to both languages: every word leads to it as often as it had no link.
fn add_null(
    tables: &mut [Lists; 2],
    words: &mut [Vocabulary; 2],
    alignment: &Alignment,
    from: Side,
) -> Result<()> {
    let nulls = words.each_ref().map(|words| words.len() as u32);
    let mut from_null = [Vec::new(), Vec::new()];
    for (side, from) in [from, from.other()].into_iter().enumerate() {
        for (list, row) in tables[side].iter_mut().zip(0..).filter(|(list, _)| !list.is_empty()) {
            let (links, unlinked) = alignment.links(from, row as usize);
            let total = links.iter().map(|link| link.score).sum::<f32>() + unlinked + RANKED_LINKS;
            if unlinked >= LEAST_UNLINKED {
                list.push(Match { row: nulls[1 - side], score: unlinked / total });
                from_null[1 - side].push(Match { row, score: unlinked });
            }
        }
    }
    for (side, list) in from_null.into_iter().enumerate() {
        tables[side].push(list);
        words[side] = Vocabulary::new(words[side].iter().chain([NULL.into()]))?;
    }
    Ok(())
}
