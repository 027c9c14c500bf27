//! The way of some queries through the lists: each from its most promising on, until no more promise enough.
//!
//! They go in rounds. Within one, a list is read once for all the queries that visit it.

use std::ops::Range;

use super::lists::Lists;
use super::shortlist::Shortlist;
use crate::Result;
use crate::algebra::{reciprocal, vectorised};
use crate::similarity::kernels::signs::Passed;
use crate::similarity::kernels::{Sweep, Tables, prefetch};
use crate::similarity::{Heaps, Match};

/// The lists that every query visits. They raise its floor so far that few others need to be sorted.
pub(super) const FIRST_LISTS: usize = 4;
/// Each round takes a route this many times as far.
const GROWTH: usize = 3;
/// The means that meet all the queries at once: they stay in the first-level cache.
const MEANS: usize = 64;
/// The promises that are passed over at once if none is high enough.
const RUN: usize = 32;
/// The standard error of a row's estimate, in units of its scale: `sqrt(1 - 2 / π)`.
const STANDARD_ERROR: f32 = 0.6;
/// If more rows of a list pass than this, the best go first, since they may raise the floor above the rest.
const CROWD: usize = 32;

/// How hard a search tries.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// A list is visited unless its promise, less the [`toll`] of its place, falls short of the floor by more.
    pub margin: f32,
    /// A row is scored unless its estimate falls short of the floor by this many standard errors.
    pub standard_errors: f32,
}

/// What each list promises a query that has these `products` with the means: a cosine, less a penalty.
pub(super) fn promise(lists: &Lists, products: &[i16], step: f32, promises: &mut [f32]) {
    let terms = products.iter().zip(lists.means.scales.iter()).zip(lists.penalties.iter());
    vectorised(
        #[inline(always)]
        || {
            for (promise, ((&units, mean), penalty)) in promises.iter_mut().zip(terms) {
                *promise = f32::from(units) * step * mean.step * reciprocal(mean.norm) - penalty;
            }
        },
    );
}

/// What a list loses by its place in a query's order. Without it, a word that has very near neighbours would
/// visit too few lists, and one that has none far too many.
#[inline]
pub(super) fn toll(place: usize) -> f32 {
    0.06 * (place as f32).ln()
}

/// How many `promises` reach `least`. This vectorises, where a search for them does not.
#[inline(always)]
fn reaching(promises: &[f32], least: f32) -> usize {
    promises.iter().map(|&promise| u32::from(promise >= least)).sum::<u32>() as usize
}

/// What one query knows of the lists.
struct Traveller {
    tables: Tables,
    /// Its product with each list's mean, in units of its step times the mean's.
    products: Vec<i16>,
    /// Lists with their promises, best first.
    route: Vec<Match>,
}

struct Walk<'a> {
    lists: &'a Lists,
    effort: Effort,
    promises: Vec<f32>,
    passed: Vec<Passed>,
    /// The list that was visited last.
    last: usize,
}

/// Has each shortlist meet the rows that may be the best for its query.
pub(super) fn walk(lists: &Lists, effort: Effort, shortlists: &mut [Shortlist]) -> Result<()> {
    let mut walk = Walk {
        lists,
        effort,
        promises: vec![0.0; lists.len()],
        passed: Vec::with_capacity(512),
        last: usize::MAX,
    };
    let mut travellers = walk.set_out(shortlists);
    for (traveller, shortlist) in travellers.iter_mut().zip(&mut *shortlists) {
        walk.begin(traveller, shortlist)?;
    }
    let mut places = 0..2 * FIRST_LISTS;
    while walk.round(places.clone(), &travellers, shortlists)? {
        places = places.end..GROWTH * places.end;
    }
    Ok(())
}

