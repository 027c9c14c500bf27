//! The way back: whether a candidate translates as the query, or is taken by another word.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::algebra::{add_scaled, dot};
use crate::similarity::Match;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "returns",
    features: &["share", "log_share", "taken", "demand", "analogy", "unlisted", "own_unlisted"],
    fit: |lesson, context| {
        let Some(whole) = lesson.whole else { return Ok(None) };
        let guesses = Sides::fit(context, |side| {
            let first = |list: &[Match]| std::array::from_fn(|place| entry(list, place));
            Ok(whole.guesses[side].iter().map(first).collect())
        })?;
        let demands = Sides::fit(context, |side| {
            let mut demands = vec![0.0; whole.guesses[side].len()];
            guesses
                .of(1 - side)
                .iter()
                .flatten()
                .for_each(|found| demands[found.row as usize] += found.score);
            Ok(demands)
        })?;
        Ok(Some(Arc::new(Returns { guesses, demands })))
    },
    read: |store| {
        Ok(Arc::new(Returns {
            guesses: Sides::read(store, "guesses")?,
            demands: Sides::read(store, "demands")?,
        }))
    },
};

/// The first candidates whose pairs serve as analogies.
const ANALOGIES: usize = 12;

struct Returns {
    /// Each frequent word's first guesses, with their shares.
    guesses: Sides<[Match; 4]>,
    /// The sum of the shares that foreign words give to each frequent word.
    demands: Sides<f32>,
}

fn share_of(guesses: &[Match], row: Option<usize>) -> f32 {
    guesses.iter().filter(|found| Some(found.row as usize) == row).map(|found| found.score).sum()
}

impl Evidence for Returns {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let Some(vectors) = query.vectors else { return };
        let (own, other) = (vectors.own, vectors.other);
        let (guesses, demands) = (self.guesses.of(1 - query.from), self.demands.of(1 - query.from));
        let own_guesses = query.row.and_then(|row| self.guesses.of(query.from).get(row));
        // The word other than the query that a candidate most likely translates as.
        let rival = |row: usize| {
            let found = guesses.get(row)?.iter().find(|found| Some(found.row as usize) != query.row)?;
            Some((found.row as usize, found.score)).filter(|&(rival, _)| rival < own.rows())
        };

        // The mapping errs alike for words that lie together, so the pairs near the query show which way to move it.
        let mut shift = vec![0.0; own.matrix().dimension()];
        // Each such pair's weight, and how far it moves the query towards its own candidate.
        let mut analogies = [[0.0; 2]; ANALOGIES];
        for (row, analogy) in candidates.rows().zip(&mut analogies) {
            let Some((rival, share)) = rival(row) else { continue };
            let weight = share * (4.0 * (vectors.query.similarity(0, &own, rival) - 1.0)).exp();
            add_scaled(&mut shift, weight * other.factor(row), other.matrix().row(row));
            add_scaled(&mut shift, -weight * own.factor(rival), own.matrix().row(rival));
            *analogy = [weight, weight * (1.0 - own.similarity(rival, &other, row))];
        }
        let total: f32 = analogies.iter().map(|[weight, _]| weight).sum();

        out.fill(candidates.rows().enumerate().map(|(place, row)| {
            let share = share_of(&entry(guesses, row), query.row);
            let demand = entry(demands, row) - own_guesses.map_or(0.0, |own| share_of(own, Some(row)));
            let [weight, own_part] = entry(&analogies, place);
            let moved = dot(&shift, other.matrix().row(row)) * other.factor(row) - own_part;
            [
                share,
                (50.0 * share).ln_1p(),
                rival(row).map_or(0.0, |(_, share)| share),
                (10.0 * demand.max(0.0)).ln_1p(),
                moved / (total - weight + 0.1),
                f32::from(row >= guesses.len()),
                f32::from(own_guesses.is_none()),
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.guesses.write(store, "guesses");
        self.demands.write(store, "demands");
    }
}
