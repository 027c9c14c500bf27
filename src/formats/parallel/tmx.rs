//! Translation memories in TMX 1.1 to 1.4.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};

use super::VisitNamed;
use crate::formats::Input;
use crate::text::Orthography;
use crate::{Context, Error, Result};

/// Elements whose content is the formatting of the original document.
const CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];

/// The two languages to read, as far as they are known yet.
struct Languages {
    asked: [Option<String>; 2],
    /// That of the header.
    original: Option<String>,
    seen: Vec<String>,
}

/// Whether a tag names the language that is asked for: `en` and `EN-GB` take each other, but `en-US` takes only `en`.
fn is_named(asked: &str, tag: &str) -> bool {
    let language = |tag: &str| Orthography::of(Some(tag)).language();
    let is_general = [asked, tag].iter().any(|tag| !tag.contains(['-', '_']));
    is_same(asked, tag) || is_general && language(asked).is_some() && language(asked) == language(tag)
}

fn is_same(asked: &str, tag: &str) -> bool {
    asked.replace('_', "-").eq_ignore_ascii_case(&tag.replace('_', "-"))
}

impl Languages {
    /// The tags of the source and of the target, or an explanation if that is ambiguous.
    fn choose(&self) -> Result<[Option<&str>; 2], String> {
        let is_asked = |tag: &str| self.asked.iter().flatten().any(|asked| is_named(asked, tag));
        let mut free: Vec<&str> = self.seen.iter().map(String::as_str).filter(|tag| !is_asked(tag)).collect();
        free.sort_by_key(|tag| !self.original.as_ref().is_some_and(|original| is_named(original, tag)));
        let open = self.asked.iter().filter(|asked| asked.is_none()).count();
        let has_original = self.asked[0].is_none()
            && self.asked[1].is_some()
            && free
                .first()
                .is_some_and(|tag| self.original.as_ref().is_some_and(|original| is_named(original, tag)));
        if open > 0 && free.len() > open && !has_original {
            return Err(self.advice());
        }
        let mut free = free.into_iter();
        Ok(self.asked.each_ref().map(|asked| asked.as_deref().or_else(|| free.next())))
    }

    fn advice(&self) -> String {
        format!(
            "its languages are {}; name two of them as the source and the target language",
            self.seen.join(", ")
        )
    }
}

pub(super) fn read(
    path: &Path,
    input: Input,
    asked: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let (meter, mut reader) = (input.meter(), quick_xml::Reader::from_reader(input));
    let mut languages =
        Languages { asked: asked.map(|tag| tag.map(String::from)), original: None, seen: Vec::new() };
    let refuse = |message: String| Error::format(path, None, message);
    // The language and the text of each variant of the unit that is open.
    let (mut variants, mut buffer) = (Vec::<(String, String)>::new(), Vec::new());
    let (mut is_in_segment, mut codes, mut units, mut pairs) = (false, 0usize, 0, 0);
    loop {
        buffer.clear();
        let damaged = move |cause: &dyn std::fmt::Display| {
            refuse(format!(
                "the XML is damaged after {units} translation units ({cause}); export it again, in UTF-8 or UTF-16"
            ))
        };
        let mut text = String::new();
        match reader.read_event_into(&mut buffer).map_err(|error| damaged(&error))? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "header" => {
                languages.original = attribute(&tag, "srclang")
            }
            // A placeholder may be all that parts two words, as a line break does.
            Event::Empty(tag) if tag.local_name().as_ref() == "ph" => text.push(' '),
            Event::Start(tag) => match tag.local_name().as_ref() {
                "tuv" => variants.push((
                    attribute(&tag, "xml:lang").or_else(|| attribute(&tag, "lang")).unwrap_or_default(),
                    String::new(),
                )),
                "seg" => is_in_segment = true,
                name => codes += usize::from(CODES.contains(&name)),
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "tmx" => break,
                "seg" => is_in_segment = false,
                "tu" => {
                    for (tag, _) in &variants {
                        if !languages.seen.iter().any(|seen| is_named(seen, tag)) {
                            languages.seen.push(tag.clone());
                        }
                    }
                    let find = |asked: Option<&str>| {
                        let asked = asked?;
                        let named = variants.iter().filter(|(tag, _)| is_named(asked, tag));
                        named.min_by_key(|(tag, _)| !is_same(asked, tag))
                    };
                    let tags = languages.choose().map_err(refuse)?;
                    if let [Some(source), Some(target)] = tags.map(find)
                        && source.0 != target.0
                    {
                        visit([source.1.as_bytes(), target.1.as_bytes()], tags)?;
                        pairs += 1;
                    }
                    variants.clear();
                    units += 1;
                    meter.report("reading", context)?;
                }
                name => {
                    codes = codes.saturating_sub(usize::from(CODES.contains(&name)));
                    text.extend((name == "ph").then_some(' '));
                }
            },
            Event::Text(content) => text = content.xml10_content().into(),
            Event::CData(content) => text = content.xml10_content().into(),
            Event::GeneralRef(reference) => {
                match reference.resolve_char_ref().map_err(|error| damaged(&error))? {
                    Some(character) => text.push(character),
                    None => text.push_str(
                        quick_xml::escape::resolve_predefined_entity(&reference.xml10_content())
                            .unwrap_or(" "),
                    ),
                }
            }
            Event::Eof => return Err(damaged(&"it is cut off")),
            _ => {}
        }
        if let Some((_, segment)) = variants.last_mut().filter(|_| is_in_segment && codes == 0) {
            segment.push_str(&text);
            if segment.len() > crate::formats::MAX_LINE_LENGTH {
                return Err(damaged(&"a segment is longer than any sentence"));
            }
        }
    }
    if pairs == 0 && units > 0 {
        return Err(refuse(format!("no unit has both languages: {}", languages.advice())));
    }
    Ok(())
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(
        tag.try_get_attribute(name)
            .ok()??
            .normalized_value(quick_xml::XmlVersion::Implicit1_0)
            .ok()?
            .into_owned(),
    )
}
