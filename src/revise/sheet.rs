//! Telling a person's decisions from the rows of an export that they left as they were.

use std::collections::HashSet;

use bstr::BString;

use crate::error::ensure;
use crate::lexicon::HIGHEST_EXPORTED;
use crate::rank::CANDIDATES;
use crate::text::quoted;
use crate::{Alignment, Answer, Article, Context, Entry, Lexicon, Pos, Result, Side, Translator};

/// The words translated at once, which bounds the memory.
const BATCH: usize = 1 << 12;
/// The rows that show which state of the model a sheet was exported from.
const SAMPLE: usize = 200;
/// An export may hold forms (`None`) or headwords, whose confidence depends a little on how many are listed.
const LISTINGS: [Option<usize>; 4] = [Some(1), None, Some(CANDIDATES), Some(2)];

/// How a row that holds a confidence compares with a model. Each says more than those before it.
#[derive(Clone, PartialEq, PartialOrd)]
enum Likeness {
    /// The model has neither the translation nor the confidence.
    Foreign,
    /// It offers the translation, with another confidence.
    Shifted,
    /// It gives that confidence to this other translation.
    Replacing(BString),
    Untouched,
}

/// A row whose translation is not the exported one, with the rejection of that if it can be told.
type Typed<'r> = (&'r Entry, Option<Entry>);

/// The rows scored 1 or 0, and the translations that were typed over those of an export.
pub(super) fn decisions(alignment: &Alignment, sheet: &Lexicon, context: &Context) -> Result<Lexicon> {
    let (mut entries, mut open, mut rejected, mut standing) = (Vec::new(), Vec::new(), Vec::new(), 0);
    let translator = alignment.translator(Side::Source);
    let mut blank = 0;
    for row in &sheet.entries {
        if row.score == 0.0 || row.score == 1.0 && !row.is_exported {
            entries.push(row.clone());
            continue;
        }
        if row.is_blank {
            blank += 1;
            continue;
        }
        let scored = |score: f32| Entry { score, ..row.clone() };
        match translator.ruling(&row.source, &row.target) {
            None => open.push(scored(row.score.min(HIGHEST_EXPORTED))),
            Some(0.0) => rejected.push(scored(row.score.min(HIGHEST_EXPORTED))),
            Some(_) if [Pos::Unknown, translator.pos(&row.source, &row.target)].contains(&row.pos) => {
                standing += 1
            }
            // Only its part of speech is new.
            Some(score) => entries.push(scored(score)),
        }
    }
    let listed: HashSet<_> = sheet.entries.iter().map(|row| (&row.source, &row.target)).collect();
    let [mut typed, typed_back] = typed_over(alignment, &open, &rejected, context)?;
    note_rejected(&rejected, &typed_back, context);
    typed.extend(typed_back);
    if let Some((Entry { source, target, .. }, _)) = typed.first() {
        let (count, source, target) = (typed.len(), quoted(source), quoted(target));
        context.note(format!("pairs that were typed over the model's: {count}, such as {source}, {target}"));
    }
    let untouched = standing + rejected.len() + open.len() - typed.len();
    for (row, replaced) in typed {
        entries.push(Entry { score: 1.0, ..row.clone() });
        // A row that was copied before it was changed adds a translation, and replaces none.
        entries.extend(replaced.filter(|old| !listed.contains(&(&old.source, &old.target))));
    }
    ensure!(
        !entries.is_empty() || standing + rejected.len() > 0,
        "none of the {} rows has a decision; put 1 or yes beside a pair to accept it, and 0 or no to reject it",
        untouched + blank
    );
    if blank > 0 {
        context.note(format!(
            "rows that hold neither a decision nor a confidence change nothing, even if they were typed over: \
             {blank}; put 1 or yes beside any that you accept"
        ));
    }
    if untouched > 0 {
        context
            .note(format!("rows that hold a confidence and no decision, and so change nothing: {untouched}"));
    }
    Ok(Lexicon { entries })
}

/// A translation that is typed back into the very row that it was exported in leaves no trace.
fn note_rejected(rejected: &[Entry], typed_back: &[Typed], context: &Context) {
    let typed: HashSet<_> = typed_back.iter().map(|(row, _)| (&row.source, &row.target)).collect();
    let mut left = rejected.iter().filter(|row| !typed.contains(&(&row.source, &row.target)));
    if let Some(Entry { source, target, .. }) = left.next() {
        let (count, source, target) = (left.count() + 1, quoted(source), quoted(target));
        context.note(format!(
            "unmarked pairs that were rejected before, and stay so: {count}, such as {source}, {target}; put 1 \
             or yes beside any that you want back"
        ));
    }
}

