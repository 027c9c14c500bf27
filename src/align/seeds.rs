//! The pairs that the user asked to start from.

use std::collections::HashMap;

use super::pairs::{self, Pair};
use super::{AlignOptions, Method};
use crate::error::ensure;
use crate::{Context, Result, Space};

/// The pairs whose words have vectors, each weighed by its score. Rejected pairs are left out.
pub(super) fn locate(spaces: [&Space; 2], options: &AlignOptions, context: &Context) -> Result<Vec<Pair>> {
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
    let mut pairs = Vec::new();
    for (rows, entry) in found.iter().zip(&dictionary.entries) {
        let (source, target, weight) = (&entry.source, &entry.target, entry.score);
        ensure!(
            (0.0..=1.0).contains(&weight),
            "the score of \"{source}\", \"{target}\" must lie between 0 and 1"
        );
        pairs.extend(
            rows[0].zip(rows[1]).map(|(source, target)| Pair { weight, ..Pair::new(source, target) }),
        );
    }
    dictionary.note_unlocated(&found, "they are kept, but teach nothing", context);
    let last: HashMap<[u32; 2], f32> = pairs.iter().map(|pair| (pair.rows, pair.weight)).collect();
    pairs.iter_mut().for_each(|pair| pair.weight = last[&pair.rows]);
    pairs.retain(|pair| pair.weight > 0.0);
    ensure!(
        !pairs.is_empty() || (options.self_learning && !options.method.is_supervised()),
        "the dictionary has only rejected pairs (scored 0), which leaves nothing to learn from"
    );
    Ok(pairs)
}

/// Splits off the words on which confidence is calibrated, if the dictionary can spare them. The published
/// methods learn from every pair.
pub(super) fn spare(seeds: Vec<Pair>, options: &AlignOptions) -> (Vec<Pair>, Vec<Pair>) {
    const LEAST_WORDS: usize = 500;
    const MOST_SPARED: usize = 300;
    let sorted = pairs::sorted_by(&seeds, 0);
    let words: Vec<&[Pair]> = pairs::by_word(&sorted, 0).collect();
    if options.method != Method::Auto || options.dictionary.is_none() || words.len() < LEAST_WORDS {
        return (seeds, Vec::new());
    }
    // The rarer half is more like the words that the model will be asked about, and teaches less.
    let (half, mut kept, mut held_out) = (words.len() / 2, Vec::new(), Vec::new());
    let step = half.div_ceil(MOST_SPARED).max(5);
    for (place, word) in words.into_iter().enumerate() {
        let is_spared = place >= half && place % step == 0 && word.iter().all(|pair| pair.weight == 1.0);
        if is_spared { &mut held_out } else { &mut kept }.extend_from_slice(word);
    }
    (kept, held_out)
}
