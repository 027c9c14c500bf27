//! Scripts, by name or as a text shows them.

use std::str::FromStr;

use bstr::ByteSlice;
use foldhash::HashMap;
use icu_properties::props::{EnumeratedProperty, Script};
use icu_properties::{PropertyNamesLong, PropertyParser};

use super::characters::{Classes, FOREIGN};
use crate::{Error, Result};

/// Fewer words do not show which script is a text's own.
const TELLING_WORDS: u64 = 20;
/// A second script with this share of the first's words may as well be the language's.
const RIVAL: f64 = 2.0 / 3.0;
/// Words in two scripts are of one language if, in Latin letters, this share of them is the same.
const SAME_LANGUAGE: f64 = 0.2;

/// The scripts in which a language is written.
///
/// It is parsed from Unicode's names or four-letter codes, in any letter case and separated by
/// commas, such as `sinhala` or `Latn,Cyrl`. `chinese`, `japanese` and `korean` work too, and
/// `any` stands for every script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scripts(Vec<Script>);

impl Scripts {
    pub(super) fn contains(&self, script: Script) -> bool {
        self.0.is_empty() || self.0.contains(&script)
    }

    /// The scripts of a language, from the words of a text and their counts.
    pub(crate) fn of_words(words: &[(&[u8], u64)]) -> Option<Self> {
        let mut groups = HashMap::<Script, Group>::default();
        let mut kana = 0;
        for &(word, count) in words.iter().filter(|(_, count)| *count > 0) {
            let mut scripts = word.chars().map(Script::for_char);
            let script = match scripts.find(|script| !matches!(*script, Script::Common | Script::Inherited)) {
                None => continue,
                Some(Script::Hiragana | Script::Katakana) => {
                    kana += count;
                    Script::Han
                }
                Some(script) => script,
            };
            let group = groups.entry(script).or_default();
            group.count += count;
            group.repeated.extend((count > 1).then_some((word, count)));
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(script, group)| (std::cmp::Reverse(group.count), name(*script)));
        let (_, main) = groups.first().filter(|(_, main)| main.count >= TELLING_WORDS)?;
        let sounds = std::cell::LazyCell::new(|| main.sounds());
        let is_own = |group: &Group| {
            let shared = |(sound, share): (String, f64)| sounds.get(&sound).map_or(0.0, |own| own.min(share));
            group.count as f64 >= RIVAL * main.count as f64
                || group.count >= TELLING_WORDS
                    && group.sounds().into_iter().map(shared).sum::<f64>() >= SAME_LANGUAGE
        };
        let mut scripts = Vec::new();
        for (script, group) in groups.iter().filter(|(_, group)| is_own(group)) {
            scripts.extend((!scripts.contains(script)).then_some(*script));
            match *script {
                Script::Han if 20 * kana > group.count => {
                    scripts.extend([Script::Hiragana, Script::Katakana])
                }
                Script::Hangul if !scripts.contains(&Script::Han) => scripts.push(Script::Han),
                _ => {}
            }
        }
        Some(Self(scripts))
    }

    /// Unicode's names for them.
    pub(crate) fn names(&self) -> Vec<String> {
        self.0.iter().map(|&script| name(script).into()).collect()
    }

    /// Lends `work` a test of whether some text has a letter of another script.
    pub(crate) fn with_test<T>(&self, work: impl FnOnce(&(dyn Fn(&[u8]) -> bool + Sync)) -> T) -> T {
        let has_latin = self.contains(Script::Latin);
        Classes::within(Some(self), |classes| {
            work(&|text| !(has_latin && text.is_ascii()) && classes.of_all(text) & FOREIGN != 0)
        })
    }
}

fn name(script: Script) -> &'static str {
    PropertyNamesLong::<Script>::new().get(script).unwrap_or_default()
}

/// The words of a text that are in one script.
#[derive(Default)]
struct Group<'a> {
    count: u64,
    repeated: Vec<(&'a [u8], u64)>,
}

impl Group<'_> {
    /// The share of each common word, by its spelling in Latin letters.
    fn sounds(&self) -> HashMap<String, f64> {
        let mut shares = HashMap::default();
        for &(word, count) in self.repeated.iter().filter(|(_, count)| 10_000 * count >= self.count) {
            let sound = any_ascii::any_ascii(&word.to_str_lossy()).to_ascii_lowercase();
            *shares.entry(sound).or_default() += count as f64 / self.count as f64;
        }
        shares
    }
}

impl FromStr for Scripts {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let mut scripts = Vec::new();
        for name in names.split(',').map(str::trim) {
            match name.to_ascii_lowercase().as_str() {
                "any" => return Ok(Self(Vec::new())),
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
