//! What one language's vectors show of their own soundness, before any alignment.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::meaning::pieces;
use super::measures::{Tally, sample};
use crate::algebra::{MatrixView, add_scaled, centred, correlation, dot};
use crate::rank::log_rank;
use crate::similarity::csls::HUBNESS_WORDS;
use crate::similarity::{self, Precision, Searchable};
use crate::text::fold;
use crate::text::spelling::Spelling;
use crate::transform::Transform;
use crate::{Context, Result, Space, Vocabulary};

/// The most rows that a header or special tokens are likely to move the vectors by.
const MAX_SHIFT: isize = 4;
const FEWEST_RELATIVES: usize = 50;
/// With this many, chance stays three standard errors below the level for mixed-up words.
const AMPLE_RELATIVES: usize = 500;
/// The share of unrelated pairs that count as near.
const CHANCE: f32 = 0.05;

/// Whether words have their own vectors, told from relatives such as *walk* and *walked* being near.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Labels {
    Matching,
    /// A word's vector is this many rows after it.
    Shifted(isize),
    /// Relatives are no nearer than any two words: the words are mixed up, or made up.
    Unrelated,
    /// The same beyond doubt, and the words are a real language's.
    MixedUp,
    Unknown,
}

/// An order of rows other than the most frequent first.
#[derive(Clone, Copy)]
pub(super) enum Disorder {
    Alphabetical,
    Reversed,
    Random,
}

pub(super) struct Inspection {
    pub labels: Labels,
    pub disorder: Option<Disorder>,
    /// Whether nearly all of a word's neighbours share some of its spelling.
    pub follows_spelling: bool,
}

/// `frequent` holds the first rows of `space` after `normalization`.
pub(super) fn inspect(
    space: &Space,
    normalization: &Transform,
    frequent: MatrixView,
    context: &Context,
) -> Result<Inspection> {
    let labels = labels(space, normalization, context)?;
    // Made-up words have no frequency.
    let disorder = if labels == Labels::Matching { disorder(space.words(), frequent) } else { None };
    let follows_spelling = labels == Labels::Matching && follows_spelling(space.words(), frequent, context)?;
    Ok(Inspection { labels, disorder, follows_spelling })
}

fn follows_spelling(words: &Vocabulary, vectors: MatrixView, context: &Context) -> Result<bool> {
    const QUERIES: usize = 400;
    const NEIGHBORS: usize = 5;
    /// Sound subword vectors from little text reach 0.85.
    const NEARLY_ALL: f32 = 0.93;
    let step = vectors.rows().div_ceil(QUERIES);
    let queries = Searchable::new(vectors.gather((0..vectors.rows()).step_by(step))?, context)?;
    let rows = Searchable::new(vectors.to_matrix()?, context)?;
    let found =
        similarity::nearest(queries.operand(), rows.operand(), NEIGHBORS + 1, Precision::Estimated, context)?;
    let pieces_of = |row: usize| words.get(row).map(|word| pieces(&Spelling::of(word))).unwrap_or_default();
    let sharing = |apart: usize| {
        let shares = (0..found.len()).flat_map(|query| {
            let own = pieces_of(query * step);
            let neighbors = found.of((query + apart) % found.len()).iter().skip(1);
            neighbors.map(move |other| pieces_of(other.row as usize).iter().any(|piece| own.contains(piece)))
        });
        shares.collect::<Tally>().share()
    };
    let chance = sharing(found.len() / 2);
    Ok(sharing(0) - chance > NEARLY_ALL * (1.0 - chance))
}

fn labels(space: &Space, normalization: &Transform, context: &Context) -> Result<Labels> {
    let words = space.len().min(HUBNESS_WORDS);
    let near = |pairs: &[[usize; 2]], shift: isize| -> Result<Tally> {
        let pairs = sample(pairs);
        let moved = |row: &usize| row.saturating_add_signed(shift).min(space.len() - 1);
        let rows = space.vectors().gather(pairs.as_flattened().iter().map(moved))?;
        let rows = normalization.apply_unchecked(rows.view(), context)?;
        let cosines = |apart: usize| {
            let (rows, count) = (&rows, pairs.len());
            (0..count).map(move |at| dot(rows.row(2 * at), rows.row(2 * ((at + apart) % count) + 1)))
        };
        let mut unrelated: Vec<f32> = (1..5).flat_map(|fifth| cosines(fifth * pairs.len() / 5)).collect();
        unrelated.sort_by(|a, b| b.total_cmp(a));
        let threshold = unrelated[(CHANCE * unrelated.len() as f32) as usize];
        Ok(cosines(0).map(|cosine| cosine > threshold).collect())
    };
    let are_related = |near: Tally| near.share() > 3.0 * CHANCE + (near.trials as f32).sqrt().recip();

    let (mut labels, mut all) = (Labels::Unknown, Tally { hits: 0, trials: 0 });
    for backwards in [false, true] {
        let mut pairs = relatives(space.words(), words, backwards);
        if pairs.len() < FEWEST_RELATIVES {
            continue;
        }
        let found = near(&pairs, 0)?;
        all = Tally { hits: all.hits + found.hits, trials: all.trials + found.trials };
        match found {
            found if are_related(found) => labels = Labels::Matching,
            found if labels == Labels::Unknown && found.share() < 2.0 * CHANCE => labels = Labels::Unrelated,
            _ => {}
        }
        // A lost line moves only the rows after it. Relatives in adjacent rows would move together.
        for first in [0, words / 2, 3 * words / 4] {
            pairs.retain(|&[a, b]| a.min(b) >= first && a.abs_diff(b) > 4 * MAX_SHIFT as usize);
            if pairs.len() < FEWEST_RELATIVES {
                break;
            }
            let in_place = near(&pairs, 0)?;
            for shift in (1..=MAX_SHIFT).flat_map(|rows| [rows, -rows]).filter(|_| !are_related(in_place)) {
                let moved = near(&pairs, shift)?;
                if are_related(moved) && moved.hits > 2 * in_place.hits {
                    return Ok(Labels::Shifted(shift));
                }
            }
        }
        if labels == Labels::Matching {
            break;
        }
    }
    let is_beyond_doubt = all.trials >= AMPLE_RELATIVES && all.share() < 1.6 * CHANCE;
    let is_mixed_up = labels == Labels::Unrelated && is_beyond_doubt && are_real(space.words(), words);
    Ok(if is_mixed_up { Labels::MixedUp } else { labels })
}

