//! What a word's form and frequency say about its translations.

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use crate::Vocabulary;
use crate::text::spelling::{Comparator, Spelling};
use crate::{Context, Result};

/// The number of features of a pair.
pub(super) const FEATURES: usize = 10;
/// The first features are about frequency, and the rest about spelling.
pub(super) const FREQUENCY_FEATURES: usize = 2;

/// The log of a frequency rank, damped at the top, where ranks differ widely between languages.
pub(crate) fn log_rank(row: usize) -> f32 {
    (row as f32 + 100.0).ln()
}

/// A word as the re-ranker sees it. Without its text, only the frequency is left.
#[derive(Clone, Default)]
pub(crate) struct Traits {
    pub spelling: Spelling,
    lower: String,
    log_length: f32,
    capital: bool,
    /// Hashes of the last letter and of the last two.
    endings: [u64; 2],
    log_rank: f32,
}

impl Traits {
    pub fn new(word: Option<&[u8]>, row: usize) -> Self {
        let Some(word) = word else { return Self { log_rank: log_rank(row), ..Self::default() } };
        let lower = word.to_str_lossy().to_lowercase();
        let start_of_last =
            |letters: usize| lower.char_indices().rev().nth(letters - 1).map_or(0, |(at, _)| at);
        Self {
            spelling: Spelling::of(word),
            log_length: (lower.chars().count().max(1) as f32).ln(),
            capital: word.chars().next().is_some_and(char::is_uppercase),
            endings: [1, 2].map(|letters| xxh3_64(&lower.as_bytes()[start_of_last(letters)..])),
            log_rank: log_rank(row),
            lower,
        }
    }

    /// The traits of the first `count` words.
    pub fn of_top(words: &Vocabulary, count: usize, spelling: bool, context: &Context) -> Result<Vec<Self>> {
        let mut traits = vec![Self::default(); count.min(words.len())];
        context.for_each(traits.chunks_mut(1024).enumerate(), |(task, block)| {
            for (row, slot) in (task * 1024..).zip(block) {
                *slot = Self::new(words.get(row).filter(|_| spelling).map(|word| word.as_bytes()), row);
            }
        })?;
        Ok(traits)
    }

    /// The features of this word paired with a candidate. `comparator` is this word's.
    pub(super) fn features(&self, comparator: &Comparator, candidate: &Self) -> [f32; FEATURES] {
        let rarer = candidate.log_rank - self.log_rank;
        let [letters, consonants] = comparator.similarities(&candidate.spelling);
        let skeleton = &self.spelling.skeleton;
        let shared_start =
            skeleton.iter().zip(&candidate.spelling.skeleton).take(4).take_while(|(a, b)| a == b).count();
        let identical = f32::from(letters == 1.0 && self.lower == candidate.lower);
        [
            rarer,
            rarer * rarer,
            letters,
            (letters - 0.5).max(0.0),
            (consonants - 0.6).max(0.0) * skeleton.len().min(4) as f32 / 4.0,
            shared_start as f32 / 4.0,
            (candidate.log_length - self.log_length).abs(),
            f32::from(self.capital != candidate.capital),
            identical,
            // The same string, but much rarer, is the foreign word quoted and not its translation.
            identical * rarer.max(0.0),
        ]
    }

    /// The hash cells, of a power of two, for both last letters, both two-letter endings, and the candidate's ending alone.
    pub(super) fn ending_cells(&self, candidate: &Self, cells: usize) -> [usize; 3] {
        let pair = |length: usize| {
            self.endings[length].wrapping_mul(3 + 2 * length as u64) ^ candidate.endings[length]
        };
        [pair(0), pair(1), candidate.endings[1]].map(|hash| (hash >> 20) as usize & (cells - 1))
    }

    /// Whether two words of one language look like forms of one word.
    pub(super) fn shares_stem(&self, other: &Self) -> bool {
        const SHORTEST_STEM: usize = 3;
        let (own, other) = (self.lower.as_bytes(), other.lower.as_bytes());
        let shared = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        shared >= SHORTEST_STEM && 10 * shared >= 7 * own.len().min(other.len())
    }

    /// Whether `other` is this word with an ending added.
    pub(super) fn is_base_of(&self, other: &Self) -> bool {
        other.lower.starts_with(&self.lower)
    }
}
