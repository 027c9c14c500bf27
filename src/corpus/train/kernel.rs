//! The weights that threads share without locks, and the arithmetic on their rows.
//!
//! Closures would not be compiled for the chosen instruction set, so the arithmetic is in plain loops.
#![allow(unsafe_code, clippy::needless_range_loop)]

use memmap2::{MmapMut, MmapRaw};
use pulp::Simd;

use super::lanes::{Lanes, get, set};
use crate::{Error, Result};

/// Values in a cache line. Rows are padded with zeros to whole lines.
const LINE: usize = 16;
/// Output rows that are handled at once: they and their updates fill 12 of 16 registers.
pub(super) const GROUP: usize = 6;

/// A vector in SIMD registers' worth, which other references may change.
pub(super) type Row<'a, S> = &'a [Lanes<S>];

/// A matrix that every thread updates at once (Hogwild; Niu et al. 2011).
pub(super) struct Weights {
    memory: MmapRaw,
    rows: usize,
    stride: usize,
}

impl Weights {
    pub fn zeros(rows: usize, dimension: usize) -> Result<Self> {
        let stride = dimension.next_multiple_of(LINE);
        let bytes = rows.saturating_mul(stride * size_of::<f32>());
        let memory = MmapMut::map_anon(bytes).map_err(|_| Error::OutOfMemory(bytes))?;
        // Rows are visited at random, so small pages would miss the TLB each time. It is only a hint.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self { memory: memory.into(), rows, stride })
    }

    /// The rows with their padding, while no thread trains.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        // SAFETY: the mapping is page-aligned and has this many values, and `self` is borrowed alone.
        let values = unsafe {
            std::slice::from_raw_parts_mut(self.memory.as_mut_ptr().cast(), self.rows * self.stride)
        };
        values.chunks_exact_mut(self.stride)
    }

    /// The length of a [`Row`].
    #[inline(always)]
    pub fn width<S: Simd>(&self) -> usize {
        self.stride * size_of::<f32>() / size_of::<S::f32s>()
    }

    #[inline(always)]
    pub fn row<S: Simd>(&self, row: u32) -> Row<'_, S> {
        const { assert!(size_of::<[f32; LINE]>().is_multiple_of(size_of::<S::f32s>())) };
        assert!((row as usize) < self.rows);
        // SAFETY: the row lies in the mapping and starts on a cache line. Other threads reach it
        // only through `Lanes`, whose accesses are atomic.
        unsafe {
            let start = self.memory.as_mut_ptr().cast::<f32>().add(row as usize * self.stride);
            std::slice::from_raw_parts(start.cast(), self.width::<S>())
        }
    }
}

/// Starts taking a column's cache line from memory or from other cores, if it is the line's first.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn prefetch<S: Simd>(rows: &[Row<S>], column: usize) {
    #[cfg(target_arch = "x86_64")]
    if (column * size_of::<S::f32s>()).is_multiple_of(size_of::<[f32; LINE]>()) {
        for row in rows {
            let line = row.as_ptr().wrapping_add(column);
            // SAFETY: a prefetch changes nothing and never faults, and the few x86-64 processors
            // that lack this one ignore it. Its intrinsic needs a feature that pulp does not enable.
            unsafe {
                std::arch::asm!("prefetchw [{}]", in(reg) line, options(nostack, preserves_flags, readonly))
            };
        }
    }
}

/// Sets `row` to `factor * source`.
#[inline(always)]
pub(super) fn assign<S: Simd>(simd: S, row: Row<S>, factor: f32, source: Row<S>) {
    let (factor, source) = (simd.splat_f32s(factor), &source[..row.len()]);
    for column in 0..row.len() {
        set(simd, row, column, simd.mul_f32s(factor, get(simd, source, column)));
    }
}

/// Adds `factor * addend` to `row`.
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, row: Row<S>, factor: f32, addend: Row<S>) {
    let (factor, addend) = (simd.splat_f32s(factor), &addend[..row.len()]);
    for column in 0..row.len() {
        set(
            simd,
            row,
            column,
            simd.mul_add_e_f32s(factor, get(simd, addend, column), get(simd, row, column)),
        );
    }
}

/// A number for each row of a group, padded to a whole register.
pub(super) type Scores = [f32; 8];

/// One step of logistic regression between every input and every output, as three small matrix products.
/// Each input has its own `rates`, and room in `scores`. Meanwhile the rows `ahead` are brought into the cache.
#[inline(always)]
pub(super) fn learn<S: Simd>(
    simd: S,
    inputs: &[Row<S>],
    outputs: [Row<S>; GROUP],
    labels: Scores,
    rates: &[Scores],
    scores: &mut [Scores],
    ahead: &[Row<S>],
) {
    let scores = &mut scores[..inputs.len()];
    let ((pairs, odd), (pair_scores, odd_scores)) = (inputs.as_chunks::<2>(), scores.as_chunks_mut::<2>());
    for pair in 0..pairs.len() {
        pair_scores[pair] = products(simd, pairs[pair], outputs);
    }
    if let [input] = *odd {
        [odd_scores[0]] = products(simd, [input], outputs);
    }
    for score in scores.as_flattened_mut() {
        *score = sigmoid(*score);
    }
    for (scores, rates) in scores.iter_mut().zip(rates) {
        for lane in 0..scores.len() {
            scores[lane] = (labels[lane] - scores[lane]) * rates[lane];
        }
    }
    update(simd, inputs, outputs, scores, ahead);
}

