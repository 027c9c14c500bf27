//! Clustering rows into lists, and measuring how far a query must go among them.

use std::collections::HashSet;

use super::lists::Lists;
use super::walk::{FIRST_LISTS, promise, toll};
use super::{Index, MARGINS, NEIGHBORS};
use crate::similarity::kernels::{Panels, Solo};
use crate::similarity::{Match, Operand, Precision, Searchable, cluster, nearest};
use crate::{Context, Result};

/// Lists per square root of the rows, which balances comparing the means against sweeping the lists.
const LISTS_PER_ROOT: f32 = 4.5;
/// The rows per list that its centre is fitted to: for a space, and for an index that is one step of a longer job.
const SAMPLES: usize = 56;
const QUICK_SAMPLES: usize = 20;
const ROUNDS: usize = 4;
/// The fewest rows that an average list is the nearest of, since a block costs the same however few it holds.
const SHORTEST_LIST: usize = 32;
/// The queries of each kind that recall is measured on.
const TRIALS: usize = 600;
/// At most one row in this many is a trial.
const GAP: usize = 8;
/// However far ahead most of the best rows are, the last of them lie at the floor.
const MOST_LEAD: f32 = 1.45;

/// Up to [`TRIALS`] rows, spread evenly over the first `rows`.
fn spread(rows: usize) -> Vec<usize> {
    (0..rows).step_by(rows.div_ceil(TRIALS).max(GAP)).collect()
}

/// Queries to measure recall on.
struct Trials {
    queries: Searchable,
    /// For each query, what an exact search finds.
    answers: Vec<Vec<Match>>,
}

impl Trials {
    /// Queries that are `picked` from `pool`. If that is `rows` itself, a query is not its own answer.
    fn new(
        [pool, rows]: [Operand; 2],
        picked: &[usize],
        k: usize,
        own: bool,
        context: &Context,
    ) -> Result<Self> {
        // A zero vector is as near to every list, and would seem to need them all.
        let picked: Vec<usize> = picked.iter().copied().filter(|&row| pool.scale(row).norm > 0.0).collect();
        let queries = Searchable::new(pool.matrix.gather(picked.iter().copied())?, context)?;
        let found = nearest(queries.operand().unit(), rows, k + 1, Precision::Exact, context)?;
        let answers = found.iter().zip(picked).map(|(matches, query)| {
            matches.iter().copied().filter(|found| !own || found.row as usize != query).take(k).collect()
        });
        Ok(Self { queries, answers: answers.collect() })
    }

    /// For each answer, the margin at which its query would visit one of its lists, and its lead over the last
    /// answer in standard errors. Each comes sorted, the greatest first.
    fn measure(&self, lists: &Lists, lists_of: &[[u32; 2]], context: &Context) -> Result<[Vec<f32>; 2]> {
        let all: Vec<u32> = (0..lists.len() as u32).collect();
        let measured = context.map(self.answers.len(), |number| {
            let (query, answers) =
                (self.queries.operand().unit().slice(number..number + 1), &self.answers[number]);
            let panel = Panels::pack([query.codes(0)].into_iter(), query.stride(), 1);
            let (mut products, mut promises) = (Vec::new(), vec![0.0; lists.len()]);
            Solo::best().dots(&panel.get(0), &lists.means.bytes, &all, &mut products);
            promise(lists, &products, query.scale(0).step, &mut promises);
            let measure = |found: &Match| {
                let [first, second] = lists_of[found.row as usize].map(|list| list as usize);
                let (own, floor) = (promises[first].max(promises[second]), answers[answers.len() - 1].score);
                let margin = match promises.iter().filter(|&&other| other > own).count() {
                    ..FIRST_LISTS => f32::MIN,
                    place => floor - own + toll(place),
                };
                [margin, (found.score - floor) / lists.standard_error(first)]
            };
            answers.iter().map(measure).collect::<Vec<_>>()
        })?;
        Ok([0, 1].map(|part| {
            let mut values: Vec<f32> = measured.iter().flatten().map(|pair| pair[part]).collect();
            values.sort_unstable_by(|a, b| b.total_cmp(a));
            values
        }))
    }
}

impl Index {
    /// Indexes `rows` by cosine, for queries like themselves.
    pub fn new(rows: Operand, context: &Context) -> Result<Self> {
        context.report("indexing", 0, 3)?;
        // Frequent words are asked about most, and need not be as easy as the others.
        let picks = [spread(rows.rows()), spread(rows.rows() / 20)];
        let trials =
            picks.iter().map(|picked| Trials::new([rows.unit(); 2], picked, NEIGHBORS, true, context));
        let trials = trials.collect::<Result<Vec<_>>>()?;
        Self::build(rows.unit(), &trials, &picks.into_iter().flatten().collect(), SAMPLES, context)
    }

