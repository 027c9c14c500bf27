//! Options by name, and the structs of options that are older than those.

use std::ffi::c_char;

use super::align::palama_alignment;
use super::lexicon::palama_lexicon;
use super::pointers::{array, optional_text, palama_word, required, terminated};
use super::run::{context, palama_run_options};
use super::space::palama_space;
use super::status::Outcome;
use crate::foreign::{Options, Value};
use crate::{Context, Result};

/// One option of a call. Set `name` and one kind of value, and leave the rest zero:
///     {.name = "epochs", .text = "5"}, {.name = "dictionary", .lexicon = known}
/// docs/interfaces.md lists each call's options, and so does the error for an unknown one.
#[repr(C)]
pub struct palama_option {
    /// The name of the command's flag, with underscores: "min_count".
    pub name: *const c_char,
    /// A number, "true" or "false", a name or a path. A path can stand for any of the handles below.
    pub text: *const c_char,
    /// A list of words, sentences, documents or paths.
    pub items: *const palama_word,
    /// The length of `items`.
    pub item_count: usize,
    /// A dictionary.
    pub lexicon: *const palama_lexicon,
    /// Word vectors.
    pub space: *const palama_space,
    /// A model.
    pub alignment: *const palama_alignment,
}

/// A field or an argument as the value of an option. Zero and NULL are none.
pub(super) trait Field {
    unsafe fn value(self) -> Option<Value>;
}

impl Field for *const c_char {
    unsafe fn value(self) -> Option<Value> {
        terminated(self).map(Into::into)
    }
}

/// A flag.
impl Field for u32 {
    unsafe fn value(self) -> Option<Value> {
        (self != 0).then(|| true.to_string().into())
    }
}

macro_rules! number_fields {
    ($($kind:ty),+) => {$(
        impl Field for $kind {
            unsafe fn value(self) -> Option<Value> {
                (self != Self::default()).then(|| self.to_string().into())
            }
        }
    )+};
}
number_fields!(usize, u64, f64);

impl Field for *const palama_lexicon {
    unsafe fn value(self) -> Option<Value> {
        self.as_ref().map(|lexicon| (&lexicon.0).into())
    }
}

impl Field for *const palama_space {
    unsafe fn value(self) -> Option<Value> {
        self.as_ref().map(|space| (&space.0).into())
    }
}

impl Field for *const palama_alignment {
    unsafe fn value(self) -> Option<Value> {
        self.as_ref().map(|alignment| (&alignment.model).into())
    }
}

/// An argument that must not be NULL.
pub(super) unsafe fn argument(field: impl Field, name: &str) -> Outcome<Value> {
    required(field.value(), name)
}

pub(super) unsafe fn list(items: *const palama_word, count: usize, name: &str) -> Outcome<Value> {
    let items = array(items, count, name)?.iter().map(|item| Ok(item.bytes()?.into()));
    items.collect::<Outcome<_>>().map(Value::List)
}

/// The fields of a struct as options of the same names.
macro_rules! by_name {
    ($given:ident: $($field:ident),+) => {{
        let mut named = $crate::foreign::Options::default();
        $(if let Some(value) = $crate::capi::options::Field::value($given.$field) {
            named.set(stringify!($field), value);
        })+
        named
    }};
}
pub(super) use by_name;

/// Makes a call with its arguments, which are `named`, and the caller's options.
pub(super) unsafe fn call<T>(
    job: fn(Options, &Context) -> Result<T>,
    mut named: Options,
    options: *const palama_option,
    count: usize,
    run: *const palama_run_options,
) -> Outcome<T> {
    for option in array(options, count, "options")? {
        let handle =
            || option.lexicon.value().or_else(|| option.space.value()).or_else(|| option.alignment.value());
        let value = option.text.value().or_else(handle);
        let value = value.map_or_else(|| list(option.items, option.item_count, "items"), Ok)?;
        named.set(required(optional_text(option.name)?, "name")?, value);
    }
    Ok(job(named, &context(run)?)?)
}

/// The arguments of a call that takes an alignment alone.
pub(super) unsafe fn of_model(alignment: *const palama_alignment) -> Outcome<Options> {
    Ok(Options::default().with("model", argument(alignment, "alignment")?))
}
