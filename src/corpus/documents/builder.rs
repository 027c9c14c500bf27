//! Reading documents into temporary files.

use std::path::Path;

use bstr::ByteSlice;
use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::draft::Draft;
use super::forms::{Forms, Written};
use super::{Documents, Place, Sentences, languages};
use crate::corpus::reading::{Paragraphs, Reading};
use crate::error::ensure;
use crate::formats::MAX_LINE_LENGTH;
use crate::formats::documents::plain;
use crate::links::MAX_SENTENCE_TOKENS;
use crate::store::Tape;
use crate::text::Orthography;
use crate::text::sentences::sentences;
use crate::{Context, Error, Result};

const NOTHING: u32 = u32::MAX;
/// All numbers that may be ordinals count as this one word.
const ORDINAL: u32 = u32::MAX - 1;

/// A sentence, or a part of one that ends with an abbreviation.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Part {
    place: Place,
    /// The short word before the full stop that ends it, if there is one.
    stopped: u32,
    ends_paragraph: u32,
}

/// Some paragraphs, split but not yet numbered. Places count from its start.
struct Block {
    text: Vec<u8>,
    tokens: Vec<Written>,
    parts: Vec<Part>,
}

impl Block {
    fn new(text: &[u8], orthography: Orthography) -> Self {
        let mut block =
            Self { text: text.to_vec(), tokens: Vec::with_capacity(text.len() / 5), parts: Vec::new() };
        let (mut tokens, mut offset) = (Vec::new(), 0);
        for line in text.lines_with_terminator() {
            tokens.clear();
            tokens.extend(orthography.tokens(line));
            for sentence in sentences(line, &tokens, MAX_SENTENCE_TOKENS) {
                let (first, own) = (block.tokens.len(), &tokens[sentence.tokens.clone()]);
                block.tokens.extend(own.iter().filter_map(|token| Written::new(token, offset)));
                let (start, count) = (own[0].range.start, block.tokens.len() - first);
                let place = Place {
                    first_token: first as u64,
                    first_byte: (offset + start) as u64,
                    tokens: count as u32,
                    bytes: (own[own.len() - 1].range.end - start) as u32,
                };
                let stopped = sentence.stopped.filter(|_| count == own.len());
                let stopped = stopped.map_or(NOTHING, |word| (first + word - sentence.tokens.start) as u32);
                block.parts.push(Part {
                    place,
                    stopped,
                    ends_paragraph: (sentence.tokens.end == tokens.len()).into(),
                });
            }
            offset += line.len();
        }
        block
    }
}

/// How often words stand before a full stop, inside a paragraph and at its end.
#[derive(Default)]
struct Stops {
    words: HashMap<u32, [u32; 2]>,
    all: [u64; 2],
}

impl Stops {
    /// An abbreviation often has a stop, but never ends a paragraph. The second tells it from the verbs that
    /// end most sentences in languages such as Sinhala.
    fn is_abbreviation(&self, word: u32, forms: &Forms) -> bool {
        let Some(&[inside, last]) = self.words.get(&word) else { return false };
        let stops = f64::from(inside) + f64::from(last);
        let expected = stops * self.all[1] as f64 / (self.all[0] + self.all[1]) as f64;
        let is_habit = word == ORDINAL || 3.0 * stops >= f64::from(forms.count(word));
        // Without capitals, an initial may be spelt like a common word. That needs more evidence.
        let least = if is_habit {
            2.0
        } else if forms.has_case(word) {
            f64::INFINITY
        } else {
            4.0
        };
        inside > 2 && expected > least + 5.0 * f64::from(last)
    }
}

/// Gathers the [`Documents`] of one language.
#[derive(Default)]
pub struct DocumentsBuilder {
    language: Option<String>,
    orthography: Orthography,
    reading: Reading,
    forms: Forms,
    text: Tape<u8>,
    tokens: Tape<u32>,
    parts: Tape<Part>,
    stops: Stops,
    /// The first part of each document.
    starts: Vec<usize>,
    /// Set once the parts have been joined into sentences.
    joined: Option<Joined>,
}

#[derive(Default)]
struct Joined {
    places: Tape<Place>,
    paragraphs: Tape<u64>,
    documents: Vec<usize>,
    /// The sentences that came from documents.
    read: usize,
}

impl DocumentsBuilder {
    /// A text with nothing in it yet. The language's tag decides how words are split.
    pub fn new(language: Option<&str>) -> Self {
        Self {
            language: language.map(String::from),
            orthography: Orthography::of(language),
            ..Self::default()
        }
    }

    /// Adds a file, or the files of a folder. A file may be gzipped, and `-` is standard input.
    ///
    /// The files of a folder that cannot be read are skipped with a note. Fails if nothing is left.
    pub fn read(&mut self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        let (path, orthography, before) = (path.as_ref(), self.orthography, self.tokens.len());
        let mut reading = std::mem::take(&mut self.reading);
        let split = |paragraphs: Paragraphs| Block::new(paragraphs.text, orthography);
        let outcome = reading.read(path, "reading", context, split, |block, begins| self.add(block, begins));
        self.reading = reading;
        outcome?;
        if self.tokens.len() == before {
            return Err(Error::format(path, None, "this holds no words"));
        }
        Ok(())
    }

