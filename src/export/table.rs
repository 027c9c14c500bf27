//! From translations of words to distributions over a model's tokens.

use super::selection::Lists;
use super::tokens::Tokens;
use crate::{Context, Match, Result};

/// Every listed pair keeps some weight, because Marian drops a zero and Moses takes its logarithm.
const LEAST_WEIGHT: f32 = 1e-20;
/// A translation may take several pieces, so a piece lists this many times as many targets as a word.
pub(super) const PIECES_PER_WORD: usize = 4;

/// Adds up the weights of equal rows, keeps the `most` heaviest and scales them to sum to 1.
pub(crate) fn distribution(mut weights: Vec<Match>, most: usize) -> Vec<Match> {
    weights.sort_by_key(|found| found.row);
    let sum = |run: &[Match]| Match { row: run[0].row, score: run.iter().map(|found| found.score).sum() };
    let mut merged: Vec<Match> = weights.chunk_by(|a, b| a.row == b.row).map(sum).collect();
    Match::sort(&mut merged);
    merged.truncate(most);
    merged.shrink_to_fit();
    merged.iter_mut().for_each(|found| found.score = found.score.max(LEAST_WEIGHT));
    let total: f32 = merged.iter().map(|found| found.score).sum();
    merged.iter_mut().for_each(|found| found.score /= total);
    merged
}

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
    context.map(hosts.len(), |token| {
        let mut weights = Vec::new();
        for &(row, frequency) in &hosts[token] {
            for found in &lists[row] {
                let weigh = |piece: &Match| Match { score: frequency * found.score * piece.score, ..*piece };
                weights.extend(to.of(found.row as usize).iter().map(weigh));
            }
        }
        // Names, numbers and punctuation are copied, and a lexicon of words does not know them.
        let copy = from.names().get(token).filter(|_| from.is_model()).and_then(|name| to.find(name));
        if let Some(row) = copy {
            let heaviest = weights.iter().map(|found| found.score).fold(0.0, f32::max);
            weights.push(Match { row, score: heaviest / 10.0 });
        }
        distribution(weights, most)
    })
}
