//! A glossary with a row for each pair: a workbook to review, or text.

use std::path::Path;

use rust_xlsxwriter::{DataValidation, DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::Glossary;
use crate::error::ensure;
use crate::formats::{Detail, Sheet, push_pair};
use crate::{Error, Result};

/// Excel's limits.
pub(super) const MAX_CELL: usize = 32_767;
const MAX_ROWS: usize = 1 << 20;

/// The first columns of a workbook, with their widths. A reviewer fills in the third and the fourth.
const COLUMNS: [(&str, u8); 5] =
    [("source", 24), ("target", 24), ("decision", 11), ("correction", 20), ("confidence", 13)];
const DECISION: u16 = 2;
const CONFIDENCE: u16 = 4;

/// The details that any pair has.
fn used(glossary: &Glossary) -> Vec<Detail> {
    Detail::all()
        .filter(|&detail| glossary.pairs().any(|(_, found)| !found.details[detail].is_empty()))
        .collect()
}

pub(super) fn text(glossary: &Glossary, path: &Path) -> Vec<u8> {
    let details = if glossary.is_detailed { used(glossary) } else { Vec::new() };
    let header: Vec<&str> = ["source", "target", "score"]
        .into_iter()
        .chain(details.iter().map(|detail| detail.label()))
        .collect();
    let (mut sheet, mut digits) = (Sheet::new(Some(path), &header), zmij::Buffer::new());
    if !details.is_empty() && !sheet.is_csv() {
        sheet.push(&header);
    }
    for (entry, found) in glossary.pairs() {
        let score = digits.format(found.confidence.max(f32::MIN_POSITIVE));
        let further: Vec<&str> =
            [score].into_iter().chain(details.iter().map(|&detail| &*found.details[detail])).collect();
        push_pair(&mut sheet, [entry.word.as_bytes(), found.word.as_bytes()], &further);
    }
    sheet.into_bytes()
}

pub(super) fn workbook(glossary: &Glossary) -> Result<Vec<u8>> {
    let pairs = glossary.pairs().count();
    ensure!(
        pairs < MAX_ROWS,
        "a sheet holds {} pairs, and this glossary has {pairs}; keep fewer, or write CSV",
        MAX_ROWS - 1
    );
    fill(glossary, pairs as u32).map_err(|error| Error::Invalid(format!("cannot make the workbook: {error}")))
}

fn fill(glossary: &Glossary, pairs: u32) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, details) = (Workbook::new(), used(glossary));
    // A fixed date makes the same glossary the same file.
    let properties = DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?);
    workbook.set_properties(&properties.set_comment(&glossary.about));
    let sheet = workbook.add_worksheet().set_name("Glossary")?;
    // What is typed into a column of text is never taken for a formula or a date.
    let (text, bold) = (Format::new().set_num_format("@"), Format::new().set_bold());
    let (decimals, general) = (Format::new().set_num_format("0.0000"), Format::new());
    let width = |detail: &Detail| if matches!(detail, Detail::Example(_) | Detail::Note) { 60 } else { 18 };
    let columns = COLUMNS.into_iter().chain(details.iter().map(|detail| (detail.label(), width(detail))));
    for (column, (label, width)) in (0..).zip(columns) {
        sheet.set_column_format(column, if column == CONFIDENCE { &decimals } else { &text })?;
        sheet.set_column_width(column, width)?.write_string_with_format(0, column, label, &bold)?;
    }
    for (row, (entry, found)) in (1..).zip(glossary.pairs()) {
        sheet.write_string_with_format(row, 0, &entry.word, &text)?;
        sheet.write_string_with_format(row, 1, &found.word, &text)?;
        sheet.write_number_with_format(row, CONFIDENCE, found.rounded_confidence(), &decimals)?;
        for (column, &detail) in (COLUMNS.len() as u16..).zip(&details) {
            let cell = &found.details[detail];
            match cell.parse::<u32>() {
                Ok(count) if matches!(detail, Detail::Count(_)) => {
                    sheet.write_number_with_format(row, column, count, &general)?
                }
                _ if cell.is_empty() => continue,
                _ => {
                    // Excel counts a character as up to two.
                    let kept = cell
                        .chars()
                        .filter(|letter| !"\u{fffe}\u{ffff}".contains(*letter))
                        .take(MAX_CELL / 2);
                    sheet.write_string_with_format(row, column, kept.collect::<String>(), &text)?
                }
            };
        }
    }
    let answers = DataValidation::new().allow_list_strings(&["yes", "no"])?.show_error_message(false);
    sheet.add_data_validation(1, DECISION, pairs, DECISION, &answers)?;
    sheet.set_freeze_panes(1, 2)?.autofilter(0, 0, pairs, (COLUMNS.len() + details.len() - 1) as u16)?;
    workbook.save_to_buffer()
}
