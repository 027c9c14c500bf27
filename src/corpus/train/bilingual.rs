//! Training two languages in one space.

use std::ops::Range;

use rand::Rng;
use rand::seq::SliceRandom;

use super::TrainOptions;
use super::course::{Course, Trained};
use super::network::{Exercise, Network, copy_in, into_tables, schedule};
use super::parts::Parts;
use super::sampling::{Centre, end_line, outputs, threshold};
use crate::algebra::multiply;
use crate::random::Random;
use crate::{Context, Matrix, MatrixView, Result};

/// How often a word whose translation is certain gives way to it.
const SWAPPED: f32 = 0.5;
/// The translations that may stand in for a word.
const STAND_INS: usize = 4;
/// Translated sentences are read this many times in a pass, if they are a small part of the text.
const MOST_READINGS: f32 = 3.0;
const PAIRS_PER_CHUNK: usize = 128;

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

/// Trains both languages further, so that a word and its translation predict the same words.
pub(crate) fn train_together(
    courses: [&Course; 2],
    trained: [Trained; 2],
    bridge: &Bridge,
    options: &TrainOptions,
    context: &Context,
) -> Result<[Trained; 2]> {
    let parts = Parts::joined(courses.map(|course| &course.parts));
    let mut network = Network::zeros(&parts, options)?;
    let firsts = [[0, 0], [courses[0].parts.rows, courses[0].parts.words()]];
    for (side, Trained { space, outputs }) in trained.into_iter().enumerate() {
        let inputs = space.subwords().map_or(space.vectors(), |subwords| subwords.table());
        let layers = [(&mut network.input, inputs), (&mut network.output, outputs.vectors())];
        for ((weights, rows), first) in layers.into_iter().zip(firsts[side]) {
            let turned = (side == 0).then(|| multiply(rows, bridge.rotation, context)).transpose()?;
            copy_in(weights, first, turned.as_ref().map_or(rows, Matrix::view));
        }
    }
    let (mixer, chunks) = (Mixer::new(courses, bridge, options), chunks(courses, bridge.pairs));
    let prepare = |chunk: usize, random: &mut Random| Ok(mixer.exercise(&chunks[chunk], random));
    network.train(schedule(chunks.len(), options), "training both languages", context, prepare)?;
    let [input, output] = network.into_weights();
    let [source_outputs, target_outputs] =
        into_tables(output, courses.map(|course| course.parts.words()), options.dimension);
    let [source, target] = into_tables(input, courses.map(|course| course.parts.rows), options.dimension);
    Ok([
        courses[0].trained([source?, source_outputs?], options, context)?,
        courses[1].trained([target?, target_outputs?], options, context)?,
    ])
}

/// One pass over both texts and their pairs.
fn chunks<'a>(courses: [&Course; 2], pairs: &'a [[Range<usize>; 2]]) -> Vec<Chunk<'a>> {
    let mut chunks = Vec::new();
    for (side, course) in courses.iter().enumerate() {
        chunks.extend(course.chunks.iter().map(|sentences| Chunk::Text(side, sentences.clone())));
    }
    let sentences = courses[0].text.len() + courses[1].text.len();
    let readings = (sentences as f32 / (2 * pairs.len() + 1) as f32).round().clamp(1.0, MOST_READINGS);
    for _ in 0..readings as usize {
        chunks.extend(pairs.chunks(PAIRS_PER_CHUNK).map(Chunk::Pairs));
    }
    chunks
}

/// Makes exercises in which the languages are mixed. The target's words are numbered on from the source's.
struct Mixer<'a> {
    courses: [&'a Course<'a>; 2],
    firsts: [u32; 2],
    /// The words that stand in for each word, each with the bound on a random number below which it does.
    swaps: Vec<[[u32; 2]; STAND_INS]>,
    options: &'a TrainOptions,
}

impl<'a> Mixer<'a> {
    fn new(courses: [&'a Course<'a>; 2], bridge: &Bridge, options: &'a TrainOptions) -> Self {
        let words = courses.map(|course| course.parts.words());
        let firsts = [0, words[0] as u32];
        let word = |side: usize, term: usize| {
            let row = courses[side].census.rows[term];
            ((row as usize) < words[side]).then(|| firsts[side] + row)
        };
        let mut swaps = vec![[[0; 2]; STAND_INS]; words[0] + words[1]];
        for (side, lists) in bridge.translations.iter().enumerate() {
            for (own, list) in
                lists.iter().enumerate().filter_map(|(term, list)| Some((word(side, term)?, list)))
            {
                let others =
                    list.iter().filter_map(|&(term, share)| Some((word(1 - side, term as usize)?, share)));
                let mut sum = 0.0;
                for ((other, share), slot) in others.zip(&mut swaps[own as usize]) {
                    sum += SWAPPED * share;
                    *slot = [other, threshold(sum.into())];
                }
            }
        }
        Self { courses, firsts, swaps, options }
    }

    fn swap(&self, word: u32, random: &mut Random) -> u32 {
        let drawn = random.next_u32();
        self.swaps[word as usize].iter().find(|&&[_, bound]| drawn < bound).map_or(word, |&[other, _]| other)
    }

    /// Each pair is one shuffled line.
    fn centres(&self, chunk: &Chunk, random: &mut Random) -> Vec<Centre> {
        let mut centres = Vec::new();
        match chunk {
            Chunk::Text(side, sentences) => {
                centres = self.courses[*side].centres(sentences.clone(), self.options.window, random);
                centres.iter_mut().for_each(|centre| centre.word += self.firsts[*side]);
            }
            Chunk::Pairs(pairs) => {
                for pair in *pairs {
                    let start = centres.len();
                    for ((course, sentences), first) in self.courses.iter().zip(pair).zip(self.firsts) {
                        for sentence in sentences.clone() {
                            let rows = course.sampler.thinned(course.text.tokens(sentence), random);
                            centres.extend(rows.map(|row| Centre::new(first + row)));
                        }
                    }
                    centres[start..].shuffle(random);
                    end_line(&mut centres, start, self.options.window, random);
                }
            }
        }
        centres
    }

    /// Negatives come from a word's own language and are swapped as it is, so that nothing is gained by telling
    /// the languages apart.
    fn exercise(&self, chunk: &Chunk, random: &mut Random) -> Exercise {
        let mut centres = self.centres(chunk, random);
        let mut outputs = outputs(&centres, self.options.negatives, |word| {
            let side = usize::from(word >= self.firsts[1]);
            self.firsts[side] + self.courses[side].sampler.negative(random)
        });
        for word in outputs.iter_mut().chain(centres.iter_mut().map(|centre| &mut centre.word)) {
            *word = self.swap(*word, random);
        }
        (centres, outputs)
    }
}
