//! Dictionaries as pairs of rows.

use crate::Vocabulary;
use crate::similarity::Ranking;

/// A source row and a target row that are taken to translate each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub rows: [u32; 2],
    /// How many times the pair counts in a fit.
    pub weight: f32,
}

impl Pair {
    pub fn new(source: usize, target: usize) -> Self {
        Self { rows: [source as u32, target as u32], weight: 1.0 }
    }

    /// The pair that a word of `side` forms with a word of the other side.
    pub fn from_side(side: usize, own: usize, other: usize) -> Self {
        if side == 0 { Self::new(own, other) } else { Self::new(other, own) }
    }

    pub fn row(&self, side: usize) -> usize {
        self.rows[side] as usize
    }
}

/// Each word of one side with its best match.
pub(crate) fn best_of(ranking: &Ranking, side: usize) -> impl Iterator<Item = Pair> {
    ranking.iter().enumerate().map(move |(own, matches)| Pair::from_side(side, own, matches[0].row as usize))
}

/// The pairs of words that are each other's best match.
pub(crate) fn mutual(rankings: &[Ranking; 2]) -> impl Iterator<Item = Pair> {
    rankings[0].mutual(&rankings[1]).map(|[source, target]| Pair::new(source, target))
}

/// The words, numerals included, that both vocabularies hold.
pub(crate) fn identical(words: [&Vocabulary; 2]) -> Vec<Pair> {
    let firsts = words[0].iter().enumerate().filter(|(row, word)| words[0].find_exact(word) == Some(*row));
    firsts.filter_map(|(row, word)| Some(Pair::new(row, words[1].find_exact(word)?))).collect()
}

/// The number of different words that `pairs` have on one side.
pub(crate) fn distinct(pairs: &[Pair], side: usize) -> usize {
    by_word(&sorted_by(pairs, side), side).count()
}

/// The pairs in the order of one side's rows, and then of the other's.
pub(crate) fn sorted_by(pairs: &[Pair], side: usize) -> Vec<Pair> {
    let mut sorted = pairs.to_vec();
    sorted.sort_by_key(|pair| [pair.rows[side], pair.rows[1 - side]]);
    sorted
}

/// Each word of one side with all its pairs, which must be sorted by that side.
pub(crate) fn by_word(sorted: &[Pair], side: usize) -> impl Iterator<Item = &[Pair]> {
    sorted.chunk_by(move |a, b| a.rows[side] == b.rows[side])
}

/// The `count` pairs with the most frequent source words.
pub(crate) fn most_frequent(pairs: &[Pair], count: usize) -> Vec<Pair> {
    sorted_by(pairs, 0).into_iter().take(count).collect()
}

/// Splits off every fifth source word with all its translations. Both parts are in source order.
pub(crate) fn hold_out(pairs: &[Pair]) -> (Vec<Pair>, Vec<Pair>) {
    let (mut kept, mut held_out) = (Vec::new(), Vec::new());
    for (position, word) in by_word(&sorted_by(pairs, 0), 0).enumerate() {
        if position % 5 == 4 { &mut held_out } else { &mut kept }.extend_from_slice(word);
    }
    (kept, held_out)
}

/// Each source word with its translations, from pairs in source order.
pub(crate) fn entries(sorted: &[Pair]) -> Vec<(usize, Vec<usize>)> {
    by_word(sorted, 0).map(|word| (word[0].row(0), word.iter().map(|pair| pair.row(1)).collect())).collect()
}
