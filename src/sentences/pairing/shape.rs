//! What speaks for a pair apart from its words: lengths, paragraph breaks, and following another pair.

use super::Candidate;
use super::text::{Break, Span, Text};

/// The pairs' worth of weight that the first guesses keep.
const GUESSED_PAIRS: f32 = 10.0;
/// The scale of the logistic distribution of log length ratios, as first guessed for a sentence of usual length.
const USUAL_SPREAD: f32 = 0.16;
/// The logarithm of how many more tokens one language is first allowed for the same thing.
const JOINED_WORDS: f32 = 0.28;
/// The share of pairs whose lengths say nothing.
const ODD_LENGTHS: f32 = 0.02;
/// The paragraphs whose lengths are compared at once, the fewest that will do, and the places kept for each.
const RUN: usize = 24;
const SHORTEST_RUN: usize = 4;
const PLACES: usize = 2;
/// The paragraphs that the runs of one block may be laid against, in all.
const TRIED_PLACES: usize = 1 << 21;

#[derive(Clone, Debug)]
pub(super) struct Shape {
    /// The mean and the standard deviation of each text's [lengths](Text::length).
    lengths: [[f32; 2]; 2],
    /// The share of each text's sentences that end a paragraph.
    endings: [f32; 2],
    /// How much longer a translation is, and how much that varies.
    pub ratio: f32,
    spread: f32,
    /// How far a pair's two sides agree on ending a paragraph, from 0 for chance to 1.
    agreement: f32,
    /// For each kind of break after a pair, the chance that the next pair is close behind in both texts.
    pub following: [f32; 3],
    /// The chance that a sentence lies between two such pairs.
    pub skipping: f32,
}

impl Shape {
    pub fn guess(texts: &[Text; 2]) -> Self {
        let lengths = texts.each_ref().map(|text| {
            let lengths = || text.distinct_sentences().map(|at| f64::from(text.length(&(at..at + 1))));
            let mean = lengths().sum::<f64>() / text.distinct as f64;
            let squares = lengths().map(|length| (length - mean).powi(2)).sum::<f64>();
            [mean as f32, ((squares + 1.0) / (text.distinct + 2) as f64).sqrt() as f32]
        });
        let endings = texts.each_ref().map(|text| {
            text.breaks[1..].iter().filter(|&&after| after > Break::Sentence).count() as f32
                / text.len() as f32
        });
        // Sentences differ in length where one text has short lines, and tokens where one language joins words.
        let [source, target] = texts.each_ref().map(|text| {
            let bytes = text.distinct_sentences().map(|at| text.documents.text_length(at)).sum::<usize>();
            (bytes as f32 / text.tokens.max(1) as f32).ln()
        });
        let ratio = (lengths[1][0] - lengths[0][0])
            .clamp(target - source - JOINED_WORDS, target - source + JOINED_WORDS);
        let following = [0.7, 0.5, 0.2];
        Self { lengths, endings, ratio, spread: USUAL_SPREAD, agreement: 0.6, following, skipping: 0.06 }
    }

    /// Measures the lengths and breaks of sure pairs.
    pub fn learn(&mut self, texts: &[Text; 2], pairs: &[&Candidate]) {
        let lengths = |pair: &Candidate| [0, 1].map(|side| texts[side].length(&pair.spans[side]));
        let mean = |guess: f32, value: &dyn Fn(&Candidate) -> f32| {
            let sum = pairs.iter().map(|pair| f64::from(value(pair))).sum::<f64>() as f32;
            (sum + GUESSED_PAIRS * guess) / (pairs.len() as f32 + GUESSED_PAIRS)
        };
        self.ratio = mean(self.ratio, &|pair| lengths(pair)[1] - lengths(pair)[0]);
        // A logistic distribution's mean deviation is its scale times the logarithm of 4.
        self.spread = mean(USUAL_SPREAD, &|pair| self.deviation(lengths(pair)).0.abs() / 4f32.ln()).max(0.05);
        let ends =
            |pair: &Candidate| [0, 1].map(|side| texts[side].breaks[pair.spans[side].end] > Break::Sentence);
        let [source, target] = self.endings;
        let by_chance = source * (1.0 - target) + target * (1.0 - source);
        let differing = mean(0.4 * by_chance, &|pair| f32::from(ends(pair)[0] != ends(pair)[1]));
        self.agreement = (1.0 - differing / by_chance.max(1e-6)).clamp(0.0, 0.98);
    }

