//! A word's form and frequency, worked out once for all the evidence.

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use crate::Vocabulary;
use crate::text::spelling::Spelling;
use crate::{Context, Result};

/// The log of a frequency rank, damped at the top, where ranks differ widely between languages.
pub(crate) fn log_rank(row: usize) -> f32 {
    (row as f32 + 100.0).ln()
}

/// A word as the ranker sees it. Without its text, only the frequency is left.
#[derive(Clone, Default)]
pub(crate) struct Traits {
    pub spelling: Spelling,
    pub(super) lower: String,
    pub(super) length: usize,
    pub(super) log_length: f32,
    pub(super) capital: bool,
    /// Hashes of the last one, two and three letters.
    pub(super) endings: [u64; 3],
    /// Hashes of the first two and three letters.
    pub(super) beginnings: [u64; 2],
    pub(super) log_rank: f32,
}

impl Traits {
    pub fn new(word: Option<&[u8]>, row: usize) -> Self {
        let Some(word) = word else { return Self { log_rank: log_rank(row), ..Self::default() } };
        let lower = word.to_str_lossy().to_lowercase();
        let start_of_last =
            |letters: usize| lower.char_indices().rev().nth(letters - 1).map_or(0, |(at, _)| at);
        let end_of_first =
            |letters: usize| lower.char_indices().nth(letters).map_or(lower.len(), |(at, _)| at);
        let length = lower.chars().count();
        Self {
            spelling: Spelling::of(word),
            length,
            log_length: (length.max(1) as f32).ln(),
            capital: word.chars().next().is_some_and(char::is_uppercase),
            endings: [1, 2, 3].map(|letters| xxh3_64(&lower.as_bytes()[start_of_last(letters)..])),
            beginnings: [2, 3].map(|letters| xxh3_64(&lower.as_bytes()[..end_of_first(letters)])),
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
}
