//! Words: how text is split into them, when two are the same, and how they sound.

mod fold;
pub(crate) mod spelling;

pub(crate) use fold::fold;
