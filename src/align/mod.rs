//! Learning an alignment: seeds, self-learning, mappings, the named methods and the verdict.

mod auto;
mod coarse;
mod finish;
mod inducer;
mod lookalikes;
mod mapping;
mod options;
mod pairs;
mod self_learning;
mod structure;
mod vecmap;
mod verdict;
mod working;

pub use options::{AlignOptions, Method};
use pairs::Pair;

use crate::algebra::{Small, chain};
use crate::alignment::{Alignment, Rating, Report};
use crate::error::ensure;
use crate::transform::{Operation, Transform};
use crate::{Context, Error, Result, Space};

/// Fewer words than this have no structure to align.
const MIN_WORDS: usize = 3;

/// What a method is given.
struct Problem<'a> {
    spaces: [&'a Space<'a>; 2],
    options: &'a AlignOptions,
    /// The usable entries of the user's dictionary.
    seeds: Vec<Pair>,
}

impl Problem<'_> {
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
struct Learned {
    normalizations: [Transform; 2],
    maps: [Small; 2],
    start: &'static str,
    curve: Vec<f32>,
}

/// Learns to put two spaces into one coordinate system.
///
/// Rows must be in frequency order. Fails with [`Error::AlignmentFailed`] if the result is no
/// better than chance, unless [`AlignOptions::keep_failed`] is set.
pub fn align(source: &Space, target: &Space, options: &AlignOptions, context: &Context) -> Result<Alignment> {
    options.check()?;
    let spaces = [source, target];
    ensure!(
        spaces.iter().all(|space| space.len() >= MIN_WORDS),
        "a space needs at least {MIN_WORDS} words to be aligned"
    );
    let problem = Problem { spaces, options, seeds: seeds(spaces, options, context)? };
    let learned = match options.method {
        Method::Auto => auto::learn(&problem, context)?,
        Method::VecMap => vecmap::learn(&problem, context)?,
    };
    let (start, curve) = (learned.start.to_owned(), learned.curve.clone());
    let transforms = learned.into_transforms(&problem, context)?;

    let (halves, verdict) = finish::finish(&problem, transforms, context)?;
    if verdict.rating == Rating::Failed && !options.keep_failed {
        return Err(Error::AlignmentFailed(verdict.to_string()));
    }
    let method = options.method.name().to_owned();
    let AlignOptions { seed, self_learning, structure_only, fix_target, .. } = *options;
    let seed_pairs = problem.seeds.len();
    Ok(Alignment::new(
        halves,
        Report { method, seed, self_learning, structure_only, fix_target, seed_pairs, start, curve, verdict },
    ))
}

/// The pairs that the user asked to start from, as far as their words have vectors.
fn seeds(spaces: [&Space; 2], options: &AlignOptions, context: &Context) -> Result<Vec<Pair>> {
    if options.identical {
        let shared = pairs::identical(spaces.map(Space::words));
        ensure!(
            !shared.is_empty(),
            "the two vocabularies share no word; give a dictionary or start from none"
        );
        return Ok(shared);
    }
    let Some(dictionary) = &options.dictionary else { return Ok(Vec::new()) };
    let found = dictionary.locate(spaces.map(Space::words))?;
    let pairs: Vec<Pair> =
        crate::lexicon::complete(&found).map(|[source, target]| Pair::new(source, target)).collect();
    let entries = dictionary.entries.len();
    if pairs.len() < entries {
        context.note(format!(
            "{} of the dictionary's {entries} entries have a word with no vector",
            entries - pairs.len()
        ));
    }
    Ok(pairs)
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
