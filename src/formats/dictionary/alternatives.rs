//! Several translations in one cell: `house, home`.

use bstr::ByteSlice;

use super::rows::trim;

const COMMAS: [char; 4] = [',', '，', '、', '،'];
const STRONG_MARKS: [char; 5] = [';', '；', '؛', '|', '/'];
/// A longer list is a sentence.
const MAX_PARTS: usize = 32;

/// Whether a cell has a mark that can separate translations.
pub(super) fn has_mark(cell: &[u8]) -> bool {
    // The first bytes of the marks.
    cell.iter().any(|byte| matches!(byte, b',' | b';' | b'|' | b'/' | 0xd8 | 0xe3 | 0xef))
        && cell.chars().any(|letter| COMMAS.contains(&letter) || STRONG_MARKS.contains(&letter))
}

/// The translations that a cell lists, or `None` if its marks may belong to one word or phrase.
/// `opposite` is the cell in the other language.
pub(super) fn split<'c>(cell: &'c [u8], opposite: &[u8]) -> Option<Vec<&'c [u8]>> {
    let (mut parts, mut marks, mut start, mut depth) = (Vec::new(), Vec::new(), 0, 0);
    for (before, after, letter) in cell.char_indices() {
        depth += i32::from("([（".contains(letter)) - i32::from(")]）".contains(letter));
        if depth == 0 && (COMMAS.contains(&letter) || STRONG_MARKS.contains(&letter)) {
            parts.push(trim(&cell[start..before]));
            marks.push(letter);
            start = after;
        }
    }
    // A list may end in its mark.
    parts.extend(Some(trim(&cell[start..])).filter(|last| !last.is_empty()));
    let is_word = |part: &[u8]| !part.contains(&b' ');
    let is_list = (2..=MAX_PARTS).contains(&parts.len())
        && parts.iter().all(|part| part.chars().next().is_some_and(char::is_alphabetic))
        // "yes, please" and "oui, merci" are phrases.
        && !has_mark(opposite)
        && (!marks.iter().any(|mark| COMMAS.contains(mark))
            || is_word(opposite)
            || parts.iter().all(|part| is_word(part)))
        // "km/h" and "and/or" are words.
        && (!marks.contains(&'/') || cell.contains_str(" /") || parts.iter().all(|part| part.len() > 2));
    is_list.then_some(parts)
}

/// Whether a cell could be a translation, rather than a note, a code or an abbreviated tag.
pub(super) fn is_term(cell: &[u8]) -> bool {
    let is_foreign = |byte: &u8| byte.is_ascii_digit() || b".:!?=_([<#@".contains(byte);
    cell.len() > 1
        && cell.chars().next().is_some_and(char::is_alphabetic)
        && !cell.iter().any(|byte| is_foreign(byte) || byte.is_ascii_control())
        && cell.find_iter(" ").count() < 3
        && !super::score::is_missing(cell)
}
