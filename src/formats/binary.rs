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
    // Words may hold any bytes, so only what follows them counts.
    let mut vectors = body[..body.len().min(4096)].lines().flat_map(|line| text::fields(line).skip(1));
    text::trailing_numbers(first_row) < dimension
        && vectors.any(|field| has_control(field) || !field.is_utf8())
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
