//! The sequences of words that recur in a text, whatever their inflection.
//!
//! A unit is a headword, numbered by its row, or a phrase, numbered on from the last row.

use std::cmp::Reverse;
use std::ops::Range;

use bstr::BString;
use foldhash::HashMap;

use super::language::Language;
use crate::model::terms::append_word;
use crate::{Context, Result};

/// The most words in a phrase.
pub(super) const LONGEST: usize = 6;
/// A phrase occurs at least this often, and once in so many words, which bounds their number in any text.
const LEAST_COUNT: u32 = 3;
const RAREST: usize = 1_300_000;
/// A word with a higher function score than this carries no meaning of its own.
const EMPTY: f32 = 0.2;
/// A phrase that starts or ends with such a word is this many times as frequent as chance would make it.
const EDGE_COHESION: f32 = 25.0;
const MOST_VARIANTS: usize = 8;
/// A base form is preferred to an inflected one that is up to this many times as frequent.
const BASE_PREFERENCE: f32 = 12.0;

/// In the text, what parts phrases: punctuation, a number, an unknown word or the end of a sentence.
const BREAK: u32 = u32::MAX;
/// The marks that join a word to the one before it, by the two highest bits of its row.
const JOINERS: [&[u8]; 2] = [b"-", b"'"];
const ROW_BITS: u32 = 30;

fn row_of(word: u32) -> u32 {
    word & ((1 << ROW_BITS) - 1)
}

/// A headword or a phrase.
#[derive(Clone, Default)]
pub(super) struct Unit {
    /// The headwords, of which `length` count.
    heads: [u32; LONGEST],
    length: u8,
    pub count: u32,
    /// The shares of its uses that have one and the same meaningful word before it, and after it.
    pub bound: [f32; 2],
    /// The shares that have no meaningful word before it, and after it.
    pub free: [f32; 2],
    /// The logarithm of how much more frequent it is than its two parts would be by chance, at its weakest joint.
    pub cohesion: f32,
    /// Where the text has each of its wordings, and how often. The base form is first.
    pub variants: Vec<(usize, u32)>,
}

impl Unit {
    pub fn heads(&self) -> &[u32] {
        &self.heads[..usize::from(self.length)]
    }
}

/// A sequence of headwords that recurs.
#[derive(Clone, Copy)]
struct Node {
    /// The sequence without its last word, and without its first.
    parts: [u32; 2],
    count: u32,
    /// Where it first occurs.
    position: usize,
    length: u8,
}

pub(super) struct Phrases<'a> {
    pub language: &'a Language<'a>,
    pub heads: &'a [u32],
    /// Each row's function score.
    pub function: &'a [f32],
    pub units: Vec<Unit>,
    /// The text's words as rows, without repeated sentences, and where each sentence starts.
    words: Vec<u32>,
    starts: Vec<usize>,
    /// The node that a further headword makes of a node, and the unit of each node.
    next: HashMap<[u32; 2], u32>,
    unit_of: Vec<Option<u32>>,
}

impl<'a> Phrases<'a> {
    pub fn find(
        language: &'a Language,
        heads: &'a [u32],
        function: &'a [f32],
        context: &Context,
    ) -> Result<Self> {
        let (words, starts) = words_of(language);
        let (units, next, unit_of) = Default::default();
        let mut phrases = Self { language, heads, function, units, words, starts, next, unit_of };
        let nodes = phrases.count(context)?;
        phrases.choose(&nodes);
        phrases.observe(context)?;
        Ok(phrases)
    }

    pub fn is_empty_word(&self, head: u32) -> bool {
        self.function[head as usize] > EMPTY
    }

    /// The words of the text that count.
    pub fn size(&self) -> usize {
        self.words.len()
    }

    fn head_at(&self, position: usize) -> Option<u32> {
        let word = *self.words.get(position).filter(|&&word| word != BREAK)?;
        Some(self.heads[row_of(word) as usize])
    }

