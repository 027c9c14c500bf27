//! The aligner's fitted numbers. `cargo bench --bench links -- FOLDER constants` writes them again.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::network::Network;
use super::stems::LEVELS;

pub(crate) static FITTED: LazyLock<Fitted> =
    LazyLock::new(|| serde_json::from_str(include_str!("fitted.json")).expect("the fitted numbers are JSON"));

/// All that is fitted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fitted {
    /// Those of the two hidden Markov models.
    pub constants: Constants,
    /// The classifier of links.
    pub network: Network,
}

/// Positive numbers that shape the two hidden Markov models.
#[derive(Clone, Serialize, Deserialize)]
pub struct Constants {
    /// The weight, in links, that each level of stems gives to the one below.
    pub(super) backoff: [f32; LEVELS],
    /// The count that is halved.
    pub(super) discount: f32,
    /// The weights of like spelling, of a known translation, and of two capitals.
    pub(super) spelling: f32,
    pub(super) known: f32,
    pub(super) capitals: f32,
    /// The share of the hints that no count overrules, and the part of it that any two words have.
    pub(super) kept_hints: f32,
    pub(super) floor: f32,
    /// The odds of no link, and the power of a word's own record in them.
    pub(super) unlinked: f32,
    pub(super) unlinked_trust: f32,
    /// The jumps expected of any language: their weight in links, and their shape.
    pub(super) usual_jumps: f32,
    pub(super) jump_decay: f32,
    pub(super) far_jumps: f32,
    /// Corrections to the counted jumps: the share added for staying, a factor for far ones, and a power.
    pub(super) staying: f32,
    pub(super) far_scale: f32,
    pub(super) jump_trust: f32,
    /// The weight, in links, of the language's jumps in those of a word, and the power of each role.
    pub(super) usual_habits: f32,
    pub(super) habit_trust: [f32; 3],
    /// How fast a link weakens away from the diagonal, before jumps are learned.
    pub(super) diagonal: f32,
    /// How much a word that is linked already repels other links.
    pub(super) crowding: f32,
    /// The share of the geometric mean of the two directions in a link's count; the rest is their product.
    pub(super) leniency: [f32; 2],
}