/// The rows that were typed over, among those that the user never ruled on and those that are `rejected`.
fn typed_over<'r>(
    alignment: &Alignment,
    rows: &'r [Entry],
    rejected: &'r [Entry],
    context: &Context,
) -> Result<[Vec<Typed<'r>>; 2]> {
    // A spreadsheet saves a table of text with the digits that it shows.
    let is_unit = |unit: &f32| {
        rows.iter().chain(rejected).all(|row| (row.score / unit - (row.score / unit).round()).abs() < 0.005)
    };
    let unit = [1e-2, 1e-3].into_iter().find(is_unit).unwrap_or(1e-4);
    let sample: Vec<Entry> = rows.iter().step_by(rows.len().div_ceil(SAMPLE).max(1)).cloned().collect();
    // A sheet is often kept over several rounds, and then has the confidences from before the first.
    let (unrevised, mut origins) = (alignment.unrevised(), Vec::new());
    for (model, from) in
        [Side::Source, Side::Target].into_iter().flat_map(|from| [(alignment, from), (&unrevised, from)])
    {
        let likenesses = compare(&model.translator(from), from, &sample, unit, context)?;
        let count = |likeness: Likeness| likenesses.iter().filter(|&own| *own == likeness).count();
        if 50 * count(Likeness::Shifted) <= sample.len() && 2 * count(Likeness::Foreign) <= sample.len() {
            origins.push((sample.len() - count(Likeness::Untouched), model, from));
        }
    }
    // The guesses of another model, or of another program, are nobody's decisions.
    let Some(&(edits, model, from)) = origins.iter().min_by_key(|(edits, ..)| edits) else {
        context.warn(
            "these confidences are not this model's, so a translation that was typed over cannot be told from an \
             untouched one; put 1 beside any such, or revise the model that the rows were exported from",
        );
        return Ok(Default::default());
    };
    let typed = |(row, likeness): (&'r Entry, Likeness)| match likeness {
        Likeness::Foreign => Some((row, None)),
        Likeness::Replacing(old) => {
            let mut words = [row.source.clone(), row.target.clone()];
            words[from.other() as usize] = old;
            let [source, target] = words;
            Some((row, Some(Entry::new(source, target, 0.0))))
        }
        Likeness::Shifted | Likeness::Untouched => None,
    };
    // A sheet from before a rejection still holds the pair, so it counts as that old unless it is surely newer.
    let oldest =
        origins.iter().rfind(|origin| (origin.0, origin.2) == (edits, from)).map_or(model, |origin| origin.1);
    let new = rows.iter().zip(compare(&model.translator(from), from, rows, unit, context)?);
    let back = rejected.iter().zip(compare(&oldest.translator(from), from, rejected, unit, context)?);
    let back = back.filter(|(_, likeness)| matches!(likeness, Likeness::Replacing(_)));
    Ok([new.filter_map(typed).collect(), back.filter_map(typed).collect()])
}

/// The rows' confidences are rounded to a `unit`, but never to 0 or 1.
fn compare(
    translator: &Translator,
    from: Side,
    rows: &[Entry],
    unit: f32,
    context: &Context,
) -> Result<Vec<Likeness>> {
    let orthography = translator.to().words().orthography();
    let mut likenesses = vec![Likeness::Foreign; rows.len()];
    for listing in LISTINGS {
        let open: Vec<usize> = (0..rows.len()).filter(|&at| likenesses[at] != Likeness::Untouched).collect();
        for batch in open.chunks(BATCH) {
            context.report("comparing the rows with the model", batch[0], rows.len())?;
            let words: Vec<&BString> = batch.iter().map(|&at| rows[at].word(from as usize)).collect();
            for (&at, offers) in batch.iter().zip(offers(translator, &words, listing, context)?) {
                let own = orthography.fold(rows[at].word(from.other() as usize));
                for (word, confidence) in offers {
                    let agrees = (confidence.clamp(unit, 1.0 - unit) - rows[at].score).abs() <= 0.51 * unit;
                    let likeness = match (orthography.fold(&word) == own, agrees) {
                        (true, true) => Likeness::Untouched,
                        (true, false) => Likeness::Shifted,
                        (false, true) if matches!(likenesses[at], Likeness::Replacing(_)) => continue,
                        (false, true) => Likeness::Replacing(word),
                        (false, false) => continue,
                    };
                    if likeness > likenesses[at] {
                        likenesses[at] = likeness;
                    }
                }
            }
        }
    }
    Ok(likenesses)
}

/// Each word's translations with their confidences, by one of the [`LISTINGS`].
fn offers(
    translator: &Translator,
    words: &[&BString],
    listing: Option<usize>,
    context: &Context,
) -> Result<Vec<Vec<(BString, f32)>>> {
    let Some(k) = listing else {
        let answers = translator.words(words, CANDIDATES, context)?;
        let forms = |answer: &Answer| {
            answer.results.iter().map(|found| (found.word.to_owned(), found.score)).collect()
        };
        return Ok(answers.iter().map(forms).collect());
    };
    let headwords = |entry: Option<Article>| {
        let translations = entry.into_iter().flat_map(|entry| entry.translations);
        translations.map(|found| (found.headword.into(), found.confidence)).collect()
    };
    Ok(translator.entries(words, k, context)?.into_iter().map(headwords).collect())
}
