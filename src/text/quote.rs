//! Users' text in messages.

use bstr::ByteSlice;

use super::characters::{JOINER, MARK, class_of};

/// `text` in quotes, with whatever is invisible or not UTF-8 escaped. `Debug` would also escape the vowel
/// signs and joiners without which many scripts cannot be read.
pub(crate) fn quoted(text: &[u8]) -> String {
    let mut shown = String::from('"');
    for (start, end, character) in text.char_indices() {
        if class_of(character) & (MARK | JOINER) != 0 {
            shown.push(character);
        } else {
            let escaped = format!("{:?}", text[start..end].as_bstr());
            shown.push_str(&escaped[1..escaped.len() - 1]);
        }
    }
    shown + "\""
}