/// Every language has common and rare letters, while codes and made-up words use theirs about evenly.
fn are_real(words: &Vocabulary, count: usize) -> bool {
    /// How much more often the letter at the ninth decile occurs than that at the first.
    const LEAST_SPREAD: usize = 7;
    let mut counts = HashMap::<char, usize>::new();
    let letters =
        words.iter().take(count).flat_map(|word| word.chars()).filter(|letter| letter.is_alphabetic());
    letters.for_each(|letter| *counts.entry(letter).or_default() += 1);
    let mut counts: Vec<usize> = counts.into_values().collect();
    counts.sort_unstable();
    !counts.is_empty() && counts[9 * counts.len() / 10] >= LEAST_SPREAD * counts[counts.len() / 10]
}

/// Pairs of rows whose words have the same first half, or last half if `backwards`.
fn relatives(words: &Vocabulary, count: usize, backwards: bool) -> Vec<[usize; 2]> {
    /// Three Latin letters, or one Chinese character.
    const FEWEST_BYTES: usize = 3;
    let letters = |word: &[u8]| if backwards { word.chars().rev().collect() } else { word.chars().collect() };
    let mut sorted: Vec<(Vec<char>, usize)> = words.iter().map(|word| letters(word)).zip(0..count).collect();
    sorted.retain(|(word, _)| !word.iter().any(|letter| letter.is_numeric()));
    sorted.sort_unstable();
    let are_relatives = |a: &[char], b: &[char]| {
        let shared = &a[..a.iter().zip(b).take_while(|(a, b)| a == b).count()];
        2 * shared.len() >= a.len().max(b.len())
            && shared.iter().map(|letter| letter.len_utf8()).sum::<usize>() >= FEWEST_BYTES
    };
    let adjacent = sorted.iter().zip(sorted.iter().skip(1));
    adjacent.filter(|(a, b)| are_relatives(&a.0, &b.0)).map(|(a, b)| [a.1, b.1]).collect()
}

/// Frequent words are short, and their vectors differ from rare words' in a common direction.
fn disorder(words: &Vocabulary, vectors: MatrixView) -> Option<Disorder> {
    /// With fewer words the signs are lost in noise, and the order hardly matters.
    const FEWEST_WORDS: usize = 1_000;
    /// Real lists in order have from 0.3 to 1 for the sum of both correlations.
    const LEAST_CORRELATION: f32 = 0.12;
    const STEPS: usize = 100;
    let count = vectors.rows();
    if count < FEWEST_WORDS {
        return None;
    }
    // Far apart, because words of equal frequency are often listed alphabetically.
    let stops: Vec<_> = words.iter().step_by(words.len() / STEPS).map(|word| fold(word)).collect();
    let rising = stops.windows(2).filter(|pair| pair[0] < pair[1]).count();
    if 10 * rising.max(stops.len() - 1 - rising) >= 9 * stops.len() {
        return Some(Disorder::Alphabetical);
    }

    let ranks = centred((0..count).map(log_rank));
    let by_length = correlation(words.iter().map(|word| word.chars().count() as f32).zip(ranks.clone()));
    let mut direction = vec![0.0; vectors.dimension()];
    (0..count).step_by(2).for_each(|row| add_scaled(&mut direction, ranks[row], vectors.row(row)));
    let by_vector =
        correlation((1..count).step_by(2).map(|row| (dot(&direction, vectors.row(row)), ranks[row])));
    if by_length < -LEAST_CORRELATION {
        return Some(Disorder::Reversed);
    }
    (by_length + by_vector < LEAST_CORRELATION).then_some(Disorder::Random)
}
