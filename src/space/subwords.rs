//! Vectors of character n-grams, from which any word gets one (Bojanowski et al. 2017).

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::algebra::{MatrixView, add_scaled};
use crate::error::ensure;
use crate::store::{Buffer, Mapping, Store, StoreWriter};
use crate::text::Orthography;
use crate::{Error, Result};

const MAX_NGRAM_LENGTH: usize = 100;
/// In bytes. Anything longer is not a word.
pub(crate) const MAX_COMPOSED_LENGTH: usize = 1000;

/// How many characters an n-gram has, the brackets around its word included. Parsed from `3-6` or `5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "[usize; 2]", into = "[usize; 2]")]
pub struct NgramLengths([usize; 2]);

impl Default for NgramLengths {
    fn default() -> Self {
        Self([3, 6])
    }
}

impl TryFrom<[usize; 2]> for NgramLengths {
    type Error = Error;

    fn try_from([shortest, longest]: [usize; 2]) -> Result<Self> {
        ensure!(
            0 < shortest && shortest <= longest && longest <= MAX_NGRAM_LENGTH,
            "n-grams have 1 to {MAX_NGRAM_LENGTH} characters, not {shortest} to {longest}"
        );
        Ok(Self([shortest, longest]))
    }
}

impl From<NgramLengths> for [usize; 2] {
    fn from(lengths: NgramLengths) -> Self {
        lengths.0
    }
}

impl FromStr for NgramLengths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (shortest, longest) = text.split_once('-').unwrap_or((text, text));
        match (shortest.parse(), longest.parse()) {
            (Ok(shortest), Ok(longest)) => [shortest, longest].try_into(),
            _ => Err(Error::Invalid(format!("\"{text}\" is not a range of lengths, such as 3-6"))),
        }
    }
}

impl fmt::Display for NgramLengths {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}-{}", self.0[0], self.0[1])
    }
}

impl NgramLengths {
    /// fastText's hash of each n-gram of `<word>`, repeats included.
    pub(crate) fn hashes(self, word: &[u8]) -> Vec<u32> {
        let wrapped = [b"<", word, b">"].concat();
        let characters: Vec<_> = wrapped.chunk_by(|_, next| next & 0xc0 == 0x80).collect();
        // FNV-1a, except that fastText extends the sign of each byte.
        let mix = |hash: u32, &byte: &u8| (hash ^ byte as i8 as u32).wrapping_mul(16_777_619);
        let mut hashes = Vec::new();
        for start in 0..characters.len() {
            let mut hash = 2_166_136_261;
            for (length, character) in (1..=self.0[1]).zip(&characters[start..]) {
                hash = character.iter().fold(hash, mix);
                let is_bracket = length == 1 && (start == 0 || start + 1 == characters.len());
                if length >= self.0[0] && !is_bracket {
                    hashes.push(hash);
                }
            }
        }
        hashes
    }
}

/// A table of n-gram vectors.
#[derive(Clone)]
pub(crate) struct Subwords {
    lengths: NgramLengths,
    /// Each known hash with its row, in order. If there is none, a hash's row is its remainder.
    index: Buffer<'static, [u32; 2]>,
    values: Buffer<'static, f32>,
    dimension: usize,
}

#[derive(Serialize, Deserialize)]
struct Description {
    lengths: NgramLengths,
    rows: usize,
}

impl Subwords {
    /// `values` holds at least one row.
    pub fn new(lengths: NgramLengths, index: Vec<[u32; 2]>, values: Vec<f32>, dimension: usize) -> Self {
        Self { lengths, index: index.into(), values: values.into(), dimension }
    }

    pub fn lengths(&self) -> NgramLengths {
        self.lengths
    }

    /// They can outlive the words of their store, in an alignment or a truncated space.
    pub fn check_unchanged(&self) -> Result<()> {
        self.index.mapping().map_or(Ok(()), Mapping::check)
    }

    pub fn table(&self) -> MatrixView<'_> {
        MatrixView::shaped(&self.values, self.dimension)
    }

    /// The rows of the word's known n-grams, and their share of all its n-grams.
    fn rows(&self, word: &[u8]) -> (Vec<usize>, f32) {
        let (hashes, count) = (self.lengths.hashes(word), self.table().rows());
        let row = |hash: &u32| match self.index.is_empty() {
            true => Some(*hash as usize % count),
            false => {
                let position = self.index.binary_search_by_key(hash, |entry| entry[0]).ok()?;
                Some(self.index[position][1] as usize).filter(|&row| row < count)
            }
        };
        let rows: Vec<usize> = hashes.iter().filter_map(row).collect();
        let share = rows.len() as f32 / hashes.len().max(1) as f32;
        (rows, share)
    }

    /// Turns a word's own row into its vector: the mean of that row and those of its n-grams.
    pub fn blend(&self, word: &[u8], own: &mut [f32]) {
        self.average(&self.rows(word).0, own, 1);
    }

    /// The mean of the known n-grams of a word that has no row, if there are any. The word is taken
    /// as `clean` spells it if more of it is known so. A phrase has none: its letters say little of its meaning.
    pub fn compose(&self, word: &[u8], orthography: Orthography) -> Option<Vec<f32>> {
        if word.is_empty() || word.len() > MAX_COMPOSED_LENGTH || is_phrase(word) {
            return None;
        }
        let (rows, share) = self.rows(word);
        let plain = self.rows(&orthography.spell(word, false));
        let rows = if plain.1 > share { plain.0 } else { rows };
        let mut vector = vec![0.0; self.dimension];
        self.average(&rows, &mut vector, 0);
        vector.iter().any(|&value| value != 0.0).then_some(vector)
    }

    /// Makes `sum`, which holds `terms` vectors, the mean of those and `rows`.
    fn average(&self, rows: &[usize], sum: &mut [f32], terms: usize) {
        rows.iter().for_each(|&row| add_scaled(sum, 1.0, self.table().row(row)));
        let count = (terms + rows.len()).max(1) as f32;
        sum.iter_mut().for_each(|value| *value /= count);
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>, name: &str) -> Result<()> {
        store.add_json(name, &Description { lengths: self.lengths, rows: self.table().rows() })?;
        store.sources.extend(self.index.mapping());
        store.add(format!("{name}.index"), &self.index);
        store.add_vectors(&format!("{name}.vectors"), self.table())
    }

    /// `None` if the store has no such table.
    pub fn read(store: &Store, name: &str, dimension: usize) -> Result<Option<Self>> {
        if !store.has(name) {
            return Ok(None);
        }
        let Description { lengths, rows } = store.json(name)?;
        if rows == 0 || dimension == 0 {
            return Err(store.damaged("its table of subwords is empty"));
        }
        let values = store.vectors(&format!("{name}.vectors"), rows, dimension)?;
        Ok(Some(Self { lengths, index: store.array(&format!("{name}.index"))?, values, dimension }))
    }
}

/// Whether white space or an underscore parts a query into several words. A narrow space joins Mongolian endings to their word.
pub(super) fn is_phrase(query: &[u8]) -> bool {
    let parts = bstr::ByteSlice::fields_with(query, |letter| {
        letter == '_' || letter.is_whitespace() && letter != '\u{202f}'
    });
    parts.count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_are_those_of_fasttext() {
        let hashes = NgramLengths::default().hashes("né".as_bytes());
        assert!(hashes.iter().map(|hash| hash % 2_000_000).eq([65_143, 1_226_091, 17_737]));
        assert_eq!("1".parse::<NgramLengths>().unwrap().hashes("é".as_bytes()), [0x3cfa_68c1]);
    }
}
