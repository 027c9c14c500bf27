//! Which last letters go together, as a plural does with a plural. They are counted on mutual neighbours.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, odds};
use crate::rank::Traits;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "endings",
    features: &["odds"],
    fit: |lesson, context| {
        let odds = Sides::fit(context, |from| {
            let (own, other) = (&lesson.traits[from], &lesson.traits[1 - from]);
            let pairs = lesson.mutual(from).chain(lesson.known_and_listed(from));
            Ok(odds::fit(lesson, from, pairs, |word, candidate| keys(&own[word], &other[candidate])))
        })?;
        Ok(Some(Arc::new(Endings { odds })))
    },
    read: |store| Ok(Arc::new(Endings { odds: Sides::read(store, "endings")? })),
};

struct Endings {
    odds: Sides<f32>,
}

/// Both last letters, both two-letter endings, and the candidate's ending alone.
pub(super) fn keys(word: &Traits, candidate: &Traits) -> [u64; 3] {
    let pair =
        |length: usize| word.endings[length].wrapping_mul(3 + 2 * length as u64) ^ candidate.endings[length];
    [pair(0), pair(1), candidate.endings[1]]
}

/// The sum of a table's odds for the [`keys`] of a pair.
pub(super) fn summed(table: &[f32], word: &Traits, candidate: &Traits) -> f32 {
    keys(word, candidate).into_iter().map(|key| odds::look_up(table, key)).sum()
}

impl Evidence for Endings {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (Some(word), table) = (query.word, self.odds.of(query.from)) else { return };
        out.fill(candidates.words.iter().map(|candidate| [summed(table, word, candidate)]));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.odds.write(store, "endings");
    }
}
