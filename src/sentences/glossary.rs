//! The likely translations of one text's terms among another's.

use std::collections::HashMap;

use bstr::BString;

use super::text::Text;
use crate::model::translations::{distribution, translate};
use crate::rank::CANDIDATES;
use crate::{Alignment, Context, Match, Result, Side};

/// For each term, P(foreign term | term), best first.
pub(super) type Glossary = Vec<Vec<Match>>;

/// The glossary from each of two texts into the other.
pub(super) fn both(
    alignment: &Alignment,
    from: Side,
    texts: &[Text; 2],
    context: &Context,
) -> Result<[Glossary; 2]> {
    Ok([
        build(alignment, from, [&texts[0], &texts[1]], context)?,
        build(alignment, from.other(), [&texts[1], &texts[0]], context)?,
    ])
}

fn build(
    alignment: &Alignment,
    from: Side,
    [own, foreign]: [&Text; 2],
    context: &Context,
) -> Result<Glossary> {
    let translator = alignment.translator(from);
    let mut rows: Vec<usize> = own.terms.iter().filter_map(|term| term.row).collect();
    rows.sort_unstable();
    rows.dedup();
    let lists = translate(&translator, &rows, CANDIDATES, |_| true, context)?;

    // A word of the space matches a term whatever its case or the apostrophe that clings to it.
    let words = translator.to().words();
    let key = |row: usize| {
        let parts = words.orthography().words(words.get(row).unwrap_or_default());
        BString::from(bstr::join(" ", parts.map(|part| part.folded())))
    };
    let mut matching = HashMap::<BString, Vec<u32>>::new();
    for (number, term) in (0..).zip(&foreign.terms) {
        term.row.into_iter().for_each(|row| matching.entry(key(row)).or_default().push(number));
    }
    context.map(own.terms.len(), |term| {
        let term = &own.terms[term];
        let mut weights = Vec::new();
        for found in term.row.map_or(&[][..], |row| &lists[row]) {
            // A sentence often holds a synonym or another form, so the first translation must not take all.
            let score = found.score.sqrt();
            let terms = matching.get(&key(found.row as usize)).into_iter().flatten();
            weights.extend(terms.map(|&row| Match { row, score }));
        }
        // Numbers and names are copied.
        if let Some(&row) = foreign.numbers.get(&term.folded) {
            weights.push(Match { row, score: 1.0 });
        }
        let total: f32 = weights.iter().map(|found| found.score).sum();
        let mut list = distribution(weights, 2 * CANDIDATES);
        // Where the likely translations are not in the other text, the unlikely ones stay unlikely.
        list.iter_mut().for_each(|found| found.score *= total.min(1.0));
        list
    })
}
