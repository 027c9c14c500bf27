//! Choosing the pairs to export.

use std::collections::{HashMap, HashSet};

use bstr::{BStr, BString, ByteSlice};

use crate::error::ensure;
use crate::model::glossary::KNOWN;
use crate::model::translations::Lists;
use crate::names::Reserved;
use crate::text::quoted;
use crate::{
    Alignment, Answer, Context, Entry, Lexicon, Match, Origin, Result, ScoredWord, Side, Translator,
    Vocabulary,
};

/// No decoder or glossary has a use for more, and memory grows with it.
const MAX_K: usize = 1000;
/// The words translated at once, which bounds the memory of a search.
pub(crate) const BATCH: usize = 1 << 15;

/// Which translations to keep. By default, each source word's known translations, or else its best one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    /// The language to translate from.
    pub from: Side,
    /// The most translations per word.
    pub k: Option<usize>,
    /// The least confidence of a pair.
    pub min_confidence: f32,
    /// Keep a pair only if it is known, or its translation's own best translation leads back to the word.
    pub mutual: bool,
    /// Translate only this many of the most frequent words.
    pub top: Option<usize>,
    /// Translate only these words. Of an item that is a row of a table, the first cell counts.
    pub words: Option<Vec<BString>>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// Whether a format can hold a word.
pub(crate) type Fits = fn(&BStr) -> bool;

/// The translations that a [`Selection`] keeps.
pub(crate) struct Chosen {
    /// The language that is translated from, and the other. Words that have no vector follow the space's.
    pub words: [Vocabulary; 2],
    /// A list for each of the first language's words.
    pub lists: Lists,
}

/// A space's words, and others that are numbered as they come.
struct Numbering<'a> {
    words: &'a Vocabulary,
    further: Vec<&'a BStr>,
    numbers: HashMap<&'a BStr, usize>,
}

impl<'a> Numbering<'a> {
    fn new(words: &'a Vocabulary) -> Self {
        Self { words, further: Vec::new(), numbers: HashMap::new() }
    }

    fn further(&mut self, word: &'a BStr) -> usize {
        *self.numbers.entry(word).or_insert_with(|| {
            self.further.push(word);
            self.words.len() + self.further.len() - 1
        })
    }

    fn finish(self) -> Result<Vocabulary> {
        if self.further.is_empty() {
            return Ok(self.words.clone());
        }
        Vocabulary::new(self.words.iter().chain(self.further))
    }
}

