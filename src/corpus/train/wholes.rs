//! The vectors that frequent words keep in one piece.
//!
//! Composing a word from its n-grams, and handing its change back to them, costs as much as training it.
//! A frequent word does so only once in several occurrences, and meanwhile learns in a row of its own.

use pulp::Simd;

use super::kernel::{Row, Weights};
use super::parts::Parts;
use crate::Result;

/// A word is renewed at least so many times in a pass over the text, on average.
const RENEWALS: u64 = 8;
/// The most occurrences between two renewals, on average.
const LONGEST_PERIOD: u64 = 16;

#[derive(Clone, Copy)]
pub(super) struct Whole {
    row: u32,
    /// One less than the period, which is a power of two.
    mask: u32,
    /// The share of its change that a renewal keeps. Words with n-grams in common make the same corrections unaware
    /// of each other, and in full their sum would overshoot.
    pub damping: f32,
}

impl Whole {
    /// Whether an occurrence at this position of a chunk renews the vector.
    #[inline(always)]
    pub fn is_due(self, position: usize) -> bool {
        position as u32 & self.mask == 0
    }
}

pub(super) struct Wholes {
    /// For each word, its whole vector if it has one.
    pub of: Vec<Option<Whole>>,
    weights: Weights,
}

impl Wholes {
    pub fn new(parts: &Parts, dimension: usize) -> Result<Self> {
        let mut rows = 0;
        let whole = |word: usize| {
            let period = (parts.counts[word] / RENEWALS).min(LONGEST_PERIOD);
            (period > 1 && parts.of(word).len() > 1).then(|| {
                rows += 2;
                let period = 1u32 << period.ilog2();
                Whole { row: rows - 2, mask: period - 1, damping: (period as f32).sqrt().sqrt().recip() }
            })
        };
        let of = (0..parts.words()).map(whole).collect();
        Ok(Self { of, weights: Weights::zeros(rows.max(1) as usize, dimension)? })
    }

    /// The vector as it is, and as it was when it was last renewed.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, whole: Whole) -> [Row<'_, S>; 2] {
        [self.weights.row::<S>(whole.row), self.weights.row::<S>(whole.row + 1)]
    }
}
