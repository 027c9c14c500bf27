//! The pairs that the user asked to start from.

use std::collections::HashMap;

use super::pairs::{self, Pair};
use super::{AlignOptions, Method};
use crate::error::ensure;
use crate::{Context, Entry, Lexicon, Result, Space, Vocabulary};

/// The pairs whose words have vectors, each weighed by the last score that it was given. Rejected pairs are left out.
pub(crate) fn of(dictionary: &Lexicon, words: [&Vocabulary; 2]) -> Vec<Pair> {
    let pair = |entry: &Entry| {
        Some(Pair { weight: entry.score, ..Pair::new(entry.row(0, words[0])?, entry.row(1, words[1])?) })
    };
    let mut pairs: Vec<Pair> = dictionary.entries.iter().filter_map(pair).collect();
    let last: HashMap<[u32; 2], f32> = pairs.iter().map(|pair| (pair.rows, pair.weight)).collect();
    pairs.iter_mut().for_each(|pair| pair.weight = last[&pair.rows]);
    pairs.retain(|pair| pair.weight > 0.0);
    pairs
}

/// The pairs that the options ask for. Fails if they cannot be what the user meant.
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
    for Entry { source, target, score, .. } in &dictionary.entries {
        ensure!(
            (0.0..=1.0).contains(score),
            "the score of \"{source}\", \"{target}\" must lie between 0 and 1"
        );
    }
    dictionary.note_unlocated(&found, "they are kept, but teach nothing", context);
    let pairs = of(dictionary, spaces.map(Space::words));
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
    if options.method != Method::Auto || options.dictionary.is_none() {
        return (seeds, Vec::new());
    }
    let sorted = pairs::sorted_by(&seeds, 0);
    let words: Vec<&[Pair]> = pairs::by_word(&sorted, 0).collect();
    if words.len() < LEAST_WORDS {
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
