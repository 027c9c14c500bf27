//! Words in row order, with a hash index that is used straight from the mapped file.

use std::borrow::Cow;

use bstr::{BStr, ByteSlice};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::algebra::zeroed;
use crate::error::ensure;
use crate::store::{Buffer, Mapping, Store, StoreWriter};
use crate::text::{Orthography, first_fold};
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
    /// [`RULES`] with this orthography built `folded`, or else the [`FIRST_RULES`] did.
    orthography: Orthography,
    rules: u32,
}

/// Lower case and NFC, without joiners. Stores that do not say have these.
const FIRST_RULES: u32 = 1;
/// [`Orthography::fold`] as it is today. Any change to its results needs a new number.
const RULES: u32 = 2;

/// What built a stored index of folded words.
#[derive(Serialize, Deserialize)]
struct Folding {
    rules: u32,
    language: Option<String>,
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
        let exact = index(0..offsets.len() - 1, |row| Cow::Borrowed(word(row)))?;
        let (folded, orthography) = (Vec::new().into(), Orthography::default());
        let mut words =
            Self { text: text.into(), offsets: offsets.into(), exact, folded, orthography, rules: RULES };
        words.index_folded(orthography)?;
        Ok(words)
    }

    fn index_folded(&mut self, orthography: Orthography) -> Result<()> {
        let key = |row| orthography.fold(self.get(row).unwrap_or_default());
        let changed: Vec<usize> = (0..self.len()).filter(|&row| matches!(key(row), Cow::Owned(_))).collect();
        (self.folded, self.orthography, self.rules) = (index(changed.into_iter(), key)?, orthography, RULES);
        Ok(())
    }

    /// Makes look-ups follow a language's rules. On an error they stay as they were.
    pub(crate) fn follow(&mut self, orthography: Orthography) -> Result<()> {
        if self.rules != RULES || !self.orthography.folds_like(orthography) {
            self.index_folded(orthography)?;
        }
        self.orthography = orthography;
        Ok(())
    }

    /// The rules of the words' language, by which look-ups fold.
    pub fn orthography(&self) -> Orthography {
        self.orthography
    }

    /// The same words, without a hold on any mapped file, and indexed by today's rules.
    pub(crate) fn detached(&self) -> Self {
        let (text, offsets) = (self.text.detached(), self.offsets.detached());
        let mut words =
            Self { text, offsets, exact: self.exact.detached(), folded: self.folded.detached(), ..*self };
        words.follow(self.orthography).ok();
        words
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

    /// Fails if the words lie in a mapped store that another program has overwritten. Every call that
    /// returns a `Result` checks this itself; after [`find`](Self::find) or [`get`](Self::get), the caller can.
    #[inline]
    pub fn check_unchanged(&self) -> Result<()> {
        self.text.mapping().map_or(Ok(()), Mapping::check)
    }

    /// The word of a row that is known to be in range.
    pub(crate) fn word(&self, row: usize) -> Result<&BStr> {
        let word = self.get(row);
        self.check_unchanged()?;
        word.ok_or_else(|| Error::Damaged(format!("word {row} lies outside its section")))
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
    /// case or encoding; see [`Orthography::fold`]. A space also finds an underscore.
    #[inline]
    pub fn find(&self, word: impl AsRef<[u8]>) -> Option<usize> {
        self.find_exact(word.as_ref()).or_else(|| self.find_folded(word.as_ref()))
    }

    /// Like [`find`](Self::find), for callers to whom an unknown word is an error.
    pub fn require(&self, word: impl AsRef<[u8]>) -> Result<usize> {
        let row = self.find(word.as_ref()).ok_or_else(|| self.unknown(word))?;
        self.check_unchanged().map(|()| row)
    }

    #[inline(never)]
    fn find_folded(&self, word: &[u8]) -> Option<usize> {
        let own = self.orthography;
        // A store answers as it did when it was written, wherever it had an answer.
        let as_written = || (self.rules == FIRST_RULES).then(|| self.find_by(word, first_fold))?;
        // What looks just like a word is that word, even if another case of it is more frequent.
        let alike = || (!word.is_ascii()).then(|| self.find_exact(own.spell(word, true)))?;
        let variant = |word: &[u8]| match self.rules {
            FIRST_RULES => [own.spell(word, false), own.fold(word)]
                .iter()
                .find_map(|plain| self.find_by(plain, first_fold)),
            _ => self.find_by(word, |word| own.fold(word)),
        };
        let may_be_turkic = || own.language().is_none() && word.contains(&b'I');
        as_written()
            .or_else(alike)
            .or_else(|| variant(word))
            .or_else(|| may_be_turkic().then(|| variant(&Orthography::TURKIC.spell(word, false)))?)
            .or_else(|| word.contains(&b' ').then(|| variant(&word.replace(" ", "_")))?)
    }

    /// The most frequent word with the same form under `fold`, which built the index.
    fn find_by(&self, word: &[u8], fold: impl Fn(&[u8]) -> Cow<'_, [u8]>) -> Option<usize> {
        let key = fold(word);
        let variant =
            probe(&self.folded, xxh3_64(&key), |row| self.get(row).is_some_and(|found| fold(found) == key));
        variant.ok().into_iter().chain(self.find_exact(&key)).min()
    }

    pub(crate) fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) -> Result<()> {
        store.sources.extend(self.text.mapping());
        store.add(format!("{prefix}.words"), &self.text);
        store.add(format!("{prefix}.offsets"), &self.offsets);
        store.add(format!("{prefix}.index"), &self.exact);
        store.add(format!("{prefix}.folded_index"), &self.folded);
        let language = self.orthography.language().filter(|_| self.rules == RULES).map(String::from);
        store.add_json(format!("{prefix}.folding"), &Folding { rules: self.rules, language })
    }

    /// `language` is the tag of the space.
    pub(crate) fn read(store: &Store, prefix: &str, words: usize, language: Option<&str>) -> Result<Self> {
        let name = format!("{prefix}.folding");
        let folding: Option<Folding> = store.has(&name).then(|| store.json(&name)).transpose()?;
        let slots = |name: &str| {
            let slots: Buffer<Slot> = store.array(&format!("{prefix}.{name}"))?;
            if slots.len().is_power_of_two() {
                Ok(slots)
            } else {
                Err(store.damaged("a word index has the wrong size"))
            }
        };
        let mut words = Self {
            text: store.array(&format!("{prefix}.words"))?,
            offsets: store.table(&format!("{prefix}.offsets"), words.saturating_add(1), 1)?,
            exact: slots("index")?,
            folded: slots("folded_index")?,
            orthography: Orthography::of(language),
            rules: FIRST_RULES,
        };
        if let Some(built) = folding.filter(|built| built.rules != FIRST_RULES) {
            (words.rules, words.orthography) = (built.rules, Orthography::of(built.language.as_deref()));
            words.follow(Orthography::of(language))?;
        }
        Ok(words)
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
