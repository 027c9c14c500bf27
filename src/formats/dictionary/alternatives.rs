//! Several translations in one cell: `house, home`.

use bstr::ByteSlice;

use super::rows::trim;

const COMMAS: [char; 6] = [',', '，', '、', '،', '፣', '၊'];
const STRONG_MARKS: [char; 7] = [';', '；', '؛', '፤', '|', '/', '／'];
/// A longer list is a sentence.
const MAX_PARTS: usize = 32;

/// Whether a cell has a mark that can separate translations.
pub(super) fn has_mark(cell: &[u8]) -> bool {
    // The first bytes of the marks.
    cell.iter().any(|byte| matches!(byte, b',' | b';' | b'|' | b'/' | 0xd8 | 0xe1 | 0xe3 | 0xef))
        && cell.chars().any(|letter| COMMAS.contains(&letter) || STRONG_MARKS.contains(&letter))
        || senses(cell).is_some()
}

/// The numbered senses of `1. house 2. home` or `1) house; 2) home`, if there are several.
fn senses(cell: &[u8]) -> Option<Vec<&[u8]>> {
    let [b'1', mark @ (b'.' | b')'), rest @ ..] = cell else { return None };
    let (mut senses, mut rest) = (Vec::new(), rest);
    while let Some((sense, after)) = rest.split_once_str(&format!(" {}{}", senses.len() + 2, *mark as char)) {
        senses.push(sense);
        rest = after;
    }
    senses.push(rest);
    senses.iter_mut().for_each(|sense| *sense = trim(sense.trim_end_with(|last| ",; ".contains(last))));
    let is_word = |sense: &&[u8]| sense.chars().next().is_some_and(char::is_alphabetic);
    Some(senses).filter(|senses| (2..=MAX_PARTS).contains(&senses.len()) && senses.iter().all(is_word))
}

/// The translations that a cell lists, or `None` if its marks may belong to one word or phrase.
/// `opposite` is the cell in the other language.
pub(super) fn split<'c>(cell: &'c [u8], opposite: &[u8]) -> Option<Vec<&'c [u8]>> {
    if let Some(senses) = senses(cell) {
        let synonyms = |sense: &'c [u8]| split_at_marks(sense, opposite).unwrap_or_else(|| vec![sense]);
        let parts: Vec<&[u8]> = senses.into_iter().flat_map(synonyms).collect();
        return Some(parts).filter(|parts| parts.len() <= MAX_PARTS && !has_mark(opposite));
    }
    split_at_marks(cell, opposite)
}

fn split_at_marks<'c>(cell: &'c [u8], opposite: &[u8]) -> Option<Vec<&'c [u8]>> {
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
