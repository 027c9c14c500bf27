//! A model as a dictionary: its entries, its pages, and the user's decisions.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::align::palama_alignment;
use super::data::palama_data;
use super::lexicon::palama_lexicon;
use super::options::{argument, call, list, of_model, palama_option};
use super::pointers::{create, palama_word};
use super::run::palama_run_options;
use super::status::{guard, palama_status};
use crate::foreign;

/// Gives a list with the entry of each word or term: a record of its headword, forms,
/// translations, and their parts of speech and examples. An inflected form gives its headword's entry, and
/// an unknown word none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_entries(
    alignment: *const palama_alignment,
    words: *const palama_word,
    count: usize,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    entries: Option<&mut MaybeUninit<*mut palama_data>>,
) -> palama_status {
    create(entries, || {
        let named = of_model(alignment)?.with("words", list(words, count, "words")?);
        call(foreign::entries, named, options, option_count, run).map(palama_data)
    })
}

/// Gives the list of all entries, the surest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_glossary(
    alignment: *const palama_alignment,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    entries: Option<&mut MaybeUninit<*mut palama_data>>,
) -> palama_status {
    create(entries, || {
        call(foreign::glossary, of_model(alignment)?, options, option_count, run).map(palama_data)
    })
}

/// Gives the induced dictionary, most frequent word first, scored by confidence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_alignment_lexicon(
    alignment: *const palama_alignment,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    lexicon: Option<&mut MaybeUninit<*mut palama_lexicon>>,
) -> palama_status {
    create(lexicon, || {
        call(foreign::lexicon, of_model(alignment)?, options, option_count, run).map(palama_lexicon)
    })
}

/// Writes one HTML page that shows whether a model is sound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_write_report(
    alignment: *const palama_alignment,
    path: *const c_char,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        let named = of_model(alignment)?.with("output", argument(path, "path")?);
        call(foreign::write_report, named, options, option_count, run)
    })
}

/// Writes one HTML page for accepting and rejecting translations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_write_review(
    alignment: *const palama_alignment,
    path: *const c_char,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        let named = of_model(alignment)?.with("output", argument(path, "path")?);
        call(foreign::write_review, named, options, option_count, run)
    })
}

/// Makes a model that obeys the decisions: a score of 1 accepts a pair, and 0 rejects it. With the option
/// "reverse" their target words come first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_revise(
    alignment: *const palama_alignment,
    decisions: *const palama_lexicon,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    revised: Option<&mut MaybeUninit<*mut palama_alignment>>,
) -> palama_status {
    create(revised, || {
        let named = of_model(alignment)?.with("decisions", argument(decisions, "decisions")?);
        palama_alignment::new(call(foreign::revise, named, options, option_count, run)?)
    })
}
