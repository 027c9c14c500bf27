//! Counting the words of a text that are not UTF-8, and refusing a text that has many.

use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::formats::NOT_UTF8;
use crate::{Error, Result};

/// Scraped text has a few broken words. With more than one in this many, it is not UTF-8.
const WORDS_PER_DAMAGED: usize = 50;
/// So many may come before a file is refused unfinished.
const EARLY_DAMAGE: usize = 100;

/// Words are whatever lies between spaces.
#[derive(Default)]
pub(super) struct Damage {
    lines: usize,
    words: usize,
    pub damaged_words: usize,
    first_line: Option<usize>,
}

impl Damage {
    pub fn of(block: &[u8]) -> Self {
        let [lines, spaces] = [b'\n', b' '].map(|byte| memchr::memchr_iter(byte, block).count());
        let sound = Self { lines, words: lines + spaces, ..Self::default() };
        let is_damaged =
            |text: &[u8]| Encoding::utf8_valid_up_to(text) < text.len() || text.find_byte(0).is_some();
        if !is_damaged(block) {
            return sound;
        }
        let damaged_words = block.split(|byte| matches!(byte, b' ' | b'\n')).filter(|word| is_damaged(word));
        Self { damaged_words: damaged_words.count(), first_line: block.lines().position(is_damaged), ..sound }
    }

    /// For text whose lines are not those of its file.
    pub fn without_line(self) -> Self {
        Self { first_line: None, ..self }
    }

    pub fn add(&mut self, next: Self) {
        self.first_line = self.first_line.or(next.first_line.map(|line| self.lines + line));
        self.lines += next.lines;
        self.words += next.words;
        self.damaged_words += next.damaged_words;
    }

    pub fn check(&self, is_whole: bool, path: &Path) -> Result<()> {
        let tolerated = if is_whole { usize::from(self.words > 2) } else { EARLY_DAMAGE };
        if self.damaged_words > tolerated.max(self.words / WORDS_PER_DAMAGED) {
            return Err(Error::format(path, self.first_line.map(|line| line as u64 + 1), NOT_UTF8));
        }
        Ok(())
    }
}
