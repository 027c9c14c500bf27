//! How one language respells the other's names and loan words, learned from the model's confident pairs.
//!
//! It finds a word's likely spellings anywhere in the vocabulary, however far away their vectors are.

mod edits;
mod reading;
mod tree;

use std::sync::Arc;

use edits::Edits;
use reading::Reading;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides};
use crate::rank::{Lesson, Whole};
use crate::store::StoreWriter;
use crate::text::spelling::Spelling;
use crate::{Context, Result, Vocabulary};

pub(super) const KIND: Kind = Kind {
    name: "transliteration",
    features: &["odds", "per_letter", "beginning", "behind", "best", "length", "usual"],
    fit: |lesson, context| {
        let Some((whole, words)) = lesson.whole.and_then(|whole| Some((whole, whole.words?))) else {
            return Ok(None);
        };
        Ok(Some(Arc::new(Transliteration::fit(lesson, &whole, words, context)?)))
    },
    read: |store| {
        Ok(Arc::new(Transliteration {
            edits: Sides::read(store, "edits")?,
            trees: Sides::read(store, "letters")?,
        }))
    },
};

/// The pairs that the edits are learned from, at most.
const EXAMPLES: usize = 6_000;
/// Log-odds below this say no more than that two words are unrelated.
const UNRELATED: f32 = -4.0;

struct Transliteration {
    edits: Sides<f32>,
    /// Every word of each side, by its letters.
    trees: Sides<tree::Node>,
}

impl Transliteration {
    fn fit(lesson: &Lesson, whole: &Whole, words: [&Vocabulary; 2], context: &Context) -> Result<Self> {
        let edits = Sides::fit(context, |from| {
            let (own, other) = (&lesson.traits[from], &lesson.traits[1 - from]);
            let pairs =
                whole.confident(from).chain(lesson.known_and_listed(from)).map(|[a, b]| [&own[a], &other[b]]);
            // A word that is merely quoted teaches nothing about spelling.
            let pairs = pairs.filter(|[a, b]| a.lower != b.lower);
            let pairs: Vec<[&[u8]; 2]> =
                pairs.map(|pair| pair.map(|word| &word.spelling.roman[..])).collect();
            let sample: Vec<_> =
                pairs.iter().copied().step_by(pairs.len().div_ceil(EXAMPLES).max(1)).collect();
            Ok(edits::learn(&sample, other.iter().map(|word| &word.spelling.roman[..])))
        })?;
        let trees = Sides::fit(context, |side| {
            let frequent = lesson.traits[side].iter().map(|word| tree::Key::new(&word.spelling.roman));
            let rare = words[side].iter().skip(lesson.traits[side].len());
            Ok(tree::build(frequent.chain(rare.map(|word| tree::Key::new(&Spelling::of(word).roman)))))
        })?;
        Ok(Self { edits, trees })
    }

    fn reading(&self, query: &Query) -> Option<Reading> {
        let letters = &query.word?.spelling.roman;
        Edits::view(self.edits.of(query.from))
            .filter(|_| !letters.is_empty())
            .map(|edits| Reading::new(edits, letters))
    }
}

impl Evidence for Transliteration {
    fn propose(&self, query: &Query, rows: &mut Vec<u32>) {
        self.reading(query)
            .inspect(|reading| tree::search(self.trees.of(1 - query.from), reading, query.vectors, rows));
    }

    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let Some(reading) = self.reading(query) else { return };
        let usual = Edits::view(self.edits.of(query.from)).map_or(0.0, Edits::share_of_pairs);
        // A long run of a rare letter overflows.
        let above_chance = |odds: f32| (odds.min(f32::MAX).ln() - UNRELATED).max(0.0);
        let odds = |word: &&crate::rank::Traits| reading.odds(&word.spelling.roman).map(above_chance);
        let odds: Vec<[f32; 2]> = candidates.words.iter().map(odds).collect();
        let (best, length) =
            (odds.iter().fold(0.0, |best: f32, odds| best.max(odds[0])), reading.len() as f32);
        out.fill(odds.iter().map(|&[whole, beginning]| {
            [whole, whole / (length + 2.0), beginning, (best - whole).ln_1p(), best, length, usual]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.edits.write(store, "edits");
        self.trees.write(store, "letters");
    }
}
