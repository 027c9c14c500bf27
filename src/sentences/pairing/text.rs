//! One language's documents as the miner sees them: words and stems with their frequencies, and breaks.

use std::ops::Range;

use foldhash::HashMap;

use crate::corpus::{Documents, Role, Term};
use crate::text::spelling::Spelling;

/// The romanised letters that the forms of a word are taken to share.
const STEM_LETTERS: usize = 5;
/// Counted into every text, so that the words of a very short one do not all seem common.
const UNSEEN_TOKENS: f32 = 1000.0;
/// A longer line is judged by its beginning.
const MOST_TOKENS: usize = 2000;

/// Neighbouring sentences.
pub(super) type Span = Range<usize>;

/// What ends between two sentences.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    Sentence,
    Paragraph,
    Document,
}

/// A key is a term's number, or the number of a stem, which come after the terms'.
pub(super) struct Text<'a> {
    pub documents: &'a Documents,
    pub spellings: Vec<Spelling>,
    /// The key of each term's stem.
    pub stems: Vec<u32>,
    /// Each key's share of the tokens.
    pub shares: Vec<f32>,
    /// What comes before each sentence, and after the last.
    pub breaks: Vec<Break>,
    pub tokens: usize,
    /// The sentences that are neither empty nor repeats.
    pub distinct: usize,
}

impl<'a> Text<'a> {
    pub fn new(documents: &'a Documents) -> Self {
        let terms = documents.terms();
        let spellings: Vec<Spelling> = terms.iter().map(|term| Spelling::of(&term.spelled)).collect();
        let tokens = terms.iter().map(|term| term.count as usize).sum::<usize>();
        let share = |term: &Term| {
            let unseen = if term.role == Role::Punctuation { 1.0 } else { UNSEEN_TOKENS };
            term.count.max(1) as f32 / (tokens as f32 + unseen)
        };
        let mut shares: Vec<f32> = terms.iter().map(share).collect();
        let (mut numbers, mut stems) = (HashMap::<&[u8], u32>::default(), Vec::new());
        for (number, (term, Spelling { roman, .. })) in terms.iter().zip(&spellings).enumerate() {
            let stem = match term.role {
                _ if roman.is_empty() => &term.spelled[..],
                Role::Word | Role::Foreign => &roman[..roman.len().min(STEM_LETTERS)],
                Role::Number => roman,
                Role::Punctuation => &term.spelled,
            };
            let key = *numbers.entry(stem).or_insert(shares.len() as u32);
            shares.resize(terms.len() + numbers.len(), 0.0);
            shares[key as usize] += shares[number];
            stems.push(key);
        }
        drop(numbers);

        let mut breaks = vec![Break::Sentence; documents.len() + 1];
        let starts: Vec<usize> = documents.paragraphs().map(|paragraph| paragraph.start).collect();
        starts.iter().for_each(|&start| breaks[start] = Break::Paragraph);
        let firsts = documents.documents().filter_map(|paragraphs| starts.get(paragraphs.start).copied());
        firsts.chain([documents.len()]).for_each(|start| breaks[start] = Break::Document);
        let mut text = Self { documents, spellings, stems, shares, breaks, tokens, distinct: 0 };
        text.distinct = text.distinct_sentences().count();
        text
    }

    pub fn len(&self) -> usize {
        self.documents.len()
    }

    /// Whether a sentence has words and has not come before. A repeat would be its own rival.
    pub fn is_distinct(&self, sentence: usize) -> bool {
        !self.documents.is_repeat(sentence) && !self.documents.tokens(sentence).is_empty()
    }

    pub fn distinct_sentences(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&sentence| self.is_distinct(sentence))
    }

    /// Fills `terms` with those of a span.
    pub fn read(&self, span: &Span, terms: &mut Vec<u32>) {
        terms.clear();
        for tokens in span.clone().map(|sentence| self.documents.tokens(sentence)) {
            terms.extend_from_slice(&tokens[..tokens.len().min(MOST_TOKENS - terms.len())]);
        }
    }

    pub fn terms(&self, span: &Span) -> Vec<u32> {
        let mut terms = Vec::new();
        self.read(span, &mut terms);
        terms
    }

    /// Whether all of a span has come before, as a page's menu has.
    pub fn is_repeat(&self, span: &Span) -> bool {
        span.clone().all(|sentence| self.documents.is_repeat(sentence))
    }

    /// The logarithm of a span's length, damped for the shortest.
    pub fn length(&self, span: &Span) -> f32 {
        (span.clone().map(|sentence| self.documents.text_length(sentence)).sum::<usize>() as f32 + 4.0).ln()
    }

    /// Whether a span could be one side of a pair: it lies in one paragraph, and no sentence is empty.
    pub fn is_unbroken(&self, span: &Span) -> bool {
        self.breaks[span.clone()].iter().skip(1).all(|&inside| inside == Break::Sentence)
            && span.clone().all(|sentence| !self.documents.tokens(sentence).is_empty())
    }

    /// Whether a term is a number, or a word that mostly has a capital.
    pub fn is_name(&self, term: u32) -> bool {
        let term = &self.documents.terms()[term as usize];
        matches!(term.role, Role::Number | Role::Foreign) || term.cases[1] > term.cases[0]
    }
}
