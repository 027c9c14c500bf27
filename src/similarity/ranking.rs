//! The best `k` matches of each row: the heaps that collect them and the sorted result.

use std::slice::{ChunksExact, ChunksExactMut};

use bytemuck::{Pod, Zeroable};

use super::Operand;
use crate::algebra::zeroed;
use crate::{Context, Error, Result};

/// A row and its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Match {
    /// The row, which is also the word's frequency rank.
    pub row: u32,
    /// Higher is better.
    pub score: f32,
}

impl Match {
    /// An integer that orders matches by score, ties going to the lower row. The order is total,
    /// so the best `k` do not depend on the order in which threads find them.
    #[inline]
    pub(crate) fn key(self) -> u64 {
        let bits = (self.score + 0.0).to_bits();
        let ordered = bits ^ (((bits as i32 >> 31) as u32) | 1 << 31);
        u64::from(ordered) << 32 | u64::from(!self.row)
    }

    #[inline]
    pub(super) fn from_key(key: u64) -> Self {
        let ordered = (key >> 32) as u32;
        let bits = ordered ^ (((!ordered as i32 >> 31) as u32) | 1 << 31);
        Self { row: !(key as u32), score: f32::from_bits(bits) }
    }

    /// Sorts matches best first.
    pub(crate) fn sort(matches: &mut [Self]) {
        // Sorting the keys in place is several times faster than computing them per comparison.
        let to_bytes = |found: Self| (!found.key()).to_ne_bytes();
        let keys: &mut [[u8; 8]] = bytemuck::cast_slice_mut(matches);
        keys.iter_mut().for_each(|key| *key = to_bytes(bytemuck::cast(*key)));
        keys.sort_unstable_by_key(|&key| u64::from_ne_bytes(key));
        keys.iter_mut().for_each(|key| *key = bytemuck::cast(Self::from_key(!u64::from_ne_bytes(*key))));
    }
}

/// The same number of matches for each query, best first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    width: usize,
    queries: usize,
    matches: Vec<Match>,
}

impl Ranking {
    pub(crate) fn zeros(queries: usize, width: usize) -> Result<Self> {
        Ok(Self { width, queries, matches: zeroed(queries.saturating_mul(width))? })
    }

    /// The number of queries.
    pub fn len(&self) -> usize {
        self.queries
    }

    /// Whether there are no queries.
    pub fn is_empty(&self) -> bool {
        self.queries == 0
    }

    /// Matches per query: the `k` asked for, or fewer if there are not that many candidates.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The matches of one query. Panics if it is out of range.
    #[inline]
    pub fn of(&self, query: usize) -> &[Match] {
        &self.matches[query * self.width..][..self.width]
    }

    /// The matches of each query in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Match]> + Clone {
        (0..self.queries).map(|query| self.of(query))
    }

    /// Each query and its best row, where that row's best in `returns` is the query.
    pub(crate) fn mutual(&self, returns: &Self) -> impl Iterator<Item = [usize; 2]> {
        let best = self.iter().enumerate().map(|(query, matches)| [query, matches[0].row as usize]);
        best.filter(|&[query, row]| returns.of(row)[0].row as usize == query)
    }

    /// The matches of each query in turn, to change.
    pub(crate) fn iter_mut(&mut self) -> ChunksExactMut<'_, Match> {
        self.matches.chunks_exact_mut(self.width.max(1))
    }

    /// Gives up the matches, query after query.
    pub(crate) fn into_matches(self) -> Vec<Match> {
        self.matches
    }

    /// The first `width` matches of each query.
    pub(crate) fn truncated(self, width: usize) -> Self {
        let width = width.min(self.width);
        Self {
            width,
            queries: self.queries,
            matches: self.iter().flat_map(|matches| &matches[..width]).copied().collect(),
        }
    }

    /// Scores every match by its `f32` similarity, and sorts again.
    pub(crate) fn rescore(&mut self, queries: &Operand, rows: &Operand, context: &Context) -> Result<()> {
        self.update(context, |query, matches| {
            for place in 0..matches.len() {
                // The rows lie all over memory.
                matches.get(place + 1).inspect(|next| rows.prefetch_vector(next.row as usize));
                matches[place].score = queries.similarity(query, rows, matches[place].row as usize);
            }
            Match::sort(matches);
        })
    }

    /// Gives every match a new score and sorts again.
    pub(crate) fn revise(
        &mut self,
        context: &Context,
        score: impl Fn(usize, Match) -> f32 + Sync,
    ) -> Result<()> {
        self.update(context, |query, matches| {
            matches.iter_mut().for_each(|found| found.score = score(query, *found));
            Match::sort(matches);
        })
    }

    /// Rewrites each query's matches in parallel.
    pub(crate) fn update(
        &mut self,
        context: &Context,
        update: impl Fn(usize, &mut [Match]) + Sync,
    ) -> Result<()> {
        const QUERIES_PER_TASK: usize = 64;
        let width = self.width.max(1);
        context.for_each(self.matches.chunks_mut(QUERIES_PER_TASK * width).enumerate(), |(task, block)| {
            for (offset, matches) in block.chunks_exact_mut(width).enumerate() {
                update(task * QUERIES_PER_TASK + offset, matches);
            }
        })
    }
}