    /// Adds one document of plain text.
    pub fn push_text(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        let (text, is_prose) = plain::unwrapped(text.as_ref().to_vec());
        let mut blocks = Paragraphs { text: &text, is_prose }.blocks().enumerate();
        blocks.try_for_each(|(number, block)| self.add(Block::new(block.text, self.orthography), number == 0))
    }

    fn add(&mut self, Block { text, tokens, parts }: Block, begins_document: bool) -> Result<()> {
        ensure!(self.joined.is_none(), "documents must be added before single sentences");
        if begins_document && self.starts.last() != Some(&self.parts.len()) {
            self.starts.push(self.parts.len());
        }
        let numbers = self.forms.number(&text, &tokens)?;
        let placed = parts.into_iter().map(|mut part| {
            part.place.first_token += self.tokens.len() as u64;
            part.place.first_byte += self.text.len() as u64;
            self.stops.all[part.ends_paragraph as usize] += u64::from(part.stopped != NOTHING);
            if let Some(&word) = numbers.get(part.stopped as usize) {
                part.stopped = if self.forms.may_be_ordinal(word) { ORDINAL } else { word };
                let count =
                    &mut self.stops.words.entry(part.stopped).or_default()[part.ends_paragraph as usize];
                *count = count.saturating_add(1);
            }
            part
        });
        self.parts.extend(placed)?;
        self.tokens.extend(numbers)?;
        self.text.extend(text)
    }

    /// Adds a sentence that is neither split nor set aside, and may be empty. Returns its index.
    ///
    /// Such sentences come after all documents, and form a last one with a paragraph for each.
    pub fn push_sentence(&mut self, sentence: impl AsRef<[u8]>) -> Result<usize> {
        let text = sentence.as_ref();
        ensure!(text.len() <= MAX_LINE_LENGTH, "a sentence is longer than {MAX_LINE_LENGTH} bytes");
        let joined = self.take_joined()?;
        let joined = self.joined.insert(joined);
        let tokens: Vec<_> =
            self.orthography.tokens(text).filter_map(|token| Written::new(&token, 0)).collect();
        let (index, first_token, first_byte) =
            (joined.places.len(), self.tokens.len() as u64, self.text.len() as u64);
        joined.documents.extend((index == joined.read).then_some(joined.paragraphs.len()));
        joined.paragraphs.extend([index as u64])?;
        joined.places.extend([Place {
            first_token,
            first_byte,
            tokens: tokens.len() as u32,
            bytes: text.len() as u32,
        }])?;
        self.tokens.extend(self.forms.number(text, &tokens)?)?;
        self.text.extend(text.iter().copied())?;
        Ok(index)
    }

    /// The sentences so far. The first call joins the parts, now that the text has shown its abbreviations.
    fn take_joined(&mut self) -> Result<Joined> {
        if let Some(joined) = self.joined.take() {
            return Ok(joined);
        }
        let (parts, mut joined) = (std::mem::take(&mut self.parts).finish()?, Joined::default());
        let (mut starts, mut index, mut begins_paragraph) = (self.starts.iter().peekable(), 0, true);
        while index < parts.len() {
            joined.documents.extend(starts.next_if_eq(&&index).map(|_| joined.paragraphs.len()));
            joined.paragraphs.extend(begins_paragraph.then_some(joined.places.len() as u64))?;
            let mut part = parts.get(index);
            index += 1;
            while part.ends_paragraph == 0 && self.stops.is_abbreviation(part.stopped, &self.forms) {
                let (own, next) = (part.place, parts.get(index));
                let (tokens, bytes) =
                    (own.tokens + next.place.tokens, next.place.text().end - own.text().start);
                if tokens as usize > MAX_SENTENCE_TOKENS {
                    break;
                }
                part = Part { place: Place { tokens, bytes: bytes as u32, ..own }, ..next };
                index += 1;
            }
            begins_paragraph = part.ends_paragraph != 0;
            joined.places.extend([part.place])?;
        }
        joined.read = joined.places.len();
        Ok(joined)
    }

    fn into_draft(mut self, context: &Context) -> Result<Draft> {
        context.report("counting words", 0, 0)?;
        let Joined { places, paragraphs, documents, read } = self.take_joined()?;
        let (places, tokens, paragraphs) = (places.finish()?, self.tokens.finish()?, paragraphs.finish()?);
        let (terms, meanings) = self.forms.into_terms(self.orthography)?;
        let Self { language, reading, text, .. } = self;
        let sentences = Sentences { places, tokens, paragraphs };
        let fates = super::draft::find_repeats(&sentences, context)?;
        Ok(Draft { language, reading, text, sentences, documents, read, terms, meanings, fates })
    }

    /// The documents of a language on its own. Sentences in another script are set aside.
    pub fn finish(self, context: &Context) -> Result<Documents> {
        self.into_draft(context)?.finish(context)
    }

    /// The documents of two languages. What either has in the other's language is set aside too.
    pub fn finish_both([source, target]: [Self; 2], context: &Context) -> Result<[Documents; 2]> {
        let mut drafts = [source.into_draft(context)?, target.into_draft(context)?];
        languages::set_aside(&mut drafts, context)?;
        let [source, target] = drafts;
        Ok([source.finish(context)?, target.finish(context)?])
    }
}
