//! What every method ends with: map all words, measure hubness, weigh the evidence, and judge.

use super::working::both;
use super::{Problem, verdict};
use crate::model::{Half, Verdict};
use crate::rank::{self, Reranker, Traits};
use crate::similarity::csls::{self, HUBNESS_WORDS, Shortlists};
use crate::similarity::{self, Index, Operand, Precision};
use crate::transform::Transform;
use crate::{Context, Result};

/// Two more than CSLS needs, since the estimates may misorder the last places.
const WIDTH: usize = csls::NEIGHBORHOOD + 2;

pub(crate) fn finish(
    problem: &Problem,
    transforms: [Transform; 2],
    context: &Context,
) -> Result<([Half; 2], Verdict)> {
    let Problem { spaces, options, .. } = *problem;
    context.report("mapping", 0, 0)?;
    let mapped = both(|side| problem.transformed(side, &transforms[side], context))?;

    context.report("measuring hubness", 0, 0)?;
    let operands = both(|side| Ok(mapped[side].operand(context)?.unit()))?;
    let frequent = operands.map(|operand| operand.top(HUBNESS_WORDS));
    let mut shortlists = Shortlists::new(frequent, WIDTH, None, context)?;
    shortlists.rescore(frequent, context)?;
    let rare = both(|side| {
        measure_rare(operands[side], frequent[1 - side], &shortlists.penalties[1 - side], context)
    })?;

    context.report("judging", 0, 0)?;
    let traits =
        both(|side| Traits::of_top(spaces[side].words(), HUBNESS_WORDS, !options.structure_only, context))?;
    let seeds: Vec<[usize; 2]> = problem.seeds.iter().map(|pair| [pair.row(0), pair.row(1)]).collect();
    let rerankers = context.map_jobs(2, |from, _| {
        Reranker::fit(&shortlists, &traits, &seeds, from, &rare[1 - from].rivalries)
    })?;
    let verdict = verdict::judge(problem, &shortlists, &traits, context)?;

    let halves = both(|side| {
        Ok(Half {
            space: mapped[side].clone(),
            transform: transforms[side].clone(),
            penalties: [&shortlists.penalties[side][..], &rare[side].penalties].concat().into(),
            reranker: rerankers[side].clone(),
            seeded: Vec::new().into(),
            table: None,
            subwords: spaces[side].subwords().cloned(),
        })
    })?;
    Ok((halves, verdict))
}

#[derive(Default)]
struct Rare {
    penalties: Vec<f32>,
    rivalries: Vec<f32>,
}

/// Measures the words beyond the frequent ones against the other language's frequent words.
fn measure_rare(
    words: Operand,
    foreign: Operand,
    foreign_penalties: &[f32],
    context: &Context,
) -> Result<Rare> {
    const BLOCK: usize = 1 << 16;
    /// An index pays for itself from about this many words on. What it misses hardly moves a mean of ten.
    const WORTH_AN_INDEX: usize = 20_000;
    const RECALL: f32 = 0.8;
    let words = words.slice(HUBNESS_WORDS..words.rows());
    let is_large = words.rows().min(foreign.rows()) >= WORTH_AN_INDEX;
    let index = is_large.then(|| Index::for_queries(foreign, words, context)).transpose()?;
    let mut rare = Rare::default();
    for first in (0..words.rows()).step_by(BLOCK) {
        context.report("measuring rare words", first, words.rows())?;
        let block = words.slice(first..first + BLOCK);
        let mut lists = match &index {
            Some(index) => index.nearest(block, WIDTH, RECALL, context)?,
            None => similarity::nearest(block, foreign, WIDTH, Precision::Estimated, context)?,
        };
        let penalties = csls::penalties_from(&lists, csls::NEIGHBORHOOD);
        lists.revise(context, |_, found| found.score - foreign_penalties[found.row as usize])?;
        rare.rivalries
            .extend(lists.iter().zip(&penalties).map(|(list, &penalty)| rank::rivalry(list, penalty)));
        rare.penalties.extend(penalties);
    }
    Ok(rare)
}
