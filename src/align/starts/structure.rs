//! A first dictionary from the shape of the two spaces alone (Artetxe, Labaka and Agirre 2018).
//!
//! A word and its translation have much the same sorted list of similarities to their own language.

use crate::algebra::{Eigen, Matrix, MatrixView, cross, multiply, narrow};
use crate::align::pairs::{Pair, best_of};
use crate::align::working::both;
use crate::rank::log_rank;
use crate::similarity::{self, Precision, Searchable, csls};
use crate::transform::{Step, Transform};
use crate::{Context, Result};

/// The power of the eigenvalues that makes similarities the square root of the Gram matrix.
pub(crate) const SQUARE_ROOT: f64 = -0.25;

/// Pairs the words of both sides, as many as the shorter has, with their likeliest translations.
/// `frequency_weight` favours words of similar rank.
pub(crate) fn match_by_shape(
    vectors: [MatrixView; 2],
    order: f64,
    frequency_weight: f32,
    context: &Context,
) -> Result<Vec<Pair>> {
    let words = vectors[0].rows().min(vectors[1].rows());
    let profiles = both(|side| {
        let profiles = profiles(vectors[side].top(words), order, context)?;
        Searchable::new(with_frequency(profiles.view(), frequency_weight, context)?, context)
    })?;
    let sides = profiles.each_ref().map(Searchable::operand);
    let penalties = csls::penalties(sides, csls::NEIGHBORHOOD, Precision::Exact, context)?;
    let sides = [0, 1].map(|side| sides[side].penalized(&penalties[side]));
    let [forward, backward] = similarity::nearest_both(sides, 1, Precision::Exact, context)?;
    Ok(best_of(&forward, 0).chain(best_of(&backward, 1)).collect())
}

/// Appends two coordinates whose dot product falls as two words' frequency ranks part.
pub(crate) fn with_frequency(vectors: MatrixView, weight: f32, context: &Context) -> Result<Matrix> {
    const RADIANS_PER_LOG_RANK: f32 = 0.6;
    Matrix::from_fn(vectors.rows(), vectors.dimension() + 2, context, |row, extended| {
        let (own, extra) = extended.split_at_mut(vectors.dimension());
        own.copy_from_slice(vectors.row(row));
        let (sine, cosine) = (RADIANS_PER_LOG_RANK * log_rank(row)).sin_cos();
        extra.copy_from_slice(&[weight * cosine, weight * sine]);
    })
}

/// Each word's sorted similarities to all the words, normalised.
fn profiles(vectors: MatrixView, order: f64, context: &Context) -> Result<Matrix> {
    let basis = Eigen::of(cross(vectors, vectors, context)?.as_ref())?.scaled_vectors(order);
    let adjusted = Searchable::new(multiply(vectors, narrow(basis.as_ref())?.view(), context)?, context)?;
    let edges = bin_edges(vectors.rows());
    let rows =
        similarity::map_similarities(adjusted.operand(), adjusted.operand(), context, |_, similarities| {
            similarities.sort_unstable_by(f32::total_cmp);
            let bins = edges.windows(2).map(|edge| &similarities[edge[0]..edge[1]]);
            bins.map(|bin| bin.iter().sum::<f32>() / (bin.len() as f32).sqrt()).collect::<Vec<f32>>()
        })?;
    let profiles = Matrix::new(rows.concat(), edges.len() - 1)?;
    Transform::fit_and_apply(&Step::UNIT_CENTER_UNIT, profiles.view(), context)
}

/// Splits a sorted list into bins that are single values at both ends and widen towards the middle.
/// The list is nearly flat within a bin, so binning keeps dot products while shrinking it 20-fold.
fn bin_edges(length: usize) -> Vec<usize> {
    const GROWTH: usize = 16;
    let lower = std::iter::successors(Some(0), |edge| Some(edge + 1 + edge / GROWTH));
    let mut edges: Vec<usize> =
        lower.take_while(|&edge| 2 * edge <= length).flat_map(|edge| [edge, length - edge]).collect();
    edges.sort_unstable();
    edges.dedup();
    edges
}
