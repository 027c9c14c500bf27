//! Training on one language's documents.

use std::ops::Range;

use super::TrainOptions;
use super::network::{Network, into_tables, schedule};
use super::parts::Parts;
use super::sampling::{Centre, Sampler};
use super::tokens::{BREAK, Census, TOKENS_PER_CHUNK};
use crate::corpus::{Documents, Role};
use crate::random::Random;
use crate::{Context, Matrix, Result, Space, Vocabulary};

/// One language's documents, ready to be trained on.
pub(crate) struct Course<'a> {
    pub(super) text: &'a Documents,
    pub(super) census: Census,
    pub(super) sampler: Sampler,
    pub(super) parts: Parts,
    /// The sentences of each chunk.
    pub(super) chunks: Vec<Range<usize>>,
}

/// Vectors with all that is needed to train them further.
pub(crate) struct Trained {
    pub space: Space<'static>,
    /// The weights by which each word is predicted.
    pub outputs: Space<'static>,
}

impl<'a> Course<'a> {
    pub fn new(text: &'a Documents, options: &TrainOptions, context: &Context) -> Result<Self> {
        let (mut words, mut counts, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for term in text.terms() {
            let is_kept = term.role == Role::Word && term.count >= options.min_count;
            rows.push(if is_kept { words.len() as u32 } else { u32::MAX });
            if is_kept {
                words.push(&term.spelled);
                counts.push(term.count);
            }
        }
        let census = Census { words: Vocabulary::new(words)?, counts, rows };
        let (mut chunks, mut start, mut tokens) = (Vec::new(), 0, 0);
        for sentence in (0..text.len()).filter(|&sentence| !text.is_repeat(sentence)) {
            tokens += text.tokens(sentence).len();
            if tokens >= TOKENS_PER_CHUNK as usize {
                chunks.push(start..sentence + 1);
                (start, tokens) = (sentence + 1, 0);
            }
        }
        chunks.push(start..text.len());
        let parts = Parts::new(&census, options.ngram_lengths(), context)?;
        Ok(Self { text, sampler: Sampler::new(&census, options.sample), census, parts, chunks })
    }

    /// The words that are frequent enough for a vector.
    pub fn words(&self) -> &Vocabulary {
        &self.census.words
    }

    /// How often they occur in all.
    pub fn length(&self) -> u64 {
        self.census.counts.iter().sum()
    }

    pub(super) fn centres(&self, sentences: Range<usize>, window: usize, random: &mut Random) -> Vec<Centre> {
        let mut tokens = Vec::new();
        for sentence in sentences {
            if !self.text.is_repeat(sentence) {
                tokens.extend_from_slice(self.text.tokens(sentence));
            }
            tokens.extend(self.text.ends_paragraph(sentence).then_some(BREAK));
        }
        self.sampler.centres(&tokens, window, random)
    }

    pub fn train(&self, options: &TrainOptions, stage: &'static str, context: &Context) -> Result<Trained> {
        let network = Network::random(&self.parts, options)?;
        network.train(schedule(self.chunks.len(), options), stage, context, |chunk, random| {
            let centres = self.centres(self.chunks[chunk].clone(), options.window, random);
            Ok(self.sampler.exercise(centres, options.negatives, random))
        })?;
        let [input, output] = network.into_weights();
        let [outputs] = into_tables(output, [self.parts.words()], options.dimension);
        let [inputs] = into_tables(input, [self.parts.rows], options.dimension);
        self.trained([inputs?, outputs?], options, context)
    }

    pub(super) fn trained(
        &self,
        [inputs, outputs]: [Matrix; 2],
        options: &TrainOptions,
        context: &Context,
    ) -> Result<Trained> {
        let space = self.parts.space(inputs, self.words().clone(), options, context)?;
        let space = self.text.language().into_iter().fold(space, Space::with_language);
        Ok(Trained { space, outputs: Space::new(self.words().clone(), outputs)? })
    }
}
