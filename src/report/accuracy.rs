//! Where a test dictionary finds the translations right and wrong.

use serde_json::{Value, json};

use super::{tally, word};
use crate::{Evaluation, Space, WordResult};

/// The first row of each frequency band.
const BANDS: [usize; 8] = [0, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];
const CONFIDENCE_BINS: usize = 10;
const LISTED_ERRORS: usize = 12;

pub(super) fn analyze(evaluation: &Evaluation, [from, to]: [&Space; 2]) -> Value {
    let results = &evaluation.results;
    let summarize = |group: &[&WordResult]| {
        let mean = |value: &dyn Fn(&WordResult) -> f64| {
            group.iter().map(|result| value(result)).sum::<f64>() / group.len() as f64
        };
        let within = |k| mean(&|result| f64::from(result.rank.is_some_and(|rank| rank <= k)));
        json!({
            "words": group.len(),
            "first": within(1),
            "five": within(5),
            "confidence": mean(&|result| result.best.score.into()),
            "from": BANDS[band(group[0])],
            "to": BANDS.get(band(group[0]) + 1).map_or(from.len(), |&end| end.min(from.len())),
        })
    };
    let grouped = |key: fn(&WordResult) -> usize| {
        let mut sorted: Vec<&WordResult> = results.iter().collect();
        sorted.sort_by_key(|result| key(result));
        sorted.chunk_by(|a, b| key(a) == key(b)).map(summarize).collect::<Vec<_>>()
    };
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
        "bands": grouped(band),
        "calibration": grouped(|result| ((result.best.score * CONFIDENCE_BINS as f32) as usize).min(CONFIDENCE_BINS - 1)),
        "errors": wrong().take(LISTED_ERRORS).map(error).collect::<Vec<_>>(),
        "repeated": answers.take(LISTED_ERRORS).map(repeated).collect::<Vec<_>>(),
    })
}

fn band(result: &WordResult) -> usize {
    BANDS.partition_point(|&first| first <= result.source) - 1
}
