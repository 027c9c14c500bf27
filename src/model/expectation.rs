//! What to expect of a model's translations, from its confidence in a sample of them.

use super::report::Expectation;
use super::{Alignment, Side};
use crate::algebra::{logit, sigmoid};
use crate::text::spelling::is_alphabetic;
use crate::{Context, Result};

const SAMPLE: usize = 600;
/// The words that count as common, or a fifth of a smaller vocabulary.
const COMMON_WORDS: usize = 2_000;
/// Words beyond these are mostly names and misspellings, which no dictionary lists.
const DICTIONARY_WORDS: usize = 40_000;
/// The share of the safe entries that are right.
const SAFE_ACCURACY: f32 = 0.9;
/// An entry that is more likely wrong than right is not safe, however good the others are.
const LEAST_SAFE: f32 = 0.5;
/// Among fewer words, some candidate stands out whether or not the translation is there.
const FEWEST_WORDS: usize = 200;

/// A word of the sample.
struct Drawn {
    row: usize,
    confidence: f32,
    /// The words that it stands for, less those of the user's dictionary.
    weight: f32,
}

impl Alignment {
    /// Shifts all confidences, so that they agree with how often the `held_out` words are right. Each is a
    /// source row with its translations, and no part of the model may have seen it.
    pub(crate) fn recalibrate(&mut self, held_out: &[(usize, Vec<usize>)], context: &Context) -> Result<()> {
        /// One over the variance of the shift between pairs of languages. It keeps a few words from moving it far.
        const PRIOR: f32 = 4.0;
        let rows: Vec<usize> = held_out.iter().map(|(row, _)| *row).collect();
        let found = self.translator(Side::Source).found(&rows, 1, context)?;
        let mut shift = 0.0;
        for _ in 0..20 {
            let (mut slope, mut curvature) = (-PRIOR * shift, PRIOR);
            for (matches, (_, gold)) in found.iter().zip(held_out) {
                let chance = sigmoid(logit(matches[0].score) + shift);
                slope += f32::from(gold.contains(&(matches[0].row as usize))) - chance;
                curvature += 0.25;
            }
            shift += slope / curvature;
        }
        let mut parameters = self.ranker.parameters().clone();
        *parameters.confidence_bias() += shift;
        self.ranker = self.ranker.with_parameters(parameters);
        Ok(())
    }

    /// Adds to the verdict what to expect of the ranker's own translations.
    pub(crate) fn state_expectation(&mut self, context: &Context) -> Result<()> {
        let (half, target) = (self.half(Side::Source), self.target().words());
        let words = half.space.len().min(DICTIONARY_WORDS);
        if words.min(target.len()) < FEWEST_WORDS {
            return Ok(());
        }
        // As in a dictionary, the density of the sample falls with the square root of the rank.
        let edge = |step: usize| (words as f64 * (step as f64 / SAMPLE as f64).powi(2)) as usize;
        let stretches = (0..SAMPLE).map(|step| edge(step)..edge(step + 1));
        let is_open = |row: &usize| half.glossary.as_ref().is_none_or(|own| own.rulings(*row).is_empty());
        let is_word = |row: &usize| half.space.words().get(*row).is_some_and(|word| is_alphabetic(word));
        let has_words = (0..words).any(|row| is_word(&row));
        let draw = |stretch: std::ops::Range<usize>| {
            let rows = stretch.filter(|row| !has_words || is_word(row));
            Some((rows.clone().next()?, rows.filter(is_open).count() as f32))
        };
        let (rows, weights): (Vec<usize>, Vec<f32>) = stretches.filter_map(draw).unzip();
        if rows.is_empty() {
            return Ok(());
        }
        let found = self.translator(Side::Source).found(&rows, 1, context)?;
        let mut sample = Vec::new();
        let mut translated = Vec::new();
        for ((row, weight), matches) in rows.into_iter().zip(weights).zip(found.iter()) {
            let (word, translation) = (half.space.words().word(row)?, target.word(matches[0].row as usize)?);
            // A name that stays as it is would flatter the figures.
            translated.push(target.orthography().fold(word) != target.orthography().fold(translation));
            sample.push(Drawn { row, confidence: matches[0].score, weight });
        }
        let common_words = COMMON_WORDS.min(words.div_ceil(5));
        let mean = |ranks: std::ops::Range<usize>| {
            let drawn =
                sample.iter().zip(&translated).filter(|(word, kept)| **kept && ranks.contains(&word.row));
            let (sum, count) =
                drawn.fold((0.0, 0.0), |(sum, count), (word, _)| (sum + word.confidence, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        let Some(mean_confidence) = mean(0..words) else { return Ok(()) };
        let mut parameters = self.ranker.parameters().clone();
        let line = parameters.opinion.as_ref().map_or(parameters.expectation, |opinion| opinion.expectation);
        let [slope, shift] = line.unwrap_or([1.0, 0.0]);
        // Words that a dictionary lists have a translation among the other language's words, as many others do not.
        let gain = (slope - 1.0) * logit(mean_confidence) + shift;
        let [overall, common, rare] = [0..words, 0..common_words, words / 2..words]
            .map(|ranks| sigmoid(logit(mean(ranks).unwrap_or(mean_confidence)) + gain));
        parameters.measurements.insert("mean_confidence".into(), mean_confidence);
        let (safe_entries, safe_confidence) = safe_entries(sample);
        let safe_among = (words < half.space.len()).then_some(words);
        let known_entries = half.glossary.as_ref().map_or(0, |glossary| glossary.known_words());
        self.report.verdict.expectation = Some(Expectation {
            overall,
            common,
            common_words,
            rare,
            safe_entries,
            safe_among,
            safe_confidence,
            known_entries,
        });
        self.ranker = self.ranker.with_parameters(parameters);
        Ok(())
    }
}

/// The number of the most confident words that are together right often enough, and their least confidence.
fn safe_entries(mut sample: Vec<Drawn>) -> (usize, f32) {
    sample.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    sample.retain(|word| word.weight > 0.0);
    let (mut words, mut right, mut least) = (0.0, 0.0, 1.0);
    // The confidence is shown in hundredths, and must select the entries that were counted.
    let shown = |word: &Drawn| (100.0 * word.confidence).floor() / 100.0;
    for group in sample.chunk_by(|a, b| shown(a) == shown(b)) {
        let weight: f32 = group.iter().map(|word| word.weight).sum();
        right += group.iter().map(|word| word.weight * word.confidence).sum::<f32>();
        if right < SAFE_ACCURACY * (words + weight) || shown(&group[0]) < LEAST_SAFE {
            break;
        }
        (words, least) = (words + weight, shown(&group[0]));
    }
    // The sample supports two digits.
    let unit = 10usize.pow((words as usize).max(10).ilog10() - 1);
    (words as usize / unit * unit, least)
}
