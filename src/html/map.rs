//! The most frequent words of both languages on one plane.

use serde_json::{Value, json};

use super::{tsne, word};
use crate::similarity::{self, Codes, Operand, Precision};
use crate::{Context, Matrix, Result, Space};

/// They are chosen by frequency alone, so that a poor alignment looks poor.
const WORDS_PER_LANGUAGE: usize = 1000;
/// The nearest points of each language that a word's neighbourhood shows.
const NEIGHBORS: usize = 6;
/// Coordinates are whole numbers up to this.
const EXTENT: f32 = 10_000.0;

/// Source points come first. `near` has the neighbours of the `listed` first source words, whether they
/// are on the map or not, and then those of the target points.
pub(super) fn draw(spaces: [&Space; 2], listed: usize, seed: u64, context: &Context) -> Result<Value> {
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

    let mut near = Vec::new();
    for queries in [sides[0].top(listed), shown[1]] {
        let search = |points| similarity::nearest(queries, points, NEIGHBORS, Precision::Exact, context);
        for (sources, targets) in search(shown[0])?.iter().zip(search(shown[1])?.iter()) {
            let targets = targets.iter().map(|found| found.row + split as u32);
            near.push(sources.iter().map(|found| found.row).chain(targets).collect::<Vec<_>>());
        }
    }
    let targets: Vec<String> = (0..shown[1].rows()).map(|row| word(spaces[1], row)).collect();
    Ok(
        json!({ "extent": EXTENT, "split": split, "targets": targets, "x": points[0], "y": points[1], "near": near }),
    )
}
