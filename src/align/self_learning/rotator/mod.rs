//! The steps of a self-learning iteration, on the processor or with the data resident on a GPU.

#[cfg(feature = "cuda")]
mod resident;

use crate::algebra::{Matrix, MatrixView, Small};
use crate::align::mapping::{procrustes, searchable_under};
use crate::align::pairs::Pair;
use crate::similarity::csls::Shortlists;
use crate::similarity::{Codes, Match, Operand, Searchable};
use crate::{Context, Result};

/// The row that a word is paired with, and the word's similarity to its nearest foreign word.
pub(crate) type Choice = (u32, f32);

/// Each word's candidates under the current rotation.
pub(crate) trait Rotator {
    /// Rotates the source so as to bring the pairs closest, and returns the rotation.
    fn rotate(&mut self, pairs: &[Pair], context: &Context) -> Result<Small>;

    /// Makes new lists of `width` candidates.
    fn list(&mut self, width: usize, context: &Context) -> Result<()>;

    /// Scores the candidates under the last rotation.
    fn rescore(&mut self, context: &Context) -> Result<()>;

    /// Gives each word of `side` its candidate at a rank by CSLS, counted round the list.
    fn choose(&mut self, side: usize, ranks: &[u32]) -> Result<Vec<Choice>>;
}

/// A rotator among `searched`, the first rows of `all`, for at least `iterations` iterations.
#[cfg_attr(not(feature = "cuda"), expect(unused_variables))]
pub(crate) fn new<'a>(
    all: [MatrixView<'a>; 2],
    searched: [MatrixView<'a>; 2],
    max_width: usize,
    iterations: usize,
    context: &Context,
) -> Result<Box<dyn Rotator + 'a>> {
    #[cfg(feature = "cuda")]
    if let Some(resident) = resident::Resident::new(all, searched, max_width, iterations, context)? {
        return Ok(Box::new(resident));
    }
    Ok(Box::new(Host::new(all, searched, context)?))
}

struct Host<'a> {
    all: [MatrixView<'a>; 2],
    searched: [MatrixView<'a>; 2],
    target_codes: Codes,
    rotated: Searchable,
    shortlists: Shortlists,
}

impl<'a> Host<'a> {
    fn new(all: [MatrixView<'a>; 2], searched: [MatrixView<'a>; 2], context: &Context) -> Result<Self> {
        Ok(Self {
            all,
            searched,
            target_codes: Codes::encode(searched[1], context)?,
            rotated: Searchable::new(Matrix::zeros(0, searched[1].dimension())?, context)?,
            shortlists: Shortlists::default(),
        })
    }
}

impl Rotator for Host<'_> {
    fn rotate(&mut self, pairs: &[Pair], context: &Context) -> Result<Small> {
        let rotation = procrustes(self.all, pairs, context)?;
        self.rotated = searchable_under(self.searched[0], &rotation, context)?;
        Ok(rotation)
    }

    fn list(&mut self, width: usize, context: &Context) -> Result<()> {
        let sides = [self.rotated.operand(), Operand::new(self.searched[1], &self.target_codes)];
        self.shortlists = Shortlists::new(sides, width, Some(std::mem::take(&mut self.shortlists)), context)?;
        Ok(())
    }

    fn rescore(&mut self, context: &Context) -> Result<()> {
        self.shortlists
            .rescore([self.rotated.operand(), Operand::new(self.searched[1], &self.target_codes)], context)
    }

    fn choose(&mut self, side: usize, ranks: &[u32]) -> Result<Vec<Choice>> {
        let choice = |(word, (list, &rank)): (usize, (&[Match], &u32))| {
            (list[rank as usize % list.len()].row, self.shortlists.best_similarity(side, word))
        };
        Ok(self.shortlists.lists[side].iter().zip(ranks).enumerate().map(choice).collect())
    }
}
