//! The sequences of words that recur in a text, whatever their inflection.
//!
//! A unit is a headword, numbered by its row, or a phrase, numbered on from the last row.

use std::cmp::Reverse;
use std::ops::Range;

use bstr::BString;
use foldhash::HashMap;

use super::language::Language;
use super::lists::Lists;
use crate::error::ensure;
use crate::model::terms::append_word;
use crate::{Context, Result};

/// The most words in a phrase.
pub(super) const LONGEST: usize = 6;
/// A phrase occurs at least this often, and once in so many words, which bounds their number in any text.
const LEAST_COUNT: usize = 3;
const RAREST: usize = 1_300_000;
/// A word with a higher function score than this carries no meaning of its own.
const EMPTY: f32 = 0.2;
/// A phrase is this many times as frequent as chance would make it, and more so with such a word at an end.
const LEAST_COHESION: f32 = 5.0;
const EDGE_COHESION: f32 = 25.0;
/// A sequence with one neighbour in more than this share of its uses is a piece of a longer one.
const PIECE: f32 = 0.9;
const MOST_VARIANTS: usize = 8;
/// A base form is preferred to an inflected one that is up to this many times as frequent.
const BASE_PREFERENCE: u32 = 25;

/// In the text, what parts phrases: punctuation, a number, an unknown word or the end of a sentence.
const BREAK: u32 = u32::MAX;
/// The marks that join a word to the one before it, by the two highest bits of its row.
const JOINERS: [&[u8]; 2] = [b"-", b"'"];
const ROW_BITS: u32 = 30;

fn row_of(word: u32) -> u32 {
    word & ((1 << ROW_BITS) - 1)
}

/// A headword or a phrase.
#[derive(Clone, Default)]
pub(super) struct Unit {
    /// The headwords, of which `length` count.
    heads: [u32; LONGEST],
    length: u8,
    pub count: u32,
    /// The shares of its uses that have one and the same meaningful word before it, and after it.
    pub bound: [f32; 2],
    /// The shares that have no meaningful word before it, and after it.
    pub free: [f32; 2],
    /// The logarithm of how much more frequent it is than its two parts would be by chance, at its weakest joint.
    pub cohesion: f32,
    /// The wordings of a phrase, the base form first.
    pub variants: Vec<Variant>,
    /// The place of the word in which they mostly differ.
    inflecting: u8,
}

/// One wording of a phrase.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    /// Where the text has it.
    start: u32,
    pub count: u32,
}

impl Unit {
    pub fn heads(&self) -> &[u32] {
        &self.heads[..usize::from(self.length)]
    }
}

pub(super) struct Phrases<'a> {
    pub language: &'a Language<'a>,
    pub heads: &'a [u32],
    /// Each row's function score.
    pub function: &'a [f32],
    pub units: Vec<Unit>,
    /// The text's words as rows, without repeated sentences, and where each sentence starts.
    words: Vec<u32>,
    starts: Vec<usize>,
    /// The sequence that a further headword makes of a sequence, and the unit of each sequence.
    next: HashMap<(u32, u32), u32>,
    unit_of: Vec<Option<u32>>,
    least: usize,
}

impl<'a> Phrases<'a> {
    pub fn find(
        language: &'a Language,
        heads: &'a [u32],
        function: &'a [f32],
        context: &Context,
    ) -> Result<Self> {
        let (words, starts) = words_of(language);
        ensure!(words.len() < BREAK as usize, "a text has at most {BREAK} words");
        let (units, least) = (vec![Unit::default(); heads.len()], LEAST_COUNT.max(words.len() / RAREST));
        let (next, unit_of) = Default::default();
        let mut phrases = Self { language, heads, function, units, words, starts, next, unit_of, least };
        let places = Lists::inverted(phrases.words.len(), heads.len(), |position| phrases.head_at(position));
        let mut uses = Vec::new();
        for head in 0..heads.len() {
            context.poll()?;
            uses.clear();
            uses.extend(places.of(head).iter().map(|&position| (0, position)));
            phrases.units[head] = Unit { heads: [head as u32; LONGEST], length: 1, ..Unit::default() };
            phrases.grow(head, &mut uses);
        }
        drop(places);
        phrases.prune();
        phrases.choose_base_forms();
        Ok(phrases)
    }

    pub fn is_empty_word(&self, head: u32) -> bool {
        self.function[head as usize] > EMPTY
    }

    /// The words of the text that count.
    pub fn size(&self) -> usize {
        self.words.len()
    }

