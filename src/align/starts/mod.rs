//! Ways to find a first dictionary when the user has none, and the race between them.

pub(crate) mod lookalikes;
pub(crate) mod opening;
pub(crate) mod race;
mod shape;
pub(crate) mod structure;
