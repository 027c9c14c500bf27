//! Splitting a dictionary's text into rows of cells, however it is separated.
//!
//! A CSV reader will not do: in a file of tabs, a quote may open a cell or be part of a word.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::score;
use crate::formats::text::fields;

/// How many lines decide the separator and the columns.
pub(super) const SAMPLE: usize = 1000;
/// Later columns are not read.
pub(super) const MAX_COLUMNS: usize = 256;
const TAB: &str = "\t";
const SEPARATORS: [&str; 14] =
    [",", ";", "|", "=", " = ", ": ", "：", " :: ", " - ", " – ", " — ", " -> ", " => ", " → "];

/// A row that is not blank.
pub(super) struct Row<'t> {
    /// Counted from 1.
    pub line: u64,
    /// All its lines.
    pub text: &'t [u8],
    /// Trimmed and unquoted. Empty if the row cannot be split with certainty.
    pub cells: Vec<Cow<'t, [u8]>>,
    /// Whether it was split at spaces although most lines have tabs.
    pub lacks_tab: bool,
    /// Whether a quote seems to have swallowed the rows below.
    pub is_unclosed: bool,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> Option<&[u8]> {
        self.cells.get(column).map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }
}

/// How a file separates its cells and lines.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// With a tab, lines that have none are split at spaces.
    separator: &'static str,
    is_tabbed: bool,
    has_line_feeds: bool,
    /// Whether lines that are split at spaces mostly end in a number.
    is_numbered: bool,
}

impl Dialect {
    pub fn of(head: &[u8]) -> Self {
        let lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
        let sample: Vec<&[u8]> = lines.filter(|line| !line.is_empty()).take(SAMPLE).collect();
        let most = |holds: &dyn Fn(&[u8]) -> bool| {
            2 * sample.iter().filter(|line| holds(line)).count() > sample.len()
        };
        let votes: Vec<&str> = sample.iter().filter_map(|line| first_separator(line)).collect();
        let count = |separator: &&str| votes.iter().filter(|&vote| vote == separator).count();
        let best = SEPARATORS.into_iter().chain([" ", " , ", TAB]).max_by_key(count);
        // Words may hold commas, but most words do not.
        let is_usual = |best: &&str| 2 * votes.len() > sample.len() && count(best) > 0;
        Self {
            separator: best.filter(is_usual).unwrap_or(TAB),
            is_tabbed: most(&|line| line.contains(&b'\t')),
            has_line_feeds: head.trim_ascii_end().contains(&b'\n'),
            is_numbered: most(&|line| fields(line).nth(2).and_then(score::number).is_some()),
        }
    }

    /// Whether spreadsheets open such files, so that a cell may have a guard against formulas.
    pub fn is_csv(self) -> bool {
        self.separator != TAB
    }

    /// The length of the first line. A CR alone ends it too, unless it is left over from pasting columns.
    fn line_length(self, text: &[u8]) -> usize {
        let is_stray = |&end: &usize| {
            let next = &text[end + 1..];
            text[end] == b'\r'
                && self.has_line_feeds
                && (next.starts_with_str(self.separator) || next.starts_with(b"\r\n"))
        };
        memchr::memchr2_iter(b'\r', b'\n', text).find(|end| !is_stray(end)).unwrap_or(text.len())
    }

    /// The content of the quoted cell that `text` starts with, and what follows it.
    fn quoted(self, text: &[u8]) -> Option<(&[u8], &[u8])> {
        let inner = text.strip_prefix(b"\"")?;
        if !self.is_csv() && inner.first().is_none_or(|next| b"\t\r\n".contains(next)) {
            return None;
        }
        let mut end = inner.find_byte(b'"')?;
        while inner.get(end + 1) == Some(&b'"') {
            end += 2 + inner[end + 2..].find_byte(b'"')?;
        }
        let closes = |rest: &&[u8]| {
            rest.starts_with_str(self.separator) || rest.first().is_none_or(|next| b"\r\n".contains(next))
        };
        let after = &inner[end + 1..];
        Some((&inner[..end], [after, without_spaces(after)].into_iter().find(closes)?))
    }

