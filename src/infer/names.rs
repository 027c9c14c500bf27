//! Language pairs in file names and options.

use std::path::Path;

use isolang::Language;

use crate::formats::is_dix;
use crate::{Error, Result};

pub(super) const EXTENSIONS: [&str; 7] = [".tsv", ".csv", ".txt", ".xlsx", ".tbx", ".dix", ".metadix"];
/// What TIAD and ACoLi put before the pair.
const PREFIXES: [&str; 4] = ["translationset", "transset", "transet", "trans_"];

/// The codes of ISO 639-2 that libraries use, and the two-letter ones.
const LIBRARY_CODES: &str = "alb:sq arm:hy baq:eu bur:my chi:zh cze:cs dut:nl fre:fr geo:ka ger:de gre:el ice:is \
    mac:mk mao:mi may:ms per:fa rum:ro slo:sk tib:bo wel:cy";

/// What all names of one language share: `es`, `spa` and `Spanish` give `es`, and `por-BR` gives `pt_br`.
pub(super) fn language_key(tag: &str) -> String {
    let tag = tag.to_lowercase().replace('-', "_");
    let (name, variety) = tag.split_at(tag.find('_').unwrap_or(tag.len()));
    let language =
        if is_code(name) { Language::from_639_3(name) } else { Language::from_name_lowercase(name) };
    let library = LIBRARY_CODES.split(' ').find_map(|codes| codes.strip_prefix(name)?.strip_prefix(':'));
    let code = language.map(|language| language.to_639_1().unwrap_or(language.to_639_3()));
    [library.or(code).unwrap_or(name), variety].concat()
}

/// The two lower-case tags of `en-es`.
pub(super) fn parse_pair(name: &str) -> Result<[String; 2]> {
    split(&name.to_lowercase())
        .ok_or_else(|| Error::Invalid(format!("\"{name}\" is not a pair of languages like en-es")))
}

/// A lower-case file name without its extensions, if they are a dictionary's.
pub(super) fn stem(name: &str) -> Option<&str> {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension))
}

/// Whether a lower-case name is one of Apertium's for a single language: `apertium-es-pt.es.dix` and
/// `.pt_br.dix` list word forms, and `.post-es.dix` has spelling rules.
pub(super) fn is_monolingual(name: &str) -> bool {
    let Some(stem) = stem(name).filter(|_| is_dix(Path::new(name))) else { return false };
    let last = stem.rsplit('.').next().unwrap_or(stem);
    let is_one_code = !last.contains('-') && last.split(['_', '@']).next().is_some_and(is_code);
    last.starts_with("post-") || name.starts_with("apertium-") && is_one_code
}

/// The last pair between the dots of a lower-case file name.
pub(super) fn languages(name: &str) -> Option<[String; 2]> {
    name.rsplit('.').find_map(|part| {
        let part = PREFIXES.iter().find_map(|prefix| part.strip_prefix(prefix)).unwrap_or(part);
        split(part.trim_start_matches('_'))
    })
}

fn is_code(tag: &str) -> bool {
    (2..=3).contains(&tag.len())
}

/// `english-spanish`, `pt_br-es` and `en_es` are pairs; after other words, only two codes are.
fn split(name: &str) -> Option<[String; 2]> {
    let pieces: Vec<&str> = name.split(if name.contains('-') { '-' } else { '_' }).collect();
    let &[.., source, target] = &pieces[..] else { return None };
    // In freedict_en-es the first word is no language; in pt_br-es it is.
    let source = source.split_once('_').filter(|(first, _)| !is_code(first)).map_or(source, |(_, rest)| rest);
    let is_tag = |tag: &str| {
        tag.starts_with(char::is_alphabetic) && tag.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let is_pair =
        is_tag(source) && is_tag(target) && (pieces.len() == 2 || is_code(source) && is_code(target));
    (is_pair && language_key(source) != language_key(target)).then(|| [source.to_owned(), target.to_owned()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_give_their_languages() {
        let pair = |name: &str| languages(&name.to_lowercase()).map(|tags| tags.join(" "));
        for name in [
            "en-es.tsv.gz",
            "EN_ES.TXT",
            "TransSetEN-ES.csv",
            "tiad.trans_EN-ES.tsv",
            "apertium-en-es.excerpt.dix",
            "apertium-es-en.en-es.dix",
            "freedict_en-es.tsv",
        ] {
            assert_eq!(pair(name).as_deref(), Some("en es"), "{name}");
        }
        assert_eq!(pair("pt_BR-es.tsv").as_deref(), Some("pt_br es"));
        for name in ["out.tsv", "my-own-words.tsv", "run-2.tsv"] {
            assert_eq!(pair(name), None, "{name}");
        }
    }
}
