//! A sentence's shortlist, for a decoder.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use super::align::palama_alignment;
use super::options::{call, of_model, palama_option};
use super::pointers::{Buffer, array, create, palama_word, required};
use super::run::palama_run_options;
use super::status::{Outcome, guard, palama_status};
use crate::{Shortlist, foreign};

/// Gives each sentence the target tokens that a decoder needs to consider. A token's id is its place in the
/// MT model's vocabulary or, without one, the word's row.
pub struct palama_shortlist(Shortlist);

/// Works out the translations of every token, once. The options "source_spm" and "target_spm", or
/// "source_vocabulary" and "target_vocabulary", name the MT model's files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_shortlist_new(
    alignment: *const palama_alignment,
    options: *const palama_option,
    option_count: usize,
    run: *const palama_run_options,
    shortlist: Option<&mut MaybeUninit<*mut palama_shortlist>>,
) -> palama_status {
    create(shortlist, || {
        call(foreign::shortlist, of_model(alignment)?, options, option_count, run).map(palama_shortlist)
    })
}

/// Frees a shortlist.
#[unsafe(no_mangle)]
pub extern "C" fn palama_shortlist_free(shortlist: Option<Box<palama_shortlist>>) {
    drop(shortlist);
}

/// The number of target tokens, and so a `capacity` that is always enough.
#[unsafe(no_mangle)]
pub extern "C" fn palama_shortlist_size(shortlist: Option<&palama_shortlist>) -> usize {
    shortlist.map_or(0, |shortlist| shortlist.0.targets().len())
}

/// A view of a target token. Its `text` is NULL if there is no such id.
#[unsafe(no_mangle)]
pub extern "C" fn palama_shortlist_token(shortlist: Option<&palama_shortlist>, id: u32) -> palama_word {
    let token = shortlist.and_then(|shortlist| shortlist.0.targets().get(id as usize));
    token.map_or(palama_word::none(), |token| palama_word::lend(token))
}

unsafe fn deliver(
    allowed: Vec<u32>,
    ids: *mut u32,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> Outcome {
    let ids = Buffer::new(ids, capacity, allowed.len(), "ids")?;
    required(found, "found")?.write(allowed.len());
    ids.fill(allowed.into_iter());
    Ok(())
}

/// Gives the ids of the target tokens for a sentence, in order, and in `found` their number. The sentence is
/// plain text, or its pieces with spaces between them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_shortlist_of_text(
    shortlist: Option<&palama_shortlist>,
    sentence: *const c_char,
    length: usize,
    ids: *mut u32,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        let sentence = array(sentence.cast::<u8>(), length, "sentence")?;
        deliver(required(shortlist, "shortlist")?.0.of_text(sentence)?, ids, capacity, found)
    })
}

/// The same for a sentence that is given as the ids of its `count` tokens.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_shortlist_of_ids(
    shortlist: Option<&palama_shortlist>,
    sentence: *const u32,
    count: usize,
    ids: *mut u32,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        let sentence = array(sentence, count, "sentence")?;
        deliver(required(shortlist, "shortlist")?.0.of_ids(sentence)?, ids, capacity, found)
    })
}
