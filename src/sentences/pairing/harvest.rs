//! What a round found: whether it is worth another, and how much of it to learn from.

use super::{Candidate, LIKELY};

/// Another round is worth its time after one that found this many times as much.
const GROWTH: f32 = 1.1;
/// Its teachers must also have grown by this share of the sentences, which chance does not add.
const LEAST_GAIN: f32 = 5e-4;
/// The judge's log-odds from which a pair is convincing, however little of the text seems to be translated.
const OUTSTANDING: f32 = 5.0;
/// Chance makes hardly any pair convincing, so this many more are enough in a text of any size.
const CONVINCING_GAIN: f32 = 30.0;
/// The pairs that may teach, beyond twice those that are expected to be translations.
const SPARE_TEACHERS: f32 = 3_000.0;

#[derive(Clone, Copy, Default)]
pub(super) struct Harvest {
    /// As if the whole source had been searched.
    teachers: f32,
    /// Among the sentences that were searched, since only those can teach the next round.
    convincing: f32,
}

impl Harvest {
    pub fn of(candidates: &[Candidate], teachers: usize, searched: f32) -> Self {
        let is_convincing = |pair: &&Candidate| {
            pair.probability >= LIKELY || pair.probability > 0.0 && pair.alone > OUTSTANDING
        };
        let convincing = candidates.iter().filter(is_convincing).count();
        Self { teachers: teachers as f32 / searched, convincing: convincing as f32 }
    }

    /// `possible` is the most pairs that the texts could have. Where few lines are translated, the teachers are
    /// mostly chance, and only the convincing pairs show progress.
    pub fn is_worth_another_round(self, before: Option<Self>, possible: f32) -> bool {
        let has_nearly_all = before.is_some() && GROWTH * self.teachers > possible;
        let before = before.unwrap_or_default();
        let is_growing = self.teachers > GROWTH * before.teachers + LEAST_GAIN * possible
            || self.convincing > GROWTH * before.convincing + CONVINCING_GAIN;
        is_growing && !has_nearly_all
    }
}

/// A large text has many promising pairs by chance, which would drown what its few translations teach.
pub(super) fn most_teachers(candidates: &[Candidate]) -> usize {
    (SPARE_TEACHERS + 2.0 * candidates.iter().map(|pair| pair.probability).sum::<f32>()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidates(likely: usize) -> Vec<Candidate> {
        let probability = |at: usize| if at < likely { 0.9 } else { 0.01 };
        (0..16_000).map(|at| Candidate { probability: probability(at), ..Candidate::default() }).collect()
    }

    #[test]
    fn chance_pairs_hide_neither_the_progress_nor_the_lessons_of_a_few_true_ones() {
        let [first, second, third] =
            [150, 800, 820].map(|likely| Harvest::of(&candidates(likely), 16_000, 1.0));
        assert!(second.is_worth_another_round(Some(first), 250_000.0));
        assert!(!third.is_worth_another_round(Some(second), 250_000.0));
        let mut unlikely = candidates(0);
        unlikely[..250].iter_mut().for_each(|pair| pair.alone = 6.0);
        assert!(Harvest::of(&unlikely, 16_000, 1.0).is_worth_another_round(Some(first), 1e6));
        assert!(most_teachers(&candidates(150)) < 4_000);
        assert!(most_teachers(&candidates(12_000)) >= 16_000);
    }
}
