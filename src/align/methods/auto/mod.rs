//! The default method: race several cheap starts, then refine the winner from coarse to fine.

mod contrastive;

use contrastive::Contrast;

use crate::algebra::{MatrixView, Small};
use crate::align::coarse::project_both;
use crate::align::induce::Inducer;
use crate::align::mapping::Reweighting;
use crate::align::pairs::{self, Pair};
use crate::align::starts::race::{Entrant, Race, WORDS, describe_words};
use crate::align::working::Working;
use crate::align::{Learned, Problem};
use crate::similarity::Searchable;
use crate::similarity::csls::Shortlists;
use crate::transform::Step;
use crate::{Context, Result};

/// Each fine stage's vocabulary, its most rounds, and the rounds that one set of candidate lists serves.
const STAGES: [(usize, usize, usize); 2] = [(10_000, 6, 2), (WORDS, 4, 4)];
/// The candidates per word.
const WIDTH: usize = 16;
/// What a seed weighs, where the surest induced pair weighs 1: dictionaries list rare senses too.
const SEED_WEIGHT: f32 = 0.5;
/// A round that adds less than this to the objective ends a stage.
const MIN_GAIN: f64 = 1.5e-3;
/// The dictionary words that contrastive steps need. On induced pairs they gain nothing.
const WORDS_TO_CONTRAST: usize = 500;

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let options = problem.options;
    let working = problem.working(&Step::UNIT_CENTER_UNIT, WORDS, context)?;
    let seeds = balanced(&working.seeds);
    if !options.self_learning {
        let maps = fit(working.all(), &seeds, context)?;
        return Ok(problem.learned(working, maps, Vec::new()));
    }
    let can_spare = options.dictionary.is_some() && pairs::distinct(&seeds, 0) >= WORDS_TO_CONTRAST;
    let (fitted, held_out) = if can_spare { pairs::hold_out(&seeds) } else { (seeds.clone(), Vec::new()) };

    let [traits, judging_traits] = describe_words(problem, context)?;
    let inducer = Inducer { traits: &traits, seeds: &fitted };
    let mut start =
        Race { problem, vectors: working.all(), inducer, judging_traits: &judging_traits }.run(context)?;

    let (mut maps, shortlists) = refine(&working, &mut start, inducer, context)?;
    if can_spare {
        let contrast = Contrast::new(working.frequent(), &shortlists, context)?;
        let steps = contrast.choose_steps(maps, &fitted, &held_out, context)?;
        let pairs = Inducer { seeds: &seeds, ..inducer }.induce(&shortlists, context)?;
        maps = contrast.refine(fit(working.all(), &pairs, context)?, &seeds, steps, context)?;
    }
    Ok(Learned { normalizations: working.normalizations, maps, start: start.name, curve: start.curve })
}

/// Self-learning in all dimensions over a growing vocabulary. Returns the last maps and lists.
fn refine(
    working: &Working,
    start: &mut Entrant,
    inducer: Inducer,
    context: &Context,
) -> Result<([Small; 2], Shortlists)> {
    let mut maps = fit(working.all(), &start.pairs, context)?;
    let mut shortlists = Shortlists::default();
    let mut finished = 0;
    for (words, rounds, rounds_per_search) in STAGES {
        let mut previous = f64::MIN;
        for round in 0..rounds {
            context.report("refining", finished + round, STAGES.iter().map(|stage| stage.1).sum())?;
            let mapped = project_both(working.frequent(), &maps, words, context)?;
            let sides = mapped.each_ref().map(Searchable::operand);
            if round % rounds_per_search == 0 {
                shortlists = Shortlists::new(sides, WIDTH, Some(shortlists), context)?;
            } else {
                shortlists.rescore(sides, context)?;
            }
            start.pairs = inducer.induce(&shortlists, context)?;
            maps = fit(working.all(), &start.pairs, context)?;
            let objective = shortlists.mean_best_similarity();
            start.curve.push(objective as f32);
            if objective - std::mem::replace(&mut previous, objective) < MIN_GAIN {
                break;
            }
        }
        finished += rounds;
    }
    Ok((maps, shortlists))
}

/// Weighs seeds so that a word with many listed translations does not drown the others.
fn balanced(seeds: &[Pair]) -> Vec<Pair> {
    let mut sorted = pairs::sorted_by(seeds, 0);
    sorted.dedup();
    pairs::by_word(&sorted, 0)
        .flat_map(|word| {
            word.iter()
                .map(|&pair| Pair { weight: pair.weight * SEED_WEIGHT / (word.len() as f32).sqrt(), ..pair })
        })
        .collect()
}

/// Whitening that is only partly undone: the strongest directions, which mostly tell word classes
/// and topics apart, would otherwise drown the ones that tell words apart.
fn fit(vectors: [MatrixView; 2], pairs: &[Pair], context: &Context) -> Result<[Small; 2]> {
    let words = pairs::distinct(pairs, 0).min(pairs::distinct(pairs, 1));
    // The fewer words there are per dimension, the less their covariance can be trusted.
    let ridge = vectors[0].dimension().max(vectors[1].dimension()) as f64 / words as f64;
    Reweighting { exponents: [0.7; 2], ridge, dewhitening: 0.4 }.fit(vectors, pairs, context)
}
