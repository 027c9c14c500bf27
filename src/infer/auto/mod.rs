//! The default method: a model of the chance that a pair is right, trained on the graph's own dictionaries.

mod candidates;
mod encoder;
mod evidence;
mod vectors;

use candidates::{Candidate, Spellings};
use evidence::{Evidence, FEATURES};

use super::Options;
use super::embedding::source_side;
use super::graph::Node;
use super::lesson::{Answers, teachers};
use super::task::{Proposal, Task};
use crate::algebra::sigmoid;
use crate::learners::{Example, Forest};
use crate::{Context, Result};

/// The most dictionaries that are hidden in turn.
const MAX_LESSONS: usize = 4;
/// The examples with a path that one of them should give at least, and at most.
const MIN_EXAMPLES: usize = 3_000;
const MAX_EXAMPLES: usize = 24_000;
const MAX_PATHLESS_EXAMPLES: usize = MAX_EXAMPLES / 2;
const CANDIDATES_PER_BLOCK: usize = 1024;
/// Pairs that are less likely than this are left out.
pub(super) const MIN_CONFIDENCE: f32 = 0.05;

/// Every candidate with its probability, sorted by source and target.
pub(super) fn propose(task: &Task, options: &Options, context: &Context) -> Result<Vec<Proposal>> {
    let tags = task.pair.map(|language| task.graph.tag(language));
    let aligned = options.alignment.as_ref();
    let translator = aligned
        .map(|model| source_side(task.graph, tags, model).map(|side| model.translator(side)))
        .transpose()?;
    let mut proposals = from_graph(task, context)?;
    if let Some(translator) = translator {
        vectors::revise(task, translator, &mut proposals, context)?;
    }
    if let Some(encoder) = &options.encoder {
        encoder::revise(task, encoder, &mut proposals, context)?;
    }
    Ok(proposals)
}

/// The source and the target, given a word of `side` and one of the other side.
fn oriented<T>(side: usize, own: T, other: T) -> [T; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}

/// Adds the pairs of `near` words that the graph did not propose, with a confidence of 0. A word is given as its
/// nodes, one for each part of speech.
fn add_unjoined<'n>(task: &Task, near: impl Iterator<Item = [&'n [Node]; 2]>, proposals: &mut Vec<Proposal>) {
    for [sources, targets] in near {
        let pairs = sources.iter().flat_map(|&source| targets.iter().map(move |&target| [source, target]));
        let alike = pairs.filter(|&[source, target]| task.graph.pos(source) == task.graph.pos(target));
        proposals.extend(alike.map(|nodes| Proposal { nodes, confidence: 0.0 }));
    }
    // The sort is stable, so a pair that the graph proposed keeps its confidence.
    proposals.sort_by_key(|proposal| proposal.nodes);
    proposals.dedup_by_key(|proposal| proposal.nodes);
}

fn from_graph(task: &Task, context: &Context) -> Result<Vec<Proposal>> {
    let spellings = Spellings::new(task.graph, context)?;
    let examples = examples(task, &spellings, context)?;
    context.report("training", 0, 0)?;
    let forest = Forest::fit(&examples, context)?;
    drop(examples);
    context.report("inferring", 0, 0)?;
    let candidates = candidates::find(task, &spellings, context)?;
    let evidence = Evidence::new(task, &spellings, &candidates);
    in_blocks(&candidates, context, |candidate| {
        let (features, prior) = evidence.weigh(candidate);
        Proposal { nodes: candidate.nodes, confidence: sigmoid(prior + forest.correction(&features)) }
    })
}

fn examples(task: &Task, spellings: &Spellings, context: &Context) -> Result<Vec<Example<FEATURES>>> {
    let mut teachers = teachers(task, context)?;
    teachers.truncate(MAX_LESSONS);
    let names: Vec<String> = teachers.iter().map(|&pair| task.graph.pair_name(pair)).collect();
    context.note(match &names[..] {
        [] => "using the built-in weights; with more dictionaries, they would be fitted to these languages"
            .into(),
        names => format!("training on {}", names.join(", ")),
    });
    let mut examples = Vec::new();
    for (done, &pair) in teachers.iter().enumerate() {
        context.report("hiding dictionaries", done, teachers.len())?;
        let lesson = task.lesson(pair);
        let candidates = candidates::find(&lesson, spellings, context)?;
        let evidence = Evidence::new(&lesson, spellings, &candidates);
        let sample = sample(&candidates, &Answers::new(&lesson));
        examples.extend(in_blocks(&sample, context, |&(candidate, is_translation)| {
            let (features, prior) = evidence.weigh(candidate);
            Example { features, prior, is_translation }
        })?);
    }
    Ok(examples)
}

/// The candidates to learn from, and whether each is a translation.
fn sample<'c>(candidates: &'c [Candidate], answers: &Answers) -> Vec<(&'c Candidate, bool)> {
    let (mut thorough, mut terse, mut alike) = (Vec::new(), Vec::new(), Vec::new());
    for candidate in candidates {
        let nodes = candidate.nodes;
        if !candidate.has_path() {
            // Judged only where both words are listed, words whose translation the graph lacks would
            // never be seen, and anything spelt like them would pass.
            alike.extend(answers.judge_strictly(nodes).map(|answer| (candidate, answer)));
        } else if let Some(answer) = answers.judge(nodes) {
            if answers.is_thorough(nodes) { &mut thorough } else { &mut terse }.push((candidate, answer));
        }
    }
    // Many entries give one translation where several are right. That they lack a pair says little,
    // so they only make up for a shortage of fuller ones.
    let shortage = MIN_EXAMPLES.saturating_sub(thorough.len());
    spread(&thorough, MAX_EXAMPLES)
        .chain(spread(&terse, shortage))
        .chain(spread(&alike, MAX_PATHLESS_EXAMPLES))
        .collect()
}

/// Up to `most` items at even intervals.
fn spread<T: Copy>(items: &[T], most: usize) -> impl Iterator<Item = T> {
    let count = items.len().min(most);
    (0..count).map(move |index| items[index * items.len() / count])
}

fn in_blocks<T: Sync, U: Send>(
    items: &[T],
    context: &Context,
    work: impl Fn(&T) -> U + Sync,
) -> Result<Vec<U>> {
    let blocks: Vec<&[T]> = items.chunks(CANDIDATES_PER_BLOCK).collect();
    let results = context.map(blocks.len(), |block| blocks[block].iter().map(&work).collect::<Vec<U>>())?;
    Ok(results.into_iter().flatten().collect())
}
