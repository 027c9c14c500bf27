//! The index of stores from version 0.1, which has no signs: every row of a fixed number of lists is scored.

use super::lists::{outside, read_starts, span};
use super::shortlist::Shortlist;
use super::{NEIGHBORS, Wanted, in_tasks};
use crate::similarity::codes::stride;
use crate::similarity::kernels::{GROUP, ZERO};
use crate::similarity::{Match, Operand, Precision, Ranking};
use crate::store::{Buffer, Store};
use crate::{Context, Result};

/// Lists are padded to panels of this many rows.
const LANES: usize = 16;
const PERCENTS: usize = 99;

#[derive(Clone)]
pub(crate) struct EarlierIndex {
    /// The codes and the step of each list's centre.
    centres: Buffer<'static, u8>,
    steps: Buffer<'static, f32>,
    starts: Buffer<'static, u32>,
    rows: Buffer<'static, u32>,
    /// The lists to visit for a recall of 1%, 2% and so on.
    probes: Buffer<'static, u32>,
}

impl EarlierIndex {
    pub fn read(store: &Store, prefix: &str, rows: usize, dimension: usize) -> Result<Self> {
        let starts = read_starts(store, prefix, &format!("{prefix}.lists.starts"), rows)?;
        let (lists, groups) = (starts.len() - 1, stride(dimension) / GROUP);
        let panels: Buffer<[u8; GROUP]> =
            store.table(&format!("{prefix}.centres.panels"), lists.div_ceil(LANES), groups * LANES)?;
        let places =
            |list: usize| (0..groups).map(move |at| (list / LANES * groups + at) * LANES + list % LANES);
        let centres = (0..lists).flat_map(places).map(|place| panels[place].map(|code| code ^ ZERO));
        Ok(Self {
            centres: centres.collect::<Vec<_>>().into_flattened().into(),
            steps: store.table(&format!("{prefix}.centres.steps"), lists.div_ceil(LANES), LANES)?,
            rows: store.table(&format!("{prefix}.lists.rows"), starts[lists] as usize, LANES)?,
            probes: store.table(&format!("{prefix}.probes"), 1, PERCENTS)?,
            starts,
        })
    }

    /// As [`Index::search`](super::Index::search).
    pub fn search(&self, sides: [Operand; 2], k: usize, recall: f32, context: &Context) -> Result<Ranking> {
        let all: Vec<u32> = (0..self.starts.len() as u32 - 1).collect();
        let percent = ((recall * 100.0 - 1e-3).ceil() as usize).clamp(1, PERCENTS);
        // Further neighbours than were measured lie in further lists, and `k` lists hold `k` different rows.
        let further = (k as f32 / (NEIGHBORS + 2) as f32).max(1.0).powf(0.6);
        let probes = ((self.probes[percent - 1] as f32 * further) as usize).max(k + k / 2 + 4).min(all.len());
        let visit = |shortlist: &mut Shortlist| {
            let products = shortlist.products(&self.centres, &all).iter().zip(self.steps.iter());
            let scored = |(row, (&product, step))| Match { row, score: f32::from(product) * step };
            let mut lists: Vec<Match> = (0..).zip(products).map(scored).collect();
            lists.select_nth_unstable_by_key(probes - 1, |list| !list.key());
            for list in &lists[..probes] {
                let rows = self.rows.get(span(&self.starts, list.row as usize, LANES)).ok_or_else(outside)?;
                rows.iter().for_each(|&row| shortlist.meet(row));
                shortlist.score();
            }
            Ok(())
        };
        in_tasks(sides, Wanted { k, precision: Precision::Exact, then: &|_, _| {} }, context, &|shortlists| {
            shortlists.iter_mut().try_for_each(visit)
        })
    }
}
