//! Learning, opening and saving an alignment, and reading its parts.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use bytemuck::Zeroable;

use super::lexicon::palama_lexicon;
use super::options::{argument, by_name, call, palama_option};
use super::pointers::{Versioned, c_string, create, file, read_options, required, write_results};
use super::run::{context, palama_run_options};
use super::space::{access_from, palama_space};
use super::status::{Failure, Outcome, guard, palama_status};
use super::transform::palama_transform;
use crate::{Alignment, Rating, Side, foreign};

/// Two spaces in one coordinate system, the transforms that led there, and a report.
pub struct palama_alignment {
    pub(super) model: Alignment,
    verdict: CString,
    report: CString,
}

impl palama_alignment {
    pub(super) fn new(model: Alignment) -> Outcome<Self> {
        let report = serde_json::to_string(model.report()).map_err(Failure::invalid)?;
        Ok(Self { verdict: c_string(&model.verdict().to_string()), report: c_string(&report), model })
    }
}

/// One of an alignment's two languages.
#[repr(u32)]
pub enum palama_side {
    /// The first space given to `palama_align`.
    PALAMA_SOURCE = 0,
    /// The second.
    PALAMA_TARGET = 1,
}

pub(super) fn side_from(code: u32) -> Outcome<Side> {
    match code {
        _ if code == palama_side::PALAMA_SOURCE as u32 => Ok(Side::Source),
        _ if code == palama_side::PALAMA_TARGET as u32 => Ok(Side::Target),
        _ => Err(Failure::invalid(format_args!("{code} is not a palama_side"))),
    }
}

/// Whether an alignment worked, judged without any test data.
#[repr(u32)]
pub enum palama_rating {
    /// The translations are no better than chance.
    PALAMA_RATING_FAILED = 0,
    /// There is a correspondence, but a weak one: check a sample before relying on it.
    PALAMA_RATING_DOUBTFUL = 1,
    /// The two spaces correspond word by word.
    PALAMA_RATING_GOOD = 2,
}

/// How often an alignment's first translation is likely to be right, for words such as a dictionary lists.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_expectation {
    /// `sizeof(palama_expectation)`, set by the caller.
    pub struct_size: usize,
    /// How many words count as common.
    pub common_words: usize,
    /// How many of the most confident entries are together right nine times in ten.
    pub safe_entries: usize,
    /// The words that have a known pair, which come on top of those.
    pub known_entries: usize,
    /// The share that is right among the words of a typical dictionary.
    pub overall: f32,
    /// The same among the common words.
    pub common: f32,
    /// The same among rare words.
    pub rare: f32,
    /// The least confidence among the safe entries.
    pub safe_confidence: f32,
}

impl Versioned for palama_expectation {
    const FIRST_SIZE: usize = 4 * size_of::<usize>() + 16;
}

/// The settings of `palama_align`. The defaults need no dictionary.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_align_options {
    /// `sizeof(palama_align_options)`.
    pub struct_size: usize,
    /// A name that `palama align --method` takes, or NULL for "auto".
    pub method: *const c_char,
    /// Known translations to start from, or NULL.
    pub dictionary: *const palama_lexicon,
    /// The seed of all random choices.
    pub seed: u64,
    /// Non-zero to take the words that both vocabularies hold as the dictionary.
    pub identical: u32,
    /// Non-zero to fit the dictionary alone, and induce no further pairs.
    pub no_self_learning: u32,
    /// Non-zero to make no use of spelling.
    pub structure_only: u32,
    /// Non-zero to leave the target vectors as they are, so that several languages can share them.
    pub fix_target: u32,
    /// Non-zero to get an alignment even if it is rated as failed.
    pub keep_failed: u32,
    /// Leave it zero.
    pub reserved: u32,
    /// Post-processing of the source, as for `palama align --source-steps`: "center,order:0.15". Or NULL.
    pub source_steps: *const c_char,
    /// The same for the target.
    pub target_steps: *const c_char,
    /// Where a published method gets its first pairs without a dictionary: "auto", or NULL for "own".
    pub start: *const c_char,
    /// How much work a published method does: "quick", "published", or NULL for the method's default.
    pub effort: *const c_char,
    /// Any further options, by name.
    pub more: *const palama_option,
    /// The length of `more`.
    pub more_count: usize,
}

impl Versioned for palama_align_options {
    const FIRST_SIZE: usize = 3 * size_of::<usize>() + 32;
}

