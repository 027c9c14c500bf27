//! Judging an alignment without test data.
//!
//! Each measurement stays low when an alignment has failed, but any one can be low for a sound
//! alignment too: unrelated languages have no look-alikes, and unrelated genres share little
//! structure. So the best of them decides.

mod geometry;
mod measures;

use measures::{Lookalikes, Tally};

use super::Problem;
use super::coarse::{self, Coarse};
use super::pairs::{self, Pair};
use super::working::Working;
use crate::model::{Evidence, Rating, Verdict};
use crate::rank::Traits;
use crate::similarity::csls::Shortlists;
use crate::transform::Step;
use crate::{Context, Result};

/// The most seeds that are tested, which bounds the cost for a large dictionary.
const MAX_SEEDS: usize = 20_000;

const TOO_FEW_TO_JUDGE: usize = 50;

/// The values from which a measurement counts as doubtful, and as good.
type Levels = [f32; 2];
const STRUCTURE: Levels = [0.35, 0.42];
const SUGGESTIVE_STRUCTURE: f32 = 0.25;
const LOOKALIKES: Levels = [0.06, 0.4];
const DICTIONARY: Levels = [0.035, 0.17];

pub(crate) fn judge(
    problem: &Problem,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    context: &Context,
) -> Result<Verdict> {
    let words = problem.spaces[0].len().min(problem.spaces[1].len());
    let evidence = if words > TOO_FEW_TO_JUDGE {
        measure(problem, shortlists, traits, context)?
    } else {
        // Any few points can be made to coincide, so only the user's own pairs speak for the result.
        let rating = if problem.seeds.is_empty() { Rating::Failed } else { Rating::Doubtful };
        let description = format!("{words} words are too few to judge, or to align without a dictionary");
        let size = Evidence { name: "size".into(), value: words as f32, rating, description };
        vec![weigh(Evidence::STRUCTURE, 0.0, STRUCTURE, "the structure was not measured".into()), size]
    };
    let rating = best_rating(&evidence);
    Ok(Verdict { rating, evidence, advice: advice(rating, problem), expectation: None })
}

fn measure(
    problem: &Problem,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    context: &Context,
) -> Result<Vec<Evidence>> {
    let seeds = pairs::most_frequent(&problem.seeds, MAX_SEEDS);
    let working = Working::new(problem.spaces, &Step::UNIT_CENTER_UNIT, coarse::WORDS, seeds, context)?;
    let coarse = Coarse::new(working.all(), context)?;
    let mut evidence = unsupervised_evidence(&coarse, shortlists, traits, &problem.seeds, context)?;
    if !working.seeds.is_empty() {
        let [held_out, agreed] =
            measures::dictionary_support(&coarse, &working.seeds, &shortlists.lists[0], context)?;
        let value = held_out.cautious_share().min(agreed.cautious_share());
        let description = format!(
            "a map fitted to most of the dictionary translates {} of the {} other entries, and agrees with this one on {:.0}% of words",
            held_out.hits,
            held_out.trials,
            100.0 * agreed.hits as f32 / agreed.trials.max(1) as f32
        );
        if held_out.trials >= 100
            && held_out.hits <= held_out.trials / 100
            && best_rating(&evidence) == Rating::Good
        {
            context.note(
                "the vectors align well, but not as the dictionary says; check it, or align without it",
            );
        }
        evidence.push(weigh("dictionary", value, DICTIONARY, description));
    }
    Ok(evidence)
}

/// The measurements that need no dictionary. `auto` uses them to end its race early.
pub(crate) fn unsupervised_evidence(
    coarse: &Coarse,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    seeds: &[Pair],
    context: &Context,
) -> Result<Vec<Evidence>> {
    let shared = geometry::shared_structure(coarse, shortlists, context)?;
    let description =
        format!("the spaces share {:.0}% of their fine structure", 100.0 * shared.clamp(0.0, 1.0));
    let mut evidence = vec![weigh(Evidence::STRUCTURE, shared, STRUCTURE, description)];
    let Lookalikes { found: Tally { hits, trials }, chance, excess } =
        measures::lookalikes_found(shortlists, traits, seeds);
    if trials > 0 {
        let description = format!(
            "{hits} of {trials} held-out words have a candidate that sounds like them, where chance gives {chance:.0}"
        );
        // Any sure excess counts once the structure points the same way.
        let levels = if shared >= SUGGESTIVE_STRUCTURE { [0.0, LOOKALIKES[1]] } else { LOOKALIKES };
        evidence.push(weigh("lookalikes", excess, levels, description));
    }
    Ok(evidence)
}

pub(crate) fn best_rating(evidence: &[Evidence]) -> Rating {
    evidence.iter().map(|evidence| evidence.rating).max().unwrap_or(Rating::Failed)
}

fn weigh(name: &str, value: f32, [doubtful, good]: Levels, description: String) -> Evidence {
    let (rating, strength) = match value {
        _ if value >= good => (Rating::Good, "strong"),
        _ if value >= doubtful => (Rating::Doubtful, "weak"),
        _ => (Rating::Failed, "no"),
    };
    Evidence {
        name: name.to_owned(),
        value,
        rating,
        description: format!("{strength} evidence: {description}"),
    }
}

fn advice(rating: Rating, Problem { options, seeds, .. }: &Problem) -> String {
    if rating == Rating::Good {
        return String::new();
    }
    let steps = [
        (rating == Rating::Doubtful, "check a sample of the translations"),
        (options.method != super::Method::Auto, "use the default method, auto"),
        (!options.self_learning, "allow self-learning"),
        (options.structure_only, "allow the use of spelling"),
        (seeds.is_empty(), "give a dictionary (a few hundred common words help)"),
        (!seeds.is_empty(), "give a larger or cleaner dictionary"),
        (true, "check that both files list their most frequent words first"),
        (true, "train both languages' vectors the same way, on more text of one genre"),
    ];
    let steps: Vec<&str> = steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect();
    format!("What to try: {}.", steps.join("; "))
}