    fn head_at(&self, position: usize) -> Option<u32> {
        let word = *self.words.get(position).filter(|&&word| word != BREAK)?;
        Some(self.heads[row_of(word) as usize])
    }

    /// Describes a sequence from its uses, and adds the longer ones that recur. Depth first, so that the text
    /// around a use stays in the cache. A use is a key to sort by, and a position.
    fn grow(&mut self, number: usize, uses: &mut [(u32, u32)]) {
        let mut unit = std::mem::take(&mut self.units[number]);
        let length = unit.heads().len();
        unit.count = uses.len() as u32;
        if length > 1 {
            unit.variants = self.variants(uses, length);
        }
        for (end, offset) in [-1, length as isize].into_iter().enumerate() {
            for (key, position) in &mut *uses {
                *key = self.head_at((*position as usize).wrapping_add_signed(offset)).unwrap_or(BREAK);
            }
            uses.sort_unstable();
            for run in uses.chunk_by(|a, b| a.0 == b.0) {
                let (beside, share) = (run[0].0, run.len() as f32 / uses.len() as f32);
                if beside == BREAK || self.function[beside as usize] > 0.0 {
                    unit.free[end] += share;
                }
                if beside != BREAK && !self.is_empty_word(beside) && run.len() >= LEAST_COUNT {
                    unit.bound[end] = unit.bound[end].max(share);
                }
            }
        }
        let mut heads = unit.heads;
        self.units[number] = unit;
        for run in uses.chunk_by_mut(|a, b| a.0 == b.0).filter(|_| length < LONGEST) {
            if run[0].0 != BREAK && run.len() >= self.least {
                heads[length] = run[0].0;
                self.next.insert((number as u32, run[0].0), self.units.len() as u32);
                self.units.push(Unit { heads, length: length as u8 + 1, ..Unit::default() });
                self.grow(self.units.len() - 1, run);
            }
        }
    }

    /// The commonest wordings among the uses.
    fn variants(&self, uses: &[(u32, u32)], length: usize) -> Vec<Variant> {
        let wording = |start: u32| {
            let words = &self.words[start as usize..][..length];
            (row_of(words[0]), &words[1..])
        };
        let mut variants = Vec::<Variant>::new();
        for &(_, start) in uses {
            match variants.iter().position(|variant| wording(variant.start) == wording(start)) {
                Some(place) => variants[place].count += 1,
                None if variants.len() < 4 * MOST_VARIANTS => variants.push(Variant { start, count: 1 }),
                None => {}
            }
        }
        variants.sort_by_key(|variant| Reverse(variant.count));
        variants[..variants.len().min(2 * MOST_VARIANTS)].to_vec()
    }

    /// Keeps as units the headwords, and the sequences that may be terms.
    fn prune(&mut self) {
        let count = |heads: &[u32]| {
            let number =
                heads[1..].iter().try_fold(heads[0], |number, &head| self.next.get(&(number, head)).copied());
            number.map_or(1.0, |number| self.units[number as usize].count as f32)
        };
        let cohesion = |unit: &Unit| {
            let (heads, own) = (unit.heads(), unit.count as f32);
            let lift = |at: usize| own * self.size() as f32 / (count(&heads[..at]) * count(&heads[at..]));
            let cohesion = (1..heads.len()).map(lift).fold(f32::MAX, f32::min);
            let holds = |end: u32, rest: &[u32]| {
                !self.is_empty_word(end)
                    || heads.len() <= 3 && (cohesion > EDGE_COHESION || 2.0 * own > count(rest))
            };
            let is_piece = unit.bound.iter().any(|&bound| bound > PIECE) && (heads.len() > 2 || own < 20.0);
            let is_term = !is_piece
                && cohesion > LEAST_COHESION
                && (heads.len() <= 3 || unit.count as usize >= 3 * self.least / 2)
                && holds(heads[0], &heads[1..])
                && holds(heads[heads.len() - 1], &heads[..heads.len() - 1])
                && !heads.iter().all(|&head| self.is_empty_word(head));
            is_term.then(|| cohesion.ln())
        };
        let cohesions: Vec<_> =
            self.units.iter().map(|unit| if unit.length == 1 { Some(0.0) } else { cohesion(unit) }).collect();
        let (mut cohesions, mut kept) = (cohesions.into_iter(), 0);
        self.units.retain_mut(|unit| {
            let cohesion = cohesions.next().flatten();
            self.unit_of.push(cohesion.map(|_| kept));
            kept += u32::from(cohesion.is_some());
            cohesion.map(|cohesion| unit.cohesion = cohesion).is_some()
        });
        self.units.shrink_to_fit();
    }

