//! How much of two spaces' fine structure an alignment makes coincide.

use rand::RngExt;

use super::measures::SAMPLE;
use crate::algebra::{Matrix, MatrixView, dot};
use crate::align::coarse::{self, Coarse, project_both};
use crate::align::pairs::{self, Pair};
use crate::similarity::csls::Shortlists;
use crate::similarity::{self, Precision, Ranking, Searchable};
use crate::{Context, Result, random};

/// Vectors with less clustering than this are held to this much, or noise would look like structure.
const LEAST_STRUCTURE: f32 = 0.22;
const WORDS_PER_CLUSTER: usize = 25;
/// Puts the cosine that a match owes to the word itself, not to its cluster, on the same scale.
const SPECIFICITY_SCALE: f32 = 7.0;

/// About 0 for chance, and 1 where a word is as near to a foreign word as to its nearest in its own
/// language.
///
/// A rotation is fitted to the mutual pairs of the even rows and measured on the odd ones, against
/// two kinds of chance. Flipping the principal axes at random keeps only the spectrum. Mirroring each
/// word in its cluster's centre keeps the clusters too, which even unrelated spaces can match.
pub(crate) fn shared_structure(coarse: &Coarse, shortlists: &Shortlists, context: &Context) -> Result<f32> {
    let words = coarse.vectors().iter().fold(coarse::WORDS, |words, side| words.min(side.rows()));
    let mutual = pairs::mutual(&shortlists.lists);
    let fitted: Vec<Pair> =
        mutual.filter(|pair| pair.row(0) % 2 == 0 && pair.row(0).max(pair.row(1)) < words).collect();
    let [source, target] =
        project_both(coarse.vectors(), &coarse.rotation(&fitted, context)?, words, context)?;
    let odd = |side: &Searchable| {
        side.operand().matrix().gather((1..words).step_by(2 * (words / 2).div_ceil(SAMPLE)))
    };
    let mean_best = |queries: Matrix, rows: &Searchable, rank: usize| -> Result<f32> {
        let found = nearest(&Searchable::new(queries, context)?, rows, rank + 1, context)?;
        Ok(found.iter().map(|matches| matches[rank].score).sum::<f32>() / found.len() as f32)
    };

    let across = mean_best(odd(&source)?, &target, 0)?;
    let within = (mean_best(odd(&source)?, &source, 1)? + mean_best(odd(&target)?, &target, 1)?) / 2.0;
    let chance = mean_best(flipped(odd(&source)?), &target, 0)?;
    let by_cluster = mean_best(mirrored(odd(&source)?, source.operand().matrix(), context)?, &target, 0)?;
    // In fewer dimensions, a wrong alignment can make more coincide.
    let narrowness = (coarse::USUAL_DIMENSION as f32 / coarse.vectors()[0].dimension() as f32).sqrt() - 1.0;
    let shared =
        (across - chance) / (within - chance).max(LEAST_STRUCTURE) - (0.35 * narrowness).clamp(0.0, 0.25);
    Ok(shared.min(SPECIFICITY_SCALE * (across - by_cluster)))
}

fn nearest(queries: &Searchable, rows: &Searchable, k: usize, context: &Context) -> Result<Ranking> {
    similarity::nearest(queries.operand(), rows.operand(), k, Precision::Estimated, context)
}

fn flipped(mut words: Matrix) -> Matrix {
    let random = &mut random::seeded(0, 0);
    words.values_mut().iter_mut().filter(|_| random.random()).for_each(|value| *value = -*value);
    words
}

/// Mirrors odd `words` in the centres of clusters of the even rows of `all`.
fn mirrored(mut words: Matrix, all: MatrixView, context: &Context) -> Result<Matrix> {
    const ROUNDS: usize = 3;
    let members = Searchable::new(all.gather((0..all.rows()).step_by(2))?, context)?;
    let centres = similarity::cluster(members.operand(), WORDS_PER_CLUSTER / 2, ROUNDS, context)?;
    let assigned = nearest(&Searchable::new(words.clone(), context)?, &centres, 1, context)?;
    for (word, best) in words.iter_mut().zip(assigned.iter()) {
        // Reflecting in the centre's line keeps the word's length and its angle to the centre.
        let axis = centres.operand().matrix().row(best[0].row as usize);
        let along = dot(word, axis);
        word.iter_mut().zip(axis).for_each(|(value, axis)| *value = 2.0 * along * axis - *value);
    }
    Ok(words)
}
