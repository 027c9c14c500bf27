//! Telling a person's decisions from the rows of an export that they left as they were.

use std::collections::HashSet;

use bstr::{BString, ByteSlice};

use crate::error::ensure;
use crate::rank::CANDIDATES;
use crate::text::quoted;
use crate::{Alignment, Context, Entry, Lexicon, Result, Side};

/// The words translated at once, which bounds the memory.
const BATCH: usize = 1 << 12;

/// How a row that holds a confidence compares with a model.
struct Likeness {
    /// Whether the model offers the row's translation at all.
    is_offered: bool,
    /// The translation that has the row's confidence, which is the row's own if it is untouched.
    owner: Option<BString>,
}

/// The rows scored 1 or 0, and the translations that were typed over those of an export.
pub(super) fn decisions(alignment: &Alignment, sheet: &Lexicon, context: &Context) -> Result<Lexicon> {
    let (mut entries, scored): (Vec<Entry>, Vec<Entry>) =
        sheet.entries.iter().cloned().partition(|row| row.score == 0.0 || row.score == 1.0);
    let (ruled, open): (Vec<Entry>, Vec<Entry>) =
        scored.into_iter().partition(|row| alignment.ruling([&row.source, &row.target]).is_some());
    let listed: HashSet<_> = sheet.entries.iter().map(|row| (&row.source, &row.target)).collect();
    let mut typed = Vec::new();
    for (row, replaced) in typed_over(alignment, &open, context)? {
        // A row that was copied before it was changed adds a translation, and replaces none.
        let replaced = replaced.filter(|old| !listed.contains(&(&row.source, old)));
        entries.push(Entry { score: 1.0, ..row.clone() });
        entries.extend(replaced.map(|target| Entry { source: row.source.clone(), target, score: 0.0 }));
        typed.push(row);
    }
    if let Some(Entry { source, target, .. }) = typed.first() {
        let (count, source, target) = (typed.len(), quoted(source), quoted(target));
        context.note(format!(
            "translations that were typed over the model's: {count}, such as {target} for {source}"
        ));
    }
    let untouched = ruled.len() + open.len() - typed.len();
    ensure!(
        !entries.is_empty() || !ruled.is_empty(),
        "none of the {untouched} rows has a decision; put 1 or yes beside a pair to accept it, and 0 or no to reject it"
    );
    if untouched > 0 {
        context
            .note(format!("rows that hold a confidence and no decision, and so change nothing: {untouched}"));
    }
    Ok(Lexicon { entries })
}

/// The rows whose translation is not the exported one, each with the one that it replaced if that can be told.
fn typed_over<'r>(
    alignment: &Alignment,
    rows: &'r [Entry],
    context: &Context,
) -> Result<Vec<(&'r Entry, Option<BString>)>> {
    let holds_mostly = |likenesses: &[Likeness], test: fn(&Likeness) -> bool| {
        5 * likenesses.iter().filter(|likeness| test(likeness)).count() >= 4 * rows.len()
    };
    let mut likenesses = Vec::new();
    // A sheet is often kept over several rounds, and then has the confidences from before the first.
    for model in [alignment, &alignment.unrevised()] {
        likenesses = compare(model, rows, context)?;
        if holds_mostly(&likenesses, |likeness| likeness.owner.is_some()) {
            let is_typed = |(row, likeness): &(&Entry, Likeness)| match &likeness.owner {
                Some(owner) => *owner != row.target,
                None => !likeness.is_offered,
            };
            let typed = rows.iter().zip(likenesses).filter(is_typed);
            return Ok(typed.map(|(row, likeness)| (row, likeness.owner)).collect());
        }
    }
    context.warn(
        "the confidences in these rows are not this model's, so a translation that was typed over may go unnoticed; \
         put 1 beside it",
    );
    // The guesses of another model, or of another program, are nobody's decisions.
    let is_kin = holds_mostly(&likenesses, |likeness| likeness.is_offered);
    let typed = rows.iter().zip(likenesses).filter(|(_, likeness)| is_kin && !likeness.is_offered);
    Ok(typed.map(|(row, _)| (row, None)).collect())
}

/// Exports hold headwords or forms, so a row may agree with either.
fn compare(model: &Alignment, rows: &[Entry], context: &Context) -> Result<Vec<Likeness>> {
    // A spreadsheet saves a table of text with the digits that it shows.
    let has_digits =
        |unit: &f32| rows.iter().all(|row| (row.score / unit - (row.score / unit).round()).abs() < 0.01);
    let rounding = 0.51 * [1e-2, 1e-3].into_iter().find(has_digits).unwrap_or(1e-4);
    let (translator, mut likenesses) = (model.translator(Side::Source), Vec::new());
    let orthography = model.target().words().orthography();
    for (index, batch) in rows.chunks(BATCH).enumerate() {
        context.report("comparing the rows with the model", index * BATCH, rows.len())?;
        let words: Vec<&BString> = batch.iter().map(|row| &row.source).collect();
        let forms = translator.words(&words, CANDIDATES, context)?;
        for ((row, forms), entry) in
            batch.iter().zip(forms).zip(translator.entries(&words, CANDIDATES, context)?)
        {
            let headwords = entry.iter().flat_map(|entry| &entry.translations);
            let offers = headwords.map(|found| (found.headword.as_bytes().as_bstr(), found.confidence));
            let offers = offers.chain(forms.results.iter().map(|found| (found.word, found.score)));
            let own = orthography.fold(&row.target);
            let (same, others): (Vec<_>, Vec<_>) =
                offers.partition(|(word, _)| orthography.fold(word) == own);
            let agrees = |(_, confidence): &&(_, f32)| (confidence - row.score).abs() <= rounding;
            let owner = same.iter().find(agrees).map(|_| row.target.clone());
            let owner = owner.or_else(|| others.iter().find(agrees).map(|&(word, _)| word.to_owned()));
            likenesses.push(Likeness { is_offered: !same.is_empty(), owner });
        }
    }
    Ok(likenesses)
}
