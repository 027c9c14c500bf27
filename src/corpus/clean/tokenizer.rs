//! Turning a block of raw text into lines of plain words.

use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

use super::CleanOptions;
use super::characters::*;

/// In bytes. A run of Chinese or Thai as long as this is more likely a phrase than a word.
const PHRASE_LENGTH: usize = 30;
/// Malayalam's older spelling ends words in this sign and a joiner.
const MALAYALAM_VIRAMA: char = '\u{d4d}';

pub(super) struct Line {
    /// Where it ends in the block's text, after its newline.
    pub end: usize,
    pub words: u64,
    pub hash: u64,
}

/// A cleaned block, and the counts of what was left out of it.
#[derive(Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    pub lines: Vec<Line>,
    pub empty_lines: u64,
    pub punctuation: u64,
    pub numerals: u64,
    pub foreign_words: u64,
    pub damaged_words: u64,
    /// Words that were kept although they look like whole phrases.
    pub phrases: u64,
}

pub(crate) struct Tokenizer<'a> {
    options: &'a CleanOptions,
    classes: Classes<'a>,
}

impl<'a> Tokenizer<'a> {
    pub fn new(options: &'a CleanOptions) -> Self {
        Self { options, classes: Classes::new(options.scripts.as_ref()) }
    }

    /// The words of one line, each followed by a space.
    pub fn words(&self, line: &[u8]) -> Vec<u8> {
        let mut block = Block::default();
        self.add_words(line, &mut block, &mut String::new());
        block.text
    }

    pub(super) fn clean(&self, raw: &[u8]) -> Block {
        let mut block = Block { text: Vec::with_capacity(raw.len() + 1), ..Block::default() };
        let mut scratch = String::new();
        // A carriage return ends a line even alone.
        for line in raw.lines().flat_map(|line| line.split_str("\r")) {
            let start = block.text.len();
            let words = self.add_words(line, &mut block, &mut scratch);
            match block.text[start..].last_mut() {
                Some(space) => {
                    *space = b'\n';
                    block.lines.push(Line {
                        end: block.text.len(),
                        words,
                        hash: xxh3_64(&block.text[start..]),
                    });
                }
                None => block.empty_lines += 1,
            }
        }
        block
    }

    /// Appends each word that is kept and a space, and returns their number.
    fn add_words(&self, line: &[u8], block: &mut Block, scratch: &mut String) -> u64 {
        let (mut position, mut words) = (0, 0);
        while position < line.len() {
            let (mut class, length) = self.classes.first(&line[position..]);
            let start = position;
            position += length;
            // Marks and joiners start no word: they belong to a symbol, or to nothing.
            if class & (LETTER | DIGIT | DAMAGED) == 0 {
                block.punctuation += u64::from(class == PUNCTUATION);
                continue;
            }
            while position < line.len() {
                let (next, length) = self.classes.first(&line[position..]);
                if next & (SPACE | PUNCTUATION) != 0 {
                    break;
                }
                class |= next;
                position += length;
            }
            if class & DAMAGED != 0 {
                block.damaged_words += 1;
            } else if class & FOREIGN != 0 {
                block.foreign_words += 1;
            } else if class & DIGIT != 0 && !self.options.keep_numerals {
                block.numerals += 1;
            } else {
                block.phrases += u64::from(class & UNSPACED != 0 && position - start >= PHRASE_LENGTH);
                self.add_word(&line[start..position], class, &mut block.text, scratch);
                words += 1;
            }
            position += usize::from(line.get(position) == Some(&b' '));
        }
        words
    }

    #[inline]
    fn add_word(&self, word: &[u8], class: Class, text: &mut Vec<u8>, scratch: &mut String) {
        let lower = class & CAPITAL != 0 && !self.options.keep_case;
        if class & (JOINER | INVISIBLE | UNSTABLE) != 0 || (lower && class & NOT_ASCII != 0) {
            self.respell(&word.to_str_lossy(), class, lower, scratch);
            text.extend_from_slice(scratch.as_bytes());
        } else if lower {
            text.extend(word.iter().map(u8::to_ascii_lowercase));
        } else {
            text.extend_from_slice(word);
        }
        text.push(b' ');
    }

    /// Writes `word` in NFC, without invisible characters and stray joiners.
    fn respell(&self, word: &str, class: Class, lower: bool, spelling: &mut String) {
        spelling.clear();
        let (mut last, mut joiner) = (' ', None);
        for character in word.chars() {
            match self.classes.of(character) {
                INVISIBLE => {}
                JOINER => joiner = joiner.or(Some(character)).filter(|_| !last.is_ascii()),
                _ => {
                    spelling.extend(joiner.take());
                    spelling.push(character);
                    last = character;
                }
            }
        }
        spelling.extend(joiner.filter(|_| last == MALAYALAM_VIRAMA));
        if lower {
            // Unicode keeps the dot of the Turkish İ as a mark, which no word in lower case has.
            *spelling = spelling.to_lowercase().replace("i\u{307}", "i");
        }
        if class & UNSTABLE != 0 {
            let mut composed = String::with_capacity(spelling.len());
            composed.extend(spelling.nfc());
            *spelling = composed;
        }
    }
}
