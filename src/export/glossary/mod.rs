//! Dictionaries for people: gathering entries, choosing among them, and writing them out.

mod dictionary;
mod model;
mod table;
mod xml;

use std::cmp::Reverse;
use std::path::Path;

use super::{ExportFormat, ExportOptions};
use crate::error::ensure;
use crate::formats::languages::{is_named, written_tags};
use crate::formats::{Detail, Details, save_text, xml::is_writable};
use crate::lexicon::HIGHEST_EXPORTED;
use crate::model::articles::collation_key;
use crate::text::quoted;
use crate::{Context, GlossaryOrder, Result, WordKind};

/// A source word with one part of speech.
struct Entry {
    word: String,
    /// Its place by frequency, or in its file.
    place: usize,
    /// Best first.
    translations: Vec<Translation>,
}

struct Translation {
    word: String,
    confidence: f32,
    details: Details,
}

impl Entry {
    /// What the first translation's row says of the word.
    fn detail(&self, detail: Detail) -> &str {
        self.translations.first().map_or("", |first| &first.details[detail])
    }

    fn confidence(&self) -> f32 {
        self.translations.first().map_or(0.0, |best| best.confidence)
    }
}

impl Translation {
    fn is_known(&self) -> bool {
        self.confidence >= 1.0
    }

    /// To four decimals, but never rounded to 0 or 1, which would read back as a decision.
    fn rounded_confidence(&self) -> f64 {
        let rounded = (f64::from(self.confidence.min(HIGHEST_EXPORTED)) * 1e4).round() / 1e4;
        if self.is_known() { 1.0 } else { rounded.max(0.0001) }
    }
}

/// How a [`Detail::Kind`] is written.
fn kind_name(kind: WordKind) -> &'static str {
    match kind {
        WordKind::Word => "",
        WordKind::Name => "name",
        WordKind::Function => "function word",
    }
}

pub(super) struct Glossary {
    /// The surest first, until they are arranged.
    entries: Vec<Entry>,
    /// The tags of the languages translated from and into.
    languages: [Option<String>; 2],
    /// A sentence on where the entries come from.
    about: String,
    /// The order unless another is asked for.
    order: GlossaryOrder,
    /// Whether a lexicon gets columns for details.
    is_detailed: bool,
}

impl Glossary {
    /// Writes the entries that the options keep, and returns the number of pairs.
    pub fn save(
        mut self,
        path: &Path,
        format: ExportFormat,
        options: &ExportOptions,
        context: &Context,
    ) -> Result<usize> {
        self.keep(format, options, context);
        ensure!(!self.entries.is_empty(), "no translation passes the filters; loosen them");
        self.entries.truncate(options.best.unwrap_or(usize::MAX));
        match options.sort.unwrap_or(self.order) {
            GlossaryOrder::Confidence => {}
            GlossaryOrder::Frequency => self.entries.sort_by_cached_key(|entry| {
                // A dictionary keeps its own order unless that is asked to change.
                let count = entry.detail(Detail::Count(0)).parse::<u64>().ok();
                (Reverse(count.filter(|_| options.sort.is_some())), entry.place)
            }),
            GlossaryOrder::Alphabet => self.entries.sort_by_cached_key(|entry| collation_key(&entry.word)),
        }
        context.report("writing", 0, 0)?;
        let tags = || self.tags(&options.languages, context);
        let bytes = match format {
            ExportFormat::Xlsx => table::workbook(&self)?,
            ExportFormat::Tbx | ExportFormat::Tbx2019 => {
                xml::tbx(&self, &tags()?, format == ExportFormat::Tbx2019)
            }
            ExportFormat::Tmx => xml::tmx(&self, tags()?),
            ExportFormat::Lift => xml::lift(&self, &tags()?),
            _ => table::text(&self, path),
        };
        save_text(path, &bytes, context).map(|()| self.pairs().count())
    }

    fn pairs(&self) -> impl Iterator<Item = (&Entry, &Translation)> {
        self.entries
            .iter()
            .flat_map(|entry| entry.translations.iter().map(move |translation| (entry, translation)))
    }

    fn sort_by_confidence(&mut self) {
        self.entries.sort_by(|a, b| b.confidence().total_cmp(&a.confidence()));
    }

    /// Drops the pairs that are not sure enough, or that the format cannot hold.
    fn keep(&mut self, format: ExportFormat, options: &ExportOptions, context: &Context) {
        let holds = |letter: char| match format {
            ExportFormat::Lexicon => !"\t\r\n".contains(letter),
            // A workbook has escapes for control characters.
            ExportFormat::Xlsx => !"\t\r\n\u{fffe}\u{ffff}".contains(letter),
            _ => is_writable(letter),
        };
        let (mut unfit, mut example) = (0, None);
        let mut fits = |word: &str| {
            // Bytes that were not text have been replaced by now.
            let fits = word.chars().all(holds)
                && !word.contains('\u{fffd}')
                && !word.trim().is_empty()
                && (format != ExportFormat::Xlsx || word.len() <= table::MAX_CELL);
            if !fits {
                unfit += 1;
                example.get_or_insert_with(|| quoted(word.as_bytes()));
            }
            fits
        };
        self.entries.retain_mut(|entry| {
            entry
                .translations
                .retain(|found| found.confidence >= options.selection.min_confidence && fits(&found.word));
            entry.translations.truncate(options.selection.k.unwrap_or(usize::MAX));
            !entry.translations.is_empty() && fits(&entry.word)
        });
        if let Some(example) = example {
            context.note(format!("left out words that this format cannot hold: {unfit}, such as {example}"));
        }
    }

    /// The tags that are `given`, or else the glossary's own.
    fn tags(&self, given: &[Option<String>; 2], context: &Context) -> Result<[String; 2]> {
        let is_own = |side: usize, own: usize| {
            given[side]
                .as_ref()
                .zip(self.languages[own].as_ref())
                .is_some_and(|(given, own)| is_named(given, own))
        };
        ensure!(
            (0..2).all(|side| is_own(side, side) || !is_own(side, 1 - side)),
            "the languages are the wrong way round; name the one that is translated from as the source"
        );
        let tags = [0, 1].map(|side| given[side].as_deref().or(self.languages[side].as_deref()));
        let tags = written_tags(tags, context);
        ensure!(
            tags[0] != tags[1],
            "both languages have the tag {}; tools tell the two apart by their tags",
            tags[0]
        );
        Ok(tags)
    }
}
