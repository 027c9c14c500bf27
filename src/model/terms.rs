//! Translating terms of several words.

use bstr::{BStr, BString};

use super::wordlist::{Item, Wordlist};
use super::{Retrieval, Translator};
use crate::space::{Answer, Origin};
use crate::text::Orthography;
use crate::text::characters::UNSPACED;
use crate::{Match, Result, ScoredWord};

/// No term is longer, so a longer query is not split into words.
const LONGEST_TERM: usize = 1024;

/// Adds a word to a term, after a space unless its script or an apostrophe does without one.
pub(crate) fn append_word(term: &mut BString, word: &[u8], orthography: Orthography) {
    let is_unspaced =
        |text: &[u8]| orthography.words(text).last().is_some_and(|word| word.class & UNSPACED != 0);
    let is_joined = term.ends_with(b"'") || word.starts_with(b"'") || is_unspaced(word) && is_unspaced(term);
    if !term.is_empty() && !is_joined {
        term.push(b' ');
    }
    term.extend_from_slice(word);
}

/// The ways in which a term may be stored, whatever its case, spaces, underscores and then hyphens.
pub(super) fn normalised(term: &[u8], orthography: Orthography) -> impl Iterator<Item = BString> {
    [&b"_"[..], b"_-"].into_iter().map(move |marks| {
        let mut plain = BString::default();
        for part in term.split(|byte| marks.contains(byte)).filter(|_| term.len() <= LONGEST_TERM) {
            orthography.words(part).for_each(|word| append_word(&mut plain, &word.spelled(), orthography));
        }
        plain
    })
}

impl<'a> Translator<'a> {
    /// What the text taught about the query's language and the other. The plain retrieval rules ignore it.
    pub(super) fn wordlists(&self) -> Option<[&'a Wordlist; 2]> {
        let both = self.alignment.wordlists.as_ref().filter(|_| self.retrieval == Retrieval::Rerank)?;
        Some([self.side, self.side.other()].map(|side| &both[side as usize]))
    }

    /// The item of a word or term.
    pub(crate) fn item(&self, word: &[u8]) -> Option<usize> {
        self.from().words().find(word).or_else(|| {
            let [own, _] = self.wordlists()?;
            let plain = || normalised(word, own.terms.orthography()).find_map(|term| own.terms.find(term));
            Some(own.rows() + own.terms.find(word).or_else(plain)?)
        })
    }

    /// The terms that have a translation, the most frequent first.
    pub(crate) fn terms(&self) -> Vec<&'a BStr> {
        self.terms_where(|_, _| true)
    }

    /// Those that are no fragment of a sentence, as the text writes them, and that the user's pairs lack.
    pub(super) fn whole_terms(&self) -> Vec<&'a BStr> {
        self.terms_where(|term, item| item.is_listed != 0 && item.count > 0 && self.ruled(term).is_none())
    }

    fn terms_where(&self, is_wanted: impl Fn(&BStr, &Item) -> bool) -> Vec<&'a BStr> {
        let Some([own, _]) = self.wordlists() else { return Vec::new() };
        let mut terms: Vec<_> = own.terms.iter().zip(&own.items[own.rows()..]).collect();
        terms.retain(|(term, item)| item.has_terms != 0 && is_wanted(term, item));
        terms.sort_by_key(|(_, item)| std::cmp::Reverse(item.count));
        terms.into_iter().map(|(term, _)| term).collect()
    }

    /// The item of a term that has a translation.
    pub(crate) fn term(&self, term: &[u8]) -> Option<usize> {
        let ([own, _], number) = self.wordlists().zip(self.item(term))?;
        (number >= own.rows() && own.items.get(number)?.has_terms != 0).then_some(number)
    }

    /// An item of the other language as a result. Terms are numbered after the words of the user's dictionary,
    /// unless they are among those.
    pub(super) fn result(&self, Match { row, score }: Match) -> Result<ScoredWord<'a>> {
        let (item, further) = (row as usize, self.glossaries().map(|[_, other]| other));
        let Some([_, list]) = self.wordlists().filter(|_| item >= self.to().len()) else {
            return Ok(ScoredWord { word: self.to().words().word(item)?, row: item, score });
        };
        let word = list.word(self.to(), item)?;
        let row =
            further.map_or(item, |other| other.find_further(word).unwrap_or(item + other.further().len()));
        Ok(ScoredWord { word, row, score })
    }

    /// The word or term of the other language that has a [`result`](Self::result)'s number.
    pub(super) fn numbered(&self, row: usize) -> Result<&'a BStr> {
        let further = self.glossaries().map(|[_, other]| other);
        let (rows, ruled) = (self.to().len(), further.map_or(0, |other| other.further().len()));
        match (further, self.wordlists()) {
            (Some(other), _) if (rows..rows + ruled).contains(&row) => other.further_word(row),
            (_, Some([_, list])) if row >= rows => list.word(self.to(), row - ruled),
            _ => self.to().words().word(row),
        }
    }

    /// Answers the terms among the `words`.
    pub(super) fn add_terms(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        answers: &mut [Answer<'a>],
    ) -> Result<()> {
        let Some([own, _]) = self.wordlists() else { return Ok(()) };
        for (word, answer) in
            words.iter().zip(answers).filter(|(_, answer)| answer.origin != Origin::Vocabulary)
        {
            if let Some(number) = self.term(word.as_ref()) {
                let results = own.translations(number).take(k).map(|found| self.result(found));
                let results: Vec<_> = results.collect::<Result<_>>()?;
                let origin = if results.is_empty() && k > 0 { Origin::Unknown } else { Origin::Term };
                *answer = Answer { origin, results };
            }
        }
        Ok(())
    }
}
