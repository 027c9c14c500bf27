//! Bilingual dictionaries from monolingual word embeddings.

mod algebra;
mod error;
pub mod formats;
mod lexicon;
mod random;
mod runtime;
mod similarity;
mod space;
mod store;

pub use algebra::{Matrix, MatrixView};
pub use bstr::{BStr, BString};
pub use error::{Error, Result};
pub use formats::{ReadOptions, WriteOptions};
pub use lexicon::{Entry, Lexicon};
pub use runtime::{Cancellation, Context, Event, Progress};
pub use similarity::{Match, Ranking, kernel_name};
pub use space::{MAX_DIMENSION, MAX_VALUE, ScoredWord, Space};
pub use store::{Access, MAX_WORDS, Vocabulary, check_writable, write_atomically};
