//! Choosing short, whole sentences that show the entries, as many as fit.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::bitext::Bitext;
use super::phrases::Phrases;
use crate::model::translations::Lists;
use crate::model::wordlist::Citation;
use crate::{Context, Match, Result};

/// The words and marks in an example, and the number that reads best.
const LENGTHS: Range<usize> = 5..45;
const BEST_LENGTH: f32 = 11.0;
/// The least share of a pair's words that must have a translation on the other side.
const LEAST_COVERAGE: f32 = 0.3;

/// The sentences that a model quotes.
#[derive(Default)]
pub(super) struct Examples {
    pub sentences: [Vec<BString>; 2],
    /// A sentence for some units of each language.
    pub of_units: [HashMap<u32, u32>; 2],
    /// By units, the source's first.
    pub citations: Vec<Citation>,
    numbers: [HashMap<usize, u32>; 2],
    pub bytes: usize,
}

/// How poor an example a sentence is: too long or short, or full of numbers, marks and rare words.
fn cost(phrases: &Phrases, sentence: usize) -> Option<f32> {
    let (language, span) = (phrases.language, phrases.span(sentence..sentence + 1));
    let length = language.text.tokens(sentence).len();
    if !LENGTHS.contains(&length) || span.len() < LENGTHS.start {
        return None;
    }
    let common = phrases.rows(span).filter(|&row| row < 10_000).count();
    Some(2.0 * (length as f32 / BEST_LENGTH).ln().abs() + 4.0 * (length - common) as f32 / length as f32)
}

/// The [`cost`] of a pair of single sentences, which is higher the fewer of their words translate each other.
fn pair_cost(phrases: &[Phrases], bitext: &Bitext, lexicons: [&Lists; 2], index: usize) -> Option<f32> {
    let mut total = 0.0;
    for (side, sentences) in bitext.pairs[index].iter().enumerate() {
        total += cost(&phrases[side], sentences.start).filter(|_| sentences.len() == 1)?;
        let (opposite, own) = (bitext.units[1 - side].of(index), &phrases[side]);
        let heads = bitext.units[side]
            .of(index)
            .iter()
            .filter(|&&unit| (unit as usize) < own.heads.len() && !own.is_empty_word(unit));
        let is_opposite = |found: &Match| opposite.binary_search(&found.row).is_ok();
        let covered = heads.clone().filter(|&&head| lexicons[side][head as usize].iter().any(is_opposite));
        let coverage = covered.count() as f32 / heads.count().max(1) as f32;
        total += (coverage >= LEAST_COVERAGE).then_some(4.0 * (1.0 - coverage))?;
    }
    Some(total)
}

/// The best sentence of each unit. One that has a word in its base form is better.
fn best_sentences(phrases: &Phrases) -> Vec<Option<(f32, usize)>> {
    let mut best = vec![None; phrases.units.len()];
    for sentence in 0..phrases.language.text.len() {
        let Some(cost) = cost(phrases, sentence) else { continue };
        phrases.for_each(sentence..sentence + 1, |unit, span| {
            let cost = cost + if span.len() == 1 && phrases.rows(span).ne([unit]) { 0.7 } else { 0.0 };
            let best = &mut best[unit as usize];
            *best = best.filter(|&(least, _)| least <= cost).or(Some((cost, sentence)));
        });
    }
    best
}

impl Examples {
    /// Takes examples for the `wanted` pairs of units in turn, while they fit into `room` bytes.
    pub fn choose(
        phrases: &[Phrases],
        bitext: &Bitext,
        lexicons: [&Lists; 2],
        wanted: &[[u32; 2]],
        room: usize,
        context: &Context,
    ) -> Result<Self> {
        let mut examples = Self::default();
        let costs = context.map(bitext.pairs.len(), |index| pair_cost(phrases, bitext, lexicons, index))?;
        let alone = context.map(2, |side| best_sentences(&phrases[side]))?;
        for &units in wanted {
            context.poll()?;
            let pairs = [0, 1].map(|side| bitext.pairs_of[side].of(units[side] as usize));
            let rarer = usize::from(pairs[1].len() < pairs[0].len());
            let shared = pairs[rarer].iter().filter(|pair| pairs[1 - rarer].binary_search(pair).is_ok());
            let costed = shared.filter_map(|&pair| Some((costs[pair as usize]?, pair)));
            let pair =
                costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| &bitext.pairs[pair as usize]);
            let sentences = [0, 1].map(|side| match pair {
                Some(pair) => Some(pair[side].start),
                None if examples.of_units[side].contains_key(&units[side]) => None,
                None => alone[side][units[side] as usize].map(|(_, sentence)| sentence),
            });
            let is_new = |side: usize| {
                sentences[side].filter(|sentence| !examples.numbers[side].contains_key(sentence))
            };
            let bytes: usize =
                (0..2).filter_map(|side| Some(phrases[side].language.text.text_length(is_new(side)?))).sum();
            if examples.bytes + bytes > room {
                continue;
            }
            let mut numbers = [0; 2];
            for (side, sentence) in (0..2).filter_map(|side| Some((side, sentences[side]?))) {
                numbers[side] = examples.quote(&phrases[side], side, sentence)?;
                examples.of_units[side].entry(units[side]).or_insert(numbers[side]);
            }
            examples.citations.extend(pair.map(|_| Citation { heads: units, sentences: numbers }));
        }
        Ok(examples)
    }

    fn quote(&mut self, phrases: &Phrases, side: usize, sentence: usize) -> Result<u32> {
        if let Some(&number) = self.numbers[side].get(&sentence) {
            return Ok(number);
        }
        let (text, number) = (phrases.language.text.text(sentence)?, self.sentences[side].len() as u32);
        self.bytes += text.len();
        self.sentences[side].push(text.trim_ascii().as_bstr().into());
        self.numbers[side].insert(sentence, number);
        Ok(number)
    }
}
