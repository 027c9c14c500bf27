//! Plain text with one item a line: sentences, word lists and MT vocabularies.

use std::path::Path;

use bstr::{BString, ByteSlice};

use super::{MAX_LINE_LENGTH, open_text, write_pieces};
use crate::{Context, Error, Result, write_atomically};

const PIECE_LENGTH: usize = 1 << 19;

/// A few damaged lines are usual in scraped text. Past this share of the lines, it is not UTF-8 at all.
const TOLERATED_DAMAGE: usize = 20;

/// Every line of a text file, empty ones included, without its line ending. The file may be gzipped.
pub fn read_lines(path: impl AsRef<Path>, context: &Context) -> Result<Vec<BString>> {
    let path = path.as_ref();
    let input = open_text(path)?;
    let (meter, mut lines) = (input.meter(), Vec::new());
    for block in input.blocks() {
        for line in block.map_err(Error::io(path))?.lines() {
            if line.len() > MAX_LINE_LENGTH {
                let message = format!("the line is longer than {MAX_LINE_LENGTH} bytes");
                return Err(Error::format(path, Some(lines.len() as u64 + 1), message));
            }
            lines.push(BString::from(line));
        }
        meter.report("reading", context)?;
    }
    let mut damaged = (1..).zip(&lines).filter(|(_, line)| !line.is_utf8() || line.contains(&0));
    match damaged.next() {
        Some((number, _)) if damaged.count() >= lines.len() / TOLERATED_DAMAGE => {
            Err(Error::format(path, Some(number), "this is not UTF-8 text; save the file as UTF-8"))
        }
        _ => Ok(lines),
    }
}

/// Replaces a file by `text`, which is gzipped if the name ends in `.gz`.
pub fn save_text(path: impl AsRef<Path>, text: &[u8], context: &Context) -> Result<()> {
    let fill =
        |piece, out: &mut Vec<u8>| out.extend(text.chunks(PIECE_LENGTH).nth(piece).unwrap_or_default());
    let pieces = text.len().div_ceil(PIECE_LENGTH).max(1);
    write_atomically(path.as_ref(), |out| write_pieces(out, path.as_ref(), pieces, context, fill))
}
