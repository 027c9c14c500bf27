//! The running text of a web page, without its scripts, menus and other furniture.

use std::borrow::Cow;
use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{Encoding, ISO_2022_JP};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer, naive_next_state};

use super::page::{Gap, Page};
use crate::text::sentences::ends_with_stop;

/// Elements inside more than so many others count as part of those.
const MAX_DEPTH: usize = 256;
/// How far into a page its encoding may be declared.
const DECLARED_WITHIN: usize = 1 << 14;
/// Words in a class or an id that mark furniture.
const FURNITURE: &[&str] = &[
    "advert",
    "advertisement",
    "breadcrumb",
    "breadcrumbs",
    "catlinks",
    "consent",
    "cookie",
    "cookies",
    "copyright",
    "editsection",
    "footer",
    "menu",
    "menubar",
    "modal",
    "nav",
    "navbar",
    "navbox",
    "navigation",
    "pagination",
    "popup",
    "share",
    "sharing",
    "sidebar",
    "toc",
    "toolbar",
];

/// The page in the encoding that it declares. A page that was saved again as UTF-8 keeps its old declaration.
pub(super) fn decoded(bytes: &[u8]) -> Cow<'_, [u8]> {
    let head = bytes[..bytes.len().min(DECLARED_WITHIN)].to_ascii_lowercase();
    let named = |key: &'static str| {
        head.split_str("<").filter(|tag| tag.starts_with(b"meta") || tag.starts_with(b"?xml")).find_map(
            |tag| {
                let value = tag.split_once_str(key)?.1;
                Encoding::for_label(
                    value.split(|byte| b"=\"' ;/>?\r\n\t".contains(byte)).find(|word| !word.is_empty())?,
                )
            },
        )
    };
    match named("charset").or_else(|| named("encoding")).map(Encoding::output_encoding) {
        Some(encoding) if encoding == ISO_2022_JP || encoding != encoding_rs::UTF_8 && !bytes.is_utf8() => {
            encoding.decode_without_bom_handling(bytes).0.into_owned().into_bytes().into()
        }
        _ => bytes.into(),
    }
}

/// What an element does to the text in it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Effect {
    #[default]
    None,
    Hides,
    /// It is furniture by its name, unless it turns out to hold most of the page.
    Doubts,
    Links,
    /// Its text may be the number of a footnote.
    Raises,
    KeepsLines,
}

#[derive(Default)]
struct Element {
    name: Vec<u8>,
    effect: Effect,
    /// The length of the text when it was opened.
    start: usize,
}

#[derive(Default)]
struct Reader {
    page: Page,
    open: Vec<Element>,
    /// How many open elements have each effect.
    effects: [usize; 6],
    tag: Element,
    attribute: Vec<u8>,
    /// Where the open paragraph starts, and how many of its letters are outside links and inside them.
    start: usize,
    letters: [usize; 2],
    doubted: Vec<Range<usize>>,
}

pub(super) fn read(html: &[u8], page: &mut Page) {
    let mut reader = Reader::default();
    let handle = |event: CallbackEvent<'_>, _: Span<()>| reader.handle(event);
    let mut tokenizer = Tokenizer::new_with_emitter(html, CallbackEmitter::new(handle));
    while let Some(Ok(state)) = tokenizer.next() {
        tokenizer.set_state(state);
    }
    drop(tokenizer);
    reader.close_from(0);
    reader.end_paragraph(false);
    let Reader { page: Page { text, .. }, mut doubted, .. } = reader;
    doubted.retain(|range| 3 * range.len() < 2 * text.len());
    doubted.sort_by_key(|range| range.start);
    page.end_paragraph();
    let mut kept = 0;
    for range in doubted {
        page.text.extend_from_slice(&text[kept..range.start.max(kept)]);
        kept = kept.max(range.end);
    }
    page.text.extend_from_slice(&text[kept..]);
}

fn is_heading(name: &[u8]) -> bool {
    matches!(name, [b'h', b'1'..=b'6'])
}

