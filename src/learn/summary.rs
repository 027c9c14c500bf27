//! Telling what was read and found.

use super::Pairs;
use super::texts::Material;
use crate::model::TextReport;
use crate::{Context, Side};

/// The skipped files that are named for each reason.
const NAMED: usize = 3;

/// Says what each language's documents came to, before the long work starts.
pub(super) fn note_reading(material: &Material, context: &Context) {
    for (side, text) in
        material.documents.iter().enumerate().filter(|(side, _)| material.has_documents[*side])
    {
        let summary = text.summary();
        let files: Vec<String> =
            summary.files.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let mut line =
            format!("{}: {} words in {} sentences", Side::ALL[side], summary.words, summary.sentences);
        line += &format!(", in {} script", summary.scripts.join(" and "));
        if !files.is_empty() {
            line += &format!("; files read: {}", files.join(", "));
        }
        for (count, kind) in
            [(summary.repeated_sentences, "repeated"), (summary.foreign_sentences, "in another language")]
        {
            if count > 0 {
                line += &format!("; {count} set aside as {kind}");
            }
        }
        context.note(line);
        let mut skipped: Vec<_> = summary.skipped.iter().collect();
        skipped.sort_by_key(|file| &file.reason);
        for same in skipped.chunk_by(|a, b| a.reason == b.reason) {
            let names: Vec<_> = same.iter().take(NAMED).map(|file| &file.path[..]).collect();
            let more = same.len().checked_sub(NAMED + 1).map(|more| format!(" and {} more", more + 1));
            context.note(format!(
                "skipped {}{}: {}",
                names.join(", "),
                more.unwrap_or_default(),
                same[0].reason
            ));
        }
    }
}

/// The counts that the model keeps. It names no file, since it may be passed on.
pub(super) fn of(material: &Material, pairs: &Pairs) -> TextReport {
    let summaries = material.documents.each_ref().map(|text| text.summary());
    TextReport {
        words: summaries.map(|summary| summary.words),
        sentences: summaries.map(|summary| summary.sentences),
        files: summaries.map(|summary| summary.files.values().sum()),
        skipped_files: summaries.map(|summary| summary.skipped.len() as u64),
        given_pairs: material.pairs.len(),
        found_pairs: pairs.len().saturating_sub(material.pairs.len()),
    }
}
