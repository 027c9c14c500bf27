//! The tests make their own tiny models, and serve them from this machine.

mod downloads;
mod models;
mod tiny;
