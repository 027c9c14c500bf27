//! One side of a search.

use std::ops::Range;

use super::codes::{Codes, RowScale, stride};
use super::kernels::prefetch;
use crate::algebra::{Matrix, MatrixView, dot, reciprocal};
use crate::{Context, Result};

/// Rows to compare, with their 8-bit copy and how they are scored.
///
/// When a row of the other side ranks these rows, a row's score is its dot product (or cosine)
/// minus its penalty.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub(super) matrix: MatrixView<'a>,
    pub(super) bytes: &'a [u8],
    scales: &'a [RowScale],
    penalties: Option<&'a [f32]>,
    unit: bool,
}

impl<'a> Operand<'a> {
    /// Rows as they are, for dot products. `codes` must be the encoding of `matrix`.
    pub fn new(matrix: MatrixView<'a>, codes: &'a Codes) -> Self {
        assert_eq!(codes.bytes.len(), matrix.rows() * stride(matrix.dimension()));
        Self { matrix, bytes: &codes.bytes, scales: &codes.scales, penalties: None, unit: false }
    }

    /// Treats each row as if it had length 1.
    pub fn unit(self) -> Self {
        Self { unit: true, ..self }
    }

    /// Subtracts `penalties[row]` from each row's score.
    pub fn penalized(self, penalties: &'a [f32]) -> Self {
        Self { penalties: Some(&penalties[..self.rows()]), ..self }
    }

    /// The rows of `range` that exist, numbered from 0.
    pub fn slice(self, range: Range<usize>) -> Self {
        let end = range.end.min(self.rows());
        let range = range.start.min(end)..end;
        Self {
            matrix: self.matrix.slice(range.clone()),
            bytes: &self.bytes[range.start * self.stride()..range.end * self.stride()],
            scales: &self.scales[range.clone()],
            penalties: self.penalties.map(|penalties| &penalties[range]),
            unit: self.unit,
        }
    }

    /// The first `rows` rows, or all if there are fewer.
    pub fn top(self, rows: usize) -> Self {
        self.slice(0..rows)
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn matrix(&self) -> MatrixView<'a> {
        self.matrix
    }

    /// The `f32` similarity of two rows, without penalties.
    #[inline]
    pub fn similarity(&self, row: usize, other: &Operand, other_row: usize) -> f32 {
        dot(self.matrix.row(row), other.matrix.row(other_row)) * (self.factor(row) * other.factor(other_row))
    }

    #[inline]
    pub fn penalty(&self, row: usize) -> f32 {
        self.penalties.map_or(0.0, |penalties| penalties[row])
    }

    /// What a row is multiplied by before it is compared.
    #[inline]
    pub fn factor(&self, row: usize) -> f32 {
        if self.unit { reciprocal(self.scales[row].norm) } else { 1.0 }
    }

    #[inline]
    pub(super) fn codes(&self, row: usize) -> &'a [u8] {
        &self.bytes[row * self.stride()..][..self.stride()]
    }

    /// Starts loading a row for its [`similarity`](Self::similarity).
    #[inline]
    pub fn prefetch_vector(&self, row: usize) {
        prefetch(self.matrix.row(row));
        prefetch(&self.scales[row..=row]);
    }

    /// Starts loading all that an estimate of a row needs.
    #[inline]
    pub(super) fn prefetch_codes(&self, row: usize) {
        let codes = self.codes(row);
        prefetch(codes);
        prefetch(&codes[codes.len() - 1..]);
        prefetch(&self.scales[row..=row]);
        self.penalties.inspect(|penalties| prefetch(&penalties[row..=row]));
    }

    pub(super) fn stride(&self) -> usize {
        stride(self.matrix.dimension())
    }

    #[inline]
    pub(super) fn scale(&self, row: usize) -> RowScale {
        let (RowScale { step, error, norm }, factor) = (self.scales[row], self.factor(row));
        RowScale { step: step * factor, error: error * factor, norm: norm * factor }
    }
}

/// A matrix with its 8-bit copy, ready to be searched.
pub(crate) struct Searchable {
    matrix: Matrix,
    codes: Codes,
}

impl Searchable {
    pub fn new(matrix: Matrix, context: &Context) -> Result<Self> {
        Ok(Self { codes: Codes::encode(matrix.view(), context)?, matrix })
    }

    pub fn operand(&self) -> Operand<'_> {
        Operand::new(self.matrix.view(), &self.codes)
    }
}
