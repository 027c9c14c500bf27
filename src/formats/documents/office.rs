//! The text of a word processor's document: Office Open XML (.docx) and OpenDocument (.odt).

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use quick_xml::events::Event;
use zip::ZipArchive;

use super::page::{Gap, Page};
use super::{Kind, MAX_DOCUMENT_SIZE, contents, too_long};
use crate::formats::{Input, MAX_EXPANSION};
use crate::{Error, Result};

/// XML of up to this size may be packed however tightly.
const FREE_EXPANSION: u64 = 8 << 20;

/// What an element is to the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Other,
    /// It holds text.
    Text,
    /// In OpenDocument it holds text too.
    Paragraph,
    Gap(Gap),
    Hyphen,
    /// A note or a text box, which would break the sentence that it is anchored in.
    Aside,
    Hidden,
}

fn part(kind: Kind, name: &str) -> Part {
    match (kind, name) {
        (_, "p") | (Kind::Odt, "h") => Part::Paragraph,
        (Kind::Docx, "t") => Part::Text,
        (_, "tab") | (Kind::Docx, "ptab") | (Kind::Odt, "s") => Part::Gap(Gap::Space),
        (Kind::Docx, "br" | "cr") | (Kind::Odt, "line-break") => Part::Gap(Gap::Line),
        (Kind::Docx, "noBreakHyphen") => Part::Hyphen,
        (Kind::Docx, "txbxContent") | (Kind::Odt, "note-body" | "text-box" | "custom-shape") => Part::Aside,
        // A fallback repeats a text box for older programs.
        (Kind::Docx, "Fallback" | "del" | "moveFrom" | "rt" | "oMath" | "pPr") => Part::Hidden,
        (
            Kind::Odt,
            "annotation" | "tracked-changes" | "note-citation" | "ruby-text" | "table-of-content",
        )
        | (Kind::Odt, "binary-data" | "desc" | "title" | "object") => Part::Hidden,
        _ => Part::Other,
    }
}

pub(super) fn read(kind: Kind, path: &Path, input: Input, page: &mut Page) -> Result<()> {
    // A file may be large for its pictures, which need not be read.
    if input.is_plain_file() {
        read_archive(kind, path, BufReader::new(File::open(path).map_err(Error::io(path))?), page)
    } else {
        read_archive(kind, path, Cursor::new(contents(path, input)?), page)
    }
}

fn read_archive(kind: Kind, path: &Path, file: impl Read + Seek, page: &mut Page) -> Result<()> {
    let damaged = |cause: &dyn Display| {
        let message = format!("this document is damaged or locked by a password ({cause}); save it again");
        Error::format(path, None, message)
    };
    let mut archive = ZipArchive::new(file).map_err(|error| damaged(&error))?;
    let names: &[&str] = match kind {
        Kind::Odt => &["content.xml"],
        _ => &["word/document.xml", "word/document2.xml", "word/footnotes.xml", "word/endnotes.xml"],
    };
    let present: Vec<_> = names.iter().filter(|name| archive.index_for_name(name).is_some()).collect();
    if present.is_empty() {
        return Err(damaged(&format_args!("it has no {}", names[0])));
    }
    let mut room = MAX_DOCUMENT_SIZE as u64;
    for name in present {
        let member = archive.by_name(name).map_err(|error| damaged(&error))?;
        let size = member.size();
        room = room.checked_sub(size).ok_or_else(|| too_long(path))?;
        if size.saturating_sub(FREE_EXPANSION) / MAX_EXPANSION as u64 > member.compressed_size() {
            let message = format!(
                "this expands more than {MAX_EXPANSION} times; if it is genuine, save it as plain text"
            );
            return Err(Error::format(path, None, message));
        }
        read_xml(kind, BufReader::new(member.take(size)), page).map_err(|error| damaged(&error))?;
    }
    Ok(())
}

fn read_xml(kind: Kind, xml: impl BufRead, page: &mut Page) -> quick_xml::Result<()> {
    let mut reader = quick_xml::Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut later) = (Vec::new(), Page::default());
    // How many elements are open in all, and of those that hide, divert and hold text.
    let [mut depth, mut hidden, mut asides, mut holders] = [0isize; 4];
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer)?;
        let page = if asides > 0 { &mut later } else { &mut *page };
        let (part, step) = match &event {
            Event::Start(tag) => (part(kind, tag.local_name().as_ref()), 1),
            Event::End(tag) => (part(kind, tag.local_name().as_ref()), -1),
            Event::Eof if depth > 0 => return Err(std::io::Error::other("it is cut off").into()),
            Event::Eof => break,
            _ => (Part::Other, 0),
        };
        depth += step;
        match (part, event) {
            (Part::Hidden, _) => hidden += step,
            _ if hidden > 0 => {}
            (Part::Aside, _) => asides += step,
            (Part::Text, _) => holders += step,
            (Part::Paragraph, _) => {
                page.part(Gap::Paragraph);
                holders += if kind == Kind::Odt { step } else { 0 };
            }
            (Part::Gap(gap), Event::Start(_)) => page.part(gap),
            (Part::Hyphen, Event::Start(_)) => page.push(b"-"),
            _ if holders == 0 => {}
            (_, Event::Text(text)) => page.push(text.xml10_content().as_bytes()),
            (_, Event::CData(text)) => page.push(text.xml10_content().as_bytes()),
            (_, Event::GeneralRef(reference)) => {
                let escaped = format!("&{};", reference.xml10_content());
                page.push(quick_xml::escape::unescape(&escaped).as_deref().unwrap_or(" ").as_bytes());
            }
            _ => {}
        }
    }
    page.end_paragraph();
    page.text.extend(later.finish());
    Ok(())
}
