//! InstaMap (Glavaš and Vulić 2020): rotate, then move each word as the pairs near it must move.

use crate::algebra::{Matrix, Small, add_scaled};
use crate::align::mapping::{procrustes, source_only};
use crate::align::pairs;
use crate::align::working::both;
use crate::align::{Learned, Problem};
use crate::similarity::{self, Precision, Searchable};
use crate::transform::{Local, Operation, Step, Transform};
use crate::{Context, Result};

const ROUNDS: usize = 3;

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let options = problem.options;
    let dimension = problem.spaces[0].dimension().min(problem.spaces[1].dimension());
    // The paper keeps 290 components of 300.
    let dimension = dimension - dimension / 30;
    let steps = [Step::Unit, Step::Center, Step::Unit, Step::Pca(dimension)];
    let mut working = problem.working(&steps, options.by_effort(20_000, 200_000), context)?;
    let words = working.frequent().map(|vectors| vectors.rows());
    let mut vectors = both(|side| working.all()[side].to_matrix())?;
    let (mut pairs, mut curve) = (working.seeds.clone(), Vec::new());

    let rounds = if options.self_learning { ROUNDS } else { 1 };
    for round in 0..rounds {
        context.report("moving words", round, rounds)?;
        if round > 0 {
            let sides =
                both(|side| Searchable::new(vectors[side].view().top(words[side]).to_matrix()?, context))?;
            let sides = sides.each_ref().map(|side| side.operand().unit());
            let nearest = similarity::nearest_both(sides, 1, Precision::Exact, context)?;
            pairs = pairs::mutual(&nearest).collect();
            curve.push(nearest[0].iter().map(|found| found[0].score).sum::<f32>() / words[0] as f32);
        }
        let rotation = procrustes(vectors.each_ref().map(Matrix::view), &pairs, context)?;
        let mut advance = |vectors: &mut Matrix, side: usize, operation: Operation| -> Result<()> {
            // The last moves are left to whoever maps the whole vocabulary.
            let is_needed = round + 1 < rounds || !matches!(operation, Operation::Local(_));
            let step = Transform::identity(dimension).then(operation);
            if is_needed {
                *vectors = step.apply_unchecked(vectors.view(), context)?;
            }
            working.normalizations[side] = working.normalizations[side].clone().followed_by(step);
            Ok(())
        };
        advance(&mut vectors[0], 0, Operation::linear(rotation.as_ref())?)?;
        let anchors = both(|side| vectors[side].view().gather(pairs.iter().map(|pair| pair.row(side))))?;
        for side in 0..2 {
            // Each side goes half the way. The paper's whole step would make a lone pair swap places.
            let moves = Matrix::from_fn(pairs.len(), dimension, context, |pair, step| {
                add_scaled(step, 0.5, anchors[1 - side].row(pair));
                add_scaled(step, -0.5, anchors[side].row(pair));
            })?;
            let local = Local::new(anchors[side].clone(), moves, context)?;
            advance(&mut vectors[side], side, Operation::Local(local))?;
        }
    }
    Ok(problem.learned(working, source_only(Small::identity(dimension, dimension)), curve))
}
