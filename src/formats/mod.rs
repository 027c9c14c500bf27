//! Other tools' files, a module each. `docs/formats.md` describes what they accept.
//!
//! The ways in are [`Space::open`](crate::Space::open), [`Space::save`](crate::Space::save),
//! [`Lexicon::open`](crate::Lexicon::open) and [`Lexicon::save`](crate::Lexicon::save).

mod binary;
pub(crate) mod conllu;
mod decimal;
mod detect;
mod dictionary;
mod digits;
pub(crate) mod documents;
mod fasttext;
mod input;
pub(crate) mod languages;
mod lines;
mod names;
mod npy;
mod open;
mod output;
pub(crate) mod parallel;
pub(crate) mod pos;
mod rows;
mod save;
mod sheet;
mod text;
pub(crate) mod xml;

pub(crate) use detect::NOT_UTF8;
pub(crate) use dictionary::{BETWEEN_FORMS, Detail, Details, Pairs, Purpose, is_dix, push_pair};
pub use digits::Digits;
pub(crate) use input::open_plain_text;
pub use input::{Input, MAX_EXPANSION, MAX_LINE_LENGTH, open_bytes, open_text};
pub(crate) use lines::for_each_line;
pub use lines::{read_lines, save_text};
pub(crate) use names::languages_in_name;
pub(crate) use npy::lists_read_with;
pub use open::ReadOptions;
pub(crate) use output::{compress, has_extension, without_gz, write_pieces};
pub use parallel::Memory;
use pos::Pos;
pub use rows::MAX_WORD_LENGTH;
pub use save::{Format, WriteOptions};
pub use sheet::Sheet;
pub(crate) use sheet::append_cell;
