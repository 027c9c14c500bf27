//! Decompositions of dimension-by-dimension matrices, in `f64`.
//!
//! faer's high-level calls read a process-wide thread setting, which a host may have changed, so
//! these pass `Par::Seq` themselves.

use faer::diag::Diag;
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::{evd, matmul::matmul, svd};
use faer::{Accum, Mat, MatRef, Par};

use super::{Matrix, ensure_room};
use crate::{Error, Result};

/// A matrix whose sides are vector dimensions, not vocabulary sizes.
pub(crate) type Small = Mat<f64>;

/// The matrices of its input's size that a decomposition and the products of its factors take.
pub(crate) const DECOMPOSITION_ROOM: usize = 10;
/// Eigenvalues below this share of the largest are rounding noise from `f32` sums.
const RANK_TOLERANCE: f64 = 1e-7;

fn diverged<E>(_: E) -> Error {
    Error::Invalid("a matrix decomposition did not converge; check the vectors for extreme values".into())
}

/// The product of two or more matrices.
pub(crate) fn chain(factors: &[MatRef<f64>]) -> Small {
    factors[1..].iter().fold(factors[0].to_owned(), |left, right| {
        let mut product = Small::zeros(left.nrows(), right.ncols());
        matmul(product.as_mut(), Accum::Replace, left.as_ref(), right, 1.0, Par::Seq);
        product
    })
}

/// Multiplies each column by `factor(column)`.
pub(crate) fn scale_columns(matrix: MatRef<f64>, factor: impl Fn(usize) -> f64) -> Small {
    let factors: Vec<f64> = (0..matrix.ncols()).map(factor).collect();
    Small::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[(row, column)] * factors[column])
}

/// Rounds to `f32` rows.
pub(crate) fn narrow(matrix: MatRef<f64>) -> Result<Matrix> {
    let values = matrix.row_iter().flat_map(|row| row.iter().map(|&value| value as f32));
    Matrix::new(values.collect(), matrix.ncols())
}

/// Widens `f32` rows.
#[cfg(feature = "cuda")]
pub(crate) fn widen(matrix: super::MatrixView) -> Small {
    Small::from_fn(matrix.rows(), matrix.dimension(), |row, column| f64::from(matrix.row(row)[column]))
}

/// A thin singular value decomposition, `left * diag(values) * rightᵀ`, with descending values.
pub(crate) struct Svd {
    pub left: Small,
    pub values: Vec<f64>,
    pub right: Small,
}

impl Svd {
    pub fn of(matrix: MatRef<f64>) -> Result<Self> {
        ensure_room(DECOMPOSITION_ROOM, matrix.shape())?;
        let (rows, columns) = matrix.shape();
        let size = rows.min(columns);
        let (mut left, mut right) = (Small::zeros(rows, size), Small::zeros(columns, size));
        let mut values = Diag::<f64>::zeros(size);
        let thin = svd::ComputeSvdVectors::Thin;
        let mut scratch =
            MemBuffer::new(svd::svd_scratch::<f64>(rows, columns, thin, thin, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        svd::svd(
            matrix,
            values.as_mut(),
            Some(left.as_mut()),
            Some(right.as_mut()),
            Par::Seq,
            stack,
            Default::default(),
        )
        .map_err(diverged)?;
        Ok(Self { left, values: values.column_vector().iter().copied().collect(), right })
    }

    /// The nearest matrix with orthonormal rows or columns.
    pub fn polar(&self) -> Small {
        chain(&[self.left.as_ref(), self.right.transpose()])
    }
}

/// The eigenvectors (as columns) and descending eigenvalues of a positive semi-definite matrix.
pub(crate) struct Eigen {
    pub vectors: Small,
    pub values: Vec<f64>,
}

impl Eigen {
    pub fn of(matrix: MatRef<f64>) -> Result<Self> {
        ensure_room(DECOMPOSITION_ROOM, matrix.shape())?;
        let size = matrix.nrows();
        let (mut vectors, mut values) = (Small::zeros(size, size), Diag::<f64>::zeros(size));
        let wanted = evd::ComputeEigenvectors::Yes;
        let mut scratch =
            MemBuffer::new(evd::self_adjoint_evd_scratch::<f64>(size, wanted, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        evd::self_adjoint_evd(
            matrix,
            values.as_mut(),
            Some(vectors.as_mut()),
            Par::Seq,
            stack,
            Default::default(),
        )
        .map_err(diverged)?;
        Ok(Self {
            vectors: vectors.as_ref().reverse_cols().to_owned(),
            values: values.column_vector().iter().rev().map(|value| value.max(0.0)).collect(),
        })
    }

    /// Adds `share` of the mean eigenvalue to every eigenvalue.
    pub fn lifted(mut self, share: f64) -> Self {
        let lift = share * self.values.iter().sum::<f64>() / self.values.len() as f64;
        self.values.iter_mut().for_each(|value| *value += lift);
        self
    }

    /// The number of directions that carry more than rounding noise.
    pub fn rank(&self) -> usize {
        self.values.iter().take_while(|&&value| value > self.values[0] * RANK_TOLERANCE).count()
    }

    /// The eigenvectors scaled by their eigenvalue to `exponent`; empty directions become zero.
    pub fn scaled_vectors(&self, exponent: f64) -> Small {
        let rank = self.rank();
        scale_columns(self.vectors.as_ref(), |column| {
            if column < rank { self.values[column].powf(exponent) } else { 0.0 }
        })
    }

    /// The matrix to the power `exponent`, within its rank.
    pub fn power(&self, exponent: f64) -> Small {
        chain(&[self.scaled_vectors(exponent).as_ref(), self.vectors.transpose()])
    }
}
