//! Finding the passages of each of two texts that were left in the other's language.
//!
//! The texts are each other's models: a word speaks for the other language by the logarithm of how much
//! commoner it is there. Names and the words that relatives share are as common in both, and say nothing.

use foldhash::HashMap;

use super::draft::{Draft, for_each};
use super::{Fate, Role};
use crate::{Context, Result};

/// Shares of the text below this are not told apart: rare words follow the subject, not the language.
const RARE: f32 = 5e-6;
/// The most that one word says.
const LOUDEST: f32 = 4.0;
/// What a passage must say for the other language, in all and for each of its words.
const CONVINCING: [f32; 2] = [6.0, 1.0];
/// How many times louder that must be than what it says for its own.
const MAJORITY: f32 = 4.0;
/// What a passage says for each word if it is left out of its text's counts, before it is judged.
const SUSPECT: f32 = 0.25;

#[derive(Clone, Copy, Default)]
struct Evidence {
    other: f32,
    own: f32,
    words: f32,
}

impl Evidence {
    fn add(self, more: Self) -> Self {
        Self { other: self.other + more.other, own: self.own + more.own, words: self.words + more.words }
    }

    fn is_convincing(self) -> bool {
        self.other - self.own >= CONVINCING[0].max(CONVINCING[1] * self.words)
            && self.other >= MAJORITY * self.own
    }
}

/// What each form of one text says, which is not a number for all but words.
struct Voices(Vec<f32>);

impl Voices {
    fn new(own: &Draft, twins: &[Option<usize>], counts: [&[u64]; 2], totals: [f32; 2]) -> Self {
        let rare = RARE.max(0.5 / totals[0].min(totals[1]));
        let voice = |(term, twin): (usize, &Option<usize>)| {
            // A word is no witness for the sentence that it was counted in.
            let here = counts[0][term].saturating_sub(1) as f32 / totals[0];
            let there = twin.map_or(0, |twin| counts[1][twin]) as f32 / totals[1];
            let voice = ((there + rare) / (here + rare)).ln().clamp(-LOUDEST, LOUDEST);
            if own.terms[term].role == Role::Word { voice } else { f32::NAN }
        };
        let voices: Vec<f32> = twins.iter().enumerate().map(voice).collect();
        Self(own.meanings.iter().map(|form| voices[form.term as usize]).collect())
    }

    fn hear(&self, forms: &[u32]) -> Evidence {
        // `max` passes over what is not a number.
        let heard = |voice: f32| Evidence {
            other: voice.max(0.0),
            own: (-voice).max(0.0),
            words: f32::from(!voice.is_nan()),
        };
        forms.iter().map(|&form| heard(self.0[form as usize])).fold(Evidence::default(), Evidence::add)
    }
}

/// For each term of each text, the term of the other that is spelt the same.
fn twins(drafts: &[Draft; 2]) -> [Vec<Option<usize>>; 2] {
    let terms = drafts.each_ref().map(|draft| draft.terms.iter().map(|term| &term.spelled));
    let [source, target] = terms;
    let numbers: HashMap<_, usize> = source.zip(0..).collect();
    let backward: Vec<_> = target.map(|spelled| numbers.get(spelled).copied()).collect();
    let mut forward = vec![None; drafts[0].terms.len()];
    for (term, twin) in backward.iter().enumerate() {
        twin.inspect(|&twin| forward[twin] = Some(term));
    }
    [forward, backward]
}

pub(super) fn set_aside(drafts: &mut [Draft; 2], context: &Context) -> Result<()> {
    let (twins, mut counts) = (twins(drafts), [drafts[0].counts(context)?, drafts[1].counts(context)?]);
    let voices = |counts: &[Vec<u64>; 2]| {
        let totals = [0, 1].map(|side| {
            let words =
                drafts[side].terms.iter().zip(&counts[side]).filter(|(term, _)| term.role == Role::Word);
            words.map(|(_, &count)| count).sum::<u64>().max(1) as f32
        });
        [[0, 1], [1, 0]].map(|sides| {
            Voices::new(
                &drafts[sides[0]],
                &twins[sides[0]],
                sides.map(|side| &counts[side][..]),
                sides.map(|side| totals[side]),
            )
        })
    };
    // A text that is half in the other language hardly hears it, until the suspects are out of its counts.
    let first = voices(&counts);
    for ((draft, voices), counts) in drafts.iter().zip(first).zip(&mut counts) {
        for_each(draft.read, context, |sentence| {
            let Evidence { other, own, words } = voices.hear(draft.sentences.tokens(sentence));
            if draft.fates[sentence] == Fate::Counted && other - own > SUSPECT * words {
                draft.terms_of(sentence).for_each(|term| counts[term] -= 1);
            }
        })?;
    }
    let (second, mut heard) = (voices(&counts), Vec::new());
    for (draft, voices) in drafts.iter_mut().zip(second) {
        for_each(draft.sentences.paragraphs.len(), context, |paragraph| {
            let sentences =
                draft.sentences.paragraph(paragraph).take_while(|&sentence| sentence < draft.read);
            heard.clear();
            heard.extend(sentences.clone().map(|sentence| voices.hear(draft.sentences.tokens(sentence))));
            // A short sentence goes with its paragraph.
            let is_all = heard.iter().copied().fold(Evidence::default(), Evidence::add).is_convincing();
            for (sentence, evidence) in sentences.zip(&heard) {
                if evidence.is_convincing() || is_all && evidence.other >= evidence.own {
                    draft.fates[sentence] = Fate::SetAside;
                }
            }
        })?;
    }
    Ok(())
}
