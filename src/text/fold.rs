//! The standard spelling of a word, and the form in which words are compared.

use std::borrow::Cow;

use icu_properties::props::{BinaryProperty, SoftDotted};

use super::characters::*;
use super::orthography::{Casing, Orthography};
use super::variants::unify;

const DOT_ABOVE: char = '\u{307}';

/// [`Orthography::fold`] for an unknown language.
pub fn fold(word: &[u8]) -> Cow<'_, [u8]> {
    Orthography::default().fold(word)
}

impl Orthography {
    /// The form in which all cases and encodings of a word are equal. It is a key, and may be no
    /// correct spelling. Bytes that are not UTF-8 are left as they are.
    pub fn fold(self, word: &[u8]) -> Cow<'_, [u8]> {
        match self.spell(word, false) {
            spelled if spelled.is_ascii() => spelled,
            Cow::Borrowed(spelled) => unify(spelled),
            Cow::Owned(spelled) => Cow::Owned(changed(unify(&spelled)).unwrap_or(spelled)),
        }
    }

    /// A word as it is properly written: in NFC, with plain letters and apostrophes, without invisible
    /// characters or stray joiners, and in lower case unless `keep_case`.
    pub fn spell(self, word: &[u8], keep_case: bool) -> Cow<'_, [u8]> {
        let class = if word.is_ascii() {
            word.iter().fold(0, |class, &byte| class | class_of(byte as char))
        } else {
            str::from_utf8(word).unwrap_or_default().chars().fold(0, |class, next| class | class_of(next))
        };
        self.spell_class(word, class, keep_case)
    }

    /// Whether spelling a word of this class can change no more than its ASCII capitals.
    #[inline]
    pub(super) fn is_plain(self, class: Class, keep_case: bool) -> bool {
        let has_capital = class & CAPITAL != 0 && !keep_case;
        class & (JOINER | INVISIBLE | STAND_IN | UNSTABLE) == 0
            && (class & VARIES == 0 || !self.has_letters)
            && !(has_capital && (class & NOT_ASCII != 0 || self.casing != Casing::Common))
    }

    pub(super) fn spell_class(self, word: &[u8], class: Class, keep_case: bool) -> Cow<'_, [u8]> {
        if self.is_plain(class, keep_case) {
            let lowers = class & CAPITAL != 0 && !keep_case;
            return if lowers { Cow::Owned(word.to_ascii_lowercase()) } else { Cow::Borrowed(word) };
        }
        let Ok(original) = str::from_utf8(word) else { return Cow::Borrowed(word) };
        let mut text = Cow::Borrowed(original);
        if class & STAND_IN != 0 {
            text = Cow::Owned(without_stand_ins(&text));
        }
        // Normalising first keeps the accents that are part of a letter, as in `ѓ`.
        if class & (UNSTABLE | STAND_IN) != 0 {
            apply(&mut text, |text| NFC.normalize(text));
        }
        for (foreign, own) in self.letters() {
            if text.contains(foreign) {
                text = Cow::Owned(text.replace(foreign, own));
            }
        }
        if class & (JOINER | INVISIBLE) != 0 {
            text = Cow::Owned(without_invisibles(&text));
        }
        if class & (CAPITAL | STAND_IN) != 0 && !keep_case {
            text = Cow::Owned(self.lowercase(&text));
        }
        if text.chars().any(|character| character == DOT_ABOVE) {
            text = Cow::Owned(without_second_dots(&text));
        }
        if class & (UNSTABLE | STAND_IN) != 0 && matches!(text, Cow::Owned(_)) {
            apply(&mut text, |text| NFC.normalize(text));
        }
        match text {
            Cow::Owned(text) if !text.is_empty() && text != original => Cow::Owned(text.into_bytes()),
            _ => Cow::Borrowed(word),
        }
    }

    fn lowercase(self, text: &str) -> String {
        match (self.casing, text.as_bytes()) {
            (Casing::Turkic, _) => text.replace('I', "ı").to_lowercase(),
            (Casing::Irish, [b'n' | b't', ..])
                if text[1..].starts_with(|next| "AEIOUÁÉÍÓÚ".contains(next)) =>
            {
                format!("{}-{}", &text[..1], text[1..].to_lowercase())
            }
            _ if text.starts_with(|first| ('Ꭰ'..='Ᏽ').contains(&first)) => text.into(),
            _ => text.to_lowercase(),
        }
    }
}

fn changed<T: ToOwned + ?Sized>(text: Cow<'_, T>) -> Option<T::Owned> {
    match text {
        Cow::Owned(text) => Some(text),
        Cow::Borrowed(_) => None,
    }
}

fn apply(text: &mut Cow<'_, str>, change: impl FnOnce(&str) -> Cow<'_, str>) {
    if let Some(new) = changed(change(text)) {
        *text = Cow::Owned(new);
    }
}

fn without_stand_ins(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars().map(plain_mark) {
        match class_of(character) & STAND_IN {
            0 => plain.push(character),
            _ => plain.extend(NFKC.normalize_iter([character].into_iter()).filter(|&part| part != '\u{640}')),
        }
    }
    plain
}

/// Keeps one joiner where it can change the shape of a letter.
fn without_invisibles(text: &str) -> String {
    let (mut visible, mut last, mut joiner) = (String::with_capacity(text.len()), 0, None);
    for (place, character) in text.char_indices() {
        let class = class_of(character);
        if class & JOINER != 0 {
            joiner = joiner.or(Some(character));
        } else if class & INVISIBLE == 0 {
            // Converters from older Sinhala fonts put one on both sides of the virama.
            let is_doubled = || text[place..].chars().nth(1).is_some_and(|next| class_of(next) & JOINER != 0);
            let shapes = match class & VIRAMA {
                0 => last & SHAPED != 0 && class & (LETTER | MARK) != 0,
                _ => !is_doubled(),
            };
            visible.extend(joiner.take().filter(|_| shapes));
            visible.push(character);
            last = class;
        }
    }
    // Malayalam's chillus and Bengali's khanda ta were once encoded so, and Mongolian picks final forms.
    let is_letter = |&joiner: &char| match joiner {
        '\u{200d}' => visible.ends_with(['\u{d4d}', '\u{9cd}']),
        _ => joiner != '\u{200c}' && last & SHAPED != 0,
    };
    visible.extend(joiner.filter(is_letter));
    visible
}

/// Unicode writes out the dot of an `i` that was `İ`, or that has an accent in Lithuanian.
fn without_second_dots(text: &str) -> String {
    let mut last = ' ';
    let is_needed = |&character: &char| {
        let previous = std::mem::replace(&mut last, character);
        character != DOT_ABOVE || !SoftDotted::for_char(previous)
    };
    text.chars().filter(is_needed).collect()
}

/// The form by which version 1 of the store indexes words: lower case and NFC, without joiners.
pub(crate) fn first_fold(word: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(word) {
        _ if word.is_ascii() && !word.iter().any(u8::is_ascii_uppercase) => Cow::Borrowed(word),
        _ if word.is_ascii() => Cow::Owned(word.to_ascii_lowercase()),
        Ok(text) => {
            let lower = text.to_lowercase().replace(['\u{200c}', '\u{200d}'], "");
            Cow::Owned(NFC.normalize(&lower).as_bytes().to_vec())
        }
        Err(_) => Cow::Borrowed(word),
    }
}
