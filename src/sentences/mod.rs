//! Mining sentence pairs and aligning their words, by an alignment's translations. See `docs/sentences.md`.

mod glossary;
mod links;
mod mine;
mod text;

pub use links::{MAX_SENTENCE_TOKENS, align_words};
pub use mine::{DEFAULT_MARGIN, SentencePair, mine};
