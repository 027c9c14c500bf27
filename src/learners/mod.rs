//! Small statistical models, for whatever has features to weigh.

mod choice;
mod descent;
mod forest;
mod linear;
mod perceptron;

pub(crate) use choice::{conditional_logit, softmax, weigh};
pub(crate) use descent::minimize;
pub(crate) use forest::{Example, Forest};
pub(crate) use linear::{Linear, Loss};
pub(crate) use perceptron::{Perceptron, Weights};
