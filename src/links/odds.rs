//! How much likelier each word makes each word of the other sentence than its frequency does.
//!
//! A pair of words backs off to ever shorter stems, and last to the hints. The sentence's own links are
//! left out of every count, or a rare word would explain whatever it happened to stand beside.

use super::bitext::Pair;
use super::counts::{Counts, Link, UNIT};
use super::fitted::Constants;
use super::grid::{Grid, LANES, Lanes};
use super::hints::LEAST_LIKENESS;
use super::stems::{LEVELS, Level, WORDS};

/// A sentence pair, with what is known of it.
#[derive(Clone, Copy)]
pub(super) struct Example<'a> {
    pub words: Pair<'a>,
    pub alike: &'a [Link],
    pub known: &'a [Link],
    /// What it added to the counts.
    pub counted: &'a [Link],
}

/// One sentence at one level.
#[derive(Default)]
pub(super) struct Margin {
    keys: Vec<u32>,
    /// The first position with the same key.
    firsts: Vec<usize>,
    /// From there, a chain through the other such positions.
    nexts: Vec<usize>,
    pub rarities: Vec<f32>,
    /// The links of each word in other sentences.
    pub totals: Vec<f32>,
    own: Vec<u64>,
}

impl Margin {
    #[inline(always)]
    fn fill(&mut self, side: usize, example: &Example, level: &Level, totals: &[u64]) {
        self.keys.clear();
        self.keys.extend(example.words[side].iter().map(|word| level.keys[word.number()]));
        let keys = &self.keys;
        self.firsts.clear();
        // Most keys are new, which one bit tells without a search.
        let mut seen = [0u64; 4];
        self.firsts.extend(keys.iter().enumerate().map(|(at, &key)| {
            let (cell, bit) = (&mut seen[key as usize / 64 % 4], 1 << (key % 64));
            let is_new = std::mem::replace(cell, *cell | bit) & bit == 0;
            if is_new { at } else { keys.iter().position(|&other| other == key).unwrap_or(at) }
        }));
        self.nexts.clear();
        self.nexts.resize(keys.len(), usize::MAX);
        for (at, &first) in self.firsts.iter().enumerate().filter(|&(at, &first)| at != first) {
            self.nexts[at] = std::mem::replace(&mut self.nexts[first], at);
        }
        self.own.clear();
        self.own.resize(keys.len(), 0);
        example
            .counted
            .iter()
            .for_each(|link| self.own[self.firsts[link.ends()[side]]] += u64::from(link.count()));
        self.totals.clear();
        let others =
            |(&key, &first): (&u32, &usize)| (totals[key as usize] - self.own[first]) as f32 / UNIT as f32;
        self.totals.extend(keys.iter().zip(&self.firsts).map(others));
        self.rarities.clear();
        self.rarities.extend(keys.iter().map(|&key| level.rarities[key as usize]));
        for values in [&mut self.totals, &mut self.rarities] {
            values.resize(keys.len().next_multiple_of(LANES), 0.0);
        }
    }
}

#[derive(Default)]
pub(super) struct Odds {
    /// Of the source word given the target word, and the other way round. Rows are source words.
    pub of: [Grid; 2],
    pub margins: [[Margin; 2]; LEVELS],
    counts: [Grid<i32>; LEVELS],
    pub alike: Grid,
    pub known: Grid,
}

impl Odds {
    /// The links of two words' classes in other sentences.
    #[inline(always)]
    pub fn count(&self, level: usize, i: usize, j: usize) -> f32 {
        self.counts[level][self.margins[level][0].firsts[i]][j].max(0) as f32 / UNIT as f32
    }

