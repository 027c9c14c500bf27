//! Making, saving and reading a space.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use bstr::ByteSlice;
use bytemuck::Zeroable;

use super::pointers::{
    Buffer, Versioned, create, file, matrix, new_words, optional_text, palama_word, read_options, required,
    utf8,
};
use super::run::{context, palama_run_options};
use super::status::palama_status::PALAMA_UNKNOWN_WORD;
use super::status::{Failure, Outcome, guard, palama_status};
use crate::{Access, ReadOptions, Space, Vocabulary, WriteOptions};

/// Words in frequency order with their vectors.
pub struct palama_space(pub(super) Space<'static>);

/// How a `.plm` store is brought into memory. Other formats are always copied and checked.
/// If another program overwrites a mapped file, calls fail with `PALAMA_BAD_FILE`.
#[repr(u32)]
pub enum palama_access {
    /// Map the file in constant time and share its pages with other processes. Only its header and
    /// length are checked.
    PALAMA_MAPPED = 0,
    /// Map the file and check every checksum, which reads it whole.
    PALAMA_VERIFIED = 1,
    /// Read the file into private memory and check every checksum. It may change afterwards.
    PALAMA_COPIED = 2,
}

pub(super) fn access_from(code: u32) -> Outcome<Access> {
    match code {
        _ if code == palama_access::PALAMA_MAPPED as u32 => Ok(Access::Mapped),
        _ if code == palama_access::PALAMA_VERIFIED as u32 => Ok(Access::Verified),
        _ if code == palama_access::PALAMA_COPIED as u32 => Ok(Access::Copied),
        _ => Err(Failure::invalid(format_args!("{code} is not a palama_access"))),
    }
}

/// How `palama_space_open` reads.
#[derive(Zeroable)]
#[repr(C)]
pub struct palama_open_options {
    /// `sizeof(palama_open_options)`.
    pub struct_size: usize,
    /// Read only this many words, from the top; 0 for all.
    pub limit: usize,
    /// A language tag to give the space, such as "si", or NULL.
    pub language: *const c_char,
    /// A `palama_access`.
    pub access: u32,
    /// Leave it zero.
    pub reserved: u32,
}

impl Versioned for palama_open_options {
    const FIRST_SIZE: usize = 3 * size_of::<usize>() + 8;
}

fn tagged(space: Space<'static>, language: Option<&str>) -> palama_space {
    palama_space(language.into_iter().fold(space, Space::with_language))
}

/// Opens a `.plm` store, word2vec text or binary, fastText, GloVe or NumPy vectors, gzipped or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_open(
    path: *const c_char,
    options: *const palama_open_options,
    run: *const palama_run_options,
    space: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(space, || {
        let options = read_options(options, "options")?;
        let (limit, access) = ((options.limit > 0).then_some(options.limit), access_from(options.access)?);
        let language = optional_text(options.language)?;
        let options = ReadOptions { limit, access, ..ReadOptions::default() };
        Ok(tagged(Space::open_with(file(path)?, &options, &context(run)?)?, language))
    })
}

/// Makes a space over the caller's own matrix: `count` rows of `dimension` floats, most frequent word
/// first. The matrix is not copied, so it must stay as it is until the space is freed; nothing made from
/// the space refers to it, except by `palama_space_approximate`. The words go into the space's index and
/// need not outlive the call. `language` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_borrow(
    words: *const palama_word,
    vectors: *const f32,
    count: usize,
    dimension: usize,
    language: *const c_char,
    space: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(space, || {
        let vectors = matrix(vectors, count, dimension)?;
        let words = Vocabulary::new(new_words(words, count, "words")?)?;
        Ok(tagged(Space::borrowed(words, vectors)?, optional_text(language)?))
    })
}

/// Writes a space, replacing any old file atomically. The extension chooses the format: `.plm`, which
/// opens in constant time, `.vec`, `.glove`, `.bin` or `.npy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_save(
    space: Option<&palama_space>,
    path: *const c_char,
    run: *const palama_run_options,
) -> palama_status {
    guard(|| {
        Ok(required(space, "space")?.0.save_with(file(path)?, &WriteOptions::default(), &context(run)?)?)
    })
}

/// Frees a space.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_free(space: Option<Box<palama_space>>) {
    drop(space);
}

/// The number of words.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_size(space: Option<&palama_space>) -> usize {
    space.map_or(0, |space| space.0.len())
}

/// The length of a vector.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_dimension(space: Option<&palama_space>) -> usize {
    space.map_or(0, |space| space.0.dimension())
}

