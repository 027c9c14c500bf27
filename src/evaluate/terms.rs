//! Scoring terms of several words.

use std::collections::BTreeMap;

use bstr::BString;

use super::DEPTH;
use crate::text::Orthography;
use crate::{Answer, Context, Lexicon, Result, Translator};

/// How one test term fared.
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

/// The results of the terms that have a translation.
pub(super) fn judge(translator: &Translator, gold: &Lexicon, context: &Context) -> Result<Vec<TermResult>> {
    let mut groups = BTreeMap::<usize, (&BString, Vec<BString>)>::new();
    for entry in gold.entries.iter().filter(|entry| entry.row(0, translator.from().words()).is_none()) {
        if let Some(item) = translator.term(&entry.source) {
            groups.entry(item).or_insert((&entry.source, Vec::new())).1.push(entry.target.clone());
        }
    }
    let asked: Vec<&BString> = groups.values().map(|(source, _)| *source).collect();
    let answers = translator.words(&asked, DEPTH, context)?;
    let judge = |((source, gold), answer): ((&BString, Vec<BString>), Answer)| {
        let orthography = translator.to().words().orthography();
        let right: Vec<BString> = gold.iter().map(|target| folded(target, orthography)).collect();
        let place = answer.results.iter().position(|found| right.contains(&folded(found.word, orthography)));
        let (best, rank) = (answer.results.first()?, place.map(|place| place + 1));
        Some(TermResult {
            source: source.clone(),
            gold,
            best: best.word.into(),
            confidence: best.score,
            rank,
        })
    };
    Ok(groups.into_values().zip(answers).filter_map(judge).collect())
}

/// A term without its case, punctuation and extra spaces.
fn folded(term: &[u8], orthography: Orthography) -> BString {
    bstr::join(" ", orthography.words(term).map(|word| word.folded())).into()
}
