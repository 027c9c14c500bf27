//! Vectors for the words of a parallel text, in one coordinate system, by random projection.
//!
//! A word's vector adds up its own spelling, the spellings of the words that it is linked to, and the
//! sentence pairs that hold it. So a word lies near its translations, their other forms, and its synonyms.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tally::{Tally, Words};
use crate::algebra::{add_scaled, normalize};
use crate::text::spelling::Spelling;
use crate::{Context, Matrix, Result, Space, Vocabulary};

pub(super) const DIMENSION: usize = 256;
/// The letters in a piece of a spelling.
const PIECE: usize = 4;
/// Against the word's spelling: the weight of its sentences, and that of a partner that has a given vector.
const COMPANY: f32 = 0.8;
const GIVEN: f32 = 2.0;

/// Adds a vector of random signs that depends on `key` alone.
pub(super) fn add_random(sum: &mut [f32], weight: f32, key: &[u8]) {
    for (values, seed) in sum.chunks_mut(64).zip(0..) {
        let signs = xxh3_64_with_seed(key, seed);
        for (value, bit) in values.iter_mut().zip(0..) {
            *value += f32::from_bits(weight.to_bits() ^ ((signs >> bit) as u32) << 31);
        }
    }
}

/// Unit vectors that are alike for words that are spelt alike, in whatever script.
fn spellings(words: &Words, dimension: usize, context: &Context) -> Result<Matrix> {
    Matrix::from_fn(words.numbers.len(), dimension, context, |place, vector| {
        let word = words.spelled(place);
        let letters = [b"<", &Spelling::of(word).roman[..], b">"].concat();
        letters.windows(PIECE).for_each(|piece| add_random(vector, 1.0, piece));
        add_random(vector, (letters.len() as f32 / PIECE as f32).sqrt(), &[word, b" "].concat());
        normalize(vector);
    })
}

/// The two spaces. With `given`, they are its spaces followed by the words that those lack, of the `wanted` ones if any are named.
pub(super) fn build(
    tally: &Tally,
    given: Option<&[Space; 2]>,
    wanted: &[Option<foldhash::HashSet<&[u8]>>; 2],
    languages: [Option<&str>; 2],
    context: &Context,
) -> Result<[Space<'static>; 2]> {
    context.report("placing words", 0, 0)?;
    let given = |side: usize| given.map(|spaces| &spaces[side]);
    let dimension = given(0).map_or(DIMENSION, Space::dimension);
    let spellings =
        [spellings(&tally.words[0], dimension, context)?, spellings(&tally.words[1], dimension, context)?];
    let given_row = |side: usize, place: usize| given(side)?.words().find(tally.words[side].spelled(place));
    let space = |side: usize| -> Result<Space<'static>> {
        let (words, partners) = (&tally.words[side], tally.partners(side));
        let is_new = |&place: &usize| {
            given_row(side, place).is_none()
                && wanted[side].as_ref().is_none_or(|wanted| wanted.contains(words.spelled(place)))
        };
        let new: Vec<usize> = (0..words.numbers.len()).filter(is_new).collect();
        let first = given(side).map_or(0, Space::len);
        let vectors = Matrix::from_fn(first + new.len(), dimension, context, |row, vector| {
            if let Some(space) = given(side).filter(|_| row < first) {
                return vector.copy_from_slice(space.vectors().row(row));
            }
            let place = new[row - first];
            if given(side).is_none() {
                vector.copy_from_slice(words.company.row(place));
                normalize(vector);
                vector.iter_mut().for_each(|value| *value *= COMPANY);
            }
            add_scaled(vector, 1.0, spellings[side].row(place));
            let total = partners[place].iter().map(|partner| partner.agreed).sum::<f32>() + 0.3;
            for partner in &partners[place] {
                let (place, share) = (partner.row as usize, partner.agreed / total);
                match given(1 - side).zip(given_row(1 - side, place)) {
                    Some((space, row)) => {
                        let known = space.vectors().row(row);
                        add_scaled(
                            vector,
                            GIVEN * share * crate::algebra::reciprocal(crate::algebra::norm(known)),
                            known,
                        );
                    }
                    None => add_scaled(vector, share, spellings[1 - side].row(place)),
                }
            }
            normalize(vector);
        })?;
        let known = given(side).into_iter().flat_map(|space| space.words().iter().map(|word| &**word));
        let vocabulary = Vocabulary::new(known.chain(new.iter().map(|&place| words.spelled(place))))?;
        // Counts in the linked text say nothing of the order of given words.
        let counts = given(side).map_or(Some(&[][..]), Space::counts).map(|counts| {
            let count = |&place: &usize| words.terms.list[words.numbers[place]].count as u64;
            counts.iter().copied().chain(new.iter().map(count)).collect()
        });
        let space = counts
            .into_iter()
            .fold(Space::new(vocabulary, vectors)?, |space, counts| space.with_training(counts, None));
        let language = languages[side].or(given(side).and_then(Space::language));
        Ok(language.into_iter().fold(space, |space, tag| space.with_language(tag)))
    };
    Ok([space(0)?, space(1)?])
}
