//! Words with their vectors.

mod lookup;
mod search;
pub(crate) mod subwords;
mod values;
mod vocabulary;

use std::fmt;
use std::sync::OnceLock;

use bstr::BStr;
use serde::{Deserialize, Serialize};

pub(crate) use lookup::Queries;
pub use lookup::{Answer, Origin};
use search::SpaceIndex;
pub use values::{MAX_DIMENSION, MAX_VALUE};
pub(crate) use values::{are_usable, check_dimension, check_rows, check_vectors};
pub use vocabulary::{MAX_WORDS, Vocabulary};

use crate::algebra::{Matrix, MatrixView};
use crate::error::ensure;
use crate::similarity::{Codes, Match, Operand};
use crate::space::subwords::{NgramLengths, Subwords};
use crate::store::{Buffer, Provenance, Store, StoreWriter, Values};
use crate::text::Orthography;
use crate::{Context, Result};

/// A word with a score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredWord<'a> {
    /// The word.
    pub word: &'a BStr,
    /// Its row in its space.
    pub row: usize,
    /// Higher is better.
    pub score: f32,
}

/// Words in frequency order with their vectors: owned, memory-mapped or borrowed from the caller.
///
/// Cloning is cheap and shares the data.
///
/// ```
/// use palama::{MatrixView, Space, Vocabulary};
///
/// let values = [1.0, 0.0, 0.9, 0.1, 0.0, 1.0];
/// let space = Space::borrowed(Vocabulary::new(["cat", "dog", "car"])?, MatrixView::new(&values, 2)?)?;
/// assert_eq!(space.neighbors("cat", 1)?[0].word, "dog");
/// # Ok::<(), palama::Error>(())
/// ```
#[derive(Clone)]
pub struct Space<'a> {
    words: Vocabulary,
    values: Buffer<'a, f32>,
    dimension: usize,
    language: Option<String>,
    /// The language in the name of its file. It only labels pages.
    pub(crate) named_language: Option<String>,
    counts: Option<Buffer<'static, u64>>,
    subwords: Option<Subwords>,
    codes: OnceLock<Codes>,
    index: Option<SpaceIndex>,
    /// Set if searches go through the index.
    recall: Option<f32>,
    pub(crate) provenance: Provenance,
}

#[derive(Serialize, Deserialize)]
struct Description {
    words: usize,
    dimension: usize,
    language: Option<String>,
}

impl<'a> Space<'a> {
    /// A space that owns its vectors, one row per word.
    pub fn new(words: Vocabulary, vectors: Matrix) -> Result<Self> {
        let dimension = vectors.dimension();
        Self::checked(words, vectors.into_values().into(), dimension)
    }

    /// A space over the caller's vectors, which are not copied.
    pub fn borrowed(words: Vocabulary, vectors: MatrixView<'a>) -> Result<Self> {
        Self::checked(words, Buffer::Borrowed(vectors.values()), vectors.dimension())
    }

    fn checked(words: Vocabulary, values: Buffer<'a, f32>, dimension: usize) -> Result<Self> {
        let space = Self::unchecked(words, values, dimension);
        let rows = space.vectors().rows();
        ensure!(rows > 0, "a space needs at least one word");
        ensure!(rows == space.len(), "there are {} words but {rows} vectors", space.len());
        ensure!(
            dimension <= MAX_DIMENSION,
            "vectors have at most {MAX_DIMENSION} dimensions, not {dimension}"
        );
        check_rows(space.vectors(), 0)?;
        Ok(space)
    }

    fn unchecked(words: Vocabulary, values: Buffer<'a, f32>, dimension: usize) -> Self {
        Self {
            words,
            values,
            dimension,
            language: None,
            named_language: None,
            counts: None,
            subwords: None,
            codes: OnceLock::new(),
            index: None,
            recall: None,
            provenance: Provenance::default(),
        }
    }

