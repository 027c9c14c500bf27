//! The header of a table of sentences, if it names their languages or calls them source and target.

use bstr::ByteSlice;
use isolang::Language;

use crate::formats::languages::{Languages, is_named, language_tag};
use crate::formats::names::tag_of_name;

/// What it says of the source and of the target.
pub(super) struct Header {
    pub columns: [usize; 2],
    pub labels: [Vec<u8>; 2],
    pub tags: [Option<String>; 2],
    /// The number of its cells.
    pub width: usize,
}

impl Header {
    /// Fails if the header lacks a language that is `asked` for, or leaves a choice. `sentences` are the columns
    /// that seem to hold such.
    pub fn find(
        rows: &[Vec<&[u8]>],
        asked: [Option<&str>; 2],
        sentences: &[usize],
    ) -> Result<Option<Self>, String> {
        let is_title =
            |row: &&Vec<&[u8]>| row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count() < 2;
        let mut rows = rows.iter().filter(|row| !is_title(row));
        let (Some(first), Some(second)) = (rows.next(), rows.next()) else { return Ok(None) };
        // Some tables give the two languages on every row.
        if languages(second, asked).len() >= 2 {
            return Ok(None);
        }
        let header = |columns: [usize; 2], tags| Self {
            columns,
            labels: columns.map(|column| first[column].to_vec()),
            tags,
            width: first.len(),
        };
        let named = languages(first, asked);
        if named.iter().all(|(_, tag)| *tag == named[0].1) {
            let [source, target] =
                ["source", "target"].map(|side| first.iter().position(|cell| label(cell) == side));
            let columns = source.zip(target).map(|(source, target)| match *sentences {
                // These two may head the codes of the languages.
                [one, other, ..]
                    if other < first.len()
                        && !sentences.contains(&source)
                        && !sentences.contains(&target) =>
                {
                    [one, other]
                }
                _ => [source, target],
            });
            return Ok(columns.map(|columns| header(columns, [None, None])));
        }
        let tags: Vec<&str> = named.iter().map(|(_, tag)| &**tag).collect();
        let mut choice = Languages::new(asked);
        let places = choice.places(&tags)?.ok_or_else(|| choice.advice())?;
        Ok(Some(header(places.map(|place| named[place].0), places.map(|place| Some(tags[place].into())))))
    }
}

fn label(cell: &[u8]) -> String {
    cell.trim_ascii().to_str_lossy().trim_matches('"').to_lowercase()
}

/// The columns of a row that hold a language's English name or its code, with their tags.
fn languages(row: &[&[u8]], asked: [Option<&str>; 2]) -> Vec<(usize, String)> {
    let labels: Vec<String> = row.iter().map(|cell| label(cell)).collect();
    let is_code = |label: &str| label.split(['-', '_']).next().and_then(Language::from_639_1).is_some();
    let is_asked = |label: &str| asked.iter().flatten().any(|asked| is_named(asked, label));
    // Codes are words too, so they count only beside one that is expected.
    let has_codes = labels.iter().any(|label| is_code(label) && (is_named("en", label) || is_asked(label)));
    let tag = |label: &str| match tag_of_name(label) {
        Some(tag) => Some(tag.into()),
        // These two head row numbers more often than Indonesian and Norwegian.
        None if matches!(label, "id" | "no") && !is_asked(label) => None,
        None => language_tag(label).ok().filter(|_| has_codes && is_code(label)),
    };
    labels.iter().enumerate().filter_map(|(column, label)| Some((column, tag(label)?))).collect()
}
