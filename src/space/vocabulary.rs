//! Words in row order, with a hash index that is used straight from the mapped file.

use std::borrow::Cow;

use bstr::BStr;
use xxhash_rust::xxh3::xxh3_64;

use crate::algebra::zeroed;
use crate::error::ensure;
use crate::store::{Buffer, Store, StoreWriter};
use crate::text::fold;
use crate::{Error, Result};

/// The most words that a space may hold.
pub const MAX_WORDS: usize = 100_000_000;

/// The words of a space, most frequent first.
///
/// Words are bytes, because published vectors hold words that are not valid UTF-8. A repeated word
/// keeps its rows, and look-ups find the first.
#[derive(Clone)]
pub struct Vocabulary {
    text: Buffer<'static, u8>,
    /// Where each word starts in `text`, and where the last one ends.
    offsets: Buffer<'static, u64>,
    exact: Buffer<'static, Slot>,
    /// Holds only the words that folding changes, under their folded form.
    folded: Buffer<'static, Slot>,
}

/// The high half of the word's hash, and its row plus one; zero marks an empty slot.
type Slot = [u32; 2];

/// Finds the row for which `matches` holds, or else the empty slot where it would go.
#[inline]
fn probe(slots: &[Slot], hash: u64, matches: impl Fn(usize) -> bool) -> Result<usize, Option<usize>> {
    for step in 0..slots.len() {
        let position = (hash as usize).wrapping_add(step) & (slots.len() - 1);
        match slots[position] {
            [_, 0] => return Err(Some(position)),
            [tag, row] if tag == (hash >> 32) as u32 && matches(row as usize - 1) => {
                return Ok(row as usize - 1);
            }
            _ => {}
        }
    }
    Err(None)
}

/// Indexes `rows` by `key`; the first of equal keys wins.
fn index<'w>(
    rows: impl ExactSizeIterator<Item = usize>,
    key: impl Fn(usize) -> Cow<'w, [u8]>,
) -> Result<Buffer<'static, Slot>> {
    let mut slots: Vec<Slot> = zeroed((rows.len() * 3 / 2 + 1).next_power_of_two())?;
    for row in rows {
        let word = key(row);
        let hash = xxh3_64(&word);
        if let Err(Some(position)) = probe(&slots, hash, |other| key(other) == word) {
            slots[position] = [(hash >> 32) as u32, row as u32 + 1];
        }
    }
    Ok(slots.into())
}

impl Vocabulary {
    /// Copies and indexes `words`.
    pub fn new(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Result<Self> {
        let (mut text, mut offsets) = (Vec::new(), vec![0]);
        for word in words {
            ensure!(offsets.len() <= MAX_WORDS, "a space holds at most {MAX_WORDS} words");
            text.extend_from_slice(word.as_ref());
            offsets.push(text.len() as u64);
        }
        Self::from_text(text, offsets)
    }

    fn from_text(text: Vec<u8>, offsets: Vec<u64>) -> Result<Self> {
        let word = |row: usize| &text[offsets[row] as usize..offsets[row + 1] as usize];
        let rows = 0..offsets.len() - 1;
        let exact = index(rows.clone(), |row| Cow::Borrowed(word(row)))?;
        let changed: Vec<usize> = rows.filter(|&row| matches!(fold(word(row)), Cow::Owned(_))).collect();
        let folded = index(changed.into_iter(), |row| fold(word(row)))?;
        Ok(Self { text: text.into(), offsets: offsets.into(), exact, folded })
    }

    /// The same words, without a hold on any mapped file.
    pub(crate) fn detached(&self) -> Self {
        let (text, offsets) = (self.text.detached(), self.offsets.detached());
        Self { text, offsets, exact: self.exact.detached(), folded: self.folded.detached() }
    }

    /// The number of words.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are no words.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The word of a row; `None` if the row is out of range or its entry in the store is damaged.
    #[inline]
    pub fn get(&self, row: usize) -> Option<&BStr> {
        let bounds = self.offsets.get(row..)?.first_chunk::<2>()?;
        self.text.get(bounds[0] as usize..bounds[1] as usize).map(BStr::new)
    }

    /// The word of a row that is known to be in range.
    pub(crate) fn word(&self, row: usize) -> Result<&BStr> {
        self.get(row).ok_or_else(|| Error::Damaged(format!("word {row} lies outside its section")))
    }

    /// The words in order. A damaged entry reads as empty.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &BStr> + Clone {
        (0..self.len()).map(|row| self.get(row).unwrap_or_default())
    }

    /// The row of exactly this word.
    #[inline]
    pub fn find_exact(&self, word: impl AsRef<[u8]>) -> Option<usize> {
        let word = word.as_ref();
        probe(&self.exact, xxh3_64(word), |row| self.get(row).is_some_and(|found| found == word)).ok()
    }

    /// The row of this word, or else of the most frequent word that differs from it only in letter
    /// case, Unicode normalisation form or zero-width joiners.
    #[inline]
    pub fn find(&self, word: impl AsRef<[u8]>) -> Option<usize> {
        self.find_exact(word.as_ref()).or_else(|| self.find_folded(word.as_ref()))
    }

    /// Like [`find`](Self::find), for callers to whom an unknown word is an error.
    pub fn require(&self, word: impl AsRef<[u8]>) -> Result<usize> {
        self.find(word.as_ref()).ok_or_else(|| self.unknown(word))
    }

    /// The most frequent word with the same folded form.
    fn find_folded(&self, word: &[u8]) -> Option<usize> {
        let key = fold(word);
        let variant =
            probe(&self.folded, xxh3_64(&key), |row| self.get(row).is_some_and(|found| fold(found) == key));
        variant.ok().into_iter().chain(self.find_exact(&key)).min()
    }

    pub(crate) fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) {
        store.add(format!("{prefix}.words"), &self.text);
        store.add(format!("{prefix}.offsets"), &self.offsets);
        store.add(format!("{prefix}.index"), &self.exact);
        store.add(format!("{prefix}.folded_index"), &self.folded);
    }

    pub(crate) fn read(store: &Store, prefix: &str, words: usize) -> Result<Self> {
        let slots = |name: &str| {
            let slots: Buffer<Slot> = store.array(&format!("{prefix}.{name}"))?;
            if slots.len().is_power_of_two() {
                Ok(slots)
            } else {
                Err(store.damaged("a word index has the wrong size"))
            }
        };
        Ok(Self {
            text: store.array(&format!("{prefix}.words"))?,
            offsets: store.table(&format!("{prefix}.offsets"), words.saturating_add(1), 1)?,
            exact: slots("index")?,
            folded: slots("folded_index")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_spellings_win_and_others_find_the_most_frequent_variant() {
        let words = Vocabulary::new(["Haus", "haus", "café", "Haus", "ශ්\u{200d}රී", ""]).unwrap();
        assert_eq!(words.find("haus"), Some(1));
        assert_eq!(words.find("Haus"), Some(0));
        assert_eq!(words.find("HAUS"), Some(0));
        assert_eq!(words.find("CAFE\u{301}"), Some(2));
        assert_eq!(words.find("ශ්රී"), Some(4));
        assert_eq!(words.find(""), Some(5));
        assert_eq!(words.find("cafe"), None);
        assert_eq!(words.find_exact("HAUS"), None);
    }
}
