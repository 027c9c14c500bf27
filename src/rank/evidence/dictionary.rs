//! What the user's dictionary says about other words: the forms that it lists are the kind that they want.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, endings, entry, odds};
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "dictionary",
    features: &["listed", "endings", "size"],
    fit: |lesson, context| {
        if lesson.known.is_empty() {
            return Ok(None);
        }
        let listings = Sides::fit(context, |side| {
            let mut counts = vec![0.0f32; lesson.shortlists.lists[side].len()];
            for pair in lesson.known {
                counts.get_mut(pair[side]).into_iter().for_each(|count| *count += 1.0);
            }
            Ok(counts.into_iter().map(f32::ln_1p).collect())
        })?;
        let endings = Sides::fit(context, |from| {
            let (own, other) = (&lesson.traits[from], &lesson.traits[1 - from]);
            let keys = |word: usize, candidate: usize| endings::keys(&own[word], &other[candidate]);
            Ok(odds::fit(lesson, from, lesson.known_and_listed(from), keys))
        })?;
        let sizes = Sides::fit(context, |side| {
            let words = listings.of(side).iter().filter(|&&listed| listed > 0.0).count();
            Ok(vec![(words.min(AMPLE_WORDS) as f32 / 100.0).ln_1p()])
        })?;
        Ok(Some(Arc::new(Dictionary { listings, endings, sizes })))
    },
    read: |store| {
        let [listings, endings, sizes] = SECTIONS.map(|name| Sides::read(store, name));
        Ok(Arc::new(Dictionary { listings: listings?, endings: endings?, sizes: sizes? }))
    },
};

const SECTIONS: [&str; 3] = ["dictionary.listings", "dictionary.endings", "dictionary.size"];
/// The ranker was fitted with no larger dictionary.
const AMPLE_WORDS: usize = 5_000;

struct Dictionary {
    /// The log of one more than the entries that each frequent word is in.
    listings: Sides<f32>,
    endings: Sides<f32>,
    sizes: Sides<f32>,
}

impl Evidence for Dictionary {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (listings, table) = (self.listings.of(1 - query.from), self.endings.of(query.from));
        let size = entry(self.sizes.of(query.from), 0);
        out.fill(candidates.rows().zip(candidates.words).map(|(row, candidate)| {
            [
                entry(listings, row),
                query.word.map_or(0.0, |word| endings::summed(table, word, candidate)),
                size,
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        let parts = [&self.listings, &self.endings, &self.sizes];
        parts.into_iter().zip(SECTIONS).for_each(|(part, name)| part.write(store, name));
    }
}
