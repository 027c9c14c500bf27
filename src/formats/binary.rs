//! word2vec's binary format: after a text header, each word, a space and its raw `f32` values.

use std::io::{ErrorKind, Read};

use bstr::ByteSlice;

use super::detect::has_control;
use super::input::Input;
use super::rows::{self, MAX_WORD_LENGTH, Reading, Rows, Shape};
use super::text;
use crate::algebra::ROWS_PER_TASK;
use crate::{Error, Result};

/// Whether `body`, the start of what follows a header, is binary. Nothing in the format says so.
pub(super) fn is_binary(body: &[u8], dimension: usize) -> bool {
    let first_row = body.lines().find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
    if text::trailing_numbers(first_row) >= dimension {
        return false;
    }
    // Words may hold any bytes, so only what follows them counts, by either reading.
    let after_word = body.split_once_str(" ").unwrap_or_default().1;
    let first_vector = &after_word[..after_word.len().min(dimension * size_of::<f32>())];
    let mut numbers = body.lines().take(100).flat_map(|line| text::fields(line).skip(1));
    let is_text =
        |bytes| !has_control(bytes) && !str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    !is_text(first_vector) || !numbers.all(is_text)
}

/// Reads the rows that follow the header.
pub(super) fn read(mut input: Input, shape: Shape, reading: Reading) -> Result<Rows> {
    let Reading { path, limit, context } = reading;
    let (mut rows, mut record, mut vector) = (Rows::new(shape), Vec::new(), vec![0.0; shape.dimension]);
    while rows.len() < limit {
        if rows.len().is_multiple_of(ROWS_PER_TASK) {
            input.meter().report("reading", context)?;
        }
        record.clear();
        input.read_through(b' ', MAX_WORD_LENGTH + 1, &mut record).map_err(Error::io(path))?;
        // The original tool ends each vector with a newline, and gensim does not.
        let spaced = &record[record.iter().take_while(|&&byte| byte == b'\n').count()..];
        if spaced.is_empty() && record.len() <= MAX_WORD_LENGTH {
            break;
        }
        let number = rows.len() + 1;
        let refuse = |fault: &str| Error::format(path, None, format!("binary word {number}: {fault}"));
        let word = spaced.strip_suffix(b" ").ok_or_else(|| refuse("the file is cut off or damaged"))?;
        input.read_exact(bytemuck::cast_slice_mut(&mut vector)).map_err(|error| match error.kind() {
            ErrorKind::UnexpectedEof => refuse("the file is cut off; fetch it again"),
            _ => Error::io(path)(error),
        })?;
        if let Some(fault) = rows::fault(word, &vector) {
            return Err(refuse(&fault));
        }
        rows.extend(&vector)?;
        rows.words.push(word);
    }
    Ok(rows)
}
