//! The glossary of a dictionary file, such as a reviewed spreadsheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use bstr::ByteSlice;

use super::{Entry, Glossary, Translation};
use crate::error::ensure;
use crate::formats::pos::Pos;
use crate::formats::{Detail, Pairs, Purpose};
use crate::lexicon::HIGHEST_EXPORTED;
use crate::{Context, ExportOptions, GlossaryOrder, Result, Side, Vocabulary};

/// The parts of speech of function words.
const CLOSED_CLASSES: [Pos; 4] = [Pos::Preposition, Pos::Pronoun, Pos::Conjunction, Pos::Determiner];

impl Glossary {
    pub fn of_dictionary(path: &Path, options: &ExportOptions, context: &Context) -> Result<Self> {
        let (selection, from) = (&options.selection, options.selection.from as usize);
        let asked = [from, 1 - from].map(|side| options.languages[side].as_deref());
        let pairs = Pairs::read(path, Purpose::Glossary, asked, context)?;
        // A rejection that names no part of speech holds for all of them.
        let rejected: HashSet<[&[u8]; 2]> = pairs
            .iter()
            .filter(|&(_, pos, score)| score == 0.0 && pos == Pos::Unknown)
            .map(|pair| pair.0)
            .collect();
        let (mut entries, mut places, mut left_out) = (Vec::<(Pos, Entry)>::new(), HashMap::new(), 0);
        for (row, (words, pos, confidence)) in pairs.iter().enumerate() {
            if confidence == 0.0 || rejected.contains(&words) {
                left_out += 1;
                continue;
            }
            let mut details = pairs.details(row).cloned().unwrap_or_default();
            if details[Detail::Pos].is_empty() {
                details[Detail::Pos] = pos.name().into();
            }
            if selection.from == Side::Target {
                details.reverse();
            }
            let place = *places.entry((words[from], pos)).or_insert(entries.len());
            if place == entries.len() {
                entries.push((
                    pos,
                    Entry { word: words[from].to_str_lossy().into(), place, translations: Vec::new() },
                ));
            }
            let word = words[1 - from].to_str_lossy().into();
            // A 1 would read back as a yes.
            let confidence = if pairs.is_blank(row) { HIGHEST_EXPORTED } else { confidence };
            entries[place].1.translations.push(Translation { word, confidence, details });
        }
        ensure!(!entries.is_empty(), "{}: every pair is rejected", path.display());
        if left_out > 0 {
            context.note(format!("left out rejected pairs: {left_out}"));
        }
        let words = Vocabulary::new(entries.iter().map(|(_, entry)| &entry.word))?;
        let listed: Option<HashSet<usize>> =
            selection.listed(&words).map(|(rows, _)| rows.into_iter().collect());
        let [names, function_words] =
            [options.names, options.function_words].map(|given| given.unwrap_or(true));
        entries.retain_mut(|(pos, entry)| {
            entry.translations.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
            entry.is_among(names, function_words)
                && (names || *pos != Pos::ProperNoun)
                && (function_words || !CLOSED_CLASSES.contains(pos))
                && listed
                    .as_ref()
                    .is_none_or(|rows| words.find(&entry.word).is_some_and(|row| rows.contains(&row)))
        });
        let mut glossary = Self {
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
            languages: [from, 1 - from].map(|side| pairs.languages[side].clone()),
            about: "Converted by palama.".into(),
            order: GlossaryOrder::Frequency,
            is_detailed: true,
        };
        glossary.sort_by_confidence();
        Ok(glossary)
    }
}
