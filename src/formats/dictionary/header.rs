//! A dictionary's title and header, and what the header's labels mean.

use bstr::ByteSlice;
use isolang::Language;

use super::details::Detail;
use super::rows::Row;
use crate::formats::names::tag_of_name;

/// How many rows may stand above the entries.
pub(super) const MAX_PREAMBLE: usize = 10;

/// What a header says of a column.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Label {
    Source,
    Target,
    /// Further translations.
    Alternative,
    Score,
    Percentage,
    /// A reviewer's yes or no.
    Decision,
    /// A reviewer's translation, in place of the target.
    Correction,
    Detail(Detail),
    /// Known to hold neither words nor scores.
    Other,
    Unknown,
}

impl Label {
    /// Whether a reviewer fills in the column.
    pub fn is_for_review(self) -> bool {
        matches!(self, Self::Decision | Self::Correction)
    }
}

/// Of several labels for a side, the earliest here wins: "source language" may head a column of codes.
const SOURCES: &str = "source src sourceword srcword sourceterm sourcetext headword l1 word1 term1 \
    sourcelanguage lang1 language1";
const TARGETS: &str = "target trg tgt targetword trgword tgtword targetterm targettext translation translations \
    l2 word2 term2 targetlanguage lang2 language2";
/// Labels that say nothing about direction.
const WORDS: &str = "word words term lemma meaning gloss";
const MEANINGS: [(Label, &str); 6] = [
    (Label::Alternative, "target translation alternative alternatives alt synonym synonyms"),
    (Label::Score, "score scores confidence conf probability prob p weight similarity cosine"),
    (Label::Percentage, "percent percentage pct"),
    (Label::Decision, "decision accept accepted approved correct keep ok valid"),
    (Label::Correction, "correction corrections correctedtranslation"),
    (Label::Other, "id no number # row rank"),
];

/// How many of the first rows are title and header, and the header's labels if there is one.
pub(super) fn find(rows: &[Row]) -> Result<(usize, Vec<Label>), (u64, String)> {
    let is_title = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() < 2;
    let first_tabbed = rows.iter().position(|row| row.text.contains(&b'\t')).unwrap_or(0);
    // In a file of tabs, "My dictionary" above the first tab is a title; "dog chien" is a pair.
    let is_caption = |index: usize, row: &Row| {
        let starts_like_one =
            row.text.chars().next().is_some_and(|first| first.is_uppercase() || first == '#');
        index < first_tabbed
            && starts_like_one
            && rows[first_tabbed..].iter().all(|row| row.text.contains(&b'\t'))
    };
    let above = rows.iter().take(MAX_PREAMBLE).enumerate();
    let titles = above.clone().take_while(|&(index, row)| is_title(row) || is_caption(index, row)).count();
    // Further down, only "source" and "target" make a header, and only below a title or merged cells.
    let has_gap = |row: &Row| row.cells.iter().any(|cell| cell.is_empty());
    let is_merged = matches!(rows, [first, second, ..] if has_gap(first) && !has_gap(second));
    let searched = if titles > 0 { MAX_PREAMBLE } else { 1 + usize::from(is_merged) };
    for (index, row) in above.clone().take(searched) {
        if let Some(labels) = labels(row, index == titles).map_err(|fault| (row.line, fault))? {
            return Ok((index + 1, labels));
        }
    }
    Ok((if titles == above.len() { 0 } else { titles }, Vec::new()))
}

fn place(labels: &str, key: &str) -> Option<usize> {
    labels.split(' ').position(|label| label == key)
}

/// `Source_word (English)` is `sourceword`.
fn key(cell: &[u8]) -> String {
    let text = cell.to_str_lossy().to_lowercase();
    text.split('(').next().unwrap_or_default().replace([' ', '_', '-', '?', ':', '%'], "")
}

/// `translation2` is a further `translation`.
fn stem(key: &str) -> &str {
    key.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.')
}

fn labels(row: &Row, is_first: bool) -> Result<Option<Vec<Label>>, String> {
    let keys: Vec<String> = row.cells.iter().map(|cell| key(cell)).collect();
    let named = |labels| {
        let places = keys.iter().enumerate().filter_map(|(column, key)| {
            Some((place(labels, key).or_else(|| place(labels, key.strip_suffix('1')?))?, column))
        });
        places.min().map(|(_, column)| column)
    };
    let sides = match named(SOURCES).zip(named(TARGETS)) {
        None if is_first => sides_in_order(&keys)?,
        sides => sides,
    };
    let meaning = |key: &str| {
        MEANINGS.iter().find(|(_, labels)| place(labels, stem(key)).is_some()).map(|&(label, _)| label)
    };
    let Some((source, target)) = sides else {
        let is_for_review = keys.iter().any(|key| meaning(key).is_some_and(Label::is_for_review));
        let has_words =
            named(SOURCES).or(named(WORDS)).is_some() || keys.iter().any(|key| tag_of_name(key).is_some());
        if is_first && is_for_review && has_words {
            return Err(
                "the header has a column for decisions or corrections, but none for the translations \
                that they judge; add that column, or label it target"
                    .into(),
            );
        }
        return Ok(None);
    };
    let label = |(column, key): (usize, &String)| {
        let detail = Detail::labelled(stem(key)).map_or(Label::Unknown, Label::Detail);
        match meaning(key).unwrap_or(detail) {
            _ if column == source => Label::Source,
            _ if column == target => Label::Target,
            Label::Score | Label::Unknown if row.cells[column].contains(&b'%') => Label::Percentage,
            Label::Unknown if stem(key) == stem(&keys[target]) => Label::Alternative,
            label => label,
        }
    };
    Ok(Some(keys.iter().enumerate().map(label).collect()))
}

/// The first two columns whose labels stand for words, such as `English` and `French`.
fn sides_in_order(keys: &[String]) -> Result<Option<(usize, usize)>, String> {
    let is_code = |key: &str| Language::from_639_1(key).is_some() && key != "id" && key != "no";
    // Codes are words too, so they count only beside `en`, or three at a time.
    let has_codes = keys.iter().any(|key| key == "en") || keys.iter().filter(|key| is_code(key)).count() > 2;
    let is_language = |key: &str| has_codes && is_code(key) || tag_of_name(stem(key)).is_some();
    let mut languages: Vec<&str> = keys.iter().filter(|key| is_language(key)).map(|key| stem(key)).collect();
    languages.dedup();
    if languages.len() > 2 {
        return Err(format!(
            "the header names {} languages ({}); keep two columns, or label two as source and target",
            languages.len(),
            languages.join(", ")
        ));
    }
    let is_label = |&column: &usize| {
        let key = &keys[column];
        let is_listed = |labels: &&str| place(labels, key).or(place(labels, stem(key))).is_some();
        is_language(key) || languages.len() < 2 && [SOURCES, TARGETS, WORDS].iter().any(is_listed)
    };
    let mut labelled = (0..keys.len()).filter(is_label);
    Ok(labelled.next().zip(labelled.next()).filter(|&(source, target)| keys[source] != keys[target]))
}
