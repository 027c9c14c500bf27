//! Scored word pairs: seeds, gold data and induced dictionaries alike.

use bstr::BString;

use crate::error::ensure;
use crate::store::FullerFile;
use crate::text::{fold, headword, quoted};
use crate::{Context, Pos, Result, Vocabulary};

/// Vectors of one language hold fewer than one in this many words of another.
const CHANCE_ONE_IN: usize = 4;
/// The highest confidence that an export gives a pair that is not known.
pub(crate) const HIGHEST_EXPORTED: f32 = 0.9999;

/// One translation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The source word or phrase.
    pub source: BString,
    /// The target word or phrase.
    pub target: BString,
    /// In [0, 1]: 1 for a pair that is known, 0 for one that is rejected, and a weight or confidence between.
    pub score: f32,
    /// The part of speech of both words, if the dictionary gives one.
    pub pos: Pos,
    /// Whether the score is a 1 that nobody has marked: an export gave it to a known pair, or the row is blank in
    /// a sheet for review. [`revise`](crate::revise) takes that for no decision.
    pub is_exported: bool,
    /// Whether such a row has no confidence either, so that nothing shows if its translation was typed over.
    pub is_blank: bool,
    pub(crate) file: FullerFile,
}

impl Entry {
    /// A pair with no part of speech.
    pub fn new(source: impl Into<BString>, target: impl Into<BString>, score: f32) -> Self {
        let (source, target) = (source.into(), target.into());
        Self {
            source,
            target,
            score,
            pos: Pos::Unknown,
            is_exported: false,
            is_blank: false,
            file: FullerFile::default(),
        }
    }

    /// The same pair with a part of speech.
    #[must_use]
    pub fn with_pos(self, pos: Pos) -> Self {
        Self { pos, ..self }
    }

    /// The source for side 0, and the target for 1.
    pub(crate) fn word(&self, side: usize) -> &BString {
        [&self.source, &self.target][side]
    }

    /// The row of one of its words as typed, or else of its headword. To reject `bank (river)` is
    /// not to reject `bank`.
    pub(crate) fn row(&self, side: usize, words: &Vocabulary) -> Option<usize> {
        let word = self.word(side);
        words.find(word).or_else(|| words.find(headword(word).filter(|_| self.score > 0.0)?))
    }
}

/// A list of translations. A word may have several.
///
/// ```
/// let seeds: palama::Lexicon = [("bridge", "pont"), ("house", "maison")].into_iter().collect();
/// assert_eq!(seeds.entries.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    /// The entries, in the order given.
    pub entries: Vec<Entry>,
}

impl<S: AsRef<[u8]>, T: AsRef<[u8]>> FromIterator<(S, T)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(pairs: I) -> Self {
        let entry = |(source, target): (S, T)| Entry::new(source.as_ref(), target.as_ref(), 1.0);
        Self { entries: pairs.into_iter().map(entry).collect() }
    }
}

impl Lexicon {
    /// The same pairs with these scores, one for each: 1 if it is right, 0 to reject it, or a weight between.
    pub fn with_scores(mut self, scores: &[f32]) -> Result<Self> {
        ensure!(scores.len() == self.entries.len(), "there must be one score for each pair");
        for (entry, &score) in self.entries.iter_mut().zip(scores) {
            ensure!((0.0..=1.0).contains(&score), "a pair's score must lie between 0 and 1, not {score}");
            entry.score = score;
        }
        Ok(self)
    }

