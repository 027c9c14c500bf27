//! Fitting the correction: a conditional logit on top of the stored scores, with a prior of no change.
//!
//! `benches/review.py` measures the constants on development words.

use super::{CELLS, KEYS, MOST_VALUES, Revision, cells, parts, unit_row};
use crate::algebra::{Matrix, MatrixView, add_scaled, dot, multiply, outer_sum};
use crate::learners::{minimize, softmax, weigh};
use crate::rank::{Ranker, Traits};
use crate::similarity::{Match, Operand};
use crate::{Context, Result};

/// People choose less sharply than the stored scores say.
const SHARPNESS: f32 = 0.35;
/// The share of the correction that is applied, since the reviewed words are not quite like the others.
const TRUST: f32 = 0.7;
/// The prior's standard deviation for an ending, a product of two values, a candidate's own value, and a
/// feature in units of its spread.
const ENDING: f32 = 0.42;
const PRODUCT: f32 = 2.5;
const VALUE: f32 = 1.0;
const FEATURE: f32 = 0.05;
/// The same for a bonus to the first candidate, which is fitted and then dropped. Some people mark only errors,
/// and some only what is right. That says nothing of other words, and this weight takes it all up.
const FIRST: f32 = 3.0;
/// A feature's spread is measured among a word's best candidates.
const RIVALS: usize = 8;
const TOLERANCE: f64 = 0.02;

/// A word on which a reviewer has decided, or one that only shows how the features usually vary.
pub(crate) struct Judged {
    pub row: usize,
    pub word: Traits,
    /// Each with its row, and whether it was accepted or rejected.
    pub candidates: Vec<(u32, Traits, Option<bool>)>,
    /// Those of each candidate in turn.
    pub features: Vec<f32>,
}

impl Judged {
    /// The fewest words among which a feature's spread is measured. Among a handful, one that happens not to
    /// vary would get so wide a prior that a single decision upsets every other word.
    pub const SPREAD_WORDS: usize = 200;
}

struct Candidate {
    row: usize,
    score: f32,
    cells: [usize; KEYS],
    /// Less those of the first candidate.
    features: Vec<f32>,
    /// Whether the reviewer may have had it in mind: it is accepted, or none is and it is not rejected.
    is_possible: bool,
}

/// One direction's decisions. The weights are fitted in units of their prior.
struct Problem<'a> {
    /// Each word's candidates, best first.
    choices: Vec<Vec<Candidate>>,
    /// Each word's vector followed by a constant, scaled by their priors.
    words: Matrix,
    others: Operand<'a>,
    /// The prior of each feature's weight.
    scales: Vec<f32>,
}

impl Ranker {
    /// This ranker with the correction that the `judged` words of each side teach, in place of any other.
    pub fn revised(
        &self,
        decided: Vec<[u32; 2]>,
        judged: [Vec<Judged>; 2],
        vectors: [Operand; 2],
        context: &Context,
    ) -> Result<Self> {
        let values = vectors[0].matrix().dimension().min(MOST_VALUES);
        let [source, target] = [0, 1].map(|from| {
            let problem = Problem::new(self, &judged[from], [vectors[from], vectors[1 - from]], values)?;
            problem.map_or(Ok(Vec::new()), |problem| problem.solve(context))
        });
        let revision =
            Revision { decided: decided.into(), values, weights: [source?.into(), target?.into()] };
        Ok(Self { revision: Some(revision), ..self.clone() })
    }

    /// A word's candidates, best first.
    fn choice(&self, judged: &Judged) -> Vec<Candidate> {
        let mut matches: Vec<Match> =
            (0..judged.candidates.len() as u32).map(|row| Match { row, score: 0.0 }).collect();
        self.score(&judged.features, &mut matches);
        Match::sort(&mut matches);
        let has_accepted = judged.candidates.iter().any(|(.., decision)| *decision == Some(true));
        let features = |found: &Match| &judged.features[found.row as usize * self.width..][..self.width];
        let candidate = |found: &Match| {
            let (row, traits, decision) = &judged.candidates[found.row as usize];
            Candidate {
                row: *row as usize,
                score: SHARPNESS * found.score,
                cells: cells(&judged.word, traits),
                features: features(found).iter().zip(features(&matches[0])).map(|(a, b)| a - b).collect(),
                is_possible: decision.unwrap_or(!has_accepted),
            }
        };
        matches.iter().map(candidate).collect()
    }
}

