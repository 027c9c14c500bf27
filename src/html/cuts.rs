//! The confidence at which to cut a dictionary, for a wanted accuracy.

use serde_json::{Value, json};

use crate::model::glossary::KNOWN;
use crate::{Answer, Evaluation};

const ACCURACIES: [f32; 6] = [0.95, 0.9, 0.8, 0.7, 0.6, 0.5];
/// Fewer test words above a cut say too little about it.
const FEWEST_ABOVE: usize = 20;
const FEWEST_TESTED: usize = 100;

/// For each accuracy, the lowest cut in hundredths that gives it, and the `answers` whose first translation
/// passes. The test words tell if there are enough, and else the confidences. Known pairs tell nothing.
pub(super) fn table(answers: &[Answer], test: Option<&Evaluation>) -> Value {
    let confidences = || answers.iter().filter_map(|answer| Some(answer.results.first()?.score));
    let results = test.iter().flat_map(|test| &test.results).filter(|result| result.best.score < KNOWN);
    let mut sample: Vec<(f32, f32)> =
        results.map(|result| (result.best.score, f32::from(result.rank == Some(1)))).collect();
    let is_tested = sample.len() >= FEWEST_TESTED;
    if !is_tested {
        sample = confidences()
            .filter(|&confidence| confidence < KNOWN)
            .map(|confidence| (confidence, confidence))
            .collect();
    }
    let row = |accuracy: f32| {
        let suffices = |cut: &f32| {
            let above = sample.iter().filter(|(confidence, _)| confidence >= cut);
            let count = above.clone().count();
            count >= FEWEST_ABOVE && above.map(|(_, right)| right).sum::<f32>() >= accuracy * count as f32
        };
        let cut = (0..100u8).map(|hundredths| f32::from(hundredths) / 100.0).find(suffices);
        let kept = cut.map(|cut| confidences().filter(|&confidence| confidence >= cut).count());
        json!({ "accuracy": accuracy, "cut": cut, "kept": kept })
    };
    json!({ "tested": is_tested, "words": confidences().count(), "rows": ACCURACIES.map(row) })
}
