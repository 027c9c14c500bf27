//! The pages of jobs other than aligning.

use std::path::Path;

use serde_json::json;

use super::page;
use crate::Result;
use crate::compare::Comparison;
use crate::error::ensure;
use crate::infer::{DEFAULT_THRESHOLD, Score};

/// Writes a page of an inferred dictionary's scores against the threshold, from [`Gold::sweep`](crate::infer::Gold::sweep).
pub fn write_threshold_report(from: &str, to: &str, scores: &[Score], path: impl AsRef<Path>) -> Result<()> {
    ensure!(!scores.is_empty(), "there are no scores to draw");
    let data = json!({ "from": from, "to": to, "scores": scores, "usual": DEFAULT_THRESHOLD });
    page::save(path.as_ref(), &[include_str!("page/thresholds.js")], &data)
}

/// Writes a page of a comparison's results, with a heat map of each grid of alphas.
pub fn write_comparison_report(comparison: &Comparison, path: impl AsRef<Path>) -> Result<()> {
    page::save(path.as_ref(), &[include_str!("page/comparison.js")], &json!(comparison))
}