    #[inline(always)]
    pub fn fill(
        &mut self,
        example: &Example,
        levels: &[[Level; LEVELS]; 2],
        counts: &[Counts],
        constants: &Constants,
    ) {
        let [rows, columns] = example.words.map(<[_]>::len);
        for (level, counts) in counts.iter().enumerate() {
            for (side, margin) in self.margins[level].iter_mut().enumerate() {
                margin.fill(side, example, &levels[side][level], &counts.totals[side]);
            }
            let ([source, target], found) = (&self.margins[level], &mut self.counts[level]);
            found.reset(rows, columns);
            for i in (0..rows).filter(|&i| source.firsts[i] == i && source.totals[i] > 0.0) {
                counts.rows[source.keys[i] as usize].look_up(&target.keys, &mut found[i]);
            }
            for link in example.counted {
                let [i, j] = link.ends();
                let (row, mut at) = (&mut found[source.firsts[i]], target.firsts[j]);
                while let Some(count) = row.get_mut(at) {
                    *count -= link.count() as i32;
                    at = target.nexts[at];
                }
            }
        }
        for (grid, links) in [(&mut self.alike, example.alike), (&mut self.known, example.known)] {
            grid.reset(rows, columns);
            links.iter().for_each(|link| grid[link.ends()[0]][link.ends()[1]] = link.weight());
        }
        self.combine(example.words, constants);
    }

    #[inline(always)]
    fn combine(&mut self, [sources, targets]: Pair, constants: &Constants) {
        self.of.iter_mut().for_each(|grid| grid.reset(sources.len(), targets.len()));
        let (splat, one) = (Lanes::splat, Lanes::splat(1.0));
        let [source_words, target_words] = &self.margins[WORDS];
        // What a word's own count does not settle, and its reciprocal total, at each level.
        let scale = |level: usize, total: Lanes| one / (total + splat(constants.backoff[level]));
        let source_scales: Vec<[f32; LEVELS]> = (0..sources.len())
            .map(|i| {
                std::array::from_fn(|level| {
                    1.0 / (self.margins[level][0].totals[i] + constants.backoff[level])
                })
            })
            .collect();
        for at in (0..targets.len()).step_by(LANES) {
            let (mut target_scales, mut rarities) = ([one; LEVELS], [one; LEVELS]);
            for (level, [_, target]) in self.margins.iter().enumerate() {
                target_scales[level] = scale(level, Lanes::load(&target.totals, at));
                rarities[level] = Lanes::load(&target.rarities, at);
            }
            // The first word of a sentence has a capital for another reason.
            let mut capitals = Lanes::default();
            for (j, word) in targets.iter().enumerate().skip(at).take(LANES) {
                capitals.0[j - at] = if word.is_capital() && j > 0 { constants.capitals } else { 0.0 };
            }
            for (i, word) in sources.iter().enumerate() {
                let mut alike = Lanes::load(&self.alike[i], at);
                alike.0.iter_mut().for_each(|value| *value = (*value - LEAST_LIKENESS).max(0.0));
                let hinted = splat(constants.spelling) * alike * alike
                    + splat(constants.known) * Lanes::load(&self.known[i], at);
                let plain = if word.is_capital() && i > 0 { one + capitals } else { one };
                let base = [
                    plain + hinted * splat(source_words.rarities[i]),
                    plain + hinted * Lanes::load(&target_words.rarities, at),
                ];
                let mut odds = base;
                for level in 0..LEVELS {
                    let source = &self.margins[level][0];
                    let mut count = Lanes::default();
                    for (count, &found) in
                        count.0.iter_mut().zip(&self.counts[level][source.firsts[i]][at..at + LANES])
                    {
                        *count = found.max(0) as f32 * (1.0 / UNIT as f32);
                    }
                    // Small counts are mostly chance.
                    let count = count * count / (count + splat(constants.discount));
                    let backoff = splat(constants.backoff[level]);
                    odds[0] = (count * splat(source.rarities[i]) + backoff * odds[0]) * target_scales[level];
                    odds[1] = (count * rarities[level] + backoff * odds[1]) * splat(source_scales[i][level]);
                }
                for side in 0..2 {
                    let kept = splat(constants.kept_hints) * (base[side] + splat(constants.floor - 1.0));
                    (odds[side] + kept).store(&mut self.of[side][i], at);
                }
            }
        }
    }
}
