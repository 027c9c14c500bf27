//! Trying an encoder on translations that were found without it, so that a language which it does not know
//! costs seconds and not minutes.

use super::Encoder;
use crate::{Context, Result};

const MOST_PAIRS: usize = 400;
const FEWEST_PAIRS: usize = 15;
/// Chance finds one pair, and now and then a few.
const LUCKY_PAIRS: usize = 3;
/// The shares from which an encoder is used, and counts as knowing the languages well.
const HELPFUL: f32 = 0.2;
const KNOWN_WELL: f32 = 0.6;

/// How an encoder did.
pub(crate) struct Trial {
    /// The share of the translations that it knew.
    pub share: f32,
    finding: String,
}

impl Trial {
    /// For an encoder that could not be tried, but whose [own pairs](Encoder::own_pairs) speak for it.
    pub fn waived(own_pairs: usize) -> Self {
        Self {
            share: HELPFUL,
            finding: format!("it pairs {own_pairs} frequent words with words that are about as common"),
        }
    }

    pub fn is_passed(&self) -> bool {
        self.share >= HELPFUL
    }

    /// Rises to 1 for an encoder that knows the languages well.
    pub fn weight(&self) -> f32 {
        (self.share / KNOWN_WELL).min(1.0).powi(2)
    }
}

impl Encoder {
    /// Gives the encoder the two sides of some pairs apart, to match them.
    pub(crate) fn trial(&self, pairs: &[[&[u8]; 2]], context: &Context) -> Result<Trial> {
        if pairs.len() < FEWEST_PAIRS {
            return Ok(Trial { share: 0.0, finding: "nothing shows that it knows both languages".into() });
        }
        let sample = pairs.iter().step_by(pairs.len().div_ceil(MOST_PAIRS));
        let [sources, targets] = [0, 1].map(|side| sample.clone().map(|pair| pair[side]).collect::<Vec<_>>());
        let [nearest, _] = self.search([&sources, &targets], 1, "trying the encoder", context)?;
        let is_known = |&row: &usize| nearest[row].iter().any(|found| found.row as usize == row);
        let (known, tried) = ((0..sources.len()).filter(is_known).count(), sources.len());
        Ok(Trial {
            share: known.saturating_sub(LUCKY_PAIRS) as f32 / tried as f32,
            finding: format!("it knows {known} of {tried} translations that were found without it"),
        })
    }

    pub(crate) fn describe(&self, trial: &Trial) -> String {
        let outcome = if trial.is_passed() { "is used" } else { "was no help, and is not used" };
        format!("the encoder {} {outcome}: {}", self.name, trial.finding)
    }
}
