//! Scoring terms, and the words that a model translates as terms.

use std::collections::BTreeMap;

use bstr::BString;

use super::{DEPTH, WordResult};
use crate::{Context, Lexicon, Result, Translator};

/// How one test term fared, or a word whose right translations are all terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TermResult {
    /// The term, as the dictionary has it.
    pub source: BString,
    /// Its gold translations.
    pub gold: Vec<BString>,
    /// The first translation offered.
    pub best: BString,
    /// The confidence of that.
    pub confidence: f32,
    /// The rank, from 1, of the first gold translation among the top ten.
    pub rank: Option<usize>,
}

/// Whether an entry's source has a translation that lies beyond the rows.
pub(super) fn concerns(translator: &Translator, source: &[u8]) -> bool {
    translator.item(source).is_some_and(|item| translator.has_terms_for(item))
}

/// The results of the terms that have an entry. Words that have a result already get their rank mended.
pub(super) fn judge(
    translator: &Translator,
    gold: &Lexicon,
    words: &mut [WordResult],
    context: &Context,
) -> Result<Vec<TermResult>> {
    let (mut groups, back) = (BTreeMap::<usize, (&BString, Vec<BString>)>::new(), translator.reversed());
    for entry in gold.entries.iter().filter(|entry| concerns(translator, &entry.source)) {
        let item = translator.item(&entry.source).unwrap_or_default();
        groups.entry(item).or_insert((&entry.source, Vec::new())).1.push(entry.target.clone());
    }
    let asked: Vec<&BString> = groups.values().map(|(source, _)| *source).collect();
    let (answers, mut terms) = (translator.words(&asked, DEPTH, context)?, Vec::new());
    for ((item, (source, gold)), answer) in groups.into_iter().zip(answers) {
        let right: Vec<usize> = gold.iter().filter_map(|target| back.item(target)).collect();
        let is_right = |word: &[u8]| back.item(word).is_some_and(|item| right.contains(&item));
        let rank = answer.results.iter().position(|found| is_right(found.word)).map(|place| place + 1);
        if let Ok(place) = words.binary_search_by_key(&item, |word| word.source) {
            words[place].rank = rank;
        } else if let Some(best) = answer.results.first()
            && (item >= translator.from().len() || !right.is_empty())
        {
            let (source, confidence) = (source.clone(), best.score);
            terms.push(TermResult { source, gold, best: best.word.into(), confidence, rank });
        }
    }
    Ok(terms)
}
