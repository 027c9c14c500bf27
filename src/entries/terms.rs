//! Translating phrases, and finding the words that translate as one.
//!
//! Candidates are the other language's units that hold translations of a unit's words, which needs no parallel
//! text, and those that stand opposite it in translated sentences. A linear model chooses among them.

use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;

use super::bitext::Bitext;
use super::phrases::{LONGEST, Phrases, Unit};
use crate::algebra::sigmoid;
use crate::learners::weigh;
use crate::model::translations::{Lists, merged};
use crate::{Context, Match, Result};

pub(super) const FEATURES: usize = 26;
/// The translations kept of a headword, and of a unit.
const WORD_TRANSLATIONS: usize = 6;
const KEPT: usize = 5;
/// The candidates from each source, and the phrases listed under two headwords.
const CANDIDATES: usize = 14;
const LISTED: usize = 32;
/// The pairs of sentences that are looked at for a unit.
const SAMPLE: usize = 64;
const FEW_PAIRS: usize = 6;
/// A word that is rarer than this has too few uses to tell which phrase it translates as.
const LEAST_WORD_COUNT: u32 = 5;
/// Several translations may be right, so confidence falls more slowly than the odds of being the best.
const FLATTENING: f32 = 0.7;
const UNITS_PER_TASK: usize = 2048;

/// Fitted by `benches/entries.py fit`.
#[derive(Deserialize)]
struct Weights {
    choice: [f32; FEATURES],
    /// For how much worse a candidate is matched here than by its own best translation.
    rivalry: f32,
    /// The log-odds that the choice is right: weights for its features, and then for its rivalry, a constant
    /// and the log of its share.
    trust: [f32; FEATURES],
    confidence: [f32; 3],
}

/// A candidate, and what its features say for choosing it and for trusting it.
#[derive(Clone, Copy)]
pub(super) struct Scored {
    row: u32,
    score: f32,
    trust: f32,
}

/// The best candidates of each unit, best first.
pub(super) type Scores = Vec<Vec<Scored>>;

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("the weights are valid"));

/// Finds the translations of one language's units.
pub(super) struct Matcher<'a> {
    own: &'a Phrases<'a>,
    other: &'a Phrases<'a>,
    side: usize,
    bitext: &'a Bitext,
    /// The headwords that each headword translates as, by either direction of the model.
    pub lexicon: Lists,
    /// The other language's most frequent phrases that hold two headwords, or one twice.
    index: HashMap<[u32; 2], Vec<u32>>,
}

/// What a thread reuses from unit to unit.
#[derive(Default)]
pub(super) struct Scratch {
    joint: HashMap<u32, u32>,
    votes: HashMap<u32, f32>,
    affinities: HashMap<u32, [f32; LONGEST]>,
}