    /// The same words, counts and language with other vectors, which its subwords no longer fit.
    pub(crate) fn with_vectors(&self, vectors: Matrix) -> Result<Space<'static>> {
        check_rows(vectors.view(), 0)?;
        Ok(self.with_checked_values(vectors.into_values().into(), None))
    }

    /// [`with_vectors`](Self::with_vectors) for usable values, perhaps with their 8-bit copy.
    pub(crate) fn with_checked_values(
        &self,
        values: Buffer<'static, f32>,
        codes: Option<Codes>,
    ) -> Space<'static> {
        // Sharing the words would keep the old vectors' pages mapped too.
        let (words, counts) = (self.words.detached(), self.counts.as_ref().map(Buffer::detached));
        let (dimension, language) = (values.len() / self.len(), self.language.clone());
        let codes = codes.map(OnceLock::from).unwrap_or_default();
        let (provenance, named_language) = (self.provenance.derived(), self.named_language.clone());
        Space {
            language,
            named_language,
            counts,
            codes,
            provenance,
            ..Space::unchecked(words, values, dimension)
        }
    }

    /// The most frequent `words` words; a copy unless that is all of them.
    pub fn truncated(self, words: usize) -> Result<Self> {
        if words >= self.len() {
            return Ok(self);
        }
        let mut top = Space::new(
            Vocabulary::new(self.words.iter().take(words))?,
            self.vectors().top(words).to_matrix()?,
        )?;
        top.words.follow(self.words.orthography())?;
        let counts = self.counts.map(|counts| counts[..words].to_vec().into());
        let provenance = self.provenance.derived();
        self.words.check_unchanged()?;
        top.named_language = self.named_language;
        Ok(Self { language: self.language, counts, provenance, subwords: self.subwords, ..top })
    }

    /// Adds what training knows beside the vectors: a count for each word, and perhaps subwords.
    pub(crate) fn with_training(self, counts: Vec<u64>, subwords: Option<Subwords>) -> Self {
        Self { counts: Some(counts.into()), subwords, ..self }
    }

    /// How often each word occurred in the text that it was trained on, if that is known.
    pub fn counts(&self) -> Option<&[u64]> {
        self.counts.as_deref()
    }

    /// The lengths of the n-grams that unseen words' vectors are composed from, if there are any.
    pub fn ngram_lengths(&self) -> Option<NgramLengths> {
        self.subwords().map(Subwords::lengths)
    }

    pub(crate) fn subwords(&self) -> Option<&Subwords> {
        self.subwords.as_ref()
    }

    /// Sets the language tag, such as `si`. Look-ups then follow its [`Orthography`].
    #[must_use]
    pub fn with_language(mut self, tag: impl Into<String>) -> Self {
        let tag = tag.into();
        // Without the memory for a new index the old one serves, and a store is mended as it is opened.
        self.words.follow(Orthography::of(Some(&tag))).ok();
        Self { language: Some(tag), ..self }
    }

    /// The language tag, if one was set.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// The number of words, which is never 0.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// The length of a vector.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The words and their index.
    pub fn words(&self) -> &Vocabulary {
        &self.words
    }

    /// All vectors, one row per word.
    #[inline]
    pub fn vectors(&self) -> MatrixView<'_> {
        MatrixView::shaped(&self.values, self.dimension)
    }

    /// The vector of a word, found as by [`Vocabulary::find`].
    #[inline]
    pub fn vector(&self, word: impl AsRef<[u8]>) -> Option<&[f32]> {
        self.words.find(word).map(|row| self.vectors().row(row))
    }

    /// Runs `work` on this space, and fails if its store is overwritten before that is done.
    #[inline]
    pub(crate) fn while_unchanged<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.words.check_unchanged()?;
        let outcome = work();
        self.words.check_unchanged().and(outcome)
    }

    /// Attaches this space's words to matches.
    pub fn name(&self, matches: &[Match]) -> Result<Vec<ScoredWord<'_>>> {
        let named = |found: &Match| {
            let row = found.row as usize;
            Ok(ScoredWord { word: self.words.word(row)?, row, score: found.score })
        };
        matches.iter().map(named).collect()
    }

    /// Copies the vectors of rows that a caller named.
    pub(crate) fn gather(&self, rows: &[usize]) -> Result<Matrix> {
        let last = rows.iter().max().copied().unwrap_or(0);
        ensure!(last < self.len(), "row {last} is out of range: the space has {} words", self.len());
        self.vectors().gather(rows.iter().copied())
    }

    /// The space as one side of a search by dot product.
    pub(crate) fn operand(&self, context: &Context) -> Result<Operand<'_>> {
        Ok(Operand::new(self.vectors(), self.codes(context)?))
    }

    fn codes(&self, context: &Context) -> Result<&Codes> {
        if let Some(codes) = self.codes.get() {
            return Ok(codes);
        }
        let codes = Codes::encode(self.vectors(), context)?;
        Ok(self.codes.get_or_init(|| codes))
    }

    pub(crate) fn write<'s>(
        &'s self,
        store: &mut StoreWriter<'s>,
        prefix: &str,
        context: &Context,
    ) -> Result<()> {
        store.add_json(
            prefix,
            &Description { words: self.len(), dimension: self.dimension, language: self.language.clone() },
        )?;
        self.words.write(store, prefix)?;
        store.add_vectors(&format!("{prefix}.vectors"), self.vectors())?;
        // Codes must match the values as they are read back, so a narrow store has none.
        if store.values == Values::F32 {
            self.codes(context)?.write(store, prefix);
        }
        self.write_index(store, prefix, context)?;
        self.counts.iter().for_each(|counts| store.add(format!("{prefix}.counts"), counts));
        self.subwords.iter().try_for_each(|subwords| subwords.write(store, &format!("{prefix}.subwords")))
    }

    pub(crate) fn read(store: &Store, prefix: &str) -> Result<Self> {
        let Description { words, dimension, language } = store.json(prefix)?;
        if words == 0 || !(1..=MAX_DIMENSION).contains(&dimension) {
            return Err(store.damaged("a space has an impossible size"));
        }
        let [vectors, counts] = ["vectors", "counts"].map(|name| format!("{prefix}.{name}"));
        let codes = store.has(&vectors).then(|| Codes::read(store, prefix, words, dimension)).transpose()?;
        Ok(Self {
            words: Vocabulary::read(store, prefix, words, language.as_deref())?,
            values: store.vectors(&vectors, words, dimension)?,
            dimension,
            language,
            named_language: None,
            counts: store.has(&counts).then(|| store.table(&counts, words, 1)).transpose()?,
            subwords: Subwords::read(store, &format!("{prefix}.subwords"), dimension)?,
            codes: codes.map(OnceLock::from).unwrap_or_default(),
            index: SpaceIndex::read(store, prefix, words, dimension)?,
            recall: None,
            provenance: store.provenance(),
        })
    }
}

impl fmt::Debug for Space<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Space");
        fields
            .field("words", &self.len())
            .field("dimension", &self.dimension)
            .field("language", &self.language)
            .finish()
    }
}
