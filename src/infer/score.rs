//! Scoring by the protocol of the TIAD shared tasks.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::task::Task;
use super::{Dictionary, Graph};
use crate::Result;
use crate::error::ensure;

/// The threshold at which the shared tasks rank systems.
pub const DEFAULT_THRESHOLD: f32 = 0.5;
const SWEEP_STEPS: u8 = 20;

/// How inferred rows compare with a gold dictionary. Parts of speech are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The least confidence of the rows that were scored.
    pub threshold: f32,
    /// The share of the judged pairs that are in the gold.
    pub precision: f64,
    /// The share of the gold pairs that were found.
    pub recall: f64,
    /// The harmonic mean of the two.
    pub f1: f64,
    /// The share of the gold's source words that have a judged pair.
    pub coverage: f64,
    /// The distinct inferred pairs whose source and target are both in the gold.
    pub judged_pairs: usize,
    /// The distinct gold pairs whose words are both in the graph.
    pub gold_pairs: usize,
}

/// The part of a gold dictionary that a graph could have found.
pub struct Gold<'a> {
    pairs: HashSet<[&'a str; 2]>,
    words: [HashSet<&'a str>; 2],
}

impl<'a> Gold<'a> {
    /// Keeps the pairs whose words both occur in `graph`, outside the dictionary between `from` and `to`.
    /// Rejected pairs, which score 0, are left out.
    pub fn new(gold: &'a Dictionary, graph: &Graph, from: &str, to: &str) -> Result<Self> {
        let task = Task::new(graph, graph.find_pair(from, to)?);
        let is_known = |side: usize, word| graph.find(task.pair[side], word).any(|node| task.knows(node));
        let all = gold.iter().filter(|row| row.confidence > 0.0).map(|row| [row.source, row.target]);
        let pairs: HashSet<_> =
            all.filter(|&[source, target]| is_known(0, source) && is_known(1, target)).collect();
        ensure!(
            !pairs.is_empty(),
            "no gold pair has a word of {from} and then a word of {to} that the dictionaries know"
        );
        let words = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).collect());
        Ok(Self { pairs, words })
    }

    /// Scores the rows whose confidence is at least `threshold`.
    pub fn score(&self, inferred: &Dictionary, threshold: f32) -> Score {
        self.score_judged(&self.judged(inferred), threshold)
    }

    /// The scores at thresholds from 0 to 1, in steps of 0.05.
    pub fn sweep(&self, inferred: &Dictionary) -> Vec<Score> {
        let judged = self.judged(inferred);
        (0..=SWEEP_STEPS)
            .map(|step| self.score_judged(&judged, f32::from(step) / f32::from(SWEEP_STEPS)))
            .collect()
    }

    /// The pairs on which the gold has a say, each with its highest confidence.
    fn judged<'i>(&self, inferred: &'i Dictionary) -> HashMap<[&'i str; 2], f32> {
        let mut judged = HashMap::new();
        for row in inferred
            .iter()
            .filter(|row| self.words[0].contains(row.source) && self.words[1].contains(row.target))
        {
            let best = judged.entry([row.source, row.target]).or_insert(row.confidence);
            *best = row.confidence.max(*best);
        }
        judged
    }

    fn score_judged(&self, judged: &HashMap<[&str; 2], f32>, threshold: f32) -> Score {
        let kept: Vec<_> =
            judged.iter().filter(|&(_, &confidence)| confidence >= threshold).map(|(pair, _)| pair).collect();
        let correct = kept.iter().filter(|&&pair| self.pairs.contains(pair)).count();
        let sources: HashSet<&str> = kept.iter().map(|pair| pair[0]).collect();
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Score {
            threshold,
            precision: share(correct, kept.len()),
            recall: share(correct, self.pairs.len()),
            f1: share(2 * correct, kept.len() + self.pairs.len()),
            coverage: share(sources.len(), self.words[0].len()),
            judged_pairs: kept.len(),
            gold_pairs: self.pairs.len(),
        }
    }
}
