//! Shared contexts: whether two words keep the same company in their own texts.
//!
//! Each view of a word is a sparse vector of its neighbours, numbered alike in both languages. It keeps the
//! rare neighbours that a dense vector blurs.

use std::cell::RefCell;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::algebra::reciprocal;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "contexts",
    features: &[
        "sides",
        "sides_lead",
        "sides_gap",
        "near",
        "near_lead",
        "near_gap",
        "wide",
        "wide_lead",
        "wide_gap",
        "own_count",
        "other_count",
        "rarer",
        "commoner",
        "unseen",
    ],
    fit: |lesson, _| {
        Ok(lesson.whole.and_then(|whole| whole.contexts).map(|contexts| Arc::new(contexts.clone()) as _))
    },
    read: |store| {
        Ok(Arc::new(Contexts {
            words: Sides::read(store, "contexts.words")?,
            neighbours: Sides::read(store, "contexts.neighbours")?,
            weights: Sides::read(store, "contexts.weights")?,
        }))
    },
};

/// The neighbours to the left and to the right, the near ones, and those of the whole passage.
pub(crate) const VIEWS: usize = 3;
/// A cosine's lead is measured against the mean of so many of the best.
const RIVALS: usize = 5;

/// How a text uses a word.
#[derive(Default)]
pub(crate) struct Profile {
    pub count: f32,
    /// Of all the text's words.
    pub share: f32,
    pub neighbours: [Vec<(u16, f32)>; VIEWS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Word {
    log_count: f32,
    log_share: f32,
    /// Where each view's neighbours begin, and where the last one's end.
    starts: [u32; VIEWS + 1],
    /// What makes each view's weights a unit vector.
    scales: [f32; VIEWS],
}

#[derive(Clone)]
pub(crate) struct Contexts {
    words: Sides<Word>,
    neighbours: Sides<u16>,
    weights: Sides<u8>,
}

thread_local! {
    /// The query's weight for every neighbour. It is all zeros between queries.
    static SPREAD: RefCell<Box<[u8; 1 << u16::BITS]>> = RefCell::new(bytemuck::zeroed_box());
}

impl Contexts {
    /// Takes a profile for each row of each side.
    pub fn new(sides: [Vec<Profile>; 2]) -> Self {
        let [source, target] = sides.map(|profiles| {
            let (mut words, mut neighbours, mut weights) = (Vec::new(), Vec::new(), Vec::new());
            for profile in profiles {
                let (log_count, log_share) = (profile.count.ln_1p(), (profile.share + 1e-9).ln());
                let mut word = Word { log_count, log_share, ..Word::zeroed() };
                for (view, list) in profile.neighbours.iter().enumerate() {
                    let (start, most) =
                        (weights.len(), list.iter().map(|&(_, weight)| weight).fold(0.0, f32::max));
                    neighbours.extend(list.iter().map(|&(neighbour, _)| neighbour));
                    weights.extend(list.iter().map(|&(_, weight)| (255.0 * weight / most).round() as u8));
                    let squares: f32 = weights[start..].iter().map(|&weight| f32::from(weight).powi(2)).sum();
                    word.scales[view] = reciprocal(squares.sqrt());
                    (word.starts[view], word.starts[view + 1]) = (start as u32, weights.len() as u32);
                }
                words.push(word);
            }
            (words.into(), neighbours.into(), weights.into())
        });
        Self {
            words: Sides([source.0, target.0]),
            neighbours: Sides([source.1, target.1]),
            weights: Sides([source.2, target.2]),
        }
    }

    fn view(&self, side: usize, word: &Word, view: usize) -> impl Iterator<Item = (usize, u8)> + Clone {
        let range = word.starts[view] as usize..word.starts[view + 1] as usize;
        let neighbours = self.neighbours.of(side).get(range.clone()).unwrap_or_default();
        let weights = self.weights.of(side).get(range).unwrap_or_default();
        neighbours.iter().zip(weights).map(|(&neighbour, &weight)| (usize::from(neighbour), weight))
    }

    fn cosines(&self, from: usize, own: &Word, others: &[Word], view: usize) -> Vec<f32> {
        SPREAD.with_borrow_mut(|spread| {
            let list = self.view(from, own, view);
            list.clone().for_each(|(neighbour, weight)| spread[neighbour] = weight);
            let cosine = |other: &Word| {
                let product =
                    |(neighbour, weight): (usize, u8)| u64::from(spread[neighbour]) * u64::from(weight);
                self.view(1 - from, other, view).map(product).sum::<u64>() as f32
                    * own.scales[view]
                    * other.scales[view]
            };
            let cosines = others.iter().map(cosine).collect();
            list.for_each(|(neighbour, _)| spread[neighbour] = 0);
            cosines
        })
    }
}

impl Evidence for Contexts {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let own = entry(self.words.of(query.from), query.row.unwrap_or(usize::MAX));
        let others: Vec<Word> =
            candidates.rows().map(|row| entry(self.words.of(1 - query.from), row)).collect();
        let views: [_; VIEWS] = std::array::from_fn(|view| {
            let cosines = self.cosines(query.from, &own, &others, view);
            let mut best = cosines.clone();
            best.sort_unstable_by(|a, b| b.total_cmp(a));
            let usual = best.iter().take(RIVALS).sum::<f32>() / RIVALS as f32;
            (cosines, usual + 0.02, entry(&best, 0))
        });
        out.fill(others.iter().enumerate().map(|(place, other)| {
            let [sides, near, wide] = views.each_ref().map(|(cosines, usual, best)| {
                [cosines[place].sqrt(), cosines[place] / usual, best - cosines[place]]
            });
            let is_seen = own.log_count > 0.0 && other.log_count > 0.0;
            let rarer = if is_seen { own.log_share - other.log_share } else { 0.0 };
            [
                sides[0],
                sides[1],
                sides[2],
                near[0],
                near[1],
                near[2],
                wide[0],
                wide[1],
                wide[2],
                own.log_count,
                other.log_count,
                rarer.max(0.0),
                (-rarer).max(0.0),
                f32::from(!is_seen),
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.words.write(store, "contexts.words");
        self.neighbours.write(store, "contexts.neighbours");
        self.weights.write(store, "contexts.weights");
    }
}
