//! Neighbours, and how any search delivers its results.

use std::ffi::c_char;
use std::iter;
use std::mem::MaybeUninit;

use super::pointers::{Buffer, array, matrix, palama_word, required};
use super::run::{context, palama_run_options};
use super::space::{find, palama_space, require};
use super::status::{Failure, Outcome, guard, palama_status};
use crate::{Ranking, Space};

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

    /// Writes a list from `ranking` for each query that was `answered`, and empty slots elsewhere.
    fn fill(self, to: &Space, ranking: &Ranking, answered: impl Iterator<Item = bool>) -> Outcome {
        let named = (0..ranking.len()).map(|query| to.name(ranking.of(query)));
        let mut lists = named.collect::<Result<Vec<_>, _>>()?.into_iter();
        let empty = palama_match { word: palama_word::none(), row: u32::MAX, score: f32::NAN };
        self.buffer.fill(answered.flat_map(|answered| {
            let list = answered.then(|| lists.next()).flatten().unwrap_or_default();
            let matches = list.into_iter().map(|found| palama_match {
                word: palama_word::lend(found.word),
                row: found.row as u32,
                score: found.score,
            });
            matches.chain(iter::repeat(empty)).take(self.k)
        }));
        Ok(())
    }

    pub(super) fn answer_all(self, to: &Space, ranking: &Ranking) -> Outcome {
        self.fill(to, ranking, iter::repeat_n(true, ranking.len()))
    }

    /// Searches for the words that `from` knows, and skips the others.
    pub(super) unsafe fn answer_words(
        self,
        [from, to]: [&Space; 2],
        words: &[palama_word],
        search: impl FnOnce(&[usize]) -> Outcome<Ranking>,
    ) -> Outcome {
        let rows = words.iter().map(|&word| find(from, word)).collect::<Outcome<Vec<_>>>()?;
        let ranking = search(&rows.iter().flatten().copied().collect::<Vec<_>>())?;
        self.fill(to, &ranking, rows.iter().map(Option::is_some))
    }

    /// Searches for one word, which `from` must know.
    pub(super) unsafe fn answer_word(
        self,
        [from, to]: [&Space; 2],
        word: palama_word,
        found: Option<&mut MaybeUninit<usize>>,
        search: impl FnOnce(&[usize]) -> Outcome<Ranking>,
    ) -> Outcome {
        let found = required(found, "found")?;
        let ranking = search(&[require(from, word)?])?;
        self.answer_all(to, &ranking)?;
        found.write(ranking.width());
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
        let search = |rows: &[usize]| Ok(space.neighbors_of_rows(rows, k, &context(run)?)?);
        Slots::new(matches, k, 1, k)?.answer_word(
            [space; 2],
            palama_word { text: word, length },
            found,
            search,
        )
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
        let search = |rows: &[usize]| Ok(space.neighbors_of_rows(rows, k, &context(run)?)?);
        Slots::new(matches, capacity, count, k)?.answer_words(
            [space; 2],
            array(words, count, "words")?,
            search,
        )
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
