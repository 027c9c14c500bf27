//! Writing a dictionary.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;

use super::alternatives;
use crate::error::ensure;
use crate::formats::Sheet;
use crate::formats::detect::excerpt;
use crate::formats::output::write_pieces;
use crate::store::FullerFile;
use crate::{Context, Entry, Lexicon, Pos, Result, write_atomically};

const ENTRIES_PER_PIECE: usize = 1 << 14;

impl Lexicon {
    /// Saves lines of source, target and, unless every score is 1, score. Any parts of speech follow it.
    ///
    /// They are separated by tabs, unless the name ends in `.csv`: that gives a file for spreadsheets,
    /// in which no word is taken for a formula. A further `.gz` compresses it. The extension of another
    /// format, such as `.json`, is refused. So is the file that the entries were read from, if it holds more than
    /// they do, such as notes.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Context::new())
    }

    /// [`save`](Self::save) with progress and cancellation.
    pub fn save_with(&self, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        self.write(path.as_ref(), false, context)
    }

    /// With `is_export`, there are always the same three columns.
    pub(crate) fn write(&self, path: &Path, is_export: bool, context: &Context) -> Result<()> {
        Sheet::check_name(path)?;
        FullerFile::protect(self.entries.iter().map(|entry| &entry.file), path)?;
        for word in self.entries.iter().flat_map(|entry| [&entry.source, &entry.target]) {
            ensure!(
                word.find_byteset(b"\t\r\n").is_none(),
                "{}: a dictionary cannot hold the tab or line break in {}",
                path.display(),
                excerpt(word)
            );
        }
        // A score with decimals also keeps "a, b" from being read back as two translations.
        let needs_score = |entry: &Entry| {
            entry.score != 1.0
                || [&entry.source, &entry.target].iter().any(|word| alternatives::has_mark(word))
        };
        let is_tagged = !is_export && self.entries.iter().any(|entry| entry.pos != Pos::Unknown);
        let is_scored = is_export || is_tagged || self.entries.iter().any(needs_score);
        let width = 2 + usize::from(is_scored) + usize::from(is_tagged);
        let fill = |piece: usize, out: &mut Vec<u8>| {
            let header = &["source", "target", "score", "pos"][..if piece == 0 { width } else { 0 }];
            let (mut sheet, mut digits) = (Sheet::new(Some(path), header), zmij::Buffer::new());
            for entry in self.entries[piece * ENTRIES_PER_PIECE..].iter().take(ENTRIES_PER_PIECE) {
                push_pair(
                    &mut sheet,
                    [&entry.source, &entry.target],
                    &[digits.format(entry.score), entry.pos.name()][..width - 2],
                );
            }
            *out = sheet.into_bytes();
        };
        let pieces = self.entries.len().div_ceil(ENTRIES_PER_PIECE).max(1);
        write_atomically(path, |out| write_pieces(out, path, pieces, context, fill))
    }
}

/// Adds a row of two words and further cells, in a form that reads back as those words.
pub(crate) fn push_pair(sheet: &mut Sheet, words: [&[u8]; 2], further: &[&str]) {
    let words = words.map(|word| match word {
        [b'"', _, ..] | [b'#', b' ', ..] if !sheet.is_csv() => {
            [b"\"", &*word.replace("\"", "\"\""), b"\""].concat().into()
        }
        _ => Cow::Borrowed(word),
    });
    let cells = words.iter().map(|word| &**word).chain(further.iter().map(|cell| cell.as_bytes()));
    sheet.push(&cells.collect::<Vec<_>>());
}
