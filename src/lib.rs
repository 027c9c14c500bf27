//! Bilingual dictionaries from documents, translated text or word vectors.

// The command uses only what any program can.
#[cfg(feature = "cli")]
extern crate self as palama;

mod algebra;
mod align;
mod capi;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod compare;
pub mod corpus;
mod encoder;
pub mod entries;
mod error;
mod evaluate;
mod export;
mod files;
#[doc(hidden)]
pub mod foreign;
pub mod formats;
#[cfg(feature = "cuda")]
mod gpu;
mod html;
pub mod infer;
mod learn;
mod learners;
mod lexicon;
mod links;
mod model;
mod names;
mod random;
mod rank;
mod revise;
mod runtime;
pub mod sentences;
mod similarity;
mod space;
mod store;
pub mod text;
mod transform;
pub mod vecmap;

pub use algebra::{Matrix, MatrixView};
pub use align::{AlignOptions, Effort, Method, Start, align};
pub use bstr::{BStr, BString};
pub use encoder::{Encoder, EncoderLoader};
pub use error::{Error, Result, VerdictText};
pub use evaluate::{Band, Evaluation, TermResult, WordResult, evaluate, testset};
pub use export::{
    ExportFormat, ExportOptions, Shortlist, ShortlistOptions, TokenFiles, export, export_dictionary,
};
pub use files::Files;
pub use formats::{ReadOptions, WriteOptions, pos::Pos};
pub use html::{
    ReportOptions, ReviewOptions, write_comparison_report, write_report, write_review, write_threshold_report,
};
pub use learn::{LearnOptions, Texts, learn};
pub use lexicon::{Entry, Lexicon};
pub use model::{
    Alignment, Article, Equivalent, Evidence, Example, Expectation, Features, Form, GlossaryOptions,
    GlossaryOrder, Holdings, Pivot, Rating, Report, ResultOrigin, Retrieval, Selection, Side, TextReport,
    Translator, Verdict, WordKind,
};
pub use revise::revise;
pub use runtime::{Cancellation, Context, Device, Event, Progress, stop_threads};
pub use similarity::{Match, Ranking, kernel_name};
pub use space::subwords::NgramLengths;
pub use space::{Answer, MAX_DIMENSION, MAX_VALUE, MAX_WORDS, Origin, ScoredWord, Space, Vocabulary};
pub use store::{Access, Values, check_writable, write_atomically, write_live};
pub use transform::{Step, Transform};
