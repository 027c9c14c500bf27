//! Counting and weighing the short paths from a word, at a cost that has a fixed bound.
//!
//! Paths are never listed. Those that reach the same node in the same number of steps are merged,
//! hubs are not entered, and each step goes on from a limited number of nodes.

use super::graph::{Language, Node};
use super::task::{Link, Task, into_language};

/// The most edges in a path.
pub(super) const MAX_LENGTH: usize = 4;
/// The most nodes from which a step goes on: those most likely to be reached.
const BEAM: usize = 64;

/// The paths of one length between two nodes.
#[derive(Clone, Copy, Default)]
pub(super) struct Flow {
    pub paths: f32,
    /// The sum of the paths' probabilities, if each step picks evenly among a word's translations.
    pub forward: f32,
    /// The same from the other end.
    pub backward: f32,
}

impl Flow {
    const START: Self = Self { paths: 1.0, forward: 1.0, backward: 1.0 };

    fn along(self, link: &Link) -> Self {
        Self {
            forward: self.forward / f32::from(link.choices),
            backward: self.backward / f32::from(link.choices_back),
            ..self
        }
    }

    fn add(&mut self, other: Self) {
        self.paths += other.paths;
        self.forward += other.forward;
        self.backward += other.backward;
    }
}

/// The paths of two, three and four edges between two nodes.
///
/// Up to three edges they are simple paths. One of four edges may visit a node twice.
pub(super) type Flows = [Flow; MAX_LENGTH - 1];

/// Scratch space for walks.
#[derive(Default)]
pub(super) struct Walker {
    frontier: Vec<(Node, Flow)>,
    next: Vec<(Node, Flow)>,
    arrivals: Vec<(Node, usize, Flow)>,
}

impl Walker {
    /// The nodes of the target language within `length` edges of `source`, in order.
    pub fn targets(
        &mut self,
        task: &Task,
        source: Node,
        length: usize,
    ) -> impl Iterator<Item = (Node, Flows)> {
        self.start(task, source);
        self.arrivals.clear();
        for edges in 2..=length {
            self.arrive(task, task.pair[1], edges);
            if edges < length {
                self.step(task, source);
            }
        }
        self.arrivals.sort_unstable_by_key(|arrival| arrival.0);
        self.arrivals.chunk_by(|a, b| a.0 == b.0).map(|arrivals| {
            let mut flows = Flows::default();
            arrivals.iter().for_each(|&(_, edges, flow)| flows[edges - 2].add(flow));
            (arrivals[0].0, flows)
        })
    }

    /// The number of other nodes, of any language, within `length` edges of `source`.
    pub fn reachable(&mut self, task: &Task, source: Node, length: usize) -> usize {
        self.start(task, source);
        let mut nodes: Vec<Node> = task.links(source).iter().map(|link| link.node).collect();
        for _ in 2..=length {
            self.step(task, source);
            nodes.extend(self.next.iter().map(|&(node, _)| node));
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes.len()
    }

    fn start(&mut self, task: &Task, source: Node) {
        self.next.clear();
        self.next.extend(task.links(source).iter().map(|link| (link.node, Flow::START.along(link))));
        self.narrow();
    }

    fn arrive(&mut self, task: &Task, language: Language, edges: usize) {
        for &(node, flow) in &self.frontier {
            let links = into_language(task.onward(node), language);
            self.arrivals.extend(links.iter().map(|link| (link.node, edges, flow.along(link))));
        }
    }

    fn step(&mut self, task: &Task, source: Node) {
        self.next.clear();
        for &(node, flow) in &self.frontier {
            let links = task.onward(node).iter().filter(|link| link.node != source);
            self.next.extend(links.map(|link| (link.node, flow.along(link))));
        }
        self.next.sort_unstable_by_key(|&(node, _)| node);
        self.next.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1.add(later.1);
            }
            same
        });
        self.narrow();
    }

    fn narrow(&mut self) {
        self.frontier.clone_from(&self.next);
        if self.frontier.len() > BEAM {
            let weight = |&(_, flow): &(Node, Flow)| flow.forward * flow.backward;
            self.frontier
                .select_nth_unstable_by(BEAM, |a, b| weight(b).total_cmp(&weight(a)).then(a.0.cmp(&b.0)));
            self.frontier.truncate(BEAM);
        }
    }
}
