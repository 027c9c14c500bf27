//! Mining sentence pairs and aligning their words. See `docs/sentences.md`.

mod aligner;
mod glossary;
mod mine;
mod pairing;
mod parallel;
mod steps;
mod text;

pub use aligner::{WordAligner, align_words};
pub use mine::{MineOptions, Mined, SentencePair, mine, mine_files};
pub(crate) use pairing::find_pairs;
pub use parallel::ParallelText;

pub use crate::links::MAX_SENTENCE_TOKENS;
#[doc(hidden)]
pub use crate::links::fitting;