    /// Indexes `rows` by cosine less their penalties, for `queries` that want `k` each.
    pub fn for_queries([queries, rows]: [Operand; 2], k: usize, context: &Context) -> Result<Self> {
        context.report("indexing", 0, 3)?;
        let trials = Trials::new([queries, rows.unit()], &spread(queries.rows()), k, false, context)?;
        Self::build(rows.unit(), &[trials], &HashSet::new(), QUICK_SAMPLES, context)
    }

    /// The centres are not fitted to `tried` rows, which would make them easier than a new query.
    fn build(
        rows: Operand,
        trials: &[Trials],
        tried: &HashSet<usize>,
        samples: usize,
        context: &Context,
    ) -> Result<Self> {
        context.report("indexing", 1, 3)?;
        let wanted = (LISTS_PER_ROOT * (rows.rows() as f32).sqrt()) as usize;
        let wanted = wanted.min(rows.rows().div_ceil(SHORTEST_LIST));
        let free: Vec<usize> = (0..rows.rows()).filter(|row| *row == 0 || !tried.contains(row)).collect();
        let count = free.len().min(wanted * samples);
        let sample = rows.matrix.gather((0..count).map(|at| free[at * free.len() / count]))?;
        let centres = cluster(
            Searchable::new(sample, context)?.operand().unit(),
            count.div_ceil(wanted),
            ROUNDS,
            context,
        )?;

        context.report("indexing", 2, 3)?;
        let mut lists_of = assign(rows, centres.operand(), context)?;
        let mut members: Vec<Vec<u32>> = Vec::new();
        let mut list_of_centre = vec![None; centres.operand().rows()];
        for (row, pair) in (0..).zip(&mut lists_of) {
            *pair = pair.map(|centre| {
                *list_of_centre[centre as usize].get_or_insert_with(|| {
                    members.push(Vec::new());
                    members.len() as u32 - 1
                })
            });
            members[pair[0] as usize].push(row);
            members[pair[1] as usize].extend((pair[1] != pair[0]).then_some(row));
        }
        let lists = Lists::new(rows, &members, context)?;
        let (mut margins, mut lead) = (vec![f32::MIN; MARGINS], MOST_LEAD);
        for trials in trials {
            // Trials that found nothing vouch for nothing.
            let [needed, leads] = trials.measure(&lists, &lists_of, context)?;
            for (at, margin) in margins.iter_mut().enumerate() {
                *margin = margin.max(needed.get(at * needed.len() / MARGINS).copied().unwrap_or(f32::MAX));
            }
            // A row has two chances, against a floor that is still rising.
            lead = lead.min(leads.get(leads.len() / 2).map_or(0.0, |median| 2.0 * median));
        }
        Ok(Self { lists, margins: margins.into(), lead })
    }
}

/// Two centres for each row, of which the first is its nearest.
///
/// The second is near the row, but off in another direction than the first, so that a query that
/// misses one is unlikely to miss both (Sun et al. 2023).
fn assign(rows: Operand, centres: Operand, context: &Context) -> Result<Vec<[u32; 2]>> {
    const CHOICES: usize = 6;
    const ROWS_PER_JOB: usize = 4_096;
    let two = |matches: &[Match]| {
        let first = &matches[0];
        // The row's squared distance from the centre's line, with the part along its first residual counted twice.
        let cost = |other: &Match| {
            let between = centres.similarity(first.row as usize, &centres, other.row as usize);
            let residual = (1.0 - first.score.powi(2)).max(f32::EPSILON);
            let along = residual - other.score * (other.score - first.score * between);
            1.0 - other.score.powi(2) + along * along / residual
        };
        let others = matches[1..].iter().map(|other| (cost(other), other.row));
        [first.row, others.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(first.row, |(_, centre)| centre)]
    };
    let parts = context.map_jobs(rows.rows().div_ceil(ROWS_PER_JOB), |job, context| {
        let rows = rows.slice(job * ROWS_PER_JOB..(job + 1) * ROWS_PER_JOB);
        Ok(nearest(rows, centres, CHOICES, Precision::Estimated, context)?
            .iter()
            .map(two)
            .collect::<Vec<_>>())
    })?;
    Ok(parts.concat())
}
