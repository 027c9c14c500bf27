//! What an alignment records about how it was made and whether to trust it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::named;

named! {
    /// The verdict in one word.
    pub enum Rating {
        /// The two spaces correspond word by word.
        Good = "good",
        /// There is a correspondence, but a weak one: check a sample before relying on it.
        #[default]
        Doubtful = "doubtful",
        /// The translations are no better than chance.
        Failed = "failed",
    }
}

/// Better ratings are greater.
impl Ord for Rating {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (*other as u8).cmp(&(*self as u8))
    }
}

impl PartialOrd for Rating {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// One measurement behind a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// A short identifier.
    pub name: String,
    /// The measurement; higher is better.
    pub value: f32,
    /// What this measurement alone would suggest.
    pub rating: Rating,
    /// The measurement in words.
    pub description: String,
}

/// Whether an alignment worked, judged without any test data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The conclusion.
    pub rating: Rating,
    /// What it rests on.
    pub evidence: Vec<Evidence>,
    /// What to try next; empty for a good alignment.
    pub advice: String,
}

impl Evidence {
    /// The name of the measurement that every verdict has.
    pub(crate) const STRUCTURE: &str = "structure";
}

impl Verdict {
    /// How much fine structure the spaces share; `None` if the alignment failed.
    pub(crate) fn shared_structure(&self) -> Option<f32> {
        let measured = self.evidence.iter().find(|evidence| evidence.name == Evidence::STRUCTURE);
        measured.filter(|_| self.rating != Rating::Failed).map(|evidence| evidence.value)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "verdict: {}", self.rating)?;
        self.evidence.iter().try_for_each(|evidence| write!(formatter, "\n  - {}", evidence.description))?;
        if self.advice.is_empty() { Ok(()) } else { write!(formatter, "\n{}", self.advice) }
    }
}

/// The settings, course and verdict of the run that made an alignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The method's name.
    pub method: String,
    /// The post-processing of the source and of the target.
    #[serde(default)]
    pub steps: [Vec<crate::Step>; 2],
    /// The random seed.
    pub seed: u64,
    /// Whether further pairs were induced.
    pub self_learning: bool,
    /// Whether spelling was left unused.
    pub structure_only: bool,
    /// Whether the target vectors were left as they were.
    pub fix_target: bool,
    /// The usable entries of the user's dictionary.
    pub seed_pairs: usize,
    /// Where the first dictionary came from, such as `structure`.
    pub start: String,
    /// The learning curve: the method's objective after each iteration.
    pub curve: Vec<f32>,
    /// Whether to trust the result.
    pub verdict: Verdict,
}
