//! Several cheap starts, each refined in few dimensions, of which the best goes on.

use super::{lookalikes, shape};
use crate::algebra::MatrixView;
use crate::align::Problem;
use crate::align::coarse::{self, Coarse, project_both};
use crate::align::induce::Inducer;
use crate::align::mapping::Reweighting;
use crate::align::pairs::{self, Pair};
use crate::align::verdict::{Level, geometry, measures};
use crate::align::working::both;
use crate::model::Rating;
use crate::rank::Traits;
use crate::similarity::Searchable;
use crate::similarity::csls::{self, Shortlists};
use crate::{Context, Result};

/// The words that the race, and the learning after it, look at.
pub(crate) const WORDS: usize = 30_000;
/// The most rounds with a rotation, which is hard to overfit, and then with re-weighting, which
/// climbs further where the spaces differ in shape.
const MAX_ROUNDS: [usize; 2] = [16, 20];
const REWEIGHTING: Reweighting = Reweighting { ridge: 0.05, ..Reweighting::SYMMETRIC };
/// A round that adds less than this to the objective ends its phase.
const MIN_GAIN: f64 = 4e-4;
/// The frequent words among which each structure search looks. Only the first runs if spelling may be used.
const SHAPE_WORDS: [usize; 3] = [2_000, 3_000, 1_500];
/// The structure search maximises what the verdict measures, so it must win by this much to count as better.
const SHAPE_HANDICAP: f32 = 0.03;
/// How promising a coarse start is. The verdict has its own levels, for finished alignments.
const STRUCTURE: Level = Level { doubtful: 0.35, good: 0.42 };
const SUGGESTIVE_STRUCTURE: f32 = 0.25;
const LOOKALIKES: Level = Level { doubtful: 0.06, good: 0.4 };
/// A dictionary of this many words per dimension is trusted over weak evidence, as it must be where the genres differ.
const TRUSTED_WORDS_PER_DIMENSION: usize = 5;

/// What a start rests on, which decides how far its own evidence is believed.
#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Dictionary,
    Spelling,
    Encoder,
    Structure,
}

/// Makes a first dictionary, which may be empty.
type Opener<'a> = &'a dyn Fn() -> Result<Vec<Pair>>;

pub(crate) struct Entrant {
    pub name: &'static str,
    pub pairs: Vec<Pair>,
    pub curve: Vec<f32>,
    /// Its rating, and then its shared structure.
    merit: (Rating, f32),
    /// Whether it is good enough to end the race.
    decisive: bool,
}

pub(crate) struct Race<'a> {
    pub problem: &'a Problem<'a>,
    pub vectors: [MatrixView<'a>; 2],
    pub inducer: Inducer<'a>,
    /// The traits with the held-out spellings, which only judging may see.
    pub judging_traits: &'a [Vec<Traits>; 2],
}

/// Both sides' words as learning sees them, with the held-out spellings hidden, and as judging does.
pub(crate) fn describe_words(problem: &Problem, context: &Context) -> Result<[[Vec<Traits>; 2]; 2]> {
    let spelling = !problem.options.structure_only;
    let whole = both(|side| Traits::of_top(problem.spaces[side].words(), WORDS, spelling, context))?;
    let mut hidden = whole.clone();
    for word in hidden.iter_mut().flatten().filter(|word| lookalikes::is_held_out(&word.spelling)) {
        word.spelling = Default::default();
    }
    Ok([hidden, whole])
}

