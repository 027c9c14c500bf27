//! What a reviewer's decisions teach about other words: a correction to each candidate's score.
//!
//! It is a weighted sum of three things: the pair's endings, the products of its two vectors' values, and the
//! ranker's own features. The rest of the ranker stays as it is, so it works whatever evidence a model has.

mod fit;

pub(crate) use fit::Judged;

use super::evidence::odds;
use super::{Query, Traits};
use crate::Result;
use crate::algebra::{add_scaled, dot};
use crate::learners::weigh;
use crate::similarity::{Match, Operand};
use crate::store::{Buffer, Store, StoreWriter};

const SECTION: &str = "revision";
/// The size of the hashed table of endings.
const CELLS: usize = 1 << 16;
const KEYS: usize = 8;
/// The products grow with the square of the dimension, so further values are left out.
const MOST_VALUES: usize = 512;

#[derive(Clone)]
pub(crate) struct Revision {
    /// The source and target row of each pair that was decided, in order. The glossary says how.
    pub decided: Buffer<'static, [u32; 2]>,
    /// How many of a vector's values count.
    values: usize,
    /// For each direction, the [`parts`]. They are empty if no decision taught anything.
    weights: [Buffer<'static, f32>; 2],
}

/// The weights of the endings, of the products, and of the features.
fn parts(weights: &[f32], values: usize) -> [&[f32]; 3] {
    let (endings, rest) = weights.split_at(CELLS);
    let (products, features) = rest.split_at((values + 1) * values);
    [endings, products, features]
}

/// The cells for the candidate's length and endings, alone and with those of the word.
fn cells(word: &Traits, candidate: &Traits) -> [usize; KEYS] {
    let (own, other) = (word.endings, candidate.endings);
    let alone = [candidate.length as u64, other[0], other[1], other[2]].map(|hash| [0, hash]);
    let paired = [[own[0], other[0]], [own[1], other[1]], [own[2], other[2]], [own[0], other[2]]];
    std::array::from_fn(|template| {
        let [own, other] =
            if template < alone.len() { alone[template] } else { paired[template - alone.len()] };
        odds::key(template as u64, own, other) as usize % CELLS
    })
}

/// The first values of a row, and the factor that gives the whole row a length of 1.
fn unit_row<'a>(vectors: &Operand<'a>, row: usize, values: usize) -> (&'a [f32], f32) {
    (&vectors.matrix().row(row)[..values], vectors.factor(row))
}

impl Revision {
    /// Corrects the log-odds of the matches, whose `features` come in turn.
    pub(super) fn correct(&self, query: &Query, words: &[&Traits], features: &[f32], matches: &mut [Match]) {
        let (weights, values) = (&self.weights[query.from], self.values);
        let fits =
            |vectors: &super::Vectors| !weights.is_empty() && values <= vectors.own.matrix().dimension();
        let Some(vectors) = query.vectors.filter(fits) else { return };
        let [endings, products, by_feature] = parts(weights, values);
        // The last row of the products is what every word prefers.
        let mut preferred = products[values * values..].to_vec();
        let (own, factor) = unit_row(&vectors.query, 0, values);
        for (value, row) in own.iter().zip(products.chunks_exact(values)) {
            add_scaled(&mut preferred, factor * value, row);
        }
        let features = features.chunks_exact((features.len() / matches.len()).max(1));
        for ((found, candidate), features) in matches.iter_mut().zip(words).zip(features) {
            let (other, factor) = unit_row(&vectors.other, found.row as usize, values);
            let by_ending = |word| cells(word, candidate).iter().map(|&cell| endings[cell]).sum();
            found.score += query.word.map_or(0.0, by_ending)
                + factor * dot(&preferred, other)
                + weigh(by_feature, features);
        }
    }

    pub(super) fn write<'s>(&'s self, store: &mut StoreWriter<'s>) -> Result<()> {
        store.add(format!("{SECTION}.pairs"), &self.decided);
        store.add(format!("source.{SECTION}"), &self.weights[0]);
        store.add(format!("target.{SECTION}"), &self.weights[1]);
        store.add_json(SECTION, &self.values)
    }

    pub(super) fn read(store: &Store) -> Result<Option<Self>> {
        if !store.has(SECTION) {
            return Ok(None);
        }
        let values: usize = store.json(SECTION)?;
        let [source, target] = ["source", "target"].map(|side| store.array(&format!("{side}.{SECTION}")));
        let weights: [Buffer<f32>; 2] = [source?, target?];
        let is_whole =
            |weights: &Buffer<f32>| weights.is_empty() || weights.len() >= CELLS + (values + 1) * values;
        if !(1..=MOST_VALUES).contains(&values) || !weights.iter().all(is_whole) {
            return Err(store.damaged("its revision has the wrong size"));
        }
        Ok(Some(Self { decided: store.array(&format!("{SECTION}.pairs"))?, values, weights }))
    }
}
