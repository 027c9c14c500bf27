//! The settings of training.

use crate::error::ensure;
use crate::names::{Reserved, named};
use crate::{MAX_DIMENSION, NgramLengths, Result};

const MAX_WINDOW: usize = 100;
const MAX_NEGATIVES: usize = 100;
const MAX_EPOCHS: usize = 10_000;

named! {
    /// What a word's vector is made of.
    pub enum Model {
        /// The word and its character n-grams, so that unseen words get vectors too.
        #[default]
        FastText = "fasttext",
        /// The word alone.
        Word2Vec = "word2vec",
    }
}

/// How [`train`](super::train) learns. The defaults suit a few million words of text.
#[derive(Clone, Debug)]
pub struct TrainOptions {
    /// Whether n-grams are learned too.
    pub model: Model,
    /// Predict a word from the mean of its neighbours (CBOW), and not from each one (skip-gram).
    pub cbow: bool,
    /// The length of a vector.
    pub dimension: usize,
    /// The most neighbours on each side of a word.
    pub window: usize,
    /// Passes over the corpus.
    pub epochs: usize,
    /// Rarer words are left out.
    pub min_count: u64,
    /// The weight of the random words that each window is contrasted with, against one for its own word.
    pub negatives: usize,
    /// Words with a larger share of the corpus are thinned out; 0 keeps them all.
    pub sample: f64,
    /// The rate at the start, which falls to 0. Skip-gram lowers it by up to half for a large corpus.
    pub learning_rate: f32,
    /// The lengths of fastText's n-grams.
    pub ngrams: NgramLengths,
    /// The seed of all random choices. Only training on one thread repeats exactly.
    pub seed: u64,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            model: Model::default(),
            cbow: false,
            dimension: 200,
            window: 10,
            epochs: 10,
            min_count: 3,
            negatives: 5,
            sample: 1e-4,
            learning_rate: 0.05,
            ngrams: NgramLengths::default(),
            seed: 0,
            _reserved: Default::default(),
        }
    }
}

impl TrainOptions {
    pub(super) fn ngram_lengths(&self) -> Option<NgramLengths> {
        (self.model == Model::FastText).then_some(self.ngrams)
    }

    /// In skip-gram a negative meets two whole windows at once, so the rate that suits training pair by pair takes
    /// too coarse steps. N-grams steady the words somewhat, and a corpus of few `words` needs every step whole.
    /// `benches/training_peers.py --rates` shows whether these factors are still the best.
    pub(super) fn first_rate(&self, words: u64) -> f32 {
        const FEW_WORDS: f32 = 650_000.0;
        let least: f32 = match (self.cbow, self.model) {
            (true, _) => 1.0,
            (false, Model::FastText) => 0.7,
            (false, Model::Word2Vec) => 0.5,
        };
        self.learning_rate * least.powf((words as f32 / FEW_WORDS).log2().clamp(0.0, 1.0))
    }

    pub(super) fn check(&self) -> Result<()> {
        for (what, value, most) in [
            ("the dimension", self.dimension, MAX_DIMENSION),
            ("the window", self.window, MAX_WINDOW),
            ("the number of epochs", self.epochs, MAX_EPOCHS),
            ("the number of negatives", self.negatives, MAX_NEGATIVES),
        ] {
            ensure!((1..=most).contains(&value), "{what} must lie between 1 and {most}");
        }
        ensure!((0.0..=1.0).contains(&self.sample), "the sampling threshold must lie between 0 and 1");
        ensure!(
            self.learning_rate > 0.0 && self.learning_rate <= 1.0,
            "the learning rate must be above 0 and at most 1"
        );
        Ok(())
    }
}
