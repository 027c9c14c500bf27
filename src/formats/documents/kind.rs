//! Telling what a document is, from its name and its first bytes.

use std::path::Path;

use bstr::ByteSlice;

use crate::formats::detect::{MARKUP, has_control, mistaken_file};
use crate::formats::{Input, open_text, without_gz};
use crate::text::Orthography;
use crate::{Error, Result};

const HEAD_LENGTH: usize = 1 << 15;
/// The extensions of plain text, besides language codes and numbers.
const TEXT: &[&str] =
    &["", "txt", "text", "utf8", "tok", "raw", "clean", "src", "trg", "tgt", "source", "target", "train"];
/// What web sites and programs keep beside documents. Many of these are language codes too.
const NOT_TEXT: &[&str] = &[
    "bak", "bat", "bib", "bin", "cfg", "css", "csv", "dat", "eot", "ico", "ini", "log", "map", "mjs", "otf",
    "php", "plm", "po", "pot", "rss", "sql", "svg", "tex", "tmp", "tmx", "tsv", "ttf", "vec", "xml", "yml",
];

/// A format that documents come in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Html,
    Markdown,
    Docx,
    Odt,
    Subtitles,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["text", "html", "markdown", "docx", "odt", "subtitles"][self as usize]
    }
}

/// Opens a document. A file that was only found in a folder must also look like one.
pub(crate) fn open(path: &Path, is_named: bool) -> Result<(Kind, Input)> {
    let (head, input) = open_text(path)?.peek(HEAD_LENGTH).map_err(Error::io(path))?;
    let name = without_gz(path).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // A mirror of a web site keeps the query in the name, as in `style.css?v=2`.
    let extension = name.rsplit_once('.').map_or("", |(_, end)| end);
    let before_query = name.split_once('?').and_then(|(name, _)| name.rsplit_once('.'));
    let extension = before_query.filter(|_| extension != "txt").map_or(extension, |(_, end)| end);
    let kind = identify(&head, extension).and_then(|kind| match kind {
        _ if is_named => Ok(kind),
        Kind::Text => doubt(&head, &name, extension).map_or(Ok(kind), Err),
        Kind::Html if !head.contains(&b'<') || matches!(head.trim_ascii_start(), [b'{' | b'[', ..]) => {
            Err(CODE)
        }
        _ => Ok(kind),
    });
    Ok((kind.map_err(|cause| Error::format(path, None, cause))?, input))
}

const CODE: &str = "this holds code, numbers or other data; name it as an input if it is text after all";

fn identify(head: &[u8], extension: &str) -> Result<Kind, &'static str> {
    let mistake = mistaken_file(head);
    let is_zip = head.starts_with(b"PK\x03\x04");
    let holds = |names: &[&str]| names.iter().any(|name| head.contains_str(name));
    Ok(match extension {
        "docx" | "docm" | "dotx" if is_zip => Kind::Docx,
        "docx" if head.starts_with(&[0xd0, 0xcf]) => {
            return Err("this is locked by a password, or in Word's old format; save it as a plain .docx");
        }
        _ if is_zip && holds(&["word/document", "word/_rels"]) => Kind::Docx,
        _ if is_zip && (extension == "odt" || holds(&["opendocument.text"])) => Kind::Odt,
        _ if mistake.is_some_and(|found| found != MARKUP) => return Err(mistake.unwrap_or_default()),
        "html" | "htm" | "xhtml" | "shtml" => Kind::Html,
        "md" | "markdown" | "mdown" | "mkd" | "rmd" | "qmd" => Kind::Markdown,
        "txt" if mistake.is_some() => {
            return Err("this is markup, perhaps the error page of a failed download; \
                fetch the file again, or call it .html if it is a web page");
        }
        _ if extension != "txt" && is_web_page(head) => Kind::Html,
        _ if mistake.is_some() => {
            return Err("this is XML, but no web page; take the text out of its markup");
        }
        _ if super::subtitles::begins(head) => Kind::Subtitles,
        "srt" | "vtt" if holds(&["-->"]) => Kind::Subtitles,
        _ => Kind::Text,
    })
}

fn is_web_page(head: &[u8]) -> bool {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(2048)].to_ascii_lowercase();
    start.starts_with(b"<")
        && ["<!doctype html", "<html", "<head>", "<body"].iter().any(|tag| start.contains_str(tag))
        && !["<rss", "<feed", "<tmx", "<svg"]
            .iter()
            .any(|tag| start.starts_with_str("<?") && start.contains_str(tag))
}

/// Why a file of no known format is not taken for plain text.
fn doubt(head: &[u8], name: &str, extension: &str) -> Option<&'static str> {
    let is_language = Orthography::of(Some(extension)).language().is_some() && !NOT_TEXT.contains(&extension);
    let is_known = TEXT.contains(&extension)
        || is_language && extension.split(['-', '_']).next().is_some_and(|code| code.len() <= 3)
        || extension.starts_with(|first: char| first.is_ascii_digit() || first == ' ');
    let count = |is_counted: fn(&u8) -> bool| head.iter().filter(|byte| is_counted(byte)).count();
    let symbols = count(|byte| matches!(byte, b'{' | b'}' | b'<' | b'>' | b'=' | b'\\' | b'$'));
    let is_data = symbols > 4.max(head.len() / 50) || count(u8::is_ascii_digit) > head.len() / 2;
    if extension != "txt" && head.chunks(64).filter(|bytes| has_control(bytes)).count() > head.len() / 128 {
        Some("this is no text")
    } else if !is_known {
        Some("this is no text, HTML, Markdown, DOCX, ODT or subtitle file; call it .txt if it is plain text")
    } else {
        (is_data || name == "robots.txt").then_some(CODE)
    }
}
