//! Language pairs in file names and options.

use crate::{Error, Result};

pub(super) const EXTENSIONS: [&str; 4] = [".tsv", ".csv", ".txt", ".dix"];
/// What TIAD and ACoLi put before the pair.
const PREFIXES: [&str; 4] = ["translationset", "transset", "transet", "trans_"];

/// The two lower-case tags of `en-es`.
pub(in crate::infer) fn parse_pair(name: &str) -> Result<[String; 2]> {
    split(&name.to_lowercase())
        .ok_or_else(|| Error::Invalid(format!("\"{name}\" is not a pair of languages like en-es")))
}

/// A lower-case file name without its extensions, if they are a dictionary's.
pub(super) fn stem(name: &str) -> Option<&str> {
    let name = name.strip_suffix(".gz").unwrap_or(name);
    EXTENSIONS.iter().find_map(|extension| name.strip_suffix(extension))
}

pub(super) fn is_dix(name: &str) -> bool {
    name.trim_end_matches(".gz").ends_with(".dix")
}

/// The last pair between the dots of a lower-case file name.
pub(super) fn languages(name: &str) -> Option<[String; 2]> {
    // Apertium's apertium-en-es.en.dix is a list of one language's word forms.
    if name.starts_with("apertium-") && stem(name)?.rsplit_once('.').is_some_and(|(_, last)| is_code(last)) {
        return None;
    }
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
    (is_pair && source != target).then(|| [source.to_owned(), target.to_owned()])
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
        for name in ["out.tsv", "my-own-words.tsv", "apertium-en-es.en.dix", "run-2.tsv"] {
            assert_eq!(pair(name), None, "{name}");
        }
    }
}
