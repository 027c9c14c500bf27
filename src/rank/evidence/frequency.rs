//! How common the two words are. Among synonyms and inflections, people choose the frequent one.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows};
use crate::rank::log_rank;

pub(super) const KIND: Kind = Kind {
    name: "frequency",
    features: &["rank", "long_tail", "own_rank", "rarer", "commoner"],
    fit: |_, _| Ok(Some(Arc::new(Frequency))),
    read: |_| Ok(Arc::new(Frequency)),
};

/// Past this row the candidates are mostly variants and compounds, which crowd out the plain word.
const LONG_TAIL: usize = 30_000;
/// What a bare vector is taken for.
const TYPICAL_ROW: usize = 5_000;

struct Frequency;

impl Evidence for Frequency {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (tail, own) = (log_rank(LONG_TAIL), query.word.map(|word| word.log_rank));
        let own_rank = own.unwrap_or_else(|| log_rank(TYPICAL_ROW)).min(tail);
        out.fill(candidates.words.iter().map(|word| {
            let rarer = own.map_or(0.0, |own| word.log_rank - own);
            [word.log_rank, (word.log_rank - tail).max(0.0), own_rank, rarer.max(0.0), (-rarer).max(0.0)]
        }));
    }
}
