//! The form in which words are compared.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The form in which two spellings count as one word: lower case, NFC, without zero-width joiners.
pub(crate) fn fold(word: &[u8]) -> Cow<'_, [u8]> {
    if word.is_ascii() {
        let has_capital = word.iter().any(u8::is_ascii_uppercase);
        return if has_capital { Cow::Owned(word.to_ascii_lowercase()) } else { Cow::Borrowed(word) };
    }
    let Ok(text) = std::str::from_utf8(word) else { return Cow::Borrowed(word) };
    let lower = text.to_lowercase();
    let folded: String = lower.chars().filter(|c| !matches!(c, '\u{200c}' | '\u{200d}')).nfc().collect();
    if folded == text { Cow::Borrowed(word) } else { Cow::Owned(folded.into_bytes()) }
}
