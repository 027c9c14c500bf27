//! Exporting an alignment for other tools.

use std::ffi::c_char;

use bytemuck::Zeroable;

use super::align::{palama_alignment, side_from};
use super::pointers::{
    Versioned, choice, file, new_words, optional_file, optional_text, palama_word, read_options, required,
};
use super::run::{context, palama_run_options};
use super::status::{Outcome, guard, palama_status};
use crate::{ExportOptions, Selection, TokenFiles, export};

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
}

impl Versioned for palama_export_options {
    const FIRST_SIZE: usize = 11 * size_of::<usize>() + 16;
}

/// Writes a lexicon, an MT toolkit's table, a glossary or mapped vectors, replacing any old file atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_export(
    alignment: Option<&palama_alignment>,
    path: *const c_char,
    options: *const palama_export_options,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        let given = read_options(options, "options")?;
        let set = |count: usize| (count > 0).then_some(count);
        let tokens = |vocabulary, sentencepiece| -> Outcome<TokenFiles> {
            let [vocabulary, sentencepiece] = [optional_file(vocabulary)?, optional_file(sentencepiece)?];
            Ok(TokenFiles {
                vocabulary: vocabulary.map(Into::into),
                sentencepiece: sentencepiece.map(Into::into),
                ..Default::default()
            })
        };
        let words = new_words(given.words, given.word_count, "words")?;
        let options = ExportOptions {
            format: choice(given.format)?.unwrap_or_default(),
            selection: Selection {
                from: side_from(given.from)?,
                k: set(given.k),
                min_confidence: given.min_confidence as f32,
                mutual: given.mutual != 0,
                top: set(given.top),
                words: (!given.words.is_null()).then(|| words.into_iter().map(Into::into).collect()),
                ..Default::default()
            },
            tokens: [
                tokens(given.source_vocabulary, given.source_spm)?,
                tokens(given.target_vocabulary, given.target_spm)?,
            ],
            always: set(given.always),
            languages: [optional_text(given.source_language)?, optional_text(given.target_language)?]
                .map(|tag| tag.map(Into::into)),
            ..Default::default()
        };
        export(&required(alignment, "alignment")?.model, file(path)?, &options, &context(run)?)?;
        Ok(())
    })
}
