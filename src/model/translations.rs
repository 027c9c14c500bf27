//! The translations of many words as lists of rows, for the jobs that build on an alignment.

use crate::{Context, Match, Result, Translator};

/// The words translated at once, which bounds the memory of a search.
const BATCH: usize = 1 << 15;
/// Every listed pair keeps some weight, because Marian drops a zero and Moses takes its logarithm.
const LEAST_WEIGHT: f32 = 1e-20;

/// For each row of one language, rows of the other with their scores, best first.
pub(crate) type Lists = Vec<Vec<Match>>;

/// Those of the `k` best translations of `rows` that are to be kept. Other rows get empty lists.
pub(crate) fn translate(
    translator: &Translator,
    rows: &[usize],
    k: usize,
    keep: impl Fn(&Match) -> bool,
    context: &Context,
) -> Result<Lists> {
    let mut lists = vec![Vec::new(); translator.from().len()];
    for (index, batch) in rows.chunks(BATCH).enumerate() {
        context.report("translating", index * BATCH, rows.len())?;
        for (&row, matches) in batch.iter().zip(translator.rows(batch, k, context)?.iter()) {
            lists[row] =
                matches.iter().copied().filter(|found| translator.offers(found) && keep(found)).collect();
        }
    }
    Ok(lists)
}

/// Adds up the weights of equal rows.
pub(crate) fn merged(mut weights: Vec<Match>) -> Vec<Match> {
    weights.sort_by_key(|found| found.row);
    let sum = |run: &[Match]| Match { row: run[0].row, score: run.iter().map(|found| found.score).sum() };
    weights.chunk_by(|a, b| a.row == b.row).map(sum).collect()
}

/// The `most` heaviest of the [`merged`] weights, scaled to sum to 1.
pub(crate) fn distribution(weights: Vec<Match>, most: usize) -> Vec<Match> {
    let mut merged = merged(weights);
    Match::sort(&mut merged);
    merged.truncate(most);
    merged.shrink_to_fit();
    merged.iter_mut().for_each(|found| found.score = found.score.max(LEAST_WEIGHT));
    let total: f32 = merged.iter().map(|found| found.score).sum();
    merged.iter_mut().for_each(|found| found.score /= total);
    merged
}
