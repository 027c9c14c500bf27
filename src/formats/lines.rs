//! Plain text with one item a line: sentences, word lists and MT vocabularies.

use std::io;
use std::path::Path;

use bstr::{BString, ByteSlice};

use super::detect::{CR_ALONE, MARKUP, NOT_UTF8, mistaken_file};
use super::input::{Input, MAX_LINE_LENGTH, Meter, long_line, open_text};
use super::output::write_pieces;
use crate::{Context, Error, Result, write_atomically};

const PIECE_LENGTH: usize = 1 << 19;

/// A few damaged lines are usual in scraped text. Past this share of the lines, it is not UTF-8 at all.
const TOLERATED_DAMAGE: u64 = 20;

/// The lines of a text file, one at a time, without their line endings.
pub(super) struct Lines<'a> {
    path: &'a Path,
    blocks: Box<dyn Iterator<Item = io::Result<Vec<u8>>>>,
    meter: Meter,
    block: Vec<u8>,
    position: usize,
    number: u64,
    /// The first line that is not UTF-8, and how many more there are.
    damage: Option<(u64, u64)>,
}

impl<'a> Lines<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(Self::new(path, open_text(path)?))
    }

    pub fn new(path: &'a Path, input: Input) -> Self {
        let (meter, blocks) = (input.meter(), Box::new(input.blocks()));
        Self { path, blocks, meter, block: Vec::new(), position: 0, number: 0, damage: None }
    }

    /// An error in the line that was read last.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::format(self.path, Some(self.number), message)
    }

    pub fn next(&mut self, context: &Context) -> Result<Option<&[u8]>> {
        while self.position == self.block.len() {
            let Some(block) = self.blocks.next() else { return Ok(None) };
            (self.block, self.position) = (block.map_err(Error::io(self.path))?, 0);
            if self.number == 0 {
                self.check_start()?;
            }
            self.meter.report("reading", context)?;
        }
        let whole = self.block[self.position..].lines_with_terminator().next().unwrap_or_default();
        let line = whole.lines().next().unwrap_or_default();
        self.position += whole.len();
        self.number += 1;
        if line.len() > MAX_LINE_LENGTH {
            return Err(self.error(long_line()));
        }
        if !line.is_utf8() || line.contains(&0) {
            self.damage = Some(self.damage.map_or((self.number, 0), |(first, more)| (first, more + 1)));
        }
        Ok(Some(line))
    }

    fn check_start(&mut self) -> Result<()> {
        let block = &mut self.block;
        // A line of parallel text may well be markup.
        if let Some(mistake) = mistaken_file(block).filter(|&found| found != MARKUP) {
            return Err(Error::format(self.path, None, mistake));
        }
        // A CR ends lines only where no LF does: splitting at a stray one would shift parallel text.
        if block.trim_ascii_end().find_byte(b'\n').is_none() && block.trim_ascii().contains(&b'\r') {
            if block.len() > MAX_LINE_LENGTH {
                return Err(Error::format(self.path, Some(1), CR_ALONE));
            }
            *block = block.replace("\r\n", "\n").replace("\r", "\n");
        }
        Ok(())
    }

    /// The number of lines read. Fails if they were not UTF-8.
    pub fn finish(self) -> Result<u64> {
        match self.damage {
            Some((first, more)) if more >= self.number / TOLERATED_DAMAGE => {
                Err(Error::format(self.path, Some(first), NOT_UTF8))
            }
            _ => Ok(self.number),
        }
    }
}

/// Hands `visit` each line of a text file in any encoding, and its number from 1.
pub(crate) fn for_each_line(
    path: &Path,
    context: &Context,
    mut visit: impl FnMut(&[u8], u64) -> Result<()>,
) -> Result<()> {
    let mut lines = Lines::open(path)?;
    for number in 1.. {
        let Some(line) = lines.next(context)? else { break };
        visit(line, number)?;
    }
    Ok(())
}

/// Every line of a text file, empty ones included, without its line ending. The file may be gzipped.
pub fn read_lines(path: impl AsRef<Path>, context: &Context) -> Result<Vec<BString>> {
    let (mut input, mut lines) = (Lines::open(path.as_ref())?, Vec::<BString>::new());
    while let Some(line) = input.next(context)? {
        lines.try_reserve(1).map_err(|_| Error::OutOfMemory(size_of_val(&lines[..])))?;
        lines.push(line.into());
    }
    input.finish().map(|_| lines)
}

/// Replaces a file by `text`, which is gzipped if the name ends in `.gz`.
pub fn save_text(path: impl AsRef<Path>, text: &[u8], context: &Context) -> Result<()> {
    let fill =
        |piece, out: &mut Vec<u8>| out.extend(text.chunks(PIECE_LENGTH).nth(piece).unwrap_or_default());
    let pieces = text.len().div_ceil(PIECE_LENGTH).max(1);
    write_atomically(path.as_ref(), |out| write_pieces(out, path.as_ref(), pieces, context, fill))
}
