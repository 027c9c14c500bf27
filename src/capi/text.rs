//! The calls that start from text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::align::palama_alignment;
use super::data::palama_data;
use super::options::{argument, call, palama_option};
use super::pointers::{array, create, required, terminated};
use super::run::palama_run_options;
use super::space::palama_space;
use super::status::{Outcome, palama_status};
use crate::foreign::{self, Options, Value};

unsafe fn of_inputs(inputs: *const *const c_char, count: usize) -> Outcome<Options> {
    let paths =
        array(inputs, count, "inputs")?.iter().map(|&path| Ok(required(terminated(path), "path")?.into()));
    Ok(Options::default().with("inputs", Value::List(paths.collect::<Outcome<_>>()?)))
}

/// Learns to translate from text. The options name it: "source" and "target" are files or folders,
/// "source_documents" and "target_documents" texts in memory, "parallel" the files of one translated text
/// (it may be repeated), and "source_sentences" and "target_sentences" translated text in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_learn(
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    alignment: Option<&mut MaybeUninit<*mut palama_alignment>>,
) -> palama_status {
    create(alignment, || {
        palama_alignment::new(call(foreign::learn, Options::default(), options, option_count, run)?)
    })
}

/// Turns files of raw text into one corpus for `palama_train`. `counts` is the record that
/// `palama clean --json` prints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_clean(
    inputs: *const *const c_char,
    input_count: usize,
    output: *const c_char,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    counts: Option<&mut MaybeUninit<*mut palama_data>>,
) -> palama_status {
    create(counts, || {
        let named = of_inputs(inputs, input_count)?.with("output", argument(output, "output")?);
        call(foreign::clean, named, options, option_count, run).map(palama_data)
    })
}

/// Learns word vectors from files of cleaned text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_train(
    inputs: *const *const c_char,
    input_count: usize,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    space: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(space, || {
        call(foreign::train, of_inputs(inputs, input_count)?, options, option_count, run).map(palama_space)
    })
}

/// Finds the sentences that translate each other; the option "model" helps. Given "source_sentences" and
/// "target_sentences", `found` is a list of records with "source" and "target", which are places in those
/// lists, and "score", best first. Given the files or folders "source" and "target", the pairs go to the
/// file "output", and `found` is a record of their counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_mine(
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    found: Option<&mut MaybeUninit<*mut palama_data>>,
) -> palama_status {
    create(found, || call(foreign::mine, Options::default(), options, option_count, run).map(palama_data))
}

/// Links the words of translated text, which the options name as for `palama_learn`; "model" may help.
/// `links` has a list for each sentence pair, and in it a source and a target position for each link. For a
/// large text set "output": the links then go to that file, in the Pharaoh format, and the list is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_align_words(
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    links: Option<&mut MaybeUninit<*mut palama_data>>,
) -> palama_status {
    create(links, || {
        let links = call(foreign::align_words, Options::default(), options, option_count, run)?;
        Ok(palama_data(serde_json::json!(links)))
    })
}
