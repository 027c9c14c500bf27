//! The links worth a decision, each described by both directions' beliefs in it and its neighbours.

use super::bitext::Pair;
use super::grid::Grid;
use super::log2;
use super::network::FEATURES;
use super::stems::{STEMS, WORDS};
use super::train::{Model, Workspace};

/// Cells around the sentences, so that every link has neighbours.
const BORDER: usize = 2;
/// The least belief, summed over both directions, that makes a candidate.
const DOUBTFUL: f32 = 0.04;
/// Beside a link that is this sure, a word without one may belong to the same phrase.
const SURE: f32 = 0.4;
/// That link counts for this much if it is two words away.
const SECOND_NEIGHBOR: f32 = 0.6;
/// A word is without a link while its highest belief is below this.
const LINKED: f32 = 0.8;
/// Most beliefs are below this, and are left out of a word's sum to save time.
const NEGLIGIBLE: f32 = 0.002;
/// What is added to a posterior before its logarithm is taken, and to a belief before it divides.
const POSTERIOR_FLOOR: f32 = 1e-4;
const BELIEF_FLOOR: f32 = 0.01;
/// The bits of odds, and of a word's length, that make a feature 1.
const ODDS_UNIT: f32 = 8.0;
const LENGTH_UNIT: f32 = 3.0;
/// The classifier is fitted on short texts, so it is shown no greater odds than those have, in bits.
const MOST_BITS: f32 = 13.0;

/// The features are those of the source word, those of the target word, and those of both.
const SIDE_FEATURES: usize = 24;
/// Each of the three lists starts with pairs of features, of what lies before and what lies after.
const PAIRS: [usize; 3] = [5, 5, 3];
const LEANING: usize = 2 * PAIRS[0];
/// The geometric mean of both directions' posteriors.
pub const AGREEMENT: usize = 2 * SIDE_FEATURES + 2 * PAIRS[2];

/// Makes the features those of the same link with the languages swapped.
pub fn swap(features: &mut [f32; FEATURES]) {
    let (source, rest) = features.split_at_mut(SIDE_FEATURES);
    let (target, shared) = rest.split_at_mut(SIDE_FEATURES);
    source.swap_with_slice(target);
    shared.swap(0, 1);
}

/// Makes them those of the same link in languages that put everything in the opposite order.
pub fn mirror(features: &mut [f32; FEATURES]) {
    for (list, pairs) in features.chunks_mut(SIDE_FEATURES).zip(PAIRS) {
        list[..2 * pairs].chunks_mut(2).for_each(<[f32]>::reverse);
    }
    [LEANING, SIDE_FEATURES + LEANING].into_iter().for_each(|leaning| features[leaning] *= -1.0);
}

/// A word in its sentence. Each number is scaled to about [0, 1].
#[derive(Clone, Copy, Default)]
struct Traits {
    /// The highest belief in one of its links, and the sum.
    best: f32,
    sum: f32,
    rarity: f32,
    /// The links that such words usually have.
    rate: f32,
    is_mark: f32,
    length: f32,
    /// 1 if its stem has no link elsewhere.
    novelty: f32,
    leaning: f32,
}

#[derive(Default)]
pub(super) struct Candidates {
    /// The mean of both directions' posteriors, within a border.
    belief: Grid,
    words: [Vec<Traits>; 2],
}

