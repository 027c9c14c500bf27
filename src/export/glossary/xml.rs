//! A glossary as TBX-Basic of 2008 and 2019 (ISO 30042), TMX 1.4 or LIFT 0.13.

use super::{Entry, Glossary, Translation};
use crate::formats::pos::Pos;
use crate::formats::xml::escaped;
use crate::formats::{BETWEEN_FORMS, Detail, Details, Memory};

const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
/// The parts of speech that TBX-Basic has a name for.
const TBX_CLASSES: [Pos; 5] = [Pos::Noun, Pos::ProperNoun, Pos::Verb, Pos::Adjective, Pos::Adverb];

impl Translation {
    fn pos(&self) -> Pos {
        Pos::from_tag(&self.details[Detail::Pos])
    }

    /// The TBX reader takes this for the score.
    fn confidence_note(&self) -> String {
        if self.is_known() {
            "known pair".into()
        } else {
            format!("confidence {:.4}", self.rounded_confidence())
        }
    }
}

/// `label: text` for each of the `wanted` details that is known.
fn notes(details: &Details, wanted: impl IntoIterator<Item = Detail>) -> impl Iterator<Item = String> {
    wanted.into_iter().filter(|&detail| !details[detail].is_empty()).map(|detail| match detail {
        Detail::Note => details[detail].clone(),
        _ => format!("{}: {}", detail.label(), details[detail]),
    })
}

/// `text` between two tags, or nothing if it is empty.
fn wrapped(opening: &str, text: &str, closing: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{opening}{}{closing}", escaped(text)) }
}

/// A concept for each entry and part of speech, with its translations as synonyms.
pub(super) fn tbx(glossary: &Glossary, [from, to]: &[String; 2], is_2019: bool) -> Vec<u8> {
    let ([root, concept, language, group], style) = match is_2019 {
        true => (
            ["tbx", "conceptEntry", "langSec", "termSec"],
            r#" style="dca" xmlns="urn:iso:std:iso:30042:ed-2""#,
        ),
        false => (["martif", "termEntry", "langSet", "tig"], ""),
    };
    let term = |word: &str, details: &Details, contexts: &[&str], notes: Vec<String>| {
        let pos = Pos::from_tag(&details[Detail::Pos]);
        let class = match &*details[Detail::Pos] {
            "" => "",
            _ if TBX_CLASSES.contains(&pos) => pos.name(),
            _ => "other",
        };
        let mut text = format!("        <{group}><term>{}</term>", escaped(word));
        text += &wrapped("<termNote type=\"partOfSpeech\">", class, "</termNote>");
        text.extend(
            contexts
                .iter()
                .map(|context| wrapped("\n          <descrip type=\"context\">", context, "</descrip>")),
        );
        text.extend(notes.iter().map(|note| wrapped("\n          <note>", note, "</note>")));
        text + &format!("</{group}>\n")
    };
    let mut text = format!(
        r#"{DECLARATION}<{root} type="TBX-Basic" xml:lang="{from}"{style}>
  <{root}Header><fileDesc><sourceDesc><p>{}</p></sourceDesc></fileDesc></{root}Header>
  <text><body>
"#,
        glossary.about
    );
    let concepts = glossary.entries.iter().flat_map(|Entry { word, translations, .. }| {
        translations.chunk_by(|a, b| a.pos() == b.pos()).map(move |synonyms| (word, synonyms))
    });
    for (number, (word, translations)) in concepts.enumerate() {
        let first = &translations[0].details;
        let mut examples: Vec<&str> =
            translations.iter().map(|found| &*found.details[Detail::Example(0)]).collect();
        examples.retain(|example| !example.is_empty());
        examples.dedup();
        let is_unnamed = !TBX_CLASSES.contains(&translations[0].pos());
        let wanted = [Detail::Forms(0), Detail::Count(0), Detail::Kind]
            .into_iter()
            .chain(is_unnamed.then_some(Detail::Pos));
        text += &format!("    <{concept} id=\"c{}\">\n      <{language} xml:lang=\"{from}\">\n", number + 1);
        text += &term(word, first, &examples, notes(first, wanted).collect());
        text += &format!("      </{language}>\n      <{language} xml:lang=\"{to}\">\n");
        for found @ Translation { word, details, .. } in translations {
            let further =
                notes(details, [Detail::Forms(1), Detail::Count(1), Detail::Parallel, Detail::Note]);
            let notes = [found.confidence_note()].into_iter().chain(further).collect();
            text += &term(word, details, &[&details[Detail::Example(1)]], notes);
        }
        text += &format!("      </{language}>\n    </{concept}>\n");
    }
    (text + &format!("  </body></text>\n</{root}>\n")).into()
}

