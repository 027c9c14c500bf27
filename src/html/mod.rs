//! Pages to look at: each is one HTML file that works offline. See `docs/report.md` and `docs/review.md`.

mod accuracy;
mod cuts;
mod hubness;
mod listing;
mod map;
mod others;
mod page;
mod review;
mod tsne;

use std::path::Path;

use listing::Listing;
pub use others::{write_comparison_report, write_threshold_report};
pub use review::{ReviewOptions, write_review};
use serde_json::{Value, json};

use crate::names::Reserved;
use crate::{Alignment, Context, Lexicon, Result, Side, Space, check_writable, evaluate};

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
    let spaces @ [from, _] = [translator.from(), translator.to()];
    let evaluation = options.test.as_ref().map(|gold| evaluate(&translator, gold, context)).transpose()?;
    let listing = Listing::new(alignment, options.from, context)?;
    let data = json!({
        "languages": languages(alignment, options.from),
        "sizes": spaces.map(Space::len),
        "dimension": from.dimension(),
        "run": alignment.report(),
        "lexicon": listing.data(),
        "cuts": cuts::table(&listing.answers[0], evaluation.as_ref()),
        "hubness": hubness::compare(spaces, &listing.answers[0][..listing.rows[0]], context)?,
        "map": map::draw(spaces, listing.rows, options.seed, context)?,
        "test": evaluation.map(|evaluation| accuracy::analyze(&evaluation, spaces)),
    });
    let scripts = [
        include_str!("page/map.js"),
        include_str!("page/lexicon.js"),
        include_str!("page/accuracy.js"),
        include_str!("page/alignment.js"),
    ];
    from.words().check_unchanged()?;
    page::save(path.as_ref(), &scripts, &data)
}

/// The tags of the language that a page translates from and of the other, where they are known.
fn languages(alignment: &Alignment, from: Side) -> [Value; 2] {
    [from, from.other()].map(|side| json!({ "side": side.name(), "tag": alignment.likely_language(side) }))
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
