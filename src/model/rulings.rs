//! Which of the user's pairs bear on a query.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Translator;
use super::glossary::Ruling;
use super::terms::normalised;
use crate::{Match, Pos};

impl<'a> Translator<'a> {
    /// The number of a word or term in the user's pairs.
    pub(super) fn ruled(&self, word: &[u8]) -> Option<usize> {
        let [own, _] = self.glossaries()?;
        self.from().words().find(word).or_else(|| {
            let as_learned = || {
                let [list, _] = self.wordlists()?;
                own.find_further(list.word(self.from(), self.item(word)?).ok()?)
            };
            let plain = || {
                normalised(word, self.from().words().orthography()).find_map(|term| own.find_further(&term))
            };
            own.find_further(word).or_else(plain).or_else(as_learned)
        })
    }

    /// The user's pairs for just this word or term.
    pub(super) fn rulings(&self, word: &[u8]) -> &'a [Ruling] {
        self.glossaries().zip(self.ruled(word)).map_or(&[], |([own, _], number)| own.rulings(number))
    }

    /// The score that the user has given to a pair, if any.
    pub(crate) fn ruling(&self, word: &[u8], translation: &[u8]) -> Option<f32> {
        self.glossaries()?[0].score(self.ruled(word)?, self.reversed().ruled(translation)?)
    }

    /// The part of speech that the user has given to a pair.
    pub(crate) fn pos(&self, word: &[u8], translation: &[u8]) -> Pos {
        let given =
            || Some(self.glossaries()?[0].pos(self.ruled(word)?, self.reversed().ruled(translation)?));
        given().unwrap_or(Pos::Unknown)
    }

    /// The [`rulings`](Self::rulings) of a word or term, and then the rejections that its headword's imply.
    pub(super) fn obeyed(&self, word: &[u8]) -> Cow<'a, [Ruling]> {
        match self.from().words().find(word) {
            Some(row) => self.obeyed_at(row),
            None => self.with_implied(self.rulings(word), self.item(word)),
        }
    }

    /// The same by row.
    pub(super) fn obeyed_at(&self, row: usize) -> Cow<'a, [Ruling]> {
        self.with_implied(self.glossaries().map_or(&[], |[own, _]| own.rulings(row)), Some(row))
    }

    fn with_implied(&self, own: &'a [Ruling], item: Option<usize>) -> Cow<'a, [Ruling]> {
        match item.and_then(|item| self.implied(own, item)) {
            Some(implied) => [own, &implied].concat().into(),
            None => own.into(),
        }
    }

    /// A reviewer decides on headwords, so a rejected pair of those takes all their forms with it. But if some
    /// of these forms are accepted as a pair, it was only the form that was wrong.
    fn implied(&self, own: &'a [Ruling], item: usize) -> Option<Vec<Ruling>> {
        let ([list, other], [glossary, _]) = self.wordlists().zip(self.glossaries())?;
        let of_item = |item: usize| match item.checked_sub(list.rows()) {
            None => glossary.rulings(item),
            Some(term) => list.terms.get(term).map_or(&[][..], |term| self.rulings(term)),
        };
        let head = list.items.get(item)?.head as usize;
        let of_head = if head == item { own } else { of_item(head) };
        // They are best first.
        if of_head.last()?.translation.score > 0.0 {
            return None;
        }
        let head_of = |ruling: &Ruling| {
            let item = self.reversed().item(self.numbered(ruling.translation.row as usize).ok()?)?;
            Some(other.items.get(item)?.head as usize)
        };
        let row_of = |item: usize| Some(self.result(Match { row: item as u32, score: 0.0 }).ok()?.row);
        let accepted = list.forms(head).flat_map(of_item).filter(|ruling| ruling.translation.score > 0.0);
        let accepted: HashSet<usize> = accepted.filter_map(head_of).collect();
        let rejected = of_head.iter().filter(|ruling| ruling.translation.score == 0.0).filter_map(|ruling| {
            let is_named = |&head: &usize| row_of(head) == Some(ruling.translation.row as usize);
            head_of(ruling).filter(is_named).filter(|head| !accepted.contains(head))
        });
        let mut seen: HashSet<usize> = own.iter().map(|ruling| ruling.translation.row as usize).collect();
        let forms = rejected.flat_map(|head| other.forms(head)).filter_map(row_of);
        Some(forms.filter(|&row| seen.insert(row)).map(Ruling::implied).collect())
    }
}
