//! Scoring translations against a test dictionary.

mod spread;
mod terms;
pub mod testset;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Serialize;
pub use spread::Band;
pub(crate) use spread::interval;
use spread::precision;
pub use terms::TermResult;

use crate::formats::{Sheet, save_text};
use crate::lexicon::complete;
use crate::model::glossary::KNOWN;
use crate::text::fold;
use crate::{Context, Lexicon, Match, Ranking, Result, Translator};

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
    /// The same share of all the dictionary's words, where one that is not covered counts as wrong.
    pub p_at_1_all: f64,
    /// The share with a right translation among the first five.
    pub p_at_5: f64,
    /// The share with a right translation among the first ten.
    pub p_at_10: f64,
    /// The mean reciprocal rank of the first right translation, within the first ten.
    pub mrr: f64,
    /// The share of the dictionary's source words that have a vector, as does one of their translations.
    /// A term of several words is covered if the model translates it.
    pub coverage: f64,
    /// The number of different source words in the dictionary.
    pub words: usize,
    /// The number of covered words.
    pub covered: usize,
    /// The number of covered words that were also in the training dictionary.
    pub seeded: usize,
    /// The 95% confidence interval of `p_at_1`.
    pub p_at_1_interval: [f64; 2],
    /// The same of `p_at_5`.
    pub p_at_5_interval: [f64; 2],
    /// The same of `p_at_10`.
    pub p_at_10_interval: [f64; 2],
    /// The results by the frequency of the test words.
    pub bands: Vec<Band>,
    /// Each covered word's result, most frequent first.
    #[serde(skip)]
    pub results: Vec<WordResult>,
    /// The results of the covered terms, which count in the shares but not in the bands.
    #[serde(skip)]
    pub terms: Vec<TermResult>,
}

/// The target rows that each source row is paired with.
pub(crate) fn by_source(pairs: impl Iterator<Item = [usize; 2]>) -> BTreeMap<usize, Vec<usize>> {
    let mut targets = BTreeMap::<usize, Vec<usize>>::new();
    pairs.for_each(|[source, target]| targets.entry(source).or_default().push(target));
    targets
}

fn without_rejected(gold: &Lexicon) -> Lexicon {
    Lexicon { entries: gold.entries.iter().filter(|entry| entry.score > 0.0).cloned().collect() }
}

/// Scores `translator` on a dictionary from its query language to its other language. A pair
/// scored 0 is no right answer.
pub fn evaluate(translator: &Translator, gold: &Lexicon, context: &Context) -> Result<Evaluation> {
    let gold = &without_rejected(gold);
    let spaces = [translator.from().words(), translator.to().words()];
    let terms = terms::judge(translator, gold, context)?;
    let located = if !terms.is_empty() {
        gold.entries.iter().map(|entry| [0, 1].map(|side| entry.row(side, spaces[side]))).collect()
    } else {
        let located = gold.locate(spaces)?;
        gold.note_unlocated(&located, "they are not scored", context);
        located
    };
    let covered = by_source(complete(&located));
    let identities =
        located.iter().zip(&gold.entries).map(|(rows, entry)| rows[0].ok_or_else(|| fold(&entry.source)));
    let words = identities.collect::<HashSet<_>>().len();

    context.report("translating", 0, 0)?;
    let rows: Vec<usize> = covered.keys().copied().collect();
    let ranking =
        if rows.is_empty() { Ranking::default() } else { translator.rows(&rows, DEPTH, context)? };
    let judge = |((source, gold), matches): ((usize, Vec<usize>), &[Match])| {
        let word = |row: usize| translator.to().words().get(row);
        let rank = matches
            .iter()
            .take_while(|found| translator.offers(found))
            .position(|found| gold.iter().any(|&row| word(row) == word(found.row as usize)));
        WordResult { source, gold, best: matches[0], rank: rank.map(|position| position + 1) }
    };
    let results: Vec<WordResult> = covered.into_iter().zip(ranking.iter()).map(judge).collect();
    translator.to().words().check_unchanged()?;

    let ranks: Vec<_> =
        results.iter().map(|word| word.rank).chain(terms.iter().map(|term| term.rank)).collect();
    let covered = ranks.len();
    let seeds: HashSet<usize> = translator.seeded().iter().map(|&row| row as usize).collect();
    let known_terms = terms.iter().filter(|term| term.confidence >= KNOWN).count();
    let seeded = known_terms + results.iter().filter(|result| seeds.contains(&result.source)).count();
    if seeded > 0 {
        context.note(format!(
            "{seeded} of the {covered} test words were in the training dictionary, which flatters the scores"
        ));
    }
    let [p_at_1, p_at_5, p_at_10] = [1, 5, 10].map(|k| precision(&ranks, k));
    Ok(Evaluation {
        p_at_1,
        p_at_1_all: p_at_1 * covered as f64 / words as f64,
        p_at_5,
        p_at_10,
        mrr: ranks.iter().flatten().fold(0.0, |sum, &rank| sum + 1.0 / rank as f64) / covered as f64,
        coverage: covered as f64 / words as f64,
        words,
        covered,
        seeded,
        p_at_1_interval: interval(p_at_1, covered),
        p_at_5_interval: interval(p_at_5, covered),
        p_at_10_interval: interval(p_at_10, covered),
        bands: spread::bands(&results, translator.from().len()),
        results,
        terms,
    })
}

impl Evaluation {
    /// Writes a tab-separated line for each word whose first translation is wrong: the word, that
    /// translation, the rank of the first right one if it is within ten, and the right ones.
    /// A name that ends in `.csv` gives a file for spreadsheets.
    pub fn save_errors(&self, translator: &Translator, path: impl AsRef<Path>) -> Result<()> {
        self.save_errors_with(translator, path, &Context::new())
    }

    /// [`save_errors`](Self::save_errors) with progress and cancellation.
    pub fn save_errors_with(
        &self,
        translator: &Translator,
        path: impl AsRef<Path>,
        context: &Context,
    ) -> Result<()> {
        let (path, header) = (path.as_ref(), ["word", "offered", "rank", "expected"]);
        [translator.from(), translator.to()]
            .iter()
            .try_for_each(|space| space.provenance.protect(path, None))?;
        Sheet::check_name(path)?;
        let mut sheet = Sheet::new(Some(path), &header);
        if !sheet.is_csv() {
            sheet.push(&header);
        }
        for result in self.results.iter().filter(|result| result.rank != Some(1)) {
            let target = |row: usize| translator.to().words().word(row);
            let expected = result.gold.iter().map(|&row| target(row)).collect::<Result<Vec<_>>>()?;
            let rank = result.rank.map(|rank| rank.to_string()).unwrap_or_default();
            let word = translator.from().words().word(result.source)?;
            let offered = translator.offers(&result.best).then(|| target(result.best.row as usize));
            let offered = offered.transpose()?.unwrap_or_default();
            sheet.push(&[word, offered, rank.as_bytes(), &bstr::join(" | ", expected)]);
        }
        for term in self.terms.iter().filter(|term| term.rank != Some(1)) {
            let rank = term.rank.map(|rank| rank.to_string()).unwrap_or_default();
            sheet.push(&[&term.source[..], &term.best, rank.as_bytes(), &bstr::join(" | ", &term.gold)]);
        }
        save_text(path, &sheet.into_bytes(), context)
    }
}
