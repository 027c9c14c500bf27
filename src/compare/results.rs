//! What a comparison found, and its layouts.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ALPHAS;
use crate::evaluate::interval;
use crate::formats::append_cell;
use crate::{Method, Rating};

/// One alignment's scores, as fractions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The random seed.
    pub seed: u64,
    /// The verdict, which sees no test data.
    pub rating: Rating,
    /// What picks a winner without the test dictionary: P@1 on the validation dictionary, or else
    /// the verdict's measure of shared structure.
    pub merit: f64,
    /// The share of covered test words whose first translation is right.
    pub p_at_1: f64,
    /// The share with a right translation among the first five.
    pub p_at_5: f64,
    /// The share with a right translation among the first ten.
    pub p_at_10: f64,
    /// The share of test words that are covered.
    pub coverage: f64,
    /// Their number.
    pub covered: usize,
    /// The time that aligning took. Work that runs share counts for the first of them.
    pub seconds: f64,
}

/// One system's runs on one task. Failed runs count in every mean.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The task's name.
    pub pair: String,
    /// The method.
    pub method: Method,
    /// The pipeline, as it was given.
    pub pipeline: String,
    /// The alphas that a bare `order` step had.
    pub alphas: Option<[f64; 2]>,
    /// The mean P@1.
    pub p_at_1: f64,
    /// Its 95% confidence interval over the choice of test words.
    pub p_at_1_interval: [f64; 2],
    /// The runs whose verdict is `failed`.
    pub failed: usize,
    /// A run per seed.
    pub runs: Vec<Run>,
}

/// VecMap after every pair of alphas, on one task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grid {
    /// The task's name.
    pub pair: String,
    /// The alphas of the run with the highest merit.
    pub winner: [f64; 2],
    /// Each pair of alphas with its run; the target's alpha changes fastest.
    pub cells: Vec<([f64; 2], Run)>,
}

/// The results of [`compare`](super::compare). It prints as a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// A row per task and system.
    pub rows: Vec<Row>,
    /// A grid for each task that needed one.
    pub grids: Vec<Grid>,
}

const COLUMNS: [&str; 14] = [
    "pair", "method", "pipeline", "alphas", "P@1", "low", "high", "worst", "best", "P@10", "coverage",
    "runs", "failed", "seconds",
];
/// The first columns hold text, and the rest numbers.
const TEXT_COLUMNS: usize = 4;

fn mean(runs: &[Run], value: impl Fn(&Run) -> f64) -> f64 {
    runs.iter().map(value).sum::<f64>() / runs.len() as f64
}

impl Row {
    pub(super) fn new(
        pair: String,
        method: Method,
        pipeline: &str,
        alphas: Option<[f64; 2]>,
        runs: Vec<Run>,
    ) -> Self {
        let p_at_1 = mean(&runs, |run| run.p_at_1);
        let p_at_1_interval = interval(p_at_1, runs[0].covered);
        let failed = runs.iter().filter(|run| run.rating == Rating::Failed).count();
        Self { pair, method, pipeline: pipeline.to_owned(), alphas, p_at_1, p_at_1_interval, failed, runs }
    }

    fn cells(&self) -> Vec<String> {
        let alphas = self.alphas.map(|[source, target]| format!("{source} / {target}")).unwrap_or_default();
        let accuracies = || self.runs.iter().map(|run| run.p_at_1);
        let shares = [
            self.p_at_1,
            self.p_at_1_interval[0],
            self.p_at_1_interval[1],
            accuracies().fold(1.0, f64::min),
            accuracies().fold(0.0, f64::max),
            mean(&self.runs, |run| run.p_at_10),
            mean(&self.runs, |run| run.coverage),
        ];
        let mut cells = vec![self.pair.clone(), self.method.to_string(), self.pipeline.clone(), alphas];
        cells.extend(shares.map(|share| format!("{:.1}", 100.0 * share)));
        cells.extend([self.runs.len(), self.failed].map(|count| count.to_string()));
        cells.push(format!("{:.1}", mean(&self.runs, |run| run.seconds)));
        cells
    }
}

impl Comparison {
    fn lines(&self) -> Vec<Vec<String>> {
        std::iter::once(COLUMNS.map(String::from).to_vec()).chain(self.rows.iter().map(Row::cells)).collect()
    }

    /// The rows as CSV, in which no text is taken for a formula.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for line in self.lines() {
            for (column, cell) in line.iter().enumerate() {
                append_cell(cell.as_bytes(), column < TEXT_COLUMNS, &mut out);
                out.push(if column + 1 < COLUMNS.len() { b',' } else { b'\n' });
            }
        }
        out
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.lines();
        let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..COLUMNS.len()).map(widest).collect();
        for line in &lines {
            let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
                if column < TEXT_COLUMNS { format!("{cell:width$}") } else { format!("{cell:>width$}") }
            };
            writeln!(
                out,
                "{}",
                line.iter().zip(&widths).enumerate().map(pad).collect::<Vec<_>>().join("  ")
            )?;
        }
        self.grids.iter().try_for_each(|grid| write!(out, "\n{grid}"))
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}: P@1 by the source's alpha (down) and the target's (across)", self.pair)?;
        writeln!(out, "{:6}{}", "", ALPHAS.map(|alpha| format!("{alpha:>7} ")).concat())?;
        for cells in self.cells.chunks(ALPHAS.len()) {
            write!(out, "{:>6}", cells[0].0[0])?;
            for (alphas, run) in cells {
                let failure = if run.rating == Rating::Failed { '!' } else { ' ' };
                write!(
                    out,
                    "{:7.1}{}",
                    100.0 * run.p_at_1,
                    if *alphas == self.winner { '*' } else { failure }
                )?;
            }
            writeln!(out)?;
        }
        writeln!(out, "* chosen without the test dictionary   ! the verdict is `failed`")
    }
}
