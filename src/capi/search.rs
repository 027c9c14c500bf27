//! Neighbours, and how any search delivers its results.

use std::ffi::c_char;
use std::iter;
use std::mem::MaybeUninit;

use super::pointers::{Buffer, array, create, matrix, palama_word, required};
use super::run::{context, palama_run_options};
use super::space::{checked_word, palama_space};
use super::status::{Failure, Outcome, guard, palama_status};
use crate::{Answer, Ranking, ResultOrigin, ScoredWord, Space};

/// One result of a search. In a slot that has no result, `word.text` is NULL.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct palama_match {
    /// A view of the word that was found.
    pub word: palama_word,
    /// Its row, which is also its frequency rank. A word of the user's dictionary that has no vector gets
    /// a row beyond its space, which no other call takes.
    pub row: u32,
    /// Higher is better. In a translation by the default retrieval, exactly 1 marks a known pair, from the
    /// dictionary that the alignment was made with.
    pub score: f32,
}

/// Where a translation comes from.
#[repr(u32)]
pub enum palama_origin {
    /// The model found it, for a word of its vocabulary.
    PALAMA_FOUND = 0,
    /// It is a pair of the user's dictionary or decisions.
    PALAMA_KNOWN = 1,
    /// The word that was asked about is not in the vocabulary, and its subwords stood in for it.
    PALAMA_GUESSED = 2,
}

impl From<ResultOrigin> for palama_origin {
    fn from(origin: ResultOrigin) -> Self {
        match origin {
            ResultOrigin::Found => Self::PALAMA_FOUND,
            ResultOrigin::Known => Self::PALAMA_KNOWN,
            ResultOrigin::Guessed => Self::PALAMA_GUESSED,
        }
    }
}

/// A caller's buffer with `k` slots for each query.
pub(super) struct Slots {
    buffer: Buffer<palama_match>,
    origins: Option<Buffer<palama_origin>>,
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
        Ok(Self {
            buffer: Buffer::new(matches, capacity, queries.saturating_mul(k), "matches")?,
            origins: None,
            k,
        })
    }

    /// Adds a buffer, or NULL, that has a slot for each of these.
    pub(super) unsafe fn with_origins(self, origins: *mut palama_origin) -> Outcome<Self> {
        let length = self.buffer.length;
        let origins =
            (!origins.is_null()).then(|| Buffer::new(origins, length, length, "origins")).transpose()?;
        Ok(Self { origins, ..self })
    }

    fn fill_origins(&mut self, answers: &[Answer], origin: impl Fn(&Answer, &ScoredWord) -> ResultOrigin) {
        let Some(buffer) = self.origins.take() else { return };
        let of = |answer: &Answer, slot| {
            answer.results.get(slot).map(|found| origin(answer, found)).unwrap_or_default()
        };
        buffer.fill(answers.iter().flat_map(|answer| (0..self.k).map(move |slot| of(answer, slot).into())));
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

    /// Searches for words of `from`'s language.
    pub(super) unsafe fn answer_words<'a>(
        mut self,
        from: &Space,
        asked: Asked,
        search: impl FnOnce(&[&[u8]], usize) -> Outcome<Vec<Answer<'a>>>,
        origin: impl Fn(&Answer, &ScoredWord) -> ResultOrigin,
    ) -> Outcome {
        match asked {
            Asked::One(word, found) => {
                let (found, word) = (required(found, "found")?, checked_word(from, word)?);
                let answers = search(&[word], self.k)?;
                if answers.iter().any(|answer| !answer.results.is_empty()) {
                    self.fill_origins(&answers, origin);
                }
                let results = from.words().sole_result(word, answers)?;
                found.write(results.len());
                self.fill([results]);
            }
            Asked::Batch(words) => {
                let words =
                    words.iter().map(|&word| checked_word(from, word)).collect::<Outcome<Vec<_>>>()?;
                let answers = search(&words, self.k)?;
                self.fill_origins(&answers, origin);
                self.fill(answers.into_iter().map(|answer| answer.results));
            }
        }
        Ok(())
    }
}

/// The words of a search.
pub(super) enum Asked<'a> {
    /// A word that must have a vector, and where to put the number of its results.
    One(palama_word, Option<&'a mut MaybeUninit<usize>>),
    /// Words that get empty slots if they have none.
    Batch(&'a [palama_word]),
}

unsafe fn neighbors(
    space: Option<&palama_space>,
    asked: Asked,
    run: *const palama_run_options,
    slots: Slots,
) -> Outcome {
    let space = &required(space, "space")?.0;
    slots.answer_words(
        space,
        asked,
        |words, k| Ok(space.neighbors_of_words(words, k, &context(run)?)?),
        |answer, _| answer.result_origin(),
    )
}

/// Finds the `k` words with the highest cosine to a word, other than itself. `matches` has `k` slots,
/// and `found` gets the number filled, which is less than `k` only if the space is that small. A word
/// outside the vocabulary gets its vector as in `palama_space_embed`.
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
        neighbors(
            space,
            Asked::One(palama_word { text: word, length }, found),
            run,
            Slots::new(matches, k, 1, k)?,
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
        neighbors(
            space,
            Asked::Batch(array(words, count, "words")?),
            run,
            Slots::new(matches, capacity, count, k)?,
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

/// Gives a new handle to the same words and vectors, whose searches are far faster and find at least about
/// the share `recall` (up to 0.99) of the ten nearest words. It builds an index unless the space has one.
/// Saving the new handle as `.plm` stores the index; a store always opens as exact. If the space borrows
/// a matrix, so does the new handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn palama_space_approximate(
    space: Option<&palama_space>,
    recall: f32,
    run: *const palama_run_options,
    approximate: Option<&mut MaybeUninit<*mut palama_space>>,
) -> palama_status {
    create(approximate, || Ok(palama_space(required(space, "space")?.0.approximate(recall, &context(run)?)?)))
}
