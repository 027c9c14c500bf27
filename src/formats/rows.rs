//! The rows of a vector file as they are read, and what the user should hear about them.

use std::path::Path;

use bstr::ByteSlice;

use super::detect::excerpt;
use crate::space::are_usable;
use crate::{Context, Error, MAX_DIMENSION, MAX_VALUE, MAX_WORDS, Matrix, Result, Space, Vocabulary};

/// The longest word or dictionary entry, in bytes.
pub const MAX_WORD_LENGTH: usize = 1 << 16;

/// The file being read, and what the caller wants of it.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a, 'c> {
    pub path: &'a Path,
    pub limit: usize,
    pub context: &'a Context<'c>,
}

/// What the start of a file says of its size.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// The header's count, which is not trusted.
    pub rows: Option<usize>,
    pub dimension: usize,
}

impl Shape {
    pub fn checked(self, path: &Path) -> Result<Self> {
        if (1..=MAX_DIMENSION).contains(&self.dimension) {
            return Ok(self);
        }
        let message = format!("vectors have 1 to {MAX_DIMENSION} dimensions, not {}", self.dimension);
        Err(Error::format(path, None, message))
    }
}

/// Why a word and its vector cannot be used, if they cannot.
pub(super) fn fault(word: &[u8], vector: &[f32]) -> Option<String> {
    if word.len() > MAX_WORD_LENGTH {
        return Some(format!("the word {} is longer than {MAX_WORD_LENGTH} bytes", excerpt(word)));
    }
    (!are_usable(vector)).then(|| {
        format!(
            "the vector of {} holds NaN, infinity or a value beyond {MAX_VALUE:e}; remove it, or train again",
            excerpt(word)
        )
    })
}

/// What is said of a file beyond [`MAX_WORDS`].
pub(super) fn too_many_words() -> String {
    format!("a space holds at most {MAX_WORDS} words; set a limit")
}

/// Words, end to end.
#[derive(Default)]
pub(super) struct Words {
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl Words {
    pub fn push(&mut self, word: &[u8]) {
        self.text.extend_from_slice(word);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        std::iter::once(&0).chain(&self.ends).zip(&self.ends).map(|(&start, &end)| &self.text[start..end])
    }
}

impl<'w> FromIterator<&'w [u8]> for Words {
    fn from_iter<I: IntoIterator<Item = &'w [u8]>>(words: I) -> Self {
        let mut all = Self::default();
        words.into_iter().for_each(|word| all.push(word));
        all
    }
}

/// Rows that take memory only as they arrive.
pub(super) struct Rows {
    pub shape: Shape,
    pub words: Words,
    pub values: Vec<f32>,
}

impl Rows {
    pub fn new(shape: Shape) -> Self {
        Self { shape, words: Words::default(), values: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Appends values. Allocators grow large blocks by remapping, so nothing is held twice.
    pub fn extend(&mut self, values: &[f32]) -> Result<()> {
        let (held, needed) = (self.values.len(), self.values.len() + values.len());
        if needed > self.values.capacity() {
            let promised = self.shape.rows.unwrap_or(0).saturating_mul(self.shape.dimension);
            let roomy = needed + needed / 2;
            let more = if promised >= needed { roomy.min(promised) } else { roomy } - held;
            self.values.try_reserve_exact(more).map_err(|_| Error::OutOfMemory(more * size_of::<f32>()))?;
        }
        self.values.extend_from_slice(values);
        if needed / self.shape.dimension > MAX_WORDS {
            return Err(Error::Invalid(too_many_words()));
        }
        Ok(())
    }

    pub fn into_space(self, Reading { path, limit, context }: Reading) -> Result<Space<'static>> {
        let (count, Self { shape, words, mut values }) = (self.len(), self);
        if count == 0 {
            return Err(Error::format(path, None, "the file holds no vectors"));
        }
        // Writers often count one word that they leave out, such as `</s>` or the header itself.
        if let Some(promised) = shape.rows.filter(|&rows| count < limit && rows > count + 1) {
            let message = format!(
                "the file is cut off: its header says {promised} words, but it has {count}; fetch it again or, \
                 if it was shortened on purpose, correct the header"
            );
            return Err(Error::format(path, None, message));
        }
        values.shrink_to_fit();
        let space = Space::new(Vocabulary::new(words.iter())?, Matrix::new(values, shape.dimension)?)?;
        let note = |message: String| context.note(format!("{}: {message}", path.display()));
        if let Some(promised) = shape.rows.filter(|&rows| rows.min(limit) != count) {
            let at_least = if count == limit { "at least " } else { "" };
            note(format!("the header says {promised} words, but the file has {at_least}{count}"));
        }
        oddities(&space).for_each(note);
        Ok(space)
    }
}

fn oddities(space: &Space) -> impl Iterator<Item = String> {
    let words = space.words();
    let tally = |what: &str, is_odd: &dyn Fn(usize, &[u8]) -> bool| {
        let mut odd = words.iter().enumerate().filter(|(row, word)| is_odd(*row, word));
        let (_, first) = odd.next()?;
        Some(format!("{what}: {}, such as {}", odd.count() + 1, excerpt(first)))
    };
    let ascending = words.iter().zip(words.iter().skip(1)).filter(|(before, after)| before < after).count();
    let sorted = space.len() >= 100 && ascending > space.len() / 10 * 9;
    [
        tally("repeated words (look-ups find the first)", &|row, word| words.find_exact(word) != Some(row)),
        tally("words that are not UTF-8 (kept as they are)", &|_, word| !word.is_utf8()),
        tally("words with spaces", &|_, word| word.find_byteset(b" \t").is_some()),
        tally("zero vectors", &|row, _| space.vectors().row(row).iter().all(|&value| value == 0.0)),
        sorted.then(|| "the words are in alphabetical order; aligning needs the most frequent first".into()),
    ]
    .into_iter()
    .flatten()
}
