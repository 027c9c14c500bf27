//! Telling files apart by their first bytes.

use bstr::ByteSlice;
use file_kind::MatcherType;

use super::xml::has_element;

/// What is said of text in a legacy encoding.
pub(crate) const NOT_UTF8: &str = "this is not UTF-8 text; save the file as UTF-8, or convert it with iconv";
pub(super) const CR_ALONE: &str = "lines end in CR alone; convert them to LF or CRLF";
pub(super) const MARKUP: &str = "this is an HTML or XML page, perhaps the error page of a failed download; \
    fetch the file again, or take the text out of its markup";

/// Names a file that is often passed by mistake, with the remedy.
pub(crate) fn mistaken_file(head: &[u8]) -> Option<&'static str> {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(16)].to_ascii_lowercase();
    let markup = ["<!doctype html", "<html>", "<html lang", "<html xmlns", "<head>", "<?xml "];
    Some(match head {
        _ if has_element(head, &["tmx "]) => "this is a TMX translation memory; give it as parallel text",
        _ if has_element(head, &["xliff "]) => {
            "this is XLIFF; convert it to TMX, and give that as parallel text"
        }
        _ if has_element(head, &["lift "]) => "this is a LIFT lexicon, which is not read; export it as CSV",
        _ if markup.iter().any(|tag| start.starts_with_str(tag)) => MARKUP,
        _ if head.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer; `git lfs pull` fetches the file itself"
        }
        _ if head.starts_with(b"%PDF-") => {
            "this is a PDF; take its text out first, for example with pdftotext"
        }
        _ if head.starts_with(b"{\\rtf") => "this is an RTF document; save it as plain text in UTF-8",
        [b'P', b'K', 3, 4, ..] => zipped_file(head),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "this is an old Word or Excel file; save a document as plain text in UTF-8, and a sheet as CSV"
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..]
        | [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..] => "this is compressed with bzip2, xz or zstd; unpack it, or use gzip",
        _ if head.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ")
            && head.contains(&0) =>
        {
            "this is a tar archive; unpack it"
        }
        _ if head.starts_with(&super::fasttext::MAGIC) => {
            "this is a fastText model, which holds vectors; give a text file"
        }
        _ if is_old_fasttext(head) => {
            "this looks like a fastText model from before 2017, with no magic number; use its .vec file"
        }
        [0x80, 2..=5, ..] => {
            "this is a Python pickle, such as a gensim model; export it with `save_word2vec_format`"
        }
        // Text can begin like many of these, but holds no NUL.
        _ if head.iter().take(64).any(|&byte| byte == 0) => match file_kind::get(head)?.matcher_type() {
            MatcherType::Archive => "this is an archive or a database; unpack it, or export its text",
            MatcherType::Image => "this is an image; a scan needs character recognition (OCR) to become text",
            MatcherType::Audio | MatcherType::Video => "this is a sound or video recording, not text",
            MatcherType::Book => EBOOK,
            _ => return None,
        },
        _ => return None,
    })
}

const EBOOK: &str = "this is an e-book; convert it to plain text first";

/// Office files are zip archives, which the names of their first members tell apart.
fn zipped_file(head: &[u8]) -> &'static str {
    let holds = |names: &[&str]| names.iter().any(|name| head.contains_str(name));
    if holds(&["word/document", "word/_rels", "opendocument.text"]) {
        "this is a word processor's document (.docx or .odt); save it as plain text in UTF-8"
    } else if holds(&["xl/workbook", "xl/worksheets", "xl/_rels", "opendocument.spreadsheet"]) {
        "this is a workbook (.xlsx or .ods); save the sheet as CSV"
    } else if holds(&["ppt/presentation", "ppt/slide", "ppt/_rels", "opendocument.presentation"]) {
        "this is a presentation (.pptx or .odp); save its text as plain text in UTF-8"
    } else if holds(&["epub+zip"]) {
        EBOOK
    } else {
        "this is a zip archive (as .npz files are); unpack it"
    }
}

/// Such models open with their settings as `i32`; the seventh is the loss and the eighth the model.
fn is_old_fasttext(head: &[u8]) -> bool {
    matches!(head.get(24..32), Some([1..=3, 0, 0, 0, 1..=3, 0, 0, 0])) && head[2..4] == [0, 0]
}

/// Whether `bytes` hold a control character that text does not.
pub(crate) fn has_control(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

/// The start of some input, quoted so that it is safe to print.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    let end = bytes.char_indices().nth(40).map_or(bytes.len(), |(start, ..)| start);
    crate::text::quoted(&bytes[..end]) + if end < bytes.len() { "..." } else { "" }
}
