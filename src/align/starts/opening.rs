//! The race alone, as a start for the other methods.

use super::race::{Race, WORDS, describe_words};
use crate::align::induce::Inducer;
use crate::align::working::Working;
use crate::align::{Opening, Problem};
use crate::transform::Step;
use crate::{Context, Result};

pub(crate) fn find(problem: &Problem, context: &Context) -> Result<Opening> {
    let working = Working::new(problem.spaces, &Step::UNIT_CENTER_UNIT, WORDS, Vec::new(), context)?;
    let [traits, judging_traits] = &describe_words(problem, context)?;
    let inducer = Inducer { traits, seeds: &[] };
    let start = Race { problem, vectors: working.all(), inducer, judging_traits }.run(context)?;
    Ok(Opening { name: start.name, pairs: start.pairs })
}