    /// Finds the sequences of each length among those whose two shorter parts recur.
    fn count(&mut self, context: &Context) -> Result<Vec<Node>> {
        let least = LEAST_COUNT.max((self.words.len() / RAREST) as u32);
        let mut nodes = vec![Node { parts: [BREAK; 2], count: 0, position: 0, length: 1 }; self.heads.len()];
        let mut at: Vec<u32> =
            (0..self.words.len()).map(|position| self.head_at(position).unwrap_or(BREAK)).collect();
        at.iter().filter(|&&head| head != BREAK).for_each(|&head| nodes[head as usize].count += 1);
        // One more than the longest phrase, to see whether that is a piece of a longer one.
        for length in 2..=LONGEST + 1 {
            context.poll()?;
            let recurs = |node: u32| node != BREAK && nodes[node as usize].count >= least;
            let key = |parts: &[u32]| u64::from(parts[0]) << 32 | u64::from(parts[1]);
            let mut keys: Vec<u64> =
                at.windows(2).filter(|parts| parts.iter().all(|&node| recurs(node))).map(key).collect();
            keys.sort_unstable();
            let mut numbers = HashMap::default();
            for run in keys.chunk_by(|a, b| a == b).filter(|run| run.len() >= least as usize) {
                let parts = [(run[0] >> 32) as u32, run[0] as u32];
                numbers.insert(parts, nodes.len() as u32);
                nodes.push(Node {
                    parts,
                    count: run.len() as u32,
                    position: usize::MAX,
                    length: length as u8,
                });
            }
            drop(keys);
            for position in 0..at.len() {
                let parts = [at[position], at.get(position + 1).copied().unwrap_or(BREAK)];
                let node = (!parts.contains(&BREAK)).then(|| numbers.get(&parts)).flatten();
                at[position] = node.copied().unwrap_or(BREAK);
                if let Some(node) = node.map(|&node| &mut nodes[node as usize]) {
                    node.position = node.position.min(position);
                }
            }
        }
        Ok(nodes)
    }

    /// Makes units of all headwords, and of the sequences that may be terms.
    fn choose(&mut self, nodes: &[Node]) {
        let mut bound = vec![[0.0f32; 2]; nodes.len()];
        for (node, number) in nodes.iter().zip(0..).filter(|(node, _)| node.length > 1) {
            let ends = [node.position + usize::from(node.length) - 1, node.position];
            let [last, first] = ends.map(|position| self.head_at(position).unwrap_or_default());
            if usize::from(node.length) <= LONGEST {
                self.next.insert([node.parts[0], last], number);
            }
            for (part, added, end) in [(node.parts[0], last, 1), (node.parts[1], first, 0)] {
                let share = node.count as f32 / nodes[part as usize].count as f32;
                let bound = &mut bound[part as usize][end];
                *bound = bound.max(if self.is_empty_word(added) { 0.0 } else { share });
            }
        }
        for ((node, bound), number) in nodes.iter().zip(bound).zip(0..) {
            let mut unit = Unit {
                heads: [number; LONGEST],
                length: node.length,
                count: node.count,
                bound,
                ..Unit::default()
            };
            let is_kept = node.length == 1
                || usize::from(node.length) <= LONGEST && self.complete(&mut unit, node, nodes);
            self.unit_of.push(is_kept.then_some(self.units.len() as u32));
            self.units.extend(is_kept.then_some(unit));
        }
    }

    /// Gives a phrase its headwords and cohesion, and says whether it may be a term.
    fn complete(&self, unit: &mut Unit, node: &Node, nodes: &[Node]) -> bool {
        let length = usize::from(node.length);
        unit.heads = std::array::from_fn(|place| self.head_at(node.position + place).unwrap_or_default());
        let part = |end: usize, words: usize| {
            (words..length).fold(*node, |part, _| nodes[part.parts[end] as usize]).count as f32
        };
        let lift = |words: usize| {
            node.count as f32 * self.size() as f32 / (part(0, words) * part(1, length - words))
        };
        unit.cohesion = (1..length).map(lift).fold(f32::MAX, f32::min).ln();
        let holds = |place: usize, rest: usize| {
            let is_fixed = 2 * node.count > nodes[node.parts[rest] as usize].count && length <= 3;
            !self.is_empty_word(unit.heads[place])
                || is_fixed
                || unit.cohesion > EDGE_COHESION.ln() && length <= 3
        };
        holds(0, 1) && holds(length - 1, 0) && !unit.heads().iter().all(|&head| self.is_empty_word(head))
    }

    /// Calls `visit` with each unit in some sentences and its place in the text.
    pub fn for_each(&self, sentences: Range<usize>, mut visit: impl FnMut(u32, Range<usize>)) {
        for start in self.span(sentences) {
            let (mut node, mut end) = (self.head_at(start), start + 1);
            while let Some(own) = node {
                self.unit_of[own as usize].inspect(|&unit| visit(unit, start..end));
                node = self.head_at(end).and_then(|head| self.next.get(&[own, head]).copied());
                end += 1;
            }
        }
    }

