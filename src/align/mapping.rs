//! Linear maps fitted to a dictionary (Artetxe, Labaka and Agirre 2018).

use super::pairs::{Pair, by_word, sorted_by};
use super::working::both;
use crate::algebra::{
    Eigen, MatrixView, Small, Svd, add_scaled, chain, multiply, narrow, outer_sum, scale_columns,
};
use crate::similarity::Searchable;
use crate::{Context, Result};

/// `Xᵀ Z` over the pairs. A source word's targets are summed first, which saves repeated products.
pub(crate) fn cross_moment(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<Small> {
    let sorted = sorted_by(pairs, 0);
    let groups: Vec<&[Pair]> = by_word(&sorted, 0).collect();
    outer_sum(
        groups.len(),
        (vectors[0].dimension(), vectors[1].dimension()),
        context,
        |group, source, targets| {
            source.copy_from_slice(vectors[0].row(groups[group][0].row(0)));
            groups[group]
                .iter()
                .for_each(|pair| add_scaled(targets, pair.weight, vectors[1].row(pair.row(1))));
        },
    )
}

/// `Xᵀ X` over one side of the pairs.
fn own_moment(vectors: MatrixView, pairs: &[Pair], side: usize, context: &Context) -> Result<Small> {
    let doubled: Vec<Pair> = pairs.iter().map(|pair| Pair { rows: [pair.rows[side]; 2], ..*pair }).collect();
    cross_moment([vectors; 2], &doubled, context)
}

/// The rotation of the source that brings the pairs closest.
pub(crate) fn procrustes(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<Small> {
    Ok(Svd::of(cross_moment(vectors, pairs, context)?.as_ref())?.polar())
}

/// The unconstrained linear map of the source that brings the pairs closest.
pub(crate) fn least_squares(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<Small> {
    let inverse = Eigen::of(own_moment(vectors[0], pairs, 0, context)?.as_ref())?.power(-1.0);
    Ok(chain(&[inverse.as_ref(), cross_moment(vectors, pairs, context)?.as_ref()]))
}

/// A map of the source, with one that leaves the target in place.
pub(crate) fn source_only(map: Small) -> [Small; 2] {
    let identity = Small::identity(map.ncols(), map.ncols());
    [map, identity]
}

/// Rows under a map, ready to be searched.
pub(crate) fn searchable_under(vectors: MatrixView, map: &Small, context: &Context) -> Result<Searchable> {
    Searchable::new(multiply(vectors, narrow(map.as_ref())?.view(), context)?, context)
}

/// What surrounds the rotation in a [`Reweighting`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Whitening {
    Off,
    /// Holds, for each side, the side whose variances it is given back afterwards.
    On([Option<usize>; 2]),
}

/// Whitening, rotation, re-weighting and de-whitening, which move both languages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reweighting {
    /// For each side, the power of the canonical correlations that scales its axes.
    pub exponents: [f64; 2],
    /// The share of the mean variance that is added to every direction before whitening.
    pub ridge: f64,
    /// How much of the whitening is undone, from 0 (none) to 1.
    pub dewhitening: f64,
}

impl Reweighting {
    /// VecMap's recommended settings.
    pub const SYMMETRIC: Self = Self { exponents: [0.5; 2], ridge: 0.0, dewhitening: 1.0 };

    /// A matrix for each side. Directions that the pairs do not span are dropped.
    pub fn fit(&self, vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
        self.fit_with(Whitening::On([Some(0), Some(1)]), vectors, pairs, context)
    }

    /// [`fit`](Self::fit) with a choice of whitening.
    pub fn fit_with(
        &self,
        whitening: Whitening,
        vectors: [MatrixView; 2],
        pairs: &[Pair],
        context: &Context,
    ) -> Result<[Small; 2]> {
        let identity = |side: usize| Small::identity(vectors[side].dimension(), vectors[side].dimension());
        let moments = both(|side| match whitening {
            Whitening::Off => Ok(identity(side)),
            Whitening::On(_) => own_moment(vectors[side], pairs, side, context),
        })?;
        let roots = context.map_jobs(2, |side, _| {
            let spectrum = Eigen::of(moments[side].as_ref())?.lifted(self.ridge);
            Ok([-0.5, 0.5 * self.dewhitening].map(|exponent| spectrum.power(exponent)))
        })?;
        let cross = cross_moment(vectors, pairs, context)?;
        let svd = Svd::of(chain(&[roots[0][0].as_ref(), cross.as_ref(), roots[1][0].as_ref()]).as_ref())?;
        let rotations = [svd.left.as_ref(), svd.right.as_ref()];
        let colours = if let Whitening::On(colours) = whitening { colours } else { [None; 2] };
        let maps = context.map(2, |side| {
            let weighted = scale_columns(rotations[side], |axis| svd.values[axis].powf(self.exponents[side]));
            let mut factors = vec![roots[side][0].as_ref(), weighted.as_ref()];
            if let Some(from) = colours[side] {
                factors.extend([rotations[from].transpose(), roots[from][1].as_ref(), rotations[from]]);
            }
            chain(&factors)
        })?;
        both(|side| Ok(maps[side].clone()))
    }
}
