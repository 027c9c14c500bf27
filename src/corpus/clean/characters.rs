//! What each character means to the tokeniser.

use std::str::FromStr;
use std::sync::atomic::{AtomicU16, Ordering};

use unicode_normalization::char::{canonical_combining_class, is_combining_mark};
use unicode_normalization::{IsNormalized, is_nfc_quick};
use unicode_script::{Script, UnicodeScript};

use crate::{Error, Result};

/// A set of the flags below. The union over a word's characters decides what becomes of it.
pub(super) type Class = u16;

pub(super) const SPACE: Class = 1;
pub(super) const PUNCTUATION: Class = 1 << 1;
pub(super) const LETTER: Class = 1 << 2;
pub(super) const MARK: Class = 1 << 3;
pub(super) const DIGIT: Class = 1 << 4;
/// A zero-width joiner or non-joiner, which is part of the spelling in many scripts.
pub(super) const JOINER: Class = 1 << 5;
/// A hint on layout, such as a soft hyphen, which neither splits a word nor belongs to it.
pub(super) const INVISIBLE: Class = 1 << 6;
pub(super) const DAMAGED: Class = 1 << 7;
pub(super) const FOREIGN: Class = 1 << 8;
pub(super) const CAPITAL: Class = 1 << 9;
/// A word with this character may change under NFC.
pub(super) const UNSTABLE: Class = 1 << 10;
/// Of a script that is written without spaces between words.
pub(super) const UNSPACED: Class = 1 << 11;
pub(super) const NOT_ASCII: Class = 1 << 12;

/// The scripts in which a language is written.
///
/// It is parsed from Unicode's names or four-letter codes, in any letter case and separated by
/// commas, such as `sinhala` or `Latn,Cyrl`. `chinese`, `japanese` and `korean` work too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scripts(Vec<Script>);

impl FromStr for Scripts {
    type Err = Error;

    fn from_str(names: &str) -> Result<Self> {
        let mut scripts = Vec::new();
        for name in names.split(',').map(str::trim) {
            let capitalized = |part: &str| {
                let (first, rest) = part.split_at_checked(1).unwrap_or_default();
                first.to_uppercase() + &rest.to_lowercase()
            };
            match name.split(['_', '-', ' ']).map(capitalized).collect::<Vec<_>>().join("_").as_str() {
                "Chinese" | "Hans" | "Hant" => scripts.push(Script::Han),
                "Japanese" | "Jpan" => scripts.extend([Script::Han, Script::Hiragana, Script::Katakana]),
                "Korean" | "Kore" => scripts.extend([Script::Hangul, Script::Han]),
                proper => {
                    let script = Script::from_full_name(proper).or_else(|| Script::from_short_name(proper));
                    scripts.push(script.ok_or_else(|| {
                        Error::Invalid(format!(
                            "\"{name}\" is not a Unicode script, such as latin, cyrillic, arabic or sinhala"
                        ))
                    })?);
                }
            }
        }
        Ok(Self(scripts))
    }
}

/// The class of every character, worked out when it is first met.
pub(super) struct Classes<'a> {
    scripts: Option<&'a Scripts>,
    /// By byte, and 0 for those that are not ASCII.
    pub ascii: [Class; 256],
    known: Vec<AtomicU16>,
}

impl<'a> Classes<'a> {
    pub fn new(scripts: Option<&'a Scripts>) -> Self {
        let ascii = |byte| if byte < 128 { classify(byte as u8 as char, scripts) } else { 0 };
        let known = (0..=char::MAX as usize).map(|_| AtomicU16::new(0)).collect();
        Self { scripts, ascii: std::array::from_fn(ascii), known }
    }

    /// The class and length of the first character of `text`, which is not empty.
    #[inline]
    pub fn first(&self, text: &[u8]) -> (Class, usize) {
        let class = self.ascii[text[0] as usize];
        if class != 0 {
            return (class, 1);
        }
        let (character, length) = bstr::decode_utf8(text);
        (self.of(character.unwrap_or(char::REPLACEMENT_CHARACTER)), length)
    }

    #[inline]
    pub fn of(&self, character: char) -> Class {
        let slot = &self.known[character as usize];
        let mut class = slot.load(Ordering::Relaxed);
        if class == 0 {
            class = classify(character, self.scripts);
            slot.store(class, Ordering::Relaxed);
        }
        class
    }
}

#[cold]
fn classify(character: char, scripts: Option<&Scripts>) -> Class {
    use Script::{Common, Han, Hiragana, Inherited, Katakana, Khmer, Lao, Myanmar, Thai};
    let kind = match character {
        '\0' | char::REPLACEMENT_CHARACTER => return DAMAGED,
        '\u{200c}' | '\u{200d}' => return JOINER,
        // The soft hyphen, Arabic's stretching stroke, direction marks and variation selectors.
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{640}' | '\u{200e}' | '\u{200f}' | '\u{feff}' => {
            return INVISIBLE;
        }
        '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => return INVISIBLE,
        '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}' => return INVISIBLE,
        '\u{200b}' => return SPACE,
        _ if character.is_whitespace() => return SPACE,
        _ if is_combining_mark(character) => MARK,
        _ if character.is_alphabetic() => LETTER,
        _ if character.is_numeric() => DIGIT,
        _ => return PUNCTUATION,
    };
    let script = character.script();
    let is_foreign = kind != DIGIT
        && !matches!(script, Common | Inherited)
        && scripts.is_some_and(|scripts| !scripts.0.contains(&script));
    let is_stable = is_nfc_quick([character].into_iter()) == IsNormalized::Yes
        && canonical_combining_class(character) == 0;
    [
        (FOREIGN, is_foreign),
        (CAPITAL, !character.to_lowercase().eq([character])),
        (UNSTABLE, !is_stable),
        (UNSPACED, matches!(script, Han | Hiragana | Katakana | Thai | Lao | Khmer | Myanmar)),
        (NOT_ASCII, !character.is_ascii()),
    ]
    .into_iter()
    .fold(kind, |class, (flag, holds)| if holds { class | flag } else { class })
}