impl<'a> Matcher<'a> {
    pub fn new(phrases: &'a [Phrases<'a>], side: usize, bitext: &'a Bitext) -> Self {
        let (own, other) = (&phrases[side], &phrases[1 - side]);
        let mut lexicon = pooled(own, other);
        lexicon.iter_mut().flatten().for_each(|found| found.score *= 0.5);
        for (list, row) in pooled(other, own).iter().zip(0..) {
            list.iter()
                .for_each(|found| lexicon[found.row as usize].push(Match { row, score: 0.5 * found.score }));
        }
        for list in &mut lexicon {
            *list = merged(std::mem::take(list));
            Match::sort(list);
            list.truncate(2 * WORD_TRANSLATIONS);
        }
        let mut order: Vec<u32> = (other.heads.len() as u32..other.units.len() as u32).collect();
        order.sort_by_key(|&unit| std::cmp::Reverse(other.units[unit as usize].count));
        let mut index = HashMap::<[u32; 2], Vec<u32>>::default();
        for unit in order {
            let heads = meaningful(other, &other.units[unit as usize]);
            for (a, b) in
                heads.iter().enumerate().flat_map(|(place, a)| heads[place..].iter().map(move |b| (a, b)))
            {
                let listed = index.entry([*a.min(b), *a.max(b)]).or_default();
                listed.extend((listed.len() < if a == b { KEPT } else { LISTED }).then_some(unit));
            }
        }
        Self { own, other, side, bitext, lexicon, index }
    }

    /// The units that hold translations of the unit's words.
    fn composed(&self, unit: &Unit, votes: &mut HashMap<u32, f32>) -> Vec<Match> {
        let heads = meaningful(self.own, unit);
        let translations = |head: u32| self.lexicon[head as usize].iter().take(WORD_TRANSLATIONS);
        let mut vote = |key: [u32; 2], weight: f32| {
            let listed = self.index.get(&[key[0].min(key[1]), key[0].max(key[1])]);
            listed.into_iter().flatten().for_each(|&unit| *votes.entry(unit).or_default() += weight);
        };
        for (place, &head) in heads.iter().enumerate() {
            for first in translations(head) {
                vote([first.row; 2], 0.1 * first.score);
                for second in heads[place + 1..].iter().flat_map(|&head| translations(head)) {
                    if first.row != second.row {
                        vote([first.row, second.row], (first.score * second.score).sqrt());
                    }
                }
            }
        }
        let scaled = |(row, votes): (u32, f32)| {
            let length = self.other.units[row as usize].heads().len() as f32;
            Match { row, score: votes / (1.0 + (length - heads.len() as f32).max(0.0)).powi(2) }
        };
        let mut found = best(votes.drain().map(scaled));
        // A compound may translate all the words.
        found.extend(
            heads.iter().flat_map(|&head| translations(head).take(if heads.len() < 3 { 3 } else { 1 })),
        );
        found
    }

    /// The candidates of a unit, with their features.
    pub fn candidates(&self, number: usize, scratch: &mut Scratch) -> Vec<(u32, [f32; FEATURES])> {
        let (unit, pairs) = (&self.own.units[number], self.bitext.pairs_of[self.side].of(number));
        let Scratch { joint, votes, affinities } = scratch;
        let sample = pairs.iter().step_by(pairs.len().div_ceil(SAMPLE).max(1));
        let scale = pairs.len() as f32 / sample.len().max(1) as f32;
        joint.clear();
        affinities.clear();
        for &other in sample.flat_map(|&pair| self.bitext.units[1 - self.side].of(pair as usize)) {
            *joint.entry(other).or_default() += 1;
        }
        let counts = |other: u32, joint: u32| {
            let theirs = self.bitext.pairs_of[1 - self.side].of(other as usize).len() as f32;
            [(joint as f32 * scale).min(theirs), pairs.len() as f32, theirs]
        };
        let dice = |(&row, &joint): (&u32, &u32)| {
            let [joint, own, theirs] = counts(row, joint);
            Match { row, score: joint / (own + theirs) }
        };
        let mut opposite = best(joint.iter().filter(|&(_, &joint)| joint > 1).map(dice));
        if pairs.len() <= FEW_PAIRS && unit.heads().len() > 1 {
            // One meeting may do, for a unit that holds a translation of one of the words.
            let known = meaningful(self.own, unit)
                .into_iter()
                .flat_map(|head| self.lexicon[head as usize].iter().take(2));
            let known: Vec<u32> =
                known.map(|found| found.row).filter(|row| joint.contains_key(row)).collect();
            let holds = |row: u32| {
                !known.is_empty()
                    && self.other.units[row as usize].heads().iter().any(|head| known.contains(head))
            };
            opposite
                .extend(best(joint.iter().filter(|&(&row, _)| holds(row)).map(dice)).into_iter().take(KEPT));
        }
        let mut rows: Vec<u32> =
            self.composed(unit, votes).iter().chain(&opposite).map(|found| found.row).collect();
        rows.sort_unstable();
        rows.dedup();
        let describe = |row: u32| {
            let counts = counts(row, joint.get(&row).copied().unwrap_or(0));
            (row, self.features(unit, &self.other.units[row as usize], counts, affinities))
        };
        rows.into_iter().map(describe).collect()
    }

    /// How well each of a unit's words translates as a headword, in [0, 1].
    fn affinities(&self, unit: &Unit, other: u32) -> [f32; LONGEST] {
        let (own, theirs) = (&self.own.language.vectors, &self.other.language.vectors);
        let mut affinities = [0.0; LONGEST];
        for (affinity, &head) in affinities.iter_mut().zip(unit.heads()) {
            let listed = self.lexicon[head as usize].iter().find(|found| found.row == other);
            let [head, other] = [head, other].map(|row| row as usize);
            let nearness =
                own.similarity(head, theirs, other) / (own.penalty(head) + theirs.penalty(other)).max(0.1);
            let near = 0.6 * sigmoid(5.0 * (nearness - 1.0));
            *affinity = 1.0 - (1.0 - near) * (1.0 - listed.map_or(0.0, |found| found.score.sqrt()));
        }
        affinities
    }

    /// How well a headword translates as the first or last part of a compound.
    fn as_part(&self, head: u32, compound: u32) -> f32 {
        let whole = self.other.language.word(compound);
        let is_part = |found: &&Match| {
            let part = self.other.language.word(found.row);
            part.len() > 3
                && whole.len() > part.len() + 3
                && (whole.starts_with(part) || whole.ends_with(part))
        };
        self.lexicon[head as usize].iter().take(3).find(is_part).map_or(0.0, |found| found.score.sqrt())
    }

    /// `counts` are the pairs of sentences that hold both, the unit, and the candidate.
    fn features(
        &self,
        unit: &Unit,
        other: &Unit,
        counts: [f32; 3],
        known: &mut HashMap<u32, [f32; LONGEST]>,
    ) -> [f32; FEATURES] {
        let mut covered = [[0.0f32; LONGEST]; 2];
        for (place, &head) in other.heads().iter().enumerate() {
            let affinities = known.entry(head).or_insert_with(|| self.affinities(unit, head));
            covered[0] = std::array::from_fn(|own| covered[0][own].max(affinities[own]));
            covered[1][place] = affinities.iter().copied().fold(0.0, f32::max);
        }
        if let ([compound], [_, _, ..]) = (other.heads(), unit.heads()) {
            for (covered, &head) in covered[0].iter_mut().zip(unit.heads()) {
                *covered = covered.max(self.as_part(head, *compound));
            }
        }
        let [(own_words, own_missing, own_log), (words, missing, log)] =
            [(self.own, unit, covered[0]), (self.other, other, covered[1])].map(
                |(phrases, unit, covered)| {
                    let (mut words, mut missing, mut log) = (0.0, 0.0, 0.0);
                    for (&head, covered) in unit.heads().iter().zip(covered) {
                        let weight = (0.3 - phrases.function[head as usize]).clamp(0.1, 1.0);
                        words += weight;
                        missing += weight * (1.0 - covered);
                        log += weight * (covered + 0.03).ln();
                    }
                    (words, missing, log / words)
                },
            );
        let [joint, own_pairs, pairs] = counts;
        let share = |count: f32| count / (count + 2.0) * ((joint + 0.3) / (count + 1.0) + 0.02).ln();
        let sizes = self.own.size() as f32 / self.other.size() as f32;
        let ratio = (other.count.max(1) as f32 / unit.count.max(1) as f32 * sizes).ln();
        let (is_word, own_word) = (other.heads().len() == 1, f32::from(unit.heads().len() == 1));
        let dice = 2.0 * joint / (own_pairs + pairs + 2.0);
        let edge = |head: Option<&u32>| {
            head.map_or(0.0, |&head| (self.other.function[head as usize] + 0.5).clamp(0.0, 1.0))
        };
        [
            own_log,
            log,
            own_missing,
            missing,
            joint.ln_1p(),
            share(own_pairs),
            share(pairs),
            own_pairs / (own_pairs + 2.0),
            dice,
            ratio.max(0.0),
            ratio.min(0.0),
            (words - own_words).max(0.0),
            (words - own_words).min(0.0),
            f32::from(is_word),
            f32::from(is_word) * own_word,
            (other.bound[0].max(other.bound[1]) - unit.bound[0].max(unit.bound[1])).max(0.0),
            other.bound[0].max(other.bound[1]).powi(2),
            edge(other.heads().first()) + edge(other.heads().last()),
            if is_word { 0.0 } else { other.cohesion.min(8.0) / 8.0 },
            (other.count as f32).ln_1p() / 5.0,
            other.free[0],
            other.free[1],
            1.0 / (unit.count.min(other.count).max(1) as f32).sqrt(),
            own_word,
            own_word * dice,
            own_word * log,
        ]
    }

    /// The best candidates of every unit, by their scores.
    pub fn scores(&self, context: &Context) -> Result<Scores> {
        let mut lists = vec![Vec::new(); self.own.units.len()];
        context.for_each(lists.chunks_mut(UNITS_PER_TASK).enumerate(), |(task, lists)| {
            let mut scratch = Scratch::default();
            for (list, number) in lists.iter_mut().zip(task * UNITS_PER_TASK..) {
                if number >= self.own.heads.len() || self.own.units[number].count >= LEAST_WORD_COUNT {
                    let score = |(row, features): &(u32, [f32; FEATURES])| {
                        let [score, trust] =
                            [&WEIGHTS.choice, &WEIGHTS.trust].map(|weights| weigh(weights, features));
                        Scored { row: *row, score, trust }
                    };
                    let mut scored: Vec<Scored> =
                        self.candidates(number, &mut scratch).iter().map(score).collect();
                    scored.sort_by(|a, b| b.score.total_cmp(&a.score));
                    *list = scored[..scored.len().min(KEPT + 3)].to_vec();
                }
            }
        })?;
        Ok(lists)
    }
}

