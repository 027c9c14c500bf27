//! Pairs that share a translation: one-time inverse consultation, and the closure over all pivots.

use super::graph::{Language, Node};
use super::task::{Proposal, Task, into_language};
use crate::error::ensure;
use crate::{Context, Error, Result};

/// Tanaka and Umemura (1994): the Dice overlap of the two words' translations in one pivot language.
pub(super) fn otic(task: &Task, pivot: Option<&str>, context: &Context) -> Result<Vec<Proposal>> {
    let pivot = choose_pivot(task, pivot, context)?;
    let translations = |node| into_language(task.links(node), pivot);
    task.collect(0, context, |source, targets: &mut Vec<Node>, proposals| {
        let pivots = translations(source);
        targets_through(task, pivots.iter().map(|link| link.node), targets);
        proposals.extend(targets.chunk_by(|a, b| a == b).map(|shared| Proposal {
            nodes: [source, shared[0]],
            confidence: 2.0 * shared.len() as f32 / (pivots.len() + translations(shared[0]).len()) as f32,
        }));
    })
}

/// Confidence 1 for every pair that shares a translation in any language.
pub(super) fn all_pivots(task: &Task, context: &Context) -> Result<Vec<Proposal>> {
    pivots(task)?;
    task.collect(0, context, |source, targets: &mut Vec<Node>, proposals| {
        targets_through(task, task.links(source).iter().map(|link| link.node), targets);
        targets.dedup();
        proposals.extend(targets.iter().map(|&target| Proposal { nodes: [source, target], confidence: 1.0 }));
    })
}

/// Fills `targets` with the target of every path through one of `pivots`, sorted.
fn targets_through(task: &Task, pivots: impl Iterator<Item = Node>, targets: &mut Vec<Node>) {
    targets.clear();
    targets.extend(
        pivots.flat_map(|pivot| into_language(task.onward(pivot), task.pair[1])).map(|link| link.node),
    );
    targets.sort_unstable();
}

/// The languages that have a dictionary with both of the pair; an error if there are none.
fn pivots(task: &Task) -> Result<Vec<Language>> {
    let graph = task.graph;
    let joins = |&pivot: &Language| task.pair.iter().all(|&language| graph.has_dictionary([language, pivot]));
    let pivots: Vec<Language> = (0..graph.languages().len() as Language).filter(joins).collect();
    let [from, to] = task.pair.map(|language| graph.tag(language));
    ensure!(
        !pivots.is_empty(),
        "no language has a dictionary with both {from} and {to}; the method auto follows longer paths"
    );
    Ok(pivots)
}

/// The pivot asked for, or else the one with the most words that are translated both ways.
fn choose_pivot(task: &Task, asked: Option<&str>, context: &Context) -> Result<Language> {
    let (graph, pivots) = (task.graph, pivots(task)?);
    if let Some(tag) = asked {
        let pivot = graph.find_language(tag)?;
        return pivots.contains(&pivot).then_some(pivot).ok_or_else(|| {
            let tags: Vec<&str> = pivots.iter().map(|&pivot| graph.tag(pivot)).collect();
            let pair = graph.pair_name(task.pair);
            Error::Invalid(format!("{tag} is not a pivot for {pair}; choose from {}", tags.join(", ")))
        });
    }
    let joins = |&node: &Node| task.pair.iter().all(|&end| !into_language(task.links(node), end).is_empty());
    let best = pivots.iter().copied().max_by_key(|&pivot| graph.nodes(pivot).filter(joins).count());
    let best = best.unwrap_or(pivots[0]);
    if pivots.len() > 1 {
        context.note(format!("pivoting through {}, which joins the most words", graph.tag(best)));
    }
    Ok(best)
}
