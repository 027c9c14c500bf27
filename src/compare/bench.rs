//! The runs on one pair of languages.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Instant;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::journal::Journal;
use super::{ALPHAS, Comparison, Grid, Plan, Row, Run, Task, plan};
use crate::align::{Shared, align_sharing};
use crate::error::ensure;
use crate::{
    Access, AlignOptions, Context, Entry, Lexicon, Method, Rating, ReadOptions, Result, Side, Space, Start,
    Step, evaluate,
};

/// A task with its data.
pub(super) struct Bench<'a> {
    plan: &'a Plan,
    task: &'a Task,
    systems: Vec<(Method, &'a str)>,
    spaces: [Space<'static>; 2],
    /// What all of its runs have in common.
    options: AlignOptions,
    test: Lexicon,
    validation: Option<Lexicon>,
    /// A hash of the data.
    fingerprint: u64,
    shared: Shared,
}

impl<'a> Bench<'a> {
    pub fn new(
        plan: &'a Plan,
        task: &'a Task,
        opened: &mut Vec<(PathBuf, Space<'static>)>,
        context: &Context,
    ) -> Result<Self> {
        let read = |path: &PathBuf| Lexicon::open_with(path, context);
        let (test, validation) = (read(&task.test)?, task.validation.as_ref().map(read).transpose()?);
        let options = AlignOptions {
            dictionary: task.dictionary.as_ref().map(read).transpose()?,
            start: if task.dictionary.is_some() { Start::Own } else { plan.start },
            effort: Some(plan.effort),
            self_learning: plan.self_learning,
            keep_failed: true,
            ..AlignOptions::default()
        };
        options.check()?;
        let mut systems = plan.systems();
        if !options.has_first_pairs() && systems.iter().any(|(method, _)| method.is_supervised()) {
            context.note(format!("{}: left out the methods that need a dictionary", task.label()));
            systems.retain(|(method, _)| !method.is_supervised());
        }
        ensure!(!systems.is_empty(), "{}: every method that was asked for needs a dictionary", task.label());

        let mut open = |path: &PathBuf| -> Result<Space<'static>> {
            if let Some((_, space)) = opened.iter().find(|(known, _)| known == path) {
                return Ok(space.clone());
            }
            let options = ReadOptions { limit: plan.limit, access: Access::Verified, ..Default::default() };
            let space = Space::open_with(path, &options, context)?;
            opened.push((path.clone(), space.clone()));
            Ok(space)
        };
        let spaces = [open(&task.source)?, open(&task.target)?];
        for (_, pipeline) in &systems {
            for (steps, space) in plan::steps(pipeline, task.alphas.unwrap_or_default())?.iter().zip(&spaces)
            {
                Step::dimension_after(steps, space.dimension())?;
            }
        }
        let validation =
            validation.map(|given| without_test_words(given, &test, &spaces[0], context)).transpose()?;
        let mut hash = Xxh3::new();
        for space in &spaces {
            hash.update(bytemuck::cast_slice(space.vectors().values()));
            space.words().iter().for_each(|word| hash.update(&[word, &b"\n"[..]].concat()));
        }
        for dictionary in [Some(&test), validation.as_ref(), options.dictionary.as_ref()] {
            dictionary.map(|given| given.locate(spaces.each_ref().map(Space::words))).transpose()?;
            hash.update(format!("{dictionary:?}").as_bytes());
        }
        let (fingerprint, shared) = (hash.digest(), Shared::default());
        Ok(Self { plan, task, systems, spaces, options, test, validation, fingerprint, shared })
    }

    /// Adds a row for each system, after the grid if one of them needs it.
    pub fn run_all(
        &mut self,
        journal: &mut Journal,
        comparison: &mut Comparison,
        context: &Context,
    ) -> Result<()> {
        let pair = self.task.label();
        let mut alphas = self.task.alphas;
        if alphas.is_none() && self.systems.iter().any(|(_, pipeline)| plan::needs_alphas(pipeline)) {
            let grid = self.grid(journal, context)?;
            alphas = Some(grid.winner);
            comparison.grids.push(grid);
        }
        for (method, pipeline) in self.systems.clone() {
            let steps = plan::steps(pipeline, alphas.unwrap_or_default())?;
            let runs =
                (0..self.plan.seeds).map(|seed| self.run(method, &steps, seed.into(), journal, context));
            let alphas = alphas.filter(|_| plan::needs_alphas(pipeline));
            comparison.rows.push(Row::new(
                pair.clone(),
                method,
                pipeline,
                alphas,
                runs.collect::<Result<_>>()?,
            ));
        }
        Ok(())
    }

    fn grid(&mut self, journal: &mut Journal, context: &Context) -> Result<Grid> {
        let (mut cells, mut best) = (Vec::new(), ((false, f64::MIN), [0.0; 2]));
        for alphas in ALPHAS.iter().flat_map(|&source| ALPHAS.map(|target| [source, target])) {
            let run =
                self.run(Method::VecMap, &alphas.map(|alpha| vec![Step::Order(alpha)]), 0, journal, context)?;
            let standing = (self.validation.is_some() || run.rating != Rating::Failed, run.merit);
            if standing > best.0 {
                best = (standing, alphas);
            }
            cells.push((alphas, run));
        }
        Ok(Grid { pair: self.task.label(), winner: best.1, cells })
    }

    fn run(
        &mut self,
        method: Method,
        steps: &[Vec<Step>; 2],
        seed: u64,
        journal: &mut Journal,
        context: &Context,
    ) -> Result<Run> {
        let Plan { effort, retrieval, self_learning, .. } = *self.plan;
        let start = self.options.start;
        // A run that makes no random choice serves every seed.
        let telling_seed = (method.is_random() && self_learning || start == Start::Auto).then_some(seed);
        let settings = (method, steps, telling_seed, start, effort, retrieval, self_learning);
        let key = xxh3_64_with_seed(format!("{settings:?}").as_bytes(), self.fingerprint);
        let run = journal.get_or_run(key, || {
            let options = AlignOptions { method, seed, steps: steps.clone(), ..self.options.clone() };
            let started = Instant::now();
            let alignment = align_sharing(self.spaces.each_ref(), &options, &mut self.shared, context)?;
            let seconds = started.elapsed().as_secs_f64();
            let (translator, verdict) =
                (alignment.translator(Side::Source).with_retrieval(retrieval), alignment.verdict());
            let merit = match &self.validation {
                Some(validation) => evaluate(&translator, validation, context)?.p_at_1,
                None => verdict.evidence.first().map_or(0.0, |structure| structure.value.into()),
            };
            let crate::Evaluation { p_at_1, p_at_5, p_at_10, coverage, covered, .. } =
                evaluate(&translator, &self.test, context)?;
            let listed =
                steps.each_ref().map(|steps| steps.iter().map(|step| format!(" {step}")).collect::<String>());
            let pipeline = if listed.concat().is_empty() { String::new() } else { listed.join(" /") };
            context.note(format!(
                "{}: {method}{pipeline}, seed {seed}: {:.1}%",
                self.task.label(),
                100.0 * p_at_1
            ));
            Ok(Run {
                seed,
                rating: verdict.rating,
                merit,
                p_at_1,
                p_at_5,
                p_at_10,
                coverage,
                covered,
                seconds,
            })
        })?;
        Ok(Run { seed, ..run })
    }
}

/// What is left of a validation dictionary once the test words are out, so that they choose nothing.
fn without_test_words(
    mut validation: Lexicon,
    test: &Lexicon,
    source: &Space,
    context: &Context,
) -> Result<Lexicon> {
    let row = |entry: &Entry| source.words().find(&entry.source);
    let tested: HashSet<usize> = test.entries.iter().filter_map(row).collect();
    let given = validation.entries.len();
    validation.entries.retain(|entry| row(entry).is_none_or(|row| !tested.contains(&row)));
    if validation.entries.len() < given {
        ensure!(
            validation.entries.iter().any(|entry| row(entry).is_some()),
            "the validation dictionary has only test words; give one with other words"
        );
        let shared = given - validation.entries.len();
        context
            .note(format!("left out {shared} entries of the validation dictionary that are for test words"));
    }
    Ok(validation)
}