impl Race<'_> {
    /// Runs the starts from the cheapest to the dearest, and stops at the first that is clearly good.
    pub fn run(&self, context: &Context) -> Result<Entrant> {
        let Self { problem, vectors, inducer, .. } = *self;
        context.report("racing starts", 0, 0)?;
        let coarse = Coarse::new(vectors, context)?;
        let sounding = |key: fn(&[u8]) -> Vec<u8>| {
            let pairs = lookalikes::find(inducer.traits, |word| key(&word.skeleton));
            lookalikes::corroborate(vectors, &inducer.traits[0], &pairs, context)
        };
        let (sound_alike, sound_loosely_alike) =
            (|| sounding(<[u8]>::to_vec), || sounding(lookalikes::loosened));
        let identical = || {
            let mut shared = pairs::identical(problem.spaces.map(|space| space.words()));
            let usable = |traits: &Traits| !lookalikes::is_held_out(&traits.spelling);
            shared.retain(|pair| {
                (0..2).all(|side| self.judging_traits[side].get(pair.row(side)).is_some_and(usable))
            });
            Ok(shared)
        };
        let encoded = || {
            let Some(encoder) = &problem.options.encoder else { return Ok(Vec::new()) };
            let found = encoder.own_pairs(problem.spaces.map(|space| space.words()), context)?;
            Ok(found.into_iter().map(|[source, target]| Pair::new(source, target)).collect())
        };
        let from_seeds = || Ok(inducer.seeds.to_vec());
        let from_shape =
            SHAPE_WORDS.map(|words| move || shape::search(vectors, words, problem.options.seed, context));
        let given = if problem.options.identical { Basis::Spelling } else { Basis::Dictionary };
        let mut openers: Vec<(&str, Basis, Opener)> = vec![(problem.start(), given, &from_seeds)];
        if !problem.options.structure_only {
            openers.extend([
                ("words that sound alike", Basis::Spelling, &sound_alike as Opener),
                ("identical words", Basis::Spelling, &identical),
                ("words that sound loosely alike", Basis::Spelling, &sound_loosely_alike),
                ("the encoder", Basis::Encoder, &encoded),
            ]);
        }
        let searches = if problem.options.structure_only { &from_shape[..] } else { &from_shape[..1] };
        openers.extend(searches.iter().map(|search| ("structure", Basis::Structure, search as Opener)));
        let mut best = Entrant {
            name: "",
            pairs: Vec::new(),
            curve: Vec::new(),
            merit: (Rating::Failed, f32::MIN),
            decisive: false,
        };
        for (name, basis, opener) in openers {
            let pairs = opener()?;
            if !pairs.is_empty() {
                let start = self.refine(name, basis, pairs, &coarse, context)?;
                best = if start.merit > best.merit { start } else { best };
            }
            if best.decisive {
                break;
            }
        }
        Ok(best)
    }

    fn refine(
        &self,
        name: &'static str,
        basis: Basis,
        mut pairs: Vec<Pair>,
        coarse: &Coarse,
        context: &Context,
    ) -> Result<Entrant> {
        let (mut curve, mut shortlists) = (Vec::new(), Shortlists::default());
        for (phase, rounds) in MAX_ROUNDS.into_iter().enumerate() {
            let mut previous = f64::MIN;
            for _ in 0..rounds {
                context.report("racing starts", curve.len(), 0)?;
                let maps = if phase == 0 {
                    coarse.rotation(&pairs, context)?
                } else {
                    REWEIGHTING.fit(coarse.vectors(), &pairs, context)?
                };
                let sides = project_both(coarse.vectors(), &maps, coarse::WORDS, context)?;
                shortlists = Shortlists::new(
                    sides.each_ref().map(Searchable::operand),
                    csls::NEIGHBORHOOD,
                    Some(shortlists),
                    context,
                )?;
                pairs = self.inducer.induce(&shortlists, context)?;
                let objective = shortlists.mean_best_similarity();
                curve.push(objective as f32);
                if objective - std::mem::replace(&mut previous, objective) < MIN_GAIN {
                    break;
                }
            }
        }
        let structure = geometry::shared_structure(coarse, &shortlists, context)?;
        let lookalikes = measures::lookalikes_found(&shortlists, self.judging_traits, &self.problem.seeds);
        // Any sure excess of look-alikes counts once the structure points the same way.
        let doubtful = if structure >= SUGGESTIVE_STRUCTURE { 0.0 } else { LOOKALIKES.doubtful };
        let by_lookalikes =
            (lookalikes.found.trials > 0).then(|| Level { doubtful, ..LOOKALIKES }.rate(lookalikes.excess));
        let mut rating = STRUCTURE.rate(structure).max(by_lookalikes.unwrap_or(Rating::Failed));
        if basis == Basis::Dictionary
            && pairs::distinct(self.inducer.seeds, 0)
                >= TRUSTED_WORDS_PER_DIMENSION * coarse.vectors()[0].dimension()
        {
            rating = rating.max(Rating::Doubtful);
        }
        let shared = structure - if basis == Basis::Structure { SHAPE_HANDICAP } else { 0.0 };
        // A start from spelling that finds no held-out look-alikes owes its rating to luck, if to anything.
        let borne_out = basis != Basis::Spelling || by_lookalikes != Some(Rating::Failed);
        Ok(Entrant {
            name,
            pairs,
            curve,
            merit: (rating, shared),
            decisive: rating == Rating::Good && borne_out,
        })
    }
}