    /// The same entries from target to source.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.entries.iter_mut().for_each(|entry| std::mem::swap(&mut entry.source, &mut entry.target));
        self
    }

    /// Whether two vocabularies hold any of the pairs, either way round.
    pub(crate) fn meets(&self, words: [&Vocabulary; 2]) -> bool {
        let holds =
            |entry: &Entry, first: usize| entry.row(0, words[first]).and(entry.row(1, words[1 - first]));
        self.entries.iter().any(|entry| holds(entry, 0).or_else(|| holds(entry, 1)).is_some())
    }

    /// The source and target row of each entry. Fails if no entry has both, or if the columns are the
    /// wrong way round.
    pub(crate) fn locate(&self, words: [&Vocabulary; 2]) -> Result<Vec<[Option<usize>; 2]>> {
        self.locate_advising(words, "swap its columns or the two languages")
    }

    /// [`locate`](Self::locate), with the caller's remedy for swapped columns.
    pub(crate) fn locate_advising(
        &self,
        words: [&Vocabulary; 2],
        remedy: &str,
    ) -> Result<Vec<[Option<usize>; 2]>> {
        ensure!(!self.entries.is_empty(), "the dictionary is empty");
        let look_up = |[first, second]: [&Vocabulary; 2]| -> Vec<_> {
            self.entries.iter().map(|entry| [entry.row(0, first), entry.row(1, second)]).collect()
        };
        let rows = look_up(words);
        let (usable, total) = (complete(&rows).count(), self.entries.len());
        if usable <= total / 2 {
            // Words spelt alike match either way round, so they say nothing about the order.
            let telling = |rows: &[[Option<usize>; 2]]| {
                let usable =
                    rows.iter().zip(&self.entries).filter(|(rows, _)| rows.iter().all(Option::is_some));
                usable.filter(|(_, entry)| fold(&entry.source) != fold(&entry.target)).count()
            };
            let swapped = look_up([words[1], words[0]]);
            let [given, other] = [&rows, &swapped].map(|rows| telling(rows));
            // In another pair's dictionary one column fits a language, and the other only by chance.
            let fits = |rows, telling: usize| telling * CHANCE_ONE_IN > found(rows, 0).max(found(rows, 1));
            ensure!(
                other <= 2 * given || !fits(&swapped, other),
                "the dictionary's columns look swapped: {usable} of its {total} entries have vectors as given, \
                 and {} the other way round; {remedy}",
                complete(&swapped).count()
            );
            let is_misplaced =
                |side: usize| found(&swapped, 1 - side) > CHANCE_ONE_IN * (found(&rows, side) + 2);
            ensure!(
                other <= 2 * given && (fits(&rows, given) || !is_misplaced(0) && !is_misplaced(1)),
                "the dictionary seems to be for other languages: of its {total} entries, {} have a first word \
                 with a source vector, and {} a second word with a target vector; the other way round, {} and {}",
                found(&rows, 0),
                found(&rows, 1),
                found(&swapped, 1),
                found(&swapped, 0)
            );
        }
        let Entry { source, target, .. } = &self.entries[0];
        ensure!(
            usable > 0,
            "coverage is 0: none of the dictionary's {total} entries has vectors for both words (the first is \
             \"{source}\", \"{target}\"); check that it is for these two languages"
        );
        Ok(rows)
    }

    /// Tells of the located entries that lack a row, and what becomes of them.
    pub(crate) fn note_unlocated(&self, rows: &[[Option<usize>; 2]], fate: &str, context: &Context) {
        let mut missing = self
            .entries
            .iter()
            .zip(rows)
            .filter_map(|(entry, rows)| Some(entry.word(rows.iter().position(Option::is_none)?)));
        let Some(example) = missing.next().map(|word| quoted(word)) else { return };
        let (count, total) = (missing.count() + 1, rows.len());
        context.note(format!(
            "{count} of the dictionary's {total} entries have a word with no vector, such as {example}; {fate}"
        ));
        for (side, column) in ["first", "second"].into_iter().enumerate() {
            let [own, other] = [side, 1 - side].map(|side| found(rows, side));
            if other > CHANCE_ONE_IN * own {
                context.note(format!(
                    "only {own} of the dictionary's {column} words have a vector, against {other} in its other \
                     column; check that it is for these two languages"
                ));
            }
        }
    }
}

/// How many located entries have a row on one side.
fn found(rows: &[[Option<usize>; 2]], side: usize) -> usize {
    rows.iter().filter_map(|rows| rows[side]).count()
}

/// The located entries that have both rows.
pub(crate) fn complete(rows: &[[Option<usize>; 2]]) -> impl Iterator<Item = [usize; 2]> {
    rows.iter().filter_map(|[source, target]| Some([(*source)?, (*target)?]))
}
