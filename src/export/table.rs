//! From translations of words to distributions over a model's tokens.

use super::tokens::Tokens;
use crate::model::translations::{Lists, distribution};
use crate::{Context, Match, Result};

const TOKENS_PER_TASK: usize = 128;
/// A translation may take several pieces, so a piece lists this many times as many targets as a word.
pub(super) const PIECES_PER_WORD: usize = 4;

/// P(target token | source token), with at most `most` targets each.
///
/// A token inherits the translations of every word that it is part of, by that word's frequency.
pub(super) fn token_table(
    lists: &Lists,
    [from, to]: &[Tokens; 2],
    most: usize,
    context: &Context,
) -> Result<Lists> {
    let mut hosts = vec![Vec::new(); from.names().len()];
    for row in (0..lists.len()).filter(|&row| !lists[row].is_empty()) {
        // By Zipf's law, since vector files keep the order of words but not their counts.
        let frequency = 1.0 / (row + 1) as f32;
        from.of(row).iter().for_each(|token| hosts[token.row as usize].push((row, frequency * token.score)));
    }
    // A common piece is part of most words, so its weights are summed as they come, in a row per target.
    let translations = |token: usize, sums: &mut [f32]| {
        let mut rows = Vec::new();
        for &(row, frequency) in &hosts[token] {
            for found in &lists[row] {
                for piece in to.of(found.row as usize) {
                    let sum = &mut sums[piece.row as usize];
                    if *sum == 0.0 {
                        rows.push(piece.row);
                    }
                    *sum += frequency * found.score * piece.score;
                }
            }
        }
        let take = |row: u32| Match { row, score: std::mem::take(&mut sums[row as usize]) };
        let mut weights: Vec<Match> = rows.into_iter().map(take).collect();
        // Names, numbers and punctuation are copied, and a lexicon of words does not know them.
        let copy = from.names().get(token).filter(|_| from.is_model()).and_then(|name| to.find(name));
        if let Some(row) = copy {
            let heaviest = weights.iter().map(|found| found.score).fold(0.0, f32::max);
            weights.push(Match { row, score: heaviest / 10.0 });
        }
        distribution(weights, most)
    };
    context.report("weighing tokens", 0, 0)?;
    let mut table = vec![Vec::new(); hosts.len()];
    context.for_each(table.chunks_mut(TOKENS_PER_TASK).enumerate(), |(task, lists)| {
        let mut sums = vec![0.0; to.names().len()];
        (task * TOKENS_PER_TASK..)
            .zip(lists)
            .for_each(|(token, list)| *list = translations(token, &mut sums));
    })?;
    Ok(table)
}
