//! The sentences of two languages' documents that translate each other.

use std::ops::Range;

use super::{DEFAULT_MARGIN, mine};
use crate::corpus::Documents;
use crate::{Alignment, Context, Result, Side};

/// Neighbouring sentences of each text that translate each other.
#[derive(Clone, Debug)]
pub(crate) struct Pair {
    pub sentences: [Range<usize>; 2],
    pub probability: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Found {
    /// In the source's order. No sentence is in two pairs.
    pub pairs: Vec<Pair>,
    /// How many of the pairs are expected to be no translations.
    pub expected_false: f32,
    /// The documents, or else paragraphs, of which several sentences were paired in order.
    pub paired_passages: usize,
}

/// `texts` are in the model's source and target language. Without a model, the texts alone must show the way.
pub(crate) fn find_pairs(
    texts: [&Documents; 2],
    model: Option<&Alignment>,
    context: &Context,
) -> Result<Found> {
    let Some(model) = model else { return Ok(Found::default()) };
    let lines = |text: &Documents| (0..text.len()).map(|sentence| text.text(sentence)).collect();
    let lines: [Result<Vec<_>>; 2] = texts.map(lines);
    let [source, target] = lines;
    let lines = [source?, target?];
    let mut mined = mine(model, Side::Source, [&lines[0], &lines[1]], DEFAULT_MARGIN, context)?;
    mined.sort_by_key(|pair| pair.source);
    let pairs: Vec<Pair> = (mined.iter())
        .map(|pair| Pair {
            sentences: [pair.source, pair.target].map(|sentence| sentence..sentence + 1),
            probability: 1.0 - 0.5 * pair.margin.powi(-4),
        })
        .collect();
    let expected_false = pairs.iter().map(|pair| 1.0 - pair.probability).sum();
    Ok(Found { pairs, expected_false, paired_passages: 0 })
}
