//! Queries by word, whether or not the vocabulary has the word.

use std::borrow::Cow;

use bstr::{BStr, ByteSlice};
use rapidfuzz::distance::osa;

use crate::algebra::MatrixView;
use crate::space::subwords::{Subwords, is_phrase};
use crate::text::quoted;
use crate::{Context, Error, Ranking, Result, ScoredWord, Space, Vocabulary};

/// Near spellings are sought among this many of the most frequent words, which bounds the time.
const SUGGESTIBLE_WORDS: usize = 50_000;
const SUGGESTIONS: usize = 3;

/// Where the vector of a word that was asked about came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Origin {
    /// The word is in the vocabulary.
    Vocabulary,
    /// It is not, and its vector was composed from its character n-grams.
    Subwords,
    /// It is not, but the user's dictionary has it.
    Dictionary,
    /// It has no vector, or one of zeros, and so no results.
    Unknown,
    /// It is a term of several words that the model learned from its text.
    Term,
}

/// What a search found for one word.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer<'a> {
    /// How the word got its vector.
    pub origin: Origin,
    /// Best first.
    pub results: Vec<ScoredWord<'a>>,
}

/// Words that were asked about, sorted by how they get their vectors.
pub(crate) struct Queries<'w> {
    origins: Vec<Origin>,
    rows: Vec<usize>,
    composed: Vec<&'w [u8]>,
    values: Vec<f32>,
    /// Whether the store that all this was read from is still sound.
    unchanged: Result<()>,
}

impl<'w> Queries<'w> {
    pub fn new(words: &'w [impl AsRef<[u8]>], vocabulary: &Vocabulary, subwords: Option<&Subwords>) -> Self {
        let (mut rows, mut composed, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let origin = |word: &'w [u8]| {
            if let Some(row) = vocabulary.find(word) {
                rows.push(row);
                return Origin::Vocabulary;
            }
            let Some(vector) = subwords.and_then(|subwords| subwords.compose(word, vocabulary.orthography()))
            else {
                return Origin::Unknown;
            };
            composed.push(word);
            values.extend(vector);
            Origin::Subwords
        };
        let origins = words.iter().map(AsRef::as_ref).map(origin).collect();
        let subwords = subwords.filter(|_| rows.len() < words.len());
        let unchanged = vocabulary.check_unchanged().and(subwords.map_or(Ok(()), Subwords::check_unchanged));
        Self { origins, rows, composed, values, unchanged }
    }

    /// Runs one search of `to` for the words that have rows, and one for the composed words.
    pub fn answer<'t>(
        self,
        to: &'t Space,
        by_row: impl FnOnce(&[usize]) -> Result<Ranking>,
        by_vector: impl FnOnce(MatrixView, &[&[u8]]) -> Result<Ranking>,
    ) -> Result<Vec<Answer<'t>>> {
        self.unchanged?;
        let listed = if self.rows.is_empty() { Ranking::default() } else { by_row(&self.rows)? };
        let composed = match self.composed.len() {
            0 => Ranking::default(),
            count => by_vector(MatrixView::shaped(&self.values, self.values.len() / count), &self.composed)?,
        };
        let (mut listed, mut composed) = (listed.iter(), composed.iter());
        let answer = |origin| {
            let matches = match origin {
                Origin::Vocabulary => listed.next(),
                Origin::Subwords => composed.next(),
                Origin::Dictionary | Origin::Term | Origin::Unknown => None,
            };
            Ok(Answer { origin, results: to.name(matches.unwrap_or_default())? })
        };
        self.origins.into_iter().map(answer).collect()
    }
}

impl Space<'_> {
    /// The vector of a word: its own, or else one composed from subwords, if the space has them.
    pub fn embed(&self, word: impl AsRef<[u8]>) -> Result<Cow<'_, [f32]>> {
        let word = word.as_ref();
        let composed = || self.subwords()?.compose(word, self.words().orthography()).map(Cow::Owned);
        let vector = self.vector(word).map(Cow::Borrowed).or_else(composed);
        self.words().check_unchanged()?;
        self.subwords().map_or(Ok(()), Subwords::check_unchanged)?;
        vector.ok_or_else(|| self.words().unknown(word))
    }

    /// The `k` words with the highest cosine to `word`, other than itself.
    pub fn neighbors(&self, word: impl AsRef<[u8]>, k: usize) -> Result<Vec<ScoredWord<'_>>> {
        self.words().sole_result(word.as_ref(), self.neighbors_of_words(&[&word], k, &Context::new())?)
    }

    /// [`neighbors`](Self::neighbors) for many words at once, which is far faster per word. A word
    /// that has no vector is no error.
    pub fn neighbors_of_words(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Answer<'_>>> {
        Queries::new(words, self.words(), self.subwords()).answer(
            self,
            |rows| self.neighbors_of_rows(rows, k, context),
            |vectors, _| self.search(vectors, k, context),
        )
    }
}

impl Vocabulary {
    /// Up to three frequent words that are one edit from `word` or, if it is long, two. Nearest first.
    pub fn near_spellings(&self, word: impl AsRef<[u8]>) -> Vec<&BStr> {
        let word = self.orthography().spell(word.as_ref(), false);
        let length = word.chars().count();
        let edits = (length / 3).min(2);
        let (comparator, cutoff) =
            (osa::BatchComparator::new(word.chars()), osa::Args::default().score_cutoff(edits));
        let mut letters = Vec::new();
        let mut distance = |other: &BStr| {
            (other.len().abs_diff(word.len()) <= edits * word.len().div_ceil(length.max(1))).then_some(())?;
            letters.clear();
            letters.extend(other.chars().map(|letter| letter.to_ascii_lowercase()));
            comparator.distance_with_args(letters.iter().copied(), &cutoff)
        };
        let candidates = self.iter().take(SUGGESTIBLE_WORDS);
        let mut near: Vec<_> = candidates.filter_map(|other| Some((distance(other)?, other))).collect();
        near.sort_by_key(|&(edits, _)| edits);
        near.into_iter().take(SUGGESTIONS).map(|(_, other)| other).collect()
    }

    /// The error for a word that is not here, with its near spellings.
    pub fn unknown(&self, word: impl AsRef<[u8]>) -> Error {
        if let Err(overwritten) = self.check_unchanged() {
            return overwritten;
        }
        if self.find(&word).is_some() {
            return Error::UnknownWord(format!(
                "\"{}\" has no vector: its row is all zeros",
                word.as_ref().as_bstr()
            ));
        }
        if is_phrase(word.as_ref()) {
            let phrase = word.as_ref().as_bstr();
            return Error::UnknownWord(format!(
                "\"{phrase}\" is not in the vocabulary, and is no known term; ask for its words one by one"
            ));
        }
        let near: Vec<String> = self.near_spellings(&word).iter().map(|near| quoted(near)).collect();
        let hint =
            if near.is_empty() { String::new() } else { format!("; did you mean {}?", near.join(" or ")) };
        Error::UnknownWord(format!("\"{}\" is not in the vocabulary{hint}", word.as_ref().as_bstr()))
    }

    /// The results of a search for one word, which must have a vector.
    pub(crate) fn sole_result<'t>(
        &self,
        word: &[u8],
        mut answers: Vec<Answer<'t>>,
    ) -> Result<Vec<ScoredWord<'t>>> {
        let answer = answers.pop().filter(|answer| answer.origin != Origin::Unknown);
        answer.map(|answer| answer.results).ok_or_else(|| self.unknown(word))
    }
}
