//! Encodings of one word that Unicode's normal forms leave apart, and of which none is right everywhere.

use std::borrow::Cow;

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64;

use super::characters::{Classes, JOINER, VARIANT, VARIES, class_of};

/// Each sequence and the one that it is compared as. Stores index words by the result, so
/// a change here needs a new number for the rules in `space::vocabulary`.
const VARIANTS: &[(&str, &str)] = &[
    ("ǝ", "ə"),
    ("ș", "ş"),
    ("ț", "ţ"),
    ("Ș", "Ş"),
    ("Ț", "Ţ"),
    // The okina, the letter apostrophe and the saltillo, which keyboards lack.
    ("ʻ", "'"),
    ("ʼ", "'"),
    ("ꞌ", "'"),
    ("ς", "σ"),
    ("և", "եւ"),
    ("\u{58a}", "-"),
    // Hebrew's maqaf, geresh and gershayim, and Yiddish digraphs.
    ("\u{5be}", "-"),
    ("\u{5f0}", "\u{5d5}\u{5d5}"),
    ("\u{5f1}", "\u{5d5}\u{5d9}"),
    ("\u{5f2}", "\u{5d9}\u{5d9}"),
    ("\u{5f3}", "'"),
    ("\u{5f4}", "\""),
    // Persian's kaf, heh with a hamza, and yeh.
    ("\u{6a9}", "\u{643}"),
    ("\u{6c0}", "\u{647}\u{654}"),
    ("\u{6cc}", "\u{64a}"),
    // Vowels typed as the parts that they look like, and Marathi's eyelash ra.
    ("अा", "आ"),
    ("अो", "ओ"),
    ("अौ", "औ"),
    ("एे", "ऐ"),
    ("ऱ्", "र्"),
    ("অা", "আ"),
    ("ত্\u{200d}", "ৎ"),
    ("ਅਾ", "ਆ"),
    ("અા", "આ"),
    ("ଅା", "ଆ"),
    ("ஶ்ரீ", "ஸ்ரீ"),
    // Malayalam's chillus, its nta and its au.
    ("ക്\u{200d}", "ൿ"),
    ("ണ്\u{200d}", "ൺ"),
    ("ന്\u{200d}റ", "ന്റ"),
    ("ന്\u{200d}", "ൻ"),
    ("ര്\u{200d}", "ർ"),
    ("ല്\u{200d}", "ൽ"),
    ("ള്\u{200d}", "ൾ"),
    ("ൻ്റ", "ന്റ"),
    ("ൻറ", "ന്റ"),
    ("\u{d4c}", "\u{d57}"),
    ("අා", "ආ"),
    ("අැ", "ඇ"),
    ("අෑ", "ඈ"),
    ("එ්", "ඒ"),
    ("ඔ්", "ඕ"),
    // Thai and Lao: ae typed as two e, and am as its ring and stroke, perhaps around a tone mark.
    ("เเ", "แ"),
    ("\u{e4d}\u{e32}", "\u{e33}"),
    ("\u{e4d}\u{e48}\u{e32}", "\u{e48}\u{e33}"),
    ("\u{e4d}\u{e49}\u{e32}", "\u{e49}\u{e33}"),
    ("ເເ", "ແ"),
    ("\u{ecd}\u{eb2}", "\u{eb3}"),
    ("\u{ecd}\u{ec8}\u{eb2}", "\u{ec8}\u{eb3}"),
    ("\u{ecd}\u{ec9}\u{eb2}", "\u{ec9}\u{eb3}"),
    ("ຫນ", "ໜ"),
    ("ຫມ", "ໝ"),
    // Burmese: the digit zero for wa, and the vowels above and below a letter in either order.
    ("၀", "ဝ"),
    ("\u{102f}\u{102d}", "\u{102d}\u{102f}"),
    ("\u{1036}\u{102f}", "\u{102f}\u{1036}"),
    // Khmer's subscript da and ta look the same.
    ("\u{17d2}\u{178a}", "\u{17d2}\u{178f}"),
];

