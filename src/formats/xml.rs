//! XML files that are long lists of small records, and text that is safe to put into one.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use bstr::ByteSlice;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesRef, BytesStart, Event};

use super::input::{Input, Meter};
use crate::{Context, Error, Result};

/// The most bytes of one record, and the most elements that may lie inside each other.
const MAX_RECORD: u64 = 8 << 20;
const MAX_DEPTH: usize = 64;

/// An element with all that it holds. Names have no prefix.
pub(super) struct Element {
    pub name: String,
    pub line: u64,
    attributes: Vec<(String, String)>,
    pub content: Vec<Node>,
}

pub(super) enum Node {
    Text(String),
    Element(Element),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.content
            .iter()
            .filter_map(|node| if let Node::Element(child) = node { Some(child) } else { None })
    }

    /// The outermost elements inside this one that have one of the `names`.
    pub fn find(&self, names: &[&str]) -> Vec<&Self> {
        self.children()
            .flat_map(|child| if names.contains(&&*child.name) { vec![child] } else { child.find(names) })
            .collect()
    }

    /// All its text. An inner element counts as what `stand_in` gives for it, if anything.
    pub fn text_with<'t>(&'t self, stand_in: fn(&Self) -> Option<&'static str>) -> String {
        let text = |node: &'t Node| match node {
            Node::Text(text) => Cow::from(text),
            Node::Element(child) => {
                stand_in(child).map_or_else(|| child.text_with(stand_in).into(), Cow::from)
            }
        };
        self.content.iter().map(text).collect()
    }

    pub fn text(&self) -> String {
        self.text_with(|_| None)
    }
}

/// Reads a file one record at a time. It expands no entity of the file's own, and opens no other file.
pub(super) struct Records<'p> {
    path: &'p Path,
    reader: quick_xml::Reader<Input>,
    meter: Meter,
    buffer: Vec<u8>,
    line: u64,
    depth: usize,
}

enum Step {
    Open(Element),
    Text(String),
    Close,
}

impl<'p> Records<'p> {
    /// The reader, and the root without its content.
    pub fn open(path: &'p Path, input: Input) -> Result<(Self, Element)> {
        let (meter, mut reader) = (input.meter(), quick_xml::Reader::from_reader(input));
        reader.config_mut().expand_empty_elements = true;
        let mut records = Self { path, reader, meter, buffer: Vec::new(), line: 1, depth: 0 };
        loop {
            if let Step::Open(root) = records.step()? {
                return Ok((records, root));
            }
        }
    }

    /// The next element that has one of the `names`.
    pub fn next(&mut self, names: &[&str], context: &Context) -> Result<Option<Element>> {
        self.meter.report("reading", context)?;
        while self.depth > 0 {
            if let Step::Open(element) = self.step()?
                && names.contains(&&*element.name)
            {
                return self.fill(element, self.reader.buffer_position() + MAX_RECORD).map(Some);
            }
        }
        Ok(None)
    }

    fn fill(&mut self, mut element: Element, limit: u64) -> Result<Element> {
        loop {
            let step = self.step()?;
            if self.reader.buffer_position() > limit {
                let message = format!("a <{}> is longer than {MAX_RECORD} bytes", element.name);
                return Err(Error::format(self.path, Some(element.line), message));
            }
            element.content.push(match step {
                Step::Open(child) => Node::Element(self.fill(child, limit)?),
                Step::Text(text) => Node::Text(text),
                Step::Close => return Ok(element),
            });
        }
    }

    fn step(&mut self) -> Result<Step> {
        let (path, line) = (self.path, self.line);
        let refuse = |message: String| Error::format(path, Some(line), message);
        let damaged = |cause: &dyn Display| {
            refuse(format!("the XML is not well formed ({cause}); export it again, in UTF-8 or UTF-16"))
        };
        self.buffer.clear();
        let step = match self.reader.read_event_into(&mut self.buffer).map_err(|error| damaged(&error))? {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(refuse(format!("elements lie more than {MAX_DEPTH} deep")));
            }
            Event::Start(tag) => {
                self.depth += 1;
                Step::Open(opened(&tag, line).map_err(|error| damaged(&error))?)
            }
            Event::End(_) => {
                self.depth -= 1;
                Step::Close
            }
            Event::Text(text) => Step::Text(text.xml10_content().into()),
            Event::CData(text) => Step::Text(text.xml10_content().into()),
            // A few entities can stand for gigabytes of text, or for another file.
            Event::GeneralRef(reference) => Step::Text(resolved(&reference).ok_or_else(|| {
                refuse("XML entities are not read; expand them with `xmllint --noent --dropdtd`".into())
            })?),
            Event::Eof => return Err(damaged(&"it is cut off")),
            _ => Step::Text(String::new()),
        };
        self.line += memchr::memchr_iter(b'\n', &self.buffer).count() as u64;
        Ok(step)
    }
}

fn opened(tag: &BytesStart, line: u64) -> quick_xml::Result<Element> {
    let mut attributes = Vec::new();
    // The search for repeated attributes takes quadratic time.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        attributes.push((attribute.key.local_name().as_ref().to_owned(), value.into_owned()));
    }
    Ok(Element { name: tag.local_name().as_ref().to_owned(), line, attributes, content: Vec::new() })
}

fn resolved(reference: &BytesRef) -> Option<String> {
    match (reference.resolve_char_ref().ok()?, &*reference.xml10_content()) {
        (Some(character), _) => Some(character.into()),
        (None, "nbsp") => Some(" ".into()),
        (None, name) => quick_xml::escape::resolve_predefined_entity(name).map(String::from),
    }
}

/// Whether text starts as XML and has one of these elements.
pub(super) fn has_element(head: &[u8], names: &[&str]) -> bool {
    head.trim_ascii_start().starts_with(b"<")
        && names.iter().any(|name| head.contains_str(format!("<{name}")))
}

/// XML has no way to write most control characters, and its readers change tabs and line breaks.
pub(crate) fn is_writable(letter: char) -> bool {
    letter >= ' ' && !matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// Text for an element or an attribute, with a space for each character that is not [writable](is_writable).
pub(crate) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|letter| !is_writable(letter), " ")).into_owned()
}
