//! How near a candidate's vector is, and how strongly other words claim it.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::similarity::Match;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "similarity",
    features: &["score", "rivalry"],
    fit: |lesson, context| {
        let rivalries = Sides::fit(context, |side| {
            let listed = lesson.shortlists.lists[side].iter().zip(&lesson.shortlists.penalties[side]);
            let listed = listed.map(|(list, &penalty)| rivalry(list, penalty));
            Ok(listed.chain(lesson.rare_rivalries[side].iter().copied()).collect())
        })?;
        Ok(Some(Arc::new(Similarity { rivalries })))
    },
    read: |store| Ok(Arc::new(Similarity { rivalries: Sides::read(store, "rivalries")? })),
};

struct Similarity {
    rivalries: Sides<f32>,
}

/// How strongly foreign words claim a word whose list this is: a soft maximum of their CSLS scores.
pub(crate) fn rivalry(list: &[Match], own_penalty: f32) -> f32 {
    const TEMPERATURE: f32 = 0.045;
    let claims: f32 = list.iter().map(|found| ((found.score - list[0].score) / TEMPERATURE).exp()).sum();
    list[0].score - own_penalty + TEMPERATURE * claims.ln()
}

impl Evidence for Similarity {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let rivalries = self.rivalries.of(1 - query.from);
        out.fill(candidates.matches.iter().map(|found| [found.score, entry(rivalries, found.row as usize)]));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.rivalries.write(store, "rivalries");
    }
}
