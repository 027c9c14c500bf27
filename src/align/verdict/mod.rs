//! Judging an alignment without test data.
//!
//! Any one kind of evidence for an alignment can be missing from a sound run: unrelated languages have
//! no look-alikes, and unrelated genres share little structure. So the strongest sets the rating.
//! Evidence against then lowers it, since vectors can line up well and still translate nothing.

mod faults;
mod files;
pub(super) mod geometry;
mod meaning;
pub(super) mod measures;

use std::sync::LazyLock;

use faults::Fault;
use measures::{DictionarySupport, Lookalikes, Tally};
use serde::Deserialize;

use super::Problem;
use super::coarse::{self, Coarse};
use super::pairs;
use super::working::Working;
use crate::error::VerdictText;
use crate::model::{Evidence, Rating, Verdict};
use crate::rank::Traits;
use crate::similarity::csls::Shortlists;
use crate::transform::Step;
use crate::{Context, Error, Result};

/// The most seeds that are tested, which bounds the cost for a large dictionary.
const MAX_SEEDS: usize = 20_000;

const TOO_FEW_TO_JUDGE: usize = 50;

/// The values from which a measurement counts as doubtful, and as good.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Level {
    pub doubtful: f32,
    pub good: f32,
}

impl Level {
    pub fn rate(self, value: f32) -> Rating {
        match value {
            _ if value >= self.good => Rating::Good,
            _ if value >= self.doubtful => Rating::Doubtful,
            _ => Rating::Failed,
        }
    }
}

#[derive(Deserialize)]
struct Levels {
    structure: Level,
    lookalikes: Level,
    meaning: Level,
    dictionary: Level,
}

impl Levels {
    /// Below this, vectors know nothing but spelling.
    fn least_meaning(&self) -> f32 {
        self.meaning.doubtful / 2.0
    }
}

/// Written by `benches/verdicts.py --fit`.
static LEVELS: LazyLock<Levels> =
    LazyLock::new(|| serde_json::from_str(include_str!("levels.json")).expect("the levels are valid"));

/// The measurements that can speak for an alignment.
struct Support {
    structure: f32,
    /// Whether nearly all words choose each other, though they are too many to be learnt by heart.
    is_one_to_one: bool,
    lookalikes: Lookalikes,
    meaning: Option<Tally>,
    dictionary: Option<DictionarySupport>,
}

pub(crate) fn judge(
    problem: &Problem,
    shortlists: &Shortlists,
    traits: &[Vec<Traits>; 2],
    context: &Context,
) -> Result<Verdict> {
    let words = problem.spaces[0].len().min(problem.spaces[1].len());
    if words <= TOO_FEW_TO_JUDGE {
        return Ok(too_small(words, problem));
    }
    let seeds = pairs::most_frequent(&problem.seeds, MAX_SEEDS);
    let working = Working::new(problem.spaces, &Step::UNIT_CENTER_UNIT, coarse::WORDS, seeds, context)?;
    let coarse = Coarse::new(working.all(), context)?;
    let lists = &shortlists.lists[0];
    let support = Support {
        structure: geometry::shared_structure(&coarse, shortlists, context)?,
        is_one_to_one: is_one_to_one(problem, shortlists),
        lookalikes: measures::lookalikes_found(shortlists, traits, &problem.seeds),
        meaning: meaning::placed_by_company(&coarse, lists, traits, context)?,
        dictionary: (!working.seeds.is_empty())
            .then(|| measures::dictionary_support(&coarse, &working.seeds, lists, context))
            .transpose()?,
    };
    // Where the dictionary speaks for the alignment, there is no need to ask whether it speaks against.
    let is_silent = support.dictionary.is_some() && support.by_dictionary() == Rating::Failed;
    let confirmed = (is_silent && !problem.options.identical)
        .then(|| measures::dictionary_confirmed(&coarse, &working.seeds, shortlists, context))
        .transpose()?;
    let files = context.map_jobs(2, |side, context| {
        files::inspect(problem.spaces[side], &working.normalizations[side], working.frequent()[side], context)
    })?;
    let faults = faults::find(problem, shortlists, traits, &support, confirmed, &files);

    let rating = faults.iter().map(|fault| fault.allows).fold(support.rating(), Rating::min);
    let evidence = faults.iter().map(Fault::evidence).chain(support.evidence(problem)).collect();
    Ok(Verdict { rating, evidence, advice: advice(rating, &faults, problem), expectation: None })
}

