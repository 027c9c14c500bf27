//! Apertium's bilingual dictionaries, after lttoolbox's `dix.dtd`.

use std::collections::HashMap;
use std::path::Path;

use super::pairs::{Pairs, Purpose, Remarks};
use crate::formats::xml::{Element, Records};
use crate::formats::{Input, Pos, has_extension, without_gz};
use crate::{Context, Error, Result};

/// The most readings that an entry's paradigms may give it. Beyond that it is a generator of
/// numbers or codes, not a list of words, and is left out.
const MAX_READINGS: usize = 64;
/// The longest lemma, in bytes; paradigms that call each other could double one without end.
const MAX_LEMMA: usize = 1024;
/// Stands for a `.metadix` paradigm's `<prm/>` until a call fills it in. XML cannot hold it.
const PARAMETER: &str = "\u{1}";

/// One side of an entry: the text before its first tag, and that tag's part of speech.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Lemma {
    text: String,
    pos: Option<Pos>,
}

impl Lemma {
    fn of(side: &Element) -> Self {
        let text = side.text_with(|inner| match &*inner.name {
            "b" => Some(" "),
            "prm" => Some(PARAMETER),
            _ => None,
        });
        Self { text, pos: side.find(&["s"]).iter().find_map(|tag| tag.attribute("n")).map(Pos::from_tag) }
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

pub(super) fn read(
    path: &Path,
    input: Input,
    pairs: &mut Pairs,
    remarks: &mut Remarks,
    context: &Context,
) -> Result<()> {
    let (mut records, root) = Records::open(path, input)?;
    if root.name != "dictionary" {
        return Err(Error::format(
            path,
            None,
            "this XML is not an Apertium .dix, whose root is <dictionary>",
        ));
    }
    let mut paradigms = HashMap::new();
    while let Some(entry) = &records.next(&["pardef", "e"], context)? {
        if entry.name == "pardef" {
            let all = entry.find(&["e"]).into_iter().flat_map(|entry| readings(entry, &paradigms));
            let readings = limited(all.collect());
            paradigms.insert(entry.attribute("n").unwrap_or_default().to_owned(), readings);
            continue;
        }
        let mut remark = |kind| remarks.add(kind, || entry.line, entry.text().trim().as_bytes());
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
                [Some(left), Some(right)] if left != right && pairs.purpose == Purpose::Graph => {
                    remark("left out pairs that change their part of speech");
                }
                [left, right] => pairs
                    .add(words, left.or(right).unwrap_or(Pos::Unknown), 1.0)
                    .map(drop)
                    .map_err(|message| Error::format(path, Some(entry.line), message))?,
            }
        }
    }
    Ok(())
}

/// Every pair that an entry stands for, in whichever direction it translates.
fn readings(entry: &Element, paradigms: &HashMap<String, Vec<Reading>>) -> Vec<Reading> {
    if entry.attribute("i") == Some("yes") {
        return Vec::new();
    }
    entry.children().fold(vec![Reading::default()], |starts, part| {
        let side =
            |name: &str| part.children().find(|side| side.name == name).map(Lemma::of).unwrap_or_default();
        let endings = match &*part.name {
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
