//! The encoder's second opinion: what it adds to the log-odds and to the confidence of any finished ranker.
//!
//! It knows the first opinion only as probabilities, so one set of weights serves under all other parameters.
//! Both additions are multiplied by the trust in the word, so a word that the encoder does not know keeps
//! its answers.

use serde::{Deserialize, Serialize};

use super::{Outcome, RANKING_FEATURES};
use crate::algebra::{logit, sigmoid};
use crate::learners::{Perceptron, Weights};
use crate::similarity::Match;

/// As they are stored. `benches/fit_encoder.py` fits `parameters/encoder.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct OpinionWeights {
    score: Weights,
    confidence: Weights,
    ceiling: f32,
    /// Added to every confidence's log-odds, to agree with the user's dictionary.
    #[serde(default)]
    pub shift: f32,
    /// In place of the first opinion's.
    pub expectation: Option<[f32; 2]>,
}

impl OpinionWeights {
    pub(super) fn built_in() -> Self {
        serde_json::from_str(include_str!("parameters/encoder.json"))
            .expect("the built-in weights are well formed")
    }
}

#[derive(Clone)]
pub(super) struct Opinion {
    /// The number of a candidate's features, and the columns of those that are weighed.
    width: usize,
    weighed: Vec<usize>,
    /// The columns of the trust, of being a copy, and of the first of the four that [`tell`](Self::tell) sets.
    trust: usize,
    copy: usize,
    first: usize,
    score: Perceptron,
    confidence: Perceptron,
    ceiling: f32,
    shift: f32,
}

/// The log of the summed odds.
fn log_total(scores: impl Iterator<Item = f32> + Clone) -> f32 {
    let top = scores.clone().fold(f32::MIN, f32::max);
    top + scores.map(|score| (score - top).exp()).sum::<f32>().ln()
}

impl Opinion {
    /// `names` are the features of the evidence. Gives `None` if those of the encoder are not among them.
    pub fn new(weights: &OpinionWeights, names: &[String]) -> Option<Self> {
        let column = |name: &str| names.iter().position(|own| own == name);
        let is_weighed = |&at: &usize| {
            [&weights.score, &weights.confidence].iter().any(|part| part.features.contains_key(&names[at]))
        };
        let weighed: Vec<usize> = (0..names.len()).filter(is_weighed).collect();
        let mut inputs: Vec<String> = weighed.iter().map(|&at| names[at].clone()).collect();
        let score = Perceptron::new(&weights.score, &inputs);
        inputs.extend(RANKING_FEATURES.map(String::from));
        Some(Self {
            width: names.len(),
            weighed,
            trust: column("encoder.trust")?,
            copy: column("encoder.copy")?,
            first: column("encoder.first_log_share")?,
            score,
            confidence: Perceptron::new(&weights.confidence, &inputs),
            ceiling: weights.ceiling,
            shift: weights.shift,
        })
    }

    /// Adds the first opinion to the features: its log-odds for the matches, and its confidence in the best.
    pub fn tell(&self, matches: &[Match], confidence: f32, features: &mut [f32]) {
        let total = log_total(matches.iter().map(|found| found.score));
        for (found, row) in matches.iter().zip(features.chunks_mut(self.width)) {
            let share = (found.score - total).exp();
            let told =
                [found.score - total, logit(confidence), (share + 0.002).ln(), (share * confidence).sqrt()];
            row[self.first..][..told.len()].copy_from_slice(&told);
        }
    }

    /// How far a candidate is for the encoder to judge. It cannot tell whether a word stays as it is.
    fn weight(&self, row: &[f32]) -> f32 {
        row[self.trust] * (1.0 - row[self.copy])
    }

    fn inputs(&self, row: &[f32]) -> impl Iterator<Item = f32> {
        self.weighed.iter().map(move |&column| row[column])
    }

    /// Gives the matches their log-odds. Those that are not for the encoder to judge keep their shares.
    pub fn score(&self, features: &[f32], matches: &mut [Match]) {
        let (mut judged, mut inputs) = (Vec::new(), Vec::new());
        for (found, row) in matches.iter_mut().zip(features.chunks(self.width)) {
            found.score = row[self.first];
            if self.weight(row) > 0.0 {
                inputs.clear();
                inputs.extend(self.inputs(row));
                judged.push((found, row[self.first] + self.weight(row) * self.score.apply(&inputs)));
            }
        }
        let excess = log_total(judged.iter().map(|(_, score)| *score))
            - log_total(judged.iter().map(|(found, _)| found.score));
        judged.into_iter().for_each(|(found, score)| found.score = score - excess);
    }

    /// The chance that the best candidate is right.
    pub fn confidence(&self, features: &[f32], (best, ranking): Outcome) -> f32 {
        let row = &features[best * self.width..];
        let added =
            self.weight(row) * self.confidence.apply(&self.inputs(row).chain(ranking).collect::<Vec<_>>());
        sigmoid(row[self.first + 1] + self.shift + added).min(self.ceiling)
    }
}
