//! Training without gold data: a dictionary of the graph is hidden, inferred and used as the answer.

use super::graph::{Node, Pair};
use super::task::{Task, into_language};
use crate::{Context, Result};

/// A dictionary teaches only if at least this many of its rows can be found through a pivot.
const MIN_SUPPORTED_ROWS: usize = 50;

/// The dictionaries that can be trained on, best first.
///
/// Those that share a language with the task come first, because their words are as ambiguous and
/// as well covered as its own. The two languages take turns.
pub(super) fn teachers(task: &Task, context: &Context) -> Result<Vec<Pair>> {
    let pairs: Vec<Pair> = task.dictionaries().collect();
    let support = context.map(pairs.len(), |index| supported_rows(task, pairs[index]))?;
    let mut usable: Vec<(Pair, usize)> =
        pairs.into_iter().zip(support).filter(|&(_, rows)| rows >= MIN_SUPPORTED_ROWS).collect();
    usable.sort_by_key(|&(_, rows)| std::cmp::Reverse(rows));
    let mut turns = [0; 2];
    let mut ranked: Vec<(usize, Pair)> = (usable.into_iter())
        .map(|(pair, _)| {
            let side = task.pair.iter().position(|language| pair.contains(language));
            let turn = side.map_or(usize::MAX, |side| {
                turns[side] += 1;
                turns[side]
            });
            (turn, pair)
        })
        .collect();
    ranked.sort_by_key(|&(turn, _)| turn);
    Ok(ranked.into_iter().map(|(_, pair)| pair).collect())
}

/// The rows of a dictionary whose words also share a translation.
fn supported_rows(task: &Task, [from, to]: Pair) -> usize {
    let rows_of = |source: Node| {
        let links = task.onward(source);
        let is_shared = |node| links.binary_search_by_key(&node, |link| link.node).is_ok();
        let targets = into_language(links, to).iter();
        targets.filter(|target| task.onward(target.node).iter().any(|link| is_shared(link.node))).count()
    };
    task.graph.nodes(from).map(rows_of).sum()
}

/// What a lesson's hidden dictionary says about pairs of words.
pub(super) struct Answers<'t> {
    lesson: &'t Task<'t>,
    /// For each node, how many of its translations the other dictionaries know.
    counts: Vec<u8>,
}

impl<'t> Answers<'t> {
    pub fn new(lesson: &'t Task) -> Self {
        let mut counts = vec![0; lesson.graph.node_count()];
        for side in 0..2 {
            for node in lesson.nodes(side).filter(|&node| lesson.knows(node)) {
                counts[node as usize] = listed(lesson, side, node).count().try_into().unwrap_or(u8::MAX);
            }
        }
        Self { lesson, counts }
    }

    /// Whether the pair is a translation; `None` if the dictionary lacks either word and so cannot say.
    pub fn judge(&self, nodes: [Node; 2]) -> Option<bool> {
        let is_listed = || self.lesson.graph.neighbors(nodes[0]).binary_search(&nodes[1]).is_ok();
        nodes.iter().all(|&node| self.counts[node as usize] > 0).then(is_listed)
    }

    /// Like [`judge`](Self::judge), but also a no for a word whose listed translations the graph lacks.
    pub fn judge_strictly(&self, nodes: [Node; 2]) -> Option<bool> {
        let (graph, pair) = (self.lesson.graph, self.lesson.pair);
        let is_stranded = |side: usize| {
            let mut languages = graph.neighbors(nodes[side]).iter().map(|&other| graph.language(other));
            self.counts[nodes[side] as usize] == 0 && languages.any(|language| language == pair[1 - side])
        };
        self.judge(nodes).or_else(|| (0..2).any(is_stranded).then_some(false))
    }

    /// Whether both words are in entries that go beyond one word and its one translation.
    pub fn is_thorough(&self, nodes: [Node; 2]) -> bool {
        let has_several = |node: Node| self.counts[node as usize] > 1;
        (0..2).all(|side| has_several(nodes[side]) || listed(self.lesson, side, nodes[side]).any(has_several))
    }
}

/// A node's translations in the hidden dictionary, as far as the others know them.
fn listed(lesson: &Task, side: usize, node: Node) -> impl Iterator<Item = Node> {
    let (graph, language) = (lesson.graph, lesson.pair[1 - side]);
    graph
        .neighbors(node)
        .iter()
        .copied()
        .filter(move |&other| graph.language(other) == language && lesson.knows(other))
}