    /// The row that `text` starts with.
    fn row(self, text: &[u8], line: u64) -> Row<'_> {
        let mut end = self.line_length(text);
        let mut row =
            Row { line, text: &text[..end], cells: Vec::new(), lacks_tab: false, is_unclosed: false };
        let wraps = || self.quoted(text).is_some_and(|(_, after)| self.is_tabbed && after.starts_with(b"\t"));
        if !self.is_csv() && !row.text.contains(&b'\t') && !wraps() {
            (row.cells, row.lacks_tab) = (self.split_at_spaces(row.text), self.is_tabbed);
            return row;
        }
        let mut start = 0;
        while start <= end {
            let rest = without_spaces(&text[start..]);
            let (cell, stop) = if let Some((inner, after)) = self.quoted(rest) {
                let stop = text.len() - after.len();
                if stop > end {
                    end = stop + self.line_length(after);
                    row.is_unclosed |= !self.is_csv() && inner.trim_ascii().contains(&b'\t');
                }
                (trim(inner).replace("\"\"", "\"").into(), stop)
            } else {
                let length = match self.separator.as_bytes() {
                    &[byte] => text[start..end].find_byte(byte),
                    separator => text[start..end].find(separator),
                };
                let stop = length.map_or(end, |length| start + length);
                let cell = trim(&text[start..stop]);
                row.is_unclosed |=
                    self.is_csv() && matches!(cell, [b'"', rest @ ..] if !rest.contains(&b'"'));
                (cell.into(), stop)
            };
            row.cells.extend((row.cells.len() < MAX_COLUMNS).then_some(cell));
            start = stop + self.separator.len();
        }
        Row { text: &text[..end], ..row }
    }

    /// Two words and perhaps a score. Anything else may be a phrase, a comment or another separator.
    fn split_at_spaces(self, line: &[u8]) -> Vec<Cow<'_, [u8]>> {
        let cells: Vec<&[u8]> = fields(line).take(4).map(trim).collect();
        let is_certain = match cells[..] {
            [b"#", other, ..] if other != b"#" => false,
            [[_, .., mark @ (b',' | b';' | b':')], other, ..] if other.last() != Some(mark) => false,
            [_, _, last] => score::plain(last).is_some() || self.is_numbered && score::number(last).is_some(),
            _ => cells.len() < 3,
        };
        cells.into_iter().filter(|_| is_certain).map(Into::into).collect()
    }
}

/// A line's tab, or else the first separator outside its quotes.
fn first_separator(line: &[u8]) -> Option<&'static str> {
    let is_balanced = line.find_iter("\"").count().is_multiple_of(2);
    let bare: Vec<&[u8]> = if is_balanced { line.split_str("\"").step_by(2).collect() } else { vec![line] };
    let first = |part: &&[u8]| {
        let places = SEPARATORS.into_iter().filter_map(|separator| Some((part.find(separator)?, separator)));
        // A failed download leaves "404: Not Found".
        let places =
            places.filter(|&(at, separator)| separator != ": " || score::number(&part[..at]).is_none());
        places.min().map(|(_, separator)| separator)
    };
    match fields(line).take(4).collect::<Vec<_>>()[..] {
        _ if bare.iter().any(|part| part.contains(&b'\t')) => Some(TAB),
        // TIAD's layout of 2021, and R's.
        _ if line.contains_str(" , http") => Some(" , "),
        _ if matches!(bare[..], [b"", b" ", ..]) => Some(" "),
        // The comma is a decimal one.
        [source, target, last] if score::plain(last).is_some() => [source, target].iter().find_map(first),
        _ => bare.iter().find_map(first),
    }
}

fn without_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

/// Joined files have byte-order marks in their middle.
pub(super) fn trim(cell: &[u8]) -> &[u8] {
    match cell {
        [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim_with(|letter| letter.is_whitespace() || letter == '\u{feff}'),
    }
}

/// The rows that start before the last `reserve` bytes of a text.
pub(super) struct Rows<'t> {
    pub dialect: Dialect,
    pub rest: &'t [u8],
    pub reserve: usize,
    /// The number of the line that `rest` starts with.
    pub line: u64,
}

impl<'t> Iterator for Rows<'t> {
    type Item = Row<'t>;

    fn next(&mut self) -> Option<Row<'t>> {
        while self.rest.len() > self.reserve {
            let row = self.dialect.row(self.rest, self.line);
            let after = &self.rest[row.text.len()..];
            self.rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
            self.line += 1 + memchr::memchr_iter(b'\n', row.text).count() as u64;
            let is_blank = match &row.cells[..] {
                [] => trim(row.text).is_empty(),
                cells => cells.iter().all(|cell| cell.is_empty()),
            };
            if !is_blank || row.text.len() > crate::formats::MAX_LINE_LENGTH {
                return Some(row);
            }
        }
        None
    }
}
