//! Telling function words from the vectors alone.
//!
//! They keep company with every topic, so their vectors lie together, around those of the most frequent words.

use crate::Space;
use crate::algebra::{add_scaled, dot, norm, reciprocal};
use crate::text::spelling::is_alphabetic;

/// The words that are looked at.
const WORDS: usize = 3_000;
/// The first of them mark the middle of the function words, and then those nearest to that middle do.
const SEEDS: [usize; 3] = [30, 60, 60];
/// Among fewer words, the seeds would be much of the vocabulary.
const FEWEST_WORDS: usize = 600;
/// What a word loses each time its rank grows by a factor of e.
const RARITY: f32 = 0.13;

/// How much each of the most frequent words is like a function word. About a hundred are above 0.
pub(crate) fn function_scores(space: &Space) -> Vec<f32> {
    let count = space.len().min(WORDS);
    if count < FEWEST_WORDS {
        return Vec::new();
    }
    let vector = |row: usize| space.vectors().row(row);
    let factors: Vec<f32> = (0..count).map(|row| reciprocal(norm(vector(row)))).collect();
    let mean = |rows: &[usize]| {
        let mut sum = vec![0.0; space.dimension()];
        rows.iter().for_each(|&row| add_scaled(&mut sum, factors[row] / rows.len() as f32, vector(row)));
        sum
    };
    let is_word = |row: &usize| space.words().get(*row).is_some_and(|word| is_alphabetic(word));
    let mut rows: Vec<usize> = (0..count).filter(is_word).collect();
    let (centre, mut scores) = (mean(&rows), vec![0.0; count]);
    for seeds in SEEDS {
        let mut direction = mean(&rows[..seeds.min(rows.len())]);
        add_scaled(&mut direction, -1.0, &centre);
        let (origin, scale) = (dot(&centre, &direction), reciprocal(dot(&direction, &direction)));
        for (row, score) in scores.iter_mut().enumerate() {
            let along = (dot(vector(row), &direction) * factors[row] - origin) * scale;
            *score = along - RARITY * (row as f32).ln_1p();
        }
        rows.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    }
    scores
}

/// A word's score, lowered where its translation is surely less of a function word: a text's own topic, such as
/// `government` in the news, is everywhere too, but seldom so in both languages.
pub(crate) fn function_score(scores: [&[f32]; 2], row: usize, translation: Option<crate::Match>) -> f32 {
    const LEAST: f32 = -1.0;
    let score = |side: usize, row: usize| scores[side].get(row).map_or(LEAST, |score| score.max(LEAST));
    let own = score(0, row);
    let lead = translation.map_or(0.0, |found| found.score * (own - score(1, found.row as usize)).max(0.0));
    own - 0.5 * lead
}

/// The least [`function_score`] of a function word.
pub(crate) const FUNCTION_WORD: f32 = -0.2;
