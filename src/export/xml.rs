//! Glossaries and translation memories: TBX-Basic of 2008 and 2019 (ISO 30042), and TMX 1.4.

use std::path::Path;

use bstr::{BStr, ByteSlice};
use icu_locale_core::Locale;

use super::{Document, ExportFormat, Selection};
use crate::error::ensure;
use crate::model::selection::count_pairs;
use crate::{Alignment, Context, Error, Result};

/// Tools tell the two sides apart by their tags, so even undetermined ones must differ.
const UNDETERMINED: [&str; 2] = ["und-x-source", "und-x-target"];

/// XML has no way to write most control characters, or bytes that are not text.
fn fits(word: &BStr) -> bool {
    let is_allowed = |letter: char| letter >= ' ' && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    word.to_str().is_ok_and(|text| text.chars().all(is_allowed))
}

/// A tag as BCP 47 writes it: `pt_br` is `pt-BR`.
pub(super) fn language_tag(tag: &str) -> Result<String> {
    let parsed = tag.replace('_', "-").parse::<Locale>().map(|locale| locale.to_string());
    parsed.map_err(|_| Error::Invalid(format!("\"{tag}\" is not a language tag such as en, si or pt-BR")))
}

/// The tags of the languages translated from and into: those given, or else the model's.
pub(super) fn languages(
    alignment: &Alignment,
    selection: &Selection,
    given: &[Option<String>; 2],
    context: &Context,
) -> Result<[String; 2]> {
    let sides = [selection.from, selection.from.other()];
    let own = sides.map(|side| language_tag(alignment.space(side).language()?).ok());
    let tags = [0, 1]
        .map(|side| given[side].as_deref().and_then(|tag| language_tag(tag).ok()).or(own[side].clone()));
    ensure!(
        (0..2).all(|side| tags[side] == own[side] || own[1 - side].is_none() || tags[side] != own[1 - side]),
        "the languages are the wrong way round for this model; name the one that is translated from as the source"
    );
    if tags.contains(&None) {
        context
            .note("a language has no tag, and most tools need both; name the source and the target language");
    }
    Ok([0, 1].map(|side| tags[side].clone().unwrap_or_else(|| UNDETERMINED[side].into())))
}

/// TBX has a concept for each source word, with its translations as synonyms. TMX has a unit for each pair.
pub(super) fn write(
    alignment: &Alignment,
    selection: &Selection,
    format: ExportFormat,
    [from, to]: &[String; 2],
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let chosen = selection.choose(alignment, fits, context)?;
    let about = format!("Induced by palama; verdict: {}.", alignment.verdict().rating);
    let description = format!("<fileDesc><sourceDesc><p>{about}</p></sourceDesc></fileDesc>");
    let (opening, closing) = match format {
        ExportFormat::Tmx => (
            format!(
                r#"<tmx version="1.4">
  <header creationtool="palama" creationtoolversion="{}" segtype="phrase" o-tmf="palama"
    adminlang="en" srclang="{from}" datatype="plaintext"><note>{about}</note></header>
  <body>"#,
                env!("CARGO_PKG_VERSION")
            ),
            "  </body>\n</tmx>\n",
        ),
        ExportFormat::Tbx2019 => (
            format!(
                r#"<tbx type="TBX-Basic" style="dca" xml:lang="{from}" xmlns="urn:iso:std:iso:30042:ed-2">
  <tbxHeader>{description}</tbxHeader>
  <text><body>"#
            ),
            "  </body></text>\n</tbx>\n",
        ),
        _ => (
            format!(
                r#"<martif type="TBX-Basic" xml:lang="{from}">
  <martifHeader>{description}</martifHeader>
  <text><body>"#
            ),
            "  </body></text>\n</martif>\n",
        ),
    };
    let [concept, language, term] = match format {
        ExportFormat::Tbx2019 => ["conceptEntry", "langSec", "termSec"],
        _ => ["termEntry", "langSet", "tig"],
    };
    let word = |side: usize, row: usize| {
        quick_xml::escape::escape(chosen.words[side].get(row).unwrap_or_default().to_str_lossy())
    };
    let fill = |row: usize, out: &mut Vec<u8>| {
        if chosen.lists[row].is_empty() {
            return;
        }
        let source = word(0, row);
        let translations = chosen.lists[row].iter().map(|found| {
            let target = word(1, found.row as usize);
            let note = match found.score {
                1.0.. => "<note>known pair</note>".into(),
                score => format!("<note>confidence {score:.4}</note>"),
            };
            match format {
                ExportFormat::Tmx => format!(
                    r#"    <tu>{note}
      <tuv xml:lang="{from}"><seg>{source}</seg></tuv>
      <tuv xml:lang="{to}"><seg>{target}</seg></tuv>
    </tu>
"#
                ),
                _ => format!("        <{term}><term>{target}</term>{note}</{term}>\n"),
            }
        });
        let mut text: String = translations.collect();
        if format != ExportFormat::Tmx {
            text = format!(
                r#"    <{concept} id="c{row}">
      <{language} xml:lang="{from}"><{term}><term>{source}</term></{term}></{language}>
      <{language} xml:lang="{to}">
{text}      </{language}>
    </{concept}>
"#
            );
        }
        out.extend(text.bytes());
    };
    let opening = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{opening}\n");
    Document { frame: [opening.as_bytes(), closing.as_bytes()], count: chosen.lists.len(), fill }
        .save(path, context)?;
    Ok(count_pairs(&chosen.lists))
}
