//! Telling files apart by their first bytes.

use bstr::ByteSlice;

/// Names a file that is often passed by mistake, with the remedy.
pub(crate) fn mistaken_file(head: &[u8]) -> Option<&'static str> {
    let start = head.trim_ascii_start();
    let start = start[..start.len().min(16)].to_ascii_lowercase();
    let markup = ["<!doctype html", "<html>", "<html lang", "<html xmlns", "<head>", "<?xml "];
    Some(match head {
        _ if markup.iter().any(|tag| start.starts_with_str(tag)) => {
            "this is an HTML or XML page, perhaps the error page of a failed download; fetch the file again"
        }
        _ if head.starts_with(b"version https://git-lfs") => {
            "this is a Git LFS pointer; `git lfs pull` fetches the file itself"
        }
        [b'P', b'K', 3, 4, ..] => {
            "this is a zip archive (as .npz, .xlsx and .ods files are); unpack it, or save the sheet as CSV"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "this is an Excel workbook; save the sheet as CSV",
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
        _ => return None,
    })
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
    format!("{:?}{}", bytes[..end].as_bstr(), if end < bytes.len() { "..." } else { "" })
}
