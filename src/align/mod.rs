//! Learning an alignment: seeds, self-learning, mappings, the named methods and the verdict.

mod coarse;
pub(crate) mod finish;
mod induce;
pub(crate) mod mapping;
pub(crate) mod methods;
mod options;
pub(crate) mod pairs;
pub(crate) mod seeds;
pub(crate) mod self_learning;
mod shared;
mod starts;
mod verdict;
pub(crate) mod working;

use methods::{auto, classymap, instamap, iterative, muse, rcsls, vecmap};
pub use options::{AlignOptions, Effort, Method, Start};
use pairs::Pair;
pub(crate) use shared::Shared;
use working::{Working, both};

use crate::algebra::{Small, chain};
use crate::error::ensure;
use crate::model::{Alignment, Evidence, Rating, Report, Verdict};
use crate::transform::{Operation, Step, Transform};
use crate::{Context, Error, Result, Space};

/// Fewer words than this have no structure to align.
pub(crate) const MIN_WORDS: usize = 3;

/// What a method is given.
pub(crate) struct Problem<'a> {
    pub spaces: [&'a Space<'a>; 2],
    pub options: &'a AlignOptions,
    /// The usable entries of the user's dictionary.
    pub seeds: Vec<Pair>,
    /// What a published method starts from in place of seeds.
    pub opening: Option<Opening>,
}

/// A first dictionary that was found rather than given.
#[derive(Clone)]
pub(crate) struct Opening {
    name: &'static str,
    pairs: Vec<Pair>,
}

impl Problem<'_> {
    /// The opening if there is one, or else the seeds.
    fn first_pairs(&self) -> &[Pair] {
        self.opening.as_ref().map_or(&self.seeds, |opening| &opening.pairs)
    }

    /// The top `words` words after `steps`, with the first pairs as seeds.
    fn working(&self, steps: &[Step], words: usize, context: &Context) -> Result<Working> {
        Working::new(self.spaces, steps, words, self.first_pairs().to_vec(), context)
    }

    /// The result of a method that maps what [`working`](Self::working) gave it.
    fn learned(&self, working: Working, maps: [Small; 2], curve: Vec<f32>) -> Learned {
        let start = self.opening.as_ref().map_or(self.start(), |opening| opening.name);
        Learned { normalizations: working.normalizations, maps, start, curve }
    }

    /// All words of one side through `transform`. A large result is kept on disk.
    fn transformed(&self, side: usize, transform: &Transform, context: &Context) -> Result<Space<'static>> {
        const MOST_VALUES_IN_MEMORY: usize = 1 << 25;
        let space = self.spaces[side];
        if space.len() * transform.output_dimension() <= MOST_VALUES_IN_MEMORY {
            return transform.apply_to_space(space, context);
        }
        let folder = self.options.scratch_folder.clone().unwrap_or_else(std::env::temp_dir);
        transform.apply_on_disk(space, &folder, context)
    }

    /// Where the first dictionary comes from, for a method that has no choice in it.
    fn start(&self) -> &'static str {
        match (self.options.identical, self.seeds.is_empty()) {
            (true, _) => "identical words",
            (false, true) => "structure",
            (false, false) => "dictionary",
        }
    }
}

/// What a method returns: each side is normalised and then multiplied by its map.
pub(crate) struct Learned {
    normalizations: [Transform; 2],
    maps: [Small; 2],
    start: &'static str,
    curve: Vec<f32>,
}

/// Learns to put two spaces into one coordinate system.
///
/// Rows must be in frequency order. Fails with [`Error::AlignmentFailed`] if the verdict is
/// `failed`, unless [`AlignOptions::keep_failed`] is set.
pub fn align(source: &Space, target: &Space, options: &AlignOptions, context: &Context) -> Result<Alignment> {
    let run = || align_sharing([source, target], options, &mut Shared::default(), context);
    source.while_unchanged(|| target.while_unchanged(run))
}

