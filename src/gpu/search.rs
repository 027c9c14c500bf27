//! Top-k search among vectors that are on the card.
//!
//! Rows are met in runs that double in length. Each run is filtered against the lists that the runs
//! before it left, so that about `k` of its rows per query are scored in `f32`.

use cudarc::driver::CudaSlice;

use super::{Queue, failed, grid, thread_each, warp_each};
use crate::{Context, Result};

/// The longest list, which is what shared memory holds on every card.
pub(crate) const MAX_WIDTH: usize = 1024;
/// Vectors per block of `filter`, on either side.
const TILE: usize = 128;
/// Dimensions per tensor-core instruction.
const STEP: usize = 16;
/// The most tiles in a run: few enough to stay in the second-level cache.
const MAX_RUN: usize = 256;
/// Tiles of rows per block, over which its queries stay in the first-level cache.
const TILES_PER_BLOCK: usize = 8;

/// The rows of a matrix, one after another.
pub(crate) enum Values<'a> {
    Floats(&'a [f32]),
    /// Integers, stored with `zero` added.
    Bytes {
        bytes: &'a [u8],
        zero: u8,
    },
}

/// The part that a side plays in a scan.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Queries,
    Rows,
}

/// The order in which a dot product meets its two factors, which decides its last bit.
#[derive(Clone, Copy)]
pub(crate) enum Scaling {
    Together,
    QueryFirst,
    RowFirst,
}

/// Room for vectors, each with a factor and a penalty, and for their half-precision copy.
pub(crate) struct Side {
    pub(super) values: CudaSlice<f32>,
    pub(super) penalties: CudaSlice<f32>,
    factors: CudaSlice<f32>,
    halves: CudaSlice<u16>,
    terms: CudaSlice<[u32; 4]>,
    /// The vectors that take part in scans.
    pub(super) count: usize,
    pub(super) dimension: usize,
    packed: Option<Role>,
}

impl Side {
    /// The memory that a vector takes, while it is being loaded too.
    pub fn bytes_per_vector(dimension: usize) -> usize {
        7 * dimension.next_multiple_of(STEP) + 24
    }

    pub fn new(queue: &Queue, capacity: usize, dimension: usize) -> Result<Self> {
        let padded = capacity.next_multiple_of(TILE);
        Ok(Self {
            values: queue.zeros(capacity * dimension)?,
            penalties: queue.zeros(capacity)?,
            factors: queue.zeros(capacity)?,
            halves: queue.zeros(padded * dimension.next_multiple_of(STEP))?,
            terms: queue.zeros(padded)?,
            count: 0,
            dimension,
            packed: None,
        })
    }

    /// Takes a vector for each factor. Further values are kept, but are no part of scans.
    pub fn load(
        &mut self,
        queue: &Queue,
        values: Values,
        factors: &[f32],
        penalties: &[f32],
        context: &Context,
    ) -> Result<()> {
        queue.write(factors, &mut self.factors)?;
        queue.write(penalties, &mut self.penalties)?;
        (self.count, self.packed) = (factors.len(), None);
        match values {
            Values::Floats(values) => queue.write_long(values, &mut self.values, context),
            Values::Bytes { bytes, zero } => {
                let (codes, count) = (queue.copy(bytes)?, bytes.len());
                assert!(count <= self.values.len());
                // SAFETY: both buffers hold `count` values.
                unsafe {
                    launch!(
                        queue,
                        widen,
                        thread_each(count),
                        &codes,
                        &mut self.values,
                        &count,
                        &f32::from(zero)
                    )
                }
            }
        }
    }

    /// Makes the half-precision copy. Scans will subtract `penalty_share` of each penalty.
    pub fn pack(&mut self, queue: &Queue, role: Role, penalty_share: f32) -> Result<()> {
        let stride = if role == Role::Rows { scattering_stride(self.count) } else { 1 };
        let [count, dimension, steps, stride, as_rows] = [
            self.count,
            self.dimension,
            self.dimension.div_ceil(STEP),
            stride,
            usize::from(role == Role::Rows),
        ]
        .map(|number| number as u32);
        self.packed = Some(role);
        // SAFETY: `load` checked `count` against the capacity, and the outputs are padded to whole tiles.
        unsafe {
            launch!(
                queue,
                pack,
                warp_each(self.count.next_multiple_of(TILE), 0),
                &self.values,
                &self.factors,
                &self.penalties,
                &mut self.halves,
                &mut self.terms,
                &count,
                &dimension,
                &steps,
                &stride,
                &as_rows,
                &penalty_share
            )
        }
    }
}

