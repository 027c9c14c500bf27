//! How each word behaves whatever it translates: how often it is linked, and how links jump around it.

use super::bitext::{Pair, Terms};
use super::counts::{Link, UNIT};
use super::fitted::Constants;
use super::hmm::{Chain, JUMPS, REACH, Weights};

/// The most frequent terms have habits of their own. The others share them by their frequency.
const INDIVIDUALS: usize = 250;
const CLASSES: usize = INDIVIDUALS + 2 * usize::BITS as usize + 2;
/// A term this rare shares its habits, even among the most frequent.
const FEW: usize = 12;
/// Jumps that say the same about a word: far back, back one, none, on one, on two, further, and any.
const KINDS: [usize; JUMPS + 1] = [0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 6, 7, 7, 7, 8];
const KIND_COUNT: usize = 9;

pub(super) fn classes(terms: &Terms) -> Vec<u16> {
    let shared =
        |count: usize, is_word: bool| INDIVIDUALS + 2 * count.max(1).ilog2() as usize + usize::from(is_word);
    let mut classes: Vec<u16> =
        terms.list.iter().map(|term| shared(term.count, term.is_word) as u16).collect();
    let mut frequent: Vec<usize> = (0..classes.len()).filter(|&term| terms.list[term].count > FEW).collect();
    frequent.sort_by_key(|&term| std::cmp::Reverse(terms.list[term].count));
    frequent.iter().take(INDIVIDUALS).zip(0..).for_each(|(&term, class)| classes[term] = class);
    classes
}

/// The role of a word in a jump.
const PICKING: usize = 0;
const LEFT: usize = 1;
const REACHED: usize = 2;

/// Counts for the direction in which the words of one side pick.
pub(super) struct Tally {
    side: usize,
    jumps: [u64; JUMPS + 1],
    kinds: [Vec<[u64; KIND_COUNT]>; 3],
    /// The words of each class, and their links.
    linked: Vec<[u64; 2]>,
}

impl Tally {
    pub fn new(side: usize) -> Self {
        let kinds = std::array::from_fn(|_| vec![[0; KIND_COUNT]; CLASSES]);
        Self { side, jumps: [0; JUMPS + 1], kinds, linked: vec![[0; 2]; CLASSES] }
    }

    pub fn add(&mut self, words: Pair, links: &[Link], classes: &[Vec<u16>; 2]) {
        let (side, other) = (self.side, 1 - self.side);
        let class = |side: usize, at: usize| classes[side][words[side][at].number()] as usize;
        let mut best = vec![(0, 0); words[side].len()];
        (0..best.len()).for_each(|at| self.linked[class(side, at)][0] += u64::from(UNIT));
        for link in links {
            let (at, picked) = (link.ends()[side], link.ends()[other]);
            self.linked[class(side, at)][1] += u64::from(link.count());
            best[at] = best[at].max((link.count(), picked));
        }
        let mut last = None;
        for (at, &(count, picked)) in best.iter().enumerate().filter(|(_, best)| best.0 > UNIT / 5) {
            let Some((before, left)) = last.replace((count, picked)) else { continue };
            let jump = (picked + REACH).checked_sub(left).map_or(JUMPS, |jump: usize| jump.min(JUMPS));
            let count = u64::from(count * before / UNIT);
            self.jumps[jump] += count;
            for (role, class) in
                [(PICKING, class(side, at)), (LEFT, class(other, left)), (REACHED, class(other, picked))]
            {
                self.kinds[role][class][KINDS[jump]] += count;
            }
        }
    }

    pub fn estimate(&self, constants: &Constants) -> Habits {
        let real = |count: u64| count as f32 / UNIT as f32;
        let usual = |jump: usize| match jump {
            JUMPS => constants.far_jumps,
            _ => (1.0 + jump.abs_diff(REACH + 1) as f32).powf(-constants.jump_decay),
        };
        let mut jumps: Weights =
            std::array::from_fn(|jump| real(self.jumps[jump]) + constants.usual_jumps * usual(jump));
        let total: f32 = jumps.iter().sum();
        let mut shares = [0.0; KIND_COUNT];
        (0..=JUMPS).for_each(|jump| shares[KINDS[jump]] += jumps[jump] / total);
        // Links that both directions agree on are one to one, so they show too few words that stay.
        jumps[REACH] += constants.staying * total;
        jumps[JUMPS] *= constants.far_scale;
        jumps.iter_mut().for_each(|weight| *weight = (*weight / total).powf(constants.jump_trust));
        let likings = std::array::from_fn(|role| {
            let liking = |counts: &[u64; KIND_COUNT]| {
                let total = real(counts.iter().sum()) + constants.usual_habits;
                let odds = |kind: usize| (real(counts[kind]) / shares[kind] + constants.usual_habits) / total;
                let kinds: [f32; KIND_COUNT] =
                    std::array::from_fn(|kind| odds(kind).powf(constants.habit_trust[role]));
                std::array::from_fn(|jump| kinds[KINDS[jump]] * if role == LEFT { jumps[jump] } else { 1.0 })
            };
            self.kinds[role].iter().map(liking).collect()
        });
        let sum = |column: usize| real(self.linked.iter().map(|counts| counts[column]).sum());
        let mean = (sum(1) + 0.5) / (sum(0) + 1.0);
        let rate = |&[words, links]: &[u64; 2]| (real(links) + 5.0 * mean) / (real(words) + 5.0);
        let rates: Vec<f32> = self.linked.iter().map(rate).collect();
        let none = |rate: &f32| {
            constants.unlinked
                * ((1.02 - rate.min(1.0)) / (1.02 - mean.min(1.0))).powf(constants.unlinked_trust)
        };
        Habits { side: self.side, jumps, likings, none: rates.iter().map(none).collect(), rates }
    }
}

pub(super) struct Habits {
    side: usize,
    jumps: Weights,
    likings: [Vec<Weights>; 3],
    none: Vec<f32>,
    /// The links per word of each class.
    pub rates: Vec<f32>,
}

impl Habits {
    #[inline(always)]
    pub fn describe(&self, words: Pair, classes: &[Vec<u16>; 2], chain: &mut Chain) {
        let classes = |side: usize| words[side].iter().map(move |word| classes[side][word.number()] as usize);
        chain.steps.clear();
        chain.steps.extend(classes(self.side).map(|class| (self.none[class], self.likings[PICKING][class])));
        chain.departures.clear();
        chain.departures.push(self.jumps);
        chain.departures.extend(classes(1 - self.side).map(|class| self.likings[LEFT][class]));
        chain.arrivals.clear();
        chain.arrivals.extend(classes(1 - self.side).map(|class| self.likings[REACHED][class]));
    }
}
