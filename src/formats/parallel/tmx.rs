//! Translation memories: reading TMX 1.1 to 1.4, and writing 1.4.

use std::path::Path;

use bstr::ByteSlice;

use super::VisitNamed;
use crate::formats::languages::{Languages, language_tag, written_tags};
use crate::formats::xml::{Element, Records, escaped};
use crate::formats::{Input, MAX_LINE_LENGTH};
use crate::{Context, Error, Result};

/// What stands for an element whose content is the formatting of the original document.
fn code(element: &Element) -> Option<&'static str> {
    match &*element.name {
        // A placeholder may be all that parts two words, as a line break does.
        "ph" => Some(" "),
        "bpt" | "ept" | "it" | "ut" => Some(""),
        _ => None,
    }
}

pub(super) fn read(
    path: &Path,
    input: Input,
    asked: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let (mut records, mut languages) = (Records::open(path, input)?.0, Languages::new(asked));
    let (mut units, mut pairs) = (0, 0);
    while let Some(unit) = records.next(&["header", "tu"], context)? {
        if unit.name == "header" {
            languages.original = unit.attribute("srclang").map(String::from);
            continue;
        }
        units += 1;
        let refuse = |message: String| Error::format(path, Some(unit.line), message);
        let variants: Vec<&Element> = unit.children().filter(|child| child.name == "tuv").collect();
        let tags: Vec<&str> =
            variants.iter().map(|variant| variant.attribute("lang").unwrap_or("")).collect();
        let Some(places) = languages.places(&tags).map_err(refuse)? else { continue };
        let texts = places.map(|place| {
            let segment = variants[place].children().find(|child| child.name == "seg");
            segment.map(|segment| segment.text_with(code)).unwrap_or_default()
        });
        if texts.iter().any(|text| text.len() > MAX_LINE_LENGTH) {
            return Err(refuse("a segment is longer than any sentence".into()));
        }
        visit(texts.each_ref().map(String::as_bytes), languages.chosen().map_err(refuse)?)?;
        pairs += 1;
    }
    if pairs == 0 && units > 0 {
        return Err(Error::format(path, None, format!("no unit has both languages: {}", languages.advice())));
    }
    Ok(())
}

/// The text of a TMX translation memory that is being built.
pub struct Memory {
    tags: [String; 2],
    text: String,
}

impl Memory {
    /// Whether a name ends in `.tmx` or `.tmx.gz`.
    pub fn is_named(path: impl AsRef<Path>) -> bool {
        super::is_named(path.as_ref(), "tmx")
    }

    /// An empty memory between two languages. The context is told if one has no tag.
    pub fn of_sentences(languages: [Option<&str>; 2], context: &Context) -> Result<Self> {
        languages.iter().flatten().try_for_each(|tag| language_tag(tag).map(drop))?;
        Ok(Self::new(written_tags(languages, context), "sentence", "Made by palama."))
    }

    pub(crate) fn new(tags: [String; 2], segments: &str, about: &str) -> Self {
        let text = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="palama" creationtoolversion="{}" segtype="{segments}" o-tmf="palama"
    adminlang="en" srclang="{}" datatype="plaintext"><note>{about}</note></header>
  <body>
"#,
            env!("CARGO_PKG_VERSION"),
            tags[0]
        );
        Self { tags, text }
    }

    /// Adds a unit with some notes. A control character becomes a space.
    pub fn push(&mut self, texts: [&[u8]; 2], notes: &[&str]) {
        self.text += "    <tu>";
        self.text.extend(notes.iter().map(|note| format!("<note>{}</note>", escaped(note))));
        for (tag, text) in self.tags.iter().zip(texts) {
            let text = escaped(&text.to_str_lossy());
            self.text += &format!("\n      <tuv xml:lang=\"{tag}\"><seg>{text}</seg></tuv>");
        }
        self.text += "\n    </tu>\n";
    }

    /// The whole file.
    pub fn into_bytes(self) -> Vec<u8> {
        (self.text + "  </body>\n</tmx>\n").into()
    }
}
