//! What weighs the evidence. `benches/fit_ranker.py` fits the files in `parameters/`, and a model stores its own copy.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::opinion::OpinionWeights;
use crate::learners::Weights;

/// The share of its confidence that a failed model keeps.
const IF_FAILED: f32 = 0.02;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Parameters {
    /// The kinds of evidence that the model has.
    #[serde(default)]
    pub evidence: Vec<String>,
    /// A candidate's log-odds.
    pub score: Weights,
    /// The log-odds that the first candidate is right.
    pub confidence: Weights,
    /// A word can have several translations, so later candidates are right more often than their odds say.
    pub flattening: f32,
    /// The highest confidence. It is below 1, which marks the user's own pairs.
    pub ceiling: f32,
    /// The slope and the shift, in log-odds, from the mean confidence in the model's own words to the accuracy on
    /// those that a dictionary would list.
    #[serde(default)]
    pub expectation: Option<[f32; 2]>,
    /// What is known of the model as a whole, as further features for `confidence`.
    #[serde(default)]
    pub measurements: BTreeMap<String, f32>,
    /// What weighs an encoder's evidence, if the model has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opinion: Option<OpinionWeights>,
}

impl Parameters {
    fn built_in(json: &str) -> Self {
        serde_json::from_str(json).expect("the built-in parameters are well formed")
    }

    /// A weighted sum of the cheap evidence, for self-learning and for a model's first guesses.
    pub fn for_learning() -> Self {
        Self::built_in(include_str!("parameters/learning.json"))
    }

    /// For a model that was aligned from two sets of vectors.
    pub fn for_vectors() -> Self {
        Self::built_in(include_str!("parameters/vectors.json"))
    }

    /// For a model that was learned from parallel text.
    pub fn for_links() -> Self {
        Self::built_in(include_str!("parameters/links.json"))
    }

    /// For a model that was learned from documents.
    pub fn for_documents() -> Self {
        Self::built_in(include_str!("parameters/documents.json"))
    }

    /// What a version 1 model, which stores none, was made with. `structure` is `None` if it failed.
    pub fn of_version_1(structure: Option<f32>) -> Self {
        let measured = [("structure".to_owned(), structure.unwrap_or(0.0).clamp(0.0, 0.8))];
        Self::built_in(include_str!("parameters/version1.json")).measured(measured, structure.is_none())
    }

    /// What is added to the log-odds of every confidence.
    pub fn confidence_bias(&mut self) -> &mut f32 {
        self.opinion.as_mut().map_or(&mut self.confidence.bias, |opinion| &mut opinion.shift)
    }

    /// Adds what is known of one model.
    pub fn measured(
        mut self,
        measurements: impl IntoIterator<Item = (String, f32)>,
        has_failed: bool,
    ) -> Self {
        self.measurements.extend(measurements);
        Self { ceiling: if has_failed { IF_FAILED } else { self.ceiling }, ..self }
    }
}
