//! Where a candidate lies among the others, on a scale that is the same for every method and option.

use std::sync::Arc;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::rank::Lesson;
use crate::similarity::Operand;
use crate::similarity::csls::NEIGHBORHOOD;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "geometry",
    features: &[
        "cosine",
        "csls",
        "gap",
        "relative_gap",
        "hubness",
        "own_hubness",
        "place",
        "background",
        "spread",
        "mutual",
    ],
    fit: |lesson, context| {
        let Some(whole) = lesson.whole else { return Ok(None) };
        let scales = Sides::fit(context, |from| Ok(vec![measure(lesson, whole.vectors, from)]))?;
        Ok(Some(Arc::new(Geometry { scales })))
    },
    read: |store| Ok(Arc::new(Geometry { scales: Sides::read(store, "geometry")? })),
};

/// The cosine of unrelated words, the mean penalty of a candidate, the mean gap between a word's first
/// and tenth candidate, and the share of the frequent words that have a mutual neighbour.
type Scales = [f32; 4];

struct Geometry {
    scales: Sides<Scales>,
}

fn measure(lesson: &Lesson, vectors: [Operand; 2], from: usize) -> Scales {
    const WORDS: usize = 5_000;
    let (lists, penalties) = (&lesson.shortlists.lists[from], &lesson.shortlists.penalties[1 - from]);
    let words = lists.len().min(penalties.len()).min(WORDS);
    let mean = |value: &dyn Fn(usize) -> f32| (0..words).map(value).sum::<f32>() / words as f32;
    let tenth = NEIGHBORHOOD.min(lists.width()) - 1;
    [
        mean(&|word| vectors[from].similarity(word, &vectors[1 - from], (word + words / 2) % words)),
        mean(&|word| penalties[word]),
        mean(&|word| lists.of(word)[0].score - lists.of(word)[tenth].score),
        lesson.mutual(from).take_while(|&[word, _]| word < words).count() as f32 / words as f32,
    ]
}

impl Evidence for Geometry {
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let Some(vectors) = query.vectors else { return };
        let [background, usual_penalty, spread, mutual] = entry(self.scales.of(query.from), 0);
        let (unit, other) = ((1.0 - background).max(0.05).recip(), vectors.other);
        let cosine = |place: usize| {
            candidates.matches[place].score + other.penalty(candidates.matches[place].row as usize)
        };
        let nearest = NEIGHBORHOOD.min(candidates.matches.len());
        let own_penalty = (0..nearest).map(cosine).sum::<f32>() / (2 * nearest) as f32;
        out.fill(candidates.matches.iter().enumerate().map(|(place, found)| {
            let (row, gap) = (found.row as usize, candidates.matches[0].score - found.score);
            [
                unit * (cosine(place) - background),
                unit * (found.score - own_penalty),
                unit * gap,
                (gap / spread.max(1e-3)).ln_1p(),
                unit * (other.penalty(row) - usual_penalty),
                unit * (own_penalty - usual_penalty),
                (place as f32 + 1.0).recip(),
                background,
                unit * spread,
                mutual,
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.scales.write(store, "geometry");
    }
}
