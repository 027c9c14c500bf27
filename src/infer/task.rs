//! One language pair to infer, and the graph as it looks without the dictionaries that are hidden.

use std::collections::BTreeSet;
use std::ops::Range;

use super::graph::{Graph, Language, Node, Pair};
use crate::error::ensure;
use crate::{Context, Result};

/// A word with more translations than this is a hub, and no path goes through it.
///
/// Such a word says next to nothing about any two of its translations, yet joins all of them.
pub const MAX_DEGREE: usize = 256;
const NODES_PER_BLOCK: usize = 512;

/// An edge, seen from one end.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub node: Node,
    pub language: Language,
    /// How many translations this end has in the other's language, up to `u8::MAX`.
    pub choices: u8,
    /// How many translations the other end has in this one's language, likewise.
    pub choices_back: u8,
}

/// A source and a target node with a confidence.
#[derive(Clone, Copy)]
pub(super) struct Proposal {
    pub nodes: [Node; 2],
    pub confidence: f32,
}

pub(super) struct Task<'g> {
    pub graph: &'g Graph,
    pub pair: Pair,
    /// The pair that the user asked for, which is another if this task is a lesson.
    pub asked: Pair,
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl<'g> Task<'g> {
    /// The pair's own dictionary is always hidden.
    pub fn new(graph: &'g Graph, pair: Pair) -> Self {
        Self::hiding(graph, pair, pair)
    }

    /// A task to train on: another pair, with both its dictionary and this task's hidden.
    pub fn lesson(&self, pair: Pair) -> Self {
        Self::hiding(self.graph, pair, self.asked)
    }

    fn hiding(graph: &'g Graph, pair: Pair, asked: Pair) -> Self {
        let mut starts = Vec::with_capacity(graph.node_count() + 1);
        let mut links = Vec::with_capacity(graph.edge_count() * 2);
        for node in 0..graph.node_count() as Node {
            starts.push(links.len());
            for group in graph.neighbors(node).chunk_by(|&a, &b| graph.language(a) == graph.language(b)) {
                let (language, choices) =
                    (graph.language(group[0]), group.len().try_into().unwrap_or(u8::MAX));
                if !is_among([graph.language(node), language], [pair, asked]) {
                    links.extend(group.iter().map(|&node| Link { node, language, choices, choices_back: 0 }));
                }
            }
        }
        starts.push(links.len());
        // Lists are sorted, so the links that lead to a node come in the order of its own.
        let mut next = starts.clone();
        for index in 0..links.len() {
            let twin = &mut next[links[index].node as usize];
            links[*twin].choices_back = links[index].choices;
            *twin += 1;
        }
        Self { graph, pair, asked, starts, links }
    }

    /// A node's translations, sorted by node and so grouped by language.
    pub fn links(&self, node: Node) -> &[Link] {
        &self.links[self.starts[node as usize]..self.starts[node as usize + 1]]
    }

    /// The links by which a path may go on from `node`: none if it is a hub.
    pub fn onward(&self, node: Node) -> &[Link] {
        let links = self.links(node);
        if links.len() > MAX_DEGREE { &[] } else { links }
    }

    /// Whether a dictionary that is not hidden has the node.
    pub fn knows(&self, node: Node) -> bool {
        !self.links(node).is_empty()
    }

    /// All nodes of the source (0) or target (1) language.
    pub fn nodes(&self, side: usize) -> Range<Node> {
        self.graph.nodes(self.pair[side])
    }

    /// The dictionaries that are not hidden.
    pub fn dictionaries(&self) -> impl Iterator<Item = Pair> {
        self.graph.pairs().iter().copied().filter(|&pair| !is_among(pair, [self.pair, self.asked]))
    }

    /// Fails unless dictionaries lead from the source language to the target language. Without that,
    /// only words that are spelt alike would be proposed.
    pub fn check_chain(&self) -> Result<()> {
        let (mut reached, mut count) = (BTreeSet::from([self.pair[0]]), 0);
        while count < reached.len() {
            count = reached.len();
            for pair in self.dictionaries() {
                if pair.iter().any(|language| reached.contains(language)) {
                    reached.extend(pair);
                }
            }
        }
        let [from, to] = self.pair.map(|language| self.graph.tag(language));
        ensure!(
            reached.contains(&self.pair[1]),
            "no chain of dictionaries leads from {from} to {to}; add one between {to} and one of {}, or check \
             the languages in the files' names",
            reached.iter().map(|&language| self.graph.tag(language)).collect::<Vec<_>>().join(", ")
        );
        Ok(())
    }

    /// Lets `work` add results for each known node of one side, and returns them in node order.
    /// Its second argument is scratch space.
    pub fn collect<T: Send, S: Default>(
        &self,
        side: usize,
        context: &Context,
        work: impl Fn(Node, &mut S, &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>> {
        let nodes = self.nodes(side);
        let blocks = context.map(nodes.len().div_ceil(NODES_PER_BLOCK), |block| {
            let (mut scratch, mut results) = (S::default(), Vec::new());
            let nodes = nodes.clone().skip(block * NODES_PER_BLOCK).take(NODES_PER_BLOCK);
            nodes.filter(|&node| self.knows(node)).for_each(|node| work(node, &mut scratch, &mut results));
            results
        })?;
        let mut results = Vec::with_capacity(blocks.iter().map(Vec::len).sum());
        blocks.into_iter().for_each(|block| results.extend(block));
        Ok(results)
    }
}

fn is_among([a, b]: Pair, pairs: [Pair; 2]) -> bool {
    pairs.contains(&[a, b]) || pairs.contains(&[b, a])
}

/// The part of a node's links that leads into one language.
pub(super) fn into_language(links: &[Link], language: Language) -> &[Link] {
    let rest = &links[links.partition_point(|link| link.language < language)..];
    &rest[..rest.partition_point(|link| link.language == language)]
}
