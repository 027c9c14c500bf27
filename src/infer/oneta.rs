//! Orthonormal explicit topic analysis (McCrae, Cimiano and Klinger 2013).
//!
//! With `X` the words-by-documents counts of one language in unit columns, a bag of words `d` maps
//! to `(XᵀX)⁻¹ Xᵀ d`. Aligned lines are dealt out to so few documents that the inverse is exact,
//! where the original approximates it for many.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt::{factor, inverse};
use faer::{Mat, Par};

use super::graph::Node;
use super::task::{Proposal, Task, into_language};
use crate::algebra::{add_scaled, dot, normalize};
use crate::error::ensure;
use crate::formats::read_lines;
use crate::text::Orthography;
use crate::{Context, Result};

const MAX_TOPICS: usize = 2000;
/// Keeps `XᵀX` invertible when documents repeat or are empty.
const RIDGE: f32 = 0.01;

/// For each word, the documents that it is in, in order, with its count or weight there.
type Counts = HashMap<Vec<u8>, Vec<(u16, f32)>>;

/// The topic spaces of a task's source and target language.
pub(super) struct Oneta(Vec<Topics>);

struct Topics {
    /// The rows of `X`.
    words: Counts,
    /// `(XᵀX)⁻¹`
    inverse: Mat<f32>,
}

/// One language's half of the parallel text.
struct Text {
    words: Counts,
    lines: usize,
    /// The lines up to the last that is not blank.
    filled: usize,
}

impl Oneta {
    pub fn read(paths: &[PathBuf; 2], context: &Context) -> Result<Self> {
        context.report("reading parallel text", 0, 0)?;
        let counted = context.map_jobs(2, |side, context| count_words(&paths[side], context))?;
        let [first, second] = paths.each_ref().map(|path| path.display());
        // Blank lines at the end may be left over, or stand for sentences that have no translation.
        let filled = counted[0].filled.max(counted[1].filled);
        ensure!(
            counted.iter().all(|text| text.lines >= filled),
            "{first} has {} lines and {second} has {}; they must be aligned line by line",
            counted[0].lines,
            counted[1].lines
        );
        ensure!(filled > 0, "{first} and {second} are empty");
        let size = filled.min(MAX_TOPICS);
        let mut topics: Vec<_> =
            counted.into_iter().map(|Text { words, .. }| Topics { words, inverse: Mat::new() }).collect();
        context.report("inverting topics", 0, 0)?;
        context.for_each(topics.iter_mut(), |topics| topics.invert(size))?;
        Ok(Self(topics))
    }

    /// Scores the pairs that share a pivot. Those with a word that the text lacks are left out.
    pub fn rescore(
        &self,
        task: &Task,
        mut proposals: Vec<Proposal>,
        context: &Context,
    ) -> Result<Vec<Proposal>> {
        let pairs: Vec<[Node; 2]> = proposals.iter().map(|proposal| proposal.nodes).collect();
        let cosines = self.cosines(task, &pairs, context)?;
        proposals.iter_mut().zip(cosines).for_each(|(proposal, cosine)| proposal.confidence = cosine);
        proposals.retain(|proposal| proposal.confidence > 0.0);
        let [from, to] = task.pair.map(|language| task.graph.tag(language));
        ensure!(
            pairs.is_empty() || !proposals.is_empty(),
            "the parallel text supports none of the pairs that the dictionaries join; give the {from} text \
             first, and then the {to} text"
        );
        Ok(proposals)
    }

    /// The cosine of each pair, or 0 if the text lacks one of its words. Pairs are sorted by source.
    pub fn cosines(&self, task: &Task, pairs: &[[Node; 2]], context: &Context) -> Result<Vec<f32>> {
        let mut targets: Vec<Node> = pairs.iter().map(|pair| pair[1]).collect();
        targets.sort_unstable();
        targets.dedup();
        let vectors = context.map(targets.len(), |index| self.vector(task, 1, targets[index]))?;
        let groups: Vec<&[[Node; 2]]> = pairs.chunk_by(|a, b| a[0] == b[0]).collect();
        let cosines = context.map(groups.len(), |group| {
            let source = self.vector(task, 0, groups[group][0][0]);
            let cosine = |pair: &[Node; 2]| {
                let target = &vectors[targets.partition_point(|&target| target < pair[1])];
                source.as_ref().zip(target.as_ref()).map_or(0.0, |(source, target)| dot(source, target))
            };
            groups[group].iter().map(cosine).collect::<Vec<f32>>()
        })?;
        Ok(cosines.concat())
    }

