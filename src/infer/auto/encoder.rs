//! Evidence from a pretrained encoder.
//!
//! The graph's own lessons would need every language encoded. So a small network with built-in weights corrects
//! the graph's log-odds, as far as the encoder passes a trial on the graph's surest pairs.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::{add_unjoined, oriented};
use crate::algebra::{logit, sigmoid};
use crate::encoder::{MOST_WORDS, are_unlike, typical_ends};
use crate::infer::Pos;
use crate::infer::graph::Node;
use crate::infer::task::{Proposal, Task};
use crate::learners::Perceptron;
use crate::similarity::Match;
use crate::{Context, Encoder, Result};

/// The nearest words that are kept of each, and those of them that become candidates.
const LISTED: usize = 31;
const PROPOSED: usize = 6;
/// How far below the end of both lists a pair that they lack is taken to lie, in typical ranges of a list.
const BEYOND: f32 = 0.2;
/// The confidence that stands for a pair which the graph does not join.
const LEAST: f32 = 0.001;
/// The least confidence of the pairs in the trial.
const SURE: f32 = 0.5;
/// `benches/fit_infer.py` fits `encoder.json` to these. Each measure of a word gives its lesser and greater value.
const FEATURES: [&str; 10] = [
    "graph",
    "unjoined",
    "gap_least",
    "gap_most",
    "log_place_least",
    "log_place_most",
    "height_least",
    "height_most",
    "certainty_least",
    "certainty_most",
];

/// The words of one language that are encoded. Names are not: their spelling says more.
struct Words<'g> {
    texts: Vec<&'g [u8]>,
    /// For each word, a node for each of its parts of speech.
    nodes: Vec<Vec<Node>>,
    rows: HashMap<Node, usize>,
}

impl<'g> Words<'g> {
    fn new(task: &Task<'g>, side: usize) -> Self {
        let graph = task.graph;
        let is_wanted = |&node: &Node| task.knows(node) && graph.pos(node) != Pos::ProperNoun;
        let all: Vec<Node> = task.nodes(side).filter(is_wanted).collect();
        let mut nodes: Vec<Vec<Node>> =
            all.chunk_by(|&a, &b| graph.word(a) == graph.word(b)).map(<[Node]>::to_vec).collect();
        // A common word has more translations.
        nodes.sort_by_cached_key(|nodes| {
            Reverse(nodes.iter().map(|&node| task.links(node).len()).sum::<usize>())
        });
        nodes.truncate(MOST_WORDS);
        let rows =
            nodes.iter().enumerate().flat_map(|(row, nodes)| nodes.iter().map(move |&node| (node, row)));
        let rows = rows.collect();
        Self { texts: nodes.iter().map(|nodes| graph.word(nodes[0]).as_bytes()).collect(), nodes, rows }
    }
}

/// Revises the confidences, and adds the near words that no path reaches.
pub(super) fn revise(
    task: &Task,
    encoder: &Encoder,
    proposals: &mut Vec<Proposal>,
    context: &Context,
) -> Result<()> {
    let (graph, words) = (task.graph, [0, 1].map(|side| Words::new(task, side)));
    let rows_of =
        |[source, target]: [Node; 2]| Some([*words[0].rows.get(&source)?, *words[1].rows.get(&target)?]);
    let mut certainties = words.each_ref().map(|words| vec![0.0_f32; words.texts.len()]);
    let mut sure = Vec::new();
    for &Proposal { nodes, confidence } in proposals.iter() {
        let Some(rows) = rows_of(nodes) else { continue };
        let texts = [0, 1].map(|side| words[side].texts[rows[side]]);
        if confidence >= SURE && (0..2).all(|side| certainties[side][rows[side]] < SURE) && are_unlike(texts)
        {
            sure.push(texts);
        }
        (0..2).for_each(|side| certainties[side][rows[side]] = confidence.max(certainties[side][rows[side]]));
    }
    let trial = encoder.trial(&sure, context)?;
    context.note(encoder.describe(&trial));
    if !trial.is_passed() {
        return Ok(());
    }

    let nearest = encoder.nearest([&words[0].texts, &words[1].texts], LISTED, context)?;
    let mut near = Vec::new();
    for (side, lists) in nearest.iter().enumerate() {
        for (own, list) in lists.iter().enumerate() {
            let others = list.iter().take(PROPOSED).map(|found| found.row as usize);
            near.extend(others.map(|other| oriented(side, own, other)));
        }
    }
    add_unjoined(
        task,
        near.iter().map(|rows| [0, 1].map(|side| &words[side].nodes[rows[side]][..])),
        proposals,
    );

    let weights =
        serde_json::from_str(include_str!("encoder.json")).expect("the built-in weights are well formed");
    let (network, [_, range]) =
        (Perceptron::new(&weights, &FEATURES.map(String::from)), typical_ends(&nearest));
    for Proposal { nodes, confidence } in proposals {
        let Some(rows) = rows_of(*nodes) else { continue };
        let lists = [0, 1].map(|side| &nearest[side][rows[side]][..]);
        // Every encoder likes a copy, so that is left to the graph.
        let is_copy = graph.word(nodes[0]).to_lowercase() == graph.word(nodes[1]).to_lowercase();
        if !is_copy && lists.iter().all(|list| !list.is_empty()) {
            let mut features =
                vec![logit(confidence.clamp(LEAST, 1.0 - LEAST)), f32::from(*confidence < LEAST)];
            let certainty = [0, 1].map(|side| certainties[side][rows[side]]);
            let measures = measure(lists, rows, range).into_iter().chain([certainty]);
            features.extend(measures.flat_map(|[a, b]| [a.min(b), a.max(b)]));
            *confidence = sigmoid(features[0] + trial.weight() * network.apply(&features));
        }
    }
    Ok(())
}

/// For both words of a pair: how far it is behind the word's nearest, its place, and its height over the last.
fn measure(lists: [&[Match]; 2], rows: [usize; 2], range: f32) -> [[f32; 2]; 3] {
    let places = [0, 1].map(|side| lists[side].iter().position(|found| found.row as usize == rows[1 - side]));
    let lasts = lists.map(|list| list[list.len() - 1].score);
    let listed = (0..2).find_map(|side| Some(lists[side][places[side]?].score));
    let cosine = listed.unwrap_or(lasts[0].min(lasts[1]) - BEYOND * range);
    [
        lists.map(|list| (list[0].score - cosine) / range),
        places.map(|place| (place.unwrap_or(LISTED) as f32).ln_1p()),
        lasts.map(|last| (cosine - last) / range),
    ]
}
