//! Where a test dictionary finds the translations right and wrong.

use serde_json::{Value, json};

use super::{tally, word};
use crate::{Evaluation, Space, WordResult};

const CONFIDENCE_BINS: usize = 10;
const LISTED_ERRORS: usize = 12;

pub(super) fn analyze(evaluation: &Evaluation, [from, to]: [&Space; 2]) -> Value {
    let results = &evaluation.results;
    let bin = |result: &WordResult| {
        ((result.best.score * CONFIDENCE_BINS as f32) as usize).min(CONFIDENCE_BINS - 1)
    };
    let summarize = |group: &[&WordResult]| {
        let right = group.iter().filter(|result| result.rank == Some(1)).count();
        let confidence: f32 = group.iter().map(|result| result.best.score).sum();
        json!({ "covered": group.len(), "p_at_1": right as f64 / group.len() as f64, "confidence": confidence / group.len() as f32 })
    };
    let mut binned: Vec<&WordResult> = results.iter().collect();
    binned.sort_by_key(|result| bin(result));
    let wrong = || results.iter().filter(|result| result.rank != Some(1));
    let error = |result: &WordResult| {
        let gold: Vec<String> = result.gold.iter().take(3).map(|&row| word(to, row)).collect();
        json!([word(from, result.source), word(to, result.best.row as usize), gold, result.rank])
    };
    let repeated = |(row, count): (usize, usize)| {
        let given_for = wrong().filter(|result| result.best.row as usize == row);
        json!([
            word(to, row),
            count,
            given_for.take(4).map(|result| word(from, result.source)).collect::<Vec<_>>()
        ])
    };
    let answers = tally(wrong().map(|result| result.best.row)).into_iter().filter(|&(_, count)| count > 1);
    json!({
        "scores": evaluation,
        "calibration": binned.chunk_by(|a, b| bin(a) == bin(b)).map(summarize).collect::<Vec<_>>(),
        "errors": wrong().take(LISTED_ERRORS).map(error).collect::<Vec<_>>(),
        "repeated": answers.take(LISTED_ERRORS).map(repeated).collect::<Vec<_>>(),
    })
}
