//! What the caller can choose about an alignment.

use crate::error::ensure;
use crate::names::named;
use crate::{Lexicon, Result};

named! {
    /// A way to learn an alignment.
    pub enum Method {
        /// Race several cheap starts and refine the best.
        #[default]
        Auto = "auto",
        /// VecMap with its published settings: unsupervised, or semi-supervised given a dictionary.
        VecMap = "vecmap",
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
}

impl Default for AlignOptions {
    fn default() -> Self {
        Self {
            method: Method::default(),
            dictionary: None,
            seed: 0,
            self_learning: true,
            identical: false,
            structure_only: false,
            fix_target: false,
            keep_failed: false,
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
            self.self_learning || self.identical || has_dictionary,
            "without self-learning a dictionary is needed"
        );
        Ok(())
    }
}
