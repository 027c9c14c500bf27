//! Choosing the pairs to export.

use bstr::{BStr, BString, ByteSlice};

use crate::error::ensure;
use crate::model::translations::{Lists, translate};
use crate::{Alignment, Context, Entry, Lexicon, Match, Result, Side, Vocabulary};

/// No decoder or glossary has a use for more, and memory grows with it.
const MAX_K: usize = 1000;

/// Which translations to keep. By default, the best one of every source word.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The language to translate from.
    pub from: Side,
    /// The most translations per word.
    pub k: Option<usize>,
    /// The least confidence of a pair.
    pub min_confidence: f32,
    /// Keep a pair only if its translation's own best translation leads back to the word.
    pub mutual: bool,
    /// Translate only this many of the most frequent words.
    pub top: Option<usize>,
    /// Translate only these words. Of an item that is a row of a table, the first cell counts.
    pub words: Option<Vec<BString>>,
}

/// Whether a format can hold a word.
pub(crate) type Fits = fn(&BStr) -> bool;

impl Selection {
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.k.is_none_or(|k| (1..=MAX_K).contains(&k)), "k must lie between 1 and {MAX_K}");
        ensure!((0.0..=1.0).contains(&self.min_confidence), "the least confidence must lie between 0 and 1");
        Ok(())
    }

    /// The chosen translations, of which there is at least one. Words that do not fit are left out.
    pub(crate) fn lists(&self, alignment: &Alignment, fits: Fits, context: &Context) -> Result<Lists> {
        self.check()?;
        let translator = alignment.translator(self.from);
        let (sources, targets) = (translator.from().words(), translator.to().words());
        let usable = [sources, targets].map(|words| usable_rows(words, fits));
        let mut unfit = sources.iter().chain(targets.iter()).filter(|word| !fits(word));
        if let Some(example) = unfit.next() {
            let count = unfit.count() + 1;
            context
                .note(format!("left out words that this format cannot hold: {count}, such as {example:?}"));
        }
        let mut rows = self.rows(sources, context)?;
        rows.retain(|&row| usable[0][row]);
        let keep = |found: &Match| found.score >= self.min_confidence && usable[1][found.row as usize];
        let mut lists = translate(&translator, &rows, self.k.unwrap_or(1), keep, context)?;
        if self.mutual {
            let back = alignment.translator(self.from.other());
            let returns = translate(&back, &listed_rows(&lists), 1, |_| true, context)?;
            for (row, list) in lists.iter_mut().enumerate() {
                list.retain(|found| returns[found.row as usize][0].row as usize == row);
            }
        }
        ensure!(count_pairs(&lists) > 0, "no translation passes the filters; loosen them");
        Ok(lists)
    }

    /// The rows to translate, in order.
    fn rows(&self, words: &Vocabulary, context: &Context) -> Result<Vec<usize>> {
        let end = self.top.unwrap_or(usize::MAX).min(words.len());
        let Some(listed) = &self.words else { return Ok((0..end).collect()) };
        let (mut rows, mut unknown) = (Vec::new(), Vec::new());
        for item in listed.iter().map(|item| item.trim_ascii()).filter(|item| !item.is_empty()) {
            let cell = item.split(|byte| b"\t,;".contains(byte)).next().unwrap_or(item);
            let cell = cell.trim_with(|letter| letter == '"' || letter.is_whitespace());
            match words.find(item).or_else(|| words.find(cell)) {
                Some(row) => rows.push(row),
                None => unknown.push(item.as_bstr()),
            }
        }
        ensure!(!rows.is_empty(), "none of the listed words is in the vocabulary; check the direction");
        if let Some(example) = unknown.first() {
            context.note(format!("listed words that have no vector: {}, such as {example:?}", unknown.len()));
        }
        rows.retain(|&row| row < end);
        rows.sort_unstable();
        rows.dedup();
        Ok(rows)
    }
}

/// Whether each row's word fits, and is not the repeat of an earlier row's.
pub(crate) fn usable_rows(words: &Vocabulary, fits: Fits) -> Vec<bool> {
    words.iter().enumerate().map(|(row, word)| fits(word) && words.find_exact(word) == Some(row)).collect()
}

/// The different rows that the lists hold, in order.
pub(crate) fn listed_rows(lists: &Lists) -> Vec<usize> {
    let mut rows: Vec<usize> = lists.iter().flatten().map(|found| found.row as usize).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

pub(crate) fn count_pairs(lists: &Lists) -> usize {
    lists.iter().map(Vec::len).sum()
}

impl Alignment {
    /// The induced dictionary, most frequent word first, scored by confidence.
    pub fn lexicon(&self, selection: &Selection, context: &Context) -> Result<Lexicon> {
        let lists = selection.lists(self, |word| word.find_byteset(b"\t\r\n").is_none(), context)?;
        let translator = self.translator(selection.from);
        let mut entries = Vec::with_capacity(count_pairs(&lists));
        for (source, list) in translator.from().words().iter().zip(&lists) {
            entries.extend(translator.to().name(list)?.into_iter().map(|found| Entry {
                source: source.into(),
                target: found.word.into(),
                // A score of 1 marks an entry that a person wrote.
                score: found.score.min(1.0f32.next_down()),
            }));
        }
        Ok(Lexicon { entries })
    }
}
