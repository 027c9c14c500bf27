//! From log-odds to the chance of being right.

use super::{CANDIDATES, softmax};
use crate::similarity::Match;

/// Replaces the log-odds of ranked candidates by confidences.
pub(crate) fn to_confidences(matches: &mut [Match], _own_penalty: f32) {
    let mut shares = [0.0; CANDIDATES];
    let shares = &mut shares[..matches.len()];
    shares.iter_mut().zip(&*matches).for_each(|(share, found)| *share = found.score);
    softmax(shares);
    matches.iter_mut().zip(shares).for_each(|(found, share)| found.score = *share);
}