    /// Puts first the wording of each phrase in which the word that inflects has its base form.
    fn choose_base_forms(&mut self) {
        let row = |variant: &Variant, place: usize| row_of(self.words[variant.start as usize + place]);
        let changes = |unit: &Unit, place: usize| {
            unit.variants
                .iter()
                .filter(|variant| row(variant, place) != row(&unit.variants[0], place))
                .count()
        };
        let phrases = &mut self.units[self.heads.len()..];
        let total = |place: usize| {
            phrases.iter().filter(|unit| unit.length == 2).map(|unit| changes(unit, place)).sum::<usize>()
        };
        let last_inflects = total(1) >= total(0);
        for unit in phrases {
            let length = unit.heads().len();
            let usual = if last_inflects { length - 1 } else { 0 };
            let place = (0..length)
                .max_by_key(|&place| (changes(unit, place).min(1), place == usual))
                .unwrap_or(usual);
            let merit = |variant: &Variant| {
                variant.count.min(1 << 26)
                    * if row(variant, place) == unit.heads[place] { BASE_PREFERENCE } else { 1 }
            };
            let base =
                (0..unit.variants.len()).rev().max_by_key(|&index| merit(&unit.variants[index])).unwrap_or(0);
            unit.variants[..=base].rotate_right(1);
            let repeated = unit.variants[1..].iter().take_while(|variant| variant.count > 1).count();
            unit.variants.truncate((1 + repeated).clamp(2, MOST_VARIANTS));
            unit.inflecting = place as u8;
        }
    }

    /// The row of the word that inflects, in one wording of a phrase.
    pub fn inflected(&self, unit: &Unit, variant: &Variant) -> u32 {
        row_of(self.words[variant.start as usize + usize::from(unit.inflecting)])
    }

    /// Calls `visit` with each unit in some sentences and its place in the text.
    pub fn for_each(&self, sentences: Range<usize>, mut visit: impl FnMut(u32, Range<usize>)) {
        for start in self.span(sentences) {
            let (mut node, mut end) = (self.head_at(start), start + 1);
            while let Some(own) = node {
                self.unit_of[own as usize].inspect(|&unit| visit(unit, start..end));
                node = self.head_at(end).and_then(|head| self.next.get(&(own, head)).copied());
                end += 1;
            }
        }
    }

    /// Where some sentences lie in the text.
    pub fn span(&self, sentences: Range<usize>) -> Range<usize> {
        self.starts[sentences.start]..self.starts[sentences.end]
    }

    /// The rows of some words of the text.
    pub fn rows(&self, span: Range<usize>) -> impl Iterator<Item = u32> {
        self.words[span].iter().filter(|&&word| word != BREAK).map(|&word| row_of(word))
    }

    /// The words of a phrase in one wording, with or without their hyphens and apostrophes.
    pub fn wording(&self, unit: &Unit, variant: &Variant, is_joined: bool) -> BString {
        let mut wording = BString::default();
        for &word in &self.words[variant.start as usize..][..unit.heads().len()] {
            let (spelled, joiner) = (self.language.word(row_of(word)), (word >> ROW_BITS) as usize);
            if joiner > 0 && is_joined && !wording.is_empty() {
                wording.extend([JOINERS[joiner - 1], spelled].concat());
            } else {
                append_word(&mut wording, spelled, self.language.words.orthography());
            }
        }
        wording
    }
}

fn words_of(language: &Language) -> (Vec<u32>, Vec<usize>) {
    let text = language.text;
    let (mut words, mut starts, mut joiner) = (Vec::new(), Vec::with_capacity(text.len() + 1), 0);
    for sentence in 0..text.len() {
        starts.push(words.len());
        for &token in text.tokens(sentence).iter().filter(|_| !text.is_repeat(sentence)) {
            let mark = || JOINERS.iter().position(|&mark| text.terms()[token as usize].spelled == mark);
            if let Some(row) = language.rows[token as usize] {
                words.push(row | std::mem::take(&mut joiner) << ROW_BITS);
            } else if let Some(mark) = mark().filter(|_| joiner == 0) {
                joiner = mark as u32 + 1;
            } else {
                words.push(BREAK);
            }
        }
        words.extend((words.last() != Some(&BREAK)).then_some(BREAK));
        joiner = 0;
    }
    starts.push(words.len());
    (words, starts)
}
