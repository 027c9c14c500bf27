//! What ClassyMap's classifier knows about a pair. Spellings are compared after romanisation.

use rapidfuzz::distance::{jaro, levenshtein};

use crate::algebra::{Matrix, MatrixView, dot};
use crate::align::pairs::Pair;
use crate::align::working::both;
use crate::transform::{Step, Transform};
use crate::{Context, Result};

/// The principal coordinates of each word, and the frequent words that they are fitted to.
const COORDINATES: usize = 10;
const SAMPLE: usize = 4_000;

pub(super) struct Features<'a> {
    letters: &'a [Vec<Vec<u8>>; 2],
    mapped: [MatrixView<'a>; 2],
    coordinates: [Matrix; 2],
}

impl<'a> Features<'a> {
    pub fn new(
        letters: &'a [Vec<Vec<u8>>; 2],
        mapped: [MatrixView<'a>; 2],
        context: &Context,
    ) -> Result<Self> {
        let coordinates = both(|side| {
            let step = Step::Pca(COORDINATES.min(mapped[side].dimension()));
            Transform::fit(&[step], mapped[side].top(SAMPLE), context)?.apply_unchecked(mapped[side], context)
        })?;
        Ok(Self { letters, mapped, coordinates })
    }

    /// A row per pair.
    pub fn of(&self, pairs: &[Pair], context: &Context) -> Result<Matrix> {
        const OTHERS: usize = 12;
        Matrix::from_fn(
            pairs.len(),
            OTHERS + 2 * self.coordinates[0].dimension(),
            context,
            |row, features| {
                let rows = [0, 1].map(|side| pairs[row].row(side));
                let [a, b] = [0, 1].map(|side| &self.letters[side][rows[side]][..]);
                let edits = levenshtein::distance(a.iter().copied(), b.iter().copied()) as f32;
                let share = 2.0 * edits / (a.len() + b.len()).max(1) as f32;
                let rank = |side: usize| rows[side] as f32 / self.mapped[side].rows() as f32;
                let others: [f32; OTHERS] = [
                    edits,
                    jaro::distance(a.iter().copied(), b.iter().copied()) as f32,
                    share,
                    edits.ln_1p(),
                    share + edits.ln_1p(),
                    dot(self.mapped[0].row(rows[0]), self.mapped[1].row(rows[1])),
                    overlap(a, b, 2),
                    overlap(a, b, 3),
                    overlap(a, b, 4),
                    overlap(a, b, 5),
                    rank(0),
                    rank(1),
                ];
                let coordinates = (0..2).flat_map(|side| self.coordinates[side].row(rows[side]));
                features
                    .iter_mut()
                    .zip(others.iter().chain(coordinates))
                    .for_each(|(slot, value)| *slot = *value);
            },
        )
    }
}

/// The share of both words' runs of `length` letters that the other has too.
fn overlap(a: &[u8], b: &[u8], length: usize) -> f32 {
    let shared = a.windows(length).filter(|run| b.windows(length).any(|other| other == *run)).count();
    2.0 * shared as f32 / (a.windows(length).len() + b.windows(length).len()).max(1) as f32
}

/// The `count` candidates that are fewest edits from `word`.
pub(super) fn spelt_alike(word: &[u8], candidates: &[Vec<u8>], count: usize) -> Vec<u32> {
    let comparator = levenshtein::BatchComparator::new(word.iter().copied());
    let mut edits: Vec<(usize, u32)> = candidates
        .iter()
        .zip(0..)
        .map(|(other, row)| (comparator.distance(other.iter().copied()), row))
        .collect();
    if edits.len() > count {
        edits.select_nth_unstable(count);
        edits.truncate(count);
    }
    edits.sort_unstable();
    edits.into_iter().map(|(_, row)| row).collect()
}
