//! Turning a block of raw text into lines of plain words.

use bstr::ByteSlice;

use super::CleanOptions;
use super::spellings::Spelling;
use crate::text::characters::{Classes, FOREIGN, VARIES};
use crate::text::{Kind, Orthography};

/// A cleaned block, and the counts of what was left out of it.
#[derive(Default)]
pub(super) struct Block {
    pub text: Vec<u8>,
    /// The number of words in each line.
    pub lines: Vec<u64>,
    /// The words that the text may also spell otherwise.
    pub spellings: Vec<Spelling>,
    pub empty_lines: u64,
    pub punctuation: u64,
    pub numerals: u64,
    pub foreign_words: u64,
    pub damaged_words: u64,
    /// Words that were kept although they look like whole phrases.
    pub phrases: u64,
}

pub(super) struct Tokenizer<'a> {
    options: &'a CleanOptions,
    orthography: Orthography,
    classes: Classes<'a>,
}

impl<'a> Tokenizer<'a> {
    pub fn new(options: &'a CleanOptions, classes: Classes<'a>) -> Self {
        Self { options, orthography: Orthography::of(options.language.as_deref()), classes }
    }

    pub fn clean(&self, raw: &[u8]) -> Block {
        let mut block = Block { text: Vec::with_capacity(raw.len() + 1), ..Block::default() };
        // A carriage return ends a line even alone.
        for line in raw.lines().flat_map(|line| line.split_str("\r")) {
            match self.add_words(line, &mut block) {
                0 => block.empty_lines += 1,
                words => {
                    block.text.pop();
                    block.text.push(b'\n');
                    block.lines.push(words);
                }
            }
        }
        block
    }

    /// Appends each word that is kept and a space, and returns their number.
    fn add_words(&self, line: &[u8], block: &mut Block) -> u64 {
        let mut words = 0;
        for token in self.orthography.tokens_by(line, self.classes) {
            match token.kind() {
                Kind::Punctuation => block.punctuation += 1,
                Kind::Damaged => block.damaged_words += 1,
                _ if token.class & FOREIGN != 0 => block.foreign_words += 1,
                Kind::Number if !self.options.keep_numerals => block.numerals += 1,
                Kind::Word | Kind::Number => {
                    let start = block.text.len();
                    if token.spell_into(&mut block.text, self.options.keep_case) & VARIES != 0 {
                        block.spellings.push(Spelling::new(&block.text, start));
                    }
                    block.text.push(b' ');
                    block.phrases += u64::from(token.is_phrase());
                    words += 1;
                }
            }
        }
        words
    }
}
