//! One language's documents, split into paragraphs, sentences and numbered tokens.

use std::cmp::Reverse;
use std::ops::Range;
use std::path::Path;

use bstr::{BString, ByteSlice};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::source::read_blocks;
use crate::text::{Kind, Orthography};
use crate::{Context, Result};

/// What a token of the text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A word of the text's language.
    Word,
    /// A word in another script, such as a name left in Latin letters.
    Foreign,
    /// A number, or a word that holds a digit.
    Number,
    /// One punctuation mark or symbol.
    Punctuation,
}

/// One of the different tokens of a text, in all its letter cases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Term {
    /// Its spelling, in lower case.
    pub spelled: BString,
    /// What it is.
    pub role: Role,
    /// How often it occurs, outside repeated sentences.
    pub count: u64,
    /// How often it stands inside a sentence in lower case, and with a capital.
    pub cases: [u64; 2],
}

/// The text of one language. A file is a document, and a line of plain text is a paragraph.
#[derive(Default)]
pub struct Documents {
    language: Option<String>,
    terms: Vec<Term>,
    tokens: Vec<u32>,
    text: Vec<u8>,
    /// Where each sentence's tokens and text end.
    ends: Vec<[usize; 2]>,
    repeats: Vec<bool>,
    /// The sentence after each paragraph, and the paragraph after each document.
    paragraph_ends: Vec<usize>,
    document_ends: Vec<usize>,
}

fn span(ends: &[usize], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
}

impl Documents {
    /// Reads files.
    pub fn read(paths: &[impl AsRef<Path>], language: Option<&str>, context: &Context) -> Result<Self> {
        let mut texts = Vec::new();
        for path in paths {
            let mut text = Vec::new();
            let take = |block: Vec<u8>, _: &Path| {
                text.extend(block);
                Ok(())
            };
            read_blocks(&[path], "reading", context, <[u8]>::to_vec, take)?;
            texts.push(text);
        }
        Self::of_texts(&texts, language, context)
    }

    /// Takes documents of plain text from memory.
    pub fn of_texts(texts: &[impl AsRef<[u8]>], language: Option<&str>, context: &Context) -> Result<Self> {
        let mut own = Self { language: language.map(String::from), ..Self::default() };
        let (mut numbers, mut seen) = (HashMap::<Vec<u8>, u32>::default(), HashSet::default());
        for text in texts {
            context.poll()?;
            for line in text.as_ref().lines().filter(|line| !line.trim_ascii().is_empty()) {
                let mut start = 0;
                for end in line.find_iter(". ").map(|stop| stop + 1).chain([line.len()]) {
                    if end == line.len() || end > start + 30 {
                        let sentence = line[start..end].trim_ascii();
                        own.push(sentence, !seen.insert(xxh3_64(sentence)), &mut numbers);
                        start = end;
                    }
                }
                own.paragraph_ends.push(own.len());
            }
            own.document_ends.push(own.paragraph_ends.len());
        }
        let mut order: Vec<usize> = (0..own.terms.len()).collect();
        order.sort_by_key(|&term| Reverse(own.terms[term].count));
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&term, rank)| ranks[term] = rank);
        own.tokens.iter_mut().for_each(|token| *token = ranks[*token as usize]);
        own.terms = order.iter().map(|&term| own.terms[term].clone()).collect();
        Ok(own)
    }

    fn push(&mut self, sentence: &[u8], is_repeat: bool, numbers: &mut HashMap<Vec<u8>, u32>) {
        for (place, token) in Orthography::of(self.language()).tokens(sentence).enumerate() {
            let role = match token.kind() {
                Kind::Word => Role::Word,
                Kind::Number => Role::Number,
                Kind::Punctuation => Role::Punctuation,
                Kind::Damaged => continue,
            };
            let spelled = token.spelled();
            let number = numbers.get(&*spelled).copied().unwrap_or_else(|| {
                self.terms.push(Term { spelled: (*spelled).into(), role, count: 0, cases: [0; 2] });
                *numbers.entry(spelled.to_vec()).or_insert(self.terms.len() as u32 - 1)
            });
            let term = &mut self.terms[number as usize];
            term.count += u64::from(!is_repeat);
            term.cases[usize::from(token.text.chars().next().is_some_and(char::is_uppercase))] +=
                u64::from(place > 0 && !is_repeat);
            self.tokens.push(number);
        }
        self.text.extend_from_slice(sentence);
        self.ends.push([self.tokens.len(), self.text.len()]);
        self.repeats.push(is_repeat);
    }

    /// The language's tag, if it was given.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The different tokens, most frequent first. A token is a place in this list.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The number of sentences.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no sentence.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    fn bounds(&self, sentence: usize, which: usize) -> Range<usize> {
        sentence.checked_sub(1).map_or(0, |before| self.ends[before][which])..self.ends[sentence][which]
    }

    /// The tokens of a sentence.
    pub fn tokens(&self, sentence: usize) -> &[u32] {
        &self.tokens[self.bounds(sentence, 0)]
    }

    /// A sentence as it was written.
    pub fn text(&self, sentence: usize) -> &[u8] {
        &self.text[self.bounds(sentence, 1)]
    }

    /// Whether the same sentence came earlier, as a page's menu does.
    pub fn is_repeat(&self, sentence: usize) -> bool {
        self.repeats[sentence]
    }

    /// The sentences of each paragraph.
    pub fn paragraphs(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.paragraph_ends.len()).map(|paragraph| span(&self.paragraph_ends, paragraph))
    }

    /// The paragraphs of each document.
    pub fn documents(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.document_ends.len()).map(|document| span(&self.document_ends, document))
    }
}
