//! From translations of words to distributions over a model's tokens.

use bstr::ByteSlice;

use super::sentencepiece::SPACE;
use super::tokens::Tokens;
use crate::model::translations::{Lists, distribution};
use crate::{Context, Match, Result, Vocabulary};

const TOKENS_PER_TASK: usize = 128;
/// A translation may take several pieces, so a piece lists this many times as many targets as a word.
pub(super) const PIECES_PER_WORD: usize = 4;
/// In bytes: the shortest word that counts inside a token, and the longest token that is searched.
const SHORTEST_PART: usize = 3;
const LONGEST_TOKEN: usize = 64;

/// P(target token | source token), with at most `most` targets each.
///
/// A token inherits the translations of every word that it is part of, by that word's frequency. One that
/// is part of none inherits those of the words inside it, and is also spelt out in the target's tokens.
pub(super) fn token_table(
    lists: &Lists,
    words: &Vocabulary,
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
        let name = from.names().get(token).filter(|_| from.is_model());
        let stray = name.filter(|_| hosts[token].is_empty()).map(|name| name.replace(SPACE, ""));
        let inside = stray.iter().flat_map(|text| words_inside(text, words)).map(|row| (row, 1.0));
        let mut rows = Vec::new();
        for (row, frequency) in hosts[token].iter().copied().chain(inside) {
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
        let same = name.and_then(|name| to.find(name)).map(|row| vec![Match { row, score: 1.0 }]);
        let copy = same.or_else(|| Some(to.spell(stray?.as_bstr()))).unwrap_or_default();
        let heaviest = weights.iter().map(|found| found.score).reduce(f32::max).unwrap_or(1.0);
        weights
            .extend(copy.iter().map(|piece| Match { row: piece.row, score: piece.score * heaviest / 10.0 }));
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

/// The rows of the longest words that cover a token from left to right: `cannot` gives `can` and `not`.
fn words_inside(token: &[u8], words: &Vocabulary) -> Vec<usize> {
    let (mut rows, mut start) = (Vec::new(), 0);
    // Control tokens are written in angle brackets.
    while start < token.len() && token.len() <= LONGEST_TOKEN && !token.contains(&b'<') {
        let mut ends = (start + SHORTEST_PART.min(token.len())..=token.len()).rev();
        let found = ends.find_map(|end| Some((end, words.find(&token[start..end])?)));
        rows.extend(found.map(|(_, row)| row));
        start = found.map_or(start + 1, |(end, _)| end);
    }
    rows
}
