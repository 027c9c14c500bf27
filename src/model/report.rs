//! What an alignment records about how it was made and whether to trust it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::names::named;

named! {
    /// The verdict in one word.
    pub enum Rating {
        /// The two spaces correspond word by word.
        Good = "good",
        /// There is a correspondence, but a weak one: check a sample before relying on it.
        #[default]
        Doubtful = "doubtful",
        /// The translations are no better than chance.
        Failed = "failed",
    }
}

/// Better ratings are greater.
impl Ord for Rating {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        (*other as u8).cmp(&(*self as u8))
    }
}

impl PartialOrd for Rating {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// One measurement behind a verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// A short identifier.
    pub name: String,
    /// The measurement; higher is better.
    pub value: f32,
    /// What this measurement alone would suggest.
    pub rating: Rating,
    /// The measurement in words.
    pub description: String,
}

/// How often a model's first translation is likely to be right, for words such as a dictionary lists.
/// The shares come from its confidence, and owe nothing to the user's known pairs coming first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expectation {
    /// Over the words of a typical dictionary, which lists frequent words more often than rare ones.
    pub overall: f32,
    /// Over the most frequent words.
    pub common: f32,
    /// How many those are.
    pub common_words: usize,
    /// Over the rarer half of the vocabulary, or of its first 40,000 words.
    pub rare: f32,
    /// How many of the most confident entries are together right at least nine times in ten.
    pub safe_entries: usize,
    /// How many of the most frequent words those were sought among, unless that is all of them.
    #[serde(default)]
    pub safe_among: Option<usize>,
    /// The least confidence among those.
    pub safe_confidence: f32,
    /// The words that have a known pair, which come on top of those.
    pub known_entries: usize,
}

impl fmt::Display for Expectation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [overall, common, rare] = [self.overall, self.common, self.rare].map(|share| 100.0 * share);
        writeln!(
            formatter,
            "Expect the first translation to be right for about {overall:.0}% of words: {common:.0}% of the {} most \
             common, and {rare:.0}% of rare ones.",
            self.common_words
        )?;
        match self.safe_entries {
            0 => write!(formatter, "No entry is safe to use unchecked")?,
            entries => write!(
                formatter,
                "About {entries} entries are safe to use (nine in ten right): those with a confidence of {:.2} or more",
                self.safe_confidence
            )?,
        }
        if let Some(words) = self.safe_among {
            write!(formatter, " among the {words} most frequent words")?;
        }
        match self.known_entries {
            0 => write!(formatter, "."),
            known => write!(formatter, ", besides the {known} words of your dictionary."),
        }
    }
}

/// Whether an alignment worked, judged without any test data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The conclusion.
    pub rating: Rating,
    /// What it rests on.
    pub evidence: Vec<Evidence>,
    /// What to try next; empty for a good alignment.
    pub advice: String,
    /// What to expect of the translations. A failed or tiny model has none, nor has one of format version 1.
    #[serde(default)]
    pub expectation: Option<Expectation>,
}

impl Evidence {
    /// The name of the measurement that every verdict has.
    pub(crate) const STRUCTURE: &str = "structure";
    /// The fault that both sides are one language.
    pub(crate) const LANGUAGES: &str = "languages";
    pub(crate) const ENCODER: &str = "encoder";
}

impl Verdict {
    /// How much fine structure the spaces share; `None` if the alignment failed.
    pub(crate) fn shared_structure(&self) -> Option<f32> {
        let measured = self.evidence.iter().find(|evidence| evidence.name == Evidence::STRUCTURE);
        measured.filter(|_| self.rating != Rating::Failed).map(|evidence| evidence.value)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "verdict: {}", self.rating)?;
        self.evidence.iter().try_for_each(|evidence| write!(formatter, "\n  - {}", evidence.description))?;
        self.expectation.iter().try_for_each(|expectation| write!(formatter, "\n{expectation}"))?;
        if self.advice.is_empty() { Ok(()) } else { write!(formatter, "\n{}", self.advice) }
    }
}

/// What a model holds for its entries, beside its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Holdings {
    /// The headwords that the source's and the target's words are forms of.
    pub headwords: [usize; 2],
    /// The terms and other phrases of each language that it translates.
    pub terms: [usize; 2],
    /// The sentences of the text that it quotes as examples.
    pub examples: usize,
    /// Their size.
    pub example_bytes: usize,
}

impl Holdings {
    /// The examples in words.
    pub fn quoted(&self) -> String {
        match self.examples {
            0 => "no sentence of the text".into(),
            count => format!(
                "{count} sentences of the text as examples ({} kB)",
                self.example_bytes.div_ceil(1000)
            ),
        }
    }
}

/// The text that a model was learned from. Each pair of counts is for the source and the target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextReport {
    /// Words, outside the sentences that were repeated or in another language.
    pub words: [u64; 2],
    /// The sentences that hold them.
    pub sentences: [u64; 2],
    /// Documents that were read from files.
    pub files: [u64; 2],
    /// Files that were not documents, or could not be read.
    pub skipped_files: [u64; 2],
    /// Sentence pairs that were given as parallel text.
    pub given_pairs: usize,
    /// Sentence pairs that were found in the documents.
    pub found_pairs: usize,
}

impl fmt::Display for TextReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { words: [source, target], given_pairs, found_pairs, .. } = self;
        write!(
            formatter,
            "learned from {source} and {target} words; sentence pairs: {given_pairs} given, {found_pairs} found"
        )
    }
}

/// The settings, course and verdict of the run that made an alignment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The method's name.
    pub method: String,
    /// The post-processing of the source and of the target.
    #[serde(default)]
    pub steps: [Vec<crate::Step>; 2],
    /// The random seed.
    pub seed: u64,
    /// Whether further pairs were induced.
    pub self_learning: bool,
    /// Whether spelling was left unused.
    pub structure_only: bool,
    /// Whether the target vectors were left as they were.
    pub fix_target: bool,
    /// The usable entries of the user's dictionary.
    pub seed_pairs: usize,
    /// Where the first dictionary came from, such as `structure`.
    pub start: String,
    /// The learning curve: the method's objective after each iteration.
    pub curve: Vec<f32>,
    /// The text, if the model was learned from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<TextReport>,
    /// Whether to trust the result.
    pub verdict: Verdict,
    /// What the model took from its text, if it was learned from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entries: Option<Holdings>,
}
