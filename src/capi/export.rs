//! Exporting an alignment for other tools.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::align::{palama_alignment, side_from};
use super::options::{argument, by_name, call, list, palama_option};
use super::pointers::{Versioned, new_words, palama_word, read_options};
use super::run::palama_run_options;
use super::status::{guard, palama_status};
use crate::{Side, foreign};

/// The settings of `palama_export`, as for `palama export`. Each pointer may be NULL.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_export_options {
    /// `sizeof(palama_export_options)`.
    pub struct_size: usize,
    /// A name that `palama export --format` takes; by default the extension decides.
    pub format: *const c_char,
    /// Translations per word, or 0 for the format's default.
    pub k: usize,
    /// Translate only this many of the most frequent words, or 0 for all.
    pub top: usize,
    /// Translate only these words.
    pub words: *const palama_word,
    /// The length of `words`.
    pub word_count: usize,
    /// For "marian" and "vmap", the file of the vocabulary that the MT model reads.
    pub source_vocabulary: *const c_char,
    /// The file of the vocabulary that it writes.
    pub target_vocabulary: *const c_char,
    /// The SentencePiece model of the text that it reads.
    pub source_spm: *const c_char,
    /// The SentencePiece model of the text that it writes.
    pub target_spm: *const c_char,
    /// For "vmap", the most frequent target words that are always allowed, or 0 for 1000.
    pub always: usize,
    /// The least confidence of a pair.
    pub min_confidence: f64,
    /// The `palama_side` to translate from.
    pub from: u32,
    /// Non-zero to keep only pairs whose translation leads back to the word.
    pub mutual: u32,
    /// For "tbx" and "tmx", the tag of the language that is translated from, if not the model's own.
    pub source_language: *const c_char,
    /// The tag of the language that is translated into.
    pub target_language: *const c_char,
    /// Any further options, by name.
    pub more: *const palama_option,
    /// The length of `more`.
    pub more_count: usize,
}

impl Versioned for palama_export_options {
    const FIRST_SIZE: usize = 11 * size_of::<usize>() + 16;
}

/// Writes a lexicon, an MT toolkit's table, a glossary or mapped vectors, replacing any old file atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_export(
    alignment: *const palama_alignment,
    path: *const c_char,
    options: *const palama_export_options,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        let given = read_options(options, "options")?;
        let mut named = by_name!(given: format, k, top, source_vocabulary, target_vocabulary, source_spm, target_spm,
            always, min_confidence, mutual, source_language, target_language);
        named.set("reverse", (side_from(given.from)? == Side::Target).to_string());
        new_words(given.words, given.word_count, "words")?;
        if !given.words.is_null() {
            named.set("words", list(given.words, given.word_count, "words")?);
        }
        let named =
            named.with("model", argument(alignment, "alignment")?).with("output", argument(path, "path")?);
        call(foreign::export, named, given.more, given.more_count, run).map(drop)
    })
}

/// Writes the dictionary file `input`, such as a reviewed spreadsheet, in another format.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_export_dictionary(
    input: *const c_char,
    path: *const c_char,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        let named = foreign::Options::default().with("input", argument(input, "input")?);
        call(
            foreign::export_dictionary,
            named.with("output", argument(path, "path")?),
            options,
            option_count,
            run,
        )
        .map(drop)
    })
}