impl Walk<'_> {
    fn set_out(&self, shortlists: &mut [Shortlist]) -> Vec<Traveller> {
        let (lists, mut scratch) = (self.lists, Vec::new());
        let traveller = |Shortlist { query, .. }: &Shortlist| {
            let mut tables = vectorised(
                #[inline(always)]
                || Tables::new(lists.rotation.apply(query.matrix.row(0), query.factor(0), &mut scratch)),
            );
            tables.offset += self.effort.standard_errors * STANDARD_ERROR * query.scale(0).norm;
            Traveller { tables, products: Vec::with_capacity(lists.len()), route: Vec::new() }
        };
        let mut travellers: Vec<Traveller> = shortlists.iter().map(traveller).collect();
        let all: Vec<u32> = (0..lists.len() as u32).collect();
        for means in all.chunks(MEANS) {
            for (traveller, shortlist) in travellers.iter_mut().zip(&mut *shortlists) {
                traveller.products.extend_from_slice(shortlist.products(&lists.means.bytes, means));
            }
        }
        travellers
    }

    /// The least promise that is worth a visit at this place of a route.
    #[inline]
    fn least(&self, place: usize, shortlist: &Shortlist) -> f32 {
        shortlist.floor() - self.effort.margin + toll(FIRST_LISTS + place)
    }

    /// Visits the first lists, and plans the route through the others.
    fn begin(&mut self, traveller: &mut Traveller, shortlist: &mut Shortlist) -> Result<()> {
        promise(self.lists, &traveller.products, shortlist.query.scale(0).step, &mut self.promises);
        let mut best = Heaps::new(1, FIRST_LISTS.min(self.lists.len()))?;
        for (first, run) in (0..).step_by(RUN).zip(self.promises.chunks(RUN)) {
            if reaching(run, best.floors[0]) > 0 {
                (first..).zip(run).for_each(|(row, &score)| best.offer(0, Match { row, score }));
            }
        }
        let first = self.take(best.floors[0]);
        for (place, list) in first.iter().enumerate() {
            self.visit([list.row, first.get(place + 1).unwrap_or(list).row], traveller, shortlist)?;
        }
        shortlist.score();
        // The further a route is sure to go, the fewer lists can be on it.
        let reaches = |&place: &usize| reaching(&self.promises, self.least(place, shortlist)) > place;
        let sure = (3..).map(|power| 1 << power).take_while(reaches).last().unwrap_or(0);
        traveller.route = self.take(self.least(sure, shortlist));
        Ok(())
    }

    /// The lists not yet taken that promise at least `least`, best first.
    fn take(&mut self, least: f32) -> Vec<Match> {
        let mut lists = Vec::with_capacity(reaching(&self.promises, least));
        let runs = (0..).step_by(RUN).zip(self.promises.chunks_mut(RUN));
        for (first, run) in runs.filter(|(_, run)| reaching(run, least) > 0) {
            for (row, promise) in (first..).zip(run).filter(|(_, promise)| **promise >= least) {
                lists.push(Match { row, score: std::mem::replace(promise, f32::NAN) });
            }
        }
        Match::sort(&mut lists);
        lists
    }

    /// Visits the lists at these `places` of the routes, and tells whether any was worth it.
    fn round(
        &mut self,
        places: Range<usize>,
        travellers: &[Traveller],
        shortlists: &mut [Shortlist],
    ) -> Result<bool> {
        let mut visits: Vec<u64> = Vec::new();
        for (query, (traveller, shortlist)) in (0..).zip(travellers.iter().zip(&mut *shortlists)) {
            shortlist.score();
            let lists = places.clone().zip(traveller.route.iter().skip(places.start));
            let worthy = lists.take_while(|&(place, list)| list.score >= self.least(place, shortlist));
            visits.extend(worthy.map(|(_, list)| u64::from(list.row) << 32 | query));
        }
        visits.sort_unstable();
        for (place, visit) in visits.iter().enumerate() {
            let lists = [visit, visits.get(place + 1).unwrap_or(visit)].map(|visit| (visit >> 32) as u32);
            let query = *visit as u32 as usize;
            self.visit(lists, &travellers[query], &mut shortlists[query])?;
        }
        Ok(!visits.is_empty())
    }

    /// Sweeps a list while the next is fetched. The rows that pass are scored later, once they have been fetched too.
    fn visit(
        &mut self,
        [list, next]: [u32; 2],
        traveller: &Traveller,
        shortlist: &mut Shortlist,
    ) -> Result<()> {
        let (list, passed) = (list as usize, &mut self.passed);
        let ((lines, rows), (next, _)) = (self.lists.get(list)?, self.lists.get(next as usize)?);
        let steps = shortlist.query.scale(0).step * self.lists.means.scales[list].step;
        let product = f32::from(traveller.products[list]) * steps;
        if std::mem::replace(&mut self.last, list) != list {
            prefetch(rows);
        }
        shortlist.kernel.sweep(
            &Sweep { tables: &traveller.tables, lines, next, floor: shortlist.floor() - product },
            passed,
        );
        shortlist.score_if_many();
        if passed.len() > CROWD {
            passed.select_nth_unstable_by(CROWD, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            passed.drain(..CROWD).for_each(|(lane, _)| shortlist.meet(rows[lane as usize]));
            shortlist.score();
        }
        let floor = shortlist.floor() - product;
        passed
            .iter()
            .filter(|(_, value)| *value >= floor)
            .for_each(|&(lane, _)| shortlist.meet(rows[lane as usize]));
        Ok(())
    }
}
