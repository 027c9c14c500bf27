//! Mining sentence pairs and aligning their words. See `docs/sentences.md`.

mod aligner;
mod chance;
mod glossary;
mod mine;
mod parallel;
mod steps;
mod text;

pub use aligner::{WordAligner, align_words};
pub use mine::{DEFAULT_MARGIN, SentencePair, mine};
pub use parallel::ParallelText;

pub use crate::links::MAX_SENTENCE_TOKENS;
#[doc(hidden)]
pub use crate::links::fitting;
