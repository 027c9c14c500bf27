//! From raw text to word vectors. `docs/corpus.md` describes the rules and the defaults.

mod clean;
mod source;

pub use clean::{CleanOptions, CleanReport, Scripts, clean};