    /// How far two lengths are from the usual ratio, stretched as if they were of usual length, and by how much.
    fn deviation(&self, lengths: [f32; 2]) -> (f32, f32) {
        let longer = (lengths[0] - self.lengths[0][0] + lengths[1] - self.lengths[1][0]) / 2.0;
        let stretch = (0.25 * longer.clamp(-3.0, 1.5)).exp();
        ((lengths[1] - lengths[0] - self.ratio) * stretch, stretch)
    }

    /// The logarithm of how much likelier two spans' lengths are for a translation than by chance.
    pub fn of_lengths(&self, texts: &[Text; 2], spans: &[Span; 2]) -> f32 {
        let lengths = [0, 1].map(|side| texts[side].length(&spans[side]));
        let (deviation, stretch) = self.deviation(lengths);
        let by_chance = [0, 1].map(|side| {
            let ([mean, spread], count) = (self.lengths[side], spans[side].len() as f32);
            logistic(lengths[side] - mean - count.ln(), 0.55 * spread / count.sqrt())
        });
        let odds =
            stretch * logistic(deviation, self.spread) / (by_chance[0] * by_chance[1]).sqrt().max(0.02);
        (odds + ODD_LENGTHS).ln()
    }

    /// The same for whether they end their paragraphs.
    pub fn of_breaks(&self, texts: &[Text; 2], spans: &[Span; 2]) -> f32 {
        let ends = [0, 1].map(|side| texts[side].breaks[spans[side].end] > Break::Sentence);
        let shares =
            [0, 1].map(|side| if ends[side] { self.endings[side] } else { 1.0 - self.endings[side] });
        let together = if ends[0] == ends[1] { 1.0 / shares[0].max(shares[1]) } else { 0.0 };
        // A text of one sentence a paragraph has nothing to agree on.
        let agreement = if self.endings.contains(&1.0) { 0.0 } else { self.agreement };
        (1.0 - agreement + agreement * together).ln()
    }

    /// The chance that the next pair starts so many sentences after one that ends at this break.
    pub fn step(&self, after: Break, gaps: [usize; 2]) -> f32 {
        let (fewer, more) = (gaps[0].min(gaps[1]) as i32, gaps[0].max(gaps[1]) as i32);
        let skips = if more == 0 { 1.0 - 2.0 * self.skipping } else { self.skipping * 0.3f32.powi(more - 1) };
        self.following[after as usize] * skips * if fewer > 0 { 0.5 } else { 1.0 }
    }
}

fn logistic(value: f32, scale: f32) -> f32 {
    let tail = (-value.abs() / scale).exp();
    tail / (scale * (1.0 + tail).powi(2))
}

/// The paragraphs' first sentences and lengths, whose rise and fall is the same in a translation.
pub(super) struct Outline {
    starts: Vec<usize>,
    lengths: Vec<f32>,
}

impl Outline {
    pub fn of(text: &Text) -> Self {
        let paragraphs = text.documents.paragraphs().filter(|paragraph| text.is_unbroken(paragraph));
        let (starts, lengths) =
            paragraphs.map(|paragraph| (paragraph.start, text.length(&paragraph))).unzip();
        Self { starts, lengths }
    }

    /// Pairs of a sentence of `block` and a foreign one, at the middle of runs of paragraphs of like lengths.
    pub fn matches(&self, foreign: &Self, block: &Span, text: &Text) -> Vec<[usize; 2]> {
        let [mut first, end] =
            [block.start, block.end].map(|at| self.starts.partition_point(|&start| start < at));
        let mut matches = Vec::new();
        for _ in 0..=TRIED_PLACES / foreign.lengths.len().max(1) {
            let most = (end - first).min(RUN).min(foreign.lengths.len());
            let starts_document = |&count: &usize| text.breaks[self.starts[first + count]] == Break::Document;
            let count = (1..most).find(starts_document).unwrap_or(most);
            let run = &self.lengths[first..first + count];
            if count >= SHORTEST_RUN {
                let places = foreign.lengths.len() - count + 1;
                let (mut sums, mut squares) = (vec![0.0; places], vec![0.0f32; places]);
                for (offset, own) in run.iter().enumerate() {
                    for ((sum, square), other) in
                        sums.iter_mut().zip(&mut squares).zip(&foreign.lengths[offset..])
                    {
                        *sum += other - own;
                        *square += (other - own).powi(2);
                    }
                }
                squares.iter_mut().zip(sums).for_each(|(square, sum)| *square -= sum * sum / count as f32);
                for _ in 0..PLACES.min(places) {
                    let best = (0..places).min_by(|&a, &b| squares[a].total_cmp(&squares[b])).unwrap_or(0);
                    squares[best] = f32::INFINITY;
                    matches.push([self.starts[first + count / 2], foreign.starts[best + count / 2]]);
                }
            }
            first += count;
            if first == end {
                break;
            }
        }
        matches
    }
}
