//! Subtitles in SubRip, WebVTT and SubStation Alpha, whose sentences run across cues.

use bstr::ByteSlice;

use super::page::{Gap, Page};
use crate::text::sentences::{ends_with_stop, starts_small};

/// The seconds of silence that end a paragraph: after a sentence, and within one.
const PAUSES: [f32; 2] = [2.0, 8.0];

struct Cue {
    times: [f32; 2],
    lines: Vec<Vec<u8>>,
}

/// Whether a file begins as subtitles do.
pub(super) fn begins(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    head.starts_with(b"WEBVTT")
        || head.starts_with(b"[Script Info]")
        || head.lines().filter(|line| !line.is_empty()).take(2).any(|line| times(line).is_some())
}

fn seconds(time: &[u8]) -> Option<f32> {
    let time =
        time.fields_with(char::is_whitespace).next()?.to_str().ok().filter(|time| time.contains(':'))?;
    time.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.replace(',', ".").parse::<f32>().ok()?))
}

fn times(line: &[u8]) -> Option<[f32; 2]> {
    let (start, end) = line.split_once_str("-->")?;
    Some([seconds(start)?, seconds(end)?])
}

fn cues(text: &[u8]) -> Vec<Cue> {
    let (mut cues, mut is_open) = (Vec::<Cue>::new(), false);
    let mut lines = text.lines().flat_map(|line| line.trim_ascii_end().split_str("\r")).peekable();
    while let Some(line) = lines.next() {
        if let Some(times) = times(line) {
            cues.push(Cue { times, lines: Vec::new() });
            is_open = true;
        } else if let Some(fields) = line.strip_prefix(b"Dialogue:").filter(|_| !is_open) {
            if let [_, start, end, _, _, _, _, _, _, words] =
                fields.splitn_str(10, ",").collect::<Vec<_>>()[..]
            {
                let words = words.replace("\\n", "\\N").replace("\\h", " ");
                // A drawing is given as text.
                let lines =
                    words.split_str("\\N").filter(|_| !words.contains_str("\\p1")).map(spoken).collect();
                cues.push(Cue { times: [start, end].map(|time| seconds(time).unwrap_or(0.0)), lines });
            }
        } else if let Some(cue) = cues.last_mut().filter(|_| is_open) {
            let is_number =
                line.iter().all(u8::is_ascii_digit) && lines.peek().is_some_and(|next| times(next).is_some());
            // Automatic captions begin a cue with a blank line.
            is_open = !is_number && (!line.is_empty() || cue.lines.is_empty());
            cue.lines.extend((is_open && !line.is_empty()).then(|| spoken(line)));
        }
    }
    cues
}

/// A line without its tags, and without the sounds that are described in square brackets.
fn spoken(mut line: &[u8]) -> Vec<u8> {
    let mut words = Vec::new();
    while let Some(start) = line.find_byteset(b"<{[") {
        let closer = b">}]"[b"<{[".find_byte(line[start]).unwrap_or(0)];
        let length = line[start..].iter().take(512).position(|&byte| byte == closer).unwrap_or(0);
        words.extend_from_slice(&line[..start + usize::from(length == 0)]);
        line = &line[start + length + 1..];
    }
    words.extend_from_slice(line);
    let entities = [
        ("&nbsp;", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&lrm;", ""),
        ("&rlm;", ""),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    if words.contains(&b'&') {
        words = entities.iter().fold(words, |words, (entity, plain)| words.replace(entity, plain));
    }
    words.trim_ascii().to_vec()
}

pub(super) fn read(text: &[u8], page: &mut Page) {
    let cues = cues(text);
    // Without stops, as in Thai and most Chinese subtitles, a cue is the best guess at a sentence.
    let stopped = cues.iter().filter(|cue| cue.lines.iter().any(|line| ends_with_stop(line))).count();
    let has_stops = 8 * stopped >= cues.len();
    let (mut silent_since, mut last_line) = (0.0, &[][..]);
    for Cue { times: [start, end], lines } in &cues {
        if !has_stops || start - silent_since > PAUSES[usize::from(!ends_with_stop(&page.text))] {
            page.part(Gap::Paragraph);
        }
        silent_since = *end;
        // Rolling captions show each line again.
        for line in
            lines.iter().filter(|line| !line.is_empty() && std::mem::replace(&mut last_line, line) != *line)
        {
            let after = |marks: &[&str]| marks.iter().find_map(|mark| line.strip_prefix(mark.as_bytes()));
            let (turn, rest) = (after(&["-", "–", "—", ">>"]), after(&["...", "…"]));
            let words = turn.or(rest).unwrap_or(line).trim_ascii_start();
            if rest.is_some() || starts_small(words) {
                let dots = ["...", "…"].iter().find(|dots| page.text.ends_with_str(dots));
                page.text.truncate(page.text.len() - dots.map_or(0, |dots| dots.len()));
            } else if turn.is_some() {
                page.part(Gap::Paragraph);
            }
            page.part(Gap::Wrap);
            page.push(words);
        }
    }
}
