//! From raw text to word vectors. `docs/corpus.md` describes the rules and the defaults.

mod clean;
mod documents;
mod source;
mod train;

pub use clean::{CleanOptions, CleanReport, clean};
pub use documents::{Documents, DocumentsBuilder, Role, Skipped, Summary, Term};
pub(crate) use train::{Bridge, Course, Trained};
pub use train::{Model, TrainOptions, train};

pub use crate::text::Scripts;
