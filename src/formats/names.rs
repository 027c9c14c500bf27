//! The languages that a file's name mentions.

use std::path::Path;

use isolang::Language;

/// Their two-letter tags, in order: `news.en-si.plm` and `English_Sinhala.plm` both give `en` and `si`.
pub(crate) fn languages_in_name(path: &Path) -> Vec<String> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let tag = |piece: &str| {
        Language::from_639_1(piece).or_else(|| Language::from_name_lowercase(piece))?.to_639_1()
    };
    name.split(|letter: char| !letter.is_alphanumeric()).filter_map(tag).map(String::from).collect()
}
