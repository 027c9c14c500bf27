//! Gettext's message catalogues.

use std::path::Path;

use bstr::ByteSlice;

use super::VisitNamed;
use crate::formats::Input;
use crate::formats::lines::Lines;
use crate::text::Orthography;
use crate::{Context, Error, Result};

#[derive(Default)]
struct Message {
    /// Each keyword with its string.
    fields: Vec<(Vec<u8>, Vec<u8>)>,
    is_fuzzy: bool,
}

impl Message {
    fn field(&self, keyword: &str) -> Option<&[u8]> {
        self.fields.iter().find(|(own, _)| own == keyword.as_bytes()).map(|(_, text)| &text[..])
    }

    fn is_complete(&self) -> bool {
        self.fields.last().is_some_and(|(keyword, _)| keyword.starts_with(b"msgstr"))
    }

    /// Hands on what is translated. The message with no source is the header, which names the language.
    fn finish(self, language: &mut Option<String>, visit: VisitNamed) -> Result<()> {
        if let (Some(b""), Some(header)) = (self.field("msgid"), self.field("msgstr")) {
            let tag = header.lines().find_map(|line| line.strip_prefix(b"Language:")).unwrap_or_default();
            // A locale's name, such as `sr_RS@latin`, becomes a language tag.
            let tag = tag.to_str_lossy().trim().split(['@', '.']).next().map(|tag| tag.replace('_', "-"));
            *language = tag.filter(|tag| Orthography::of(Some(tag)).language().is_some());
            return Ok(());
        }
        for (source, target) in [("msgid", "msgstr"), ("msgid", "msgstr[0]"), ("msgid_plural", "msgstr[1]")] {
            if let (Some(source), Some(target @ [_, ..]), false) =
                (self.field(source), self.field(target), self.is_fuzzy)
            {
                visit([&without_mnemonic(source), &without_mnemonic(target)], [None, language.as_deref()])?;
            }
        }
        Ok(())
    }
}

/// Hands on the messages that are translated and not fuzzy. The translations come first if theirs is the
/// source language that is asked for.
pub(super) fn read(
    path: &Path,
    input: Input,
    asked: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let code = |tag: Option<&str>| Orthography::of(tag).language();
    let (mut lines, wanted) = (Lines::new(path, input), asked.map(code));
    let visit = &mut |[original, translation]: [&[u8]; 2], [_, tag]: [Option<&str>; 2]| match code(tag) {
        own @ Some(_) if own == wanted[0] && own != wanted[1] => visit([translation, original], [tag, None]),
        Some(own) if wanted[1].is_some_and(|wanted| wanted != own) => {
            let wanted = asked[1].unwrap_or_default();
            Err(Error::format(
                path,
                None,
                format!(
                    "its header says that it translates into {own}, but the target language is {wanted}; leave it out, or correct the header"
                ),
            ))
        }
        _ => visit([original, translation], [None, tag]),
    };
    let (mut message, mut language) = (Message::default(), None);
    while let Some(line) = lines.next(context)?.map(<[u8]>::trim_ascii) {
        if message.is_complete()
            && !line.is_empty()
            && !line.starts_with(b"\"")
            && !line.starts_with(b"msgstr")
        {
            std::mem::take(&mut message).finish(&mut language, visit)?;
        }
        if line.is_empty() || line.starts_with(b"#") {
            message.is_fuzzy |= line.starts_with(b"#,") && line.contains_str("fuzzy");
            // The flags above an obsolete message are its own.
            message.is_fuzzy &= !line.starts_with(b"#~");
            continue;
        }
        let parts = line
            .split_once_str("\"")
            .and_then(|(keyword, rest)| Some((keyword.trim_ascii(), rest.strip_suffix(b"\"")?)));
        match (parts, message.fields.last_mut()) {
            (Some((b"", more)), Some((_, text))) => text.extend(unescaped(more)),
            (Some((keyword, text)), _) if keyword.starts_with(b"msg") => {
                message.fields.push((keyword.into(), unescaped(text)))
            }
            _ => {
                return Err(
                    lines.error("expected msgid, msgstr or a quoted string; check the catalogue with msgfmt")
                );
            }
        }
    }
    message.finish(&mut language, visit)?;
    lines.finish().map(drop)
}

fn unescaped(text: &[u8]) -> Vec<u8> {
    let (mut bytes, mut plain) = (text.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        plain.push(match (byte, (byte == b'\\').then(|| bytes.next()).flatten()) {
            (_, Some(b'n')) => b'\n',
            (_, Some(b't' | b'r' | b'f' | b'v' | b'a' | b'b')) => b' ',
            (_, Some(escaped)) | (escaped, None) => escaped,
        });
    }
    plain
}

/// A label marks its keyboard shortcut inside a word, as in `E_xit` and `E&xit`.
fn without_mnemonic(text: &[u8]) -> Vec<u8> {
    let mut marks = (0..text.len()).filter(|&at| b"_&".contains(&text[at]));
    match (marks.next(), marks.next()) {
        (Some(at), None)
            if text[at + 1..].chars().next().is_some_and(char::is_alphabetic)
                && !text[at..].contains(&b';') =>
        {
            [&text[..at], &text[at + 1..]].concat()
        }
        _ => text.into(),
    }
}