/// Within 0.001, in operations that vectorise: e^x is taken as (1 + x / 1024)^1024.
#[inline(always)]
fn sigmoid(score: f32) -> f32 {
    let mut power = 1.0 - score.clamp(-16.0, 16.0) / 1024.0;
    for _ in 0..10 {
        power *= power;
    }
    1.0 / (1.0 + power)
}

/// Cuts rows to one length, which lets the compiler drop the bounds checks.
#[inline(always)]
fn trimmed<T, const N: usize>(mut rows: [&[T]; N], width: usize) -> [&[T]; N] {
    for row in 0..N {
        rows[row] = &rows[row][..width];
    }
    rows
}

#[inline(always)]
fn products<S: Simd, const N: usize>(simd: S, inputs: [Row<S>; N], outputs: [Row<S>; GROUP]) -> [Scores; N] {
    let (width, zero) = (inputs[0].len(), simd.splat_f32s(0.0));
    let (inputs, outputs) = (trimmed(inputs, width), trimmed(outputs, width));
    let mut sums = [[zero; GROUP]; N];
    for column in 0..width {
        let mut factors = [zero; N];
        for input in 0..N {
            factors[input] = get(simd, inputs[input], column);
        }
        for output in 0..GROUP {
            let value = get(simd, outputs[output], column);
            for input in 0..N {
                sums[input][output] = simd.mul_add_e_f32s(factors[input], value, sums[input][output]);
            }
        }
    }
    let mut scores = [Scores::default(); N];
    for input in 0..N {
        for output in 0..GROUP {
            scores[input][output] = simd.reduce_sum_f32s(sums[input][output]);
        }
    }
    scores
}

/// Moves each input along the outputs, and each output along the inputs, as they were before.
#[inline(always)]
fn update<S: Simd>(simd: S, inputs: &[Row<S>], outputs: [Row<S>; GROUP], steps: &[Scores], ahead: &[Row<S>]) {
    let width = outputs[0].len();
    let (outputs, steps) = (trimmed(outputs, width), &steps[..inputs.len()]);
    for column in 0..width {
        prefetch::<S>(ahead, column);
        let mut before = [simd.splat_f32s(0.0); GROUP];
        for output in 0..GROUP {
            before[output] = get(simd, outputs[output], column);
        }
        let mut after = before;
        for input in 0..inputs.len() {
            let row = inputs[input];
            let value = get(simd, row, column);
            let mut moved = value;
            for output in 0..GROUP {
                let step = simd.splat_f32s(steps[input][output]);
                moved = simd.mul_add_e_f32s(step, before[output], moved);
                after[output] = simd.mul_add_e_f32s(step, value, after[output]);
            }
            set(simd, row, column, moved);
        }
        // Backwards, so that a centre's update wins if its word was also drawn as a negative.
        for output in (0..GROUP).rev() {
            set(simd, outputs[output], column, after[output]);
        }
    }
}

#[cfg(test)]
mod tests {
    use pulp::{Arch, WithSimd};

    use super::*;

    /// Rows 0 to 2 are inputs, and the rest outputs.
    struct Step<'a>(&'a Weights);

    impl WithSimd for Step<'_> {
        type Output = ();

        fn with_simd<S: Simd>(self, simd: S) {
            let inputs = [0, 1, 2].map(|row| self.0.row::<S>(row));
            let rows = [3, 4, 5, 6, 7, 8].map(|row| self.0.row::<S>(row));
            let labels = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
            learn(simd, &inputs, rows, labels, &[[0.5; 8]; 3], &mut [[0.0; 8]; 3], &rows);
        }
    }

    #[test]
    fn a_step_follows_the_gradient_on_every_instruction_set() {
        let start = |row: usize, column: usize| ((row * 32 + column).pow(2) as f32).sin() / 2.0;
        for arch in [Arch::Scalar, Arch::new()] {
            let mut weights = Weights::zeros(9, 32).unwrap();
            let mut expected: Vec<Vec<f32>> =
                (0..9).map(|row| (0..32).map(|column| start(row, column)).collect()).collect();
            weights.rows_mut().zip(&expected).for_each(|(row, values)| row.copy_from_slice(values));
            for (input, output) in (0..3).flat_map(|input| (3..9).map(move |output| (input, output))) {
                let score: f32 = (0..32).map(|column| start(input, column) * start(output, column)).sum();
                let step = 0.5 * (f32::from(output == 3) - 1.0 / (1.0 + (-score).exp()));
                for column in 0..32 {
                    expected[input][column] += step * start(output, column);
                    expected[output][column] += step * start(input, column);
                }
            }
            arch.dispatch(Step(&weights));
            let mut pairs = weights.rows_mut().flatten().zip(expected.iter().flatten());
            assert!(pairs.all(|(found, expected)| (*found - expected).abs() < 1e-3));
        }
    }
}
