//! Putting paragraphs together from the pieces of text that markup leaves.

use bstr::ByteSlice;

use crate::text::segments::is_wide;
use crate::text::sentences::{ends_with_stop, starts_small};

/// What parts two pieces of text, from the weakest to the strongest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// The end of a line in the file, which Chinese and Japanese do not read as a space.
    Wrap,
    Space,
    /// A line break that the reader sees. It ends the paragraph unless the sentence clearly goes on.
    Line,
    Paragraph,
}

/// Text with a paragraph a line, and single spaces.
#[derive(Default)]
pub(super) struct Page {
    pub text: Vec<u8>,
    gap: Gap,
}

impl Page {
    pub fn part(&mut self, gap: Gap) {
        self.gap = if (self.gap, gap) == (Gap::Line, Gap::Line) { Gap::Paragraph } else { self.gap.max(gap) };
    }

    pub fn push(&mut self, text: &[u8]) {
        for piece in text.split_inclusive(u8::is_ascii_whitespace) {
            let word = piece.trim_ascii_end();
            if !word.is_empty() {
                self.close_gap(word);
                self.text.extend_from_slice(word);
            }
            match piece[word.len()..] {
                [] => {}
                [b'\n' | b'\r'] => self.part(Gap::Wrap),
                // The indentation of the next line.
                _ if self.gap == Gap::Wrap => {}
                _ => self.part(Gap::Space),
            }
        }
    }

    fn close_gap(&mut self, next: &[u8]) {
        match std::mem::take(&mut self.gap) {
            _ if self.text.last().is_none_or(|&last| last == b'\n') => {}
            Gap::None => {}
            Gap::Wrap if needs_no_space(&self.text, next) => {}
            Gap::Wrap | Gap::Space => self.text.push(b' '),
            Gap::Line if starts_small(next) && !ends_with_stop(&self.text) => self.text.push(b' '),
            Gap::Line | Gap::Paragraph => self.text.push(b'\n'),
        }
    }

    /// Ends the paragraph at once, so that the next one starts at the length of the text.
    pub fn end_paragraph(&mut self) {
        self.gap = Gap::Paragraph;
        self.close_gap(b"");
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.end_paragraph();
        self.text
    }
}

/// Whether two lines of Chinese or Japanese meet.
pub(super) fn needs_no_space(line: &[u8], next: &[u8]) -> bool {
    line.chars().next_back().is_some_and(is_wide) && next.chars().next().is_some_and(is_wide)
}
