//! What speaks for and against a candidate, as numbers that mean the same in any pair of languages.

use super::candidates::{Candidate, MAX_LENDERS, Spellings};
use crate::infer::graph::Node;
use crate::infer::task::{Link, MAX_DEGREE, Task, into_language};

const PAIR_FEATURES: usize = 23;
const SIDE_FEATURES: usize = 12;
pub(super) const FEATURES: usize = PAIR_FEATURES + 2 * SIDE_FEATURES;
pub(super) type Features = [f32; FEATURES];

/// How one measure is spread over the candidates of one word.
#[derive(Clone, Copy, Default)]
struct Field {
    best: f32,
    second: f32,
    sum: f32,
}

impl Field {
    fn add(&mut self, value: f32) {
        self.second = self.second.max(value.min(self.best));
        self.best = self.best.max(value);
        self.sum += value;
    }

    /// The best value among the others.
    fn rival(self, value: f32) -> f32 {
        if value < self.best { self.best } else { self.second }
    }

    /// Above a half if the value beats every other.
    fn lead(self, value: f32) -> f32 {
        ratio(value, value + self.rival(value))
    }
}

/// The candidates that compete for one word.
#[derive(Clone, Copy, Default)]
struct Rivals {
    flow: Field,
    strength: Field,
    likeness: Field,
    /// The weight of the paths through one pivot.
    pivoted: Field,
}

fn ratio(part: f32, whole: f32) -> f32 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

pub(super) struct Evidence<'a> {
    task: &'a Task<'a>,
    spellings: &'a Spellings,
    /// For each side, its first node and the rivals of each of its nodes.
    rivals: [(Node, Vec<Rivals>); 2],
}

impl<'a> Evidence<'a> {
    pub fn new(task: &'a Task, spellings: &'a Spellings, candidates: &[Candidate]) -> Self {
        let rivals = [0, 1].map(|side| {
            let nodes = task.nodes(side);
            let mut all = vec![Rivals::default(); nodes.len()];
            for candidate in candidates {
                let rivals = &mut all[(candidate.nodes[side] - nodes.start) as usize];
                rivals.flow.add(candidate.flow(side));
                rivals.strength.add(candidate.strength());
                rivals.likeness.add(candidate.likeness[0]);
                rivals.pivoted.add(candidate.flows[0].paths);
            }
            (nodes.start, all)
        });
        Self { task, spellings, rivals }
    }

    /// The features, and the logit of a fixed model that needs no training.
    pub fn weigh(&self, candidate: &Candidate) -> (Features, f32) {
        let (graph, [source, target]) = (self.task.graph, candidate.nodes);
        let links = candidate
            .nodes
            .map(|node| self.task.links(node))
            .map(|links| &links[..links.len().min(MAX_DEGREE)]);
        let overlap = Overlap::new(links);
        let mut sides = [0, 1].map(|side| self.side(candidate, side, links[side]));
        // Ordering the two words by their evidence, not their language, makes the model symmetric.
        if sides[0].features() < sides[1].features() {
            sides.reverse();
        }
        let [two, three, four] = candidate.flows;
        let degrees = links.map(|links| links.len() as f32);
        let is_identical = graph.word(source) == graph.word(target);
        let is_capital = |node| graph.word(node).starts_with(char::is_uppercase);
        let spaces = |node| graph.word(node).bytes().filter(|&byte| byte == b' ').count();
        let prior = prior(candidate, &sides, is_identical);
        let pair: [f32; PAIR_FEATURES] = [
            prior,
            two.paths,
            three.paths,
            (two.forward * two.backward).sqrt(),
            (three.forward * three.backward).sqrt(),
            (four.forward * four.backward).sqrt(),
            candidate.path_strength(),
            candidate.strength(),
            // Each edge between the two words' translations makes the cycles through them denser.
            three.paths / (degrees[0] * degrees[1]),
            2.0 * two.paths / (degrees[0] + degrees[1]),
            two.paths / degrees[0].min(degrees[1]),
            overlap.languages,
            overlap.languages - overlap.agreeing,
            ratio(overlap.agreeing, overlap.languages),
            overlap.mean_dice(),
            overlap.best_dice,
            candidate.likeness[0],
            candidate.likeness[1],
            f32::from(is_identical),
            candidate.nodes.map(|node| self.spellings.of(node).roman.len()).into_iter().min().unwrap_or(0)
                as f32,
            f32::from(graph.pos(source) as u8),
            f32::from(is_capital(source) != is_capital(target)),
            spaces(source).abs_diff(spaces(target)) as f32,
        ];
        let mut features = [0.0; FEATURES];
        let values = pair.into_iter().chain(sides.iter().flat_map(Side::features));
        features.iter_mut().zip(values).for_each(|(feature, value)| *feature = value);
        (features, prior)
    }

