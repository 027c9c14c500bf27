//! From log-odds to the chance of being right.
//!
//! The first candidate's chance is a logistic model, fitted once on development words of several
//! language pairs. It adapts to an alignment through the structure that the verdict measured.

use crate::algebra::sigmoid;
use crate::similarity::Match;

const INTERCEPT: f32 = -4.7;
const PER_LOG_SHARE: f32 = 0.9;
const PER_LEAD: f32 = 0.21;
const PER_COSINE: f32 = 5.6;
const PER_STRUCTURE: f32 = 1.8;
/// More shared structure than this makes no further difference.
const AMPLE_STRUCTURE: f32 = 0.8;
/// The place of the candidate that the first one's lead is measured against.
const LEAD_PLACE: usize = 9;
/// A word can have several translations, so later candidates are right more often than their odds say.
const FLATTENING: f32 = 0.7;

/// Replaces the log-odds of ranked candidates by confidences. `cosine` is the first candidate's, and
/// `structure` is `None` for a failed alignment.
pub(crate) fn to_confidences(matches: &mut [Match], cosine: f32, structure: Option<f32>) {
    const IF_FAILED: f32 = 0.02;
    let first = matches[0].score;
    let share = matches.iter().map(|found| (found.score - first).exp()).sum::<f32>().recip();
    let log_odds = INTERCEPT
        + PER_LOG_SHARE * share.ln()
        + PER_LEAD * (first - matches[LEAD_PLACE.min(matches.len() - 1)].score)
        + PER_COSINE * cosine
        + PER_STRUCTURE * structure.unwrap_or(0.0).clamp(0.0, AMPLE_STRUCTURE);
    let confidence = structure.map_or(IF_FAILED, |_| 1.0) * sigmoid(log_odds);
    matches
        .iter_mut()
        .for_each(|found| found.score = confidence * (FLATTENING * (found.score - first)).exp());
}
