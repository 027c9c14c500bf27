//! Plain text, whose lines are paragraphs unless they were broken to fit a width.

use std::io;
use std::ops::Range;

use bstr::ByteSlice;

use super::page::needs_no_space;
use crate::formats::Input;
use crate::text::sentences::{ends_with_stop, starts_small};

/// Text is wrapped at no fewer bytes than the first, and no more characters than the second.
const WIDTHS: (usize, usize) = (36, 200);
/// The lines of a block that are asked whether it is wrapped.
const SAMPLE: usize = 1000;
/// How many lines from a block's end a paragraph's end is looked for.
const LONGEST_PARAGRAPH: usize = 100;

/// The text in blocks that end with a paragraph if they can, each with whether it is the last.
pub(crate) fn blocks(input: Input) -> impl Iterator<Item = (io::Result<Vec<u8>>, bool)> + Send {
    let (mut blocks, mut rest) = (input.blocks().peekable(), Vec::new());
    std::iter::from_fn(move || {
        let (block, is_last) = (blocks.next()?, blocks.peek().is_none());
        let block = block.map(|block| {
            let mut block = if rest.is_empty() { block } else { [&rest[..], &block].concat() };
            rest = block.split_off(block.len() - if is_last { 0 } else { open_length(&block) });
            block
        });
        Some((block, is_last))
    })
}

/// The bytes at the end of a block that may be the start of a wrapped paragraph.
fn open_length(block: &[u8]) -> usize {
    let is_narrow = |line: &&[u8]| line.len() <= 4 * WIDTHS.1;
    let lines = || block.lines_with_terminator().rev().take(LONGEST_PARAGRAPH).take_while(is_narrow);
    let open =
        lines().position(|line| line.trim_ascii().is_empty()).or_else(|| lines().position(ends_with_stop));
    lines().take(open.unwrap_or(0)).map(<[u8]>::len).sum()
}

/// The text with a paragraph a line, and whether it is prose: wrapped, or with blank lines between its paragraphs.
pub(crate) fn unwrapped(mut text: Vec<u8>) -> (Vec<u8>, bool) {
    // A carriage return ends a line even alone.
    let mut place = 0;
    while let Some(found) = text[place..].find_byte(b'\r') {
        place += found + 1;
        if text.get(place) != Some(&b'\n') {
            text[place - 1] = b'\n';
        }
    }
    let sample: Vec<&[u8]> = text.trim_ascii().lines().take(SAMPLE).map(<[u8]>::trim_ascii_end).collect();
    let Some(full) = full_length(&sample) else {
        let is_prose = 3 * sample.iter().filter(|line| line.is_empty()).count() >= sample.len();
        return (text, is_prose);
    };
    let mut joined = Vec::with_capacity(text.len() + 1);
    let mut lines = text.lines().map(<[u8]>::trim_ascii_end).peekable();
    while let Some(line) = lines.next() {
        joined.extend_from_slice(line.trim_ascii_start());
        match lines.peek().filter(|next| goes_on(line, next, &full)).map(|next| next.trim_ascii_start()) {
            None => joined.push(b'\n'),
            Some(next) if needs_no_space(line, next) || is_hyphenated(line) => {}
            Some(_) => joined.push(b' '),
        }
    }
    (joined, true)
}

fn characters(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

/// The length that `line` would have with the first word of `next`.
fn reach(line: &[u8], next: &[u8]) -> usize {
    let next = next.trim_ascii_start();
    let word = if needs_no_space(line, next) { &[][..] } else { next.split_str(" ").next().unwrap_or(next) };
    characters(line) + 1 + characters(word)
}

/// The [reach] of a line that was broken for lack of room, if the lines were wrapped.
///
/// Wrapped lines stop in the middle of a sentence, and only where they are full. Verses and headlines
/// stop anywhere, and the lines of a cleaned corpus have no sentences to stop in.
fn full_length(lines: &[&[u8]]) -> Option<Range<usize>> {
    let written = || lines.iter().filter(|line| !line.is_empty());
    let mut lengths: Vec<(usize, usize)> = written().map(|line| (characters(line), line.len())).collect();
    let rank = lengths.len().checked_sub(1)? * 9;
    let (width, bytes) = *lengths.select_nth_unstable(rank.div_ceil(10)).1;
    if bytes < WIDTHS.0 || width > WIDTHS.1 {
        return None;
    }
    let [mut joints, mut open, mut full, mut brimming, mut capitals] = [0; 5];
    for pair in lines.windows(2).filter(|pair| pair.iter().all(|line| !line.is_empty())) {
        joints += 1;
        if !ends_with_stop(pair[0]) && !is_rule(pair[0]) && !is_rule(pair[1]) {
            open += 1;
            // Some programs leave the margin ragged.
            let reach = reach(pair[0], pair[1]);
            if (5 * width / 6..3 * width).contains(&reach) {
                full += 1;
                brimming += usize::from(reach >= width);
                capitals +=
                    usize::from(pair[1].trim_ascii_start().chars().next().is_some_and(char::is_uppercase));
            }
        }
    }
    let has_stop = |line: &[u8]| line.split_inclusive(|&byte| byte == b' ').any(ends_with_stop);
    let ends =
        lines.iter().filter(|line| line.is_empty() || has_stop(line) || line.contains_str("。")).count();
    let is_wrapped = full > 0 && 3 * full >= joints && 3 * full >= 2 * open && 3 * capitals <= 2 * full;
    // Without blank lines, a short line is all that shows the end of a paragraph.
    let sixths = if 400 * (lines.len() - lengths.len()) >= lines.len() {
        3
    } else if 20 * brimming < 19 * full {
        5
    } else {
        6
    };
    (is_wrapped && 15 * ends >= lines.len()).then_some(sixths * width / 6..3 * width)
}

/// A line of dashes or the like, as under a heading.
fn is_rule(line: &[u8]) -> bool {
    line.len() > 2 && line.iter().all(|byte| b"-=_*~# ".contains(byte))
}

/// Whether `next` is in the paragraph of `line`.
fn goes_on(line: &[u8], next: &[u8], full: &Range<usize>) -> bool {
    let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let words = next.trim_ascii_start();
    if line.is_empty() || words.is_empty() || is_rule(line) || is_rule(words) {
        return false;
    }
    let is_item = ["- ", "* ", "• "].iter().any(|bullet| words.starts_with_str(bullet));
    let reach = reach(line, next);
    match ends_with_stop(line) {
        true => full.contains(&reach) && !is_item && indent(next) <= indent(line),
        false => full.contains(&reach) && (!is_item || 3 * reach >= full.end) || starts_small(words),
    }
}

/// Programs break a line after the hyphen of a word.
fn is_hyphenated(line: &[u8]) -> bool {
    let start = line.strip_suffix(b"-").or_else(|| line.strip_suffix("\u{ad}".as_bytes()));
    start.and_then(|start| start.chars().next_back()).is_some_and(|last| !last.is_whitespace() && last != '-')
}