impl Candidates {
    /// Hands `visit` each candidate's positions and features.
    #[inline(always)]
    pub fn for_each(
        &mut self,
        pair: Pair,
        model: &Model,
        space: &Workspace,
        mut visit: impl FnMut([usize; 2], &[f32; FEATURES]),
    ) {
        let lengths = pair.map(<[_]>::len);
        if lengths.contains(&0) {
            return;
        }
        let (posteriors, odds) = (&space.posteriors, &space.odds);
        self.belief.reset(lengths[0] + 2 * BORDER, lengths[1] + 2 * BORDER);
        for side in 0..2 {
            let margin = &odds.margins[WORDS][side];
            self.words[side].clear();
            self.words[side].resize(lengths[side] + 2 * BORDER, Traits::default());
            for (at, word) in pair[side].iter().enumerate() {
                let term = word.number();
                self.words[side][at + BORDER] = Traits {
                    rarity: log2(margin.rarities[at]).min(MOST_BITS) / ODDS_UNIT,
                    rate: model.habits[side].rates[model.text.classes[side][term] as usize],
                    is_mark: f32::from(!model.text.bitext.terms[side].list[term].is_word),
                    length: log2(1.0 + model.text.hints.spellings[side][term].roman.len() as f32)
                        / LENGTH_UNIT,
                    novelty: 1.0 / (1.0 + odds.margins[STEMS][side].totals[at]).sqrt(),
                    leaning: model.text.leanings[side][term],
                    ..Traits::default()
                };
            }
        }
        let [forward, backward] = posteriors;
        for i in 0..lengths[0] {
            for (j, (forward, backward)) in forward[i].iter().zip(&backward[i]).take(lengths[1]).enumerate() {
                let belief = (forward + backward) / 2.0;
                self.belief[i + BORDER][j + BORDER] = belief;
                if belief > NEGLIGIBLE {
                    for (side, at) in [(0, i), (1, j)] {
                        let word = &mut self.words[side][at + BORDER];
                        (word.best, word.sum) = (word.best.max(belief), word.sum + belief);
                    }
                }
            }
        }
        for i in 0..lengths[0] {
            let is_loose = |side: usize, at: usize| self.words[side][at + BORDER].best < LINKED;
            let rows = [
                &self.belief[i],
                &self.belief[i + 1],
                &self.belief[i + 2],
                &self.belief[i + 3],
                &self.belief[i + 4],
            ];
            let is_source_loose = is_loose(0, i);
            for j in 0..lengths[1] {
                let (row, at) = (rows[BORDER], j + BORDER);
                let beside = [
                    rows[1][at].max(rows[3][at]).max(SECOND_NEIGHBOR * rows[0][at].max(rows[4][at])),
                    row[at - 1].max(row[at + 1]).max(SECOND_NEIGHBOR * row[at - 2].max(row[at + 2])),
                ];
                if (2.0 * row[at] > DOUBTFUL)
                    | (is_source_loose & (beside[0] > SURE))
                    | (is_loose(1, j) & (beside[1] > SURE))
                {
                    visit([i, j], &self.describe([i, j], pair, space));
                }
            }
        }
    }

    #[inline(always)]
    fn describe(&self, [i, j]: [usize; 2], pair: Pair, space: &Workspace) -> [f32; FEATURES] {
        let (posteriors, odds) = (&space.posteriors, &space.odds);
        let near = |down: isize, right: isize| {
            self.belief[(i + BORDER).wrapping_add_signed(down)][(j + BORDER).wrapping_add_signed(right)]
        };
        let mut features = [0.0; FEATURES];
        for (side, at) in [(0, i), (1, j)] {
            let along = |steps: isize, across: isize| {
                if side == 0 { near(steps, across) } else { near(across, steps) }
            };
            let [before, word, after] =
                [&self.words[side][at + 1], &self.words[side][at + 2], &self.words[side][at + 3]];
            let posterior = posteriors[side][i][j];
            let own: [f32; SIDE_FEATURES] = [
                along(-1, 0),
                along(1, 0),
                along(-2, 0),
                along(2, 0),
                along(-2, -1),
                along(2, 1),
                before.best,
                after.best,
                before.rarity,
                after.rarity,
                word.leaning,
                along(-2, 1) + along(2, -1),
                word.best,
                word.sum,
                word.rarity,
                word.rate,
                word.is_mark,
                word.length,
                word.novelty,
                posterior,
                log2(posterior + POSTERIOR_FLOOR) / ODDS_UNIT,
                log2(odds.of[side][i][j]).clamp(-MOST_BITS / 2.0, MOST_BITS) / ODDS_UNIT,
                (odds.count(WORDS, i, j) / (odds.margins[WORDS][side].totals[at] + 1.0)).sqrt(),
                (along(-1, 0) - along(1, 0) + along(-2, 0) - along(2, 0)) * word.leaning,
            ];
            features[side * SIDE_FEATURES..][..SIDE_FEATURES].copy_from_slice(&own);
        }
        let place = |side: usize, at: usize| (at as f32 + 0.5) / pair[side].len() as f32;
        let gap = |a: f32, b: f32| (a - b).abs();
        let words = [&self.words[0][i + BORDER], &self.words[1][j + BORDER]];
        let shared: [f32; FEATURES - 2 * SIDE_FEATURES] = [
            near(-1, 1),
            near(1, -1),
            near(-1, -1),
            near(1, 1),
            near(-2, -2),
            near(2, 2),
            (posteriors[0][i][j] * posteriors[1][i][j]).sqrt(),
            1.0,
            odds.alike[i][j].max(odds.known[i][j].sqrt()),
            gap(place(0, i), place(1, j)),
            gap(words[0].rarity, words[1].rarity),
            gap(words[0].length, words[1].length),
            gap(words[0].is_mark, words[1].is_mark),
            f32::from(pair[0][i].is_capital() != pair[1][j].is_capital() && i > 0 && j > 0),
            1.0 / (1.0 + odds.count(STEMS, i, j)),
            near(0, 0) / (words[0].best.max(words[1].best) + BELIEF_FLOOR),
        ];
        features[2 * SIDE_FEATURES..].copy_from_slice(&shared);
        features
    }
}