/// The translations of each unit with their confidences, from the [`Matcher::scores`] of both languages.
pub(super) fn decide(scores: &[Scores], side: usize, context: &Context) -> Result<Lists> {
    context.map(scores[side].len(), |number| {
        let with_rivalry = |found: &Scored| {
            let rivalry = rivalry(&scores[1 - side], number, found.row);
            (Scored { score: found.score + WEIGHTS.rivalry * rivalry, ..*found }, rivalry)
        };
        let mut list: Vec<(Scored, f32)> = scores[side][number].iter().map(with_rivalry).collect();
        list.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        let Some(&(first, rivalry)) = list.first() else { return Vec::new() };
        let total: f32 = list.iter().map(|(found, _)| (found.score - first.score).exp()).sum();
        let confidence = sigmoid(first.trust + weigh(&WEIGHTS.confidence, &[rivalry, 1.0, -total.ln()]));
        let share = |found: &Scored| (FLATTENING * (found.score - first.score)).exp();
        list.iter()
            .take(KEPT)
            .map(|(found, _)| Match { row: found.row, score: confidence * share(found) })
            .collect()
    })
}

/// How far a unit falls behind the best translation of its candidate, as a number from -1 to 0.
pub(super) fn rivalry(returns: &Scores, number: usize, candidate: u32) -> f32 {
    const FAR: f32 = 6.0;
    let list = &returns[candidate as usize];
    let own = list.iter().find(|found| found.row as usize == number);
    own.map_or(-1.0, |own| (own.score - list[0].score).max(-FAR) / FAR)
}

