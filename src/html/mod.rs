//! Pages to look at: each is one HTML file that works offline. See `docs/report.md`.

mod accuracy;
mod hubness;
mod map;
mod others;
mod page;
mod tsne;

use std::collections::HashMap;
use std::path::Path;

pub use others::{write_comparison_report, write_threshold_report};
use serde_json::json;

use crate::names::Reserved;
use crate::{Alignment, Context, Lexicon, Result, ScoredWord, Side, Space, check_writable, evaluate};

/// The most frequent words that a page lists, which keeps it to a few megabytes.
const LISTED_WORDS: usize = 30_000;
const LISTED_TRANSLATIONS: usize = 3;

/// What [`write_report`] shows.
#[derive(Clone, Debug, Default)]
pub struct ReportOptions {
    /// The language to translate from.
    pub from: Side,
    /// A test dictionary from that language, which adds accuracy, calibration and errors.
    pub test: Option<Lexicon>,
    /// The seed of the map's layout.
    pub seed: u64,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// Writes a page that shows whether an alignment is sound. The same options give the same bytes.
pub fn write_report(
    alignment: &Alignment,
    path: impl AsRef<Path>,
    options: &ReportOptions,
    context: &Context,
) -> Result<()> {
    alignment.protect_sources(path.as_ref(), None)?;
    check_writable(path.as_ref())?;
    let translator = alignment.translator(options.from);
    let spaces @ [from, to] = [translator.from(), translator.to()];
    let evaluation = options.test.as_ref().map(|gold| evaluate(&translator, gold, context)).transpose()?;
    let words: Vec<_> = from.words().iter().take(LISTED_WORDS).collect();
    context.report("translating", 0, 0)?;
    let answers = translator.words(&words, LISTED_TRANSLATIONS, context)?;

    // A translation is the number of its word in `targets` and its confidence in thousandths.
    let (mut targets, mut numbers) = (Vec::new(), HashMap::new());
    let mut entry = |found: &ScoredWord| {
        let number = *numbers.entry(found.row).or_insert_with(|| {
            targets.push(found.word.to_string());
            targets.len() - 1
        });
        [number, (1000.0 * found.score).round() as usize]
    };
    let translations: Vec<Vec<[usize; 2]>> =
        answers.iter().map(|answer| answer.results.iter().map(&mut entry).collect()).collect();

    let data = json!({
        "languages": [from.language().unwrap_or(options.from.name()), to.language().unwrap_or(options.from.other().name())],
        "sizes": spaces.map(Space::len),
        "dimension": from.dimension(),
        "run": alignment.report(),
        "words": words.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "targets": targets,
        "translations": translations,
        "hubness": hubness::compare(spaces, &answers, context)?,
        "map": map::draw(spaces, words.len(), options.seed, context)?,
        "test": evaluation.map(|evaluation| accuracy::analyze(&evaluation, spaces)),
    });
    let scripts =
        [include_str!("page/map.js"), include_str!("page/accuracy.js"), include_str!("page/alignment.js")];
    from.words().check_unchanged()?;
    page::save(path.as_ref(), &scripts, &data)
}

fn word(space: &Space, row: usize) -> String {
    space.words().get(row).unwrap_or_default().to_string()
}

/// The rows that occur, each with its count, the commonest first.
fn tally(rows: impl Iterator<Item = u32>) -> Vec<(usize, usize)> {
    let mut rows: Vec<u32> = rows.collect();
    rows.sort_unstable();
    let mut counts: Vec<_> = rows.chunk_by(u32::eq).map(|run| (run[0] as usize, run.len())).collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
