//! Sentences with their translations: two line-aligned files, or one TMX, PO or two-column file.

mod columns;
mod header;
mod po;
mod tmx;

use std::path::Path;

use bstr::ByteSlice;

pub use tmx::Memory;

use super::lines::Lines;
use super::{has_extension, open_text, without_gz};
use crate::{Context, Error, Result};

/// How much of a file tells its format.
const HEAD: usize = 1 << 16;

/// Takes a sentence and its translation.
pub(crate) type Visit<'a> = &'a mut dyn FnMut([&[u8]; 2]) -> Result<()>;
/// Takes them with the tags of their languages, as far as the file names those.
pub(crate) type VisitNamed<'a> = &'a mut dyn FnMut([&[u8]; 2], [Option<&str>; 2]) -> Result<()>;

fn is_named(path: &Path, extension: &str) -> bool {
    has_extension(&without_gz(path), extension)
}

/// Reads two files in which line N translates line N. Blank lines at the end of the longer one are ignored.
/// Returns the number of lines in each, which differ if the two do not pair up.
pub(crate) fn read_aligned(paths: [&Path; 2], visit: Visit, context: &Context) -> Result<[u64; 2]> {
    crate::error::ensure!(paths != [Path::new("-"); 2], "only one of the two texts can be standard input");
    if let Some(path) = paths
        .into_iter()
        .find(|path| is_named(path, "tmx"))
        .or(Some(paths[0]).filter(|_| paths.iter().all(|path| is_named(path, "po"))))
    {
        return Err(Error::format(
            path,
            None,
            "this file holds both languages; give it as a parallel text of its own",
        ));
    }
    let [mut source, mut target] = [Lines::open(paths[0])?, Lines::open(paths[1])?];
    let (mut pairs, mut has_surplus) = (0, false);
    loop {
        match (source.next(context)?, target.next(context)?) {
            (Some(source), Some(target)) => {
                pairs += 1;
                visit([source, target])?;
            }
            (Some(surplus), None) | (None, Some(surplus)) => has_surplus |= !surplus.trim_ascii().is_empty(),
            (None, None) => break,
        }
    }
    let counts = [source.finish()?, target.finish()?];
    Ok(if has_surplus { counts } else { [pairs; 2] })
}

/// Reads a file that holds both languages. `languages` chooses among those that it names.
pub(crate) fn read_bilingual(
    path: &Path,
    languages: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let (head, input) = open_text(path)?.peek(HEAD).map_err(Error::io(path))?;
    if super::xml::has_element(&head, &["tmx"]) {
        return tmx::read(path, input, languages, visit, context);
    }
    if let Some(mistake) = super::detect::mistaken_file(&head) {
        return Err(Error::format(path, None, mistake));
    }
    if is_named(path, "po") || head.lines().any(|line| line.starts_with(b"msgid \"")) {
        return po::read(path, input, languages, visit, context);
    }
    columns::read(path, &head, input, languages, visit, context)
}
