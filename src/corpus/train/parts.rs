//! The rows of input weights that each word's vector is the mean of.
//!
//! N-grams that occur in just the same words always get the same updates, so they share one row,
//! which counts once for each of them. Most n-grams are like that, which saves memory and traffic.

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::TrainOptions;
use super::tokens::Census;
use crate::algebra::add_scaled;
use crate::space::subwords::Subwords;
use crate::{Context, Matrix, NgramLengths, Result, Space, Vocabulary};

/// A row, and how many of a word's n-grams it stands for. The word itself counts as one.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub row: u32,
    pub weight: f32,
}

pub(super) struct Parts {
    parts: Vec<Part>,
    /// Where each word's parts start, and where the last word's end.
    starts: Vec<usize>,
    /// The hash and the row of each n-gram, in order.
    index: Vec<[u32; 2]>,
    /// How often each word occurs.
    pub counts: Vec<u64>,
    /// The first rows are the words' own.
    pub rows: usize,
}

impl Parts {
    pub fn new(census: &Census, lengths: Option<NgramLengths>, context: &Context) -> Result<Self> {
        let Census { words, counts, .. } = census;
        context.report("listing n-grams", 0, 0)?;
        let hashes = |word: &[u8]| lengths.map(|lengths| lengths.hashes(word)).unwrap_or_default();
        let mut uses: Vec<[u32; 2]> = Vec::new();
        for (row, word) in (0..).zip(words.iter()) {
            uses.extend(hashes(word).into_iter().map(|hash| [hash, row]));
        }
        uses.sort_unstable_by_key(|&[hash, word]| u64::from(hash) << 32 | u64::from(word));
        context.poll()?;

        let mut shared: HashMap<u64, u32> = HashMap::default();
        let mut links: Vec<[u32; 2]> = (0..words.len() as u32).map(|word| [word, word]).collect();
        let (mut index, mut users) = (Vec::new(), Vec::new());
        for group in uses.chunk_by(|a, b| a[0] == b[0]) {
            users.clear();
            users.extend(group.iter().map(|&[_, word]| word));
            let next = (words.len() + shared.len()) as u32;
            let row = match users[..] {
                [only] => only,
                _ => *shared.entry(xxh3_64(bytemuck::cast_slice(&users))).or_insert(next),
            };
            index.push([group[0][0], row]);
            links.extend(users.iter().map(|&word| [word, row]));
        }
        links.sort_unstable_by_key(|&[word, row]| u64::from(word) << 32 | u64::from(row));

        let (mut parts, mut starts) = (Vec::new(), vec![0]);
        for word in links.chunk_by(|a, b| a[0] == b[0]) {
            let part = |same: &[[u32; 2]]| Part { row: same[0][1], weight: same.len() as f32 };
            parts.extend(word.chunk_by(|a, b| a == b).map(part));
            starts.push(parts.len());
        }
        Ok(Self { parts, starts, index, counts: counts.clone(), rows: words.len() + shared.len() })
    }

    /// The words of one language and then those of another, which share no row.
    pub fn joined([first, second]: [&Self; 2]) -> Self {
        let moved = second.parts.iter().map(|part| Part { row: part.row + first.rows as u32, ..*part });
        let starts = second.starts[1..].iter().map(|start| start + first.parts.len());
        Self {
            parts: first.parts.iter().copied().chain(moved).collect(),
            starts: first.starts.iter().copied().chain(starts).collect(),
            index: Vec::new(),
            counts: [&first.counts[..], &second.counts].concat(),
            rows: first.rows + second.rows,
        }
    }

    pub fn words(&self) -> usize {
        self.starts.len() - 1
    }

    /// Composes each word's vector from the `table` of rows, which the space keeps for unseen words.
    pub fn space(
        &self,
        table: Matrix,
        words: Vocabulary,
        options: &TrainOptions,
        context: &Context,
    ) -> Result<Space<'static>> {
        let vectors = Matrix::from_fn(words.len(), options.dimension, context, |word, vector| {
            let total = total_weight(self.of(word));
            for part in self.of(word) {
                add_scaled(vector, part.weight / total, table.row(part.row as usize));
            }
        })?;
        let subwords = (!self.index.is_empty()).then(|| {
            Subwords::new(options.ngrams, self.index.clone(), table.into_values(), options.dimension)
        });
        Ok(Space::new(words, vectors)?.with_training(self.counts.clone(), subwords))
    }

    #[inline]
    pub fn of(&self, word: usize) -> &[Part] {
        &self.parts[self.starts[word]..self.starts[word + 1]]
    }
}

/// How many vectors a word's parts stand for.
#[inline]
pub(super) fn total_weight(parts: &[Part]) -> f32 {
    parts.iter().map(|part| part.weight).sum()
}
