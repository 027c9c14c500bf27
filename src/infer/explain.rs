//! The paths that support a pair.

use serde::Serialize;

use super::Graph;
use super::graph::Node;
use super::task::{Link, Task};
use super::walk::MAX_LENGTH;
use crate::{Error, Result};

/// The most paths that are listed for one length.
const MAX_PATHS: usize = 1000;

/// A word on a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stop<'a> {
    /// The language's tag.
    pub language: &'a str,
    /// The word or phrase.
    pub word: &'a str,
}

/// A chain of translations from a source word to a target word.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Route<'a> {
    /// The LexInfo name of the part of speech that all its words have.
    pub pos: &'static str,
    /// 1 if no word on the way has another translation in the next one's language; less, the more they have.
    pub weight: f32,
    /// The words, both ends included.
    pub stops: Vec<Stop<'a>>,
}

impl Graph {
    /// The simple paths of up to four edges between two words, outside the dictionary between their
    /// languages: the shortest first, then the weightiest. At most 1,000 of each length are given.
    pub fn explain(&self, from: &str, to: &str, source: &str, target: &str) -> Result<Vec<Route<'_>>> {
        let task = Task::new(self, self.find_pair(from, to)?);
        let find = |side: usize, word: &str| {
            let nodes = self.find(task.pair[side], word);
            let unknown =
                || Error::Invalid(format!("no dictionary has the {} word \"{word}\"", [from, to][side]));
            (!nodes.is_empty()).then_some(nodes).ok_or_else(unknown)
        };
        let (sources, targets) = (find(0, source)?, find(1, target)?);
        let mut routes = Vec::new();
        for length in 2..=MAX_LENGTH {
            let mut search = Search { task: &task, length, path: Vec::new(), found: Vec::new() };
            for source in sources.clone() {
                let twin = targets.clone().find(|&target| self.pos(target) == self.pos(source));
                twin.into_iter().for_each(|target| search.extend(source, target, 1.0));
            }
            search.prune();
            routes.extend(search.found.into_iter().map(|(weight, nodes)| {
                Route {
                    pos: self.pos(nodes[0]).name(),
                    weight,
                    stops: nodes
                        .iter()
                        .map(|&node| Stop { language: self.tag(self.language(node)), word: self.word(node) })
                        .collect(),
                }
            }));
        }
        Ok(routes)
    }
}

/// A depth-first search for the paths of one length.
struct Search<'t> {
    task: &'t Task<'t>,
    length: usize,
    path: Vec<Node>,
    found: Vec<(f32, Vec<Node>)>,
}

impl Search<'_> {
    fn extend(&mut self, node: Node, target: Node, weight: f32) {
        let links = if self.path.is_empty() { self.task.links(node) } else { self.task.onward(node) };
        let along = |link: &Link| weight / (f32::from(link.choices) * f32::from(link.choices_back)).sqrt();
        self.path.push(node);
        if self.path.len() < self.length {
            for link in links {
                if link.node != target && !self.path.contains(&link.node) {
                    self.extend(link.node, target, along(link));
                }
            }
        } else if let Ok(last) = links.binary_search_by_key(&target, |link| link.node) {
            self.found.push((along(&links[last]), [&self.path[..], &[target]].concat()));
            if self.found.len() == 2 * MAX_PATHS {
                self.prune();
            }
        }
        self.path.pop();
    }

    fn prune(&mut self) {
        self.found.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.found.truncate(MAX_PATHS);
    }
}
