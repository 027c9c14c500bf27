//! How much likelier each word or stem is in a sentence's translation than in any sentence.

use super::hints::{Hint, KINDS};
use super::lessons::Lessons;
use super::text::Text;

/// The weight of the hints against the links, in sentence pairs.
const HINT_WEIGHT: f32 = 2.0;
/// The links with which each kind of hint is first trusted as it stands, and the most trust that it can earn.
const TRUSTED_LINKS: f32 = 20.0;
const MOST_TRUST: f32 = 1.25;
/// The share of the true links that the aligner is sure of.
const LINKED_SHARE: f32 = 2.0 / 3.0;
/// Weaker ties cost more time than they are worth.
const LEAST_TIE: f32 = 0.04;
/// Even the best known word is sometimes left out of a translation.
const KEPT: f32 = 0.9;

/// A source and a target key, and how often they are linked over the geometric mean of their frequencies.
pub(super) type Tie = ([u32; 2], f32);

/// The table as one language sees it.
pub(super) struct Table {
    starts: Vec<usize>,
    lifts: Vec<(u32, f32)>,
    /// For each term, the chance that nothing known accounts for it in a translation.
    pub unexplained: Vec<f32>,
}

impl Table {
    pub fn both(texts: &[Text; 2], hints: &[Hint], lessons: &Lessons) -> [Self; 2] {
        let mut ties = hinted(texts, hints, lessons);

        ties.iter_mut().for_each(|tie| tie.1 *= HINT_WEIGHT);
        // One link of each pair of keys is left out, so that no sentence pair can vouch for itself.
        ties.extend(
            lessons.links.iter().filter(|link| link.1 > 1.0).map(|&(keys, count)| (keys, count - 1.0)),
        );
        merge(&mut ties, |sum, more| sum + more);
        for (keys, tie) in &mut ties {
            let seen = [0, 1].map(|side| (lessons.seen(side, keys[side]) - 1.0).max(0.0) + HINT_WEIGHT);
            *tie /= (seen[0] * seen[1]).sqrt();
        }

        ties.retain(|tie| tie.1 >= LEAST_TIE);
        limit(texts, &mut ties);
        let explained = explained(texts, &ties);
        [0, 1].map(|side| {
            ties.sort_unstable_by_key(|(keys, _)| (keys[side], keys[1 - side]));
            let mut starts = vec![0; texts[side].shares.len() + 1];
            ties.iter().for_each(|(keys, _)| starts[keys[side] as usize + 1] += 1);
            (1..starts.len()).for_each(|key| starts[key] += starts[key - 1]);
            // A word and its stem have half of the say each.
            let lift = |&(keys, tie): &Tie| {
                let [source, target] = shares(texts, keys);
                (keys[1 - side], 0.5 * KEPT * tie / (source * target).sqrt())
            };
            let unexplained = (texts[side].stems.iter().zip(&explained[side]))
                .map(|(&stem, word)| 1.0 - 0.5 * KEPT * (word + explained[side][stem as usize]));
            Self { starts, lifts: ties.iter().map(lift).collect(), unexplained: unexplained.collect() }
        })
    }

    /// The foreign keys that a key makes likelier, and how many times.
    pub fn lifts(&self, key: u32) -> &[(u32, f32)] {
        &self.lifts[self.starts[key as usize]..self.starts[key as usize + 1]]
    }
}

/// Leaves one tie for each pair of keys.
pub(super) fn merge(ties: &mut Vec<Tie>, join: impl Fn(f32, f32) -> f32) {
    ties.sort_by_key(|&([source, target], _)| u64::from(source) << 32 | u64::from(target));
    ties.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 = join(kept.1, next.1);
        }
        is_same
    });
}

fn shares(texts: &[Text; 2], keys: [u32; 2]) -> [f32; 2] {
    [0, 1].map(|side| texts[side].shares[keys[side] as usize])
}

/// The ties of words and of stems that the hints suggest, each kind trusted as far as the links bear it out.
fn hinted(texts: &[Text; 2], hints: &[Hint], lessons: &Lessons) -> Vec<Tie> {
    let mut records = [[TRUSTED_LINKS; 2]; KINDS];
    for hint in hints {
        let shares = shares(texts, hint.terms);
        let rarer = usize::from(shares[1] < shares[0]);
        let [linked, expected] = &mut records[hint.kind as usize];
        let chances = hint.chance * lessons.seen(rarer, hint.terms[rarer]);
        if chances > 0.0 {
            *linked += lessons.linked(hint.terms);
            *expected += chances;
        }
    }
    let trust = records.map(|[linked, expected]| (linked / expected / LINKED_SHARE).min(MOST_TRUST));
    let tie = |hint: &Hint| {
        let [source, target] = shares(texts, hint.terms);
        (
            hint.terms,
            trust[hint.kind as usize] * hint.chance * (source.min(target) / source.max(target)).sqrt(),
        )
    };
    let mut ties: Vec<Tie> = hints.iter().map(tie).collect();
    merge(&mut ties, |one, other| one + other - one * other);
    limit(texts, &mut ties);
    let of_stems = |&(terms, tie): &Tie| {
        let stems = [0, 1].map(|side| texts[side].stems[terms[side] as usize]);
        let [part, whole] = [terms, stems].map(|keys| shares(texts, keys));
        (stems, tie * (part[0] / whole[0] * part[1] / whole[1]).sqrt())
    };
    let stems: Vec<Tie> = ties.iter().map(of_stems).collect();
    ties.extend(stems);
    ties
}

/// The share of each key's occurrences that the ties account for.
fn explained(texts: &[Text; 2], ties: &[Tie]) -> [Vec<f32>; 2] {
    let mut sums = texts.each_ref().map(|text| vec![0.0; text.shares.len()]);
    for &(keys, tie) in ties {
        let [source, target] = shares(texts, keys);
        let ratio = (target / source).sqrt();
        sums[0][keys[0] as usize] += tie * ratio;
        sums[1][keys[1] as usize] += tie / ratio;
    }
    sums
}

/// Weakens the ties of the keys that would be linked more often than they occur.
fn limit(texts: &[Text; 2], ties: &mut [Tie]) {
    let sums = explained(texts, ties);
    for (keys, tie) in ties {
        *tie /= sums[0][keys[0] as usize].max(sums[1][keys[1] as usize]).max(1.0);
    }
}
