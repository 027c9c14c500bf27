//! Several methods, pipelines and seeds, scored side by side.

mod bench;
mod journal;
mod plan;
mod results;

use std::path::Path;

use bench::Bench;
use journal::Journal;
pub use plan::{Plan, Task};
pub use results::{Comparison, Grid, Row, Run};

use crate::error::ensure;
use crate::{Context, Files, Result};

/// The study's grid of similarity orders, for each language.
const ALPHAS: [f64; 7] = [-0.5, -0.25, -0.15, 0.0, 0.15, 0.25, 0.5];

/// Runs a plan. Each finished run is kept in the file `journal`, if one is named, and runs that it
/// already holds for the same data and settings, from the same build, are not done again.
pub fn compare(plan: &Plan, journal: Option<&Path>, context: &Context) -> Result<Comparison> {
    ensure!(!plan.tasks.is_empty(), "there is nothing to compare on; add a [[pair]]");
    ensure!(plan.seeds > 0, "a comparison needs at least one seed");
    Files::new().compares(plan, journal).check()?;
    let mut journal = Journal::open(journal, context)?;
    // Every file is read and every system checked before the first long run.
    let mut spaces = Vec::new();
    let mut benches = Vec::new();
    for task in &plan.tasks {
        benches.push(Bench::new(plan, task, &mut spaces, context)?);
    }
    let mut comparison = Comparison::default();
    for mut bench in benches {
        bench.run_all(&mut journal, &mut comparison, context)?;
    }
    Ok(comparison)
}
