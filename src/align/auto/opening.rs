//! The race alone, as a start for the other methods.

use super::WORDS;
use super::induce::Inducer;
use super::race::Race;
use crate::align::working::{Working, both};
use crate::align::{Opening, Problem, lookalikes};
use crate::rerank::Traits;
use crate::transform::Step;
use crate::{Context, Result};

pub(in crate::align) fn find(problem: &Problem, context: &Context) -> Result<Opening> {
    let Problem { spaces, options, .. } = *problem;
    let working = Working::new(spaces, &Step::UNIT_CENTER_UNIT, WORDS, Vec::new(), context)?;
    let judging_traits =
        &both(|side| Traits::of_top(spaces[side].words(), WORDS, !options.structure_only, context))?;
    let mut traits = judging_traits.clone();
    for word in traits.iter_mut().flatten().filter(|word| lookalikes::is_held_out(&word.spelling)) {
        word.spelling = Default::default();
    }
    let inducer = Inducer { traits: &traits, seeds: &[] };
    let start = Race { problem, vectors: working.all(), inducer, judging_traits }.run(context)?;
    Ok(Opening { name: start.name, pairs: start.pairs })
}