/// A view of the language tag. Its `text` is NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_language(space: Option<&palama_space>) -> palama_word {
    let tag = space.and_then(|space| space.0.language());
    tag.map_or(palama_word::none(), |tag| palama_word::lend(tag.as_bytes()))
}

/// A view of all vectors, row after row with no gaps: row `r` starts at `r * dimension`.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_matrix(space: Option<&palama_space>) -> *const f32 {
    space.map_or(ptr::null(), |space| space.0.vectors().values().as_ptr())
}

/// Fails unless `row` is below `rows`.
pub(super) fn check_row(row: usize, rows: usize) -> Outcome {
    if row < rows {
        Ok(())
    } else {
        Err(Failure::invalid(format_args!("there is no row {row} among {rows}")))
    }
}

/// Gives a view of a row's word. It holds the bytes of the original file, even if they are not UTF-8.
#[unsafe(no_mangle)]
pub extern "C" fn palama_space_word(
    space: Option<&palama_space>,
    row: usize,
    word: Option<&mut MaybeUninit<palama_word>>,
) -> palama_status {
    guard(|| {
        let words = required(space, "space")?.0.words();
        check_row(row, words.len())?;
        required(word, "word")?.write(palama_word::lend(words.word(row)?));
        Ok(())
    })
}

/// The row of a word. Whatever bytes a vocabulary holds can be asked for; others must be UTF-8.
#[inline]
unsafe fn find(space: &Space, word: palama_word) -> Outcome<Option<usize>> {
    let word = word.bytes()?;
    let row = space.words().find(word);
    space.words().check_unchanged()?;
    match row {
        None => utf8(word).map(|_| None),
        row => Ok(row),
    }
}

/// The bytes of a word that [`find`] accepts.
pub(super) unsafe fn checked_word<'a>(space: &Space, word: palama_word) -> Outcome<&'a [u8]> {
    find(space, word).and(word.bytes())
}

/// Like [`Vocabulary::require`], whose error would allocate.
#[inline]
unsafe fn require(space: &Space, word: palama_word) -> Outcome<usize> {
    match find(space, word)? {
        Some(row) => Ok(row),
        None => {
            let word = word.bytes()?.as_bstr();
            Err(Failure::new(PALAMA_UNKNOWN_WORD, format_args!("\"{word}\" is not in the vocabulary")))
        }
    }
}

/// Gives the row of a word, or else of the most frequent word that differs from it only in letter case
/// or encoding. Fails with `PALAMA_UNKNOWN_WORD` if there is neither.
/// Allocates nothing if the word is present as given, or is ASCII without capitals.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_find(
    space: Option<&palama_space>,
    word: *const c_char,
    length: usize,
    row: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        required(row, "row")?
            .write(require(&required(space, "space")?.0, palama_word { text: word, length })?);
        Ok(())
    })
}

/// Gives a view of the vector of a word, which is found as by `palama_space_find`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_vector(
    space: Option<&palama_space>,
    word: *const c_char,
    length: usize,
    vector: Option<&mut MaybeUninit<*const f32>>,
) -> palama_status {
    guard(|| {
        let (space, vector) = (&required(space, "space")?.0, required(vector, "vector")?);
        vector.write(space.vectors().row(require(space, palama_word { text: word, length })?).as_ptr());
        Ok(())
    })
}

/// Copies the vector of a word: its own, or else one composed from subwords, which fastText models have
/// and an alignment's mapped spaces do not. Fails with `PALAMA_UNKNOWN_WORD` if there is neither.
/// `vector` has room for `capacity` floats and needs the space's dimension.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_embed(
    space: Option<&palama_space>,
    word: *const c_char,
    length: usize,
    vector: *mut f32,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let space = &required(space, "space")?.0;
        let vector = Buffer::new(vector, capacity, space.dimension(), "vector")?;
        vector.fill(space.embed(checked_word(space, palama_word { text: word, length })?)?.iter().copied());
        Ok(())
    })
}

/// Gives views of up to three frequent words that are one or two edits from a word, nearest first.
/// `spellings` has `capacity` slots, and `found` gets the number filled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_near_spellings(
    space: Option<&palama_space>,
    word: *const c_char,
    length: usize,
    spellings: *mut palama_word,
    capacity: usize,
    found: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        let (space, found) = (&required(space, "space")?.0, required(found, "found")?);
        let spellings = Buffer::new(spellings, capacity, capacity, "spellings")?;
        let near = space.words().near_spellings(checked_word(space, palama_word { text: word, length })?);
        space.words().check_unchanged()?;
        found.write(near.len().min(capacity));
        spellings.fill(near.into_iter().map(|word| palama_word::lend(word)));
        Ok(())
    })
}
