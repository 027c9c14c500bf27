//! The 8-bit copy of a matrix that the kernels scan.
//!
//! A row is scaled and rounded so that two conditions hold, on which the AVX2 kernel relies:
//! its squared length is at most 32767, so any dot product fits 16 bits, and the two values of each
//! even-aligned pair sum to at most 128 in magnitude, so `vpmaddubsw` never saturates.

use std::path::Path;

use bytemuck::{Pod, Zeroable};
use pulp::Arch;

use super::kernels::{GROUP, ROUNDER, ZERO};
use crate::algebra::{MatrixView, ROWS_PER_TASK, dot, norm, zeroed};
use crate::store::{Buffer, Spool, Store, StoreWriter};
use crate::{Context, Result};

const MAX_SQUARED_LENGTH: f32 = i16::MAX as f32;
/// One less than the limit, since both values of a pair may round up.
const MAX_PAIR_SUM: f32 = 126.9;
/// The most length that a row can lose when the squares of its values underflow.
const UNDERFLOW: f32 = 1e-20;

/// What it takes to turn a row's codes back into scores with a known error.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RowScale {
    /// The value of one code unit.
    pub step: f32,
    /// The length of the difference between the row and its decoded copy.
    pub error: f32,
    /// The length of the row.
    pub norm: f32,
}

/// A matrix in 8 bits.
#[derive(Clone)]
pub(crate) struct Codes {
    pub(super) bytes: Buffer<'static, u8>,
    pub(super) scales: Buffer<'static, RowScale>,
}

/// The bytes per row.
pub(super) fn stride(dimension: usize) -> usize {
    dimension.next_multiple_of(GROUP)
}

impl Codes {
    pub fn encode(matrix: MatrixView, context: &Context) -> Result<Self> {
        let stride = stride(matrix.dimension());
        let mut bytes: Vec<u8> = zeroed(matrix.rows() * stride)?;
        let mut scales: Vec<RowScale> = zeroed(matrix.rows())?;
        let tasks = bytes.chunks_mut(ROWS_PER_TASK * stride).zip(scales.chunks_mut(ROWS_PER_TASK));
        context.for_each(tasks.enumerate(), |(task, (bytes, scales))| {
            let mut scratch = vec![0.0; matrix.dimension()];
            for (offset, (bytes, scale)) in bytes.chunks_exact_mut(stride).zip(scales).enumerate() {
                *scale = Arch::new().dispatch(
                    #[inline(always)]
                    || encode_row(matrix.row(task * ROWS_PER_TASK + offset), bytes, &mut scratch),
                );
            }
        })?;
        Ok(Self { bytes: bytes.into(), scales: scales.into() })
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) {
        store.add(format!("{prefix}.codes"), &self.bytes);
        store.add(format!("{prefix}.scales"), &self.scales);
    }

    pub fn read(store: &Store, prefix: &str, rows: usize, dimension: usize) -> Result<Self> {
        Ok(Self {
            bytes: store.table(&format!("{prefix}.codes"), rows, stride(dimension))?,
            scales: store.table(&format!("{prefix}.scales"), rows, 1)?,
        })
    }
}

/// [`Codes`] that are made a block of rows at a time, on disk.
pub(crate) struct CodesSpool<'a> {
    bytes: Spool<'a, u8>,
    scales: Spool<'a, RowScale>,
}

impl<'a> CodesSpool<'a> {
    pub fn new(folder: &'a Path) -> Result<Self> {
        Ok(Self { bytes: Spool::new(folder)?, scales: Spool::new(folder)? })
    }

    /// Encodes `rows`, which are numbered from `first`.
    pub fn write(&self, first: usize, rows: MatrixView) -> Result<()> {
        let codes = Codes::encode(rows, &Context::inline())?;
        self.bytes.write(first * stride(rows.dimension()), &codes.bytes)?;
        self.scales.write(first, &codes.scales)
    }

    pub fn finish(self) -> Result<Codes> {
        Ok(Codes { bytes: self.bytes.finish()?, scales: self.scales.finish()? })
    }
}

#[inline(always)]
fn encode_row(row: &[f32], bytes: &mut [u8], rounded: &mut [f32]) -> RowScale {
    bytes.fill(ZERO);
    let norm = norm(row);
    if !norm.is_normal() {
        return RowScale { step: 0.0, error: norm + UNDERFLOW, norm };
    }
    // The bits of non-negative floats order like the floats, and an integer maximum vectorises.
    let (pairs, last) = row.as_chunks::<2>();
    let widest = pairs.iter().map(|[a, b]| (a.abs() + b.abs()).to_bits()).max().unwrap_or(0);
    let widest = f32::from_bits(widest).max(last.first().map_or(0.0, |value| value.abs()));
    // Rounding adds about 1/12 per value to the squared length.
    let length = (0.99 * MAX_SQUARED_LENGTH - row.len() as f32 / 12.0).max(1.0).sqrt();
    let mut factor = (length / norm).min(MAX_PAIR_SUM / widest);
    loop {
        rounded.iter_mut().zip(row).for_each(|(code, value)| *code = (value * factor + ROUNDER) - ROUNDER);
        if dot(rounded, rounded) <= MAX_SQUARED_LENGTH {
            break;
        }
        factor *= 0.99;
    }
    let step = factor.recip();
    for ((byte, code), value) in bytes.iter_mut().zip(rounded.iter_mut()).zip(row) {
        *byte = (*code + ROUNDER).to_bits() as u8 ^ ZERO;
        *code = value - *code * step;
    }
    RowScale { step, error: dot(rounded, rounded).sqrt() + UNDERFLOW, norm }
}
