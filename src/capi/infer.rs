//! Inferring a dictionary from others.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::Zeroable;

use super::align::palama_alignment;
use super::lexicon::palama_lexicon;
use super::options::{argument, by_name, call, palama_option};
use super::pointers::{Versioned, create, read_options, terminated};
use super::run::palama_run_options;
use super::status::palama_status;
use crate::foreign::{self, Value};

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
    /// Any further options, by name.
    pub more: *const palama_option,
    /// The length of `more`.
    pub more_count: usize,
}

impl Versioned for palama_infer_options {
    const FIRST_SIZE: usize = 10 * size_of::<usize>() + 8;
}

/// Infers the dictionary between two languages, such as "en" and "fr", from a folder of dictionaries
/// named like en-es.tsv. An entry's score is its confidence. A pair of words can recur with another part
/// of speech, which `palama_lexicon_pos` gives.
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
        let mut named = by_name!(given: method, output, hide, pivot, train, alignment, conllu, threshold);
        let parallel = [given.parallel_source, given.parallel_target].map(|path| terminated(path));
        if parallel != [None; 2] {
            named.set("parallel", Value::List(parallel.into_iter().flatten().map(Into::into).collect()));
        }
        for (name, text) in [("folder", folder), ("from", from), ("to", to)] {
            named.set(name, argument(text, name)?);
        }
        call(foreign::infer, named, given.more, given.more_count, run).map(palama_lexicon)
    })
}
