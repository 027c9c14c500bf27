//! Translating and evaluating.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use bytemuck::Zeroable;

use super::align::{palama_alignment, side_from};
use super::lexicon::palama_lexicon;
use super::pointers::{Versioned, array, choice, matrix, palama_word, read_options, required, write_results};
use super::run::{context, palama_run_options};
use super::search::{Asked, Slots, palama_match, palama_origin};
use super::status::{Outcome, guard, palama_status};
use crate::{Evaluation, Pivot, Translator, evaluate};

/// The direction of translation, and how candidates are ranked.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_translate_options {
    /// `sizeof(palama_translate_options)`.
    pub struct_size: usize,
    /// A name that `palama translate --retrieval` takes, such as "csls", or NULL for the default, whose
    /// score is a confidence in [0, 1].
    pub retrieval: *const c_char,
    /// The `palama_side` that queries are in.
    pub from: u32,
    /// The beta of "invsoftmax", or 0 for the default.
    pub inverse_temperature: f32,
    /// NULL, or a slot for each slot of `matches`, in which a translation of words says whether that result is
    /// known, found or guessed.
    pub origins: *mut palama_origin,
}

impl Versioned for palama_translate_options {
    const FIRST_SIZE: usize = 2 * size_of::<usize>() + 8;
}

/// Accuracy on a test dictionary, as fractions. Only covered words are scored, and any gold
/// translation counts.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_evaluation {
    /// `sizeof(palama_evaluation)`, set by the caller.
    pub struct_size: usize,
    /// The number of different source words in the dictionary.
    pub words: usize,
    /// The number of those that have a vector, as does one of their translations.
    pub covered: usize,
    /// `covered` over `words`.
    pub coverage: f64,
    /// The share of covered words whose first translation is right.
    pub p_at_1: f64,
    /// The share with a right translation among the first five.
    pub p_at_5: f64,
    /// The share with a right translation among the first ten.
    pub p_at_10: f64,
    /// The mean reciprocal rank of the first right translation, within the first ten.
    pub mrr: f64,
    /// `p_at_1` over all the words, where one that is not covered counts as wrong.
    pub p_at_1_all: f64,
}

impl Versioned for palama_evaluation {
    const FIRST_SIZE: usize = 3 * size_of::<usize>() + 40;
}

unsafe fn translator(
    alignment: Option<&palama_alignment>,
    options: *const palama_translate_options,
) -> Outcome<Translator<'_>> {
    let options = read_options(options, "options")?;
    let translator = required(alignment, "alignment")?.model.translator(side_from(options.from)?);
    let translator = translator.with_retrieval(choice(options.retrieval)?.unwrap_or_default());
    Ok(match options.inverse_temperature {
        0.0 => translator,
        beta => translator.with_inverse_temperature(beta),
    })
}

unsafe fn translate(
    alignment: Option<&palama_alignment>,
    options: *const palama_translate_options,
    asked: Asked,
    run: *const palama_run_options,
    slots: Slots,
) -> Outcome {
    let translator = translator(alignment, options)?;
    slots.with_origins(read_options(options, "options")?.origins)?.answer_words(
        translator.from(),
        asked,
        |words, k| Ok(translator.words(words, k, &context(run)?)?),
        |answer, found| translator.origin(answer, found),
    )
}

/// Finds the `k` best translations of a word. `matches` has `k` slots, and `found` gets the number
/// filled. By the default retrieval the user's known pairs come first, even for a word that has no vector,
/// and rejected pairs are left out. Any other word outside the vocabulary is composed from subwords, if its
/// language's vectors had them. If not, the call fails with `PALAMA_UNKNOWN_WORD`, and the message names
/// near spellings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_translate(
    alignment: Option<&palama_alignment>,
    word: *const c_char,
    length: usize,
    k: usize,
    options: *const palama_translate_options,
    run: *const palama_run_options,
    matches: *mut palama_match,
    found: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        let asked = Asked::One(palama_word { text: word, length }, found);
        translate(alignment, options, asked, run, Slots::new(matches, k, 1, k)?)
    })
}

/// `palama_translate` for `count` words, which is far faster per word. An unknown word is no error: its
/// slots are empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_translate_batch(
    alignment: Option<&palama_alignment>,
    words: *const palama_word,
    count: usize,
    k: usize,
    options: *const palama_translate_options,
    run: *const palama_run_options,
    matches: *mut palama_match,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let asked = Asked::Batch(array(words, count, "words")?);
        translate(alignment, options, asked, run, Slots::new(matches, capacity, count, k)?)
    })
}

/// `palama_translate_batch` through the language that two models share, on either side of each: from the
/// first one's other language into the second one's. `origins` is NULL or as in `palama_translate_options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_translate_through(
    first: Option<&palama_alignment>,
    second: Option<&palama_alignment>,
    words: *const palama_word,
    count: usize,
    k: usize,
    origins: *mut palama_origin,
    run: *const palama_run_options,
    matches: *mut palama_match,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let pivot = Pivot::new(&required(first, "first")?.model, &required(second, "second")?.model)?;
        Slots::new(matches, capacity, count, k)?.with_origins(origins)?.answer_words(
            pivot.from(),
            Asked::Batch(array(words, count, "words")?),
            |words, k| Ok(pivot.words(words, k, &context(run)?)?),
            |answer, found| pivot.origin(answer, found),
        )
    })
}

/// Finds the `k` best translations of each of `count` vectors, which are in the query language's
/// original space and need not belong to any of its words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_translate_vectors(
    alignment: Option<&palama_alignment>,
    vectors: *const f32,
    count: usize,
    dimension: usize,
    k: usize,
    options: *const palama_translate_options,
    run: *const palama_run_options,
    matches: *mut palama_match,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let (translator, slots) = (translator(alignment, options)?, Slots::new(matches, capacity, count, k)?);
        let ranking = translator.vectors(matrix(vectors, count, dimension)?, k, &context(run)?)?;
        slots.answer_all(translator.to(), &ranking)
    })
}

/// Scores an alignment on a dictionary whose first column is in the query language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_evaluate(
    alignment: Option<&palama_alignment>,
    gold: Option<&palama_lexicon>,
    options: *const palama_translate_options,
    run: *const palama_run_options,
    evaluation: *mut palama_evaluation,
) -> palama_status {
    guard(|| {
        write_results(evaluation, "evaluation", || {
            let Evaluation { words, covered, coverage, p_at_1, p_at_5, p_at_10, mrr, p_at_1_all, .. } =
                evaluate(&translator(alignment, options)?, &required(gold, "gold")?.0, &context(run)?)?;
            Ok(palama_evaluation {
                struct_size: 0,
                words,
                covered,
                coverage,
                p_at_1,
                p_at_5,
                p_at_10,
                mrr,
                p_at_1_all,
            })
        })
    })
}
