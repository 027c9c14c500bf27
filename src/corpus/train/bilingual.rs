//! Training on two languages' documents: each alone, and then both in one space.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::TrainOptions;
use super::network::{Exercise, Network, copy_in, copy_out, schedule};
use super::parts::Parts;
use super::sampling::{Centre, Sampler, end_line, threshold};
use super::tokens::{BREAK, Census, TOKENS_PER_CHUNK};
use crate::algebra::multiply;
use crate::corpus::{Documents, Role};
use crate::learn::lab::knob;
use crate::random::Random;
use crate::{Context, Matrix, MatrixView, Result, Space, Vocabulary};

/// One language's documents, ready to be trained on.
pub(crate) struct Course<'a> {
    text: &'a Documents,
    census: Census,
    sampler: Sampler,
    parts: Parts,
    /// The sentences of each chunk.
    chunks: Vec<Range<usize>>,
    ends_paragraph: Vec<bool>,
}

/// Vectors with all that is needed to train them further.
pub(crate) struct Trained {
    pub space: Space<'static>,
    /// The weights by which each word is predicted.
    pub outputs: Space<'static>,
}

/// What ties two languages together.
pub(crate) struct Bridge<'a> {
    /// For each side, each frequent term's translations, with the share of its occurrences that each stands for.
    pub translations: [&'a [Vec<(u32, f32)>]; 2],
    /// Sentences that translate each other.
    pub pairs: &'a [[Range<usize>; 2]],
    /// What turns the source's vectors towards the target's.
    pub rotation: MatrixView<'a>,
}

