//! Whether look-alikes are paired for their meaning, or only for their letters.
//!
//! Vectors that are built from pieces of words pair look-alikes even if they know nothing else.

use std::collections::HashMap;

use super::measures::{Tally, sample};
use crate::algebra::{Eigen, Matrix, add_scaled, cross, dot, normalize};
use crate::align::coarse::{self, Coarse, project_both};
use crate::align::starts::lookalikes;
use crate::align::working::both;
use crate::rank::Traits;
use crate::similarity::{self, Precision, Ranking, Searchable};
use crate::text::spelling::Spelling;
use crate::{Context, Result};

const FEWEST_PAIRS: usize = 20;

/// A word's runs of three letters, counting its two ends as letters, as subword vectors do.
pub(super) fn pieces(word: &Spelling) -> Vec<[u8; 3]> {
    [b"<", &word.roman[..], b">"].concat().windows(3).map(|run| [run[0], run[1], run[2]]).collect()
}

/// Translates each look-alike that the alignment found again, from its similarity to those other
/// look-alikes that share no piece with it. A hit has its partner among the best 1% of the words.
/// `None` if there are too few look-alikes.
pub(super) fn placed_by_company(
    coarse: &Coarse,
    lists: &Ranking,
    traits: &[Vec<Traits>; 2],
    context: &Context,
) -> Result<Option<Tally>> {
    let words = coarse.vectors().map(|vectors| vectors.rows().min(coarse::WORDS));
    let partner = |word: usize| {
        let found = lookalikes::among(&traits[0][word].spelling, lists.of(word), &traits[1])?;
        (found < words[1]).then_some([word, found])
    };
    let is_word = |word: &usize| lookalikes::is_telling(&traits[0][*word].spelling);
    let pairs = sample(&(0..words[0]).filter(is_word).filter_map(partner).collect::<Vec<_>>());
    if pairs.len() < FEWEST_PAIRS {
        return Ok(None);
    }
    let pieces = |pair: [usize; 2]| [0, 1].map(|side| pieces(&traits[side][pair[side]].spelling)).concat();
    let mut holders = HashMap::<[u8; 3], Vec<usize>>::new();
    for (at, &pair) in pairs.iter().enumerate() {
        pieces(pair).into_iter().for_each(|piece| holders.entry(piece).or_default().push(at));
    }

    // Half whitened, since the strongest directions tell frequency even in text without meaning.
    let maps = both(|side| {
        let top = coarse.vectors()[side].top(coarse::WORDS);
        Ok(Eigen::of(cross(top, top, context)?.as_ref())?.scaled_vectors(-0.25))
    })?;
    let sides = project_both(coarse.vectors(), &maps, coarse::WORDS, context)?;
    let [source, target] = sides.each_ref().map(|side| side.operand().matrix());
    let guesses = Matrix::from_fn(pairs.len(), target.dimension(), context, |at, guess| {
        let mut related = vec![false; pairs.len()];
        pieces(pairs[at]).iter().flat_map(|piece| &holders[piece]).for_each(|&other| related[other] = true);
        for (other, _) in pairs.iter().zip(related).filter(|(_, related)| !related) {
            add_scaled(guess, dot(source.row(pairs[at][0]), source.row(other[0])), target.row(other[1]));
        }
        normalize(guess);
    })?;
    let (guesses, places) = (Searchable::new(guesses, context)?, words[1].div_ceil(100));
    let found =
        similarity::nearest(guesses.operand(), sides[1].operand(), places, Precision::Estimated, context)?;
    let placed = pairs.iter().zip(found.iter());
    Ok(Some(placed.map(|(pair, best)| best.iter().any(|found| found.row as usize == pair[1])).collect()))
}
