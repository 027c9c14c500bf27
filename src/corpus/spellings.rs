//! One spelling for each word that a text encodes in several ways.
//!
//! No rule can say which is right: Sinhala needs a joiner in ශ්‍රී and none in දුම්රිය. So the text
//! decides, by what it writes most often in the block where the word first occurs. A whole vocabulary may be one block.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::text::variants::{can_become, has_half_space, identity};
use crate::{Error, Result};

/// A word in a block.
pub(super) struct Spelling {
    place: Range<u32>,
    hash: u64,
    /// The same for all encodings of the word.
    word: u64,
    /// The occurrences that it stands for.
    count: u32,
}

impl Spelling {
    /// The word that runs from `start` to the end of `text`.
    pub fn new(text: &[u8], start: usize, count: u32) -> Self {
        let spelled = &text[start..];
        Self {
            place: start as u32..text.len() as u32,
            hash: xxh3_64(spelled),
            word: identity(spelled),
            count,
        }
    }

    fn range(&self) -> Range<usize> {
        self.place.start as usize..self.place.end as usize
    }
}

/// The spellings that have been chosen.
#[derive(Default)]
pub(super) struct Spellings {
    /// For each word, the hash of its spelling and where that starts in `text`.
    chosen: HashMap<u64, (u64, usize)>,
    /// Each is followed by a space.
    text: Vec<u8>,
}

impl Spellings {
    /// Gives each of the `spellings` in `text` its word's chosen form.
    pub fn respell(&mut self, text: Vec<u8>, spellings: &[Spelling]) -> Result<Vec<u8>> {
        let is_open = |spelling: &&Spelling| !self.is_chosen(spelling);
        let open: Vec<&Spelling> = spellings.iter().filter(is_open).collect();
        self.choose(
            &text,
            open.iter().copied().filter(|new| !self.chosen.contains_key(&new.word)).collect(),
        )?;
        let (mut respelled, mut copied) = (Vec::new(), 0);
        for spelling in open.into_iter().filter(|spelling| !self.is_chosen(spelling)) {
            let rest = &self.text[self.chosen[&spelling.word].1..];
            let (range, chosen) = (spelling.range(), &rest[..memchr::memchr(b' ', rest).unwrap_or(0)]);
            if can_become(&text[range.clone()], chosen) {
                respelled.reserve(text.len() - copied);
                respelled.extend_from_slice(&text[copied..range.start]);
                respelled.extend_from_slice(chosen);
                copied = range.end;
            }
        }
        if copied == 0 {
            return Ok(text);
        }
        respelled.extend_from_slice(&text[copied..]);
        Ok(respelled)
    }

    fn is_chosen(&self, spelling: &Spelling) -> bool {
        self.chosen.get(&spelling.word).is_some_and(|&(hash, _)| hash == spelling.hash)
    }

    fn choose(&mut self, text: &[u8], mut new: Vec<&Spelling>) -> Result<()> {
        let reserved = self.chosen.try_reserve(new.len()).and(self.text.try_reserve(text.len()));
        reserved.map_err(|_| Error::OutOfMemory(2 * self.text.len()))?;
        new.sort_unstable_by_key(|spelling| (spelling.word, spelling.hash, spelling.place.start));
        for word in new.chunk_by(|a, b| a.word == b.word) {
            let merit = |same: &&[&Spelling]| {
                let count: u64 = same.iter().map(|spelling| u64::from(spelling.count)).sum();
                (has_half_space(&text[same[0].range()]), count, Reverse(same[0].place.start))
            };
            let best = word.chunk_by(|a, b| a.hash == b.hash).max_by_key(merit).unwrap_or(word)[0];
            self.chosen.insert(best.word, (best.hash, self.text.len()));
            self.text.extend_from_slice(&text[best.range()]);
            self.text.push(b' ');
        }
        Ok(())
    }
}
