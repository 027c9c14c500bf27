//! What a model says of the frequent words of two texts, in a form that outlives the model.

use serde::{Deserialize, Serialize};

use crate::align::pairs::Pair;
use crate::corpus::{Documents, Role};
use crate::{Alignment, Context, Entry, Lexicon, Result, Side, Space};

/// The most frequent terms of each language are translated.
pub(super) const TERMS: usize = 24_000;
const WIDTH: usize = 4;
/// A pair that is less sure than this is no seed for a mapping.
const SURE: f32 = 0.3;

/// For each side and each of its terms, the likeliest terms of the other side with their confidences.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Guesses(pub [Vec<Vec<(u32, f32)>>; 2]);

/// The term that each row of a space stands for, if the text has it.
pub(super) fn terms_of_rows(space: &Space, text: &Documents) -> Vec<Option<u32>> {
    let (words, terms) = (space.words(), text.terms().iter().zip(0..));
    let numbers: foldhash::HashMap<&[u8], u32> =
        terms.map(|(term, number)| (&term.spelled[..], number)).collect();
    let find =
        |word: &[u8]| numbers.get(word).or_else(|| numbers.get(&*words.orthography().spell(word, false)));
    words.iter().map(|word| find(word).copied()).collect()
}

impl Guesses {
    pub fn of(model: &Alignment, texts: [&Documents; 2], context: &Context) -> Result<Self> {
        context.report("translating", 0, 0)?;
        let side = |from: usize| -> Result<Vec<_>> {
            let [own, other] = [from, 1 - from].map(|side| model.space(Side::ALL[side]));
            let terms = &texts[from].terms()[..TERMS.min(texts[from].terms().len())];
            let row = |number: usize| {
                own.words().find(&terms[number].spelled).filter(|_| terms[number].role == Role::Word)
            };
            let (numbers, rows): (Vec<_>, Vec<_>) =
                (0..terms.len()).filter_map(|number| Some((number, row(number)?))).unzip();
            let (mut lists, foreign) = (vec![Vec::new(); terms.len()], terms_of_rows(other, texts[1 - from]));
            for (number, found) in numbers.into_iter().zip(model.likely(Side::ALL[from], &rows, context)?) {
                let in_text =
                    found.iter().filter_map(|found| Some((foreign[found.row as usize]?, found.score)));
                lists[number] = in_text.take(WIDTH).collect();
            }
            Ok(lists)
        };
        Ok(Self([side(0)?, side(1)?]))
    }

    /// The share of a term's occurrences that each translation stands for. They add up to the first one's confidence.
    pub fn shares(&self, side: usize) -> Vec<Vec<(u32, f32)>> {
        let shares = |list: &Vec<(u32, f32)>| {
            let total: f32 = list.iter().map(|(_, score)| score * score).sum();
            let share = |&(term, score): &(u32, f32)| (term, list[0].1 * score * score / total);
            list.iter().map(share).filter(|&(_, share)| share > 0.02).collect()
        };
        self.0[side].iter().map(shares).collect()
    }

    /// The rows of the sure pairs whose words choose each other.
    pub fn seeds(&self, spaces: [&Space; 2], texts: [&Documents; 2]) -> Vec<Pair> {
        let best = |side: usize, term: usize| self.0[side].get(term)?.first().copied();
        let row = |side: usize, term: usize| spaces[side].words().find(&texts[side].terms()[term].spelled);
        let seed = |source: usize| {
            let (target, weight) = best(0, source).filter(|&(_, score)| score >= SURE)?;
            best(1, target as usize).filter(|&(back, _)| back as usize == source)?;
            Some(Pair { weight, ..Pair::new(row(0, source)?, row(1, target as usize)?) })
        };
        (0..self.0[0].len()).filter_map(seed).collect()
    }

    /// Every pair, from the source to the target.
    pub fn lexicon(&self, texts: [&Documents; 2]) -> Lexicon {
        let mut entries = Vec::new();
        for (side, lists) in self.0.iter().enumerate() {
            for (own, list) in lists.iter().enumerate() {
                for &(other, score) in list.iter().filter(|(_, score)| *score > 0.05) {
                    let terms = if side == 0 { [own, other as usize] } else { [other as usize, own] };
                    let [source, target] =
                        [0, 1].map(|side| texts[side].terms()[terms[side]].spelled.clone());
                    entries.push(Entry::new(source, target, score / 2.0));
                }
            }
        }
        Lexicon { entries }
    }
}
