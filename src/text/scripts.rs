//! Scripts by name.

use std::str::FromStr;

use icu_properties::PropertyParser;
use icu_properties::props::Script;

use crate::{Error, Result};

/// The scripts in which a language is written.
///
/// It is parsed from Unicode's names or four-letter codes, in any letter case and separated by
/// commas, such as `sinhala` or `Latn,Cyrl`. `chinese`, `japanese` and `korean` work too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scripts(Vec<Script>);

impl Scripts {
    pub(super) fn contains(&self, script: Script) -> bool {
        self.0.contains(&script)
    }
}

impl FromStr for Scripts {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let mut scripts = Vec::new();
        for name in names.split(',').map(str::trim) {
            match name.to_ascii_lowercase().as_str() {
                "chinese" | "hans" | "hant" => scripts.push(Script::Han),
                "japanese" | "jpan" => scripts.extend([Script::Han, Script::Hiragana, Script::Katakana]),
                "korean" | "kore" => scripts.extend([Script::Hangul, Script::Han]),
                _ => scripts.push(PropertyParser::<Script>::new().get_loose(name).ok_or_else(|| {
                    Error::Invalid(format!(
                        "\"{name}\" is not a Unicode script, such as latin, cyrillic, arabic or sinhala"
                    ))
                })?),
            }
        }
        Ok(Self(scripts))
    }
}