fn is_block(name: &[u8]) -> bool {
    is_heading(name)
        || matches!(
            name,
            b"address"
                | b"article"
                | b"aside"
                | b"blockquote"
                | b"body"
                | b"caption"
                | b"center"
                | b"dd"
                | b"details"
                | b"dialog"
                | b"div"
                | b"dl"
                | b"dt"
                | b"fieldset"
                | b"figcaption"
                | b"figure"
                | b"footer"
                | b"form"
                | b"header"
                | b"hr"
                | b"legend"
                | b"li"
                | b"main"
                | b"menu"
                | b"nav"
                | b"ol"
                | b"p"
                | b"pre"
                | b"section"
                | b"summary"
                | b"table"
                | b"td"
                | b"th"
                | b"tr"
                | b"ul"
        )
}

fn is_void(name: &[u8]) -> bool {
    matches!(
        name,
        b"area"
            | b"base"
            | b"br"
            | b"col"
            | b"embed"
            | b"hr"
            | b"img"
            | b"input"
            | b"link"
            | b"meta"
            | b"param"
            | b"source"
            | b"track"
            | b"wbr"
    )
}

impl Reader {
    /// Returns the state in which the tokenizer must go on, after a tag such as `<script>`.
    fn handle(&mut self, event: CallbackEvent<'_>) -> Option<html5gum::State> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag = Element { name: name.to_vec(), effect: self.effect_of(name), start: 0 };
            }
            CallbackEvent::AttributeName { name } => {
                name.clone_into(&mut self.attribute);
                match name {
                    b"hidden" => self.tag.effect = Effect::Hides,
                    b"href" if self.tag.effect == Effect::None => self.tag.effect = Effect::Links,
                    _ => {}
                }
            }
            CallbackEvent::AttributeValue { value } => self.read_attribute(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = std::mem::take(&mut self.tag);
                let state = naive_next_state(&tag.name).filter(|_| !self_closing);
                self.open(tag, self_closing);
                return state;
            }
            CallbackEvent::EndTag { name } => match self.open.iter().rposition(|open| open.name == name) {
                Some(place) => self.close_from(place),
                None if is_block(name) => self.end_paragraph(false),
                None => {}
            },
            CallbackEvent::String { value } if !self.is_within(Effect::Hides) => self.add(value),
            _ => {}
        }
        None
    }

    fn is_within(&self, effect: Effect) -> bool {
        self.effects[effect as usize] > 0
    }

    fn effect_of(&self, name: &[u8]) -> Effect {
        match name {
            b"audio" | b"button" | b"canvas" | b"datalist" | b"dialog" | b"footer" | b"iframe" | b"math"
            | b"menu" | b"nav" | b"noembed" | b"noframes" | b"noscript" | b"object" | b"rp" | b"rt"
            | b"script" | b"select" | b"style" | b"svg" | b"template" | b"textarea" | b"title" | b"video"
            | b"xml" => Effect::Hides,
            b"code" if self.is_within(Effect::KeepsLines) => Effect::Hides,
            b"aside" => Effect::Doubts,
            b"pre" => Effect::KeepsLines,
            b"sup" => Effect::Raises,
            _ => Effect::None,
        }
    }

    fn read_attribute(&mut self, value: &[u8]) {
        let name = &self.tag.name[..];
        let is_furniture = || {
            let mut words = value.split(|byte| !byte.is_ascii_alphabetic());
            words.any(|word| FURNITURE.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes())))
        };
        let is_undisplayed = || value.to_ascii_lowercase().replace(" ", "").contains_str("display:none");
        let effect = match &self.attribute[..] {
            _ if self.tag.effect == Effect::Hides || matches!(name, b"html" | b"body" | b"main") => return,
            b"role" if matches!(value, b"navigation" | b"contentinfo" | b"search" | b"menu" | b"dialog") => {
                Effect::Hides
            }
            b"style" if is_undisplayed() => Effect::Doubts,
            // The id of a heading or a section is made of its title.
            b"id" if is_heading(name) || name == b"section" => return,
            b"class" | b"id" if name != b"article" && is_furniture() => Effect::Doubts,
            _ => return,
        };
        self.tag.effect = match name {
            _ if effect == Effect::Hides || is_block(name) => effect,
            // A part of a paragraph cannot be cut out later.
            b"span" | b"label" => Effect::Hides,
            _ => self.tag.effect,
        };
    }

    fn open(&mut self, mut tag: Element, is_closed: bool) {
        // End tags may be left out.
        let is_ended = |open: &Element| match &open.name[..] {
            b"p" => is_block(&tag.name),
            b"li" | b"a" | b"option" => open.name == tag.name,
            b"td" | b"th" => matches!(&tag.name[..], b"td" | b"th" | b"tr"),
            b"rt" | b"rp" => matches!(&tag.name[..], b"rt" | b"rp" | b"rb"),
            _ => false,
        };
        if self.open.last().is_some_and(is_ended) {
            self.close_from(self.open.len() - 1);
        }
        if tag.name == b"main" {
            // What is around it wraps the page, whatever its name says.
            for open in self.open.iter_mut().filter(|open| open.effect == Effect::Doubts) {
                self.effects[Effect::Doubts as usize] -= 1;
                self.effects[Effect::None as usize] += 1;
                open.effect = Effect::None;
            }
        }
        match &tag.name[..] {
            _ if self.is_within(Effect::Hides) => {}
            b"br" => self.page.part(Gap::Line),
            b"img" | b"input" | b"label" | b"button" => self.page.part(Gap::Space),
            name if is_block(name) => self.end_paragraph(false),
            _ => {}
        }
        // Depth must not bring a script to light.
        let has_room = self.open.len() < MAX_DEPTH + usize::from(tag.effect == Effect::Hides);
        if !is_closed && !is_void(&tag.name) && has_room {
            tag.start = self.page.text.len();
            self.effects[tag.effect as usize] += 1;
            self.open.push(tag);
        }
    }

    /// Closes the open elements from the one at `place` on.
    fn close_from(&mut self, place: usize) {
        for element in self.open.split_off(place).into_iter().rev() {
            if is_block(&element.name) && !self.is_within(Effect::Hides) {
                self.end_paragraph(is_heading(&element.name));
            }
            self.effects[element.effect as usize] -= 1;
            let inside = element.start..self.page.text.len();
            match element.effect {
                Effect::Doubts if !inside.is_empty() => self.doubted.push(inside),
                Effect::Raises if inside.start >= self.start && !inside.is_empty() => {
                    let raised = self.page.text[inside.clone()].trim_ascii_start();
                    if raised.starts_with(b"[") || !raised.chars().any(char::is_alphabetic) {
                        let had_space = raised.len() < inside.len();
                        self.page.text.truncate(inside.start);
                        self.page.part(if had_space { Gap::Space } else { Gap::None });
                    }
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, text: &[u8]) {
        let letters = text.iter().filter(|&&byte| byte.is_ascii_alphabetic() || byte >= 0xc3).count();
        self.letters[usize::from(self.is_within(Effect::Links))] += letters;
        if !self.is_within(Effect::KeepsLines) {
            return self.page.push(text);
        }
        for line in text.lines_with_terminator() {
            self.page.push(line);
            if line.ends_with(b"\n") && line.trim_ascii().is_empty() {
                self.page.part(Gap::Paragraph);
            }
        }
    }

    /// A paragraph that is nearly all links is a menu, unless it is a heading or a sentence.
    fn end_paragraph(&mut self, is_heading: bool) {
        let [plain, linked] = std::mem::take(&mut self.letters);
        if linked > 3 * plain && !is_heading && !ends_with_stop(&self.page.text[self.start..]) {
            self.page.text.truncate(self.start);
        }
        self.page.end_paragraph();
        self.start = self.page.text.len();
    }
}
