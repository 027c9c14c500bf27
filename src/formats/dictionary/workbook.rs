//! Excel workbooks, whose sheets are read as tables.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;

use bstr::ByteSlice;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::entries::{Table, Typing};
use super::header::{self, Label, MAX_PREAMBLE};
use super::pairs::{MAX_SIZE, Pairs, Remarks};
use super::rows::{MAX_COLUMNS, Row, SAMPLE, trim};
use crate::formats::input::{FREE_EXPANSION, long_line};
use crate::formats::{Input, MAX_EXPANSION, MAX_LINE_LENGTH};
use crate::{Context, Error, Result};

/// The memory that a workbook's cell styles may take. Each holds a copy of its font's name and its format.
const MAX_STYLES: usize = 1 << 28;
const STYLE_SIZE: usize = 512;

type Workbook<'b> = Xlsx<Cursor<&'b [u8]>>;

/// Whether a file that starts so is a zip archive that may be a workbook.
pub(super) fn is_workbook(path: &Path, head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04")
        && (head.contains_str("xl/") || crate::formats::has_extension(path, "xlsx"))
}

pub(super) fn read(
    path: &Path,
    input: Input,
    pairs: &mut Pairs,
    remarks: &mut Remarks,
    context: &Context,
) -> Result<()> {
    let mut bytes = Vec::new();
    input.take(MAX_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    check_size(&bytes).map_err(|message| Error::format(path, None, message))?;
    let workbook =
        Xlsx::new(Cursor::new(&bytes[..])).map_err(|error| Error::format(path, None, damaged(error)))?;
    let mut book = Book { workbook, path, size: 0, context };
    for (name, top) in book.sheets_of_words(remarks)? {
        let refuse =
            |(line, message)| Error::format(path, Some(line), format!("in the sheet \"{name}\", {message}"));
        let rows: Vec<Row> = top.iter().map(Line::row).collect();
        let mut table = Table::new(&rows, Typing::Workbook).map_err(refuse)?;
        book.for_each_line(&name, true, |line| {
            if line.has_date {
                remarks.add(
                    "ignored dates, which a spreadsheet may have made of words",
                    || line.number,
                    &line.text,
                );
            }
            table.read(&line.row(), pairs, remarks).map_err(|message| refuse((line.number, message)))?;
            Ok(true)
        })?;
        table.finish(remarks).map_err(refuse)?;
    }
    Ok(())
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("the workbook cannot be read ({cause}); save it again as .xlsx or as CSV")
}

/// Unpacks every part once, since the sizes that an archive states may be false.
fn check_size(bytes: &[u8]) -> Result<(), String> {
    let limit = MAX_SIZE.min(FREE_EXPANSION + MAX_EXPANSION * bytes.len());
    let too_large =
        || format!("the workbook unpacks to more than {limit} bytes; if it is genuine, save it as CSV");
    if bytes.len() > limit {
        return Err(too_large());
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut left, mut styles) = (limit as u64, Vec::new());
    for index in 0..archive.len() {
        let is_styles = archive
            .by_index_raw(index)
            .map_err(damaged)?
            .name_raw()
            .to_ascii_lowercase()
            .ends_with(b"styles.xml");
        let mut part = archive.by_index(index).map_err(damaged)?.take(left + 1);
        let size = match is_styles {
            true => std::io::copy(&mut part, &mut styles),
            false => std::io::copy(&mut part, &mut std::io::sink()),
        };
        left = left.checked_sub(size.map_err(damaged)?).ok_or_else(too_large)?;
    }
    let longest = styles.split_str("\"").map(<[u8]>::len).max().unwrap_or(0);
    let count = styles.find_iter("<").count();
    if count.saturating_mul(longest.max(STYLE_SIZE)) > MAX_STYLES {
        return Err(
            "the workbook has too many cell styles; copy its values to a new one, or save it as CSV".into()
        );
    }
    Ok(())
}

/// A row that is not blank, as text between tabs.
#[derive(Default)]
struct Line {
    number: u64,
    text: Vec<u8>,
    cells: Vec<std::ops::Range<usize>>,
    has_date: bool,
}

impl Line {
    fn row(&self) -> Row<'_> {
        let cells = self.cells.iter().map(|cell| trim(&self.text[cell.clone()]).into()).collect();
        Row { line: self.number, text: &self.text, cells, lacks_tab: false, is_unclosed: false }
    }

    fn set(&mut self, column: usize, text: &[u8]) {
        self.text.extend((!self.text.is_empty()).then_some(b'\t'));
        self.text.extend(text);
        self.cells.resize(self.cells.len().max(column + 1), 0..0);
        self.cells[column] = self.text.len() - text.len()..self.text.len();
    }

    fn width(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// A cell's value much as its format shows it, or `None` for a date. That of a formula is its last result.
fn shown(value: &DataRef, format: &str) -> Option<String> {
    Some(match value {
        DataRef::String(text) => text.clone(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::Float(number) if format.ends_with('%') => format!("{}%", (100.0 * number) as f32),
        DataRef::Float(number) if format.contains(".0") => format!("{number:?}"),
        DataRef::Float(number) => number.to_string(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => return None,
    })
}

struct Book<'a, 'c> {
    workbook: Workbook<'a>,
    path: &'a Path,
    /// The text so far. Any number of cells can stand for one long string.
    size: usize,
    context: &'a Context<'c>,
}

impl Book<'_, '_> {
    /// The sheets to read, each with its first rows.
    fn sheets_of_words(&mut self, remarks: &mut Remarks) -> Result<Vec<(String, Vec<Line>)>> {
        let (mut sheets, mut left_out) = (Vec::new(), Vec::new());
        for sheet in self.workbook.sheets_metadata().to_vec() {
            let mut top = Vec::new();
            if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
                self.for_each_line(&sheet.name, false, |line| {
                    top.push(line);
                    Ok(top.len() < SAMPLE)
                })?;
            }
            if top.iter().any(|line| line.width() > 1) {
                sheets.push((sides(&top), sheet.name, top));
            } else if !top.is_empty() || sheet.visible != SheetVisible::Visible {
                left_out.push(sheet.name);
            }
        }
        if sheets.iter().any(|(sides, ..)| sides.is_some()) {
            let covers =
                sheets.extract_if(.., |(sides, _, top)| sides.is_none() && top.len() <= MAX_PREAMBLE);
            left_out.extend(covers.map(|(_, name, _)| name));
        }
        let refuse = |message| Err(Error::format(self.path, None, message));
        match &sheets[..] {
            [] => return refuse("no sheet has words in one column and their translations in another".into()),
            [(first, one, _), rest @ ..] => {
                if let Some((_, other, _)) = rest.iter().find(|(sides, ..)| sides.is_none() || sides != first)
                {
                    return refuse(format!(
                        "the sheets \"{one}\" and \"{other}\" may not be one dictionary; give both the same header, \
                         such as source and target, or hide or delete one"
                    ));
                }
            }
        }
        if !left_out.is_empty() {
            remarks
                .say(format!("left out sheets that are hidden or no list of pairs: {}", left_out.join(", ")));
        }
        Ok(sheets.into_iter().map(|(_, name, top)| (name, top)).collect())
    }

    /// Hands `visit` a sheet's rows for as long as it returns true. With `fills_merged`, a cell that spans
    /// several rows is in each of them.
    fn for_each_line(
        &mut self,
        sheet: &str,
        fills_merged: bool,
        mut visit: impl FnMut(Line) -> Result<bool>,
    ) -> Result<()> {
        let path = self.path;
        let refuse = |error: XlsxError| Error::format(path, None, damaged(error));
        let merged = fills_merged.then(|| self.workbook.merge_cells_by_sheet_name(sheet));
        let merged = merged.transpose().map_err(refuse)?.unwrap_or_default();
        let ends: HashMap<(u32, u32), u32> = merged.iter().map(|cells| (cells.start, cells.end.0)).collect();
        // By column: the last line that a merged cell reaches, and its text.
        let mut carried = vec![(0, String::new()); if ends.is_empty() { 0 } else { MAX_COLUMNS }];
        let mut reader = self.workbook.worksheet_cells_reader(sheet).map_err(refuse)?;
        let mut line = Line::default();
        loop {
            let next = reader.next_cell_with_style_id().map_err(refuse)?;
            let number = next.as_ref().map_or(0, |(cell, _)| u64::from(cell.get_position().0) + 1);
            if number != line.number {
                let mut done = std::mem::replace(&mut line, Line { number, ..Line::default() });
                for (column, (last, text)) in carried.iter().enumerate() {
                    if done.number <= *last
                        && done.width() > 0
                        && done.cells.get(column).is_none_or(|cell| cell.is_empty())
                    {
                        done.set(column, text.as_bytes());
                    }
                }
                self.size += done.text.len();
                if self.size > MAX_SIZE {
                    return Err(Error::format(
                        path,
                        None,
                        format!("a dictionary holds at most {MAX_SIZE} bytes"),
                    ));
                }
                self.context.poll()?;
                if done.width() > 0 && !visit(done)? {
                    return Ok(());
                }
            }
            let Some((cell, style)) = next else { return Ok(()) };
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let column = cell.get_position().1 as usize;
            match shown(cell.get_value(), format.map_or("", |format| &format.format_code)) {
                _ if column >= MAX_COLUMNS => {}
                None => line.has_date = true,
                Some(text) if line.text.len() + text.len() > MAX_LINE_LENGTH => {
                    return Err(Error::format(path, Some(number), long_line()));
                }
                Some(text) if trim(text.as_bytes()).is_empty() => {}
                Some(text) => {
                    line.set(column, text.as_bytes());
                    ends.get(&cell.get_position())
                        .inspect(|&&end| carried[column] = (u64::from(end) + 1, text));
                }
            }
        }
    }
}

/// How a sheet's header labels its source and its target, if it has one.
fn sides(top: &[Line]) -> Option<[Vec<u8>; 2]> {
    let rows: Vec<Row> = top.iter().map(Line::row).collect();
    let (preamble, labels) = header::find(&rows).ok()?;
    let label = |side| {
        Some(
            rows[..preamble]
                .last()?
                .cell(labels.iter().position(|&label| label == side)?)?
                .to_ascii_lowercase(),
        )
    };
    Some([label(Label::Source)?, label(Label::Target)?])
}
