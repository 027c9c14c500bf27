//! VecMap with its published settings (Artetxe, Labaka and Agirre 2018).

use crate::algebra::{MatrixView, Small};
use crate::align::mapping::{Reweighting, procrustes, source_only};
use crate::align::pairs::{self, Pair};
use crate::align::self_learning::Schedule;
use crate::align::starts::structure;
use crate::align::{AlignOptions, Learned, Problem};
use crate::transform::Step;
use crate::{Context, Result, random};

pub(crate) const VOCABULARY_CUTOFF: usize = 20_000;
pub(crate) const UNSUPERVISED_VOCABULARY: usize = 4_000;

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let options = problem.options;
    let working = problem.working(&Step::UNIT_CENTER_UNIT, cutoff(options), context)?;
    let (pairs, curve) =
        self_learn(working.all(), working.frequent(), working.seeds.clone(), options, context)?;
    let maps = fit(working.all(), &pairs, context)?;
    Ok(problem.learned(working, maps, curve))
}

/// The frequent words among which pairs are induced.
pub(crate) fn cutoff(options: &AlignOptions) -> usize {
    if options.self_learning { options.by_effort(VOCABULARY_CUTOFF / 2, VOCABULARY_CUTOFF) } else { 0 }
}

/// The last dictionary and the learning curve, from `pairs` or, if there are none, from structure.
pub(crate) fn self_learn(
    all: [MatrixView; 2],
    frequent: [MatrixView; 2],
    mut pairs: Vec<Pair>,
    options: &AlignOptions,
    context: &Context,
) -> Result<(Vec<Pair>, Vec<f32>)> {
    if !options.self_learning {
        return Ok((pairs, Vec::new()));
    }
    if pairs.is_empty() {
        pairs = by_structure(frequent.map(|vectors| vectors.top(UNSUPERVISED_VOCABULARY)), context)?;
    }
    let schedule = options.by_effort(Schedule::QUICK, Schedule::PUBLISHED);
    schedule.run(all, frequent, pairs, &mut random::seeded(options.seed, 0), context)
}

/// The unsupervised first dictionary: the source words' choices, and then the target words'.
pub(crate) fn by_structure(vectors: [MatrixView; 2], context: &Context) -> Result<Vec<Pair>> {
    context.report("matching by structure", 0, 0)?;
    structure::match_by_shape(vectors, structure::SQUARE_ROOT, 0.0, context)
}

/// The final mapping.
pub(crate) fn fit(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
    if !can_whiten(vectors, pairs) {
        context.note(
            "whitening needs more dictionary words than dimensions, so the mapping is a plain rotation",
        );
    }
    fit_interim(vectors, pairs, context)
}

/// [`fit`] without its note, for a mapping that a later one replaces.
pub(crate) fn fit_interim(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
    if can_whiten(vectors, pairs) {
        return Reweighting::SYMMETRIC.fit(vectors, pairs, context);
    }
    Ok(source_only(procrustes(vectors, pairs, context)?))
}

fn can_whiten(vectors: [MatrixView; 2], pairs: &[Pair]) -> bool {
    (0..2).all(|side| pairs::distinct(pairs, side) > vectors[side].dimension())
}
