//! A dictionary's entry, as a translator reads it.

use serde::{Serialize, Serializer};

use crate::formats::pos::Pos;
use crate::names::{Reserved, named};

named! {
    /// What a headword is.
    pub enum WordKind {
        /// A word or term with a meaning of its own.
        #[default]
        Word = "word",
        /// The name of a person, a place or a body.
        Name = "name",
        /// An article, pronoun, preposition, auxiliary or the like.
        Function = "function",
    }
}

/// One of the ways in which the text writes a headword.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Form {
    /// The word or term.
    pub word: String,
    /// How often the text has it, if the model knows.
    pub count: Option<u64>,
}

/// Sentences that show a headword and one of its translations in use. At least one is there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// A sentence with the headword.
    pub source: Option<String>,
    /// A sentence with the translation.
    pub target: Option<String>,
    /// Whether the two sentences translate each other.
    pub parallel: bool,
}

/// One translation of an [`Article`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Equivalent {
    /// Its base form, or the user's own wording if it is known.
    pub headword: String,
    /// The chance that it is right, in one form or another.
    pub confidence: f32,
    /// Whether it is one of the user's known pairs. Those alone have a confidence of 1.
    pub known: bool,
    /// Its forms, most frequent first.
    pub forms: Vec<Form>,
    /// The pair in use, if the model holds examples.
    pub example: Option<Example>,
}

/// A dictionary's entry: a word or term with its forms and translations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Article {
    /// The base form.
    pub headword: String,
    /// How often the text has any of the forms, if the model knows.
    pub count: Option<u64>,
    /// The forms, the headword among them, most frequent first.
    pub forms: Vec<Form>,
    /// Whether it is a name or a function word.
    pub kind: WordKind,
    /// What the user's dictionary says that it is.
    #[serde(serialize_with = "by_name")]
    pub part_of_speech: Option<Pos>,
    /// Best first, and never empty.
    pub translations: Vec<Equivalent>,
}

fn by_name<S: Serializer>(class: &Option<Pos>, serializer: S) -> Result<S::Ok, S::Error> {
    class.map(Pos::name).serialize(serializer)
}

impl Article {
    /// The confidence of the best translation.
    pub fn confidence(&self) -> f32 {
        self.translations.first().map_or(0.0, |best| best.confidence)
    }
}

named! {
    /// The order of a glossary's entries.
    pub enum GlossaryOrder {
        /// The surest first.
        #[default]
        Confidence = "confidence",
        /// The most frequent first.
        Frequency = "frequency",
        /// By headword, whatever its case and accents.
        Alphabet = "alphabet",
    }
}

/// Which entries make a glossary. By default all but names and function words, the surest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GlossaryOptions {
    /// Keep only this many entries: the surest, whatever the order.
    pub size: Option<usize>,
    /// The most translations per entry. By default all the known ones, or else the best.
    pub k: Option<usize>,
    /// The least confidence of a translation.
    pub min_confidence: f32,
    /// The order of the entries.
    pub order: GlossaryOrder,
    /// Keep names. Those that have a known translation are always kept.
    pub names: bool,
    /// Keep function words. Those that have a known translation are always kept.
    pub function_words: bool,
    #[doc(hidden)]
    pub _reserved: Reserved,
}
