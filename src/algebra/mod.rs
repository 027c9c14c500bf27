//! Dense linear algebra, on faer.

mod decompose;
mod logistic;
mod matrix;
mod memory;
mod products;
mod vector;

#[cfg(feature = "cuda")]
pub(crate) use decompose::widen;
pub(crate) use decompose::{DECOMPOSITION_ROOM, Eigen, Small, Svd, chain, narrow, scale_columns};
pub(crate) use logistic::{logit, sigmoid};
pub(crate) use matrix::ROWS_PER_TASK;
pub use matrix::{Matrix, MatrixView};
pub(crate) use memory::{ensure_room, zeroed};
pub(crate) use products::{as_faer, cross, multiply, multiply_into, outer_sum};
pub(crate) use vector::{add_scaled, centred, correlation, dot, norm, normalize, reciprocal, vectorised};