fn is_one_to_one(problem: &Problem, shortlists: &Shortlists) -> bool {
    const NEARLY_ALL: f32 = 0.9;
    const WORDS_PER_DIMENSION: usize = 15;
    let words = shortlists.lists[0].len().min(shortlists.lists[1].len());
    problem.spaces.iter().all(|space| words >= WORDS_PER_DIMENSION * space.dimension())
        && pairs::mutual(&shortlists.lists).count() as f32 >= NEARLY_ALL * words as f32
}

impl Error {
    pub(crate) fn failed(verdict: Verdict) -> Self {
        Self::AlignmentFailed(VerdictText { text: verdict.to_string(), verdict: Box::new(verdict) })
    }

    /// The verdict of an alignment that failed, with its evidence and advice.
    pub fn verdict(&self) -> Option<&Verdict> {
        let Self::AlignmentFailed(failed) = self else { return None };
        failed.verdict.downcast_ref()
    }
}

/// Any few points can be made to coincide, so only the user's own pairs speak for the result.
fn too_small(words: usize, problem: &Problem) -> Verdict {
    let rating = if problem.seeds.is_empty() { Rating::Failed } else { Rating::Doubtful };
    let size = format!("{words} words are too few to judge, or to align without a dictionary");
    let evidence = vec![
        weigh(Evidence::STRUCTURE, 0.0, Rating::Failed, "the languages' patterns were not compared"),
        Evidence { name: "size".into(), value: words as f32, rating, description: size },
    ];
    Verdict { rating, evidence, advice: advice(rating, &[], problem), expectation: None }
}

impl Support {
    fn rating(&self) -> Rating {
        self.by_structure().max(self.by_lookalikes()).max(self.by_dictionary())
    }

    fn by_structure(&self) -> Rating {
        // In very few dimensions, even an exact match stands out little from chance.
        LEVELS.structure.rate(self.structure).max(if self.is_one_to_one {
            Rating::Doubtful
        } else {
            Rating::Failed
        })
    }

    /// Look-alikes count only as far as meaning, and not their spelling, brought them together.
    fn by_lookalikes(&self) -> Rating {
        LEVELS.lookalikes.rate(self.lookalikes.excess).min(self.by_meaning())
    }

    fn by_meaning(&self) -> Rating {
        let Some(share) = self.meaning.map(Tally::share) else { return Rating::Good };
        // On little text this share varies by a fifth between trainings, and the look-alikes hardly at all.
        let is_backed = self.lookalikes.excess >= LEVELS.lookalikes.good && share >= LEVELS.least_meaning();
        LEVELS.meaning.rate(share).max(if is_backed { Rating::Doubtful } else { Rating::Failed })
    }

    fn has_lookalikes(&self) -> bool {
        LEVELS.lookalikes.rate(self.lookalikes.excess) > Rating::Failed
    }

    fn by_dictionary(&self) -> Rating {
        /// A trial on fewer words is weak evidence at best.
        const ENOUGH_TESTED: usize = 20;
        let Some(support) = &self.dictionary else { return Rating::Failed };
        let best = if support.held_out.trials < ENOUGH_TESTED { Rating::Doubtful } else { Rating::Good };
        LEVELS.dictionary.rate(support.value()).min(best)
    }

