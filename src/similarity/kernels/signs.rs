//! Rows as one bit per value, and the tables by which one query is multiplied with them.
//!
//! Four bits select one of 16 sums of the query's values, and a byte shuffle looks up a whole vector of
//! those at once (André et al. 2015). The layout is part of the store format.

use std::array::from_fn;

use super::{ROUNDER, prefetch};

/// The rows of a block.
pub(in crate::similarity) const BLOCK: usize = 32;
/// A row's bytes come in runs of this many, whose table entries can be summed within a byte.
pub(super) const RUN: usize = 4;
/// The lines that start a block: an `f32` scale for each row, and then an `f32` penalty for each.
const HEAD: usize = 2 * size_of::<f32>();

/// After the [`HEAD`], each line of a block has one byte of each of its rows.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(in crate::similarity) struct Line(pub(super) [u8; BLOCK]);

/// The signs that a row of this dimension is padded to.
pub(in crate::similarity) fn sign_count(dimension: usize) -> usize {
    dimension.next_multiple_of(8 * RUN)
}

pub(in crate::similarity) fn lines_per_block(signs: usize) -> usize {
    HEAD + signs / 8
}

/// Where a row's byte lies in a line. Widening the sums in place then leaves the rows in order.
pub(super) fn place(lane: usize) -> usize {
    lane % 8 * 4 + lane / 8
}

/// A block's scales, its penalties and its runs of signs.
#[inline(always)]
pub(super) fn parts(block: &[Line]) -> (&[f32], &[f32], &[[Line; RUN]]) {
    let (head, signs) = block.split_at(HEAD);
    let (scales, penalties) = bytemuck::cast_slice(head).split_at(BLOCK);
    (scales, penalties, signs.as_chunks().0)
}

/// Sets one row of a block. Bit `j` of its byte `i` is set if value `j * bytes + i` is positive.
#[inline(always)]
pub(in crate::similarity) fn set_row(block: &mut [Line], lane: usize, values: &[f32], terms: [f32; 2]) {
    let (head, lines) = block.split_at_mut(HEAD);
    let head: &mut [f32] = bytemuck::cast_slice_mut(head);
    [head[lane], head[BLOCK + lane]] = terms;
    let runs = values.as_chunks::<RUN>().0;
    for (run, lines) in lines.chunks_exact_mut(RUN).enumerate() {
        let mut bytes = [0u32; RUN];
        for bit in 0..8 {
            let values = runs[bit * runs.len() / 8 + run];
            bytes = from_fn(|at| bytes[at] | u32::from(values[at] > 0.0) << bit);
        }
        lines.iter_mut().zip(bytes).for_each(|(line, byte)| line.0[place(lane)] = byte as u8);
    }
}

/// A query. Its product with a row's signs is about `step * sum + offset`, where `sum` is that of the
/// entries that the row selects.
pub(in crate::similarity) struct Tables {
    /// For each byte of a row, the entries of its low and its high four bits.
    pub(super) entries: Vec<[[u8; 16]; 2]>,
    pub(super) step: f32,
    pub offset: f32,
}

impl Tables {
    #[inline(always)]
    pub fn new(query: &[f32]) -> Self {
        let bytes = query.len() / 8;
        let four =
            |table: usize| -> [f32; 4] { from_fn(|bit| query[(table % 2 * 4 + bit) * bytes + table / 2]) };
        let ranges = (0..2 * bytes).map(|table| four(table).iter().map(|value| value.abs()).sum::<f32>());
        let (widest, total) =
            ranges.fold((f32::MIN_POSITIVE, 0.0), |(most, sum), range| (most.max(range), sum + range));
        // A run's entries must sum within a byte, and a row's within 16 bits.
        let top = (usize::from(u8::MAX) / (2 * RUN)).min(usize::from(u16::MAX) / (2 * bytes)) as f32;
        let unit = widest / top;
        let mut entries = vec![[[0; 16]; 2]; bytes];
        for (table, entries) in entries.as_flattened_mut().iter_mut().enumerate() {
            let mut sums = [0.0; 16];
            for (bit, value) in four(table).into_iter().enumerate() {
                let value = value * unit.recip().min(f32::MAX);
                let is_set: [f32; 16] = from_fn(|entry| (entry >> bit & 1) as f32);
                sums = from_fn(|entry| sums[entry] + (is_set[entry] * value - value.min(0.0)));
            }
            *entries = sums.map(|sum| (sum + ROUNDER).to_bits() as u8);
        }
        Self { entries, step: 2.0 * unit, offset: -total }
    }
}

/// One call's work: the rows of `lines` whose `scale * product - penalty` reaches the floor.
pub(in crate::similarity) struct Sweep<'a> {
    pub tables: &'a Tables,
    pub lines: &'a [Line],
    /// The blocks that will be swept next.
    pub next: &'a [Line],
    pub floor: f32,
}

/// A row that reached the floor: its place among those of the sweep, and its value.
pub(in crate::similarity) type Passed = (u32, f32);

impl<'a> Sweep<'a> {
    /// Each block, with a later one that is worth fetching meanwhile.
    #[inline(always)]
    pub(super) fn blocks(&self) -> impl Iterator<Item = (&'a [Line], &'a [Line])> {
        const AHEAD: usize = 2;
        let (lines, next, height) = (self.lines, self.next, HEAD + self.tables.entries.len());
        lines.chunks_exact(height).enumerate().map(move |(at, block)| {
            let start = (at + AHEAD) * height;
            let (lines, start) = start.checked_sub(lines.len()).map_or((lines, start), |start| (next, start));
            let later = lines.get(start..start + height).unwrap_or(block);
            prefetch(&later[..HEAD]);
            (block, later)
        })
    }
}
