//! Approximate search: rows are clustered into lists, and a query visits only the nearest lists.
//!
//! There it estimates each row from one bit per value, the likely ones from their 8-bit codes, and the
//! best in `f32`. Each query goes its own way, so its answer is the same alone and in a batch.

mod build;
mod earlier;
mod lists;
mod shortlist;
mod walk;

pub(crate) use earlier::EarlierIndex;
use lists::Lists;
use shortlist::Shortlist;
use walk::{Effort, walk};

use super::{Match, Operand, Precision, Ranking, cluster};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Context, Result};

/// A search looks for at least this many rows, and within one space recall is the share of them that it finds.
const NEIGHBORS: usize = 10;
/// For more rows than this, an exact search is as fast.
const MOST_NEIGHBORS: usize = 1_000;
const MARGINS: usize = 1_000;
/// The more queries share the reading of a list the better, until their own tables leave the cache.
const QUERIES_PER_TASK: usize = 64;
/// A large batch is sorted into at most so many groups of like queries, which find each other's rows in the cache.
const GROUPS: usize = 256;
const GROUP_SIZE: usize = 32;
const WORTH_SORTING: usize = 16 * GROUP_SIZE;

/// Rewrites a query's matches as soon as they are found, while their vectors are in the cache.
pub(crate) type Then<'a> = &'a (dyn Fn(usize, &mut [Match]) + Sync);

/// What a search gives each query.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub k: usize,
    pub precision: Precision,
    pub then: Then<'a>,
}

impl Wanted<'_> {
    /// Searches without an index.
    pub fn among_all(self, [queries, rows]: [Operand; 2], context: &Context) -> Result<Ranking> {
        let mut ranking = super::nearest(queries, rows, self.k, self.precision, context)?;
        ranking.update(context, self.then).map(|()| ranking)
    }
}

#[derive(Clone)]
pub(crate) struct Index {
    /// A row is in two of them.
    lists: Lists,
    /// The margins at which 0, 1, 2 and so on in a thousand of the trials' best rows lay in no visited list.
    margins: Buffer<'static, f32>,
    /// The standard errors that a search can spare, because most of the best rows lie well above its floor.
    lead: f32,
}

impl Index {
    /// For each query, `k` of the indexed rows, which include about the share `recall` of the best. Both
    /// `sides` count at length 1, and the rows have the penalties that they were indexed with.
    pub fn search(
        &self,
        sides: [Operand; 2],
        k: usize,
        recall: f32,
        precision: Precision,
        context: &Context,
    ) -> Result<Ranking> {
        self.search_then(sides, Wanted { k, precision, then: &|_, _| {} }, recall, context)
    }

    /// [`search`](Self::search), with more to do for each query.
    pub fn search_then(
        &self,
        sides: [Operand; 2],
        wanted: Wanted,
        recall: f32,
        context: &Context,
    ) -> Result<Ranking> {
        let effort = self.effort(recall);
        in_tasks(sides, wanted, context, &|shortlists| walk(&self.lists, effort, shortlists))
    }

    fn effort(&self, recall: f32) -> Effort {
        /// The share of the misses that may lie in unvisited lists. The rest is for estimates and sampling error.
        const IN_LISTS: f32 = 0.9;
        let misses = 1.0 - recall;
        Effort {
            margin: self.margins[(IN_LISTS * misses * MARGINS as f32) as usize],
            standard_errors: (-2.0 * misses.ln()).sqrt() - self.lead,
        }
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>, prefix: &str) -> Result<()> {
        store.add(format!("{prefix}.margins"), &self.margins);
        store.add_json(format!("{prefix}.lead"), &self.lead)?;
        self.lists.write(store, prefix)
    }

    /// The index under `prefix`, if there is one.
    pub fn read(store: &Store, prefix: &str, rows: usize, dimension: usize) -> Result<Option<Self>> {
        let read = || {
            let margins = store.table(&format!("{prefix}.margins"), 1, MARGINS)?;
            let lead = store.json(&format!("{prefix}.lead"))?;
            Ok(Self { lists: Lists::read(store, prefix, rows, dimension)?, margins, lead })
        };
        store.has(prefix).then(read).transpose()
    }
}

/// Each query's best rows among those that `visit` has its shortlist meet.
fn in_tasks(
    [queries, rows]: [Operand; 2],
    wanted @ Wanted { k, precision, then }: Wanted,
    context: &Context,
    visit: &(dyn Fn(&mut [Shortlist]) -> Result<()> + Sync),
) -> Result<Ranking> {
    let width = k.max(NEIGHBORS);
    if k == 0 || k > MOST_NEIGHBORS || 2 * width > rows.rows() {
        return wanted.among_all([queries, rows], context);
    }
    context.device().check()?;
    let mut ranking = Ranking::zeros(queries.rows(), k)?;
    let mut work: Vec<(usize, &mut [Match])> = ranking.iter_mut().enumerate().collect();
    if queries.rows() >= WORTH_SORTING {
        let centres = cluster(queries, queries.rows().div_ceil(GROUPS).max(GROUP_SIZE), 1, context)?;
        let groups = super::nearest(queries, centres.operand(), 2, Precision::Estimated, context)?;
        work.sort_by_cached_key(|&(query, _)| [0, 1].map(|place| groups.of(query)[place].row));
    }
    let share = queries.rows().div_ceil(context.threads()).clamp(1, QUERIES_PER_TASK);
    context.try_for_each(work.chunks_mut(share), |task| {
        let shortlists =
            task.iter().map(|&(query, _)| Shortlist::new([queries.slice(query..query + 1), rows], width));
        let mut shortlists = shortlists.collect::<Result<Vec<_>>>()?;
        visit(&mut shortlists)?;
        for ((query, slots), mut shortlist) in task.iter_mut().zip(shortlists) {
            shortlist.finish(precision, slots)?;
            then(*query, slots);
        }
        Ok(())
    })?;
    Ok(ranking)
}