    /// Where some sentences lie in the text.
    pub fn span(&self, sentences: Range<usize>) -> Range<usize> {
        self.starts[sentences.start]..self.starts[sentences.end]
    }

    /// The rows of some words of the text.
    pub fn rows(&self, span: Range<usize>) -> impl Iterator<Item = u32> {
        self.words[span].iter().filter(|&&word| word != BREAK).map(|&word| row_of(word))
    }

    /// Notes how each unit is worded, and what stands around it.
    fn observe(&mut self, context: &Context) -> Result<()> {
        let mut units = std::mem::take(&mut self.units);
        let wording =
            |start: usize, length: usize| (row_of(self.words[start]), &self.words[start + 1..start + length]);
        for sentence in 0..self.starts.len() - 1 {
            context.poll()?;
            self.for_each(sentence..sentence + 1, |unit, span| {
                let unit = &mut units[unit as usize];
                for (free, beside) in unit.free.iter_mut().zip([span.start.wrapping_sub(1), span.end]) {
                    let is_free = self.head_at(beside).is_none_or(|head| self.function[head as usize] > 0.0);
                    *free += f32::from(is_free) / unit.count as f32;
                }
                if span.len() > 1 {
                    let own = wording(span.start, span.len());
                    match unit.variants.iter().position(|&(start, _)| wording(start, span.len()) == own) {
                        Some(place) => unit.variants[place].1 += 1,
                        None if unit.variants.len() < 4 * MOST_VARIANTS => {
                            unit.variants.push((span.start, 1))
                        }
                        None => {}
                    }
                }
            });
        }
        for unit in &mut units {
            let length = unit.heads().len();
            unit.variants.sort_by_key(|&(_, count)| Reverse(count));
            // Only where a word inflects in this phrase is its base form better than its usual one.
            let usual = unit.variants.first().map_or(0, |&(start, _)| start);
            let uses = |place: usize| {
                let is_usual =
                    |start: usize| row_of(self.words[start + place]) == row_of(self.words[usual + place]);
                unit.variants
                    .iter()
                    .filter(|(start, _)| !is_usual(*start))
                    .map(|(_, count)| count)
                    .sum::<u32>()
            };
            let inflecting = (0..length).max_by_key(|&place| uses(place)).unwrap_or(0);
            let merit = |&(start, count): &(usize, u32)| {
                let is_base = row_of(self.words[start + inflecting]) == unit.heads[inflecting];
                count as f32 * if is_base { BASE_PREFERENCE } else { 1.0 }
            };
            let base = (0..unit.variants.len())
                .rev()
                .max_by(|&a, &b| merit(&unit.variants[a]).total_cmp(&merit(&unit.variants[b])));
            base.inspect(|&base| unit.variants[..=base].rotate_right(1));
            unit.variants.truncate(MOST_VARIANTS);
            unit.variants.shrink_to_fit();
        }
        self.units = units;
        Ok(())
    }

    /// The words of a phrase as the text has them from `start` on, with or without their hyphens and apostrophes.
    pub fn wording(&self, unit: &Unit, start: usize, is_joined: bool) -> BString {
        let mut wording = BString::default();
        for &word in &self.words[start..start + unit.heads().len()] {
            let (spelled, joiner) = (self.language.word(row_of(word)), (word >> ROW_BITS) as usize);
            if joiner > 0 && is_joined && !wording.is_empty() {
                wording.extend([JOINERS[joiner - 1], spelled].concat());
            } else {
                append_word(&mut wording, spelled, self.language.words.orthography());
            }
        }
        wording
    }
}

fn words_of(language: &Language) -> (Vec<u32>, Vec<usize>) {
    let text = language.text;
    let (mut words, mut starts, mut joiner) = (Vec::new(), Vec::with_capacity(text.len() + 1), 0);
    for sentence in 0..text.len() {
        starts.push(words.len());
        for &token in text.tokens(sentence).iter().filter(|_| !text.is_repeat(sentence)) {
            let mark = || JOINERS.iter().position(|&mark| text.terms()[token as usize].spelled == mark);
            if let Some(row) = language.rows[token as usize] {
                words.push(row | std::mem::take(&mut joiner) << ROW_BITS);
            } else if let Some(mark) = mark().filter(|_| joiner == 0) {
                joiner = mark as u32 + 1;
            } else {
                words.push(BREAK);
            }
        }
        words.extend((words.last() != Some(&BREAK)).then_some(BREAK));
        joiner = 0;
    }
    starts.push(words.len());
    (words, starts)
}
