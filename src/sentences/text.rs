//! Sentences as numbered terms, each with the word of a space that stands for it.

use std::collections::HashMap;

use bstr::{BString, ByteSlice};

use crate::error::ensure;
use crate::links::Terms;
use crate::{Context, Result, Translator, Vocabulary};

const LINES_PER_TASK: usize = 1024;
/// A word with no vector borrows that of its longest beginning, if this many characters or more are
/// left and at most `MAX_ENDING` are cut.
const MIN_STEM: usize = 4;
const MAX_ENDING: usize = 6;
/// Fewer words than this are too few to tell that the languages are swapped.
const TELLING_WORDS: usize = 200;

/// A word of a text, in all its letter cases.
pub(super) struct Term {
    pub folded: BString,
    pub count: usize,
    /// The row of the word, or else of its stem.
    pub row: Option<usize>,
}

#[derive(Default)]
pub(super) struct Text {
    pub terms: Vec<Term>,
    pub numbers: HashMap<BString, u32>,
    /// The terms of each sentence.
    pub items: Vec<Vec<u32>>,
    /// The number of words in all items.
    pub length: usize,
}

impl Text {
    /// Reads a text in each of a translator's languages.
    pub fn pair(items: [&[&[u8]]; 2], translator: &Translator, context: &Context) -> Result<[Self; 2]> {
        let words = [translator.from().words(), translator.to().words()];
        Self::checked(
            [Self::new(items[0], words[0], context)?, Self::new(items[1], words[1], context)?],
            words,
            context,
        )
    }

    /// The terms of a parallel text under their own numbers, with no items.
    pub fn of_terms(terms: &[Terms; 2], translator: &Translator, context: &Context) -> Result<[Self; 2]> {
        let words = [translator.from().words(), translator.to().words()];
        let texts = [0, 1].map(|side| {
            let mut text = Self::default();
            for (number, term) in (0..).zip(&terms[side].list) {
                let (folded, count) = (term.folded.clone(), if term.is_word { term.count } else { 0 });
                let row = term
                    .is_word
                    .then(|| words[side].find(&term.spelled).or_else(|| stem(&folded, words[side])));
                text.numbers.insert(folded.clone(), number);
                text.terms.push(Term { folded, count, row: row.flatten() });
                text.length += count;
            }
            text
        });
        Self::checked(texts, words, context)
    }

    /// Fails if the texts are not in the vocabularies' languages.
    fn checked(texts: [Self; 2], words: [&Vocabulary; 2], context: &Context) -> Result<[Self; 2]> {
        let known = [0, 1].map(|side| texts[side].known(words[side]));
        let swapped = [0, 1].map(|side| texts[side].known(words[1 - side]));
        ensure!(
            texts[0].length + texts[1].length < TELLING_WORDS
                || swapped[0] <= known[0]
                || swapped[1] <= known[1],
            "the two texts look swapped: each fits the other's vocabulary better; swap them, or reverse the direction"
        );
        for ((text, known), name) in texts.iter().zip(known).zip(["source", "target"]) {
            ensure!(known > 0, "no word of the {name} text has a vector; check its language");
            if 2 * known < text.length {
                context.note(format!(
                    "only {known} of the {name} text's {} words have vectors; check its language, and that \
                     its words are parted by spaces",
                    text.length
                ));
            }
        }
        Ok(texts)
    }

    fn new(items: &[&[u8]], words: &Vocabulary, context: &Context) -> Result<Self> {
        let mut text = Self::default();
        let mut spellings = HashMap::<BString, u32>::new();
        for (index, block) in items.chunks(LINES_PER_TASK).enumerate() {
            context.report("splitting words", index * LINES_PER_TASK, items.len())?;
            for item in block {
                let mut terms = Vec::new();
                for word in words.orthography().words(item).map(|word| word.text) {
                    let term = spellings
                        .get(word)
                        .copied()
                        .unwrap_or_else(|| *spellings.entry(word.into()).or_insert(text.add(word, words)));
                    text.terms[term as usize].count += 1;
                    terms.push(term);
                }
                text.length += terms.len();
                text.items.push(terms);
            }
        }
        for term in text.terms.iter_mut().filter(|term| term.row.is_none()) {
            term.row = stem(&term.folded, words);
        }
        Ok(text)
    }

    /// The term of a new spelling. Its most frequent case stands for it.
    fn add(&mut self, spelling: &[u8], words: &Vocabulary) -> u32 {
        let folded = BString::from(&*words.orthography().fold(spelling));
        let rows = [words.find(spelling), words.find(&folded)];
        let number = *self.numbers.entry(folded.clone()).or_insert_with(|| {
            self.terms.push(Term { folded, count: 0, row: None });
            self.terms.len() as u32 - 1
        });
        let term = &mut self.terms[number as usize];
        term.row = rows.into_iter().chain([term.row]).flatten().min();
        number
    }

    /// How many of the text's words a vocabulary holds.
    fn known(&self, words: &Vocabulary) -> usize {
        self.terms.iter().filter(|term| words.find(&term.folded).is_some()).map(|term| term.count).sum()
    }
}

/// The row of a word's longest beginning that has one.
fn stem(word: &[u8], words: &Vocabulary) -> Option<usize> {
    let cuts = word.char_indices().skip(MIN_STEM).map(|(start, ..)| start).collect::<Vec<_>>();
    cuts.iter().rev().take(MAX_ENDING).find_map(|&cut| words.find(&word[..cut]))
}
