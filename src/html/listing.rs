//! The words that a report can look up, with what `translate` answers for each, in both directions.

use std::collections::{HashMap, HashSet};

use bstr::BStr;
use serde_json::{Value, json};

use crate::{Alignment, Answer, Context, Result, Side};

/// The most frequent words of each language that a page lists, which keeps it to a few megabytes.
const LISTED_WORDS: usize = 30_000;
const LISTED_TERMS: usize = 10_000;
const LISTED_TRANSLATIONS: usize = 4;

/// Each part has the language that the page translates from, and then the other.
pub(super) struct Listing<'a> {
    /// The first words of the vocabulary, and then the user's further words and the terms.
    words: [Vec<&'a BStr>; 2],
    /// How many have a row.
    pub rows: [usize; 2],
    pub answers: [Vec<Answer<'a>>; 2],
}

impl<'a> Listing<'a> {
    pub fn new(alignment: &'a Alignment, from: Side, context: &Context) -> Result<Self> {
        let translators = [from, from.other()].map(|side| alignment.translator(side));
        let rows = translators.map(|translator| translator.from().len().min(LISTED_WORDS));
        let words = translators.map(|translator| {
            let frequent = translator.from().words().iter().take(LISTED_WORDS);
            let mut seen = HashSet::new();
            let further =
                translator.further_words().chain(translator.terms()).filter(|&word| seen.insert(word));
            frequent.chain(further.take(LISTED_TERMS)).collect::<Vec<_>>()
        });
        let [forth, back] = [0, 1].map(|side| {
            context.report("translating", side, 2)?;
            translators[side].words(&words[side], LISTED_TRANSLATIONS, context)
        });
        Ok(Self { words, rows, answers: [forth?, back?] })
    }

    /// A translation is two numbers: its place among the other language's `words`, where rarer ones follow
    /// the listed ones, and its confidence in ten-thousandths.
    pub fn data(&self) -> Value {
        let (mut words, mut translations) = (self.words.clone(), [Vec::new(), Vec::new()]);
        for side in 0..2 {
            let others = &mut words[1 - side];
            let mut places: HashMap<&BStr, usize> =
                others.iter().copied().zip(0..others.len()).rev().collect();
            for answer in &self.answers[side] {
                let numbers = answer.results.iter().flat_map(|found| {
                    let place = *places.entry(found.word).or_insert_with(|| {
                        others.push(found.word);
                        others.len() - 1
                    });
                    [place, (1e4 * found.score).round() as usize]
                });
                translations[side].push(numbers.collect::<Vec<_>>());
            }
        }
        let words = words.map(|words| words.iter().map(ToString::to_string).collect::<Vec<_>>());
        json!({ "words": words, "rows": self.rows, "translations": translations })
    }
}
