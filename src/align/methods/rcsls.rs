//! RCSLS (Joulin et al. 2018): gradient descent on the dictionary's CSLS, from the best rotation.

use crate::algebra::{Small, scale_columns};
use crate::align::mapping::{cross_moment, procrustes, searchable_under, source_only};
use crate::align::pairs::{Pair, by_word, sorted_by};
use crate::align::working::Working;
use crate::align::{Learned, Problem};
use crate::similarity::csls::NEIGHBORHOOD;
use crate::similarity::{self, Precision, Searchable};
use crate::transform::Step;
use crate::{Context, Result};

const STEPS: usize = 10;
/// Between the reference's default of 1 and its example's 25. It is halved whenever the loss rises.
const RATE: f64 = 10.0;

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let words = problem.options.by_effort(20_000, 200_000);
    let working = problem.working(&Step::UNIT_CENTER_UNIT, words, context)?;
    let target = Searchable::new(working.all()[1].to_matrix()?, context)?;
    let mut map = procrustes(working.all(), &working.seeds, context)?;
    let (mut loss, mut slope) = measure(&map, &working, &target, context)?;
    let (mut rate, mut curve) = (RATE, vec![-loss as f32]);
    for step in 0..STEPS {
        context.report("descending", step, STEPS)?;
        let moved = &map - scale_columns(slope.as_ref(), |_| rate);
        let (new_loss, new_slope) = measure(&moved, &working, &target, context)?;
        if new_loss < loss {
            (map, loss, slope) = (moved, new_loss, new_slope);
        } else {
            rate /= 2.0;
        }
        curve.push(-loss as f32);
    }
    Ok(problem.learned(working, source_only(map), curve))
}

/// The loss and its gradient. Given the neighbours, the loss is a weighted sum of dot products.
fn measure(map: &Small, working: &Working, target: &Searchable, context: &Context) -> Result<(f64, Small)> {
    let source = searchable_under(working.all()[0], map, context)?;
    let sides = [source.operand(), target.operand()];
    let total: f32 = working.seeds.iter().map(|pair| pair.weight).sum();
    let mut terms: Vec<Pair> =
        working.seeds.iter().map(|&pair| Pair { weight: -2.0 * pair.weight / total, ..pair }).collect();
    for side in 0..2 {
        let sorted = sorted_by(&working.seeds, side);
        let words: Vec<&[Pair]> = by_word(&sorted, side).collect();
        let queries = sides[side].matrix().gather(words.iter().map(|word| word[0].row(side)))?;
        let queries = Searchable::new(queries, context)?;
        let nearest = similarity::nearest(
            queries.operand(),
            sides[1 - side],
            NEIGHBORHOOD,
            Precision::Estimated,
            context,
        )?;
        for (word, matches) in words.iter().zip(nearest.iter()) {
            let weight = word.iter().map(|pair| pair.weight).sum::<f32>() / total / matches.len() as f32;
            let rivals =
                matches.iter().map(|found| Pair::from_side(side, word[0].row(side), found.row as usize));
            terms.extend(rivals.map(|pair| Pair { weight, ..pair }));
        }
    }
    let slope = cross_moment(working.all(), &terms, context)?;
    let columns =
        (0..map.ncols()).flat_map(|column| map.col_as_slice(column).iter().zip(slope.col_as_slice(column)));
    Ok((columns.map(|(value, slope)| value * slope).sum(), slope))
}