/// A min-heap of `width` keys for each of a block of rows.
pub(crate) struct Heaps {
    width: usize,
    keys: Vec<u64>,
    /// The score at each heap's root, kept together for the kernels.
    pub floors: Vec<f32>,
}

const VACANT: Match = Match { row: u32::MAX, score: f32::NEG_INFINITY };

impl Heaps {
    /// With a width of 0, every floor is infinite and nothing is ever offered.
    pub fn new(rows: usize, width: usize) -> Result<Self> {
        let floor = if width == 0 { f32::INFINITY } else { VACANT.score };
        let mut keys = zeroed(rows.saturating_mul(width))?;
        keys.fill(VACANT.key());
        Ok(Self { width, keys, floors: vec![floor; rows] })
    }

    #[inline]
    pub fn offer(&mut self, row: usize, found: Match) {
        if found.score >= self.floors[row] {
            self.insert(row, found.key());
        }
    }

    #[inline]
    fn insert(&mut self, row: usize, key: u64) {
        let heap = &mut self.keys[row * self.width..][..self.width];
        if heap.first().is_none_or(|&root| key <= root) {
            return;
        }
        let mut parent = 0;
        while let Some(&left) = heap.get(2 * parent + 1) {
            let right = heap.get(2 * parent + 2).copied().unwrap_or(u64::MAX);
            if left.min(right) >= key {
                break;
            }
            heap[parent] = left.min(right);
            parent = 2 * parent + 1 + usize::from(right < left);
        }
        heap[parent] = key;
        self.floors[row] = Match::from_key(heap[0]).score;
    }

    pub fn merge(&mut self, other: &Self) {
        for (row, keys) in other.heaps().enumerate() {
            keys.iter().for_each(|&key| self.insert(row, key));
        }
    }

    fn heaps(&self) -> ChunksExact<'_, u64> {
        self.keys.chunks_exact(self.width.max(1))
    }

    /// Sorts blocks of `block_rows` heaps into one ranking.
    pub fn finish(blocks: &[Self], block_rows: usize, width: usize, context: &Context) -> Result<Ranking> {
        let mut ranking = Ranking::zeros(blocks.iter().map(|block| block.floors.len()).sum(), width)?;
        if blocks.iter().flat_map(|block| &block.keys).any(|&key| key == VACANT.key()) {
            return Err(Error::not_numbers());
        }
        ranking.update(context, |row, matches| {
            let keys: &mut [u64] =
                &mut blocks[row / block_rows].keys[row % block_rows * width..][..width].to_vec();
            keys.sort_unstable();
            matches.iter_mut().zip(keys.iter().rev()).for_each(|(slot, &key)| *slot = Match::from_key(key));
        })?;
        Ok(ranking)
    }
}
