//! The best rows that one query has met so far.

use foldhash::{HashSet, HashSetExt};

use crate::similarity::kernels::{Panels, Solo, ZERO};
use crate::similarity::{Heaps, Match, Operand, Precision};
use crate::{Error, Result};

/// A row is scored in `f32` unless its 8-bit estimate falls short of the best by this many standard errors.
const STANDARD_ERRORS: f32 = 2.5;
const SLOTS: usize = 512;

pub(super) struct Shortlist<'a> {
    rows: Operand<'a>,
    pub kernel: Solo,
    /// The query is the only row.
    pub query: Operand<'a>,
    panel: Panels,
    /// How far an 8-bit estimate may be too low.
    slack: f32,
    /// The best estimates.
    best: Heaps,
    /// The rows that were within the slack of those when they were met.
    kept: Vec<Match>,
    is_kept: HashSet<u32>,
    /// Rows that have been met, each in the slot of its last digits. This spares most a second estimate.
    met: Vec<u32>,
    /// Those that have yet to be estimated.
    fresh: Vec<u32>,
    products: Vec<i16>,
}

impl<'a> Shortlist<'a> {
    /// `width` is at least 1.
    pub fn new([query, rows]: [Operand<'a>; 2], width: usize) -> Result<Self> {
        // Rounding errors average out only over the values that the query has.
        let values = query.codes(0).iter().filter(|&&code| code != ZERO).count().max(1);
        Ok(Self {
            rows,
            kernel: Solo::best(),
            query,
            panel: Panels::pack([query.codes(0)].into_iter(), query.stride(), 1),
            slack: STANDARD_ERRORS * query.scale(0).error * (2.0 / values as f32).sqrt(),
            best: Heaps::new(1, width)?,
            kept: Vec::with_capacity(4 * width),
            is_kept: HashSet::with_capacity(4 * width),
            met: vec![u32::MAX; SLOTS],
            fresh: Vec::with_capacity(64),
            products: Vec::with_capacity(64),
        })
    }

    /// The query's products with some rows of codes, in units of its step times theirs.
    pub fn products(&mut self, codes: &[u8], rows: &[u32]) -> &[i16] {
        self.kernel.dots(&self.panel.get(0), codes, rows, &mut self.products);
        &self.products
    }

    /// A score that a row must reach to be among the best.
    #[inline]
    pub fn floor(&self) -> f32 {
        self.best.floors[0] - self.slack
    }

    /// Starts to fetch a row, if it exists, for the next [`score`](Self::score).
    #[inline]
    pub fn meet(&mut self, row: u32) {
        if (row as usize) < self.rows.rows()
            && std::mem::replace(&mut self.met[row as usize % SLOTS], row) != row
        {
            self.fresh.push(row);
            self.rows.prefetch_codes(row as usize);
        }
    }

    /// [`score`](Self::score), unless that would leave most of a kernel's step unused.
    #[inline]
    pub fn score_if_many(&mut self) {
        if self.fresh.len() >= 6 {
            self.score();
        }
    }

    /// Estimates the rows that have been met since the last call.
    pub fn score(&mut self) {
        let (fresh, step) = (&self.fresh, self.query.scale(0).step);
        self.kernel.dots(&self.panel.get(0), self.rows.bytes, fresh, &mut self.products);
        for (&row, &product) in fresh.iter().zip(&self.products) {
            let at = row as usize;
            let found = Match {
                row,
                score: f32::from(product) * step * self.rows.scale(at).step - self.rows.penalty(at),
            };
            if found.score >= self.floor() && self.is_kept.insert(row) {
                self.best.offer(0, found);
                self.kept.push(found);
            }
        }
        self.fresh.clear();
    }

    /// Fills `slots` with the best rows, in order.
    pub fn finish(&mut self, precision: Precision, slots: &mut [Match]) -> Result<()> {
        self.score();
        let floor = self.floor();
        self.kept.retain(|found| found.score >= floor);
        if precision == Precision::Exact {
            const AHEAD: usize = 2;
            for place in 0..self.kept.len() + AHEAD {
                self.kept.get(place).inspect(|later| self.rows.prefetch_vector(later.row as usize));
                if let Some(found) = place.checked_sub(AHEAD).map(|place| &mut self.kept[place]) {
                    let row = found.row as usize;
                    found.score = self.query.similarity(0, &self.rows, row) - self.rows.penalty(row);
                }
            }
        }
        Match::sort(&mut self.kept);
        let best =
            self.kept.get(..slots.len()).ok_or_else(|| Error::Damaged("its index lacks words".into()))?;
        slots.copy_from_slice(best);
        Ok(())
    }
}
