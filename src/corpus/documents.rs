//! One language's documents, split into paragraphs, sentences and numbered tokens.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::{BString, ByteSlice};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::source::read_blocks;
use crate::formats::documents::files_under;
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

/// A file that was not read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path.
    pub path: String,
    /// The cause and its remedy.
    pub reason: String,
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
    summary: Summary,
    files: Vec<PathBuf>,
}

fn span(ends: &[usize], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
}

/// Gathers the [`Documents`] of one language.
#[derive(Default)]
pub struct DocumentsBuilder {
    own: Documents,
    numbers: HashMap<Vec<u8>, u32>,
    seen: HashSet<u64>,
}

impl DocumentsBuilder {
    /// A text with nothing in it yet. The language's tag decides how words are split.
    pub fn new(language: Option<&str>) -> Self {
        Self {
            own: Documents { language: language.map(String::from), ..Documents::default() },
            ..Self::default()
        }
    }

    /// Adds a file, or the files of a folder. A file may be gzipped, and `-` is standard input.
    pub fn read(&mut self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        for path in files_under(path.as_ref()) {
            let mut text = Vec::new();
            let take = |block: Vec<u8>, _: &Path| {
                text.extend(block);
                Ok(())
            };
            read_blocks(&[&path], "reading", context, <[u8]>::to_vec, take)?;
            self.push_text(text)?;
            *self.own.summary.files.entry("text".into()).or_default() += 1;
            self.own.files.push(path);
        }
        Ok(())
    }

    /// Adds one document of plain text.
    pub fn push_text(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let Self { own, numbers, seen } = self;
        for line in text.as_ref().lines().filter(|line| !line.trim_ascii().is_empty()) {
            let mut start = 0;
            for end in line.find_iter(". ").map(|stop| stop + 1).chain([line.len()]) {
                if end == line.len() || end > start + 30 {
                    let sentence = line[start..end].trim_ascii();
                    own.push(sentence, !seen.insert(xxh3_64(sentence)), numbers);
                    start = end;
                }
            }
            own.paragraph_ends.push(own.len());
        }
        own.document_ends.push(own.paragraph_ends.len());
        Ok(())
    }

    /// Adds a sentence that is neither split nor set aside, and may be empty. Returns its index.
    ///
    /// Such sentences come after all documents, and form a last one with a paragraph for each.
    pub fn push_sentence(&mut self, sentence: impl AsRef<[u8]>) -> Result<usize> {
        let Self { own, numbers, seen } = self;
        own.push(sentence.as_ref(), !seen.insert(xxh3_64(sentence.as_ref())), numbers);
        own.paragraph_ends.push(own.len());
        Ok(own.len() - 1)
    }

    /// The documents of a language on its own.
    pub fn finish(self, context: &Context) -> Result<Documents> {
        context.poll()?;
        let mut own = self.own;
        if own.document_ends.last().copied().unwrap_or(0) < own.paragraph_ends.len() {
            own.document_ends.push(own.paragraph_ends.len());
        }
        let mut order: Vec<usize> = (0..own.terms.len()).collect();
        order.sort_by_key(|&term| Reverse(own.terms[term].count));
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&term, rank)| ranks[term] = rank);
        own.tokens.iter_mut().for_each(|token| *token = ranks[*token as usize]);
        own.terms = order.iter().map(|&term| own.terms[term].clone()).collect();
        own.summary.repeated_sentences = own.repeats.iter().map(|&is_repeat| u64::from(is_repeat)).sum();
        own.summary.sentences = own.len() as u64 - own.summary.repeated_sentences;
        own.summary.words =
            own.terms.iter().filter(|term| term.role == Role::Word).map(|term| term.count).sum();
        Ok(own)
    }

    /// The documents of two languages. What either has in the other's language is set aside.
    pub fn finish_both([source, target]: [Self; 2], context: &Context) -> Result<[Documents; 2]> {
        Ok([source.finish(context)?, target.finish(context)?])
    }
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
        texts.iter().try_for_each(|text| builder.push_text(text))?;
        builder.finish(context)
    }

    /// What was read and found.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// The files that were read, which no output may replace.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// A number that changes with the terms, the sentences or their arrangement.
    pub fn fingerprint(&self) -> u64 {
        xxh3_64(&self.text) ^ xxh3_64(bytemuck::cast_slice(&self.tokens))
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

    /// The tokens of a sentence. One that was set aside has none.
    pub fn tokens(&self, sentence: usize) -> &[u32] {
        &self.tokens[self.bounds(sentence, 0)]
    }

    /// A sentence as it was written.
    pub fn text(&self, sentence: usize) -> Result<BString> {
        Ok(self.text[self.bounds(sentence, 1)].into())
    }

    /// The length of a sentence's text in bytes, which is known without reading it.
    pub fn text_length(&self, sentence: usize) -> usize {
        self.bounds(sentence, 1).len()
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
