//! The best way through a block of sentences: pairs that follow each other in both texts, and jumps between them.
//!
//! It is a beam search that starts at the seeds. It runs backwards first, to find where each chain begins.

use foldhash::HashMap;

use super::shape::Shape;
use super::text::{Span, Text};

/// The most sentences on one side of a pair, and the odds against each beyond the first.
const LONGEST: usize = 4;
const JOINING: f32 = -2.0;
/// Sentences are joined only if their lengths fit this well.
const JOINED_LENGTHS: f32 = -1.5;
/// The most that two repeated sentences add to a chain.
const STOCK_EVIDENCE: f32 = 0.5;
/// The chains that are followed at once, and how far they may fall behind the best.
const BEAM: usize = 8;
const BEHIND: f32 = 9.0;
/// The most sentences of each text between two pairs of a chain.
pub(super) const MOST_SKIPPED: usize = 4;
/// Where pairs follow each other more seldom than this, none is looked for.
const LEAST_FOLLOWING: f32 = 0.02;

/// A source and a target span, with the logarithm of the evidence for them.
pub(super) type Scored = ([Span; 2], f32);

/// A chain that has reached a boundary between target sentences.
#[derive(Clone, Copy)]
struct State {
    target: usize,
    score: f32,
    /// The index of its last pair.
    last: Option<usize>,
    /// The sentences of each text since that pair, or `None` at a seed.
    gaps: Option<[usize; 2]>,
}

pub(super) struct Chains<'a, F> {
    pub texts: &'a [Text<'a>; 2],
    pub shape: &'a Shape,
    pub block: Span,
    /// The evidence of two spans' words.
    pub words: F,
    pub known: HashMap<[Span; 2], f32>,
}

impl<F: FnMut(&[Span; 2]) -> f32> Chains<'_, F> {
    pub fn best(&mut self, mut seeds: Vec<[Span; 2]>) -> Vec<Scored> {
        seeds.extend(self.sweep(&seeds, false).into_iter().map(|pair| pair.0));
        let mut path = self.sweep(&seeds, true);
        path.reverse();
        path
    }

    fn evidence(&mut self, spans: &[Span; 2]) -> Option<f32> {
        let joined = spans[0].len() + spans[1].len() - 2;
        let lengths = self.shape.of_lengths(self.texts, spans);
        (joined == 0 || lengths > JOINED_LENGTHS).then(|| {
            let words = *self.known.entry(spans.clone()).or_insert_with(|| (self.words)(spans));
            let evidence = words + lengths + self.shape.of_breaks(self.texts, spans);
            // Every page has the same menu, so that says nothing about what follows it.
            let is_stock = (0..2).all(|side| self.texts[side].is_repeat(&spans[side]));
            JOINING * joined as f32 + if is_stock { evidence.min(STOCK_EVIDENCE) } else { evidence }
        })
    }

    /// The pairs of the best path, last first.
    fn sweep(&mut self, seeds: &[[Span; 2]], is_forward: bool) -> Vec<Scored> {
        let (texts, block) = (self.texts, self.block.clone());
        let bounds = [block.clone(), 0..texts[1].len()];
        // Boundaries are counted from where the sweep starts.
        let flip =
            |side: usize, at: usize| if is_forward { bounds[side].start + at } else { bounds[side].end - at };
        let span = |side: usize, at: usize, count: usize| {
            let ends =
                (at + count <= bounds[side].len()).then(|| [flip(side, at), flip(side, at + count)])?;
            Some(ends[0].min(ends[1])..ends[0].max(ends[1])).filter(|span| texts[side].is_unbroken(span))
        };
        let jump = (texts[0].distinct.max(texts[1].distinct) as f32).ln();
        let mut starts = vec![Vec::new(); block.len() + 1];
        for spans in seeds {
            let at = |side: usize| match is_forward {
                true => spans[side].start - bounds[side].start,
                false => bounds[side].end - spans[side].end,
            };
            starts[at(0)].push(at(1));
        }
        let mut waiting: Vec<Vec<State>> = vec![Vec::new(); block.len() + 1];
        let mut pairs: Vec<(Scored, Option<usize>)> = Vec::new();
        let mut free = (0.0, None);

        for at in 0..=block.len() {
            let mut states = std::mem::take(&mut waiting[at]);
            for state in &states {
                free = if state.score > free.0 { (state.score, state.last) } else { free };
            }
            let after = texts[0].breaks[flip(0, at)];
            let cost = |state: &State| state.gaps.map_or(0.0, |gaps| self.shape.step(after, gaps).ln());
            for index in 0..states.len() {
                let (state, gaps) = (states[index], states[index].gaps.unwrap_or_default());
                let skipped = |count| State {
                    target: state.target + count,
                    gaps: Some([gaps[0], gaps[1] + count]),
                    ..state
                };
                states.extend((1..=MOST_SKIPPED.saturating_sub(gaps[1])).map(skipped));
                if at < block.len() && gaps[0] < MOST_SKIPPED && state.score > free.0 - jump - BEHIND {
                    waiting[at + 1].push(State { gaps: Some([gaps[0] + 1, gaps[1]]), ..state });
                }
            }
            states.iter_mut().for_each(|state| state.score += cost(state));
            states.sort_by(|a, b| b.score.total_cmp(&a.score));
            let leader = states.first().map_or(0.0, |state| state.score);
            // A chain is worth following while it is better than a jump, or if it is the only hope.
            let least = (leader - BEHIND).max(free.0 - jump - BEHIND / 2.0);
            let is_orderly = self.shape.following[after as usize] > LEAST_FOLLOWING;
            let mut chosen: Vec<State> = Vec::new();
            for state in states.into_iter().take_while(|state| is_orderly && state.score > least) {
                if chosen.len() < BEAM && chosen.iter().all(|other| other.target != state.target) {
                    chosen.push(state);
                }
            }
            for &target in &starts[at] {
                let seed = State { target, score: free.0 - jump, last: free.1, gaps: None };
                match chosen.iter_mut().find(|other| other.target == target) {
                    Some(other) if other.score < seed.score => *other = seed,
                    Some(_) => {}
                    None => chosen.push(seed),
                }
            }
            for (count, source) in (1..=LONGEST).map_while(|count| Some((count, span(0, at, count)?))) {
                for state in &chosen {
                    for target in (1..=LONGEST).map_while(|count| span(1, state.target, count)) {
                        let (end, spans) = (state.target + target.len(), [source.clone(), target]);
                        let Some(evidence) = self.evidence(&spans) else { continue };
                        let (score, last) = (state.score + evidence, Some(pairs.len()));
                        if score > free.0 - jump - BEHIND {
                            waiting[at + count].push(State { target: end, score, last, gaps: Some([0; 2]) });
                            pairs.push(((spans, evidence), state.last));
                        }
                    }
                }
            }
        }
        std::iter::successors(free.1, |&index| pairs[index].1).map(|index| pairs[index].0.clone()).collect()
    }
}
