//! What the evidence of one model is fitted to. None of it is test data.

use super::{Contexts, LinkCounts, Traits};
use crate::Vocabulary;
use crate::similarity::csls::Shortlists;
use crate::similarity::{Operand, Ranking};

#[derive(Clone, Copy)]
pub(crate) struct Lesson<'a> {
    /// The frequent words' candidates by CSLS.
    pub shortlists: &'a Shortlists,
    /// Those words.
    pub traits: &'a [Vec<Traits>; 2],
    /// The user's pairs, as source and target rows.
    pub known: &'a [[usize; 2]],
    /// The [`rivalry`](super::rivalry) of the words beyond the shortlists.
    pub rare_rivalries: [&'a [f32]; 2],
    /// Absent during self-learning, which has time for the cheap evidence alone.
    pub whole: Option<Whole<'a>>,
}

/// The finished mapping.
#[derive(Clone, Copy)]
pub(crate) struct Whole<'a> {
    /// Absent if spelling may not be used.
    pub words: Option<[&'a Vocabulary; 2]>,
    /// Every word's mapped vector, with its penalty.
    pub vectors: [Operand<'a>; 2],
    /// What the cheap evidence [guesses](super::Ranker::guess) for the frequent words.
    pub guesses: &'a [Ranking; 2],
    /// Absent unless the model is learned from parallel text.
    pub links: Option<&'a LinkCounts>,
    /// Absent unless it is learned from documents.
    pub contexts: Option<&'a Contexts>,
}

impl Lesson<'_> {
    /// The size of one side's vocabulary.
    pub fn words(&self, side: usize) -> usize {
        self.shortlists.lists[side].len() + self.rare_rivalries[side].len()
    }

    /// The words of side `from` that are their best candidate's best candidate, each with that word.
    pub fn mutual(&self, from: usize) -> impl Iterator<Item = [usize; 2]> {
        self.shortlists.lists[from].mutual(&self.shortlists.lists[1 - from])
    }

    /// The known pairs that the shortlists hold, with the word of side `from` first.
    pub fn known_and_listed(&self, from: usize) -> impl Iterator<Item = [usize; 2]> {
        let lists = &self.shortlists.lists[from];
        self.known.iter().map(move |pair| [pair[from], pair[1 - from]]).filter(|&[word, other]| {
            word < lists.len() && lists.of(word).iter().any(|found| found.row as usize == other)
        })
    }
}

impl Whole<'_> {
    /// [`Lesson::mutual`] by the guesses, which are right more often.
    pub fn confident(&self, from: usize) -> impl Iterator<Item = [usize; 2]> {
        self.guesses[from].mutual(&self.guesses[1 - from])
    }
}
