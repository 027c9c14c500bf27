//! TIAD's translation sets: a word, five URIs, its translation and a part-of-speech URI on each line.
//!
//! The 2020 files have tabs and quotes, those of 2021 have ` , `, and ACoLi's have Turtle's
//! `"word"@en` and `<URI>`.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::pairs::Pairs;
use super::rows::Row;
use crate::formats::Pos;

const URIS: usize = 5;
/// How many rows may stand above the first entry.
const MAX_PREAMBLE: usize = 20;

fn is_uri(cell: &str) -> bool {
    let cell = cell.trim_start_matches([' ', '"', '<']);
    cell.starts_with("http://") || cell.starts_with("https://")
}

fn cells<'r>(row: &'r Row) -> Vec<Cow<'r, str>> {
    row.cells.iter().filter(|cell| !cell.is_empty()).map(|cell| cell.to_str_lossy()).collect()
}

pub(super) fn is_transset(top: &[Row]) -> bool {
    top.iter().take(MAX_PREAMBLE).any(|row| cells(row).iter().filter(|cell| is_uri(cell)).count() >= URIS)
}

pub(super) fn read(row: &Row, pairs: &mut Pairs) -> Result<(), String> {
    let cells = cells(row);
    // Titles and headers have no URI.
    let Some(first_uri) = cells.iter().position(|cell| is_uri(cell)) else { return Ok(()) };
    let remedy = "a translation set has a word, five URIs and a translation on each line";
    let (words, pos) = entry(&cells, first_uri).ok_or(remedy)?;
    if words.iter().any(String::is_empty) {
        return Ok(());
    }
    pairs.add(words.each_ref().map(|word| word.as_bytes()), pos, 1.0).map(drop)
}

fn entry(cells: &[Cow<str>], first_uri: usize) -> Option<([String; 2], Pos)> {
    let (entry, after) = (&cells[first_uri], first_uri + URIS);
    let (source, target) =
        (&*cells[first_uri.checked_sub(1)?], &**cells.get(after).filter(|cell| !is_uri(cell))?);
    let word = |cell: &str| {
        let literal = cell.rsplit_once('@').filter(|_| entry.starts_with('<'));
        literal.map_or(cell, |(word, _language)| word.trim_matches('"')).replace('_', " ").trim().to_owned()
    };
    // Without a column for it, the part of speech is in the entry's URI: `.../manna-n-en`.
    let tags = [cells.get(after + 1).map(|uri| uri.trim_end_matches('>')), entry.rsplit('-').nth(1)];
    let pos = tags.into_iter().flatten().map(Pos::from_tag).find(|&pos| pos != Pos::Unknown);
    Some(([source, target].map(word), pos.unwrap_or(Pos::Unknown)))
}
