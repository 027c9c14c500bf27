//! TBX-Basic, in its 2019 form (ISO 30042:2019).

use std::path::Path;

use bstr::{BStr, ByteSlice};

use super::{Document, Selection};
use crate::model::selection::count_pairs;
use crate::{Alignment, Context, Result, Space};

const CLOSING: &str = "    </body>\n  </text>\n</tbx>\n";

/// XML has no way to write most control characters, or bytes that are not text.
fn fits(word: &BStr) -> bool {
    let is_allowed = |letter: char| letter >= ' ' && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    word.to_str().is_ok_and(|text| text.chars().all(is_allowed))
}

fn escape(text: &BStr) -> String {
    text.to_str_lossy().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn language(space: &Space) -> String {
    escape(space.language().map(BStr::new).filter(|tag| !tag.is_empty() && fits(tag)).unwrap_or("und".into()))
}

/// One concept for each source word, with its translations as synonyms.
pub(super) fn write(
    alignment: &Alignment,
    selection: &Selection,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let lists = selection.lists(alignment, fits, context)?;
    let translator = alignment.translator(selection.from);
    let [from, to] = [translator.from(), translator.to()].map(language);
    let opening = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="urn:iso:std:iso:30042:ed-2">
  <tbxHeader>
    <fileDesc>
      <sourceDesc><p>Induced from word vectors by palama; verdict: {}.</p></sourceDesc>
    </fileDesc>
  </tbxHeader>
  <text>
    <body>
"#,
        alignment.verdict().rating
    );
    let term = |space: &Space, row: usize| escape(space.words().get(row).unwrap_or_default());
    let fill = |row: usize, out: &mut Vec<u8>| {
        if lists[row].is_empty() {
            return;
        }
        let source = term(translator.from(), row);
        let mut entry = format!(
            r#"      <conceptEntry id="c{row}">
        <langSec xml:lang="{from}"><termSec><term>{source}</term></termSec></langSec>
        <langSec xml:lang="{to}">
"#
        );
        for found in &lists[row] {
            let (target, score) = (term(translator.to(), found.row as usize), found.score);
            entry += &format!(
                "          <termSec><term>{target}</term><note>confidence {score:.4}</note></termSec>\n"
            );
        }
        out.extend(entry.bytes().chain(*b"        </langSec>\n      </conceptEntry>\n"));
    };
    Document { frame: [opening.as_bytes(), CLOSING.as_bytes()], count: lists.len(), fill }
        .save(path, context)?;
    Ok(count_pairs(&lists))
}