/// Learns to translate between two spaces. Fails with `PALAMA_ALIGNMENT_FAILED` if the result is no
/// better than chance. The alignment keeps no reference to the spaces or the dictionary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_align(
    source: *const palama_space,
    target: *const palama_space,
    options: *const palama_align_options,
    run: *const palama_run_options,
    alignment: Option<&mut MaybeUninit<*mut palama_alignment>>,
) -> palama_status {
    create(alignment, || {
        let given = read_options(options, "options")?;
        let named = by_name!(given: method, dictionary, seed, identical, structure_only, fix_target, keep_failed,
            source_steps, target_steps, start, effort);
        let named = named.with("self_learning", (given.no_self_learning == 0).to_string());
        let named =
            named.with("source", argument(source, "source")?).with("target", argument(target, "target")?);
        palama_alignment::new(call(foreign::align, named, given.more, given.more_count, run)?)
    })
}

/// Opens a `.plm` file that holds an alignment. `access` is a `palama_access`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_alignment_open(
    path: *const c_char,
    access: u32,
    alignment: Option<&mut MaybeUninit<*mut palama_alignment>>,
) -> palama_status {
    create(alignment, || palama_alignment::new(Alignment::open_with(file(path)?, access_from(access)?)?))
}

/// Writes a `.plm` file, replacing any old one atomically.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_alignment_save(
    alignment: Option<&palama_alignment>,
    path: *const c_char,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| Ok(required(alignment, "alignment")?.model.save_with(file(path)?, &context(run)?)?))
}

/// Frees an alignment.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_free(alignment: Option<Box<palama_alignment>>) {
    drop(alignment);
}

/// The verdict in one word.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_rating(alignment: Option<&palama_alignment>) -> palama_rating {
    match alignment.map(|alignment| alignment.model.verdict().rating) {
        Some(Rating::Good) => palama_rating::PALAMA_RATING_GOOD,
        Some(Rating::Doubtful) => palama_rating::PALAMA_RATING_DOUBTFUL,
        Some(Rating::Failed) | None => palama_rating::PALAMA_RATING_FAILED,
    }
}

/// A view of the verdict for a person to read, with its evidence and advice. It ends in a NUL.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_verdict(alignment: Option<&palama_alignment>) -> *const c_char {
    alignment.map_or(ptr::null(), |alignment| alignment.verdict.as_ptr())
}

/// The figures that the verdict states. There are none if the alignment failed, if its dictionary has every
/// word, or in a store of format version 1: the counts are then 0 and the other fields NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_alignment_expectation(
    alignment: Option<&palama_alignment>,
    expectation: *mut palama_expectation,
) -> palama_status {
    guard(|| {
        write_results(expectation, "expectation", || {
            let stated = required(alignment, "alignment")?.model.verdict().expectation.as_ref();
            let [common_words, safe_entries, known_entries] =
                stated.map_or([0; 3], |it| [it.common_words, it.safe_entries, it.known_entries]);
            let [overall, common, rare, safe_confidence] =
                stated.map_or([f32::NAN; 4], |it| [it.overall, it.common, it.rare, it.safe_confidence]);
            Ok(palama_expectation {
                struct_size: 0,
                common_words,
                safe_entries,
                known_entries,
                overall,
                common,
                rare,
                safe_confidence,
            })
        })
    })
}

/// A view of the whole report, as the JSON that `palama align --json` prints. It ends in a NUL.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_report(alignment: Option<&palama_alignment>) -> *const c_char {
    alignment.map_or(ptr::null(), |alignment| alignment.report.as_ptr())
}

/// Gives a new handle to one language's words and mapped vectors, without copying them. `side` is a
/// `palama_side`.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_space(
    alignment: Option<&palama_alignment>,
    side: u32,
    space: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(space, || {
        Ok(palama_space(required(alignment, "alignment")?.model.space(side_from(side)?).clone()))
    })
}

/// Gives a new handle to what takes one language's original vectors, or new ones like them, into the
/// shared space. `side` is a `palama_side`.
#[unsafe(no_mangle)]
pub extern "C" fn palama_alignment_transform(
    alignment: Option<&palama_alignment>,
    side: u32,
    transform: Option<&mut MaybeUninit<*mut palama_transform>>,
) -> palama_status {
    create(transform, || {
        Ok(palama_transform(required(alignment, "alignment")?.model.transform(side_from(side)?).clone()))
    })
}

/// Makes a new space by mapping more vectors from the embedding model that one language's came from. It
/// refuses those of another model, which `palama_space_transformed` cannot tell. `side` is a `palama_side`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_alignment_map(
    alignment: Option<&palama_alignment>,
    side: u32,
    space: Option<&palama_space>,
    run: *const palama_run_options,
    mapped: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(mapped, || {
        let (model, space) = (&required(alignment, "alignment")?.model, &required(space, "space")?.0);
        Ok(palama_space(model.map(side_from(side)?, space, &context(run)?)?))
    })
}
