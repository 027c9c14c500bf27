//! Longer endings, and the beginnings that prefixing languages inflect. They are counted on the model's
//! confident pairs.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, odds};
use crate::rank::Traits;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "affixes",
    features: &["endings", "beginnings", "crossed", "form"],
    fit: |lesson, context| {
        let Some(whole) = lesson.whole.filter(|whole| whole.words.is_some()) else { return Ok(None) };
        let odds = Sides::fit(context, |from| {
            let (own, other) = (&lesson.traits[from], &lesson.traits[1 - from]);
            let pairs = whole.confident(from).chain(lesson.known_and_listed(from));
            Ok(odds::fit(lesson, from, pairs, |word, candidate| keys(&own[word], &other[candidate])))
        })?;
        Ok(Some(Arc::new(Affixes { odds })))
    },
    read: |store| Ok(Arc::new(Affixes { odds: Sides::read(store, "affixes")? })),
};

struct Affixes {
    odds: Sides<f32>,
}

/// Two keys for each feature.
fn keys(word: &Traits, candidate: &Traits) -> [u64; 8] {
    [
        odds::key(0, word.endings[2], candidate.endings[2]),
        odds::key(1, word.endings[0], candidate.endings[2]),
        odds::key(2, word.beginnings[0], candidate.beginnings[0]),
        odds::key(3, word.beginnings[1], candidate.beginnings[1]),
        odds::key(4, word.endings[1], candidate.beginnings[0]),
        odds::key(5, word.beginnings[0], candidate.endings[1]),
        odds::key(6, 0, candidate.endings[2]),
        odds::key(7, 0, candidate.beginnings[0]),
    ]
}

impl Evidence for Affixes {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (Some(word), table) = (query.word, self.odds.of(query.from)) else { return };
        out.fill(candidates.words.iter().map(|candidate| {
            let odds = keys(word, candidate).map(|key| odds::look_up(table, key));
            [0, 2, 4, 6].map(|first| odds[first] + odds[first + 1])
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.odds.write(store, "affixes");
    }
}
