//! Self-learning in a growing number of principal components, without the first (Li et al. 2020).

use crate::algebra::{Matrix, MatrixView};
use crate::align::methods::vecmap;
use crate::align::working::both;
use crate::align::{Learned, Problem};
use crate::transform::{Step, Transform};
use crate::{Context, Result};

/// The stages before the one in all dimensions.
const DIMENSIONS: [usize; 3] = [50, 100, 200];
/// The frequent source words whose translations seed the next stage.
const CARRIED: usize = 4_000;
/// `Drop` orders the columns by variance, so each stage's reduction is the first of them.
const STEPS: [Step; 7] =
    [Step::Unit, Step::Center, Step::Unit, Step::Drop(1), Step::Unit, Step::Center, Step::Unit];

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let options = problem.options;
    let working = problem.working(&STEPS, vecmap::cutoff(options), context)?;
    let (all, words) = (working.all(), working.frequent().map(MatrixView::rows));
    let full = all[0].dimension().min(all[1].dimension());

    let (mut pairs, mut curve) = (working.seeds.clone(), Vec::new());
    for dimension in DIMENSIONS.into_iter().filter(|&dimension| options.self_learning && dimension < full) {
        let reduced = both(|side| reduce(all[side], dimension, context))?;
        let reduced = reduced.each_ref().map(Matrix::view);
        let frequent = [0, 1].map(|side| reduced[side].top(words[side]));
        let (induced, stage) = vecmap::self_learn(reduced, frequent, pairs, options, context)?;
        // The source words' own choices come first.
        pairs = induced[..CARRIED.min(words[0])].to_vec();
        curve.extend(stage);
    }
    let (pairs, stage) = vecmap::self_learn(all, working.frequent(), pairs, options, context)?;
    let maps = vecmap::fit(all, &pairs, context)?;
    Ok(problem.learned(working, maps, [curve, stage].concat()))
}

/// The first columns, normalised again.
fn reduce(vectors: MatrixView, dimension: usize, context: &Context) -> Result<Matrix> {
    let columns = Matrix::from_fn(vectors.rows(), dimension, context, |row, kept| {
        kept.copy_from_slice(&vectors.row(row)[..dimension]);
    })?;
    Transform::fit(&Step::UNIT_CENTER_UNIT, columns.view(), context)?.apply_unchecked(columns.view(), context)
}
