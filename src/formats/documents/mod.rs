//! Documents as people have them, as text with a paragraph a line. `docs/documents.md` gives the rules.

mod folder;
mod html;
mod kind;
mod markdown;
mod office;
mod page;
pub(crate) mod plain;
mod subtitles;

use std::io::Read;
use std::path::Path;

pub(crate) use folder::{entries, files_under};
pub(crate) use kind::{Kind, open};
use page::Page;

use super::Input;
use crate::{Error, Result};

/// The most bytes of a web page, a Markdown or subtitle file, or the XML of a word processor's document.
/// Plain text has no limit.
pub const MAX_DOCUMENT_SIZE: usize = 128 << 20;

/// The paragraphs of a whole document. Bytes that are not UTF-8 stay as they are.
pub(crate) fn paragraphs(kind: Kind, path: &Path, input: Input) -> Result<Vec<u8>> {
    let mut page = Page::default();
    match kind {
        Kind::Text => return Ok(plain::unwrapped(contents(path, input)?).0),
        Kind::Html => html::read(&html::decoded(&contents(path, input)?), &mut page),
        Kind::Markdown => markdown::read(&contents(path, input)?, &mut page),
        Kind::Subtitles => subtitles::read(&contents(path, input)?, &mut page),
        Kind::Docx | Kind::Odt => office::read(kind, path, input, &mut page)?,
    }
    Ok(page.finish())
}

fn too_long(path: &Path) -> Error {
    let most = MAX_DOCUMENT_SIZE >> 20;
    Error::format(path, None, format!("this holds more than {most} MiB; split it, or save it as plain text"))
}

fn contents(path: &Path, input: Input) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_DOCUMENT_SIZE as u64 + 1).read_to_end(&mut bytes).map_err(Error::io(path))?;
    if bytes.len() > MAX_DOCUMENT_SIZE { Err(too_long(path)) } else { Ok(bytes) }
}
