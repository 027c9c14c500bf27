//! The languages that a file's name or a table's header mentions.

use std::path::Path;

use isolang::Language;

/// Usual names that ISO 639 spells otherwise.
const USUAL_NAMES: [(&str, &str); 10] = [
    ("farsi", "fa"),
    ("filipino", "fil"),
    ("greek", "el"),
    ("malay", "ms"),
    ("mandarin", "zh"),
    ("nepali", "ne"),
    ("pashto", "ps"),
    ("punjabi", "pa"),
    ("sinhalese", "si"),
    ("swahili", "sw"),
];

/// The tag of a language's English name in lower case. Those of small languages are too often words.
pub(super) fn tag_of_name(name: &str) -> Option<&'static str> {
    let usual = USUAL_NAMES.iter().find(|(usual, _)| *usual == name).map(|&(_, tag)| tag);
    usual.or_else(|| Language::from_name_lowercase(name)?.to_639_1())
}

/// Their two-letter tags, in order: `news.en-si.plm` and `English_Sinhala.plm` both give `en` and `si`.
pub(crate) fn languages_in_name(path: &Path) -> Vec<String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let tag = |piece: &str| {
        Language::from_639_1(piece).or_else(|| Language::from_name_lowercase(piece))?.to_639_1()
    };
    name.split(|letter: char| !letter.is_alphanumeric()).filter_map(tag).map(String::from).collect()
}
