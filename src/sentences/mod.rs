//! Mining sentence pairs and aligning their words. See `docs/sentences.md`.

mod aligner;
mod chance;
#[allow(dead_code)]
mod found;
mod glossary;
mod mine;
mod parallel;
mod steps;
mod text;

pub use aligner::{WordAligner, align_words};
#[allow(unused_imports)]
pub(crate) use found::{Found, Pair, find_pairs};
pub use mine::{DEFAULT_MARGIN, SentencePair, mine};
pub use parallel::ParallelText;

pub use crate::links::MAX_SENTENCE_TOKENS;
#[doc(hidden)]
pub use crate::links::fitting;
