//! The random choices of training: which words are kept, and which serve as negatives.

use rand::{Rng, RngExt};

use super::kernel::GROUP;
use super::network::Exercise;
use super::tokens::{BREAK, Census};
use crate::random::Random;

/// Negatives are drawn in proportion to this power of their counts.
const NOISE_POWER: f64 = 0.75;

/// The neighbouring centres that are trained in one step.
pub(super) const TWINS: usize = 2;

/// A step's centres and negatives, which fill whole groups. The negatives are weighed to count as so many.
#[inline]
pub(super) fn outputs_per_step(negatives: usize) -> usize {
    (negatives + 1).next_multiple_of(GROUP)
}

/// For each step, the word of each of its centres, and then a `negative` for each of them in turn.
pub(super) fn outputs(
    centres: &[Centre],
    negatives: usize,
    mut negative: impl FnMut(u32) -> u32,
) -> Vec<u32> {
    let count = outputs_per_step(negatives);
    let mut outputs = Vec::with_capacity(centres.len().div_ceil(TWINS) * count);
    for twins in centres.chunks(TWINS) {
        let words: [u32; TWINS] = [twins[0].word, twins[twins.len() - 1].word];
        outputs.extend(words);
        outputs.extend((TWINS..count).map(|place| negative(words[place % TWINS])));
    }
    outputs
}

/// A probability as a bound on a random `u32`.
pub(super) fn threshold(probability: f64) -> u32 {
    (probability * f64::from(u32::MAX)) as u32
}

/// A word that was kept, with the positions of the first and last word of its window.
pub(super) struct Centre {
    pub word: u32,
    pub window: [u32; 2],
}

impl Centre {
    pub fn new(word: u32) -> Self {
        Self { word, window: [0; 2] }
    }

    /// The positions of its window, its own among them.
    #[inline]
    pub fn places(&self) -> std::ops::Range<usize> {
        self.window[0] as usize..self.window[1] as usize + 1
    }
}

/// Gives each centre from `first` on a window of random width among them. A word that is alone is dropped.
pub(super) fn end_line(centres: &mut Vec<Centre>, first: usize, window: usize, random: &mut Random) {
    let end = centres.len();
    if end == first + 1 {
        centres.pop();
    }
    let mut reach = 0;
    for (position, centre) in (first..).zip(&mut centres[first..]) {
        // Twins reach equally far, so that their windows hold nearly the same words.
        if position == first || position.is_multiple_of(TWINS) {
            reach = random.random_range(1..=window as u32) as usize;
        }
        let bounds = [position.saturating_sub(reach).max(first), (position + reach).min(end - 1)];
        centre.window = bounds.map(|bound| bound as u32);
    }
}

pub(super) struct Sampler {
    /// For each token, its row and the threshold under which it is kept.
    keeping: Vec<[u32; 2]>,
    /// Walker's alias table: for each word, the threshold under which it is drawn, and else which is.
    noise: Vec<[u32; 2]>,
}

impl Sampler {
    pub fn new(census: &Census, sample: f64) -> Self {
        let frequent = sample * census.counts.iter().sum::<u64>() as f64;
        let keep = |&count: &u64| {
            let ratio = if sample > 0.0 { frequent / count as f64 } else { 1.0 };
            threshold(ratio.sqrt() + ratio)
        };
        let keeping = census.rows.iter().map(|&row| [row, census.counts.get(row as usize).map_or(0, keep)]);
        Self { keeping: keeping.collect(), noise: alias_table(&census.counts) }
    }

    /// The rows of the tokens that are left when frequent words are thinned out.
    pub fn thinned(&self, tokens: &[u32], random: &mut Random) -> impl Iterator<Item = u32> {
        let entries = tokens.iter().map(|&token| self.keeping[token as usize]);
        entries.filter(|&[_, threshold]| random.next_u32() < threshold).map(|[word, _]| word)
    }

    /// The words of each line, thinned out, with their windows.
    pub fn centres(&self, tokens: &[u32], window: usize, random: &mut Random) -> Vec<Centre> {
        let mut centres = Vec::with_capacity(tokens.len());
        for line in tokens.split(|&token| token == BREAK) {
            let first = centres.len();
            centres.extend(self.thinned(line, random).map(Centre::new));
            end_line(&mut centres, first, window, random);
        }
        centres
    }

    /// Adds the words that the windows predict, and the negatives.
    pub fn exercise(&self, centres: Vec<Centre>, negatives: usize, random: &mut Random) -> Exercise {
        let outputs = outputs(&centres, negatives, |_| self.negative(random));
        (centres, outputs)
    }

    #[inline]
    pub fn negative(&self, random: &mut Random) -> u32 {
        let bits = random.next_u64();
        let word = ((bits >> 32) * self.noise.len() as u64) >> 32;
        let [threshold, alias] = self.noise[word as usize];
        std::hint::select_unpredictable((bits as u32) < threshold, word as u32, alias)
    }
}

fn alias_table(counts: &[u64]) -> Vec<[u32; 2]> {
    let mut shares: Vec<f64> = counts.iter().map(|&count| (count as f64).powf(NOISE_POWER)).collect();
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    shares.iter_mut().for_each(|share| *share /= mean);
    let mut table: Vec<[u32; 2]> = (0..shares.len() as u32).map(|word| [u32::MAX, word]).collect();
    let (mut short, mut ample): (Vec<_>, Vec<_>) = (0..shares.len()).partition(|&word| shares[word] < 1.0);
    while let (Some(word), Some(&donor)) = (short.pop(), ample.last()) {
        table[word] = [threshold(shares[word]), donor as u32];
        shares[donor] -= 1.0 - shares[word];
        if shares[donor] < 1.0 {
            short.extend(ample.pop());
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn negatives_follow_the_power_of_their_counts() {
        let sampler = Sampler { keeping: Vec::new(), noise: alias_table(&[256, 81, 16, 1]) };
        let (mut random, mut drawn) = (crate::random::seeded(0, 0), [0_u32; 4]);
        (0..100_000).for_each(|_| drawn[sampler.negative(&mut random) as usize] += 1);
        let expected = [64_000, 27_000, 8_000, 1_000];
        assert!(
            drawn.iter().zip(expected).all(|(drawn, expected)| drawn.abs_diff(expected) < 500),
            "{drawn:?}"
        );
    }
}
