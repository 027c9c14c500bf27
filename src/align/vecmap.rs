//! VecMap with its published settings (Artetxe, Labaka and Agirre 2018).

use super::mapping::{Reweighting, procrustes};
use super::self_learning::Schedule;
use super::working::Working;
use super::{Learned, Problem, pairs, structure};
use crate::algebra::Small;
use crate::transform::Step;
use crate::{Context, Result, random};

const VOCABULARY_CUTOFF: usize = 20_000;
const UNSUPERVISED_VOCABULARY: usize = 4_000;

pub(super) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let Problem { spaces, options, .. } = *problem;
    let cutoff = if options.self_learning { VOCABULARY_CUTOFF } else { 0 };
    let working = Working::new(spaces, &Step::UNIT_CENTER_UNIT, cutoff, problem.seeds.clone(), context)?;

    let (mut pairs, mut curve) = (working.seeds.clone(), Vec::new());
    if pairs.is_empty() {
        context.report("matching by structure", 0, 0)?;
        let top = working.frequent().map(|vectors| vectors.top(UNSUPERVISED_VOCABULARY));
        pairs = structure::match_by_shape(top, structure::SQUARE_ROOT, 0.0, context)?;
    }
    if options.self_learning {
        let random = &mut random::seeded(options.seed, 0);
        (pairs, curve) =
            Schedule::PUBLISHED.run(working.all(), working.frequent(), pairs, random, context)?;
    }

    context.report("mapping", 0, 0)?;
    let dimensions = spaces.map(|space| space.dimension());
    let maps = if (0..2).all(|side| pairs::distinct(&pairs, side) > dimensions[side]) {
        Reweighting::SYMMETRIC.fit(working.all(), &pairs, context)?
    } else {
        context.note(
            "whitening needs more dictionary words than dimensions, so the mapping is a plain rotation",
        );
        [procrustes(working.all(), &pairs, context)?, Small::identity(dimensions[1], dimensions[1])]
    };
    Ok(Learned { normalizations: working.normalizations, maps, start: problem.start(), curve })
}
