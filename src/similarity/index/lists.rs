//! The rows of each list, as the signs of their differences from the list's mean.
//!
//! After a random rotation, a difference's signs give an unbiased estimate of its product with any query,
//! whose standard error is known (Gao and Long 2024).

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::algebra::{Matrix, add_scaled, dot, norm, reciprocal, vectorised, zeroed};
use crate::similarity::kernels::signs::{BLOCK, Line, lines_per_block, set_row, sign_count};
use crate::similarity::{Codes, Operand};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Context, Error, Result};

/// The row of a lane that pads a list to whole blocks.
const PADDING: u32 = u32::MAX;

/// A rotation that spreads each value over all the others. It is part of the store format.
#[derive(Clone)]
pub(super) struct Rotation {
    /// The sign that each value is given first, with the factor that keeps its length.
    factors: Vec<f32>,
    stages: u32,
}

impl Rotation {
    fn new(dimension: usize) -> Self {
        let count = sign_count(dimension);
        let stages = count.next_power_of_two().ilog2();
        let size = ((1u32 << stages) as f32).sqrt().recip();
        let factor = |at: u64| if xxh3_64(&at.to_le_bytes()) & 1 == 0 { size } else { -size };
        Self { factors: (0..count as u64).map(factor).collect(), stages }
    }

    /// Rotates `scale * vector`. Each stage interleaves the sums and differences of the two halves, which for
    /// a power of two makes a Hadamard transform.
    #[inline(always)]
    pub fn apply<'a>(&self, vector: &[f32], scale: f32, scratch: &'a mut Vec<f32>) -> &'a [f32] {
        let count = self.factors.len();
        scratch.resize(2 * count, 0.0);
        let (mut from, mut to) = scratch.split_at_mut(count);
        from[vector.len()..].fill(0.0);
        for ((slot, value), factor) in from.iter_mut().zip(vector).zip(&self.factors) {
            *slot = value * scale * factor;
        }
        for _ in 0..self.stages {
            let (first, second) = from.split_at(count / 2);
            for ((pair, a), b) in to.as_chunks_mut::<2>().0.iter_mut().zip(first).zip(second) {
                *pair = [a + b, a - b];
            }
            (from, to) = (to, from);
        }
        from
    }
}

#[derive(Clone)]
pub(super) struct Lists {
    /// The mean of each list's rows, at length 1 each.
    pub means: Codes,
    /// The median penalty of each list's rows.
    pub penalties: Buffer<'static, f32>,
    pub rotation: Rotation,
    /// Each list's first block, and the end of the last.
    starts: Buffer<'static, u32>,
    lines: Buffer<'static, Line>,
    /// The row in each lane of each block.
    rows: Buffer<'static, u32>,
}

