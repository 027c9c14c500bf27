//! Plain text with one item a line: sentences, word lists and MT vocabularies.

use std::path::Path;

use bstr::{BString, ByteSlice};

use super::detect::{CR_ALONE, MARKUP, NOT_UTF8, mistaken_file};
use super::input::{MAX_LINE_LENGTH, long_line, open_text};
use super::output::write_pieces;
use crate::{Context, Error, Result, write_atomically};

const PIECE_LENGTH: usize = 1 << 19;

/// A few damaged lines are usual in scraped text. Past this share of the lines, it is not UTF-8 at all.
const TOLERATED_DAMAGE: usize = 20;

/// Hands `visit` each line of a text file, without its line ending, and its number from 1.
pub(super) fn for_each_line(
    path: &Path,
    context: &Context,
    mut visit: impl FnMut(&[u8], u64) -> Result<()>,
) -> Result<()> {
    let input = open_text(path)?;
    let (meter, mut numbers) = (input.meter(), 1..);
    for (index, block) in input.blocks().enumerate() {
        let mut block = block.map_err(Error::io(path))?;
        // A line of parallel text may well be markup.
        if let Some(mistake) =
            (index == 0).then(|| mistaken_file(&block)).flatten().filter(|&found| found != MARKUP)
        {
            return Err(Error::format(path, None, mistake));
        }
        // A CR ends lines only where no LF does: splitting at a stray one would shift parallel text.
        if index == 0
            && block.trim_ascii_end().find_byte(b'\n').is_none()
            && block.trim_ascii().contains(&b'\r')
        {
            if block.len() > MAX_LINE_LENGTH {
                return Err(Error::format(path, Some(1), CR_ALONE));
            }
            block = block.replace("\r\n", "\n").replace("\r", "\n");
        }
        for (line, number) in block.lines().zip(&mut numbers) {
            if line.len() > MAX_LINE_LENGTH {
                return Err(Error::format(path, Some(number), long_line()));
            }
            visit(line, number)?;
        }
        meter.report("reading", context)?;
    }
    Ok(())
}

/// Every line of a text file, empty ones included, without its line ending. The file may be gzipped.
pub fn read_lines(path: impl AsRef<Path>, context: &Context) -> Result<Vec<BString>> {
    let (path, mut lines) = (path.as_ref(), Vec::<BString>::new());
    for_each_line(path, context, |line, _| {
        lines.try_reserve(1).map_err(|_| Error::OutOfMemory(size_of_val(&lines[..])))?;
        lines.push(line.into());
        Ok(())
    })?;
    let mut damaged = (1..).zip(&lines).filter(|(_, line)| !line.is_utf8() || line.contains(&0));
    match damaged.next() {
        Some((number, _)) if damaged.count() >= lines.len() / TOLERATED_DAMAGE => {
            Err(Error::format(path, Some(number), NOT_UTF8))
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
