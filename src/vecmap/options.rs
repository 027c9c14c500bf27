//! The settings of `map_embeddings.py`.

use crate::names::{Reserved, named};
use crate::{Lexicon, Side, Step};

/// The first dictionary.
#[derive(Clone, Debug)]
pub enum Init {
    /// These pairs.
    Dictionary(Lexicon),
    /// The words that both vocabularies hold.
    Identical,
    /// The numerals that both vocabularies hold.
    Numerals,
    /// From the structure of this many frequent words; 0 is all.
    Unsupervised(usize),
}

named! {
    /// Whose nearest neighbours make up an induced dictionary.
    pub enum Direction {
        /// The source words'.
        Forward = "forward",
        /// The target words'.
        Backward = "backward",
        /// Both.
        #[default]
        Union = "union",
    }
}

/// The final mapping.
#[derive(Clone, Copy, Debug)]
pub enum Fit {
    /// A rotation of the source.
    Orthogonal,
    /// Least squares.
    Unconstrained,
    /// A map of both sides.
    Advanced {
        /// Whether both sides are whitened first.
        whiten: bool,
        /// For each side, the power of the singular values that scales its axes.
        reweight: [f64; 2],
        /// For each side, whose whitening is undone.
        dewhiten: [Option<Side>; 2],
        /// The dimensions to keep; 0 is all.
        dimensions: usize,
    },
}

/// The settings of [`map`](super::map), named after VecMap's flags.
#[derive(Clone, Debug)]
pub struct MapOptions {
    /// The first dictionary.
    pub init: Init,
    /// What is done to each language first.
    pub normalize: Vec<Step>,
    /// The final mapping.
    pub fit: Fit,
    /// Whether further pairs are induced.
    pub self_learning: bool,
    /// The frequent words among which they are; 0 is all.
    pub vocabulary_cutoff: usize,
    /// Whose neighbours they are.
    pub direction: Direction,
    /// The neighbours in CSLS; 0 ranks by dot product.
    pub csls: usize,
    /// The least rise of the objective that counts as a gain.
    pub threshold: f64,
    /// The first probability of keeping a score.
    pub stochastic_initial: f64,
    /// What that is multiplied by when the objective stalls.
    pub stochastic_multiplier: f64,
    /// The iterations without a gain that count as stalling.
    pub stochastic_interval: usize,
    /// A dictionary that each iteration is scored on. It never steers the run.
    pub validation: Option<Lexicon>,
    /// The seed of the dropout.
    pub seed: u64,
    #[doc(hidden)]
    pub _reserved: Reserved,
}
