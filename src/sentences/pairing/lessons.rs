//! What the words of the surest pairs teach: which are linked, and how far they move.

use bstr::ByteVec;

use super::hints::Hint;
use super::table::{Tie, merge};
use super::text::{Span, Text};
use crate::links::{self, Bitext, Linked, Prior};
use crate::{Context, Result};

/// The steps in which the distance of a link from the diagonal is counted.
pub(super) const DISTANCES: usize = 8;
/// Languages are first taken to keep a loose order, with the weight of this many links.
const USUAL_ORDER: [f32; DISTANCES] = [0.36, 0.26, 0.17, 0.105, 0.06, 0.03, 0.012, 0.003];
const USUAL_LINKS: f32 = 200.0;
/// Longer sentences teach too little for their cost, which grows with the square.
const MOST_TOKENS: usize = 120;
/// The pairs of a source and a target token that are linked between two rounds.
const MOST_CELLS: usize = 12_000_000;
/// A link counts from this chance on.
const LEAST_CHANCE: f32 = 0.5;

#[derive(Default)]
pub(super) struct Lessons {
    /// The sentence pairs in which each two keys are linked, in the order of the keys.
    pub links: Vec<Tie>,
    /// The sentence pairs that hold each key.
    seen: [Vec<f32>; 2],
    distances: [f32; DISTANCES],
    /// Whether there were more pairs than could be linked.
    pub is_full: bool,
}

impl Lessons {
    /// Links the words of the first `pairs`, as many as are worth the time.
    pub fn of<'a>(
        texts: &[Text; 2],
        pairs: impl Iterator<Item = &'a [Span; 2]>,
        hints: &[Hint],

        context: &Context,
    ) -> Result<Self> {
        let (mut bitext, mut taught, mut cells) = (Bitext::default(), Vec::new(), MOST_CELLS);
        let seen = texts.each_ref().map(|text| vec![0.0; text.shares.len()]);
        let mut lessons = Self { seen, ..Self::default() };
        let spelled = |side: usize, term: u32| &texts[side].documents.terms()[term as usize].spelled;
        for spans in pairs {
            let terms = [0, 1].map(|side| texts[side].terms(&spans[side]));
            if terms.iter().any(|terms| terms.len() > MOST_TOKENS) {
                continue;
            }
            let Some(left) = cells.checked_sub(terms[0].len() * terms[1].len()) else {
                lessons.is_full = true;
                break;
            };
            cells = left;
            let lines = [0, 1].map(|side| {
                let mut keys = Vec::new();
                let mut line = Vec::new();
                for &term in &terms[side] {
                    keys.extend([term, texts[side].stems[term as usize]]);
                    line.extend(spelled(side, term).iter().filter(|byte| !byte.is_ascii_whitespace()));
                    line.push_byte(b' ');
                }
                keys.sort_unstable();
                keys.dedup();
                keys.iter().for_each(|&key| lessons.seen[side][key as usize] += 1.0);
                line
            });
            if bitext.push([&lines[0], &lines[1]])? {
                taught.push(terms);
            }
        }
        if taught.is_empty() {
            return Ok(lessons);
        }
        let prior = |hint: &Hint| {
            let find = |side: usize| bitext.terms[side].find(spelled(side, hint.terms[side]));
            let is_seen = (0..2).all(|side| lessons.seen(side, hint.terms[side]) > 0.0);
            is_seen.then(|| Some(Prior { terms: [find(0)?, find(1)?], chance: hint.chance * hint.chance }))?
        };
        let priors: Vec<Prior> = hints.iter().filter_map(prior).collect();
        let tokens = |block: Vec<Linked>| {
            let sure = |mut pair: Linked| {
                pair.links.retain(|link| link.chance.min(2.0 * link.agreement) > LEAST_CHANCE);
                pair.tokens(&bitext)
            };
            block.into_iter().map(sure).collect::<Vec<_>>()
        };
        let mut taught = taught.iter();
        let take = |block: Vec<Vec<[usize; 2]>>| {
            block.iter().zip(&mut taught).for_each(|(links, terms)| lessons.count(texts, terms, links));
            Ok(())
        };
        links::align(&bitext, &priors, tokens, take, context)?;
        merge(&mut lessons.links, |sum, more| sum + more);
        Ok(lessons)
    }

    fn count(&mut self, texts: &[Text; 2], terms: &[Vec<u32>; 2], links: &[[usize; 2]]) {
        let mut ties = Vec::new();
        for ends in links {
            let words = [0, 1].map(|side| terms[side][ends[side]]);
            ties.extend([(words, 1.0), ([0, 1].map(|side| texts[side].stems[words[side] as usize]), 1.0)]);
            let [source, target] = [0, 1].map(|side| place(ends[side], terms[side].len()));
            self.distances[(source - target).abs() as usize] += 1.0;
        }
        merge(&mut ties, f32::max);
        self.links.extend(ties);
    }

    pub fn seen(&self, side: usize, key: u32) -> f32 {
        self.seen[side].get(key as usize).copied().unwrap_or(0.0)
    }

    pub fn linked(&self, keys: [u32; 2]) -> f32 {
        self.links.binary_search_by_key(&keys, |link| link.0).map_or(0.0, |at| self.links[at].1)
    }

    /// How much likelier a link is at each distance from the diagonal than if words fell anywhere.
    pub fn order(&self) -> [f32; DISTANCES] {
        let total = self.distances.iter().sum::<f32>() + USUAL_LINKS;
        std::array::from_fn(|step| {
            let anywhere = (2 * (DISTANCES - step) - 1) as f32 / (DISTANCES * DISTANCES) as f32;
            (self.distances[step] + USUAL_LINKS * USUAL_ORDER[step]) / total / anywhere
        })
    }
}

/// How far into its sentence a token is, from 0 to below [`DISTANCES`].
#[inline(always)]
pub(super) fn place(position: usize, length: usize) -> f32 {
    (position as f32 + 0.5) * (DISTANCES as f32 / length as f32)
}
