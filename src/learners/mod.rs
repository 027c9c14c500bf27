//! Small statistical models, for whatever has features to weigh.

mod linear;

pub(crate) use linear::{Linear, Loss};
