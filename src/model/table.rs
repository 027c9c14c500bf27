//! The stored translations of the most frequent words, which spare them a search.

use super::candidates::COMMON_WORDS;
use super::{Alignment, Side, Translator};
use crate::rank::CANDIDATES;
use crate::similarity::{Match, Ranking};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Context, Error, Result};

/// A fit to a dictionary alone takes a second, and is not kept waiting: its table has this share of the
/// words, but no fewer than the least.
const QUICK_SHARE: usize = 16;
const LEAST_WORDS: usize = 1_000;

/// What the ranker gives for each of the first words.
#[derive(Clone)]
pub(crate) struct Table {
    matches: Buffer<'static, Match>,
    /// The size of the other language's vocabulary.
    candidates: usize,
}

impl Table {
    pub fn new(translator: &Translator, self_learning: bool, context: &Context) -> Result<Self> {
        let words = translator.from().len();
        let wanted =
            if self_learning { COMMON_WORDS } else { (words / QUICK_SHARE).clamp(LEAST_WORDS, COMMON_WORDS) };
        let rows: Vec<usize> = (0..wanted.min(words)).collect();
        let matches = translator.found(&rows, CANDIDATES, context)?.into_matches().into();
        Ok(Self { matches, candidates: translator.to().len() })
    }

    fn width(&self) -> usize {
        CANDIDATES.min(self.candidates)
    }

    /// Whether the table has the `k` best translations of a row.
    pub fn covers(&self, row: usize, k: usize) -> bool {
        k.min(self.candidates) <= self.width() && row < self.matches.len() / self.width()
    }

    /// The `k` best translations of `rows`. `searched` has those that the table does not cover, in order.
    pub fn complete(&self, searched: &Ranking, rows: &[usize], k: usize) -> Result<Ranking> {
        let mut ranking = Ranking::zeros(rows.len(), k.min(self.candidates))?;
        let mut searched = searched.iter();
        for (&row, slots) in rows.iter().zip(ranking.iter_mut()) {
            let stored = self.covers(row, k).then(|| &self.matches[row * self.width()..][..slots.len()]);
            slots.copy_from_slice(stored.or_else(|| searched.next()).unwrap_or_default());
            if slots.iter().any(|found| found.row as usize >= self.candidates) {
                return Err(Error::Damaged("its table names a word that it does not have".into()));
            }
        }
        Ok(ranking)
    }

    pub fn write(&self, store: &mut StoreWriter, prefix: &str) {
        store.add_copy(format!("{prefix}.translations"), &self.matches);
    }

    pub fn read(store: &Store, prefix: &str, candidates: usize) -> Result<Option<Self>> {
        let name = format!("{prefix}.translations");
        store.has(&name).then(|| Ok(Self { matches: store.array(&name)?, candidates })).transpose()
    }
}

impl Alignment {
    /// The same model with the tables that saving it would make, so that it answers as fast as its store.
    pub(crate) fn with_tables(mut self, context: &Context) -> Result<Self> {
        context.report("translating frequent words", 0, 0)?;
        for &side in Side::ALL {
            self.halves[side as usize].table = Some(self.table(side, context)?);
        }
        Ok(self)
    }

    pub(super) fn table(&self, side: Side, context: &Context) -> Result<Table> {
        let new = || Table::new(&self.translator(side), self.report.self_learning, context);
        self.half(side).table.clone().map_or_else(new, Ok)
    }
}
