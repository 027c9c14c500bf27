//! Evidence from an alignment.
//!
//! Vectors exist only for the pair asked for, which must not be trained on. So their worth is
//! learnt from the graph's own verdicts on that pair, and a poor alignment changes little.

use super::{add_unjoined, oriented};
use crate::algebra::{Matrix, logit, sigmoid};
use crate::infer::graph::Node;
use crate::infer::task::{Proposal, Task};
use crate::learners::{Linear, Loss};
use crate::similarity::{Codes, Operand, Precision, Ranking, csls, nearest_both};
use crate::{Context, Result, Space, Translator};

/// The least confidence with which the graph counts as having translated a word.
const SETTLED: f32 = 0.5;
/// The fewest pairs of settled words from which the vectors' worth is learnt.
const MIN_EXAMPLES: usize = 100;
/// What one kind of evidence counts for beside the other: they overlap, and neither is complete.
const DISCOUNT: f32 = 0.5;

/// The words of one language that have a vector.
struct Words {
    first: Node,
    /// For each node of the language, its place in `vectors`.
    places: Vec<Option<usize>>,
    /// For each place, the nodes that have its vector.
    nodes: Vec<Vec<Node>>,
    vectors: Matrix,
}

impl Words {
    fn new(task: &Task, side: usize, space: &Space) -> Result<Self> {
        let all = task.nodes(side);
        let row = |node| Some((space.words().find(task.graph.word(node))?, node));
        let mut found: Vec<(usize, Node)> =
            all.clone().filter(|&node| task.knows(node)).filter_map(row).collect();
        found.sort_unstable();
        let (mut places, mut rows, mut nodes) = (vec![None; all.len()], Vec::new(), Vec::new());
        for group in found.chunk_by(|a, b| a.0 == b.0) {
            group.iter().for_each(|&(_, node)| places[(node - all.start) as usize] = Some(rows.len()));
            nodes.push(group.iter().map(|&(_, node)| node).collect());
            rows.push(group[0].0);
        }
        Ok(Self { first: all.start, places, nodes, vectors: space.gather(&rows)? })
    }

    fn place(&self, node: Node) -> Option<usize> {
        self.places[(node - self.first) as usize]
    }
}

/// CSLS between the two languages' words.
struct Similarities<'a> {
    operands: [Operand<'a>; 2],
    neighbors: [Ranking; 2],
    penalties: [Vec<f32>; 2],
    /// Each word's highest CSLS.
    best: [Vec<f32>; 2],
}

impl<'a> Similarities<'a> {
    fn new(operands: [Operand<'a>; 2], context: &Context) -> Result<Self> {
        let neighbors = nearest_both(operands, csls::NEIGHBORHOOD, Precision::Exact, context)?;
        let penalties = neighbors.each_ref().map(|ranking| csls::penalties_from(ranking, csls::NEIGHBORHOOD));
        let best = operands.map(|operand| vec![f32::MIN; operand.rows()]);
        let mut this = Self { operands, neighbors, penalties, best };
        for places in this.near_pairs().collect::<Vec<_>>() {
            let [_, csls] = this.between(places);
            (0..2).for_each(|side| this.best[side][places[side]] = this.best[side][places[side]].max(csls));
        }
        Ok(this)
    }

    /// The pairs in which either word is among the other's nearest.
    fn near_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..2).flat_map(|side| {
            self.neighbors[side].iter().enumerate().flat_map(move |(own, matches)| {
                matches.iter().map(move |found| oriented(side, own, found.row as usize))
            })
        })
    }

    /// The cosine and the CSLS.
    fn between(&self, [source, target]: [usize; 2]) -> [f32; 2] {
        let cosine = self.operands[0].similarity(source, &self.operands[1], target);
        [cosine, cosine - self.penalties[0][source] - self.penalties[1][target]]
    }

    /// Those two, and how far the pair is behind each word's best.
    fn features(&self, places: [usize; 2]) -> [f32; 4] {
        let [cosine, csls] = self.between(places);
        let [source, target] = [0, 1].map(|side| (self.best[side][places[side]] - csls).max(0.0).sqrt());
        [cosine, csls, source, target]
    }
}

/// Revises the confidences, and adds the near neighbours that no path reaches.
pub(super) fn revise(
    task: &Task,
    translator: Translator,
    proposals: &mut Vec<Proposal>,
    context: &Context,
) -> Result<()> {
    let graph = task.graph;
    context.report("comparing vectors", 0, 0)?;
    let words = [Words::new(task, 0, translator.from())?, Words::new(task, 1, translator.to())?];
    let codes =
        [Codes::encode(words[0].vectors.view(), context)?, Codes::encode(words[1].vectors.view(), context)?];
    let similarities = Similarities::new(
        [0, 1].map(|side| Operand::new(words[side].vectors.view(), &codes[side]).unit()),
        context,
    )?;

    let mut certainty = vec![0.0_f32; graph.node_count()];
    for Proposal { nodes, confidence } in proposals.iter() {
        nodes.iter().for_each(|&node| certainty[node as usize] = confidence.max(certainty[node as usize]));
    }
    let near =
        similarities.near_pairs().map(|places| [0, 1].map(|side| &words[side].nodes[places[side]][..]));
    add_unjoined(task, near, proposals);

    let features = |[source, target]: [Node; 2]| {
        Some(similarities.features([words[0].place(source)?, words[1].place(target)?]))
    };
    let settled = proposals
        .iter()
        .filter(|proposal| proposal.nodes.iter().all(|&node| certainty[node as usize] >= SETTLED));
    let examples: Vec<_> =
        settled.filter_map(|proposal| Some((features(proposal.nodes)?, proposal.confidence))).collect();
    if examples.len() < MIN_EXAMPLES {
        context.note("the alignment is not used: too few words that the dictionaries join have vectors");
        proposals.retain(|proposal| proposal.confidence > 0.0);
        return Ok(());
    }
    let model = Linear::fit(&examples, Loss::Logistic)?;
    let base = logit(examples.iter().map(|(_, label)| label).sum::<f32>() / examples.len() as f32);
    for Proposal { nodes, confidence } in proposals {
        let Some(opinion) = features(*nodes).map(|features| model.predict(&features)) else { continue };
        let together = sigmoid(logit(*confidence) + DISCOUNT * (opinion - base));
        // Where the graph has no translation for either word, its silence is no evidence.
        let alone =
            sigmoid(opinion) * (1.0 - DISCOUNT * certainty[nodes[0] as usize] * certainty[nodes[1] as usize]);
        *confidence = together.max(alone);
    }
    Ok(())
}
