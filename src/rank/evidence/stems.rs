//! The support that a candidate gets from others with its stem, and a base form from those that extend it.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows};
use crate::rank::Traits;

pub(super) const KIND: Kind = Kind {
    name: "stems",
    features: &["support", "extensions"],
    fit: |_, _| Ok(Some(Arc::new(Stems))),
    read: |_| Ok(Arc::new(Stems)),
};

struct Stems;

/// Whether `shared` letters make a stem of words of these lengths.
pub(super) fn is_stem(shared: usize, lengths: [usize; 2]) -> bool {
    shared >= 3 && 10 * shared >= 7 * lengths[0].min(lengths[1])
}

/// The two features of each candidate, where `are_related` tells forms of one word.
pub(super) fn support(
    candidates: &Candidates,
    are_related: impl Fn(&Traits, &Traits) -> bool,
) -> impl Iterator<Item = [f32; 2]> {
    let Candidates { words, shares, .. } = candidates;
    let mut sums = vec![[0.0; 2]; words.len()];
    for first in 0..words.len() {
        for second in (first + 1..words.len()).filter(|&second| are_related(words[first], words[second])) {
            for (own, other) in [(first, second), (second, first)] {
                sums[own][0] += shares[other];
                sums[own][1] +=
                    if words[other].lower.starts_with(&words[own].lower) { shares[other] } else { 0.0 };
            }
        }
    }
    sums.into_iter()
        .zip(shares)
        .map(|([family, extensions], share)| [(family / (share + 0.01)).ln_1p(), extensions])
}

impl Evidence for Stems {
    fn describe(&self, _: &Query, candidates: &Candidates, out: &mut Rows) {
        out.fill(support(candidates, |a, b| {
            let shared = || a.lower.chars().zip(b.lower.chars()).take_while(|(a, b)| a == b).count();
            a.beginnings[1] == b.beginnings[1] && is_stem(shared(), [a.length, b.length])
        }));
    }
}