    fn side(&self, candidate: &Candidate, side: usize, links: &[Link]) -> Side {
        let (first, rivals) = &self.rivals[side];
        let rivals = rivals[(candidate.nodes[side] - first) as usize];
        let comparator = self.spellings.of(candidate.nodes[1 - side]).comparator();
        let lent =
            links.iter().take(MAX_LENDERS).map(|link| comparator.letters(self.spellings.of(link.node)));
        let languages = links.chunk_by(|a, b| a.language == b.language).count() as f32;
        Side {
            flow_share: ratio(candidate.flow(side), rivals.flow.sum),
            flow_lead: rivals.flow.lead(candidate.flow(side)),
            strength_share: ratio(candidate.strength(), rivals.strength.sum),
            strength_lead: rivals.strength.lead(candidate.strength()),
            rival_strength: rivals.strength.rival(candidate.strength()),
            rival_likeness: rivals.likeness.rival(candidate.likeness[0]),
            rival_pivots: rivals.pivoted.rival(candidate.flows[0].paths),
            pivot_share: ratio(candidate.flows[0].paths, rivals.pivoted.sum),
            lent_likeness: lent.fold(0.0, f32::max),
            languages,
            polysemy: links.len() as f32 / languages,
            flow: candidate.flow(side),
        }
    }
}

/// A candidate as one of its two words sees it.
struct Side {
    flow_share: f32,
    flow_lead: f32,
    strength_share: f32,
    strength_lead: f32,
    rival_strength: f32,
    rival_likeness: f32,
    rival_pivots: f32,
    pivot_share: f32,
    /// How like the other word this one's translations are spelt, at best.
    lent_likeness: f32,
    /// The languages that it has translations in.
    languages: f32,
    /// Its translations per language.
    polysemy: f32,
    flow: f32,
}

impl Side {
    fn features(&self) -> [f32; SIDE_FEATURES] {
        [
            self.strength_share,
            self.strength_lead,
            self.flow_share,
            self.flow_lead,
            self.rival_strength,
            self.rival_likeness,
            self.rival_pivots,
            self.pivot_share,
            self.lent_likeness,
            self.languages,
            self.polysemy,
            self.flow,
        ]
    }
}

/// Inverse consultation in every language in which both words have translations.
#[derive(Default)]
struct Overlap {
    languages: f32,
    /// Those in which they share one.
    agreeing: f32,
    dice_sum: f32,
    best_dice: f32,
}

impl Overlap {
    fn new([source, target]: [&[Link]; 2]) -> Self {
        let mut overlap = Self::default();
        for ours in source.chunk_by(|a, b| a.language == b.language) {
            let theirs = into_language(target, ours[0].language);
            let shared =
                ours.iter().filter(|our| theirs.binary_search_by_key(&our.node, |link| link.node).is_ok());
            let dice = 2.0 * shared.count() as f32 / (ours.len() + theirs.len()) as f32;
            overlap.languages += f32::from(!theirs.is_empty());
            overlap.agreeing += f32::from(dice > 0.0);
            overlap.dice_sum += dice;
            overlap.best_dice = overlap.best_dice.max(dice);
        }
        overlap
    }

    fn mean_dice(&self) -> f32 {
        ratio(self.dice_sum, self.languages)
    }
}

/// The logit of a logistic regression that stands alone where the graph has nothing to train on.
///
/// Its weights were fitted on twelve small graphs of Apertium dictionaries, as `docs/infer.md` says.
fn prior(candidate: &Candidate, [a, b]: &[Side; 2], is_identical: bool) -> f32 {
    let likeness = candidate.likeness[0].max(a.lent_likeness).max(b.lent_likeness);
    // Each term with its weight if a path joins the words, and if none does.
    let terms = [
        (1.0, -3.41, -12.1),
        (f32::from(candidate.flows[0].paths + candidate.flows[1].paths > 0.0), 0.8, 0.0),
        (a.strength_lead + b.strength_lead, 2.08, 0.4),
        (a.strength_share + b.strength_share, 1.24, 1.42),
        (likeness * likeness, 1.68, 10.18),
        (f32::from(is_identical), 0.71, 1.2),
    ];
    terms
        .iter()
        .map(|&(value, joined, apart)| value * if candidate.has_path() { joined } else { apart })
        .sum()
}
