//! The methods of inference and their settings.

use std::path::PathBuf;

use super::auto;
use crate::error::ensure;
use crate::names::{Reserved, named};
use crate::{Alignment, Encoder, Result};

named! {
    /// How translations are inferred.
    pub enum Method {
        /// A model that trains itself on the graph; the confidence is a probability.
        #[default]
        Auto = "auto",
        /// One-time inverse consultation: the overlap of two words' translations in one pivot language.
        Otic = "otic",
        /// Every pair that shares a translation, with confidence 1.
        AllPivot = "all-pivot",
        /// Support vector regression on five path features.
        GraphSvr = "graph-svr",
        /// Pairs that share a translation, scored by their topics in parallel text.
        Oneta = "oneta",
        /// Support vector regression on the path features and that score.
        OnetaSvr = "oneta-svr",
        /// The ten nearest words in an alignment; the confidence is the cosine.
        Embedding = "embedding",
    }
}

/// Settings for inference. The default is [`Method::Auto`] from the graph alone.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The method.
    pub method: Method,
    /// Rows with less confidence are left out. By default none are, except that `auto` stops at 0.05.
    pub threshold: Option<f32>,
    /// For `otic`, the pivot language; by default the one that joins the most words.
    pub pivot: Option<String>,
    /// For `graph-svr` and `oneta-svr`, the dictionary to train on, such as `en-es`; by default a well-connected one.
    pub train: Option<String>,
    /// For `oneta` and `oneta-svr`, text in the source and in the target language, aligned line by line.
    pub parallel: Option<[PathBuf; 2]>,
    /// Aligned vectors of the two languages, in either order. `embedding` needs them, and `auto` can use them.
    pub alignment: Option<Alignment>,
    /// For `auto`, a pretrained encoder.
    pub encoder: Option<Encoder>,
    /// For `embedding`, a CoNLL-U file in the source language, which adds words and decides their parts of speech.
    pub conllu: Option<PathBuf>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Options {
    /// Fails if the method lacks an input that it needs, or is given one that it would ignore.
    pub fn check(&self) -> Result<()> {
        use Method::{Auto, Embedding, GraphSvr, Oneta, OnetaSvr, Otic};
        let method = self.method;
        ensure!(
            self.threshold.is_none_or(|least| (0.0..=1.0).contains(&least)),
            "the threshold must lie between 0 and 1"
        );
        let inputs: [(&str, bool, &[Method], &[Method]); 6] = [
            ("pivot", self.pivot.is_some(), &[Otic], &[]),
            ("train", self.train.is_some(), &[GraphSvr, OnetaSvr], &[]),
            ("parallel", self.parallel.is_some(), &[Oneta, OnetaSvr], &[Oneta, OnetaSvr]),
            ("alignment", self.alignment.is_some(), &[Auto, Embedding], &[Embedding]),
            ("encoder", self.encoder.is_some(), &[Auto], &[]),
            ("conllu", self.conllu.is_some(), &[Embedding], &[]),
        ];
        for (name, is_given, used_by, needed_by) in inputs {
            let users = used_by.iter().map(|method| method.name()).collect::<Vec<_>>().join(" or ");
            ensure!(
                !is_given || used_by.contains(&method),
                "the option `{name}` is for the method {users}, not {method}"
            );
            ensure!(
                is_given || !needed_by.contains(&method),
                "the method {method} needs the option `{name}`"
            );
        }
        Ok(())
    }

    pub(super) fn least_confidence(&self) -> f32 {
        self.threshold.unwrap_or(if self.method == Method::Auto { auto::MIN_CONFIDENCE } else { 0.0 })
    }
}
