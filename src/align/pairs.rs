//! Dictionaries as pairs of rows.

use crate::similarity::Ranking;
use crate::store::Vocabulary;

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

/// The pairs of words that are each other's best match, with the source's score for its target.
pub(crate) fn mutual(rankings: &[Ranking; 2]) -> impl Iterator<Item = (Pair, f32)> {
    let returned = |pair: &Pair| rankings[1].of(pair.row(1))[0].row == pair.rows[0];
    best_of(&rankings[0], 0).filter(returned).map(|pair| (pair, rankings[0].of(pair.row(0))[0].score))
}

/// The words that both vocabularies hold and that `accept` lets through.
pub(crate) fn identical(words: [&Vocabulary; 2], accept: impl Fn(&[u8]) -> bool) -> Vec<Pair> {
    let firsts = words[0]
        .iter()
        .enumerate()
        .filter(|(row, word)| accept(word) && words[0].find_exact(word) == Some(*row));
    firsts.filter_map(|(row, word)| Some(Pair::new(row, words[1].find_exact(word)?))).collect()
}

/// The number of different words that `pairs` have on one side.
pub(crate) fn distinct(pairs: &[Pair], side: usize) -> usize {
    let mut rows: Vec<u32> = pairs.iter().map(|pair| pair.rows[side]).collect();
    rows.sort_unstable();
    rows.dedup();
    rows.len()
}