const HALF_SPACE: &str = "\u{200c}";

pub(super) fn begins_variant(character: char) -> bool {
    VARIANTS.iter().any(|(variant, _)| variant.starts_with(character))
}

/// Whether this is the last character of something that a variant is compared as.
pub(super) fn ends_standard(character: char) -> bool {
    VARIANTS.iter().any(|(_, standard)| standard.ends_with(character))
}

/// The form that all encodings of a spelled word share.
pub(super) fn unify(word: &[u8]) -> Cow<'_, [u8]> {
    match in_khmer_order(word) {
        Some(ordered) => Cow::Owned(without_variants(ordered.as_bytes()).into_owned()),
        None => without_variants(word),
    }
}

/// A subscript consonant looks the same if it is typed too late, after the vowel or a subscript ro.
fn in_khmer_order(word: &[u8]) -> Option<String> {
    const COENG: char = '\u{17d2}';
    let text = word.starts_with(&[0xe1, 0x9e]).then(|| word.to_str().ok())??;
    let mut letters: Vec<char> = text.chars().collect();
    for place in 1..letters.len() - 1 {
        if letters[place] == COENG {
            let start = place - usize::from(('\u{17b6}'..='\u{17c5}').contains(&letters[place - 1]));
            let start = start - if letters[..start].ends_with(&[COENG, 'រ']) { 2 } else { 0 };
            letters[start..place + 2].rotate_right(2);
        }
    }
    Some(String::from_iter(letters)).filter(|ordered| ordered != text)
}

fn without_variants(word: &[u8]) -> Cow<'_, [u8]> {
    let (mut unified, mut copied, mut position) = (Vec::new(), 0, 0);
    while position < word.len() {
        let rest = &word[position..];
        let (_, class, length) = Classes::ANY_SCRIPT.first(rest);
        let found = match class {
            _ if class & VARIANT == 0 => None,
            _ if class & JOINER != 0 => Some((length, "")),
            _ => VARIANTS
                .iter()
                .find(|(variant, _)| variant.as_bytes()[1] == rest[1] && rest.starts_with(variant.as_bytes()))
                .map(|&(variant, standard)| (variant.len(), standard)),
        };
        if let Some((length, standard)) = found {
            unified.reserve(word.len() - copied);
            unified.extend_from_slice(&word[copied..position]);
            unified.extend_from_slice(standard.as_bytes());
            copied = position + length;
        }
        position = copied.max(position + length);
    }
    if copied == 0 {
        return Cow::Borrowed(word);
    }
    unified.extend_from_slice(&word[copied..]);
    Cow::Owned(unified)
}

/// Whether a word in Arabic script is parted by a non-joiner, which careless typing leaves out.
pub(crate) fn has_half_space(word: &[u8]) -> bool {
    matches!(word, [0xd8..=0xdb, ..]) && word.contains_str(HALF_SPACE)
}

/// Whether a spelled word may have other encodings.
pub(crate) fn may_vary(word: &[u8]) -> bool {
    word.chars().any(|character| class_of(character) & VARIES != 0)
}

/// A hash that the encodings of a spelled word share. It tells apart the few words that unify.
pub(crate) fn identity(word: &[u8]) -> u64 {
    let differs = match word {
        // Pashto سړی is "man", and سړي "men".
        [.., 0xd9, 0x8a] => true,
        // Marathi दर्‍या is "valleys", and दर्या "sea".
        [0xe0, 0xa4, ..] => word.contains_str("र्\u{200d}") || word.contains_str("ऱ"),
        _ => false,
    };
    xxh3_64(&unify(word)) ^ u64::from(differs)
}

/// Whether `word` can be written as `other`, which has its [`identity`]. A half space may be added but
/// not moved: Persian نامه‌ای is "a letter", and نام‌های "names".
pub(crate) fn can_become(word: &[u8], other: &[u8]) -> bool {
    !has_half_space(word) || word.find_iter(HALF_SPACE).eq(other.find_iter(HALF_SPACE))
}
