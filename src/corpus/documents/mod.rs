//! One language's documents, split into paragraphs, sentences and numbered tokens.
//!
//! Reading (`builder`) spools each token as the number of its written form. What needs the whole text
//! comes afterwards (`draft`): abbreviations, spellings, repeats, other languages and the script.

mod builder;
mod draft;
mod forms;
mod languages;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use bstr::BString;
pub use builder::DocumentsBuilder;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::Skipped;
use crate::store::{Recording, Tape};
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

/// What was read of one language.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many files of each kind were read: `text`, `html`, `markdown`, `docx`, `odt` or `subtitles`.
    pub files: BTreeMap<String, u64>,
    /// The files that were not.
    pub skipped: Vec<Skipped>,
    /// The scripts in which the language is written, by Unicode's names.
    pub scripts: Vec<String>,
    /// Sentences that are neither repeated nor set aside.
    pub sentences: u64,
    /// The words of those sentences.
    pub words: u64,
    /// Sentences that had come before.
    pub repeated_sentences: u64,
    /// Sentences that are in another language.
    pub foreign_sentences: u64,
}

/// Where the tokens and the text of a sentence lie.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Place {
    first_token: u64,
    first_byte: u64,
    tokens: u32,
    bytes: u32,
}

impl Place {
    fn tokens(&self) -> Range<usize> {
        self.first_token as usize..self.first_token as usize + self.tokens as usize
    }

    fn text(&self) -> Range<usize> {
        self.first_byte as usize..self.first_byte as usize + self.bytes as usize
    }
}

/// Sentences of numbers, in paragraphs.
struct Sentences {
    places: Recording<Place>,
    tokens: Recording<u32>,
    /// The first sentence of each paragraph.
    paragraphs: Recording<u64>,
}

impl Sentences {
    #[inline]
    fn place(&self, sentence: usize) -> Place {
        self.places.get(sentence)
    }

    #[inline]
    fn tokens(&self, sentence: usize) -> &[u32] {
        self.tokens.slice(self.place(sentence).tokens())
    }

    fn paragraph(&self, paragraph: usize) -> Range<usize> {
        let is_last = paragraph + 1 == self.paragraphs.len();
        let end = if is_last { self.places.len() } else { self.paragraphs.get(paragraph + 1) as usize };
        self.paragraphs.get(paragraph) as usize..end
    }
}

/// What becomes of a sentence.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Counted,
    Repeated,
    SetAside,
}

/// The text of one language, in which each file is a document.
///
/// Its tokens and text lie in temporary files. Memory follows the vocabulary, and two bytes for each sentence.
pub struct Documents {
    language: Option<String>,
    terms: Vec<Term>,
    sentences: Sentences,
    text: Tape<u8>,
    fates: Vec<Fate>,
    ends_paragraph: Vec<bool>,
    /// The first paragraph of each document.
    documents: Vec<usize>,
    summary: Summary,
    fingerprint: u64,
}

impl Documents {
    /// Reads files and folders.
    pub fn read(paths: &[impl AsRef<Path>], language: Option<&str>, context: &Context) -> Result<Self> {
        let mut builder = DocumentsBuilder::new(language);
        paths.iter().try_for_each(|path| builder.read(path, context))?;
        builder.finish(context)
    }

    /// Takes documents of plain text from memory.
    pub fn of_texts(texts: &[impl AsRef<[u8]>], language: Option<&str>, context: &Context) -> Result<Self> {
        let mut builder = DocumentsBuilder::new(language);
        texts.iter().try_for_each(|text| context.poll().and_then(|()| builder.push_text(text)))?;
        builder.finish(context)
    }

    /// What was read and found.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// A number that changes with the terms, the sentences or their arrangement.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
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
        self.fates.len()
    }

    /// Whether there is no sentence.
    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    /// The tokens of a sentence. One that was set aside has none.
    #[inline]
    pub fn tokens(&self, sentence: usize) -> &[u32] {
        self.sentences.tokens(sentence)
    }

    /// A sentence as it was written.
    pub fn text(&self, sentence: usize) -> Result<BString> {
        self.text.read(self.sentences.place(sentence).text()).map(BString::from)
    }

    /// The length of a sentence's text in bytes, which is known without reading it.
    pub fn text_length(&self, sentence: usize) -> usize {
        self.sentences.place(sentence).bytes as usize
    }

    /// Whether the same sentence came earlier, as a page's menu does.
    #[inline]
    pub fn is_repeat(&self, sentence: usize) -> bool {
        self.fates[sentence] == Fate::Repeated
    }

    /// Whether a sentence is the last of its paragraph.
    #[inline]
    pub(crate) fn ends_paragraph(&self, sentence: usize) -> bool {
        self.ends_paragraph[sentence]
    }

    /// The sentences of a paragraph.
    pub fn paragraph(&self, paragraph: usize) -> Range<usize> {
        self.sentences.paragraph(paragraph)
    }

    /// The sentences of each paragraph.
    pub fn paragraphs(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        (0..self.sentences.paragraphs.len()).map(|paragraph| self.paragraph(paragraph))
    }

    /// The paragraphs of each document.
    pub fn documents(&self) -> impl ExactSizeIterator<Item = Range<usize>> {
        let start =
            |document| self.documents.get(document).copied().unwrap_or(self.sentences.paragraphs.len());
        (0..self.documents.len()).map(move |document| start(document)..start(document + 1))
    }
}
