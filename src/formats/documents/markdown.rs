//! The prose of a Markdown file, without its code, images, addresses and front matter.

use bstr::ByteSlice;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::page::{Gap, Page};

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS)
    .union(Options::ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS);

pub(super) fn read(bytes: &[u8], page: &mut Page) {
    // The parser misses front matter whose lines end in CR alone.
    let text = bytes.to_str_lossy().replace("\r\n", "\n").replace('\r', "\n");
    let (mut hidden, mut html) = (0, String::new());
    for event in Parser::new_ext(&text, EXTENSIONS) {
        match event {
            Event::Start(_) if hidden > 0 => hidden += 1,
            Event::End(_) if hidden > 0 => hidden -= 1,
            _ if hidden > 0 => {}
            Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)) => {
                page.part(Gap::Paragraph);
                hidden = 1;
            }
            Event::Start(
                Tag::Image { .. } | Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. },
            ) => {
                hidden = 1;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) => {}
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => {}
            Event::End(TagEnd::HtmlBlock) => super::html::read(std::mem::take(&mut html).as_bytes(), page),
            Event::Start(_) | Event::End(_) | Event::Rule => page.part(Gap::Paragraph),
            Event::Text(text) | Event::Code(text) => page.push(text.as_bytes()),
            Event::Html(line) => html.push_str(&line),
            Event::SoftBreak => page.part(Gap::Wrap),
            Event::HardBreak => page.part(Gap::Line),
            Event::InlineHtml(tag) if tag.starts_with("<br") => page.part(Gap::Line),
            _ => {}
        }
    }
    if !bytes.is_utf8() {
        // The parser takes only UTF-8, but the caller must still see that this was none.
        page.text = page.text.replace("\u{fffd}", b"\xff");
    }
}
