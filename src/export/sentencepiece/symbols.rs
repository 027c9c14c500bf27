//! A model's user-defined symbols, which are neither normalised nor split.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub(super) struct Symbols {
    all: HashSet<Vec<u8>>,
    /// Their lengths, by their first byte.
    lengths: HashMap<u8, BTreeSet<usize>>,
}

impl Symbols {
    pub fn add(&mut self, symbol: &str) {
        if let Some(&first) = symbol.as_bytes().first() {
            self.lengths.entry(first).or_default().insert(symbol.len());
            self.all.insert(symbol.into());
        }
    }

    /// The length of the longest that `text` starts with.
    pub fn longest(&self, text: &[u8]) -> Option<usize> {
        let lengths = self.lengths.get(text.first()?)?.range(..=text.len());
        lengths.rev().copied().find(|&length| self.all.contains(&text[..length]))
    }
}
