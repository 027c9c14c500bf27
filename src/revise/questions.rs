//! Which entries to put to a reviewer, and in what order.

use std::cmp::Reverse;
use std::collections::HashSet;

use bstr::BString;

use crate::error::ensure;
use crate::text::quoted;
use crate::{Alignment, Article, Context, GlossaryOptions, GlossaryOrder, Result, Side, Translator};

/// The translations that a question offers.
const CANDIDATES: usize = 5;
/// A word's worth falls with this power of its rank, damped at the top.
const RARITY: f32 = 0.15;
const COMMON_WORDS: f32 = 1000.0;

/// The `count` entries that will teach the most, the best first: among the `listed` words, or else among
/// those on which the user has not decided, less names and function words.
pub(crate) fn choose(
    alignment: &Alignment,
    from: Side,
    listed: Option<&[BString]>,
    count: usize,
    context: &Context,
) -> Result<Vec<Article>> {
    let entries = match listed {
        Some(words) => of_words(&alignment.translator(from), words, context)?,
        None => undecided(alignment, from, context)?,
    };
    let mut entries: Vec<_> =
        entries.into_iter().enumerate().map(|(rank, entry)| (worth(&entry, rank), entry)).collect();
    entries.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    Ok(entries.into_iter().take(count).map(|(_, entry)| entry).collect())
}

/// Most frequent first.
fn undecided(alignment: &Alignment, from: Side, context: &Context) -> Result<Vec<Article>> {
    let options =
        GlossaryOptions { k: Some(CANDIDATES), order: GlossaryOrder::Frequency, ..Default::default() };
    let mut entries = alignment.translator(from).glossary(&options, context)?;
    entries.retain(|entry| !alignment.has_ruling(from, entry.headword.as_bytes()));
    ensure!(!entries.is_empty(), "no entry is left to review; list the words to ask about");
    Ok(entries)
}

/// Most frequent first, and each headword once.
fn of_words(translator: &Translator, words: &[BString], context: &Context) -> Result<Vec<Article>> {
    let words: Vec<&[u8]> =
        words.iter().map(|word| word.trim_ascii()).filter(|word| !word.is_empty()).collect();
    let found = translator.entries(&words, CANDIDATES, context)?;
    let mut absent = words.iter().zip(&found).filter(|(_, entry)| entry.is_none());
    if let Some(example) = absent.next().map(|(word, _)| quoted(word)) {
        context.note(format!(
            "listed words that have no translation: {}, such as {example}",
            absent.count() + 1
        ));
    }
    let (mut entries, mut seen): (Vec<Article>, _) = (found.into_iter().flatten().collect(), HashSet::new());
    entries.retain(|entry| seen.insert(entry.headword.clone()));
    ensure!(!entries.is_empty(), "none of the listed words has a translation; check the direction");
    let row = |entry: &Article| translator.from().words().find(&entry.headword).unwrap_or(usize::MAX);
    entries.sort_by_cached_key(|entry| (Reverse(entry.count), row(entry)));
    Ok(entries)
}

/// The ranker learns most where its first choice is wrong and a later one is right. Where all are wrong it
/// learns next to nothing. Of two such words, the commoner is the one that a dictionary needs.
fn worth(entry: &Article, rank: usize) -> f32 {
    let later: f32 = entry.translations.iter().skip(1).map(|other| other.confidence).sum();
    (1.0 - entry.confidence()).sqrt() * later / (rank as f32 + COMMON_WORDS).powf(RARITY)
}
