//! Noticing a dictionary whose columns are not in the order of its name.

use super::graph::{Graph, Language, Node, Pair};
use crate::Result;
use crate::error::ensure;

/// The most words of each column that are looked at, and the most of a language that they are drawn from.
const SAMPLE: usize = 200;
const SEARCHED: usize = 10_000;
/// Fewer words than this that fit the other way round could be chance.
const MIN_EVIDENCE: usize = 10;
/// They must also be this many times those that fit as given.
const MIN_RATIO: usize = 4;

impl Graph {
    /// Fails if a dictionary's words are far more often in the others when its languages are exchanged.
    /// It would join next to nothing, and leave only the words that are spelt alike.
    pub(super) fn check_columns(&self) -> Result<()> {
        let counted = self.pairs().iter().map(|&pair| (pair, self.known_elsewhere(pair)));
        // A swapped dictionary makes its neighbours look a little swapped too, so only the worst is named.
        let suspects =
            counted.filter(|&(_, [given, swapped])| swapped >= MIN_EVIDENCE.max(MIN_RATIO * given));
        let worst = suspects.max_by_key(|&(_, [_, swapped])| swapped).map(|(pair, _)| self.pair_name(pair));
        ensure!(
            worst.is_none(),
            "the columns of the {} dictionary look swapped; a file's name must give its languages in the order \
             of its columns",
            worst.unwrap_or_default()
        );
        Ok(())
    }

    /// How many of a sample of the dictionary's words another dictionary has in their own language, and
    /// how many in the opposite one.
    fn known_elsewhere(&self, pair: Pair) -> [usize; 2] {
        let is_known = |language: Language, node: Node| {
            let mut others = self.find(language, self.word(node)).flat_map(|node| self.neighbors(node));
            others.any(|&other| !pair.contains(&self.language(other)))
        };
        let mut counts = [0; 2];
        for [own, opposite] in [pair, [pair[1], pair[0]]] {
            let is_listed =
                |&node: &Node| self.neighbors(node).iter().any(|&other| self.language(other) == opposite);
            let nodes = self.nodes(own);
            let listed: Vec<Node> =
                nodes.clone().step_by(nodes.len() / SEARCHED + 1).filter(is_listed).collect();
            for &node in listed.iter().step_by(listed.len() / SAMPLE + 1) {
                counts[0] += usize::from(is_known(own, node));
                counts[1] += usize::from(is_known(opposite, node));
            }
        }
        counts
    }
}
