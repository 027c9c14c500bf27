//! From raw text to word vectors. `docs/corpus.md` describes the rules and the defaults.

mod clean;
mod source;
mod train;

pub(crate) use clean::Tokenizer;
pub use clean::{CleanOptions, CleanReport, Scripts, clean};
pub use train::{Model, TrainOptions, train};
