//! Dictionaries: a pair on each line, typed by hand or saved by a spreadsheet.

mod columns;
mod read;
mod table;
mod write;

pub(crate) use read::{read_records, read_text};
pub(crate) use write::append_cell;

/// What a spreadsheet takes for the start of a formula.
fn starts_formula(cell: &[u8]) -> bool {
    let unguarded = cell.iter().find(|&&byte| byte != b'\'');
    unguarded.is_some_and(|first| b"=+-@".contains(first))
}