/// A step that visits all of `0..count`, so that each run is a fair sample however rows are sorted.
fn scattering_stride(count: usize) -> usize {
    const GOLDEN_SECTION: f64 = 0.618_034;
    let coprime = |&stride: &usize| {
        let (mut a, mut b) = (count, stride);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    ((count as f64 * GOLDEN_SECTION) as usize..count).find(coprime).unwrap_or(1)
}

/// The most by which `filter` can underrate a cosine, next to the one that `collect` computes.
///
/// Rounding to half precision moves a unit vector by at most 2⁻¹¹, and so a cosine by little more
/// than 2⁻¹⁰. Each term then costs at most 2⁻²² on the tensor cores, which truncate, and 2⁻²⁴ in
/// `f32`. The remainder covers subnormal halves and the few roundings in scaling.
fn slack(dimension: usize) -> f32 {
    2f32.powi(-10) + (dimension + 16) as f32 * 2f32.powi(-21)
}

/// The lists of a batch of queries, and the marks that fill them.
pub(crate) struct Scanner {
    /// Each query's best matches as keys, best first; zero is a vacancy.
    pub(super) lists: CudaSlice<u64>,
    pub(super) width: usize,
    marks: CudaSlice<u64>,
    run: usize,
}

impl Scanner {
    pub fn bytes_per_query(width: usize) -> usize {
        width * size_of::<u64>() + MAX_RUN * TILE / 8
    }

    /// Vacant lists for up to `queries` queries that will meet about `rows` rows at a time.
    pub fn new(queue: &Queue, queries: usize, rows: usize, width: usize) -> Result<Self> {
        assert!((1..=MAX_WIDTH).contains(&width));
        let run = rows.div_ceil(2 * TILE).min(MAX_RUN);
        let marks = queue.zeros(queries.next_multiple_of(TILE) * run * TILE / 64)?;
        Ok(Self { lists: queue.zeros(queries * width)?, width, marks, run })
    }

    /// Vacates the lists and gives them another width, for which there must be room.
    pub(super) fn reset(&mut self, queue: &Queue, width: usize) -> Result<()> {
        self.width = width;
        queue.stream.memset_zeros(&mut self.lists).map_err(failed)
    }

    /// Sets the lists, so that a scan goes on from an earlier one.
    pub fn write(&mut self, queue: &Queue, lists: &[u64]) -> Result<()> {
        queue.write(lists, &mut self.lists)
    }

    pub fn read(&self, queue: &Queue, lists: &mut [u64]) -> Result<()> {
        queue.read(&self.lists, lists)
    }

    /// Offers every row to every query's list. Rows are numbered from `first_row`.
    pub fn scan(
        &mut self,
        queue: &Queue,
        [queries, rows]: [&Side; 2],
        first_row: usize,
        scaling: Scaling,
    ) -> Result<()> {
        let (query_tiles, row_tiles) = (queries.count.div_ceil(TILE), rows.count.div_ceil(TILE));
        assert!(queries.packed == Some(Role::Queries) && rows.packed == Some(Role::Rows));
        assert!(queries.dimension == rows.dimension && queries.count * self.width <= self.lists.len());
        assert!(query_tiles * TILE * self.run * TILE / 64 <= self.marks.len());
        let [count, width, dimension, steps, first_row] =
            [queries.count, self.width, rows.dimension, rows.dimension.div_ceil(STEP), first_row]
                .map(|number| number as u32);
        let mut done = 0;
        while done < row_tiles {
            let run = done.clamp(1, self.run).min(row_tiles - done);
            let blocks = grid([query_tiles, run.div_ceil(TILES_PER_BLOCK), 1], TILE);
            let [first_tile, tiles] = [done as u32, run as u32];
            // SAFETY: the assertions establish the sizes, and `pack` wrote only valid row numbers.
            unsafe {
                launch!(
                    queue,
                    filter,
                    blocks,
                    &queries.halves,
                    &queries.terms,
                    &rows.halves,
                    &rows.terms,
                    &self.lists,
                    &mut self.marks,
                    &count,
                    &width,
                    &steps,
                    &first_tile,
                    &tiles,
                    &slack(rows.dimension)
                )?;
                launch!(
                    queue,
                    collect,
                    warp_each(queries.count, self.width),
                    &queries.values,
                    &queries.terms,
                    &rows.values,
                    &rows.terms,
                    &mut self.lists,
                    &self.marks,
                    &count,
                    &width,
                    &dimension,
                    &first_tile,
                    &tiles,
                    &first_row,
                    &(scaling as u32)
                )?;
            }
            done += run;
        }
        Ok(())
    }
}
