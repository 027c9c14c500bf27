//! The one engine that compares many vectors with many others.
//!
//! Products are computed in 8 bits, tile by tile, and go straight into top-k heaps for both
//! directions, so no full similarity matrix ever exists.

mod clusters;
mod codes;
pub(crate) mod csls;
mod dense;
mod device;
mod index;
mod kernels;
#[cfg(feature = "cuda")]
mod offload;
mod operand;
mod ranking;
mod scan;
#[cfg(test)]
mod tests;

pub(crate) use clusters::cluster;
pub(crate) use codes::{Codes, CodesSpool};
pub(crate) use dense::map_similarities;
pub(crate) use index::{EarlierIndex, Index, Then, Wanted};
use kernels::Kernel;
pub(crate) use kernels::prefetch;
pub(crate) use operand::{Operand, Searchable};
pub(crate) use ranking::Heaps;
pub use ranking::{Match, Ranking};

use crate::{Context, Result};

/// How far a search may trust its 8-bit products.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Equal to a naive `f32` search: every pair that a proven error bound cannot rule out is
    /// scored again in `f32`.
    Exact,
    /// Ranked and scored by the estimates, whose cosines are off by about 0.002.
    Estimated,
}

/// A comparison of every query with every row.
#[derive(Clone, Copy)]
struct Search<'a> {
    queries: Operand<'a>,
    rows: Operand<'a>,
    /// Rows kept per query.
    forward: usize,
    /// Queries kept per row.
    backward: usize,
    precision: Precision,
}

impl<'a> Search<'a> {
    fn new(
        queries: Operand<'a>,
        rows: Operand<'a>,
        [forward, backward]: [usize; 2],
        precision: Precision,
    ) -> Self {
        assert_eq!(queries.matrix.dimension(), rows.matrix.dimension());
        Self {
            queries,
            rows,
            forward: forward.min(rows.rows()),
            backward: backward.min(queries.rows()),
            precision,
        }
    }

    fn run(&self, context: &Context) -> Result<(Ranking, Ranking)> {
        context.device().check()?;
        #[cfg(feature = "cuda")]
        if let Some(rankings) = offload::run(self, context)? {
            return Ok(rankings);
        }
        scan::scan(self, Kernel::best(self.queries.rows()), context)
    }
}

/// The best `k` rows for each query.
pub(crate) fn nearest(
    queries: Operand,
    rows: Operand,
    k: usize,
    precision: Precision,
    context: &Context,
) -> Result<Ranking> {
    Ok(Search::new(queries, rows, [k, 0], precision).run(context)?.0)
}

/// The best `k` of the other side for each row of both sides, from one pass.
pub(crate) fn nearest_both(
    sides: [Operand; 2],
    k: usize,
    precision: Precision,
    context: &Context,
) -> Result<[Ranking; 2]> {
    Ok(Search::new(sides[0], sides[1], [k, k], precision).run(context)?.into())
}

/// The name of the 8-bit kernel that this processor runs, such as `avx2`.
pub fn kernel_name() -> &'static str {
    Kernel::best(usize::MAX).name
}
