//! Dictionaries.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::pointers::{array, create, file, new_words, palama_word, required};
use super::run::{context, palama_run_options};
use super::space::check_row;
use super::status::{Outcome, guard, palama_status};
use crate::Lexicon;

/// A list of translations: seeds for an alignment, or gold data to score one.
pub struct palama_lexicon(pub(super) Lexicon);

/// A view of one translation.
#[repr(C)]
pub struct palama_entry {
    /// The source word or phrase.
    pub source: palama_word,
    /// The target word or phrase.
    pub target: palama_word,
    /// Confidence in [0, 1]; 1 if none was given.
    pub score: f32,
}

/// Reads a dictionary file, with a source and a target word on each line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_lexicon_open(
    path: *const c_char,
    run: *const palama_run_options,
    lexicon: Option<&mut MaybeUninit<*mut palama_lexicon>>,
) -> palama_status {
    create(lexicon, || Ok(palama_lexicon(Lexicon::open_with(file(path)?, &context(run)?)?)))
}

/// Copies `count` pairs of words into a dictionary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_lexicon_new(
    sources: *const palama_word,
    targets: *const palama_word,
    count: usize,
    lexicon: Option<&mut MaybeUninit<*mut palama_lexicon>>,
) -> palama_status {
    create(lexicon, || pairs(sources, targets, count).map(palama_lexicon))
}

/// `palama_lexicon_new` with a score in [0, 1] for each pair: 1 if it is right, and 0 to reject it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_lexicon_new_scored(
    sources: *const palama_word,
    targets: *const palama_word,
    scores: *const f32,
    count: usize,
    lexicon: Option<&mut MaybeUninit<*mut palama_lexicon>>,
) -> palama_status {
    create(lexicon, || {
        let scores = array(scores, count, "scores")?;
        Ok(palama_lexicon(pairs(sources, targets, count)?.with_scores(scores)?))
    })
}

unsafe fn pairs(sources: *const palama_word, targets: *const palama_word, count: usize) -> Outcome<Lexicon> {
    let sources = new_words(sources, count, "sources")?;
    Ok(sources.into_iter().zip(new_words(targets, count, "targets")?).collect())
}

/// Writes a dictionary, replacing any old file atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_lexicon_save(
    lexicon: Option<&palama_lexicon>,
    path: *const c_char,
) -> palama_status {
    palama_lexicon_save_with(lexicon, path, std::ptr::null())
}

/// `palama_lexicon_save` with a choice of threads, progress and cancellation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_lexicon_save_with(
    lexicon: Option<&palama_lexicon>,
    path: *const c_char,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| Ok(required(lexicon, "lexicon")?.0.save_with(file(path)?, &context(run)?)?))
}

/// Frees a dictionary.
#[unsafe(no_mangle)]
pub extern "C" fn palama_lexicon_free(lexicon: Option<Box<palama_lexicon>>) {
    drop(lexicon);
}

/// The number of entries.
#[unsafe(no_mangle)]
pub extern "C" fn palama_lexicon_size(lexicon: Option<&palama_lexicon>) -> usize {
    lexicon.map_or(0, |lexicon| lexicon.0.entries.len())
}

/// Gives a view of one entry.
#[unsafe(no_mangle)]
pub extern "C" fn palama_lexicon_entry(
    lexicon: Option<&palama_lexicon>,
    row: usize,
    entry: Option<&mut MaybeUninit<palama_entry>>,
) -> palama_status {
    guard(|| {
        let entries = &required(lexicon, "lexicon")?.0.entries;
        check_row(row, entries.len())?;
        let [source, target] =
            [&entries[row].source, &entries[row].target].map(|word| palama_word::lend(word));
        required(entry, "entry")?.write(palama_entry { source, target, score: entries[row].score });
        Ok(())
    })
}

/// A view of an entry's part of speech, such as "noun" or "properNoun". Its `text` is NULL if there is none,
/// or no such row.
#[unsafe(no_mangle)]
pub extern "C" fn palama_lexicon_pos(lexicon: Option<&palama_lexicon>, row: usize) -> palama_word {
    let name = lexicon.and_then(|lexicon| lexicon.0.entries.get(row)?.pos.known_name());
    name.map_or(palama_word::none(), |name| palama_word::lend(name.as_bytes()))
}
