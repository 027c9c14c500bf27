//! The nearest words within one space.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::{Space, check_vectors};
use crate::algebra::MatrixView;
use crate::error::ensure;
use crate::similarity::{self, Codes, EarlierIndex, Index, Match, Operand, Precision, Ranking};
use crate::store::{Store, StoreWriter};
use crate::{Context, Result};

#[derive(Clone)]
pub(super) enum SpaceIndex {
    Current(Index),
    /// With the index that replaces it when the space is saved.
    Earlier(EarlierIndex, OnceLock<Index>),
}

impl SpaceIndex {
    pub fn read(store: &Store, prefix: &str, rows: usize, dimension: usize) -> Result<Option<Self>> {
        let earlier = format!("{prefix}.clusters");
        if store.has(&earlier) {
            return Ok(Some(Self::Earlier(
                EarlierIndex::read(store, &earlier, rows, dimension)?,
                OnceLock::new(),
            )));
        }
        Ok(Index::read(store, &format!("{prefix}.lists"), rows, dimension)?.map(Self::Current))
    }
}

impl Space<'_> {
    /// The recall that approximate searches have unless another is asked for.
    pub const DEFAULT_RECALL: f32 = 0.95;
    /// The recalls that can be asked for.
    pub const RECALLS: RangeInclusive<f32> = 0.01..=0.99;

    /// [`neighbors_of_words`](Self::neighbors_of_words) for words that are given by row.
    pub fn neighbors_of_rows(&self, rows: &[usize], k: usize, context: &Context) -> Result<Ranking> {
        let is_other =
            |query: usize, found: &Match| self.words.get(found.row as usize) != self.words.get(rows[query]);
        let queries = self.gather(rows)?;
        let mut with_self = self.search(queries.view(), k.saturating_add(1), context)?;
        let mut ranking = Ranking::zeros(rows.len(), with_self.width() - 1)?;
        // A word that the vocabulary repeats takes more than one place.
        let lacks_others = |(query, matches): (usize, &[Match])| {
            matches.iter().filter(|found| is_other(query, found)).count() < k
        };
        while with_self.width() < self.len() && with_self.iter().enumerate().any(lacks_others) {
            with_self = self.search(queries.view(), 2 * with_self.width(), context)?;
        }
        ranking.update(context, |query, matches| {
            let found = with_self.of(query).iter();
            let repeats =
                found.clone().filter(|found| !is_other(query, found) && found.row as usize != rows[query]);
            let others = found.filter(|found| is_other(query, found)).chain(repeats);
            matches.iter_mut().zip(others).for_each(|(slot, found)| *slot = *found);
        })?;
        Ok(ranking)
    }

    /// The `k` words with the highest cosine to each query vector. The search is exact, unless this
    /// space came from [`approximate`](Self::approximate).
    pub fn search(&self, queries: MatrixView, k: usize, context: &Context) -> Result<Ranking> {
        check_vectors(queries, self.dimension, context)?;
        let codes = Codes::encode(queries, context)?;
        let (queries, rows) = (Operand::new(queries, &codes).unit(), self.operand(context)?.unit());
        self.while_unchanged(|| match self.index.as_ref().zip(self.recall) {
            Some((SpaceIndex::Current(index), recall)) => {
                index.search([queries, rows], k, recall, Precision::Exact, context)
            }
            Some((SpaceIndex::Earlier(index, _), recall)) => {
                index.search([queries, rows], k, recall, context)
            }
            None => similarity::nearest(queries, rows, k, Precision::Exact, context),
        })
    }

    /// The same space, with far faster searches that find at least about the share `recall` (up to 0.99)
    /// of the ten nearest words. Their scores are exact.
    ///
    /// It builds an index unless there is one. A `.plm` store keeps the index, but always opens as exact.
    pub fn approximate(&self, recall: f32, context: &Context) -> Result<Self> {
        ensure!(Self::RECALLS.contains(&recall), "the recall must lie between 0.01 and 0.99, not {recall}");
        if matches!(self.index, Some(SpaceIndex::Earlier(..))) {
            context.note("this store's index is of an earlier kind; save it again, as `convert` does, for faster searches");
        }
        let rows = self.operand(context)?;
        let build = || self.while_unchanged(|| Index::new(rows, context)).map(SpaceIndex::Current);
        let index = self.index.clone().map_or_else(build, Ok)?;
        Ok(Self { index: Some(index), recall: Some(recall), ..self.clone() })
    }

    /// Whether [`approximate`](Self::approximate) has no index to build.
    pub fn has_index(&self) -> bool {
        self.index.is_some()
    }

    pub(super) fn write_index<'s>(
        &'s self,
        store: &mut StoreWriter<'s>,
        prefix: &str,
        context: &Context,
    ) -> Result<()> {
        let index = match &self.index {
            None => return Ok(()),
            Some(SpaceIndex::Current(index)) => index,
            Some(SpaceIndex::Earlier(_, successor)) => match successor.get() {
                Some(index) => index,
                None => {
                    let index = self.while_unchanged(|| Index::new(self.operand(context)?, context))?;
                    successor.get_or_init(|| index)
                }
            },
        };
        index.write(store, &format!("{prefix}.lists"))
    }
}
