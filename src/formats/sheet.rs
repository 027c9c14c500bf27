//! Rows of results, between tabs or in a file for spreadsheets.

use std::path::Path;

use bstr::ByteSlice;

use super::{has_extension, without_gz};
use crate::{Error, Result};

/// The extensions under which other programs expect something else than a table of text.
const FOREIGN_EXTENSIONS: &str = "json jsonl yml yaml toml xml html htm tbx tmx xlf xliff po pot dix tei lift \
    xls xlsx ods doc docx odt rtf pdf parquet db sqlite pkl plm npy npz vec emb glove bin zip tar bz2 xz zst";

/// The text of a table that is being built.
pub struct Sheet {
    is_csv: bool,
    text: Vec<u8>,
}

impl Sheet {
    /// Fails if the name has the extension of a format that is not a table of text, such as `.json`.
    pub fn check_name(path: impl AsRef<Path>) -> Result<()> {
        let (path, plain) = (path.as_ref(), without_gz(path.as_ref()));
        let foreign = FOREIGN_EXTENSIONS.split(' ').find(|extension| has_extension(&plain, extension));
        foreign.map_or(Ok(()), |extension| {
            Err(Error::Invalid(format!(
                "{}: this table cannot be written as .{extension}; give it a name that ends in .tsv or .csv",
                path.display()
            )))
        })
    }

    /// Cells go between tabs, with no header, unless `path` ends in `.csv`. That gives a file for
    /// spreadsheets, in which no cell is taken for a formula.
    pub fn new(path: Option<&Path>, header: &[&str]) -> Self {
        let is_csv = path.is_some_and(|path| has_extension(&without_gz(path), "csv"));
        // Without the byte-order mark, Excel does not read UTF-8.
        let top = (is_csv && !header.is_empty()).then(|| format!("\u{feff}{}\n", header.join(",")));
        Self { is_csv, text: top.unwrap_or_default().into() }
    }

    pub(crate) fn is_csv(&self) -> bool {
        self.is_csv
    }

    /// Adds a row. A tab or a line break in a cell becomes a space.
    pub fn push(&mut self, cells: &[impl AsRef<[u8]>]) {
        for (column, cell) in cells.iter().enumerate() {
            self.text.extend((column > 0).then_some(if self.is_csv { b',' } else { b'\t' }));
            let start = self.text.len();
            append_cell(cell.as_ref(), self.is_csv, &mut self.text);
            self.text[start..]
                .iter_mut()
                .filter(|byte| b"\t\r\n".contains(byte))
                .for_each(|byte| *byte = b' ');
        }
        self.text.push(b'\n');
    }

    /// The whole table.
    pub fn into_bytes(self) -> Vec<u8> {
        self.text
    }
}

/// What a spreadsheet takes for the start of a formula.
fn starts_formula(cell: &[u8]) -> bool {
    let first = cell.iter().find(|&&byte| byte != b'\'' && !byte.is_ascii_whitespace());
    first.is_some_and(|first| b"=+-@".contains(first))
}

/// A CSV cell without the apostrophe that kept it from being taken for a formula.
pub(super) fn unguarded(cell: &[u8]) -> &[u8] {
    cell.strip_prefix(b"'").filter(|_| starts_formula(cell)).unwrap_or(cell)
}

/// What a spreadsheet saves in place of a word that it took for a formula: `#NAME?` in any language.
pub(super) fn is_error_value(cell: &[u8]) -> bool {
    matches!(cell, [b'#', _, _, .., b'?' | b'!'] | b"#N/A") && !cell.iter().any(u8::is_ascii_lowercase)
}

/// Appends a cell as it is or, for CSV, quoted and safe from being taken for a formula.
pub(crate) fn append_cell(cell: &[u8], is_csv: bool, out: &mut Vec<u8>) {
    if !is_csv {
        return out.extend_from_slice(cell);
    }
    out.extend_from_slice(if starts_formula(cell) { b"\"'" } else { b"\"" });
    out.extend(cell.replace("\"", "\"\""));
    out.push(b'"');
}
