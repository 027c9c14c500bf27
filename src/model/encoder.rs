//! Adding what a pretrained encoder knows to a finished model.

use super::{Alignment, Evidence, Rating, Side, Verdict};
use crate::encoder::{MOST_WORDS, Trial, are_unlike};
use crate::error::ensure;
use crate::rank::Encodings;
use crate::{Context, Encoder, Result};

/// The source words among which the model's confident pairs are sought, and the most that are asked.
const TESTED_AMONG: usize = 16_000;
const MOST_ASKED: usize = 4_000;
const CONFIDENT: f32 = 0.4;
/// With fewer confident pairs, the model cannot judge the encoder unless nothing else can.
const ENOUGH: usize = 60;

/// Ends the evidence of an encoder without which the model would have failed.
const ALONE: &str = "; the translations rest on it alone";

impl Verdict {
    /// What it was before an encoder was consulted.
    pub(crate) fn without_encoder(&self) -> Self {
        let rests_on_it = self.evidence.iter().any(|evidence| evidence.description.ends_with(ALONE));
        let others = self.evidence.iter().filter(|evidence| evidence.name != Evidence::ENCODER);
        Self {
            rating: if rests_on_it { Rating::Failed } else { self.rating },
            evidence: others.cloned().collect(),
            advice: self.advice.clone(),
            expectation: None,
        }
    }
}

impl Alignment {
    /// The model with an encoder as one more kind of evidence, in place of any that it had. It answers without
    /// the encoder afterwards.
    ///
    /// The encoder is first tried on the model's confident pairs. If it does not know them, the answers stay as
    /// they are, and the verdict says so.
    pub fn with_encoder(&self, encoder: &Encoder, context: &Context) -> Result<Self> {
        ensure!(!self.report.structure_only, "an encoder reads spelling, which structure-only forbids");
        let mut model = self.clone();
        model.halves.iter_mut().for_each(|half| half.table = None);
        model.report.verdict = self.report.verdict.without_encoder();
        model.ranker = self.ranker.with_encodings(None);
        self.source().while_unchanged(|| model.consult(encoder, context))?;
        if model.report.verdict.rating != Rating::Failed {
            model.state_expectation(context)?;
        }
        Ok(model)
    }

    fn consult(&mut self, encoder: &Encoder, context: &Context) -> Result<()> {
        context.report("trying the encoder", 0, 0)?;
        let vocabularies = self.halves.each_ref().map(|half| half.space.words());
        let words = vocabularies
            .map(|words| words.iter().take(MOST_WORDS).map(|word| &**word).collect::<Vec<&[u8]>>());
        let texts = |pair: &[usize; 2]| [0, 1].map(|side| words[side][pair[side]]);
        let mut tests = self.confident_pairs(context)?;
        tests.retain(|pair| pair[1] < words[1].len() && are_unlike(texts(pair)));

        let verdict = &self.report.verdict;
        let is_one_language = verdict.evidence.iter().any(|evidence| evidence.name == Evidence::LANGUAGES);
        let own_pairs = if tests.len() < ENOUGH && !is_one_language {
            encoder.own_pairs(vocabularies, context)?.len()
        } else {
            0
        };
        let trial = if own_pairs > 0 {
            tests.clear();
            Trial::waived(own_pairs)
        } else {
            encoder.trial(&tests.iter().map(texts).collect::<Vec<_>>(), context)?
        };
        let mut rating = Rating::Failed;
        if trial.is_passed() {
            rating = if trial.weight() < 1.0 { Rating::Doubtful } else { Rating::Good };
            let nearest = encoder.nearest([&words[0], &words[1]], Encodings::LISTED, context)?;
            self.ranker = self.ranker.with_encodings(Some(Encodings::fit(&nearest, &tests)?));
        }
        let verdict = &mut self.report.verdict;
        let mut description = encoder.describe(&trial);
        if verdict.rating == Rating::Failed && rating != Rating::Failed {
            verdict.rating = Rating::Doubtful;
            description.push_str(ALONE);
        }
        verdict.evidence.push(Evidence {
            name: Evidence::ENCODER.into(),
            value: trial.share,
            rating,
            description,
        });
        Ok(())
    }

    /// Source words with their likely translations, the user's own among them. Each target stands once.
    fn confident_pairs(&self, context: &Context) -> Result<Vec<[usize; 2]>> {
        let among = self.source().len().min(TESTED_AMONG);
        let rows: Vec<usize> = (0..among).step_by(among.div_ceil(MOST_ASKED)).collect();
        let found = self.translator(Side::Source).rows(&rows, 1, context)?;
        let mut taken = foldhash::HashSet::default();
        let best = rows.into_iter().zip(found.iter().map(|matches| matches[0]));
        let confident = best.filter(|(_, best)| best.score >= CONFIDENT && taken.insert(best.row));
        Ok(confident.map(|(row, best)| [row, best.row as usize]).collect())
    }
}