/// A unit for each pair.
pub(super) fn tmx(glossary: &Glossary, tags: [String; 2]) -> Vec<u8> {
    let mut memory = Memory::new(tags, "phrase", &glossary.about);
    for (entry, found) in glossary.pairs() {
        let notes: Vec<String> =
            [found.confidence_note()].into_iter().chain(notes(&found.details, Detail::all())).collect();
        memory.push(
            [entry.word.as_bytes(), found.word.as_bytes()],
            &notes.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
    memory.into_bytes()
}

/// An entry for each word, with its forms as variants and a sense for each translation.
pub(super) fn lift(glossary: &Glossary, [from, to]: &[String; 2]) -> Vec<u8> {
    let form =
        |tag: &str, text: &str| wrapped(&format!("<form lang=\"{tag}\"><text>"), text, "</text></form>");
    // LIFT allows one note of each type.
    let note = |notes: Vec<String>, indent: &str| match notes.is_empty() {
        true => String::new(),
        false => format!("{indent}<note>{}</note>\n", form("en", &notes.join("; "))),
    };
    let mut text = format!(
        "{DECLARATION}<lift version=\"0.13\" producer=\"palama {}\">\n  <header><description>{}</description></header>\n",
        env!("CARGO_PKG_VERSION"),
        form("en", &glossary.about)
    );
    for entry in &glossary.entries {
        // Programs merge entries by their ids, so a later export of the word must give the same one.
        let key = [from, to, &entry.word, entry.detail(Detail::Pos)].join("\n");
        let id = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(key.as_bytes()));
        text +=
            &format!("  <entry id=\"{id}\">\n    <lexical-unit>{}</lexical-unit>\n", form(from, &entry.word));
        for variant in
            entry.detail(Detail::Forms(0)).split(BETWEEN_FORMS).filter(|variant| !variant.is_empty())
        {
            text += &format!("    <variant>{}</variant>\n", form(from, variant));
        }
        for found @ Translation { word, details, .. } in &entry.translations {
            text += "    <sense>\n";
            text += &wrapped("      <grammatical-info value=\"", &details[Detail::Pos], "\"/>\n");
            text += &format!("      <gloss lang=\"{to}\"><text>{}</text></gloss>\n", escaped(word));
            // Unrelated sentences are not passed off as a translation. A person's own are taken to be one.
            let (example, other) = (&details[Detail::Example(0)], &details[Detail::Example(1)]);
            let is_translated = !example.is_empty()
                && !other.is_empty()
                && !details[Detail::Parallel].eq_ignore_ascii_case("no");
            if !example.is_empty() {
                let translation = if is_translated {
                    format!("<translation>{}</translation>", form(to, other))
                } else {
                    String::new()
                };
                text += &format!("      <example>{}{translation}</example>\n", form(from, example));
            }
            let wanted = [Detail::Forms(1), Detail::Count(1), Detail::Note]
                .into_iter()
                .chain((!is_translated).then_some(Detail::Example(1)));
            text += &note(
                [found.confidence_note()].into_iter().chain(notes(details, wanted)).collect(),
                "      ",
            );
            text += "    </sense>\n";
        }
        text +=
            &note(notes(&entry.translations[0].details, [Detail::Count(0), Detail::Kind]).collect(), "    ");
        text += "  </entry>\n";
    }
    (text + "</lift>\n").into()
}
