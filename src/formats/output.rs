//! Writing a file from pieces that every thread prepares, gzipped if its name says so.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::bufread::GzEncoder;

use crate::{Context, Error, Result};

/// Pieces per thread that are held in memory at a time.
const ROUND: usize = 8;
/// On digits, higher levels take several times as long to save a few percent.
const GZIP_LEVEL: u32 = 2;

/// Whether `path` has this extension, in any letter case.
pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(super) fn without_gz(path: &Path) -> PathBuf {
    if has_extension(path, "gz") { path.with_extension("") } else { path.to_owned() }
}

/// Writes what `fill` makes of each of `0..count`, in order, to `out`, which is the file `path`.
pub(super) fn write_pieces(
    out: &mut dyn Write,
    path: &Path,
    count: usize,
    context: &Context,
    fill: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> Result<()> {
    let mut pieces: Vec<(Vec<u8>, io::Result<()>)> = Vec::new();
    let round = ROUND * context.threads();
    for first in (0..count).step_by(round) {
        context.report("writing", first, count)?;
        pieces.resize_with(round.min(count - first), || (Vec::new(), Ok(())));
        context.for_each(pieces.iter_mut().enumerate(), |(offset, (bytes, outcome))| {
            bytes.clear();
            fill(first + offset, bytes);
            if has_extension(path, "gz") {
                *outcome = compress(bytes);
            }
        })?;
        for (bytes, outcome) in &mut pieces {
            std::mem::replace(outcome, Ok(()))
                .and_then(|()| out.write_all(bytes))
                .map_err(Error::io(path))?;
        }
    }
    Ok(())
}

/// Makes `bytes` one gzip member. A gzip file is any number of them, end to end.
fn compress(bytes: &mut Vec<u8>) -> io::Result<()> {
    let plain = std::mem::take(bytes);
    GzEncoder::new(&plain[..], Compression::new(GZIP_LEVEL)).read_to_end(bytes).map(drop)
}
