//! An rotator that searches every word in every iteration, with any CSLS neighbourhood or none.

use crate::algebra::{Matrix, MatrixView, Small};
use crate::align::mapping::{procrustes, searchable_under};
use crate::align::pairs::Pair;
use crate::align::self_learning::rotator::{Choice, Rotator};
use crate::similarity::{self, Precision, Ranking, Searchable, csls};
use crate::{Context, Result};

/// Dropout that removes more of a word's best candidates than this is counted round the list.
const MAX_RANK: u32 = 127;

pub(super) struct Exact<'a, 'c> {
    all: [MatrixView<'a>; 2],
    source: MatrixView<'a>,
    sides: [Searchable; 2],
    neighborhood: usize,
    /// Each word's nearest foreign words, if CSLS needs them.
    nearest: Option<[Ranking; 2]>,
    context: &'a Context<'c>,
}

impl<'a, 'c> Exact<'a, 'c> {
    pub fn new(
        all: [MatrixView<'a>; 2],
        [source, target]: [MatrixView<'a>; 2],
        neighborhood: usize,
        context: &'a Context<'c>,
    ) -> Result<Self> {
        let unrotated = Searchable::new(Matrix::zeros(0, target.dimension())?, context)?;
        let sides = [unrotated, Searchable::new(target.to_matrix()?, context)?];
        Ok(Self { all, source, sides, neighborhood, nearest: None, context })
    }
}

impl Rotator for Exact<'_, '_> {
    fn rotate(&mut self, pairs: &[Pair], context: &Context) -> Result<Small> {
        let rotation = procrustes(self.all, pairs, context)?;
        self.sides[0] = searchable_under(self.source, &rotation, context)?;
        Ok(rotation)
    }

    /// Every word is always a candidate.
    fn list(&mut self, _: usize, _: &Context) -> Result<()> {
        Ok(())
    }

    fn rescore(&mut self, context: &Context) -> Result<()> {
        let (sides, k) = (self.sides.each_ref().map(Searchable::operand), self.neighborhood);
        self.nearest =
            (k > 0).then(|| similarity::nearest_both(sides, k, Precision::Exact, context)).transpose()?;
        Ok(())
    }

    fn choose(&mut self, side: usize, ranks: &[u32]) -> Result<Vec<Choice>> {
        let penalties =
            self.nearest.as_ref().map(|nearest| csls::penalties_from(&nearest[1 - side], self.neighborhood));
        let (words, others) = (self.sides[side].operand(), self.sides[1 - side].operand());
        let others = penalties.as_ref().map_or(others, |penalties| others.penalized(penalties));
        let width = ranks.iter().max().map_or(0, |&rank| rank.min(MAX_RANK)) as usize + 1;
        let lists = similarity::nearest(words, others, width, Precision::Exact, self.context)?;
        let plain = self.nearest.as_ref().map_or(&lists, |nearest| &nearest[side]);
        let words = lists.iter().zip(plain.iter()).zip(ranks);
        Ok(words
            .map(|((list, plain), &rank)| (list[rank as usize % list.len()].row, plain[0].score))
            .collect())
    }
}
