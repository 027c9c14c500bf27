//! A word aligner that learns from the text that it aligns. See `docs/sentences.md`.

mod bitext;
mod candidates;
mod counts;
mod fitted;
mod grid;
mod habits;
mod hints;
mod hmm;
mod network;
mod odds;
mod shelf;
mod stems;
mod train;

pub use bitext::MAX_SENTENCE_TOKENS;
use bitext::Word;
pub(crate) use bitext::{Bitext, Terms};
use candidates::Candidates;
pub(crate) use hints::{Prior, likeness};
use train::{Model, Text};

use crate::algebra::sigmoid;
use crate::{Context, Result};

/// Links that are less likely than this are not reported.
const LEAST_CHANCE: f32 = 0.1;
/// The error rate is lowest if a link is kept from half of the accuracy on, which is about this.
pub const LINK_CHANCE: f32 = 0.42;

/// A link that may well be right.
pub(crate) struct Likely {
    /// The positions of the source and the target word.
    pub ends: [usize; 2],
    pub chance: f32,
    /// How far both directions believe in it. It is low for an article that joins its noun's link.
    pub agreement: f32,
}

/// What the aligner makes of one sentence pair.
pub(crate) struct Linked {
    pub words: [Vec<Word>; 2],
    pub links: Vec<Likely>,
    /// The binary logarithm of how much likelier each word is with the other sentence than alone.
    pub evidence: f32,
}

impl Linked {
    /// The positions of the tokens that are linked, in order.
    pub fn tokens(&self, bitext: &Bitext) -> Vec<[usize; 2]> {
        let tokens = self.words.each_ref().map(|words| bitext::token_positions(words));
        // The comma of `man,` does not link its token.
        let stands_for_token = |side: usize, at: usize| {
            let word = self.words[side][at];
            !word.is_joined() || bitext.terms[side].list[word.number()].is_word
        };
        let likely = self.links.iter().filter(|&&Likely { ends: [i, j], chance, .. }| {
            chance > LINK_CHANCE && stands_for_token(0, i) && stands_for_token(1, j)
        });
        let mut links: Vec<_> =
            likely.map(|&Likely { ends: [i, j], .. }| [tokens[0][i], tokens[1][j]]).collect();
        links.sort_unstable();
        links.dedup();
        links
    }
}

/// Learns from the text, and then links it a block of pairs at a time. `work` sees the blocks on any thread,
/// and `take` sees its results in order.
pub(crate) fn align<T: Send>(
    bitext: &Bitext,
    priors: &[Prior],
    work: impl Fn(Vec<Linked>) -> T + Sync,
    take: impl FnMut(T) -> Result<()> + Send,
    context: &Context,
) -> Result<()> {
    let fitted::Fitted { constants, network } = &*fitted::FITTED;
    let text = Text::new(bitext, priors, constants, context)?;
    let model = Model::train(&text, context)?;
    let link = |index: usize| {
        let (mut candidates, mut block) = (Candidates::default(), Vec::new());
        model.infer_block(
            index,
            true,
            #[inline(always)]
            |words, space| {
                let mut links = Vec::new();
                candidates.for_each(
                    words,
                    &model,
                    space,
                    #[inline(always)]
                    |ends, features| {
                        let (chance, agreement) =
                            (sigmoid(network.score(features)), features[candidates::AGREEMENT]);
                        links.extend((chance > LEAST_CHANCE).then_some(Likely { ends, chance, agreement }));
                    },
                );
                let evidence = space.evidence / (words[0].len() + words[1].len()).max(1) as f32;
                block.push(Linked { words: words.map(<[_]>::to_vec), links, evidence });
            },
        )?;
        Ok(work(block))
    };
    train::for_blocks(bitext, "linking words", link, take, context)
}

/// The binary logarithm to within 0.09, the same on every processor.
#[inline(always)]
pub(crate) fn log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 * (1.0 / (1 << 23) as f32) - 127.0
}

/// What `benches/links.rs` needs to fit the aligner again. It may change in any release.
#[doc(hidden)]
pub mod fitting {
    pub use super::LINK_CHANCE;
    pub use super::bitext::Bitext;
    pub use super::candidates::{AGREEMENT, mirror, swap};
    pub use super::fitted::{Constants, Fitted};
    pub use super::network::{FEATURES, HIDDEN, Network};
    use super::*;

    /// The positions of two tokens, and the features of a link between them.
    pub type Candidate = ([usize; 2], [f32; FEATURES]);

    /// The candidate links of the first `count` pairs.
    pub fn candidates(
        bitext: &Bitext,
        known: &[(&str, &str, f32)],
        count: usize,
        constants: &Constants,
        context: &Context,
    ) -> Result<Vec<Vec<Candidate>>> {
        let prior = |&(source, target, chance): &(&str, &str, f32)| {
            Some(Prior {
                terms: [bitext.terms[0].find(source.as_bytes())?, bitext.terms[1].find(target.as_bytes())?],
                chance,
            })
        };
        let text =
            Text::new(bitext, &known.iter().filter_map(prior).collect::<Vec<_>>(), constants, context)?;
        let (model, mut all) = (Model::train(&text, context)?, Vec::new());
        for index in 0..bitext.blocks() {
            model.infer_block(index, true, |words, space| {
                let (tokens, mut list) = (words.map(bitext::token_positions), Vec::new());
                let mut visit =
                    |[i, j]: [usize; 2], features: &_| list.push(([tokens[0][i], tokens[1][j]], *features));
                Candidates::default().for_each(words, &model, space, &mut visit);
                all.push(list);
            })?;
            if all.len() >= count {
                break;
            }
        }
        all.truncate(count);
        Ok(all)
    }
}
