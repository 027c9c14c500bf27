//! What speaks for a link before anything is counted: like spelling, and known translations.

use super::bitext::{Pair, Terms};
use super::counts::{Counts, Link, UNIT};
use crate::text::spelling::Spelling;

/// Words that have less of their letters in common are not alike.
pub(super) const LEAST_LIKENESS: f32 = 0.45;

/// The chance that two terms translate each other, from outside the text.
#[derive(Clone, Copy)]
pub(crate) struct Prior {
    pub terms: [usize; 2],
    pub chance: f32,
}

pub(super) struct Hints<'a> {
    terms: &'a [Terms; 2],
    pub spellings: [Vec<Spelling>; 2],
    /// Each term's pairs of neighbouring letters and consonants, hashed to bits.
    signatures: [Vec<[u64; 2]>; 2],
    priors: Counts,
}

impl<'a> Hints<'a> {
    /// Of several priors for one pair, the highest counts.
    pub fn new(terms: &'a [Terms; 2], priors: &[Prior]) -> Self {
        let spell =
            |terms: &Terms| terms.list.iter().map(|term| Spelling::of(&term.folded)).collect::<Vec<_>>();
        let spellings = terms.each_ref().map(spell);
        let sign = |spelling: &Spelling| [signature(&spelling.roman), signature(&spelling.skeleton)];
        let signatures = spellings.each_ref().map(|all| all.iter().map(sign).collect());
        let mut sorted = priors.to_vec();
        sorted.sort_unstable_by(|a, b| a.terms.cmp(&b.terms).then(b.chance.total_cmp(&a.chance)));
        sorted.dedup_by_key(|prior| prior.terms);
        let mut priors = Counts::new(terms.each_ref().map(|terms| terms.list.len()));
        for Prior { terms, chance } in sorted {
            priors.add(terms.map(|term| term as u32), Link::new(0, 0, chance).count());
        }
        Self { terms, spellings, signatures, priors }
    }

    /// The words that are spelt alike, weighted by how much.
    #[inline(always)]
    pub fn alike(&self, [sources, targets]: Pair) -> Vec<Link> {
        let signatures: Vec<_> = targets.iter().map(|word| self.signatures[1][word.number()]).collect();
        let mut links = Vec::new();
        for (i, source) in sources.iter().enumerate() {
            let own = self.signatures[0][source.number()];
            for (j, other) in signatures.iter().enumerate() {
                let overlaps = |kind: usize| {
                    let shared = (own[kind] & other[kind]).count_ones();
                    5 * shared >= own[kind].count_ones() + other[kind].count_ones()
                };
                if overlaps(0) | overlaps(1) {
                    let likeness = self.likeness([source.number(), targets[j].number()]);
                    links.extend((likeness > LEAST_LIKENESS).then(|| Link::new(i, j, likeness)));
                }
            }
        }
        links
    }

    fn likeness(&self, [source, target]: [usize; 2]) -> f32 {
        let (own, other) = (&self.spellings[0][source], &self.spellings[1][target]);
        let terms = [&self.terms[0].list[source], &self.terms[1].list[target]];
        let is_spelt = |word: &Spelling| word.roman.iter().any(u8::is_ascii_alphabetic);
        if !is_spelt(own) || !is_spelt(other) {
            let is_same_number = !own.roman.is_empty() && own.roman == other.roman;
            return f32::from(is_same_number || terms[0].folded == terms[1].folded);
        }
        likeness(own, other)
    }

    /// The words that are known to translate each other, weighted by the chance.
    pub fn known(&self, [sources, targets]: Pair) -> Vec<Link> {
        let keys: Vec<u32> = targets.iter().map(|word| word.number() as u32).collect();
        let (mut links, mut counts) = (Vec::new(), vec![0; keys.len()]);
        for (i, source) in
            sources.iter().enumerate().filter(|(_, word)| self.priors.totals[0][word.number()] > 0)
        {
            self.priors.rows[source.number()].look_up(&keys, &mut counts);
            let found = counts.iter().enumerate().filter(|&(_, &count)| count > 0);
            links.extend(found.map(|(j, &count)| Link::new(i, j, count as f32 / UNIT as f32)));
        }
        links
    }
}

/// The share of their letters and consonants that two words have in common.
pub(crate) fn likeness(own: &Spelling, other: &Spelling) -> f32 {
    // Short words are often alike by chance.
    let share = |a: &[u8], b: &[u8]| (2 * shared_letters(a, b)) as f32 / (a.len() + b.len() + 2) as f32;
    (2.0 * share(&own.roman, &other.roman) + share(&own.skeleton, &other.skeleton)) / 3.0
}

fn shared_letters(a: &[u8], b: &[u8]) -> usize {
    rapidfuzz::distance::lcs_seq::similarity(a.iter().copied(), b.iter().copied())
}

fn signature(letters: &[u8]) -> u64 {
    let bit = |(&first, &second): (&u8, &u8)| {
        1 << (u32::from_le_bytes([first, second, 0, 0]).wrapping_mul(0x9e37_79b1) >> 26)
    };
    [&0].into_iter().chain(letters).zip(letters.iter().chain([&0])).map(bit).fold(0, |all, bit| all | bit)
}