/// [`align`] for one of several runs on the same two spaces.
pub(crate) fn align_sharing(
    spaces: [&Space; 2],
    options: &AlignOptions,
    shared: &mut Shared,
    context: &Context,
) -> Result<Alignment> {
    options.check()?;
    ensure!(
        spaces.iter().all(|space| space.len() >= MIN_WORDS),
        "a space needs at least {MIN_WORDS} words to be aligned"
    );
    let (seeds, held_out) = seeds::spare(seeds::locate(spaces, options, context)?, options);
    let mut problem = Problem { spaces, options, seeds, opening: None };
    let steps = both(|side| shared.fit(side, &options.steps[side], spaces[side], context))?;
    if options.start == Start::Auto && options.method != Method::Auto {
        problem.opening = Some(shared.opening(&problem, context)?);
    }
    let (start, curve, [source, target]) = {
        let processed = both(|side| {
            let has_steps = !options.steps[side].is_empty();
            has_steps.then(|| problem.transformed(side, &steps[side], context)).transpose()
        })?;
        let spaces = [0, 1].map(|side| processed[side].as_ref().unwrap_or(spaces[side]));
        let problem =
            Problem { spaces, options, seeds: problem.seeds.clone(), opening: problem.opening.take() };
        let learned = learn(&problem, context)?;
        (learned.start.to_owned(), learned.curve.clone(), learned.into_transforms(&problem, context)?)
    };
    // The verdict sees the spaces as they were given, so that it compares across post-processing.
    let transforms = [steps[0].clone().followed_by(source), steps[1].clone().followed_by(target)];

    let mapped = finish::Mapped::new(&problem, transforms, context)?;
    let verdict = mapped.judge(context)?;
    let is_refused = |verdict: &Verdict| verdict.rating == Rating::Failed && !options.keep_failed;
    if is_refused(&verdict) && options.encoder.is_none() {
        return Err(Error::failed(verdict));
    }
    let AlignOptions { seed, structure_only, fix_target, .. } = *options;
    let report = Report {
        method: options.method.name().to_owned(),
        steps: options.steps.clone(),
        seed,
        self_learning: options.self_learning && options.method.induces(),
        structure_only,
        fix_target,
        seed_pairs: problem.seeds.len() + held_out.len(),
        start,
        curve,
        text: None,
        verdict,
        entries: None,
    };
    let alignment = mapped.into_alignment(report, &held_out, context)?;
    let Some(encoder) = &options.encoder else { return Ok(alignment) };
    let mut alignment = alignment.with_encoder(encoder, context)?;
    if is_refused(alignment.verdict()) {
        return Err(Error::failed(alignment.verdict().clone()));
    }
    let is_used = |found: &Evidence| found.name == Evidence::ENCODER && found.rating != Rating::Failed;
    if !held_out.is_empty() && alignment.verdict().evidence.iter().any(is_used) {
        alignment.recalibrate(&pairs::entries(&held_out), context)?;
        alignment.state_expectation(context)?;
    }
    Ok(alignment)
}

/// The default method from pairs of rows that are trusted already, with no verdict and no ranker. Returns each
/// side's transform, and the spaces under them.
pub(crate) fn map_from_seeds(
    spaces: [&Space; 2],
    seeds: Vec<Pair>,
    context: &Context,
) -> Result<([Transform; 2], [Space<'static>; 2])> {
    let problem = Problem { spaces, options: &AlignOptions::default(), seeds, opening: None };
    let transforms = auto::learn(&problem, context)?.into_transforms(&problem, context)?;
    let mapped = both(|side| problem.transformed(side, &transforms[side], context))?;
    Ok((transforms, mapped))
}

fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    match problem.options.method {
        Method::Auto => auto::learn(problem, context),
        Method::VecMap => vecmap::learn(problem, context),
        Method::Iterative => iterative::learn(problem, context),
        Method::InstaMap => instamap::learn(problem, context),
        Method::ClassyMap => classymap::learn(problem, context),
        Method::Muse => muse::learn(problem, context),
        Method::Rcsls => rcsls::learn(problem, context),
        Method::Procrustes => {
            let working = problem.working(&Step::UNIT_CENTER_UNIT, 0, context)?;
            let rotation = mapping::procrustes(working.all(), &working.seeds, context)?;
            Ok(problem.learned(working, mapping::source_only(rotation), Vec::new()))
        }
    }
}

impl Learned {
    fn into_transforms(self, problem: &Problem, context: &Context) -> Result<[Transform; 2]> {
        let Self { normalizations: [source, target], maps, .. } = self;
        if !problem.options.fix_target {
            return Ok([
                source.then(Operation::linear(maps[0].as_ref())?),
                target.then(Operation::linear(maps[1].as_ref())?),
            ]);
        }
        // Moving both maps to the source keeps every dot product. The result then gets the centre
        // that normalisation took from the target, at the distance that target words keep from it.
        let pivot = problem.spaces[1].vectors();
        let fixed = Transform::identity(pivot.dimension());
        let centre = fixed.clone().then(Operation::Unit).column_means(pivot, context, |value| value)?;
        let radius = (1.0 - crate::algebra::dot(&centre, &centre)).max(f32::EPSILON).sqrt();
        let source = source
            .then(Operation::linear(chain(&[maps[0].as_ref(), maps[1].transpose()]).as_ref())?)
            .then(Operation::Unit)
            .then(Operation::Scale(vec![radius; centre.len()].into()))
            .then(Operation::Shift(centre.into()));
        Ok([source, fixed])
    }
}
