//! The one formula of version 1 models, which must keep giving their answers. No new model has it.

use std::sync::Arc;

use super::spelling::{self, MEASURES};
use super::{Candidates, Evidence, Kind, Query, Rows, Sides, endings, entry, odds, stems};
use crate::learners::weigh;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "version1",
    features: &["score"],
    fit: |_, _| Ok(None),
    read: |store| {
        let (endings, priors) = (Sides::read(store, "endings")?, Sides::read(store, "priors")?);
        Ok(Arc::new(Version1 { weights: Sides::read(store, "weights")?, endings, priors }))
    },
};

struct Version1 {
    weights: Sides<[f32; MEASURES]>,
    endings: Sides<f32>,
    /// What each word of the other language gains or loses whatever the query.
    priors: Sides<f32>,
}

impl Evidence for Version1 {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (weights, table) = (entry(self.weights.of(query.from), 0), self.endings.of(query.from));
        let word = query.word.map(|word| (word, word.spelling.comparator()));
        // Its stems are counted in bytes.
        let support = stems::support(candidates, |a, b| {
            let shared = a.lower.bytes().zip(b.lower.bytes()).take_while(|(a, b)| a == b).count();
            stems::is_stem(shared, [a.lower.len(), b.lower.len()])
        });
        let each = candidates.matches.iter().zip(candidates.words).zip(support);
        out.fill(each.map(|((found, candidate), [family, extensions])| {
            let prior = entry(self.priors.of(query.from), found.row as usize);
            let mut score = 28.0 * found.score + prior + 0.35 * family + extensions;
            if let Some((word, comparator)) = &word {
                score += weigh(&weights, &spelling::measure(word, comparator, candidate));
                score +=
                    weigh(&[0.55; 3], &endings::keys(word, candidate).map(|key| odds::look_up(table, key)));
            }
            [score]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.weights.write(store, "weights");
        self.endings.write(store, "endings");
        self.priors.write(store, "priors");
    }
}