    /// A node's unit vector. A word of a language that has no text is read as its translations into one that has.
    fn vector(&self, task: &Task, side: usize, node: Node) -> Option<Vec<f32>> {
        let (graph, topics, language) = (task.graph, &self.0[side], task.asked[side]);
        let rows_of = |node| -> Option<Vec<_>> {
            tokens(graph.word(node).as_bytes()).map(|token| topics.words.get(&*token)).collect()
        };
        let rows: Vec<_> = if graph.language(node) == language {
            rows_of(node)?
        } else {
            into_language(task.onward(node), language)
                .iter()
                .filter_map(|link| rows_of(link.node))
                .flatten()
                .collect()
        };
        if rows.is_empty() {
            return None;
        }
        let mut vector = vec![0.0; topics.inverse.nrows()];
        for &(document, weight) in rows.into_iter().flatten() {
            add_scaled(&mut vector, weight, topics.inverse.col_as_slice(document.into()));
        }
        normalize(&mut vector);
        Some(vector)
    }
}

impl Topics {
    fn invert(&mut self, size: usize) {
        // A fixed order of summation keeps the result repeatable.
        let mut rows: Vec<_> = self.words.iter_mut().collect();
        rows.sort_unstable_by_key(|(word, _)| *word);
        let mut squares = vec![0.0; size];
        for &(document, count) in rows.iter().flat_map(|(_, row)| row.iter()) {
            squares[usize::from(document)] += count * count;
        }
        let mut gram = Mat::<f32>::from_fn(size, size, |row, column| if row == column { RIDGE } else { 0.0 });
        for (_, row) in &mut rows {
            row.iter_mut().for_each(|(document, count)| *count /= squares[usize::from(*document)].sqrt());
            for (index, &(document, weight)) in row.iter().enumerate() {
                let column = gram.col_as_slice_mut(document.into());
                row[index..]
                    .iter()
                    .for_each(|&(other, its_weight)| column[usize::from(other)] += weight * its_weight);
            }
        }
        let mut scratch = MemBuffer::new(inverse::inverse_scratch::<f32>(size, Par::Seq));
        let stack = MemStack::new(&mut scratch);
        // A pivot that rounding has pushed below the ridge is put back, so this cannot fail.
        let floor = factor::LltRegularization {
            dynamic_regularization_delta: RIDGE,
            dynamic_regularization_epsilon: RIDGE / 2.0,
        };
        let _ = factor::cholesky_in_place(gram.as_mut(), floor, Par::Seq, stack, Default::default());
        let mut lower = Mat::zeros(size, size);
        inverse::inverse(lower.as_mut(), gram.as_ref(), Par::Seq, stack);
        self.inverse = Mat::from_fn(size, size, |row, column| lower[(row.max(column), row.min(column))]);
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Cow<'_, [u8]>> {
    Orthography::default().words(text).map(|word| word.folded())
}

fn count_words(path: &Path, context: &Context) -> Result<Text> {
    let (lines, mut words) = (read_lines(path, context)?, Counts::new());
    for (number, line) in lines.iter().enumerate() {
        context.poll()?;
        let document = (number % MAX_TOPICS) as u16;
        for token in tokens(line) {
            let row = words.entry(token.into_owned()).or_default();
            match row.binary_search_by_key(&document, |&(document, _)| document) {
                Ok(found) => row[found].1 += 1.0,
                Err(place) => row.insert(place, (document, 1.0)),
            }
        }
    }
    let filled = lines.iter().rposition(|line| !line.trim_ascii().is_empty()).map_or(0, |last| last + 1);
    Ok(Text { words, lines: lines.len(), filled })
}
