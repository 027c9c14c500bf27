//! Handing a call's named options out to the fields that take them.

use std::path::PathBuf;

use super::Options;
use super::value::{FromValue, Value};
use crate::{Context, Encoder, Error, Files, Result, Side, Space};

pub(super) struct Reader<'r, 'c> {
    given: Options,
    /// The options that the call has asked for so far.
    names: Vec<String>,
    /// The files that objects were read from.
    pub inputs: Vec<PathBuf>,
    /// The tags of the languages translated from and into, which give a term base its direction.
    pub languages: [Option<String>; 2],
    pub context: &'r Context<'c>,
}

impl<'r, 'c> Reader<'r, 'c> {
    pub fn new(given: Options, context: &'r Context<'c>) -> Self {
        Self { languages: languages(&given), given, names: Vec::new(), inputs: Vec::new(), context }
    }

    fn values(&mut self, name: &str) -> Vec<Value> {
        self.given.values.extract_if(.., |(given, _)| given == name).map(|(_, value)| value).collect()
    }

    fn convert<T: FromValue>(&mut self, name: &str, value: Value) -> Result<T> {
        T::from_value(value, self).map_err(|error| match error {
            Error::Invalid(cause) => Error::Invalid(format!("`{name}`: {cause}")),
            other => other,
        })
    }

    /// An argument that the call cannot do without.
    pub fn argument<T: FromValue>(&mut self, name: &str) -> Result<T> {
        let value = self.values(name).pop().ok_or_else(|| Error::Invalid(format!("`{name}` is needed")))?;
        self.convert(name, value)
    }

    /// The last value that an option was given.
    pub fn last<T: FromValue>(&mut self, name: &str) -> Result<Option<T>> {
        self.names.push(name.into());
        self.values(name).pop().map(|value| self.convert(name, value)).transpose()
    }

    /// The values of an option that may be repeated.
    pub fn all<T: FromValue>(&mut self, name: &str) -> Result<Vec<T>> {
        self.names.push(name.into());
        self.values(name).into_iter().map(|value| self.convert(name, value)).collect()
    }

    /// A field, or with no `name` a whole struct of options. What is not given keeps its default.
    pub fn get<T: Setting + Default>(&mut self, name: &str) -> Result<T> {
        let mut setting = T::default();
        setting.read(name, self).map(|()| setting)
    }

    /// Fails if an option is left over. Gives the files that were read.
    pub fn finish(mut self) -> Result<Files> {
        self.given.check_left(&mut self.names).map(|()| Files::new().reads(self.inputs))
    }
}

/// The tags that the options name, or else those of their model or spaces.
fn languages(given: &Options) -> [Option<String>; 2] {
    let last = |name: &str| given.values.iter().rfind(|(own, _)| own == name).map(|(_, value)| value);
    let is_reversed = matches!(last("reverse"), Some(Value::Text(flag)) if flag == "true");
    [Side::Source, Side::Target].map(|side| {
        let tag = match (last(&format!("{side}_language")), last("model").or(last(side.name()))) {
            (Some(Value::Text(tag)), _) => str::from_utf8(tag).ok(),
            (_, Some(Value::Alignment(model))) => {
                model.space(if is_reversed { side.other() } else { side }).language()
            }
            (_, Some(Value::Space(space))) => space.language(),
            _ => None,
        };
        tag.map(Into::into)
    })
}

/// What options can set: one field, or a struct of them.
pub(super) trait Setting {
    /// `name` is the field's option, or what the options of a struct start with.
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()>;
}

impl<T: FromValue> Setting for T {
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        reader.last(name)?.into_iter().for_each(|value| *self = value);
        Ok(())
    }
}

/// `source_NAME` and `target_NAME`.
impl<T: Setting> Setting for [T; 2] {
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        self.iter_mut().zip(Side::ALL).try_for_each(|(own, side)| own.read(&format!("{side}_{name}"), reader))
    }
}

/// Two files that go together.
impl Setting for Option<[PathBuf; 2]> {
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        let not_two = |_| Error::Invalid(format!("`{name}` is two files, the source's and the target's"));
        *self = reader.last::<Vec<PathBuf>>(name)?.map(TryInto::try_into).transpose().map_err(not_two)?;
        Ok(())
    }
}

/// The language to translate from is chosen by a flag, as on the command line.
impl Setting for Side {
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        *self = if reader.get(name)? { Self::Target } else { Self::Source };
        Ok(())
    }
}

/// An encoder is named, or given as its vectors for both languages.
impl Setting for Option<Encoder> {
    fn read(&mut self, name: &str, reader: &mut Reader) -> Result<()> {
        let refuse =
            |cause: &str| Err(Error::Invalid(format!("{cause} `source_{name}` and `target_{name}`")));
        *self = match (
            reader.last::<String>(name)?,
            reader.get::<[Option<Space>; 2]>(name)?,
            reader.given.loader,
        ) {
            (None, [None, None], _) => None,
            (None, [Some(source), Some(target)], _) => Some(Encoder::from_vectors(&source, &target)?),
            (Some(model), [None, None], Some(load)) => Some(Encoder::open(&model, load, reader.context)?),
            (Some(_), _, None) => return refuse("this library cannot run an encoder; give its vectors as"),
            _ => return refuse("either name an encoder, or give its vectors as both"),
        };
        Ok(())
    }
}
