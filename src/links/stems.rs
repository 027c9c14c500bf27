//! The classes through which the forms of a word share what is learned about them.

use foldhash::HashMap;

use super::bitext::Terms;
use crate::text::spelling::Spelling;

/// The letters of a word that each level keeps, from the widest class to the word itself.
const LENGTHS: [usize; LEVELS] = [3, 5, usize::MAX];
pub(super) const LEVELS: usize = 3;
/// The level of the longer stems, and that of the words themselves.
pub(super) const STEMS: usize = 1;
pub(super) const WORDS: usize = 2;
/// Counted into every text, so that the words of a very short one do not all seem common.
const UNSEEN_WORDS: f32 = 1000.0;

/// The end of its words that a language leaves alone when it inflects them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stable {
    Beginning,
    Ending,
}

/// One way to sort a language's terms into classes.
#[derive(Clone)]
pub(super) struct Level {
    /// The class of each term.
    pub keys: Vec<u32>,
    /// The reciprocal of each class's share of the text.
    pub rarities: Vec<f32>,
}

pub(super) fn levels(terms: &Terms, spellings: &[Spelling], stable: Stable) -> [Level; LEVELS] {
    let words = terms.list.iter().map(|term| term.count).sum::<usize>() as f32 + UNSEEN_WORDS;
    LENGTHS.map(|length| {
        let (mut numbers, mut counts) = (HashMap::<&[u8], u32>::default(), Vec::new());
        let keys = terms.list.iter().zip(spellings).map(|(term, Spelling { roman, .. })| {
            // Roman letters carry about as much in every script. A number has no stem.
            let has_stem = length < usize::MAX && term.is_word && roman.iter().any(u8::is_ascii_alphabetic);
            let stem = match stable {
                _ if !has_stem => &term.folded[..],
                Stable::Beginning => &roman[..length.min(roman.len())],
                Stable::Ending => &roman[roman.len().saturating_sub(length)..],
            };
            let key = *numbers.entry(stem).or_insert(counts.len() as u32);
            counts.resize(numbers.len(), 0);
            counts[key as usize] += term.count;
            key
        });
        Level {
            keys: keys.collect(),
            rarities: counts.iter().map(|&count| words / count.max(1) as f32).collect(),
        }
    })
}
