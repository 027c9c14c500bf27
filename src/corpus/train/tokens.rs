//! The corpus as numbers in a temporary file, so that its text is read, split and hashed only once.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::source::read_blocks;
use crate::error::ensure;
use crate::space::subwords::MAX_COMPOSED_LENGTH;
use crate::{Context, Error, MAX_WORDS, Result, Vocabulary};

/// The token that ends a line.
pub(super) const BREAK: u32 = u32::MAX;
/// Few enough that threads finish together, and enough that few windows are cut.
pub(super) const TOKENS_PER_CHUNK: u64 = 1 << 13;

/// The words of the vocabulary, most frequent first.
pub(super) struct Census {
    pub words: Vocabulary,
    pub counts: Vec<u64>,
    /// The row of each token, or a number beyond the last row for a word that is too rare.
    pub rows: Vec<u32>,
}

/// Each word of the corpus as a token: its number in order of first appearance.
pub(super) struct Tokens {
    file: File,
    length: u64,
}

/// A block of text with the hash and the place of each word. An empty place is a line's end.
struct Split {
    text: Vec<u8>,
    words: Vec<(u64, Range<u32>)>,
}

#[derive(Default)]
struct Counter {
    /// By the word's 64-bit hash: two of ten million words share one in 3 corpora out of a million.
    tokens: HashMap<u64, u32>,
    words: Vec<Box<[u8]>>,
    counts: Vec<u64>,
}

fn temporary_failed(error: io::Error) -> Error {
    Error::io(&std::env::temp_dir())(error)
}

impl Tokens {
    pub fn read(inputs: &[impl AsRef<Path>], min_count: u64, context: &Context) -> Result<(Self, Census)> {
        let mut tokens = Self { file: tempfile::tempfile().map_err(temporary_failed)?, length: 0 };
        let mut counter = Counter::default();
        read_blocks(inputs, "counting words", context, split, |block, path| {
            if block.text.contains(&0) {
                return Err(Error::format(
                    path,
                    None,
                    "this holds NUL bytes; give text that `palama clean` wrote",
                ));
            }
            let numbers = counter.count(&block)?;
            tokens.length += numbers.len() as u64;
            tokens.file.write_all(bytemuck::cast_slice(&numbers)).map_err(temporary_failed)
        })?;
        Ok((tokens, counter.into_census(min_count)?))
    }

    pub fn chunks(&self) -> usize {
        self.length.div_ceil(TOKENS_PER_CHUNK) as usize
    }

    pub fn chunk(&mut self, number: usize) -> Result<Vec<u32>> {
        let start = number as u64 * TOKENS_PER_CHUNK;
        let mut chunk = vec![0; TOKENS_PER_CHUNK.min(self.length - start) as usize];
        self.file.seek(SeekFrom::Start(start * size_of::<u32>() as u64)).map_err(temporary_failed)?;
        self.file.read_exact(bytemuck::cast_slice_mut(&mut chunk)).map_err(temporary_failed)?;
        Ok(chunk)
    }
}

fn split(text: &[u8]) -> Split {
    let (mut words, mut start) = (Vec::with_capacity(text.len() / 5), 0);
    // White space and control characters all sort before the space.
    for word in text.split(|&byte| byte <= b' ') {
        let end = start + word.len();
        if (1..=MAX_COMPOSED_LENGTH).contains(&word.len()) {
            words.push((xxh3_64(word), start as u32..end as u32));
        }
        if matches!(text.get(end), Some(b'\n' | b'\r') | None) {
            words.push((0, 0..0));
        }
        start = end + 1;
    }
    words.dedup_by(|(_, place), (_, before)| Range::is_empty(place) && Range::is_empty(before));
    Split { text: text.to_vec(), words }
}

impl Counter {
    fn count(&mut self, Split { text, words }: &Split) -> Result<Vec<u32>> {
        ensure!(
            self.words.len() <= MAX_WORDS,
            "the corpus has over {MAX_WORDS} different words; clean it first"
        );
        self.tokens.try_reserve(words.len()).map_err(|_| Error::OutOfMemory(32 * self.words.len()))?;
        let token = |(hash, place): &(u64, Range<u32>)| {
            if place.is_empty() {
                return BREAK;
            }
            let token = match self.tokens.entry(*hash) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    self.words.push(text[place.start as usize..place.end as usize].into());
                    self.counts.push(0);
                    *new.insert(self.words.len() as u32 - 1)
                }
            };
            self.counts[token as usize] += 1;
            token
        };
        Ok(words.iter().map(token).collect())
    }

    fn into_census(self, min_count: u64) -> Result<Census> {
        ensure!(!self.words.is_empty(), "the corpus holds no words");
        let mut kept: Vec<usize> =
            (0..self.words.len()).filter(|&token| self.counts[token] >= min_count).collect();
        ensure!(
            kept.len() > 1,
            "fewer than two words occur {min_count} times; give more text, or lower the minimum count"
        );
        kept.sort_by_key(|&token| Reverse(self.counts[token]));
        let mut rows = vec![u32::MAX; self.words.len()];
        kept.iter().enumerate().for_each(|(row, &token)| rows[token] = row as u32);
        let words = Vocabulary::new(kept.iter().map(|&token| &self.words[token]))?;
        Ok(Census { words, counts: kept.iter().map(|&token| self.counts[token]).collect(), rows })
    }
}