    fn evidence(&self, problem: &Problem) -> Vec<Evidence> {
        /// A test on fewer dictionary words is not worth telling.
        const FEWEST_TESTED: usize = 5;
        let shared = 100.0 * self.structure.clamp(0.0, 1.0);
        let pattern = format!("the two languages' patterns of related words are {shared:.0}% alike");
        let mut evidence = vec![weigh(Evidence::STRUCTURE, self.structure, self.by_structure(), &pattern)];
        let Lookalikes { found: Tally { hits, trials }, chance, excess } = self.lookalikes;
        if trials > 0 {
            let found = format!(
                "of {trials} words whose spelling was hidden, {hits} got a translation that sounds like them \
                 (names and loan words); chance gives {chance:.0}"
            );
            evidence.push(weigh("lookalikes", excess, self.by_lookalikes(), &found));
        }
        if let Some(share) = self.meaning.map(Tally::share) {
            evidence.push(if self.has_lookalikes() {
                let found =
                    format!("{:.0}% of the pairs that sound alike are also used alike", 100.0 * share);
                weigh("meaning", share, self.by_meaning(), &found)
            } else {
                weigh("meaning", share, Rating::Failed, "too few pairs sound alike to test their use")
            });
        }
        if let Some(support @ DictionarySupport { held_out: Tally { hits, trials }, agreed }) =
            &self.dictionary
        {
            let found = if *trials < FEWEST_TESTED {
                let words = pairs::distinct(&problem.seeds, 0);
                format!("the dictionary has too few usable words ({words}) to test the result on")
            } else {
                format!(
                    "of {trials} dictionary words that were set aside, a trial with the rest translated {hits}; \
                     it agrees with this model on {:.0}% of other words",
                    100.0 * agreed.share()
                )
            };
            evidence.push(weigh("dictionary", support.value(), self.by_dictionary(), &found));
        }
        evidence
    }
}

fn weigh(name: &str, value: f32, rating: Rating, description: &str) -> Evidence {
    let strength = match rating {
        Rating::Good => "strong",
        Rating::Doubtful => "weak",
        Rating::Failed => "no",
    };
    Evidence {
        name: name.to_owned(),
        value,
        rating,
        description: format!("{strength} evidence: {description}"),
    }
}

fn advice(rating: Rating, faults: &[Fault], Problem { options, seeds, .. }: &Problem) -> String {
    if rating == Rating::Good {
        return String::new();
    }
    let general = [
        (rating == Rating::Doubtful, "check a sample of the translations"),
        (options.method != super::Method::Auto, "use the default method, auto"),
        (!options.self_learning, "allow self-learning"),
        (options.structure_only, "allow the use of spelling"),
        (seeds.is_empty(), "give a dictionary (a few hundred common words help)"),
        (!seeds.is_empty(), "give a larger or cleaner dictionary"),
        (true, "train both languages' vectors the same way, on more text of one genre"),
    ];
    let mut steps: Vec<&str> = faults.iter().filter_map(|fault| fault.remedy).collect();
    steps.dedup();
    if steps.is_empty() {
        steps.extend(general.into_iter().filter_map(|(applies, step)| applies.then_some(step)));
    }
    format!("What to try: {}.", steps.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strong_look_alikes_make_up_for_a_little_meaning_but_not_for_none() {
        let rating = |excess: f32, meaning: f32| {
            let placed = Tally { hits: (1000.0 * meaning * LEVELS.meaning.doubtful) as usize, trials: 1000 };
            let lookalikes =
                Lookalikes { found: placed, chance: 0.0, excess: excess * LEVELS.lookalikes.good };
            Support {
                structure: 0.0,
                is_one_to_one: false,
                lookalikes,
                meaning: Some(placed),
                dictionary: None,
            }
            .rating()
        };
        let ratings = [rating(1.05, 0.8), rating(0.9, 0.8), rating(1.05, 0.3)];
        assert_eq!(ratings, [Rating::Doubtful, Rating::Failed, Rating::Failed]);
    }
}
