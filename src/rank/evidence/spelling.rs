//! How alike the two words look once romanised, weighed for each model by its own mutual neighbours.
//!
//! Each such pair is set against the word's other near candidates. Whatever tells them apart is
//! evidence for this pair of languages.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::Result;
use crate::learners::{conditional_logit, weigh};
use crate::rank::{Lesson, Traits};
use crate::store::StoreWriter;
use crate::text::spelling::Comparator;

pub(super) const KIND: Kind = Kind {
    name: "spelling",
    features: &["frequency", "resemblance", "letters", "consonants", "length", "case", "copy", "rare_copy"],
    fit: |lesson, context| {
        Ok(Some(Arc::new(Spelling { weights: Sides::fit(context, |from| Ok(vec![fit(lesson, from)?]))? })))
    },
    read: |store| Ok(Arc::new(Spelling { weights: Sides::read(store, "spelling")? })),
};

/// The first two measures of a pair are about frequency, and the rest about spelling.
pub(super) const MEASURES: usize = 10;

struct Spelling {
    weights: Sides<[f32; MEASURES]>,
}

/// `comparator` is that of `word`.
pub(super) fn measure(word: &Traits, comparator: &Comparator, candidate: &Traits) -> [f32; MEASURES] {
    let rarer = candidate.log_rank - word.log_rank;
    let [letters, consonants] = comparator.similarities(&candidate.spelling);
    let skeleton = &word.spelling.skeleton;
    let shared_start =
        skeleton.iter().zip(&candidate.spelling.skeleton).take(4).take_while(|(a, b)| a == b).count();
    let identical = f32::from(letters == 1.0 && word.lower == candidate.lower);
    [
        rarer,
        rarer * rarer,
        letters,
        (letters - 0.5).max(0.0),
        (consonants - 0.6).max(0.0) * skeleton.len().min(4) as f32 / 4.0,
        shared_start as f32 / 4.0,
        (candidate.log_length - word.log_length).abs(),
        f32::from(word.capital != candidate.capital),
        identical,
        // The same string, but much rarer, is the foreign word quoted and not its translation.
        identical * rarer.max(0.0),
    ]
}

fn fit(lesson: &Lesson, from: usize) -> Result<[f32; MEASURES]> {
    /// The candidates per word that a pair is set against, itself included.
    const RIVALS: usize = 6;
    const MAX_EXAMPLES: usize = 2_000;
    let (own, other) = (&lesson.traits[from], &lesson.traits[1 - from]);
    let example = |&[word, _]: &[usize; 2]| -> Vec<[f32; MEASURES]> {
        let comparator = own[word].spelling.comparator();
        let rivals = lesson.shortlists.lists[from].of(word).iter().take(RIVALS);
        rivals.map(|found| measure(&own[word], &comparator, &other[found.row as usize])).collect()
    };
    let pairs: Vec<[usize; 2]> = lesson.mutual(from).collect();
    let sample = pairs.iter().step_by(pairs.len().div_ceil(MAX_EXAMPLES).max(1));
    conditional_logit(&sample.map(example).collect::<Vec<_>>())
}

impl Evidence for Spelling {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let Some(word) = query.word else { return };
        let (weights, comparator) = (entry(self.weights.of(query.from), 0), word.spelling.comparator());
        out.fill(candidates.words.iter().map(|candidate| {
            let measures @ [_, _, letters, _, consonants, _, length, case, copy, rare_copy] =
                measure(word, &comparator, candidate);
            let [frequency, resemblance] =
                [0..2, 2..MEASURES].map(|part| weigh(&weights[part.clone()], &measures[part]));
            [frequency, resemblance, letters, consonants, length, case, copy, rare_copy]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.weights.write(store, "spelling");
    }
}
