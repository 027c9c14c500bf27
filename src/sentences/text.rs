//! The terms of a text, each with the word of a space that stands for it.

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use crate::corpus::{Documents, Role};
use crate::error::ensure;
use crate::links::Terms;
use crate::{Context, Result, Translator, Vocabulary};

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
    /// The number of words in the text.
    pub length: usize,
}

impl Text {
    /// The terms of a parallel text in a translator's languages, under their own numbers.
    pub fn of_terms(terms: &[Terms; 2], translator: &Translator, context: &Context) -> Result<[Self; 2]> {
        let words = [translator.from().words(), translator.to().words()];
        let texts = [0, 1].map(|side| {
            let mut text = Self::default();
            for term in &terms[side].list {
                text.push(
                    &term.spelled,
                    term.folded.clone(),
                    term.is_word.then_some(term.count),
                    words[side],
                );
            }
            text
        });
        Self::checked(texts, words, context)
    }

    /// The same for documents.
    pub fn of_documents(
        texts: [&Documents; 2],
        translator: &Translator,
        context: &Context,
    ) -> Result<[Self; 2]> {
        let words = [translator.from().words(), translator.to().words()];
        let texts = [0, 1].map(|side| {
            let mut text = Self::default();
            for term in texts[side].terms() {
                let folded = BString::from(&*words[side].orthography().fold(&term.spelled));
                let is_word = matches!(term.role, Role::Word | Role::Foreign);
                text.push(&term.spelled, folded, is_word.then_some(term.count as usize), words[side]);
            }
            text
        });
        Self::checked(texts, words, context)
    }

    /// Only a word has a `count`.
    fn push(&mut self, spelled: &[u8], folded: BString, count: Option<usize>, words: &Vocabulary) {
        let row = count.and_then(|_| words.find(spelled).or_else(|| stem(&folded, words)));
        self.numbers.entry(folded.clone()).or_insert(self.terms.len() as u32);
        self.terms.push(Term { folded, count: count.unwrap_or(0), row });
        self.length += count.unwrap_or(0);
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
