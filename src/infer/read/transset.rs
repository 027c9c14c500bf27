//! TIAD's translation sets: a word, five URIs, its translation and a part-of-speech URI on each line.
//!
//! The 2020 files have tabs and quotes, those of 2021 have ` , `, and ACoLi's have Turtle's
//! `"word"@en` and `<URI>`.

use std::path::Path;

use crate::infer::{Dictionary, Pos, Translation};
use crate::{Error, Result};

const URIS: usize = 5;
const SPACED_COMMA: &str = " , ";
/// How many lines may stand above the first entry.
const MAX_PREAMBLE: usize = 20;

fn is_uri(cell: &str) -> bool {
    let cell = cell.trim_start_matches([' ', '"', '<']);
    cell.starts_with("http://") || cell.starts_with("https://")
}

/// What stands between the cells, if the text is a translation set.
pub(super) fn separator(text: &str) -> Option<&'static str> {
    let fits = |line: &str, separator| line.split(separator).filter(|cell| is_uri(cell)).count() >= URIS;
    let mut lines = text.lines().take(MAX_PREAMBLE);
    lines.find_map(|line| {
        ["\t", SPACED_COMMA, ";", ",", "|"].into_iter().find(|&separator| fits(line, separator))
    })
}

pub(super) fn read(path: &Path, text: &str, separator: &str) -> Result<Dictionary> {
    let tabbed = (separator == SPACED_COMMA).then(|| text.replace(SPACED_COMMA, "\t"));
    let (text, delimiter) = tabbed.as_deref().map_or((text, separator.as_bytes()[0]), |text| (text, b'\t'));
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut dictionary = Dictionary::default();
    for record in format.from_reader(text.as_bytes()).records() {
        let record = record.map_err(|error| Error::format(path, None, error.to_string()))?;
        let cells: Vec<&str> = record.iter().filter(|cell| !cell.is_empty()).collect();
        // Titles, headers and empty rows have no URI.
        let Some(first_uri) = cells.iter().position(|cell| is_uri(cell)) else { continue };
        let Some((words, pos)) = entry(&cells, first_uri) else {
            let remedy = "a translation set has a word, five URIs and a translation on each line";
            return Err(Error::format(path, record.position().map(csv::Position::line), remedy));
        };
        dictionary.push(Translation { source: &words[0], target: &words[1], pos, confidence: 1.0 });
    }
    Ok(dictionary)
}

fn entry(cells: &[&str], first_uri: usize) -> Option<([String; 2], Pos)> {
    let (entry, after) = (cells[first_uri], first_uri + URIS);
    let (source, target) =
        (cells[first_uri.checked_sub(1)?], *cells.get(after).filter(|cell| !is_uri(cell))?);
    let word = |cell: &str| {
        let literal = cell.rsplit_once('@').filter(|_| entry.starts_with('<'));
        literal.map_or(cell, |(word, _language)| word.trim_matches('"')).replace('_', " ")
    };
    // Without a column for it, the part of speech is in the entry's URI: `.../manna-n-en`.
    let tags = [cells.get(after + 1).map(|uri| uri.trim_end_matches('>')), entry.rsplit('-').nth(1)];
    let pos = tags.into_iter().flatten().map(Pos::from_tag).find(|&pos| pos != Pos::Unknown);
    Some(([source, target].map(word), pos.unwrap_or(Pos::Unknown)))
}
