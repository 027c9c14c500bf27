//! The two spaces in a few principal directions, where a map is cheap and hard to overfit.

use super::mapping::{procrustes, source_only};
use super::pairs::Pair;
use super::working::both;
use crate::algebra::{Eigen, Matrix, MatrixView, Small, cross, multiply, narrow, normalize};
use crate::similarity::Searchable;
use crate::{Context, Result};

/// The frequent words that coarse work looks at.
pub(crate) const WORDS: usize = 5_000;
pub(crate) const USUAL_DIMENSION: usize = 100;
const MIN_DIMENSION: usize = 8;
const WORDS_PER_DIMENSION: usize = 12;

/// Multiplies rows by a map and scales them to length 1.
pub(crate) fn project(vectors: MatrixView, map: &Small, context: &Context) -> Result<Matrix> {
    let mut mapped = multiply(vectors, narrow(map.as_ref())?.view(), context)?;
    mapped.update_rows(context, |_, row| _ = normalize(row))?;
    Ok(mapped)
}

/// The top `words` words of both sides under their maps, ready to be searched.
pub(crate) fn project_both(
    vectors: [MatrixView; 2],
    maps: &[Small; 2],
    words: usize,
    context: &Context,
) -> Result<[Searchable; 2]> {
    both(|side| Searchable::new(project(vectors[side].top(words), &maps[side], context)?, context))
}

/// Unit vectors of one dimension for both sides, on their principal axes.
pub(crate) struct Coarse([Matrix; 2]);

impl Coarse {
    pub fn new(vectors: [MatrixView; 2], context: &Context) -> Result<Self> {
        let spectra = context.map_jobs(2, |side, context| {
            let sample = vectors[side].top(WORDS);
            Eigen::of(cross(sample, sample, context)?.as_ref())
        })?;
        // Where the spectrum is flat, the two sides' leading directions need not be the same ones.
        let wanted = spectra.iter().map(half_of_the_variance).fold(USUAL_DIMENSION, usize::max);
        let affordable =
            (vectors[0].rows().min(vectors[1].rows()) / WORDS_PER_DIMENSION).clamp(MIN_DIMENSION, wanted);
        let dimension = affordable.min(spectra[0].rank()).min(spectra[1].rank()).max(1);
        Ok(Self(both(|side| {
            project(vectors[side], &spectra[side].vectors.subcols(0, dimension).to_owned(), context)
        })?))
    }

    pub fn vectors(&self) -> [MatrixView<'_>; 2] {
        self.0.each_ref().map(Matrix::view)
    }

    /// The rotation of the source that fits `pairs`, as a map for each side.
    pub fn rotation(&self, pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
        Ok(source_only(procrustes(self.vectors(), pairs, context)?))
    }
}

/// The number of leading directions that hold half of the variance.
fn half_of_the_variance(spectrum: &Eigen) -> usize {
    let mut rest = spectrum.values.iter().sum::<f64>() / 2.0;
    spectrum
        .values
        .iter()
        .take_while(|&&value| {
            rest -= value;
            rest > 0.0
        })
        .count()
}
