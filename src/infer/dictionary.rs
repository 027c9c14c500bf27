//! Word pairs with a part of speech and a confidence: what is read, inferred and scored.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use super::Pos;
use crate::formats::{Sheet, push_pair, save_text};
use crate::store::FullerFile;
use crate::text::Orthography;
use crate::{Context, Entry, Lexicon, Result};

/// One row of a [`Dictionary`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Translation<'a> {
    /// The source word or phrase.
    pub source: &'a str,
    /// The target word or phrase.
    pub target: &'a str,
    /// The part of speech of both.
    pub pos: Pos,
    /// In [0, 1]; 1 for an entry that a person wrote.
    pub confidence: f32,
}

/// A list of translations from one language to another.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    text: String,
    rows: Vec<Row>,
    pub(super) file: FullerFile,
}

#[derive(Clone, Debug)]
struct Row {
    /// Where the source starts in the text, where the target starts, and where it ends.
    bounds: [usize; 3],
    pos: Pos,
    confidence: f32,
}

/// The form in which words are compared: their standard spelling, with their case and single spaces.
pub(super) fn tidy(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Cow::Borrowed(word);
    }
    let word = word.trim();
    let is_plain = !word.contains(|c: char| c.is_whitespace() && c != ' ') && !word.contains("  ");
    match Orthography::default().spell(word.as_bytes(), true) {
        Cow::Borrowed(_) if is_plain => Cow::Borrowed(word),
        spelled => String::from_utf8_lossy(&spelled).split_whitespace().collect::<Vec<_>>().join(" ").into(),
    }
}

impl Dictionary {
    /// Adds a row, in NFC with single spaces, straight apostrophes and no invisible characters.
    ///
    /// A row with an empty word is dropped.
    pub fn push(&mut self, translation: Translation) {
        let (source, target) = (tidy(translation.source), tidy(translation.target));
        if source.is_empty() || target.is_empty() {
            return;
        }
        let start = self.text.len();
        self.text.extend([&*source, &*target]);
        let bounds = [start, start + source.len(), self.text.len()];
        self.rows.push(Row { bounds, pos: translation.pos, confidence: translation.confidence });
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Translation<'_>> + Clone {
        self.rows.iter().map(|&Row { bounds: [start, middle, end], pos, confidence }| Translation {
            source: &self.text[start..middle],
            target: &self.text[middle..end],
            pos,
            confidence,
        })
    }

    /// Drops the rows whose confidence is below `threshold`.
    pub fn keep_confident(&mut self, threshold: f32) {
        self.rows.retain(|row| row.confidence >= threshold);
    }

    /// The same rows from the target language to the source language.
    #[must_use]
    pub fn reversed(&self) -> Self {
        let rows = self.iter().map(|row| Translation { source: row.target, target: row.source, ..row });
        Self { file: self.file.clone(), ..rows.collect() }
    }

    /// The same rows as a lexicon, for example as seeds for an alignment.
    pub fn to_lexicon(&self) -> Lexicon {
        let entry = |row: Translation| Entry {
            pos: row.pos,
            file: self.file.clone(),
            ..Entry::new(row.source, row.target, row.confidence)
        };
        Lexicon { entries: self.iter().map(entry).collect() }
    }

    /// Writes TIAD's submission format: source, target, part of speech and confidence, between tabs.
    pub fn write(&self, out: &mut dyn Write) -> std::io::Result<()> {
        out.write_all(&self.text_for(None))
    }

    /// Replaces `path` atomically with what [`write`](Self::write) gives or, if the name ends in `.csv`,
    /// with a file for spreadsheets. A further `.gz` compresses it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Context::new())
    }

    /// [`save`](Self::save) with progress and cancellation.
    pub fn save_with(&self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        Sheet::check_name(&path)?;
        FullerFile::protect([&self.file], path.as_ref())?;
        save_text(&path, &self.text_for(Some(path.as_ref())), context)
    }

    fn text_for(&self, path: Option<&Path>) -> Vec<u8> {
        let mut sheet = Sheet::new(path, &["source", "target", "pos", "confidence"]);
        for Translation { source, target, pos, confidence } in self.iter() {
            push_pair(
                &mut sheet,
                [source, target].map(str::as_bytes),
                &[pos.name(), &confidence.to_string()],
            );
        }
        sheet.into_bytes()
    }
}

/// By the rows alone, since the text keeps the words of rows that were dropped.
impl PartialEq for Dictionary {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<'a> FromIterator<Translation<'a>> for Dictionary {
    fn from_iter<I: IntoIterator<Item = Translation<'a>>>(rows: I) -> Self {
        let mut dictionary = Self::default();
        rows.into_iter().for_each(|row| dictionary.push(row));
        dictionary
    }
}

impl<'a> FromIterator<(&'a str, &'a str, Pos)> for Dictionary {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str, Pos)>>(rows: I) -> Self {
        rows.into_iter()
            .map(|(source, target, pos)| Translation { source, target, pos, confidence: 1.0 })
            .collect()
    }
}
