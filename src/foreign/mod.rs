//! What C, C++, Java and Python share: calls whose arguments and options all come by name.
//!
//! An interface only passes names and values through, so a new option needs no code there: `declared.rs`
//! lists it, and that is all. Results that are no object are trees, with the keys of the command's JSON.

mod declared;
mod making;
mod reader;
mod sentences;
mod using;
mod value;

use std::any::Any;

pub use making::{align, clean, infer, learn, open_model, open_space, revise, save_space, train};
pub use sentences::{align_words, mine};
pub use using::{
    entries, evaluate, export, export_dictionary, glossary, lexicon, pivot, shortlist, translator,
    write_report, write_review,
};
pub use value::Value;

use crate::text::quoted;
use crate::{EncoderLoader, Error, Result};

/// How the message for an option that a call lacks begins.
pub const UNKNOWN_OPTION: &str = "there is no option";

/// A result that is made of lists, records, texts and numbers.
pub type Data = serde_json::Value;

/// The named arguments and options of one call.
#[derive(Default)]
pub struct Options {
    values: Vec<(String, Value)>,
    loader: Option<EncoderLoader>,
}

impl Options {
    /// Adds a value. Unless the option may be repeated, the last one counts.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.values.push((name.into(), value.into()));
    }

    /// [`set`](Self::set), in a chain.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// Lets the option `encoder` name a pretrained model.
    #[must_use]
    pub fn with_loader(self, loader: Option<EncoderLoader>) -> Self {
        Self { loader, ..self }
    }

    /// Fails if an option is left that is none of a call's `known` ones.
    pub fn check_left(&self, known: &mut [String]) -> Result<()> {
        let Some((name, _)) = self.values.first() else { return Ok(()) };
        known.sort();
        let hint =
            if known.is_empty() { String::new() } else { format!("; this call takes {}", known.join(", ")) };
        Err(Error::Invalid(format!("{UNKNOWN_OPTION} {}{hint}", quoted(name.as_bytes()))))
    }
}

/// The message for a panic that an interface has caught.
pub fn describe_panic(panic: &(dyn Any + Send)) -> String {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    format!("a bug in palama: {}", cause.unwrap_or("panic"))
}

fn data(result: impl serde::Serialize) -> Result<Data> {
    serde_json::to_value(result).map_err(|error| Error::Invalid(error.to_string()))
}