enum Chunk<'a> {
    Text(usize, Range<usize>),
    Pairs(&'a [[Range<usize>; 2]]),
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
        let mut ends_paragraph = vec![false; text.len()];
        text.paragraphs().filter_map(Iterator::last).for_each(|last| ends_paragraph[last] = true);
        let parts = Parts::new(&census.words, options.ngram_lengths(), context)?;
        Ok(Self {
            text,
            sampler: Sampler::new(&census, options.sample),
            census,
            parts,
            chunks,
            ends_paragraph,
        })
    }

    /// The words that are frequent enough for a vector.
    pub fn words(&self) -> &Vocabulary {
        &self.census.words
    }

    /// How often they occur in all.
    pub fn length(&self) -> u64 {
        self.census.counts.iter().sum()
    }

    fn centres(&self, sentences: Range<usize>, window: usize, random: &mut Random) -> Vec<Centre> {
        let mut tokens = Vec::new();
        for sentence in sentences {
            if !self.text.is_repeat(sentence) {
                tokens.extend_from_slice(self.text.tokens(sentence));
            }
            tokens.extend(self.ends_paragraph[sentence].then_some(BREAK));
        }
        self.sampler.centres(&tokens, window, random)
    }

    pub fn train(&self, options: &TrainOptions, stage: &'static str, context: &Context) -> Result<Trained> {
        let mut network = Network::random(self.parts.clone(), options)?;
        network.train(schedule(self.chunks.len(), options), stage, context, |chunk, random| {
            let centres = self.centres(self.chunks[chunk].clone(), options.window, random);
            Ok(self.sampler.exercise(centres, options.negatives, random))
        })?;
        self.extract(&mut network, [0, 0], context)
    }

    /// This language's weights, which begin at the `first` input and output row.
    fn extract(&self, network: &mut Network, first: [usize; 2], context: &Context) -> Result<Trained> {
        let (Census { words, counts, .. }, options) = (&self.census, network.options);
        let outputs = copy_out(&mut network.output, first[1]..first[1] + words.len(), options.dimension)?;
        let table = copy_out(&mut network.input, first[0]..first[0] + self.parts.rows, options.dimension)?;
        let space = self.parts.clone().into_space(table, words.clone(), counts.clone(), options, context)?;
        let space = self.text.language().into_iter().fold(space, Space::with_language);
        Ok(Trained { space, outputs: Space::new(words.clone(), outputs)? })
    }

    /// Trains both languages further, so that a word and its translation predict the same words.
    pub fn train_together(
        courses: [&Self; 2],
        trained: [Trained; 2],
        bridge: &Bridge,
        options: &TrainOptions,
        context: &Context,
    ) -> Result<[Trained; 2]> {
        let parts = Parts::joined(courses.map(|course| &course.parts));
        let firsts = [[0, 0], [courses[0].parts.rows, courses[0].words().len()]];
        let mut network = Network::random(parts, options)?;
        for (side, Trained { space, outputs }) in trained.into_iter().enumerate() {
            if knob("COLD", 0.0) > 0.0 {
                break;
            }
            let table = space.subwords().map_or(space.vectors(), |subwords| subwords.table());
            for (weights, first, rows) in [
                (&mut network.input, firsts[side][0], table),
                (&mut network.output, firsts[side][1], outputs.vectors()),
            ] {
                let turned = (side == 0).then(|| multiply(rows, bridge.rotation, context)).transpose()?;
                copy_in(weights, first, turned.as_ref().map_or(rows, Matrix::view));
                let shrink = knob("SHRINK", 1.0);
                weights.rows_mut().skip(first).take(rows.rows()).flatten().for_each(|value| *value *= shrink);
            }
        }
        let mut chunks: Vec<Chunk> = Vec::new();
        for (side, course) in courses.iter().enumerate() {
            chunks.extend(course.chunks.iter().map(|sentences| Chunk::Text(side, sentences.clone())));
        }
        for _ in 0..knob("PAIRS", 3.0) as usize {
            chunks.extend(bridge.pairs.chunks(128).map(Chunk::Pairs));
        }
        let swaps = Swaps::new(bridge.translations, courses.map(|course| &course.census));
        let second = firsts[1][1] as u32;
        let inputs = knob("INPUTS", 1.0);
        let prepare = |chunk: usize, random: &mut Random| -> Result<Exercise> {
            let mut centres = Vec::new();
            match &chunks[chunk] {
                Chunk::Text(side, sentences) => {
                    centres = courses[*side].centres(sentences.clone(), options.window, random);
                    centres.iter_mut().for_each(|centre| centre.word += firsts[*side][1] as u32);
                }
                Chunk::Pairs(pairs) => {
                    for pair in *pairs {
                        let first = centres.len();
                        for (side, course) in courses.iter().enumerate() {
                            for sentence in pair[side].clone() {
                                let rows = course.sampler.thinned(course.text.tokens(sentence), random);
                                centres.extend(rows.map(|row| Centre::new(row + firsts[side][1] as u32)));
                            }
                        }
                        centres[first..].shuffle(random);
                        end_line(&mut centres, first, options.window, random);
                    }
                }
            }
            let mut outputs = Vec::with_capacity(centres.len() * (options.negatives + 1));
            for centre in &mut centres {
                let side = usize::from(centre.word >= second);
                outputs.push(swaps.apply(centre.word, random));
                for _ in 0..options.negatives {
                    let negative = courses[side].sampler.negative(random) + firsts[side][1] as u32;
                    outputs.push(swaps.apply(negative, random));
                }
                if random.random::<f32>() < inputs {
                    centre.word = swaps.apply(centre.word, random);
                }
            }
            Ok((centres, outputs))
        };
        network.train(schedule(chunks.len(), options), "training both languages", context, prepare)?;
        Ok([
            courses[0].extract(&mut network, firsts[0], context)?,
            courses[1].extract(&mut network, firsts[1], context)?,
        ])
    }
}

/// For each word of both languages, the translations that stand in for it, each with the bound on a
/// random number below which it does.
struct Swaps(Vec<[[u32; 2]; 4]>);

impl Swaps {
    fn new(translations: [&[Vec<(u32, f32)>]; 2], censuses: [&Census; 2]) -> Self {
        let words = censuses.map(|census| census.words.len());
        let row = |side: usize, term: usize| {
            let row = censuses[side].rows[term] as usize;
            (row < words[side]).then_some(row + side * words[0])
        };
        let (mut swaps, swap) = (vec![[[0; 2]; 4]; words[0] + words[1]], knob("SWAP", 0.5));
        for (side, lists) in translations.iter().enumerate() {
            for (own, list) in
                lists.iter().enumerate().filter_map(|(term, list)| Some((row(side, term)?, list)))
            {
                let rows =
                    list.iter().filter_map(|&(term, share)| Some((row(1 - side, term as usize)?, share)));
                let mut sum = 0.0;
                for ((other, share), slot) in rows.zip(&mut swaps[own]) {
                    sum += swap * share;
                    *slot = [other as u32, threshold(sum.into())];
                }
            }
        }
        Self(swaps)
    }

    fn apply(&self, word: u32, random: &mut Random) -> u32 {
        let drawn = random.next_u32();
        self.0[word as usize].iter().find(|&&[_, bound]| drawn < bound).map_or(word, |&[other, _]| other)
    }
}
