//! Turning a block of raw text into lines of plain words.

use bstr::ByteSlice;

use super::CleanOptions;
use crate::corpus::reading::Paragraphs;
use crate::corpus::spellings::Spelling;
use crate::links::MAX_SENTENCE_TOKENS;
use crate::text::characters::{Classes, FOREIGN, VARIES};
use crate::text::sentences::sentences;
use crate::text::{Kind, Orthography, Token};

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

    /// Prose comes out a sentence a line, and the lines of a plain file stay as they are.
    pub fn clean(&self, Paragraphs { text, is_prose }: Paragraphs) -> Block {
        let mut block = Block { text: Vec::with_capacity(text.len() + 1), ..Block::default() };
        let mut tokens = Vec::new();
        for line in text.lines() {
            if !is_prose {
                self.add_line(self.orthography.tokens_by(line, self.classes), &mut block);
                continue;
            }
            tokens.clear();
            tokens.extend(self.orthography.tokens_by(line, self.classes));
            for sentence in sentences(line, &tokens, MAX_SENTENCE_TOKENS) {
                self.add_line(tokens[sentence.tokens].iter().cloned(), &mut block);
            }
        }
        block
    }

    /// Appends the words that are kept as a line.
    fn add_line<'t>(&self, tokens: impl Iterator<Item = Token<'t>>, block: &mut Block) {
        let mut words = 0;
        for token in tokens {
            match token.kind() {
                Kind::Punctuation => block.punctuation += 1,
                Kind::Damaged => block.damaged_words += 1,
                _ if token.class & FOREIGN != 0 => block.foreign_words += 1,
                Kind::Number if !self.options.keep_numerals => block.numerals += 1,
                Kind::Word | Kind::Number => {
                    let start = block.text.len();
                    if token.spell_into(&mut block.text, self.options.keep_case) & VARIES != 0 {
                        block.spellings.push(Spelling::new(&block.text, start, 1));
                    }
                    block.text.push(b' ');
                    block.phrases += u64::from(token.is_phrase());
                    words += 1;
                }
            }
        }
        block.end_line(words);
    }
}

impl Block {
    /// Ends a line in which each word is followed by a space.
    fn end_line(&mut self, words: u64) {
        if words == 0 {
            self.empty_lines += 1;
        } else {
            self.text.pop();
            self.text.push(b'\n');
            self.lines.push(words);
        }
    }

    /// Lines that are clean already, without the words for which `is_foreign` holds.
    pub fn without_foreign(text: &[u8], is_foreign: impl Fn(&[u8]) -> bool) -> Self {
        let mut block = Self { text: Vec::with_capacity(text.len() + 1), ..Self::default() };
        for line in text.lines() {
            let mut words = memchr::memchr_iter(b' ', line).count() as u64 + 1;
            if !is_foreign(line) {
                block.text.extend_from_slice(line);
                block.text.push(b' ');
            } else {
                for word in line.split_inclusive(|&byte| byte == b' ') {
                    if is_foreign(word) {
                        block.foreign_words += 1;
                        words -= 1;
                    } else {
                        block.text.extend_from_slice(word.trim_ascii_end());
                        block.text.push(b' ');
                    }
                }
            }
            block.end_line(words);
        }
        block
    }
}
