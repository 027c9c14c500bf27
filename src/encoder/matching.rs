//! Which words an encoder takes for translations, and whether it is to be believed.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{Encoder, hash};
use crate::algebra::{add_scaled, correlation, normalize};
use crate::runtime::lock;
use crate::similarity::{Match, Precision, Searchable, nearest_both};
use crate::text::spelling::{Spelling, is_alphabetic};
use crate::{Context, Result, Vocabulary};

/// More words than this have one vector only if the encoder cannot read them.
const MOST_TWINS: usize = 8;
/// Places in a search beyond those asked for, which copies of the word may take.
const SPARE: usize = 2;

/// For each word of both sides, the nearest words of the other, scored by cosine. A word without a vector has none.
pub(crate) type Nearest = [Vec<Vec<Match>>; 2];

/// Whether two words are spelt so differently that their letters alone would not bring them together.
pub(crate) fn are_unlike([a, b]: [&[u8]; 2]) -> bool {
    const ALIKE: f32 = 0.6;
    a != b && Spelling::of(a).comparator().letters(&Spelling::of(b)) < ALIKE
}

/// The mean cosine of a word's nearest, and how far its list typically reaches below that. They make the cosines of
/// different encoders comparable.
pub(crate) fn typical_ends(nearest: &Nearest) -> [f32; 2] {
    let ends = nearest.iter().flatten().filter_map(|list| Some([list.first()?.score, list.last()?.score]));
    let mean =
        |end: usize| ends.clone().map(|ends| ends[end]).sum::<f32>() / ends.clone().count().max(1) as f32;
    [mean(0), (mean(0) - mean(1)).max(1e-3)]
}

impl Encoder {
    /// One language's vectors, less their mean, which mostly tells the language. What is no word gets zeros.
    fn centred(&self, side: usize, words: &[&[u8]], context: &Context) -> Result<Searchable> {
        let is_word = |word: &[u8]| word.chars().any(char::is_alphabetic);
        let words: Vec<&[u8]> = words.iter().map(|&word| if is_word(word) { word } else { b"" }).collect();
        let mut vectors = self.vectors(side, &words, context)?;
        let hashes: Vec<u64> = vectors.view().iter().map(hash).collect();
        let mut twins = HashMap::<u64, usize>::default();
        hashes.iter().for_each(|&hash| *twins.entry(hash).or_default() += 1);
        let mut known = Vec::new();
        for (vector, hash) in vectors.iter_mut().zip(&hashes) {
            if twins[hash] > MOST_TWINS || is_blank(vector) { vector.fill(0.0) } else { known.push(vector) }
        }
        let mut mean = vec![0.0; self.dimension];
        // Of a few words, the mean would take away their meaning too.
        known.iter().for_each(|vector| add_scaled(&mut mean, (known.len() as f32 + 10.0).recip(), vector));
        for vector in known {
            add_scaled(vector, -1.0, &mean);
            normalize(vector);
        }
        Searchable::new(vectors, context)
    }

    /// Up to `k` words for each. Copies of a word are left out, since any encoder gives them its vector.
    pub(super) fn search(
        &self,
        words: [&[&[u8]]; 2],
        k: usize,
        stage: &'static str,
        context: &Context,
    ) -> Result<Nearest> {
        let sides = [self.centred(0, words[0], context)?, self.centred(1, words[1], context)?];
        context.report(stage, 0, 0)?;
        let sides = sides.each_ref().map(Searchable::operand);
        let found = nearest_both(sides, k + SPARE, Precision::Estimated, context)?;
        // A word without a vector has no text either.
        let texts = [0, 1].map(|side| {
            let text =
                |(word, vector): (&&[u8], _)| (!is_blank(vector)).then(|| word.to_str_lossy().to_lowercase());
            words[side].iter().zip(sides[side].matrix().iter()).map(text).collect::<Vec<_>>()
        });
        Ok([0, 1].map(|side| {
            let list = |(own, matches): (&Option<String>, &[Match])| {
                let is_offered = |found: &&Match| {
                    let other = &texts[1 - side][found.row as usize];
                    own.is_some() && other.is_some() && own != other
                };
                matches.iter().filter(is_offered).take(k).copied().collect()
            };
            texts[side].iter().zip(found[side].iter()).map(list).collect()
        }))
    }

    /// [`search`](Self::search) for whole vocabularies. The last answer is kept, since the models that `learn`
    /// makes one after another have the same words.
    pub(crate) fn nearest(&self, words: [&[&[u8]]; 2], k: usize, context: &Context) -> Result<Arc<Nearest>> {
        let mut hasher = Xxh3::new();
        (words, k).hash(&mut hasher);
        let question = hasher.finish();
        let kept = lock(&self.last_search).take().filter(|(asked, _)| *asked == question);
        let nearest = match kept {
            Some((_, nearest)) => nearest,
            None => Arc::new(self.search(words, k, "comparing the encoder's vectors", context)?),
        };
        *lock(&self.last_search) = Some((question, nearest.clone()));
        Ok(nearest)
    }

    /// The frequent words that choose each other, as rows, if they bear the marks of translations: they are
    /// many, and about as common in one language as in the other. An encoder knows nothing of the latter.
    pub(crate) fn own_pairs(&self, words: [&Vocabulary; 2], context: &Context) -> Result<Vec<[usize; 2]>> {
        const WORDS: usize = 3_000;
        const FEWEST: usize = 50;
        const LEAST_SHARE: f32 = 0.08;
        const LEAST_CORRELATION: f32 = 0.25;
        let words =
            words.map(|words| words.iter().take(WORDS).map(|word| word.as_bytes()).collect::<Vec<_>>());
        let [forth, back] = self.search([&words[0], &words[1]], 1, "trying the encoder", context)?;
        let chosen =
            forth.iter().enumerate().filter_map(|(row, found)| Some([row, found.first()?.row as usize]));
        let pairs: Vec<[usize; 2]> = chosen
            .filter(|&[source, target]| back[target].iter().any(|found| found.row as usize == source))
            .filter(|&[source, target]| {
                is_alphabetic(words[0][source]) && are_unlike([words[0][source], words[1][target]])
            })
            .collect();
        let enough = (LEAST_SHARE * words[0].len().min(words[1].len()) as f32) as usize;
        let roots = pairs.iter().map(|pair| pair.map(|row| (row as f32).sqrt()).into());
        let is_credible = pairs.len() >= enough.max(FEWEST) && correlation(roots) >= LEAST_CORRELATION;
        Ok(if is_credible { pairs } else { Vec::new() })
    }
}

fn is_blank(vector: &[f32]) -> bool {
    vector.iter().all(|&value| value == 0.0)
}
