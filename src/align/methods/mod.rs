//! The named methods. Each takes a [`Problem`](super::Problem) to a map for each side.

pub(crate) mod auto;
pub(crate) mod classymap;
pub(crate) mod instamap;
pub(crate) mod iterative;
pub(crate) mod muse;
mod network;
pub(crate) mod rcsls;
pub(crate) mod vecmap;
