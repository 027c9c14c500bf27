//! Scoring translations against a test dictionary.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use crate::lexicon::complete;
use crate::store::fold;
use crate::{Context, Lexicon, Match, Result, Translator};

/// The ranks that are looked at; a translation further down counts as not found.
const DEPTH: usize = 10;

/// How one test word fared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WordResult {
    /// The test word's row.
    pub source: usize,
    /// The rows of its gold translations.
    pub gold: Vec<usize>,
    /// The first translation offered.
    pub best: Match,
    /// The rank, from 1, of the first gold translation among the top ten.
    pub rank: Option<usize>,
}

/// Accuracy on a test dictionary, as fractions. Only covered words are scored, and any gold
/// translation counts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The share of covered words whose first translation is right.
    pub p_at_1: f64,
    /// The share with a right translation among the first five.
    pub p_at_5: f64,
    /// The share with a right translation among the first ten.
    pub p_at_10: f64,
    /// The mean reciprocal rank of the first right translation, within the first ten.
    pub mrr: f64,
    /// The share of the dictionary's source words that have a vector, as does one of their translations.
    pub coverage: f64,
    /// The number of different source words in the dictionary.
    pub words: usize,
    /// The number of covered words.
    pub covered: usize,
    /// Each covered word's result, most frequent first.
    #[serde(skip)]
    pub results: Vec<WordResult>,
}

/// Scores `translator` on a dictionary from its query language to its other language.
pub fn evaluate(translator: &Translator, gold: &Lexicon, context: &Context) -> Result<Evaluation> {
    let located = gold.locate([translator.from().words(), translator.to().words()])?;
    let mut covered = BTreeMap::<usize, Vec<usize>>::new();
    complete(&located).for_each(|[source, target]| covered.entry(source).or_default().push(target));
    let identities =
        located.iter().zip(&gold.entries).map(|(rows, entry)| rows[0].ok_or_else(|| fold(&entry.source)));
    let words = identities.collect::<HashSet<_>>().len();

    context.report("translating", 0, 0)?;
    let ranking = translator.rows(&covered.keys().copied().collect::<Vec<_>>(), DEPTH, context)?;
    let judge = |((source, gold), matches): ((usize, Vec<usize>), &[Match])| {
        let rank = matches.iter().position(|found| gold.contains(&(found.row as usize)));
        WordResult { source, gold, best: matches[0], rank: rank.map(|position| position + 1) }
    };
    let results: Vec<WordResult> = covered.into_iter().zip(ranking.iter()).map(judge).collect();

    let covered = results.len();
    let ranks = || results.iter().filter_map(|result| result.rank);
    let precision = |k: usize| ranks().filter(|&rank| rank <= k).count() as f64 / covered as f64;
    Ok(Evaluation {
        p_at_1: precision(1),
        p_at_5: precision(5),
        p_at_10: precision(10),
        mrr: ranks().fold(0.0, |sum, rank| sum + 1.0 / rank as f64) / covered as f64,
        coverage: covered as f64 / words as f64,
        words,
        covered,
        results,
    })
}
