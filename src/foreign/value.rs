//! What an option can be set to, and how that becomes a field's own type.

use std::path::PathBuf;

use bstr::{BString, ByteSlice};

use super::reader::Reader;
use crate::text::quoted;
use crate::{Access, Alignment, Error, Lexicon, ReadOptions, Result, Space, Step, corpus, infer};

/// The value of an option.
pub enum Value {
    /// A number, a flag, a name or a path, as on the command line. For an object, the path of its file.
    Text(BString),
    /// Words, sentences, documents or paths.
    List(Vec<BString>),
    /// A dictionary.
    Lexicon(Lexicon),
    /// Word vectors.
    Space(Box<Space<'static>>),
    /// A model.
    Alignment(Box<Alignment>),
}

impl From<&[u8]> for Value {
    fn from(text: &[u8]) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&Lexicon> for Value {
    fn from(lexicon: &Lexicon) -> Self {
        Self::Lexicon(lexicon.clone())
    }
}

impl From<&Space<'static>> for Value {
    fn from(space: &Space<'static>) -> Self {
        Self::Space(Box::new(space.clone()))
    }
}

impl From<&Alignment> for Value {
    fn from(alignment: &Alignment) -> Self {
        Self::Alignment(Box::new(alignment.clone()))
    }
}

impl Value {
    fn is_not(&self, wanted: &str) -> Error {
        let given = match self {
            Self::Text(text) => quoted(text),
            Self::List(items) => format!("a list of {}", items.len()),
            Self::Lexicon(_) => "a dictionary".into(),
            Self::Space(_) => "a space".into(),
            Self::Alignment(_) => "a model".into(),
        };
        Error::Invalid(format!("{given} is not {wanted}"))
    }

    fn parse<'v, T>(&'v self, wanted: &str, parse: impl FnOnce(&'v [u8]) -> Option<T>) -> Result<T> {
        let text = if let Self::Text(text) = self { Some(text.as_slice()) } else { None };
        text.and_then(parse).ok_or_else(|| self.is_not(wanted))
    }

    fn text(&self, wanted: &str) -> Result<&str> {
        self.parse(wanted, |text| text.to_str().ok())
    }

    /// The file that an object is to be read from, which no output may then replace.
    fn input(self, wanted: &str, reader: &mut Reader) -> Result<PathBuf> {
        let path = self.parse(&format!("{wanted} or its path"), path)?;
        reader.inputs.push(path.clone());
        Ok(path)
    }
}

fn path(text: &[u8]) -> Option<PathBuf> {
    text.to_path().ok().map(Into::into)
}

/// The type of an option's field.
pub(super) trait FromValue: Sized {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self>;
}

macro_rules! numbers {
    ($wanted:literal: $($kind:ty),+) => {$(
        impl FromValue for $kind {
            fn from_value(value: Value, _: &mut Reader) -> Result<Self> {
                value.parse($wanted, |text| text.to_str().ok()?.parse().ok())
            }
        }
    )+};
}
numbers!("a whole number of 0 or more": u64, usize);
numbers!("a number": f32, f64);
numbers!("true or false": bool);
numbers!("text in UTF-8": String);

/// Types that say themselves what is wrong with a name.
macro_rules! names {
    ($($kind:ty),+ $(,)?) => {$(
        impl FromValue for $kind {
            fn from_value(value: Value, _: &mut Reader) -> Result<Self> {
                value.text("a name")?.parse()
            }
        }
    )+};
}
names!(
    crate::Effort,
    crate::ExportFormat,
    crate::GlossaryOrder,
    crate::Method,
    crate::NgramLengths,
    crate::Retrieval,
    crate::Start,
    crate::Values,
    corpus::Model,
    corpus::Scripts,
    infer::Method,
);

impl FromValue for Access {
    fn from_value(value: Value, _: &mut Reader) -> Result<Self> {
        value.parse("one of mapped, verified, copied", |name| match name {
            b"mapped" => Some(Self::Mapped),
            b"verified" => Some(Self::Verified),
            b"copied" => Some(Self::Copied),
            _ => None,
        })
    }
}

impl FromValue for BString {
    fn from_value(value: Value, _: &mut Reader) -> Result<Self> {
        if let Value::Text(text) = value { Ok(text) } else { Err(value.is_not("text")) }
    }
}

impl FromValue for PathBuf {
    fn from_value(value: Value, _: &mut Reader) -> Result<Self> {
        value.parse("a path", path)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        T::from_value(value, reader).map(Some)
    }
}

/// One item stands for a list of one.
impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        match value {
            Value::List(items) => {
                items.into_iter().map(|item| T::from_value(Value::Text(item), reader)).collect()
            }
            one => Ok(vec![T::from_value(one, reader)?]),
        }
    }
}

impl FromValue for Vec<Step> {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        Step::parse_list(&Vec::<String>::from_value(value, reader)?.join(","))
    }
}

impl FromValue for Lexicon {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        match value {
            Value::Lexicon(lexicon) => Ok(lexicon),
            Value::List(items) if items.is_empty() => Ok(Self::default()),
            other => {
                let path = other.input("a dictionary", reader)?;
                Self::open_for(path, reader.languages.each_ref().map(Option::as_deref), reader.context)
            }
        }
    }
}

impl FromValue for Space<'static> {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        let options = ReadOptions { access: Access::Verified, ..ReadOptions::default() };
        match value {
            Value::Space(space) => Ok(*space),
            other => Self::open_with(other.input("a space", reader)?, &options, reader.context),
        }
    }
}

impl FromValue for Alignment {
    fn from_value(value: Value, reader: &mut Reader) -> Result<Self> {
        match value {
            Value::Alignment(alignment) => Ok(*alignment),
            other => Self::open_with(other.input("a model", reader)?, Access::Verified),
        }
    }
}
