//! Term bases in TBX: the `martif` form of 2008 and ISO 30042:2019, in both of its styles.

use std::path::Path;

use super::details::{Detail, Details};
use super::pairs::{Pairs, Remarks};
use super::score;
use crate::formats::languages::Languages;
use crate::formats::xml::{Element, Records};
use crate::formats::{Input, Pos};
use crate::{Context, Error, Result};

pub(super) const ROOTS: [&str; 2] = ["martif", "tbx"];
/// Each of a concept's terms is paired with all those of the other language.
const MAX_TERMS: usize = 1000;
const MAX_CONCEPT_PAIRS: usize = 10_000;
/// How the statuses of terms that should not be used begin.
const DISCOURAGED: [&str; 5] = ["deprecated", "superseded", "notrecommended", "obsolete", "forbidden"];

/// A term with what is said of it.
#[derive(Default)]
struct Term {
    text: String,
    score: Option<f32>,
    is_discouraged: bool,
    contexts: Vec<String>,
    details: Details,
}

pub(super) fn read(
    path: &Path,
    input: Input,
    asked: [Option<&str>; 2],
    pairs: &mut Pairs,
    remarks: &mut Remarks,
    context: &Context,
) -> Result<()> {
    let ((mut records, root), mut languages) = (Records::open(path, input)?, Languages::new(asked));
    languages.original = root.attribute("lang").map(String::from);
    let mut concepts = 0;
    while let Some(concept) = records.next(&["termEntry", "conceptEntry"], context)? {
        concepts += 1;
        read_concept(&concept, &mut languages, pairs, remarks)
            .map_err(|message| Error::format(path, Some(concept.line), message))?;
    }
    let refuse = |message| Error::format(path, None, message);
    if concepts > 0 && pairs.iter().len() == 0 {
        return Err(refuse(format!("no concept has terms in both languages: {}", languages.advice())));
    }
    pairs.languages = languages.chosen().map_err(refuse)?.map(|tag| tag.map(String::from));
    Ok(())
}

fn read_concept(
    concept: &Element,
    languages: &mut Languages,
    pairs: &mut Pairs,
    remarks: &mut Remarks,
) -> Result<(), String> {
    let mut remark = |kind, text: &str| remarks.add(kind, || concept.line, text.as_bytes());
    let sections = concept.find(&["langSet", "langSec"]);
    let tags: Vec<&str> = sections.iter().map(|section| section.attribute("lang").unwrap_or("")).collect();
    let places = languages.places(&tags)?;
    let mut common = Term::default();
    common.describe(concept, 0);
    let mut sides = [Vec::new(), Vec::new()];
    for (side, place) in places.into_iter().flatten().enumerate() {
        // Some tools open a section for each synonym.
        for (section, _) in sections.iter().zip(&tags).filter(|(_, tag)| **tag == tags[place]) {
            common.describe(section, side);
            for group in section.find(&["tig", "ntig", "termSec"]) {
                let mut term = Term::default();
                term.describe(group, side);
                if term.is_discouraged {
                    remark("left out terms that are marked as not to be used", &term.text);
                } else if !term.text.is_empty() {
                    sides[side].push(term);
                }
            }
        }
    }
    let [sources, targets] = sides;
    if sources.len().max(targets.len()) > MAX_TERMS || sources.len() * targets.len() > MAX_CONCEPT_PAIRS {
        return Err(format!(
            "a concept has at most {MAX_TERMS} terms a language, and {MAX_CONCEPT_PAIRS} pairs"
        ));
    }
    if sources.is_empty() || targets.is_empty() {
        let first = concept.find(&["term"]).first().map(|term| plain(term));
        remark("skipped concepts that lack one of the two languages", &first.unwrap_or_default());
    }
    for source in &sources {
        // The source's examples stand in the order of the translations that have one.
        let mut examples = source.contexts.iter();
        for target in &targets {
            let terms = [target, source, &common];
            let mut tags = terms.iter().map(|term| &term.details[Detail::Pos]);
            let pos = tags.find(|tag| !tag.is_empty()).map_or(Pos::Unknown, |tag| Pos::from_tag(tag));
            let example = target.contexts.first();
            let own = example.and_then(|_| examples.next()).or(source.contexts.first());
            let details = || {
                let mut details = Details::default();
                for (detail, term) in Detail::all().flat_map(|detail| terms.map(|term| (detail, term))) {
                    Some(&term.details[detail])
                        .filter(|text| !text.is_empty())
                        .inspect(|text| details.add(detail, text));
                }
                for (side, text) in [own, example].into_iter().enumerate() {
                    text.inspect(|text| details.add(Detail::Example(side), text));
                }
                details
            };
            let score = terms.iter().find_map(|term| term.score).unwrap_or(1.0);
            let row = pairs.add([source.text.as_bytes(), target.text.as_bytes()], pos, score)?;
            pairs.describe(row, details)?;
        }
    }
    Ok(())
}

/// An element's text on one line.
fn plain(element: &Element) -> String {
    element.text().split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

impl Term {
    /// Takes in what an element says, but not its sections for languages or terms.
    fn describe(&mut self, element: &Element, side: usize) {
        for child in element.children() {
            // One style of TBX names the category in an attribute, and the other in the element.
            let category = child.attribute("type").filter(|_| child.name != "term").unwrap_or(&child.name);
            match category {
                "termGrp" | "termNoteGrp" | "descripGrp" | "adminGrp" => self.describe(child, side),
                "term" => self.text = plain(child),
                "context" => self.contexts.push(plain(child)),
                "partOfSpeech" if plain(child) != "other" => self.details.add(Detail::Pos, &plain(child)),
                "definition" => self.details.add(Detail::Note, &plain(child)),
                "administrativeStatus" | "normativeAuthorization" | "usageStatus" => {
                    let status = plain(child).to_lowercase().replace(' ', "");
                    self.is_discouraged |= DISCOURAGED.iter().any(|start| status.starts_with(start));
                }
                "note" => self.take_note(&plain(child), side),
                _ => {}
            }
        }
    }

    /// What TBX-Basic has no category for, exports say in notes.
    fn take_note(&mut self, note: &str, side: usize) {
        let confidence = note.strip_prefix("confidence ").and_then(|number| score::plain(number.as_bytes()));
        let labelled = note.split_once(": ").and_then(|(label, text)| match label {
            "forms" => Some((Detail::Forms(side), text)),
            "count" => Some((Detail::Count(side), text)),
            _ => Some((Detail::all().find(|detail| detail.label() == label)?, text)),
        });
        match labelled.unwrap_or((Detail::Note, note)) {
            _ if confidence.is_some() || note == "known pair" => self.score = confidence,
            (detail, text) => self.details.add(detail, text),
        }
    }
}
