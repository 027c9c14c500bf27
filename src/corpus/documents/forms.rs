//! The tokens of a text as they are written, and the terms that they are forms of.

use std::collections::hash_map::Entry;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{Role, Term};
use crate::corpus::spellings::{Spelling, Spellings};
use crate::error::ensure;
use crate::space::subwords::MAX_COMPOSED_LENGTH;
use crate::text::variants::may_vary;
use crate::text::{Kind, Orthography, Token};
use crate::{Error, MAX_WORDS, Result};

/// A token in a block of text.
#[derive(Clone, Copy)]
pub(super) struct Written {
    hash: u64,
    start: u32,
    length: u16,
    pub role: Role,
}

impl Written {
    /// A token of the line that starts at `offset`, unless it is damaged or far too long for a word.
    #[inline]
    pub fn new(token: &Token, offset: usize) -> Option<Self> {
        let role = match token.kind() {
            _ if token.text.len() > MAX_COMPOSED_LENGTH => return None,
            Kind::Word => Role::Word,
            Kind::Number => Role::Number,
            Kind::Punctuation => Role::Punctuation,
            Kind::Damaged => return None,
        };
        let (start, length) = ((offset + token.range.start) as u32, token.text.len() as u16);
        Some(Self { hash: xxh3_64(token.text), start, length, role })
    }

    fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

/// The different written tokens, numbered in order of appearance.
#[derive(Default)]
pub(super) struct Forms {
    /// The number and the count of each, by its hash.
    numbers: HashMap<u64, (u32, u32)>,
    list: Vec<Written>,
    text: Vec<u8>,
}

/// The term that a form stands for.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub term: u32,
    pub is_capital: bool,
}

impl Forms {
    /// The number of each of the `tokens` in `text`.
    pub fn number(&mut self, text: &[u8], tokens: &[Written]) -> Result<Vec<u32>> {
        ensure!(
            self.list.len() <= MAX_WORDS && self.text.len() <= u32::MAX as usize / 4,
            "the text has over {MAX_WORDS} different words, or a gigabyte of them; give less of it"
        );
        self.numbers.try_reserve(tokens.len()).map_err(|_| Error::OutOfMemory(32 * self.list.len()))?;
        let number = |token: &Written| match self.numbers.entry(token.hash) {
            Entry::Occupied(known) => {
                let (number, count) = known.into_mut();
                *count = count.saturating_add(1);
                *number
            }
            Entry::Vacant(new) => {
                self.list.push(Written { start: self.text.len() as u32, ..*token });
                self.text.extend_from_slice(&text[token.range()]);
                new.insert((self.list.len() as u32 - 1, 1)).0
            }
        };
        Ok(tokens.iter().map(number).collect())
    }

    pub fn has_case(&self, form: u32) -> bool {
        self.text[self.list[form as usize].range()]
            .chars()
            .any(|letter| letter.is_lowercase() || letter.is_uppercase())
    }

    pub fn count(&self, form: u32) -> u32 {
        self.numbers[&self.list[form as usize].hash].1
    }

    /// Whether a form is a number that may be a day or a rank, which some languages write with a stop.
    pub fn may_be_ordinal(&self, form: u32) -> bool {
        let form = &self.list[form as usize];
        form.role == Role::Number && form.length <= 2
    }

    /// The terms, not yet counted, and the meaning of each form.
    pub fn into_terms(self, orthography: Orthography) -> Result<(Vec<Term>, Vec<Meaning>)> {
        let (mut text, mut spellings) = (Vec::with_capacity(self.text.len() + self.list.len()), Vec::new());
        for form in &self.list {
            let start = text.len();
            text.extend_from_slice(&orthography.spell(&self.text[form.range()], false));
            if form.role != Role::Punctuation && may_vary(&text[start..]) {
                spellings.push(Spelling::new(&text, start, self.numbers[&form.hash].1));
            }
            text.push(b'\n');
        }
        let text = Spellings::default().respell(text, &spellings)?;
        let (mut terms, mut numbers) = (Vec::new(), HashMap::<&[u8], u32>::default());
        let meaning = |(form, spelled): (&Written, _)| {
            let term = *numbers.entry(spelled).or_insert_with(|| {
                terms.push(Term { spelled: spelled.into(), role: form.role, count: 0, cases: [0; 2] });
                terms.len() as u32 - 1
            });
            Meaning {
                term,
                is_capital: self.text[form.range()].chars().next().is_some_and(char::is_uppercase),
            }
        };
        let meanings = self.list.iter().zip(text.split_str("\n")).map(meaning).collect();
        Ok((terms, meanings))
    }
}
