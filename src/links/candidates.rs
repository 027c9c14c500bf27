//! The links worth a decision, each described by both directions' beliefs in it and its neighbours.

use super::bitext::Pair;
use super::grid::Grid;
use super::log2;
use super::network::FEATURES;
use super::stems::LEVELS;
use super::train::{Model, Workspace};

/// Cells around the sentences, so that every link has neighbours.
const BORDER: usize = 2;
/// The least belief, summed over both directions, that makes a candidate.
const DOUBTFUL: f32 = 0.04;
/// Beside a link that is this sure, a word without one may belong to the same phrase.
const SURE: f32 = 0.4;
const TRAITS: usize = 8;

/// The features of one word of a link, which trade places when the languages do.
pub const SIDE_FEATURES: usize = 24;
/// The feature that is the geometric mean of both directions' posteriors.
pub(super) const AGREEMENT: usize = 2 * SIDE_FEATURES + 7;

#[derive(Default)]
pub(super) struct Candidates {
    /// The mean of both directions' posteriors, within a border.
    belief: Grid,
    words: [Vec<[f32; TRAITS]>; 2],
}

const BEST: usize = 0;
const SUM: usize = 1;
const RARITY: usize = 2;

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
            let margin = &odds.margins[LEVELS - 1][side];
            self.words[side].clear();
            self.words[side].resize(lengths[side] + 2 * BORDER, [0.0; TRAITS]);
            for (at, word) in pair[side].iter().enumerate() {
                let term = word.number();
                self.words[side][at + BORDER] = [
                    0.0,
                    0.0,
                    log2(margin.rarities[at]).min(13.0) / 8.0,
                    model.habits[side].rates[model.text.classes[side][term] as usize],
                    f32::from(!model.text.bitext.terms[side].list[term].is_word),
                    log2(1.0 + model.text.hints.spellings[side][term].roman.len() as f32) / 3.0,
                    1.0 / (1.0 + odds.margins[1][side].totals[at]).sqrt(),
                    model.text.leanings[side][term],
                ];
            }
        }
        for i in 0..lengths[0] {
            for j in 0..lengths[1] {
                let belief = (posteriors[0][i][j] + posteriors[1][i][j]) / 2.0;
                self.belief[i + BORDER][j + BORDER] = belief;
                if belief > 0.002 {
                    for (side, at) in [(0, i), (1, j)] {
                        let word = &mut self.words[side][at + BORDER];
                        (word[BEST], word[SUM]) = (word[BEST].max(belief), word[SUM] + belief);
                    }
                }
            }
        }
        for i in 0..lengths[0] {
            let is_loose = |side: usize, at: usize| self.words[side][at + BORDER][BEST] < 0.8;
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
                    rows[1][at].max(rows[3][at]).max(0.6 * rows[0][at].max(rows[4][at])),
                    row[at - 1].max(row[at + 1]).max(0.6 * row[at - 2].max(row[at + 2])),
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
                before[BEST],
                after[BEST],
                before[RARITY],
                after[RARITY],
                along(-2, 1) + along(2, -1),
                word[7],
                word[0],
                word[1],
                word[2],
                word[3],
                word[4],
                word[5],
                word[6],
                posterior,
                log2(posterior + 1e-4) / 8.0,
                log2(odds.of[side][i][j]) / 8.0,
                (odds.count(LEVELS - 1, i, j).max(0.0) / (odds.margins[LEVELS - 1][side].totals[at] + 1.0))
                    .sqrt(),
                (along(-1, 0) - along(1, 0) + along(-2, 0) - along(2, 0)) * word[7],
            ];
            features[side * SIDE_FEATURES..][..SIDE_FEATURES].copy_from_slice(&own);
        }
        let place = |side: usize, at: usize| (at as f32 + 0.5) / pair[side].len() as f32;
        let gap = |a: f32, b: f32| (a - b).abs();
        let words = [&self.words[0][i + BORDER], &self.words[1][j + BORDER]];
        let shared: [f32; FEATURES - 2 * SIDE_FEATURES] = [
            near(-1, -1),
            near(1, 1),
            near(-1, 1),
            near(1, -1),
            near(-2, -2),
            near(2, 2),
            1.0,
            (posteriors[0][i][j] * posteriors[1][i][j]).sqrt(),
            odds.alike[i][j].max(odds.known[i][j].sqrt()),
            gap(place(0, i), place(1, j)),
            gap(words[0][RARITY], words[1][RARITY]),
            gap(words[0][5], words[1][5]),
            gap(words[0][4], words[1][4]),
            f32::from(pair[0][i].is_capital() != pair[1][j].is_capital() && i > 0 && j > 0),
            1.0 / (1.0 + odds.count(1, i, j).max(0.0)),
            near(0, 0) / (words[0][BEST].max(words[1][BEST]) + 0.01),
        ];
        features[2 * SIDE_FEATURES..].copy_from_slice(&shared);
        features
    }
}
