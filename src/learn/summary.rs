//! Telling what was read and found.

use super::Pairs;
use super::texts::Material;
use crate::model::TextReport;
use crate::{Context, Side};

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
        if !summary.scripts.is_empty() {
            line += &format!(", in {} script", summary.scripts.join(" and "));
        }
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
