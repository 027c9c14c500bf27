//! A dictionary's entry, as a translator reads it.

use std::fmt;

use serde::Serialize;

use crate::Pos;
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
    /// The part of speech that the user's dictionary or decisions give the pair.
    pub pos: Pos,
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
    /// Best first, and never empty.
    pub translations: Vec<Equivalent>,
}

impl Article {
    /// The confidence of the best translation.
    pub fn confidence(&self) -> f32 {
        self.translations.first().map_or(0.0, |best| best.confidence)
    }
}

/// The entry for a terminal: the headword, and below it each translation with its example.
impl fmt::Display for Article {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            WordKind::Word => None,
            WordKind::Name => Some("name".into()),
            WordKind::Function => Some("function word".into()),
        };
        let uses = self.count.map(|count| format!("used {count} times"));
        let facts = kind.into_iter().chain(uses).chain(other_forms(&self.forms, &self.headword));
        write!(formatter, "{}{}", self.headword, bracketed(facts))?;
        for Equivalent { headword, confidence, known, pos, forms, example } in &self.translations {
            let facts = pos.known_name().into_iter().chain(known.then_some("known")).map(String::from);
            let facts = facts.chain(other_forms(forms, headword));
            write!(formatter, "\n  {confidence:.2}  {headword}{}", bracketed(facts))?;
            let Some(Example { source, target, parallel }) = example else { continue };
            for (mark, sentence) in [('>', source), (if *parallel { '=' } else { '>' }, target)] {
                sentence.iter().try_for_each(|sentence| write!(formatter, "\n        {mark} {sentence}"))?;
            }
        }
        Ok(())
    }
}

fn other_forms(forms: &[Form], headword: &str) -> Option<String> {
    const SHOWN: usize = 5;
    let others = forms.iter().map(|form| &*form.word).filter(|&word| word != headword);
    Some(others.take(SHOWN).collect::<Vec<_>>().join(", "))
        .filter(|list| !list.is_empty())
        .map(|list| format!("also {list}"))
}

fn bracketed(facts: impl Iterator<Item = String>) -> String {
    let facts = facts.collect::<Vec<_>>().join("; ");
    if facts.is_empty() { facts } else { format!(" ({facts})") }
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
