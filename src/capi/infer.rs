//! Inferring a dictionary from others.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::Zeroable;

use super::align::palama_alignment;
use super::lexicon::palama_lexicon;
use super::pointers::{
    Versioned, choice, create, file, optional_file, optional_text, read_options, required,
};
use super::run::{context, palama_run_options};
use super::status::{Failure, palama_status};
use crate::Files;
use crate::infer::{Options, from_folder};

/// The settings of `palama_infer`, as for `palama infer`. Each pointer may be NULL.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_infer_options {
    /// `sizeof(palama_infer_options)`.
    pub struct_size: usize,
    /// A name that `palama infer --method` takes; "auto" by default.
    pub method: *const c_char,
    /// A file to write too, with source, target, part of speech and confidence on each line.
    pub output: *const c_char,
    /// Dictionaries to leave out, with commas between them: "en-es,en-ca".
    pub hide: *const c_char,
    /// For "otic", the pivot language.
    pub pivot: *const c_char,
    /// For "graph-svr" and "oneta-svr", the dictionary to train on, such as "en-es".
    pub train: *const c_char,
    /// For "oneta" and "oneta-svr", a file of text in the source language.
    pub parallel_source: *const c_char,
    /// Its translation, line by line.
    pub parallel_target: *const c_char,
    /// An alignment of the two languages: "embedding" needs one, and "auto" can use one.
    pub alignment: *const palama_alignment,
    /// For "embedding", a CoNLL-U file in the source language.
    pub conllu: *const c_char,
    /// The least confidence of an entry, or 0 for the method's default.
    pub threshold: f64,
}

impl Versioned for palama_infer_options {
    const FIRST_SIZE: usize = 10 * size_of::<usize>() + 8;
}

/// Infers the dictionary between two languages, such as "en" and "fr", from a folder of dictionaries
/// named like en-es.tsv. An entry's score is its confidence. A pair of words can recur with another part
/// of speech, which only `options->output` shows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_infer(
    folder: *const c_char,
    from: *const c_char,
    to: *const c_char,
    options: *const palama_infer_options,
    run: *const palama_run_options,
    lexicon: Option<&mut MaybeUninit<*mut palama_lexicon>>,
) -> palama_status {
    create(lexicon, || {
        let given = read_options(options, "options")?;
        let parallel = match (optional_file(given.parallel_source)?, optional_file(given.parallel_target)?) {
            (Some(source), Some(target)) => Some([source.into(), target.into()]),
            (None, None) => None,
            _ => return Err(Failure::invalid("set both `parallel_source` and `parallel_target`")),
        };
        let options = Options {
            method: choice(given.method)?.unwrap_or_default(),
            threshold: (given.threshold != 0.0).then_some(given.threshold as f32),
            pivot: optional_text(given.pivot)?.map(Into::into),
            train: optional_text(given.train)?.map(Into::into),
            parallel,
            alignment: given.alignment.as_ref().map(|alignment| alignment.model.clone()),
            conllu: optional_file(given.conllu)?.map(Into::into),
            ..Default::default()
        };
        let hide: Vec<_> =
            optional_text(given.hide)?.unwrap_or("").split_terminator(',').map(Into::into).collect();
        let (from, to) = (required(optional_text(from)?, "from")?, required(optional_text(to)?, "to")?);
        let output = optional_file(given.output)?;
        Files::new().infers(file(folder)?, &options).writes(output).check()?;
        let context = context(run)?;
        let inferred = from_folder(file(folder)?, from, to, &hide, &options, &context)?;
        output.map(|path| inferred.save_with(path, &context)).transpose()?;
        Ok(palama_lexicon(inferred.to_lexicon()))
    })
}
