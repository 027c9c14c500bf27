//! The word in a dictionary's entry, without what lexicographers write around it.

use bstr::ByteSlice;

/// A shorter word with a full stop is as likely an abbreviation, and `no.` is not `no`.
const SHORTEST_BEFORE_STOP: usize = 4;

/// The text outside brackets, if there are any and they leave some: `bank (river)` gives `bank`.
pub(crate) fn without_glosses(entry: &[u8]) -> Option<String> {
    entry.find_byteset(b"([{\xef")?;
    let (text, mut depth) = (entry.to_str().ok()?, 0);
    let is_outside = |&letter: &char| {
        let was_outside = depth == 0;
        depth += i32::from("([{（".contains(letter)) - i32::from(")]}）".contains(letter));
        was_outside && depth == 0
    };
    let outside: String = text.chars().filter(is_outside).collect();
    let words: Vec<&str> = outside.split_whitespace().collect();
    (depth == 0 && outside.len() < text.len() && !words.is_empty()).then(|| words.join(" "))
}

/// An entry as running text has it, if that differs: without glosses, quotes, a homograph's number,
/// the end of a sentence, or the vowel points and stress marks that only reference works print.
pub(crate) fn headword(entry: &[u8]) -> Option<String> {
    let outside = without_glosses(entry);
    let text = outside.as_deref().or(entry.to_str().ok())?;
    let text = text.trim_matches(|mark| "\"“”„«»「」¡!¿?؟。।,;:¹²³⁴⁵ \u{a0}".contains(mark));
    let is_whole = |word: &&str| word.chars().count() >= SHORTEST_BEFORE_STOP && !word.contains('.');
    let text = text.strip_suffix('.').filter(is_whole).unwrap_or(text);
    let is_cyrillic = text.starts_with(|first| ('\u{400}'..'\u{530}').contains(&first));
    let is_aid = |mark: char| match mark {
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' => true,
        '\u{64b}'..='\u{652}' | '\u{670}' => true,
        _ => is_cyrillic && mark == '\u{301}',
    };
    let plain = text.replace(is_aid, "");
    (!plain.is_empty() && plain.as_bytes() != entry).then_some(plain)
}
