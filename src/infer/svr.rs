//! The NUIG systems that regress on paths: Graph-SVR, and ONETA-SVR, which adds ONETA's cosine.

use super::graph::{Node, Pair};
use super::lesson::{Answers, teachers};
use super::oneta::Oneta;
use super::task::{Proposal, Task};
use super::walk::Walker;
use crate::error::ensure;
use crate::learners::{Linear, Loss};
use crate::{Context, Error, Result};

/// The paper counts paths "of any length". Up to this one they can be counted without listing them.
const LENGTH: usize = 3;

/// The five path features, and ONETA's cosine or else zero.
type Features = [f32; 6];

/// Trains on the `known` pair, or on the most suitable one, and predicts the task's.
pub(super) fn propose(
    task: &Task,
    known: Option<Pair>,
    oneta: Option<&Oneta>,
    context: &Context,
) -> Result<Vec<Proposal>> {
    let lesson = task.lesson(choose_teacher(task, known, oneta, context)?);
    context.report("training", 0, 0)?;
    let answers = Answers::new(&lesson);
    let described = describe(&lesson, oneta, context)?.into_iter();
    let examples: Vec<_> =
        described.filter_map(|(nodes, features)| Some((features, answers.judge(nodes)?.into()))).collect();
    let name = task.graph.pair_name(lesson.pair);
    ensure!(
        !examples.is_empty(),
        "the other dictionaries join no two words of {name}, so it cannot be trained on"
    );
    context.note(format!("training on {name}"));
    let model = Linear::fit(&examples, Loss::SupportVector)?;
    context.report("inferring", 0, 0)?;
    let predict = |(nodes, features): (_, Features)| Proposal { nodes, confidence: model.predict(&features) };
    Ok(describe(task, oneta, context)?.into_iter().map(predict).collect())
}

fn choose_teacher(
    task: &Task,
    known: Option<Pair>,
    oneta: Option<&Oneta>,
    context: &Context,
) -> Result<Pair> {
    let graph = task.graph;
    // ONETA reads a word of another language as its translations, so it needs a dictionary for those.
    let reaches = |pair: &Pair| {
        let is_read = |side: usize| {
            pair[side] == task.pair[side]
                || (!task.pair.contains(&pair[side]) && graph.has_dictionary([pair[side], task.pair[side]]))
        };
        oneta.is_none() || (is_read(0) && is_read(1))
    };
    let usable = |[a, b]: Pair| [[a, b], [b, a]].into_iter().find(reaches);
    let Some(pair) = known else {
        let remedy =
            "no dictionary can be inferred from the others and trained on; the method auto needs none";
        return teachers(task, context)?
            .into_iter()
            .find_map(usable)
            .ok_or_else(|| Error::Invalid(remedy.into()));
    };
    let name = graph.pair_name(pair);
    ensure!(
        !pair.iter().all(|language| task.pair.contains(language)),
        "{name} is the pair to infer, so it cannot be trained on"
    );
    ensure!(graph.has_dictionary(pair), "there is no {name} dictionary to train on");
    usable(pair).ok_or_else(|| {
        Error::Invalid(format!(
            "no dictionaries lead from {name} to the languages of the parallel text; train on another pair"
        ))
    })
}

/// Every pair that a path joins, with its features.
fn describe(task: &Task, oneta: Option<&Oneta>, context: &Context) -> Result<Vec<([Node; 2], Features)>> {
    let reachable = task.collect(1, context, |target, walker: &mut Walker, counts| {
        counts.push((target, walker.reachable(task, target, LENGTH) as f32));
    })?;
    let mut described = task.collect(0, context, |source, walker: &mut Walker, described| {
        let from_source = walker.reachable(task, source, LENGTH) as f32;
        described.extend(walker.targets(task, source, LENGTH).map(|(target, [two, three, _])| {
            let from_target = reachable[reachable.partition_point(|&(node, _)| node < target)].1;
            let neighbors = task.links(source).len() as f32 * task.links(target).len() as f32;
            let (distance, paths) = (if two.paths > 0.0 { 2.0 } else { 3.0 }, two.paths + three.paths);
            (
                [source, target],
                [distance, paths, two.paths, paths / (from_source * from_target), two.paths / neighbors, 0.0],
            )
        }));
    })?;
    if let Some(oneta) = oneta {
        let pairs: Vec<[Node; 2]> = described.iter().map(|&(nodes, _)| nodes).collect();
        let cosines = oneta.cosines(task, &pairs, context)?;
        described.iter_mut().zip(cosines).for_each(|((_, features), cosine)| features[5] = cosine);
    }
    Ok(described)
}
