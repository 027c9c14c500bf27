//! Words: how text is split into them, when two are the same, and how they sound.
//!
//! `docs/words.md` gives the rules.
//!
//! ```
//! use palama::text::{Orthography, fold};
//!
//! assert_eq!(fold("Ciu\u{ad}dad".as_bytes()), fold(b"ciudad"));
//! let line = "IŞIK, İstanbul’da".as_bytes();
//! let words: Vec<_> = Orthography::of(Some("tr")).words(line).map(|word| word.spelled()).collect();
//! assert_eq!(words, ["ışık".as_bytes(), b"istanbul'da"]);
//! ```

pub(crate) mod characters;
mod fold;
mod headword;
mod orthography;
mod quote;
mod scripts;
pub(crate) mod segments;
pub(crate) mod sentences;
pub(crate) mod spelling;
mod split;
pub(crate) mod variants;

pub(crate) use fold::first_fold;
pub use fold::fold;
pub(crate) use headword::{headword, without_glosses};
pub use orthography::Orthography;
pub(crate) use quote::quoted;
pub use scripts::Scripts;
pub use split::{Kind, Token, Tokens};
