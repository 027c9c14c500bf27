//! Made-up languages with the clusters, skewed spectrum and common direction of real embeddings.

use palama::{Lexicon, Matrix, Space, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

fn gaussian(random: &mut Random) -> f32 {
    (0..4).map(|_| random.random_range(-0.866..0.866f32)).sum()
}

/// Vectors in which each word is a noisy copy of an earlier one, so that clusters nest.
pub fn vectors(words: usize, dimension: usize, seed: u64) -> Matrix {
    let random = &mut Random::seed_from_u64(seed);
    let mut matrix = Matrix::zeros(words, dimension).unwrap();
    for word in 0..words {
        let parent = matrix.row(random.random_range(0..=word)).to_vec();
        for (axis, value) in matrix.row_mut(word).iter_mut().enumerate() {
            *value = 0.7 * parent[axis] + (0.1 + gaussian(random)) / (3.0 + axis as f32).powf(0.35);
        }
    }
    matrix
}

/// The word of a row: its digits in one of two alphabets that have no letter in common.
pub fn word(language: usize, row: usize) -> String {
    let alphabet = [b"bdgjlmaeio", b"kprstvnuyh"][language];
    // Scrambled per language, so that spelling does not give the translation away.
    let number = (row as u64 + 1) * [1_000_003, 7_368_787][language] % 99_999_989;
    number.to_string().bytes().map(|digit| char::from(alphabet[usize::from(digit - b'0')])).collect()
}

pub fn space(language: usize, vectors: Matrix) -> Space<'static> {
    Space::new(Vocabulary::new((0..vectors.rows()).map(|row| word(language, row))).unwrap(), vectors).unwrap()
}

/// The same vectors with `noise` added in proportion to their length, rotated into `dimension`
/// dimensions or more.
pub fn rotated(vectors: &Matrix, dimension: usize, noise: f32, seed: u64) -> Matrix {
    let random = &mut Random::seed_from_u64(seed);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let mirrors: Vec<Vec<f32>> =
        (0..dimension.min(64)).map(|_| (0..dimension).map(|_| gaussian(random)).collect()).collect();
    let mut output = Matrix::zeros(vectors.rows(), dimension).unwrap();
    for (row, original) in output.iter_mut().zip(vectors.view().iter()) {
        let spread = noise * (dot(original, original) / original.len() as f32).sqrt();
        row.iter_mut()
            .zip(original)
            .for_each(|(value, original)| *value = original + spread * gaussian(random));
        for mirror in &mirrors {
            let factor = 2.0 * dot(row, mirror) / dot(mirror, mirror);
            row.iter_mut().zip(mirror).for_each(|(value, mirror)| *value -= factor * mirror);
        }
    }
    output
}

/// Two languages in which each row translates the same row of the other.
pub fn pair(words: usize, dimension: usize, noise: f32) -> [Space<'static>; 2] {
    let source = vectors(words, dimension, 1);
    let target = rotated(&source, dimension, noise, 2);
    [space(0, source), space(1, target)]
}

/// The true translations of these rows.
pub fn dictionary(rows: impl Iterator<Item = usize>) -> Lexicon {
    rows.map(|row| (word(0, row), word(1, row))).collect()
}
