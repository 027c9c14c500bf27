//! How sure an accuracy is, and how it varies with word frequency.

use serde::Serialize;

use super::WordResult;

/// The frequency ranks at which the bands end, before the last, open one.
const BAND_ENDS: [usize; 7] = [500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000];

/// The results of the test words within a range of frequency ranks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// The first and the last rank, counted from 1.
    pub ranks: [usize; 2],
    /// The covered test words among them.
    pub covered: usize,
    /// The share of those whose first translation is right.
    pub p_at_1: f64,
    /// Its 95% confidence interval.
    pub p_at_1_interval: [f64; 2],
}

/// The share of words with a right translation among their first `k`.
pub(super) fn precision(ranks: &[Option<usize>], k: usize) -> f64 {
    ranks.iter().flatten().filter(|&&rank| rank <= k).count() as f64 / ranks.len() as f64
}

/// Wilson's 95% interval, which stays sound for few words and for shares near 0 or 1.
pub(crate) fn interval(share: f64, words: usize) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let (words, extra) = (words as f64, Z * Z);
    let reach = Z * (words * share * (1.0 - share) + extra / 4.0).sqrt();
    [-reach, reach].map(|reach| ((words * share + extra / 2.0 + reach) / (words + extra)).clamp(0.0, 1.0))
}

/// The bands that hold a test word. `results` are in frequency order.
pub(super) fn bands(results: &[WordResult], vocabulary: usize) -> Vec<Band> {
    let band_of = |result: &WordResult| BAND_ENDS.partition_point(|&end| end <= result.source);
    let describe = |results: &[WordResult]| {
        let ranks: Vec<_> = results.iter().map(|result| result.rank).collect();
        let (band, p_at_1) = (band_of(&results[0]), precision(&ranks, 1));
        let first = BAND_ENDS[..band].last().map_or(1, |end| end + 1);
        let last = BAND_ENDS.get(band).map_or(vocabulary, |&end| end.min(vocabulary));
        Band {
            ranks: [first, last],
            covered: results.len(),
            p_at_1,
            p_at_1_interval: interval(p_at_1, results.len()),
        }
    };
    results.chunk_by(|a, b| band_of(a) == band_of(b)).map(describe).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let [low, high] = super::interval(0.5, 100);
        assert!((low - 0.403_83).abs() < 1e-5 && (high - 0.596_17).abs() < 1e-5);
    }
}
