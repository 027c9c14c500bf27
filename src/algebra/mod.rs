//! Dense linear algebra, on faer.

mod decompose;
mod matrix;
mod products;
mod vector;

pub(crate) use decompose::{Eigen, Small, Svd, chain, narrow, scale_columns, widen};
pub use matrix::{Matrix, MatrixView};
pub(crate) use matrix::{ROWS_PER_TASK, zeroed};
pub(crate) use products::{as_faer, cross, multiply, multiply_into, outer_sum};
pub(crate) use vector::{add_scaled, dot, norm, normalize, reciprocal};
