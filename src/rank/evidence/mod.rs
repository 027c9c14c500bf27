//! The kinds of evidence for a translation, a module each.
//!
//! A stored model names the features that it weighs, so a released feature never changes its meaning:
//! a better one gets a new name.

mod affixes;
mod contexts;
mod dictionary;
pub(super) mod encoder;
mod endings;
mod families;
mod frequency;
mod geometry;
mod links;
pub(super) mod odds;
mod returns;
mod similarity;
mod spelling;
mod stems;
mod transliteration;
mod version1;

use std::sync::Arc;

use bytemuck::Pod;
pub(crate) use contexts::{Contexts, Profile, VIEWS};
pub(crate) use links::{LinkCounts, Partner, Usage};
pub(crate) use similarity::rivalry;

use super::{Lesson, Traits};
use crate::learners::softmax;
use crate::similarity::{Match, Operand};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Context, Result};

pub(super) const KINDS: &[Kind] = &[
    similarity::KIND,
    frequency::KIND,
    spelling::KIND,
    endings::KIND,
    stems::KIND,
    dictionary::KIND,
    geometry::KIND,
    returns::KIND,
    affixes::KIND,
    families::KIND,
    transliteration::KIND,
    links::KIND,
    contexts::KIND,
    encoder::KIND,
    version1::KIND,
];

type Shared = Arc<dyn Evidence>;

/// How one kind of evidence is made.
pub(super) struct Kind {
    pub name: &'static str,
    pub features: &'static [&'static str],
    /// Gives `None` if the lesson lacks what this kind needs. Its features then count as 0.
    pub fit: fn(&Lesson, &Context) -> Result<Option<Shared>>,
    pub read: fn(&Store) -> Result<Shared>,
}

/// One kind of evidence, fitted to a model for both directions.
pub(super) trait Evidence: Send + Sync {
    /// Adds a few rows of the other language that the vectors may have missed.
    fn propose(&self, _query: &Query, _rows: &mut Vec<u32>) {}

    /// Sets the features of the candidates. Those that are not set are 0.
    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows);

    fn write<'s>(&'s self, _store: &mut StoreWriter<'s>) {}

    /// The counts of links, which the toolkits' tables need as they are.
    fn links(&self) -> Option<&LinkCounts> {
        None
    }
}

/// What is to be translated.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    /// Its side: 0 for the source, 1 for the target.
    pub from: usize,
    /// Absent for a word outside the vocabulary.
    pub row: Option<usize>,
    /// Absent for a bare vector.
    pub word: Option<&'a Traits>,
    /// Absent during self-learning.
    pub vectors: Option<Vectors<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<'a> {
    /// The query is the only row.
    pub query: Operand<'a>,
    /// The query's language and the other, with their penalties.
    pub own: Operand<'a>,
    pub other: Operand<'a>,
}

impl Vectors<'_> {
    /// The query's cosine to a word of the other language.
    pub fn cosine(&self, row: usize) -> f32 {
        self.query.similarity(0, &self.other, row)
    }
}

/// A query's candidates: first those of the vectors, best first, and then those that were proposed.
pub(super) struct Candidates<'a> {
    /// Scored by cosine less the candidate's penalty.
    pub matches: &'a [Match],
    pub words: &'a [&'a Traits],
    /// Each one's share of the belief that the vectors alone would give. It is kept flat, since it serves to pool
    /// the support of several candidates.
    shares: Vec<f32>,
}

impl<'a> Candidates<'a> {
    pub fn new(matches: &'a [Match], words: &'a [&'a Traits]) -> Self {
        /// The log-odds that a unit of CSLS is worth in the shares.
        const SHARPNESS: f32 = 0.65 * 28.0;
        let mut shares: Vec<f32> = matches.iter().map(|found| SHARPNESS * found.score).collect();
        softmax(&mut shares);
        Self { matches, words, shares }
    }

    /// Each candidate's row.
    fn rows(&self) -> impl Iterator<Item = usize> + Clone {
        self.matches.iter().map(|found| found.row as usize)
    }
}

/// One kind's columns in the table of features, which has a row for each candidate.
pub(super) struct Rows<'a> {
    values: &'a mut [f32],
    stride: usize,
    width: usize,
}

impl<'a> Rows<'a> {
    pub fn new(values: &'a mut [f32], stride: usize, width: usize) -> Self {
        Self { values, stride, width }
    }

    /// Sets the features of each candidate in turn.
    #[inline]
    fn fill<const N: usize>(&mut self, features: impl Iterator<Item = [f32; N]>) {
        assert_eq!(N, self.width);
        self.values
            .chunks_mut(self.stride)
            .zip(features)
            .for_each(|(row, own)| row[..N].copy_from_slice(&own));
    }
}

/// An array for each side, stored as the sections `source.NAME` and `target.NAME`.
#[derive(Clone)]
struct Sides<T: 'static>([Buffer<'static, T>; 2]);

const SIDES: [&str; 2] = ["source", "target"];

impl<T: Pod + Send> Sides<T> {
    /// Fits both sides at once.
    fn fit(context: &Context, of_side: impl Fn(usize) -> Result<Vec<T>> + Sync) -> Result<Self> {
        let mut sides = context.map_jobs(2, |side, _| of_side(side))?;
        Ok(Self([0, 1].map(|side| std::mem::take(&mut sides[side]).into())))
    }

    fn read(store: &Store, name: &str) -> Result<Self> {
        let [source, target] = SIDES.map(|side| store.array(&format!("{side}.{name}")));
        Ok(Self([source?, target?]))
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>, name: &str) {
        SIDES.iter().zip(&self.0).for_each(|(side, values)| store.add(format!("{side}.{name}"), values));
    }

    fn of(&self, side: usize) -> &[T] {
        &self.0[side]
    }
}

/// The entry of a row, or zeros for a row that the array does not reach.
#[inline]
fn entry<T: Pod>(values: &[T], row: usize) -> T {
    values.get(row).copied().unwrap_or_else(T::zeroed)
}
