//! The most frequent words of both languages on one plane.

use serde_json::{Value, json};

use super::tsne;
use crate::similarity::{self, Codes, Operand, Precision};
use crate::{Context, Match, Matrix, Result, Space};

/// They are chosen by frequency alone, so that a poor alignment looks poor.
const WORDS_PER_LANGUAGE: usize = 1000;
/// The nearest points of each language that a word's neighbourhood shows.
const NEIGHBORS: usize = 3;
/// Coordinates are whole numbers up to this.
const EXTENT: f32 = 10_000.0;

/// Source points come first. `near` has the neighbours of each language's `listed` first words, whether they
/// are on the map or not.
pub(super) fn draw(spaces: [&Space; 2], listed: [usize; 2], seed: u64, context: &Context) -> Result<Value> {
    context.report("drawing the map", 0, 0)?;
    let sides = [spaces[0].operand(context)?.unit(), spaces[1].operand(context)?.unit()];
    let shown = sides.map(|side| side.top(WORDS_PER_LANGUAGE));
    let split = shown[0].rows();

    let vectors = Matrix::new(shown.map(|side| side.matrix().values()).concat(), spaces[0].dimension())?;
    let codes = Codes::encode(vectors.view(), context)?;
    let points = tsne::embed(Operand::new(vectors.view(), &codes).unit(), seed, context)?.map(|axis| {
        let (low, high) =
            axis.iter().fold((f32::MAX, f32::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        axis.iter().map(|at| (EXTENT * (at - low) / (high - low)) as u32).collect::<Vec<_>>()
    });

    let mut near = [Vec::new(), Vec::new()];
    for (side, near) in near.iter_mut().enumerate() {
        let queries = sides[side].top(listed[side]);
        let search = |points| similarity::nearest(queries, points, NEIGHBORS, Precision::Exact, context);
        for (sources, targets) in search(shown[0])?.iter().zip(search(shown[1])?.iter()) {
            let targets = targets.iter().map(|found| Match { row: found.row + split as u32, ..*found });
            let mut both: Vec<Match> = sources.iter().copied().chain(targets).collect();
            Match::sort(&mut both);
            near.push(both.iter().map(|found| found.row).collect::<Vec<_>>());
        }
    }
    Ok(json!({ "extent": EXTENT, "split": split, "x": points[0], "y": points[1], "near": near }))
}
