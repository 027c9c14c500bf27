//! From raw text to word vectors. `docs/corpus.md` describes the rules and the defaults.

mod clean;
mod damage;
mod documents;
mod reading;
mod source;
mod spellings;
mod train;

pub use clean::{CleanOptions, CleanReport, clean};
pub use documents::{Documents, DocumentsBuilder, Role, Summary, Term};
pub use reading::Skipped;
pub(crate) use train::{Bridge, Course, Trained, train_together};
pub use train::{Model, TrainOptions, train};

pub use crate::formats::documents::MAX_DOCUMENT_SIZE;
pub use crate::text::Scripts;