fn best(matches: impl Iterator<Item = Match>) -> Vec<Match> {
    let mut matches: Vec<Match> = matches.collect();
    if matches.len() > CANDIDATES {
        matches.select_nth_unstable_by_key(CANDIDATES, |found| std::cmp::Reverse(found.key()));
        matches.truncate(CANDIDATES);
    }
    Match::sort(&mut matches);
    matches
}

fn meaningful(phrases: &Phrases, unit: &Unit) -> Vec<u32> {
    unit.heads().iter().copied().filter(|&head| !phrases.is_empty_word(head)).collect()
}

/// The headwords that each headword's forms translate as, weighted by the forms' counts.
fn pooled(own: &Phrases, other: &Phrases) -> Lists {
    let (mut lists, mut totals) = (vec![Vec::<Match>::new(); own.heads.len()], vec![0.0; own.heads.len()]);
    for (row, list) in own.language.translations.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
        let (head, weight) = (own.heads[row] as usize, (own.language.counts[row] as f32).sqrt());
        let first = lists[head].len();
        totals[head] += weight;
        for found in list {
            let row = other.heads[found.row as usize];
            if lists[head][first..].iter().all(|earlier| earlier.row != row) {
                lists[head].push(Match { row, score: weight * found.score });
            }
        }
    }
    let scale = |(list, total): (Vec<Match>, f32)| {
        merged(list).into_iter().map(|found| Match { score: found.score / total, ..found }).collect()
    };
    lists.into_iter().zip(totals).map(scale).collect()
}
