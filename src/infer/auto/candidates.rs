//! The pairs worth judging: those that a short path joins, and those that are spelt alike.

use super::oriented;
use crate::infer::graph::{Graph, Node};
use crate::infer::task::Task;
use crate::infer::walk::{Flows, MAX_LENGTH, Walker};
use crate::text::spelling::Spelling;
use crate::{Context, Result};

/// The most candidates for one source word.
const MAX_CANDIDATES: usize = 24;
/// What a path of two, three and four edges counts for.
const LENGTH_WEIGHTS: [f32; MAX_LENGTH - 1] = [1.0, 0.3, 0.03];
/// How many words on either side of a spelling's place in the alphabet are compared with it.
const WINDOW: usize = 2;
/// A sort key is a part of speech followed by this many letters.
const KEY_LETTERS: u32 = 10;
const LETTER_BITS: u32 = 6;
/// Its bits after the part of speech and three letters, which must agree.
const LOOSE_BITS: u32 = (KEY_LETTERS - 3) * LETTER_BITS;
/// The share of their letters that two words must have in common to be a candidate for that alone.
const MIN_LIKENESS: f32 = 0.65;
/// The same between a word and a translation of the other.
const MIN_LENT_LIKENESS: f32 = 0.8;
/// The most translations of a word whose spellings are used.
pub(super) const MAX_LENDERS: usize = 16;
const NODES_PER_BLOCK: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub nodes: [Node; 2],
    pub flows: Flows,
    /// The shares of their letters and of their consonants that the words have in common.
    pub likeness: [f32; 2],
}

impl Candidate {
    /// The paths' weight from the source (0) or from the target (1).
    pub fn flow(&self, side: usize) -> f32 {
        let weighted = self.flows.iter().zip(LENGTH_WEIGHTS);
        weighted.map(|(flow, weight)| weight * [flow.forward, flow.backward][side]).sum()
    }

    pub fn has_path(&self) -> bool {
        self.flows.iter().any(|flow| flow.paths > 0.0)
    }

    pub fn path_strength(&self) -> f32 {
        (self.flow(0) * self.flow(1)).sqrt()
    }

    /// A rough merit, by which candidates are cut and compared with their rivals.
    pub fn strength(&self) -> f32 {
        let likeness = self.likeness[0].powi(4);
        (self.path_strength() + 0.1 * likeness) * (1.0 + 2.0 * likeness)
    }
}

/// The spelling of every node.
pub(super) struct Spellings(Vec<Spelling>);

impl Spellings {
    pub fn new(graph: &Graph, context: &Context) -> Result<Self> {
        let mut spellings = vec![Spelling::default(); graph.node_count()];
        context.for_each(spellings.chunks_mut(NODES_PER_BLOCK).enumerate(), |(block, spellings)| {
            let nodes = (block * NODES_PER_BLOCK) as Node..;
            nodes.zip(spellings).for_each(|(node, slot)| *slot = Spelling::of(graph.word(node).as_bytes()));
        })?;
        Ok(Self(spellings))
    }

    pub fn of(&self, node: Node) -> &Spelling {
        &self.0[node as usize]
    }
}

/// The candidates, sorted by source and target.
pub(super) fn find(task: &Task, spellings: &Spellings, context: &Context) -> Result<Vec<Candidate>> {
    let mut alike = look_alikes(task, 0, spellings, context)?;
    alike.extend(look_alikes(task, 1, spellings, context)?);
    alike.sort_unstable();
    alike.dedup();
    task.collect(0, context, |source, (walker, found): &mut (Walker, Vec<Candidate>), candidates| {
        let candidate = |(target, flows)| Candidate { nodes: [source, target], flows, likeness: [0.0; 2] };
        found.clear();
        found.extend(walker.targets(task, source, MAX_LENGTH).map(candidate));
        let own = alike[alike.partition_point(|nodes| nodes[0] < source)..].iter();
        found.extend(
            own.take_while(|nodes| nodes[0] == source).map(|nodes| candidate((nodes[1], Flows::default()))),
        );
        // The sort is stable, so a pair that was found both ways keeps its paths.
        found.sort_by_key(|candidate| candidate.nodes);
        found.dedup_by_key(|candidate| candidate.nodes);
        if found.is_empty() {
            return;
        }
        let comparator = spellings.of(source).comparator();
        found
            .iter_mut()
            .for_each(|found| found.likeness = comparator.similarities(spellings.of(found.nodes[1])));
        if found.len() > MAX_CANDIDATES {
            found.sort_by_cached_key(|candidate| std::cmp::Reverse(candidate.strength().to_bits()));
            found.truncate(MAX_CANDIDATES);
            found.sort_unstable_by_key(|candidate| candidate.nodes);
        }
        candidates.extend_from_slice(found);
    })
}

/// Ways to sort words so that those spelt alike come together: by their first letters, their last
/// letters and their consonants.
const ORDERS: [fn(&Spelling) -> u64; 3] = [
    |spelling| pack(spelling.roman.iter()),
    |spelling| pack(spelling.roman.iter().rev()),
    |spelling| pack(spelling.skeleton.iter().chain(b"0").chain(&spelling.roman)),
];

/// The first letters as a number that sorts as they do.
fn pack<'a>(letters: impl Iterator<Item = &'a u8>) -> u64 {
    let code = |&letter: &u8| {
        u64::from(if letter.is_ascii_digit() { letter - b'0' + 1 } else { letter - b'a' + 11 })
    };
    letters.zip((0..KEY_LETTERS).rev()).map(|(letter, place)| code(letter) << (LETTER_BITS * place)).sum()
}

/// Pairs each word of one side with the words of the other that are spelt much like it, or
/// like one of its translations.
fn look_alikes(task: &Task, side: usize, spellings: &Spellings, context: &Context) -> Result<Vec<[Node; 2]>> {
    let key = |order: usize, node: Node| {
        (task.graph.pos(node) as u64) << (KEY_LETTERS * LETTER_BITS) | ORDERS[order](spellings.of(node))
    };
    let indexes = context.map(ORDERS.len(), |order| {
        let others = task.nodes(1 - side).filter(|&node| task.knows(node));
        let mut index: Vec<_> = others.map(|node| (key(order, node), node)).collect();
        index.sort_unstable();
        index
    })?;
    task.collect(side, context, |node, near: &mut Vec<Node>, pairs| {
        let lenders = task.links(node).iter().take(MAX_LENDERS).map(|link| (link.node, 1, MIN_LENT_LIKENESS));
        for (lender, orders, least) in lenders.chain([(node, indexes.len(), MIN_LIKENESS)]) {
            near.clear();
            for (order, index) in indexes.iter().enumerate().take(orders) {
                let wanted = key(order, lender);
                let place = index.partition_point(|&(other, _)| other < wanted);
                let window = index[place.saturating_sub(WINDOW)..].iter().take(2 * WINDOW);
                near.extend(
                    window.filter(|(key, _)| (key ^ wanted) >> LOOSE_BITS == 0).map(|&(_, other)| other),
                );
            }
            if !near.is_empty() {
                let comparator = spellings.of(lender).comparator();
                let alike = near.iter().filter(|&&other| comparator.letters(spellings.of(other)) >= least);
                pairs.extend(alike.map(|&other| oriented(side, node, other)));
            }
        }
    })
}
