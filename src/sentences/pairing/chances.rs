//! The probability of each candidate, given its neighbours and how much of these texts is translated.

use super::Candidate;
use super::chains::MOST_SKIPPED;
use super::shape::Shape;
use super::text::Text;
use crate::algebra::{logit, sigmoid};

/// The rounds of expectation and maximisation.
const ROUNDS: usize = 8;
/// The share of translated sentences that the estimate starts from, and the most that it reaches.
const FIRST_SHARE: f32 = 0.1;
const MOST_SHARE: f32 = 0.8;
/// Texts on one subject tell things in like order: a look-alike follows another about once in so many.
const LOOK_ALIKES: f32 = 150.0;
/// Below these log-odds the judge cannot tell a loose translation from none.
const LEAST_JUDGED: f32 = -3.5;

/// Sets the candidates' probabilities, and how often pairs follow each other. A sentence that is in several
/// candidates stays with the likeliest. `searched` is the share of the source that they were sought for.
pub(super) fn settle(candidates: &mut [Candidate], texts: &[Text; 2], shape: &mut Shape, searched: f32) {
    let earlier: Vec<_> = (0..candidates.len()).map(|index| predecessor(candidates, index)).collect();
    let sizes = texts.each_ref().map(|text| text.distinct as f32);
    let (places, possible) = (sizes[0].max(sizes[1]), searched * sizes[0].min(sizes[1]));
    let after = |pair: &Candidate| texts[0].breaks[pair.spans[0].end];
    let mut prior = logit(FIRST_SHARE);
    for _ in 0..ROUNDS {
        let steps: Vec<_> = (earlier.iter())
            .map(|link| link.map(|(before, gaps)| (before, shape.step(after(&candidates[before]), gaps))))
            .collect();
        // A chain must hold up both against any sentence, and against those that look like translations.
        let by_evidence: Vec<f32> = candidates.iter().map(|pair| pair.evidence - places.ln()).collect();
        let alone: Vec<f32> = candidates.iter().map(|pair| pair.alone + prior).collect();
        let by_judge: Vec<f32> = alone.iter().map(|odds| odds.max(LEAST_JUDGED)).collect();
        let chained = [
            with_neighbours(&by_evidence, &steps, places),
            with_neighbours(&by_judge, &steps, LOOK_ALIKES.min(places)),
        ];
        let odds: Vec<f32> = (candidates.iter().enumerate())
            .map(|(index, pair)| {
                // A chain may also pass over two sentences that do not translate each other.
                let in_chain =
                    chained[0][index].min(chained[1][index]).min(pair.evidence - shape.skipping.ln());
                let is_chained = chained[1][index] > by_judge[index];
                if is_chained { in_chain.max(alone[index]) } else { alone[index] }
            })
            .collect();
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
        let mut is_taken = vec![false; texts[1].len()];
        for index in order {
            let taken = &mut is_taken[candidates[index].spans[1].clone()];
            candidates[index].probability = if taken.contains(&true) { 0.0 } else { sigmoid(odds[index]) };
            if candidates[index].probability > 0.0 {
                taken.fill(true);
            }
        }

        let (mut pairs, mut followed, mut skips) = ([0.0f64; 3], [0.0f64; 3], 0.0);
        for (pair, link) in candidates.iter().zip(&earlier) {
            pairs[after(pair) as usize] += f64::from(pair.probability);
            if let &Some((before, gaps)) = link {
                let both = f64::from(pair.probability.min(candidates[before].probability));
                followed[after(&candidates[before]) as usize] += both;
                skips += if gaps == [0; 2] { 0.0 } else { both };
            }
        }
        let paired = pairs.iter().sum::<f64>() as f32;
        let share = ((paired + 0.5) / (possible + 1.0)).min(MOST_SHARE);
        prior = logit(share);
        shape.following =
            [0, 1, 2].map(|kind| ((followed[kind] + 0.5) / (pairs[kind] + 2.0)).min(0.99) as f32);
        shape.skipping =
            ((skips + 1.0) / (followed.iter().sum::<f64>() + 8.0) / 2.0).clamp(0.005, 0.25) as f32;
    }
}

/// The nearest candidate that this one follows in both texts, and the sentences between them.
fn predecessor(candidates: &[Candidate], index: usize) -> Option<(usize, [usize; 2])> {
    (index.saturating_sub(MOST_SKIPPED + 1)..index).rev().find_map(|before| {
        let gap = |side: usize| {
            let gap = candidates[index].spans[side].start.checked_sub(candidates[before].spans[side].end);
            gap.filter(|&gap| gap <= MOST_SKIPPED)
        };
        Some((before, [gap(0)?, gap(1)?]))
    })
}

/// Belief propagation: a true pair makes its neighbour likelier by the chance of the step, times `places`.
fn with_neighbours(odds: &[f32], steps: &[Option<(usize, f32)>], places: f32) -> Vec<f32> {
    let support = |odds: f32, step: f32| (step * places * sigmoid(odds)).ln_1p();
    let (mut before, mut after) = (vec![0.0; odds.len()], vec![0.0f32; odds.len()]);
    let links = || steps.iter().enumerate().filter_map(|(index, link)| link.map(|link| (index, link)));
    for (index, (earlier, step)) in links() {
        before[index] = support(odds[earlier] + before[earlier], step);
    }
    for (index, (earlier, step)) in links().rev() {
        after[earlier] = after[earlier].max(support(odds[index] + after[index], step));
    }
    (0..odds.len()).map(|index| odds[index] + before[index] + after[index]).collect()
}
