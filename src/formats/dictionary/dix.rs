//! Apertium's bilingual dictionaries, after lttoolbox's `dix.dtd`.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use super::pairs::{Pairs, Remarks};
use crate::formats::{Pos, has_extension, open_text, without_gz};
use crate::{Context, Error, Result};

/// In bytes.
const MAX_SIZE: u64 = 1 << 28;
/// The most readings that an entry's paradigms may give it. Beyond that it is a generator of
/// numbers or codes, not a list of words, and is left out.
const MAX_READINGS: usize = 64;
/// The longest lemma, in bytes; paradigms that call each other could double one without end.
const MAX_LEMMA: usize = 1024;
/// Stands for a `.metadix` paradigm's `<prm/>` until a call fills it in. XML cannot hold it.
const PARAMETER: char = '\u{1}';

/// One side of an entry: the text before its first tag, and that tag's part of speech.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Lemma {
    text: String,
    pos: Option<Pos>,
}

impl Lemma {
    fn of(side: Node) -> Self {
        let mut lemma = Self::default();
        for node in side.descendants() {
            match node.tag_name().name() {
                "b" => lemma.text.push(' '),
                "prm" => lemma.text.push(PARAMETER),
                "s" => lemma.pos = lemma.pos.or(node.attribute("n").map(Pos::from_tag)),
                _ if node.is_text() => lemma.text.extend(node.text()),
                _ => {}
            }
        }
        lemma
    }

    fn followed_by(&self, rest: &Self, parameter: Option<&str>) -> Self {
        let mut text = [&*self.text, &*rest.text].concat();
        if let Some(parameter) = parameter.filter(|parameter| parameter.len() <= MAX_LEMMA) {
            text = text.replace(PARAMETER, parameter);
        }
        Self { text, pos: self.pos.or(rest.pos) }
    }
}

type Reading = [Lemma; 2];

pub(crate) fn is_dix(path: &Path) -> bool {
    ["dix", "metadix"].iter().any(|extension| has_extension(&without_gz(path), extension))
}

pub(super) fn read(path: &Path, pairs: &mut Pairs, remarks: &mut Remarks, context: &Context) -> Result<()> {
    let text = io::read_to_string(open_text(path)?.take(MAX_SIZE + 1)).map_err(Error::io(path))?;
    if text.len() as u64 > MAX_SIZE {
        return Err(Error::format(path, None, format!("a .dix file holds at most {MAX_SIZE} bytes")));
    }
    // A few of them can stand for gigabytes of text.
    if text.contains("<!ENTITY") {
        return Err(Error::format(
            path,
            None,
            "XML entities are not read; expand them with `xmllint --noent --dropdtd`",
        ));
    }
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options)
        .map_err(|error| Error::format(path, None, format!("the XML is not well formed: {error}")))?;
    let root = document.root_element();
    if !root.has_tag_name("dictionary") {
        return Err(Error::format(
            path,
            None,
            "this XML is not an Apertium .dix, whose root is <dictionary>",
        ));
    }
    let mut paradigms = HashMap::new();
    for paradigm in children(root, "pardefs").flat_map(|group| children(group, "pardef")) {
        let all = children(paradigm, "e").flat_map(|entry| readings(entry, &paradigms));
        let readings = limited(all.collect());
        paradigms.insert(paradigm.attribute("n").unwrap_or_default(), readings);
    }
    for entry in children(root, "section").flat_map(|section| children(section, "e")) {
        context.poll()?;
        let line = || u64::from(document.text_pos_at(entry.range().start).row);
        let mut remark = |kind| remarks.add(kind, line, document.input_text()[entry.range()].as_bytes());
        let readings = readings(entry, &paradigms);
        if readings.is_empty() && entry.attribute("i") != Some("yes") {
            remark("left out entries that are patterns or call an unknown paradigm");
        }
        for sides in readings {
            let words = sides.each_ref().map(|side| side.text.replace(PARAMETER, ""));
            let words = words.each_ref().map(|word| word.trim().as_bytes());
            // Each pair of languages adds tags of its own, so one that is not known takes the other side's class.
            match sides.map(|side| side.pos.filter(|&pos| pos != Pos::Unknown)) {
                _ if words.iter().any(|word| word.is_empty()) => {}
                // A node of the graph has one part of speech, so a pair that changes it is no edge.
                [Some(left), Some(right)] if left != right && pairs.is_tagged => {
                    remark("left out pairs that change their part of speech");
                }
                [left, right] => pairs
                    .add(words, left.or(right).unwrap_or(Pos::Unknown), 1.0)
                    .map_err(|message| Error::format(path, Some(line()), message))?,
            }
        }
    }
    Ok(())
}

fn children<'a, 'i>(parent: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

/// Every pair that an entry stands for, in whichever direction it translates.
fn readings(entry: Node, paradigms: &HashMap<&str, Vec<Reading>>) -> Vec<Reading> {
    if entry.attribute("i") == Some("yes") {
        return Vec::new();
    }
    entry.children().filter(Node::is_element).fold(vec![Reading::default()], |starts, part| {
        let side = |name| children(part, name).next().map(Lemma::of).unwrap_or_default();
        let endings = match part.tag_name().name() {
            "i" | "ig" => &[[Lemma::of(part), Lemma::of(part)]][..],
            "p" => &[[side("l"), side("r")]][..],
            "par" => part.attribute("n").and_then(|name| paradigms.get(name)).map_or(&[][..], Vec::as_slice),
            // A regular expression is no word.
            _ => &[],
        };
        let join = |start: &Reading, ending: &Reading| {
            [0, 1].map(|side| start[side].followed_by(&ending[side], part.attribute("prm")))
        };
        limited(starts.iter().flat_map(|start| endings.iter().map(|ending| join(start, ending))).collect())
    })
}

/// The distinct readings, or none if there are too many.
fn limited(mut readings: Vec<Reading>) -> Vec<Reading> {
    readings.retain(|reading| reading.iter().all(|lemma| lemma.text.len() <= MAX_LEMMA));
    readings.sort();
    readings.dedup();
    if readings.len() > MAX_READINGS { Vec::new() } else { readings }
}
