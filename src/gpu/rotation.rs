//! Fitting and applying a rotation on the card.
//!
//! A singular value decomposition suits a GPU badly. The Newton–Schulz iteration reaches the same
//! nearest orthogonal matrix by products alone.

use cudarc::driver::{CudaSlice, LaunchConfig};

use super::{Queue, WARP, grid, thread_each};
use crate::Result;
use crate::algebra::{Matrix, dot};

/// The side of the square of a product that one block computes.
const SIDE: usize = 64;
/// The most partial sums of a moment, and the most values in all of them.
const MAX_PARTS: usize = 64;
const MAX_PART_VALUES: usize = 1 << 24;
/// Singular values below this share of the matrix's length are rounding noise.
const SMALLEST: f32 = 1e-7;
/// Stretching by √3 or more would send the largest singular value through zero.
const MAX_STRETCH: f32 = 1.65;

/// A `rows` by `columns` matrix with orthonormal rows or columns, once it has been fitted.
pub(super) struct Rotation {
    values: CudaSlice<f32>,
    next: CudaSlice<f32>,
    gram: CudaSlice<f32>,
    parts: CudaSlice<f32>,
    pairs: CudaSlice<[u32; 3]>,
    rows: usize,
    columns: usize,
}

fn squares(rows: usize, columns: usize, layers: usize) -> LaunchConfig {
    grid([rows.div_ceil(SIDE), columns.div_ceil(SIDE), layers], 256)
}

impl Rotation {
    pub fn bytes([rows, columns]: [usize; 2]) -> usize {
        (MAX_PART_VALUES + (3 * rows + columns) * columns) * size_of::<f32>()
    }

    pub fn new(queue: &Queue, [rows, columns]: [usize; 2]) -> Result<Self> {
        let size = rows * columns;
        Ok(Self {
            values: queue.zeros(size)?,
            next: queue.zeros(size)?,
            gram: queue.zeros(columns * columns)?,
            parts: queue.zeros((MAX_PART_VALUES / size).clamp(1, MAX_PARTS) * size)?,
            pairs: queue.zeros(1)?,
            rows,
            columns,
        })
    }

    /// Becomes the rotation that brings `pairs` (two rows and the bits of a weight) closest, and
    /// returns it. Returns nothing if the pairs leave some direction open.
    pub fn fit(
        &mut self,
        queue: &Queue,
        vectors: [&CudaSlice<f32>; 2],
        pairs: &[[u32; 3]],
    ) -> Result<Option<Matrix>> {
        let words = [vectors[0].len() / self.rows, vectors[1].len() / self.columns];
        assert!(pairs.iter().all(|pair| (pair[0] as usize) < words[0] && (pair[1] as usize) < words[1]));
        if self.pairs.len() < pairs.len() {
            self.pairs = queue.zeros(pairs.len())?;
        }
        queue.write(pairs, &mut self.pairs)?;
        let parts = pairs.len().div_ceil(256).clamp(1, self.parts.len() / self.values.len());
        let shape = squares(self.rows, self.columns, parts);
        let [count, rows, columns, size, parts] =
            [pairs.len(), self.rows, self.columns, self.values.len(), parts].map(|number| number as u32);
        // SAFETY: the pairs' rows exist, and `new` sized the other buffers.
        unsafe {
            launch!(
                queue,
                cross,
                shape,
                vectors[0],
                vectors[1],
                &self.pairs,
                &mut self.parts,
                &count,
                &rows,
                &columns
            )?;
            launch!(
                queue,
                add_parts,
                thread_each(size as usize),
                &self.parts,
                &mut self.values,
                &size,
                &parts
            )?;
            launch!(queue, normalize, grid([1; 3], WARP * WARP), &mut self.values, &size)?;
        }
        self.orthogonalize(queue)?;

        let mut rotation = Matrix::zeros(self.rows, self.columns)?;
        queue.read(&self.values, rotation.values_mut())?;
        // No singular value is above 1, so their squares add up to their number only if all are 1.
        let squares: f64 = rotation.view().iter().map(|row| f64::from(dot(row, row))).sum();
        Ok(((squares - self.rows.min(self.columns) as f64).abs() < 0.01).then_some(rotation))
    }

    /// Drives every singular value from `SMALLEST..=1` to 1, stretching as Chen and Chow (2014) do.
    fn orthogonalize(&mut self, queue: &Queue) -> Result<()> {
        let [rows, columns] = [self.rows as u32, self.columns as u32];
        let no_pairs = 0u64;
        let mut least = SMALLEST;
        while least < 1.0 - 1e-6 {
            let stretch = (3.0 / (1.0 + least + least * least)).sqrt().min(MAX_STRETCH);
            let (keep, scale) = (1.5 * stretch, -0.5 * stretch.powi(3));
            least = (keep * least + scale * least.powi(3)).min(keep + scale);
            // SAFETY: `new` sized the buffers, and `cross` takes a null pointer for its pairs.
            unsafe {
                launch!(
                    queue,
                    cross,
                    squares(self.columns, self.columns, 1),
                    &self.values,
                    &self.values,
                    &no_pairs,
                    &mut self.gram,
                    &rows,
                    &columns,
                    &columns
                )?;
                launch!(
                    queue,
                    multiply,
                    squares(self.rows, self.columns, 1),
                    &self.values,
                    &self.gram,
                    &mut self.next,
                    &rows,
                    &columns,
                    &columns,
                    &scale,
                    &keep
                )?;
            }
            std::mem::swap(&mut self.values, &mut self.next);
        }
        Ok(())
    }

    pub fn set(&mut self, queue: &Queue, rotation: &Matrix) -> Result<()> {
        queue.write(rotation.values(), &mut self.values)
    }

    /// Fills `rotated` with as many of the first `vectors` as it holds.
    pub fn apply(&self, queue: &Queue, vectors: &CudaSlice<f32>, rotated: &mut CudaSlice<f32>) -> Result<()> {
        let words = (rotated.len() / self.columns).min(vectors.len() / self.rows);
        let shape = squares(words, self.columns, 1);
        let [words, rows, columns] = [words, self.rows, self.columns].map(|number| number as u32);
        // SAFETY: both tall matrices have `words` rows.
        unsafe {
            launch!(
                queue,
                multiply,
                shape,
                vectors,
                &self.values,
                rotated,
                &words,
                &rows,
                &columns,
                &1f32,
                &0f32
            )
        }
    }
}
