//! How a result was come by.

use super::{Pivot, Translator};
use crate::names::named;
use crate::{Answer, Origin, ScoredWord};

named! {
    /// Where one translation or neighbour comes from.
    pub enum ResultOrigin {
        /// The model found it, for a word of its vocabulary.
        #[default]
        Found = "found",
        /// It is a pair of the user's dictionary or decisions.
        Known = "known",
        /// The word that was asked about is not in the vocabulary, and its subwords stood in for it.
        Guessed = "guessed",
    }
}

impl Answer<'_> {
    /// The origin of the results that are not known pairs.
    pub fn result_origin(&self) -> ResultOrigin {
        match self.origin {
            Origin::Subwords | Origin::Dictionary => ResultOrigin::Guessed,
            _ => ResultOrigin::Found,
        }
    }
}

impl Translator<'_> {
    /// The origin of one of the results of an answer that this gave.
    pub fn origin(&self, answer: &Answer, found: &ScoredWord) -> ResultOrigin {
        if self.is_known(found) { ResultOrigin::Known } else { answer.result_origin() }
    }
}

impl Pivot<'_> {
    /// As [`Translator::origin`]. Two known pairs do not make a third.
    pub fn origin(&self, answer: &Answer, _: &ScoredWord) -> ResultOrigin {
        if answer.origin == Origin::Dictionary { ResultOrigin::Found } else { answer.result_origin() }
    }
}