impl Selection {
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.k.is_none_or(|k| (1..=MAX_K).contains(&k)), "k must lie between 1 and {MAX_K}");
        ensure!((0.0..=1.0).contains(&self.min_confidence), "the least confidence must lie between 0 and 1");
        Ok(())
    }

    /// What `translate` answers for the chosen words: at least one pair. Words that do not fit are left out.
    pub(crate) fn choose(&self, alignment: &Alignment, fits: Fits, context: &Context) -> Result<Chosen> {
        self.check()?;
        let (translator, back) = (alignment.translator(self.from), alignment.translator(self.from.other()));
        let (sources, targets) = (translator.from().words(), translator.to().words());
        let usable = [sources, targets].map(|words| usable_rows(words, fits));
        let mut unfit = sources
            .iter()
            .chain(targets.iter())
            .chain(translator.further_words())
            .chain(back.further_words())
            .filter(|word| !fits(word));
        if let Some(example) = unfit.next().map(|word| quoted(word)) {
            let count = unfit.count() + 1;
            context.note(format!("left out words that this format cannot hold: {count}, such as {example}"));
        }
        let (rows, further) = self.asked(&translator, context)?;
        let mut numbers = [sources, targets].map(Numbering::new);
        let listed =
            rows.into_iter().filter(|&row| usable[0][row]).filter_map(|row| Some((row, sources.get(row)?)));
        let holds_phrases = fits("two words".into());
        let terms = if holds_phrases { self.asked_terms(&translator) } else { Vec::new() };
        let further = further.into_iter().chain(terms).filter(|word| fits(word));
        let asked: Vec<_> = listed.chain(further.map(|word| (numbers[0].further(word), word))).collect();
        let mut lists = vec![Vec::new(); sources.len() + numbers[0].further.len()];
        let keep = |found: &&ScoredWord| {
            found.score >= self.min_confidence
                && usable[1].get(found.row).copied().unwrap_or_else(|| fits(found.word))
        };
        for (index, batch) in asked.chunks(BATCH).enumerate() {
            context.report("translating", index * BATCH, asked.len())?;
            let words: Vec<&BStr> = batch.iter().map(|&(_, word)| word).collect();
            for (&(row, _), answer) in batch.iter().zip(self.answers(&translator, &words, context)?) {
                for found in answer.results.iter().filter(keep) {
                    let target =
                        if found.row < targets.len() { found.row } else { numbers[1].further(found.word) };
                    lists[row].push(Match { row: target as u32, score: found.score });
                }
            }
        }
        let [sources, targets] = numbers.map(Numbering::finish);
        let mut chosen = Chosen { words: [sources?, targets?], lists };
        if self.mutual {
            chosen.keep_mutual(&back, context)?;
        }
        ensure!(count_pairs(&chosen.lists) > 0, "no translation passes the filters; loosen them");
        Ok(chosen)
    }

    /// Each word's `k` best translations or, if no `k` is set, its best one or all its known ones.
    fn answers<'a>(
        &self,
        translator: &Translator<'a>,
        words: &[&BStr],
        context: &Context,
    ) -> Result<Vec<Answer<'a>>> {
        let mut answers = translator.words(words, self.k.unwrap_or(1), context)?;
        let mut open: Vec<usize> = (0..words.len()).filter(|_| self.k.is_none()).collect();
        let mut k = 1;
        loop {
            open.retain(|&index| {
                answers[index].results.get(k - 1).is_some_and(|last| translator.is_known(last))
            });
            if open.is_empty() {
                return Ok(answers);
            }
            k *= 4;
            let asked: Vec<&BStr> = open.iter().map(|&index| words[index]).collect();
            for (&index, mut answer) in open.iter().zip(translator.words(&asked, k, context)?) {
                answer.results.retain(|found| translator.is_known(found));
                answers[index] = answer;
            }
        }
    }

    /// If there is a list of words: the rows of those that `words` has, and the others.
    pub(crate) fn listed(&self, words: &Vocabulary) -> Option<(Vec<usize>, Vec<&BStr>)> {
        let listed = self.words.as_ref()?;
        let (mut rows, mut absent) = (Vec::new(), Vec::new());
        for item in listed.iter().map(|item| item.trim_ascii()).filter(|item| !item.is_empty()) {
            let cell = item.split(|byte| b"\t,;".contains(byte)).next().unwrap_or(item);
            let cell = cell.trim_with(|letter| letter == '"' || letter.is_whitespace());
            match words.find(item).or_else(|| words.find(cell)) {
                Some(row) => rows.push(row),
                None => absent.extend((!cell.is_empty()).then_some(cell.as_bstr())),
            }
        }
        Some((rows, absent))
    }

    /// The words to translate, most frequent first.
    pub(crate) fn asked_words<'a>(
        &'a self,
        translator: &Translator<'a>,
        context: &Context,
    ) -> Result<Vec<&'a BStr>> {
        let ((rows, further), words) = (self.asked(translator, context)?, translator.from().words());
        Ok(rows
            .into_iter()
            .filter_map(|row| words.get(row))
            .chain(further)
            .chain(self.asked_terms(translator))
            .collect())
    }

    /// The learned terms, unless only some words are wanted.
    fn asked_terms<'a>(&self, translator: &Translator<'a>) -> Vec<&'a BStr> {
        if self.top.is_none() && self.words.is_none() { translator.whole_terms() } else { Vec::new() }
    }

    /// The rows to translate, in order, and the words that have an answer but no row.
    fn asked<'a>(
        &'a self,
        translator: &Translator<'a>,
        context: &Context,
    ) -> Result<(Vec<usize>, Vec<&'a BStr>)> {
        let words = translator.from().words();
        let end = self.top.unwrap_or(usize::MAX).min(words.len());
        let Some((mut rows, absent)) = self.listed(words) else {
            return Ok((
                (0..end).collect(),
                translator.further_words().filter(|_| self.top.is_none()).collect(),
            ));
        };
        let (mut further, mut unknown, mut vectorless) = (Vec::new(), Vec::new(), Vec::new());
        for (&word, answer) in absent.iter().zip(translator.words(&absent, 1, context)?) {
            if answer.results.is_empty() { &mut unknown } else { &mut further }.push(word);
            // A term needs no vector, so it is no cause for a note.
            if !answer.results.is_empty() && answer.origin != Origin::Term {
                vectorless.push(word);
            }
        }
        ensure!(
            rows.len() + further.len() > 0,
            "none of the listed words is in the vocabulary; check the direction"
        );
        for (words, fate) in [(&unknown, "have no translation"), (&vectorless, "have no vector of their own")]
        {
            if let Some(example) = words.first().map(|word| quoted(word)) {
                context.note(format!("listed words that {fate}: {}, such as {example}", words.len()));
            }
        }
        rows.retain(|&row| row < end);
        rows.sort_unstable();
        rows.dedup();
        let mut seen = HashSet::new();
        further.retain(|&word| self.top.is_none() && seen.insert(word));
        Ok((rows, further))
    }
}

impl Chosen {
    /// Keeps known pairs, and those whose target has the source as its best translation by `back`.
    fn keep_mutual(&mut self, back: &Translator, context: &Context) -> Result<()> {
        let mut returns = vec![None; self.words[1].len()];
        for rows in listed_rows(&self.lists).chunks(BATCH) {
            let words = rows.iter().map(|&row| self.words[1].word(row)).collect::<Result<Vec<_>>>()?;
            for (&row, answer) in rows.iter().zip(back.words(&words, 1, context)?) {
                returns[row] = answer.results.first().and_then(|found| self.words[0].find(found.word));
            }
        }
        for (row, list) in self.lists.iter_mut().enumerate() {
            list.retain(|found| found.score >= KNOWN || returns[found.row as usize] == Some(row));
        }
        Ok(())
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
    /// The induced dictionary, most frequent word first and then the terms, scored by confidence.
    pub fn lexicon(&self, selection: &Selection, context: &Context) -> Result<Lexicon> {
        let fits = |word: &BStr| word.find_byteset(b"\t\r\n").is_none();
        let Chosen { words, lists } = selection.choose(self, fits, context)?;
        let (translator, mut entries) =
            (self.translator(selection.from), Vec::with_capacity(count_pairs(&lists)));
        for (source, list) in words[0].iter().zip(&lists) {
            for found in list {
                let target = words[1].word(found.row as usize)?;
                // When the lexicon is read back, 0 would reject the pair.
                let entry = Entry::new(source, target, found.score.max(f32::MIN_POSITIVE));
                entries.push(entry.with_pos(translator.pos(source, target)));
            }
        }
        Ok(Lexicon { entries })
    }
}
