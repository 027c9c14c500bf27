//! What a pretrained encoder said: each word's nearest words, and how far it is to be trusted on that word.
//!
//! A list takes a sixth of the room of an 8-bit vector, and needs no search.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::Result;
use crate::algebra::sigmoid;
use crate::encoder::{MOST_WORDS, Nearest, typical_ends};
use crate::learners::{Linear, Loss, softmax};
use crate::similarity::Match;
use crate::store::StoreWriter;

pub(in crate::rank) const KIND: Kind = Kind {
    name: "encoder",
    features: &[
        "trust",
        "copy",
        "nearness",
        "gap",
        "log_share",
        "log_place",
        "unlisted",
        "own_best",
        "own_depth",
        "back_gap",
        "back_log_place",
        "back_unlisted",
        "other_trust",
        "other_best",
        "other_depth",
        "other_unknown",
        "extended",
        "shortened",
        // The ranker sets these, in `Opinion::tell`.
        "first_log_share",
        "first_confidence",
        "first_floored",
        "first_chance",
    ],
    // It is added to a finished model.
    fit: |_, _| Ok(None),
    read: |store| Ok(Arc::new(Encodings(Sides::read(store, "encoder")?))),
};

/// A word's nearest words that become candidates.
const PROPOSED: usize = 10;
/// What a nearness of 1 is stored as.
const UNIT: f32 = 1024.0;
/// The log-odds that a unit of nearness is worth, roughly.
const SHARPNESS: f32 = 7.0;
/// The trust in every word where there are no translations to test the encoder on.
const UNTESTED_TRUST: f32 = 0.8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Neighbor {
    row: u16,
    /// The cosine less that of a typical word's nearest, in units of a typical list's range. So it means
    /// the same for any encoder.
    nearness: i16,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Word {
    /// The chance that the word's translation is among those proposed, in 65,535ths.
    trust: u16,
    count: u16,
    neighbors: [Neighbor; Encodings::LISTED],
}

const _: () = assert!(MOST_WORDS <= 1 << u16::BITS);

pub(crate) struct Encodings(Sides<Word>);

impl Encodings {
    /// A word then takes 128 bytes.
    pub const LISTED: usize = 31;

    /// `tests` are likely translations that owe nothing to the encoder, as rows. They may be none.
    pub fn fit(nearest: &Nearest, tests: &[[usize; 2]]) -> Result<Self> {
        let [typical, range] = typical_ends(nearest);
        let word = |list: &Vec<Match>| {
            let mut word = Word { count: list.len() as u16, ..Word::zeroed() };
            for (slot, found) in word.neighbors.iter_mut().zip(list) {
                *slot = Neighbor {
                    row: found.row as u16,
                    nearness: ((found.score - typical) / range * UNIT) as i16,
                };
            }
            word
        };
        let mut words = nearest.each_ref().map(|lists| lists.iter().map(word).collect::<Vec<_>>());
        for side in 0..2 {
            let signs: Vec<[f32; 4]> = (0..words[side].len()).map(|row| signs(&words, side, row)).collect();
            let example = |pair: &[usize; 2]| {
                let word = words[side].get(pair[side]).filter(|word| word.count > 0)?;
                Some((
                    signs[pair[side]],
                    f32::from(word.place(pair[1 - side]).is_some_and(|place| place < PROPOSED)),
                ))
            };
            let examples: Vec<_> = tests.iter().filter_map(example).collect();
            let model = (!examples.is_empty()).then(|| Linear::fit(&examples, Loss::Logistic)).transpose()?;
            for (word, signs) in words[side].iter_mut().zip(&signs).filter(|(word, _)| word.count > 0) {
                let trust = model.as_ref().map_or(UNTESTED_TRUST, |model| sigmoid(model.predict(signs)));
                word.trust = (trust * f32::from(u16::MAX)) as u16;
            }
        }
        Ok(Self(Sides(words.map(Into::into))))
    }

    fn word(&self, side: usize, row: Option<usize>) -> Word {
        entry(self.0.of(side), row.unwrap_or(usize::MAX))
    }
}

/// What shows that the encoder knows a word: its nearest word is near, stands out, and returns the choice.
fn signs(words: &[Vec<Word>; 2], side: usize, row: usize) -> [f32; 4] {
    let word = &words[side][row];
    let back = entry(&words[1 - side], word.neighbors[0].row as usize).place(row);
    [word.nearness(0), word.nearness(0) - word.nearness(PROPOSED), word.depth(), log_place(back)]
}

fn log_place(place: Option<usize>) -> f32 {
    (place.unwrap_or(Encodings::LISTED) as f32).ln_1p()
}

impl Word {
    fn list(&self) -> &[Neighbor] {
        &self.neighbors[..Encodings::LISTED.min(self.count.into())]
    }

    fn place(&self, row: usize) -> Option<usize> {
        self.list().iter().position(|neighbor| usize::from(neighbor.row) == row)
    }

    /// That of the last place, for any beyond it.
    fn nearness(&self, place: usize) -> f32 {
        self.list()
            .get(place)
            .or(self.list().last())
            .map_or(0.0, |neighbor| f32::from(neighbor.nearness) / UNIT)
    }

    fn depth(&self) -> f32 {
        self.nearness(0) - self.nearness(usize::MAX)
    }

    fn trust(&self) -> f32 {
        f32::from(self.trust) / f32::from(u16::MAX)
    }
}

impl Evidence for Encodings {
    fn propose(&self, query: &Query, rows: &mut Vec<u32>) {
        let word = self.word(query.from, query.row);
        let count = (PROPOSED as f32 * (2.0 * word.trust()).min(1.0)) as usize;
        rows.extend(word.list().iter().take(count).map(|neighbor| u32::from(neighbor.row)));
    }

    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        /// How far below the end of a list the words that it lacks are taken to lie.
        const BEYOND: f32 = 0.2;
        let own = self.word(query.from, query.row);
        let (Some(row), Some(text), true) = (query.row, query.word, own.trust > 0) else { return };
        let look_up = |other_row: usize| {
            let other = self.word(1 - query.from, Some(other_row));
            let (place, back) = (own.place(other_row), other.place(row));
            let listed = place.map(|place| own.nearness(place)).or(back.map(|place| other.nearness(place)));
            (other, place, back, listed.unwrap_or(own.nearness(usize::MAX) - BEYOND))
        };
        let found: Vec<_> = candidates.rows().map(look_up).collect();
        let mut shares: Vec<f32> = found.iter().map(|&(.., nearness)| SHARPNESS * nearness).collect();
        softmax(&mut shares);
        out.fill(found.iter().zip(candidates.words).zip(&shares).map(|((found, word), share)| {
            let (other, place, back, nearness) = *found;
            // An encoder hardly tells the forms of a word apart, and a dictionary lists the base.
            let mut kin = [0.0; 2];
            for (relative, share) in candidates.words.iter().zip(&shares) {
                let pair = if relative.length > word.length { [word, relative] } else { [relative, word] };
                let stem = &pair[0].lower[..pair[0].lower.char_indices().last().map_or(0, |(at, _)| at)];
                if relative.length != word.length && pair[0].length > 2 && pair[1].lower.starts_with(stem) {
                    kin[usize::from(relative.length < word.length)] += share;
                }
            }
            [
                own.trust(),
                f32::from(word.lower == text.lower),
                nearness,
                own.nearness(0) - nearness,
                (share + 1e-3).ln(),
                log_place(place),
                f32::from(place.is_none()),
                own.nearness(0),
                own.depth(),
                if other.count > 0 { other.nearness(0) - nearness } else { 0.0 }.max(0.0),
                log_place(back),
                f32::from(back.is_none()),
                other.trust(),
                other.nearness(0),
                other.depth(),
                f32::from(other.count == 0),
                kin[0].sqrt(),
                kin[1].sqrt(),
                0.0,
                0.0,
                0.0,
                0.0,
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.0.write(store, "encoder");
    }
}