impl<'a> Problem<'a> {
    fn new(
        ranker: &Ranker,
        judged: &[Judged],
        [own, others]: [Operand<'a>; 2],
        values: usize,
    ) -> Result<Option<Self>> {
        let (mut choices, mut words, mut usual) = (Vec::new(), Vec::new(), Vec::new());
        for word in judged {
            let choice = ranker.choice(word);
            // Decisions that leave all candidates possible, or none, teach nothing.
            if choice.iter().all(|other| other.is_possible == choice[0].is_possible) {
                usual.push(choice);
                continue;
            }
            let (vector, factor) = unit_row(&own, word.row, values);
            words.extend(vector.iter().map(|value| PRODUCT * factor * value).chain([VALUE]));
            choices.push(choice);
        }
        if choices.is_empty() {
            return Ok(None);
        }
        usual.truncate(Judged::SPREAD_WORDS.saturating_sub(choices.len()));
        let rivals = choices.iter().chain(&usual).flat_map(|choice| choice.iter().take(RIVALS).skip(1));
        let scale = |feature: usize| {
            let squares: f32 = rivals.clone().map(|rival| rival.features[feature].powi(2)).sum();
            let spread = (squares / (2 * rivals.clone().count()) as f32).sqrt();
            // A feature that hardly varies among these words may still vary among others.
            FEATURE / (spread + 0.05)
        };
        let scales = (0..ranker.width).map(scale).collect();
        Ok(Some(Self { choices, words: Matrix::new(words, values + 1)?, others, scales }))
    }

    fn values(&self) -> usize {
        self.words.dimension() - 1
    }

    /// The weights as [`Revision`] holds them.
    fn solve(&self, context: &Context) -> Result<Vec<f32>> {
        context.report("learning from the decisions", 0, 0)?;
        let values = self.values();
        let blocks = [(ENDING, CELLS), (PRODUCT, values * values), (VALUE, values)];
        let priors = blocks.into_iter().flat_map(|(prior, size)| std::iter::repeat_n(prior, size));
        let priors = priors.chain(self.scales.iter().copied());
        let weights = minimize(priors.clone().count() + 1, TOLERANCE, |weights| self.loss(weights, context))?;
        Ok(weights.iter().zip(priors).map(|(weight, prior)| weight * prior * TRUST / SHARPNESS).collect())
    }

    /// Minus the log of the prior and of the chance that each word gets a possible candidate, with its gradient.
    fn loss(&self, weights: &[f32], context: &Context) -> Result<(f64, Vec<f32>)> {
        let (values, last) = (self.values(), weights.len() - 1);
        let [endings, products, by_feature] = parts(&weights[..last], values);
        let by_feature: Vec<f32> = by_feature.iter().zip(&self.scales).map(|(a, b)| a * b).collect();
        let preferred = multiply(self.words.view(), MatrixView::shaped(products, values), context)?;
        let errors = context.map(self.choices.len(), |word| {
            let score = |candidate: &Candidate| {
                let (vector, factor) = unit_row(&self.others, candidate.row, values);
                candidate.score
                    + ENDING * candidate.cells.iter().map(|&cell| endings[cell]).sum::<f32>()
                    + factor * dot(preferred.row(word), vector)
                    + weigh(&by_feature, &candidate.features)
            };
            let mut scores: Vec<f32> = self.choices[word].iter().map(score).collect();
            scores[0] += FIRST * weights[last];
            error(scores, &self.choices[word])
        })?;

        let pulls = |word: usize| self.choices[word].iter().zip(&errors[word].1);
        let by_product = outer_sum(errors.len(), (values + 1, values), context, |word, own, pulled| {
            own.copy_from_slice(self.words.row(word));
            for (candidate, pull) in pulls(word) {
                let (vector, factor) = unit_row(&self.others, candidate.row, values);
                add_scaled(pulled, pull * factor, vector);
            }
        })?;
        let (mut gradient, mut by_feature) = (weights.to_vec(), vec![0.0; self.scales.len()]);
        for (candidate, &pull) in (0..errors.len()).flat_map(pulls) {
            candidate.cells.iter().for_each(|&cell| gradient[cell] += ENDING * pull);
            add_scaled(&mut by_feature, pull, &candidate.features);
        }
        let rest = (0..products.len())
            .map(|at| by_product[(at / values, at % values)] as f32)
            .chain(by_feature.iter().zip(&self.scales).map(|(sum, scale)| sum * scale))
            .chain([FIRST * errors.iter().map(|(_, pulls)| pulls[0]).sum::<f32>()]);
        gradient[CELLS..].iter_mut().zip(rest).for_each(|(sum, part)| *sum += part);
        let loss: f64 = errors.iter().map(|&(loss, _)| f64::from(loss)).sum();
        Ok((loss + 0.5 * f64::from(dot(weights, weights)), gradient))
    }
}

/// One word's loss, and its slope in each of the `scores`.
fn error(mut scores: Vec<f32>, choice: &[Candidate]) -> (f32, Vec<f32>) {
    softmax(&mut scores);
    let possible = scores.iter().zip(choice).filter(|(_, candidate)| candidate.is_possible);
    let chance = possible.map(|(share, _)| share).sum::<f32>() + 1e-12;
    for (share, candidate) in scores.iter_mut().zip(choice) {
        *share *= 1.0 - f32::from(candidate.is_possible) / chance;
    }
    (-chance.ln(), scores)
}
