//! What the caller can choose about an alignment.

use std::path::PathBuf;

use crate::error::ensure;
use crate::names::named;
use crate::{Encoder, Lexicon, Result, Step};

named! {
    /// A way to learn an alignment.
    pub enum Method {
        /// Race several cheap starts and refine the best.
        #[default]
        Auto = "auto",
        /// VecMap with its published settings: unsupervised, or semi-supervised given a dictionary.
        VecMap = "vecmap",
        /// The rotation that best fits a dictionary.
        Procrustes = "procrustes",
        /// VecMap in 50, 100, 200 and then all principal components, without the first.
        Iterative = "iterative",
        /// A rotation, after which each word moves as the dictionary words near it do.
        InstaMap = "instamap",
        /// Self-learning in which a classifier picks the new pairs.
        ClassyMap = "classymap",
        /// Adversarial training and Procrustes refinement; a dictionary replaces the training.
        Muse = "muse",
        /// A linear map trained to maximise the dictionary's CSLS.
        Rcsls = "rcsls",
    }
}

impl Method {
    /// Whether the method has no way of its own to find a first dictionary.
    pub fn is_supervised(self) -> bool {
        matches!(self, Self::Procrustes | Self::InstaMap | Self::ClassyMap | Self::Rcsls)
    }

    /// Whether the method can induce pairs beyond those that it is given.
    pub(crate) fn induces(self) -> bool {
        !matches!(self, Self::Procrustes | Self::Rcsls)
    }

    /// Whether the method makes any random choice.
    pub(crate) fn is_random(self) -> bool {
        self.induces() && self != Self::InstaMap
    }
}

named! {
    /// Where a method gets its first pairs when there is no dictionary.
    pub enum Start {
        /// From its own, published, start.
        #[default]
        Own = "own",
        /// From the winner among the starts that `auto` races.
        Auto = "auto",
    }
}

named! {
    /// How much work the published methods do.
    pub enum Effort {
        /// Fewer words and iterations, and a smaller network.
        #[default]
        Quick = "quick",
        /// The settings of the papers.
        Published = "published",
    }
}

/// The settings of [`align`](crate::align). The defaults need no dictionary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AlignOptions {
    /// The method.
    pub method: Method,
    /// Known translations to start from.
    pub dictionary: Option<Lexicon>,
    /// A pretrained encoder, as further evidence and as a start where the others fail.
    pub encoder: Option<Encoder>,
    /// The seed of all random choices.
    pub seed: u64,
    /// Whether to induce further pairs. Without it the mapping is fitted to the seeds alone.
    pub self_learning: bool,
    /// Take the words that both vocabularies hold as the dictionary.
    pub identical: bool,
    /// Make no use of spelling, in starting, refining, judging or ranking.
    pub structure_only: bool,
    /// Leave the target vectors as they are, so that several languages can share one pivot's space.
    pub fix_target: bool,
    /// Return an alignment whose verdict is `failed`, where the default is an error.
    pub keep_failed: bool,
    /// Post-processing of the source and of the target, before the method's own normalisation.
    pub steps: [Vec<Step>; 2],
    /// Where the first pairs come from when there is no dictionary.
    pub start: Start,
    /// How much work is done. Unless set, `vecmap` is as published and the others are quick.
    pub effort: Option<Effort>,
    /// Where mapped vectors of over 128 MiB a side are kept, in nameless files. Unless set, it is `TMPDIR`.
    pub scratch_folder: Option<PathBuf>,
}

impl Default for AlignOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            dictionary: None,
            encoder: None,
            seed: 0,
            self_learning: true,
            identical: false,
            structure_only: false,
            fix_target: false,
            keep_failed: false,
            steps: Default::default(),
            start: Start::default(),
            effort: None,
            scratch_folder: None,
        }
    }
}

impl AlignOptions {
    /// Sets the method.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the dictionary.
    #[must_use]
    pub fn with_dictionary(self, dictionary: Lexicon) -> Self {
        Self { dictionary: Some(dictionary), ..self }
    }

    /// Sets the random seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the post-processing of the source and of the target.
    #[must_use]
    pub fn with_steps(self, source: &[Step], target: &[Step]) -> Self {
        Self { steps: [source.to_vec(), target.to_vec()], ..self }
    }

    /// Whether there is something to start from besides what the method finds itself.
    pub(crate) fn has_first_pairs(&self) -> bool {
        self.dictionary.is_some() || self.identical || self.start == Start::Auto
    }

    /// The one of two settings that the effort calls for.
    pub(crate) fn by_effort<T>(&self, quick: T, published: T) -> T {
        let is_published = self.effort.map_or(self.method == Method::VecMap, |set| set == Effort::Published);
        if is_published { published } else { quick }
    }

    /// Fails if the options contradict each other.
    pub fn check(&self) -> Result<()> {
        let has_dictionary = self.dictionary.is_some();
        ensure!(
            !(self.identical && has_dictionary),
            "start from identical words or from a dictionary, not both"
        );
        ensure!(
            !(self.identical && self.structure_only),
            "identical words are spelling, which structure-only forbids"
        );
        ensure!(
            !(self.encoder.is_some() && self.structure_only),
            "an encoder reads spelling, which structure-only forbids"
        );
        ensure!(
            self.self_learning || self.identical || has_dictionary,
            "without self-learning a dictionary is needed"
        );
        let method = self.method;
        ensure!(
            self.start == Start::Own || !(self.identical || has_dictionary),
            "auto's start takes the place of a dictionary or of identical words; choose one"
        );
        ensure!(
            self.has_first_pairs() || !method.is_supervised(),
            "{method} needs a dictionary, identical words or auto's start"
        );
        ensure!(
            !self.fix_target || self.steps[1].is_empty(),
            "a fixed target cannot have steps; process it beforehand"
        );
        ensure!(
            !(self.fix_target && matches!(method, Method::Iterative | Method::InstaMap)),
            "{method} reshapes both languages, so it cannot leave the target fixed"
        );
        Ok(())
    }
}
