//! Neighbours, and how any search delivers its results.

use std::ffi::c_char;
use std::iter;
use std::mem::MaybeUninit;

use super::pointers::{Buffer, array, matrix, palama_word, required};
use super::run::{context, palama_run_options};
use super::space::{find, palama_space};
use super::status::{Failure, Outcome, guard, palama_status};
use crate::{Answer, Ranking, ScoredWord, Space};

/// One result of a search. In a slot that has no result, `word.text` is NULL.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct palama_match {
    /// A view of the word that was found.
    pub word: palama_word,
    /// Its row, which is also its frequency rank.
    pub row: u32,
    /// Higher is better.
    pub score: f32,
}

/// A caller's buffer with `k` slots for each query.
pub(super) struct Slots {
    buffer: Buffer<palama_match>,
    k: usize,
}

impl Slots {
    pub(super) unsafe fn new(
        matches: *mut palama_match,
        capacity: usize,
        queries: usize,
        k: usize,
    ) -> Outcome<Self> {
        if k == 0 {
            return Err(Failure::invalid("`k` must be at least 1"));
        }
        Ok(Self { buffer: Buffer::new(matches, capacity, queries.saturating_mul(k), "matches")?, k })
    }

    /// Writes each query's list, and empty slots after it.
    fn fill<'a>(self, lists: impl IntoIterator<Item = Vec<ScoredWord<'a>>>) {
        let empty = palama_match { word: palama_word::none(), row: u32::MAX, score: f32::NAN };
        self.buffer.fill(lists.into_iter().flat_map(|list| {
            let matches = list.into_iter().map(|found| palama_match {
                word: palama_word::lend(found.word),
                row: found.row as u32,
                score: found.score,
            });
            matches.chain(iter::repeat(empty)).take(self.k)
        }));
    }

    pub(super) fn answer_all(self, to: &Space, ranking: &Ranking) -> Outcome {
        self.fill(ranking.iter().map(|matches| to.name(matches)).collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// Searches for words of `from`'s language. Those that have no vector get empty slots.
    pub(super) unsafe fn answer_words<'a>(
        self,
        from: &Space,
        words: &[palama_word],
        search: impl FnOnce(&[&[u8]]) -> Outcome<Vec<Answer<'a>>>,
    ) -> Outcome {
        let words = words.iter().map(|&word| find(from, word).and(word.bytes()));
        self.fill(search(&words.collect::<Outcome<Vec<_>>>()?)?.into_iter().map(|answer| answer.results));
        Ok(())
    }

    /// Searches for one word, which must have a vector.
    pub(super) unsafe fn answer_word<'a>(
        self,
        from: &Space,
        word: palama_word,
        found: Option<&mut MaybeUninit<usize>>,
        search: impl FnOnce(&[&[u8]]) -> Outcome<Vec<Answer<'a>>>,
    ) -> Outcome {
        let (found, word) = (required(found, "found")?, find(from, word).and(word.bytes())?);
        let results = from.words().sole_result(word, search(&[word])?)?;
        found.write(results.len());
        self.fill([results]);
        Ok(())
    }
}

/// Finds the `k` words with the highest cosine to a word, other than itself. `matches` has `k` slots,
/// and `found` gets the number filled, which is less than `k` only if the space is that small.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_neighbors(
    space: Option<&palama_space>,
    word: *const c_char,
    length: usize,
    k: usize,
    run: *const palama_run_options,
    matches: *mut palama_match,
    found: Option<&mut MaybeUninit<usize>>,
) -> palama_status {
    guard(|| {
        let space = &required(space, "space")?.0;
        let search = |words: &[&[u8]]| Ok(space.neighbors_of_words(words, k, &context(run)?)?);
        Slots::new(matches, k, 1, k)?.answer_word(space, palama_word { text: word, length }, found, search)
    })
}

/// `palama_space_neighbors` for `count` words, which is far faster per word. An unknown word is no error:
/// its slots are empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_neighbors_batch(
    space: Option<&palama_space>,
    words: *const palama_word,
    count: usize,
    k: usize,
    run: *const palama_run_options,
    matches: *mut palama_match,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let space = &required(space, "space")?.0;
        let search = |words: &[&[u8]]| Ok(space.neighbors_of_words(words, k, &context(run)?)?);
        Slots::new(matches, capacity, count, k)?.answer_words(space, array(words, count, "words")?, search)
    })
}

/// Finds the `k` words with the highest cosine to each of `count` vectors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_search(
    space: Option<&palama_space>,
    vectors: *const f32,
    count: usize,
    dimension: usize,
    k: usize,
    run: *const palama_run_options,
    matches: *mut palama_match,
    capacity: usize,
) -> palama_status {
    guard(|| {
        let (space, slots) = (&required(space, "space")?.0, Slots::new(matches, capacity, count, k)?);
        slots.answer_all(space, &space.search(matrix(vectors, count, dimension)?, k, &context(run)?)?)
    })
}