impl Lists {
    /// None of the `lists` may be empty.
    pub fn new(operand: Operand, lists: &[Vec<u32>], context: &Context) -> Result<Self> {
        let (mut starts, mut rows) = (vec![0], Vec::new());
        for list in lists {
            rows.extend(list);
            rows.resize(rows.len().next_multiple_of(BLOCK), PADDING);
            starts.push((rows.len() / BLOCK) as u32);
        }
        let rotation = Rotation::new(operand.matrix.dimension());
        let height = lines_per_block(rotation.factors.len());
        let mut lines: Vec<Line> = zeroed(rows.len() / BLOCK * height)?;
        let mut means = Matrix::zeros(lists.len(), operand.matrix.dimension())?;
        let mut rest = &mut lines[..];
        let tasks = lists.iter().zip(means.iter_mut()).map(|(list, mean)| {
            (list, mean, rest.split_off_mut(..list.len().div_ceil(BLOCK) * height).unwrap_or_default())
        });
        context.for_each(tasks, |(list, mean, lines)| encode(operand, list, &rotation, mean, lines))?;
        let median = |list: &Vec<u32>| {
            let mut penalties: Vec<f32> = list.iter().map(|&row| operand.penalty(row as usize)).collect();
            *penalties.select_nth_unstable_by(list.len() / 2, f32::total_cmp).1
        };
        Ok(Self {
            means: Codes::encode(means.view(), context)?,
            penalties: lists.iter().map(median).collect::<Vec<_>>().into(),
            rotation,
            starts: starts.into(),
            lines: lines.into(),
            rows: rows.into(),
        })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The usual standard error of the estimate of a row in a list.
    pub fn standard_error(&self, list: usize) -> f32 {
        let squared_difference = (1.0 - self.means.scales[list].norm.powi(2)).max(f32::EPSILON);
        (squared_difference * (FRAC_PI_2 - 1.0) / self.rotation.factors.len() as f32).sqrt()
    }

    /// A list's blocks, and the row in each of their lanes. That of a spare lane is beyond all rows.
    #[inline]
    pub fn get(&self, list: usize) -> Result<(&[Line], &[u32])> {
        let lines = self.lines.get(span(&self.starts, list, lines_per_block(self.rotation.factors.len())));
        lines.zip(self.rows.get(span(&self.starts, list, BLOCK))).ok_or_else(outside)
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) -> Result<()> {
        self.means.write(store, prefix);
        store.add(format!("{prefix}.penalties"), &self.penalties);
        store.add(format!("{prefix}.starts"), &self.starts);
        store.add(format!("{prefix}.signs"), &self.lines);
        store.add(format!("{prefix}.rows"), &self.rows);
        store.add_json(prefix, &self.len())
    }

    pub fn read(store: &Store, prefix: &str, rows: usize, dimension: usize) -> Result<Self> {
        let starts = read_starts(store, prefix, &format!("{prefix}.starts"), rows)?;
        let (lists, blocks) = (starts.len() - 1, starts[starts.len() - 1] as usize);
        Ok(Self {
            means: Codes::read(store, prefix, lists, dimension)?,
            penalties: store.table(&format!("{prefix}.penalties"), lists, 1)?,
            rotation: Rotation::new(dimension),
            starts,
            lines: store.table(&format!("{prefix}.signs"), blocks, lines_per_block(sign_count(dimension)))?,
            rows: store.table(&format!("{prefix}.rows"), blocks, BLOCK)?,
        })
    }
}

/// The section `name`, with the start of each of the lists that the section `count` numbers, and their end.
pub(super) fn read_starts(
    store: &Store,
    count: &str,
    name: &str,
    rows: usize,
) -> Result<Buffer<'static, u32>> {
    let lists: usize = store.json(count)?;
    if !(1..=rows).contains(&lists) {
        return Err(store.damaged("its index has an impossible size"));
    }
    store.table(name, lists + 1, 1)
}

/// Where a list lies in an array that has `width` items for each block.
#[inline]
pub(super) fn span(starts: &[u32], list: usize, width: usize) -> Range<usize> {
    starts[list] as usize * width..starts[list + 1] as usize * width
}

pub(super) fn outside() -> Error {
    Error::Damaged("a list of its index lies outside its section".into())
}

fn encode(operand: Operand, list: &[u32], rotation: &Rotation, mean: &mut [f32], lines: &mut [Line]) {
    let members = list.iter().map(|&row| row as usize);
    for row in members.clone() {
        add_scaled(mean, operand.factor(row) / list.len() as f32, operand.matrix.row(row));
    }
    let (mut difference, mut scratch) = (vec![0.0; mean.len()], Vec::new());
    let mut sizes = vec![0.0; rotation.factors.len()];
    let ones = vec![1.0; sizes.len()];
    let blocks = lines.chunks_exact_mut(lines_per_block(sizes.len()));
    vectorised(
        #[inline(always)]
        || {
            for (block, rows) in blocks.zip(list.chunks(BLOCK)) {
                for (lane, row) in rows.iter().map(|&row| row as usize).enumerate() {
                    difference.copy_from_slice(mean);
                    add_scaled(&mut difference, -operand.factor(row), operand.matrix.row(row));
                    let rotated = rotation.apply(&difference, -1.0, &mut scratch);
                    sizes.iter_mut().zip(rotated).for_each(|(size, value)| *size = value.abs());
                    // With this scale, the estimate of the difference's product with itself is right.
                    let scale = norm(rotated).powi(2) * reciprocal(dot(&sizes, &ones));
                    set_row(block, lane, rotated, [scale, operand.penalty(row)]);
                }
                (rows.len()..BLOCK).for_each(|lane| set_row(block, lane, &ones, [0.0, f32::INFINITY]));
            }
        },
    );
}
