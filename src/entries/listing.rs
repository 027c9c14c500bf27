//! Choosing what a model keeps of one language's units, and numbering it.

use bstr::BString;
use foldhash::HashSet;

use super::examples::Examples;
use super::phrases::Phrases;
use crate::algebra::sigmoid;
use crate::model::translations::Lists;
use crate::model::wordlist::{Citation, Item, TermPair, Wordlist};
use crate::{Match, Result, Vocabulary, WordKind};

/// A phrase whose best translation is less likely than this has no entry, and less likely translations are dropped.
const LEAST_CONFIDENCE: f32 = 0.02;
/// A word translates as a phrase only if that is its best candidate, and this likely.
const LEAST_FOR_WORD: f32 = 0.3;

/// The chance that a unit stands for something alone, and is not a piece of a longer term.
pub(super) fn whole(phrases: &Phrases, unit: usize) -> f32 {
    let unit = &phrases.units[unit];
    // A few uses may agree by chance.
    let bound = unit.bound[0].max(unit.bound[1]) * unit.count as f32 / (unit.count as f32 + 1.0);
    sigmoid(10.0 * (0.8 - bound)).max(0.1)
}

/// Whether a phrase is one that a glossary would list, to judge by its own language.
fn is_term(phrases: &Phrases, number: usize) -> bool {
    let unit = &phrases.units[number];
    let ends = [unit.heads()[0], unit.heads()[unit.heads().len() - 1]];
    number < phrases.heads.len()
        || ends.iter().all(|&head| phrases.function[head as usize] < 0.0)
            && unit.bound.iter().all(|&bound| bound < 0.5)
            && unit.cohesion > 3.0
            && unit.heads().len() <= 4
}

/// Drops the translations that the model will not hold. Those of a word as a word are the ranker's business.
pub(super) fn prune(translations: &mut Lists, rows: [usize; 2]) {
    for (number, list) in translations.iter_mut().enumerate() {
        if number < rows[0] {
            list.truncate(1);
            list.retain(|found| found.row as usize >= rows[1] && found.score >= LEAST_FOR_WORD);
        }
        list.retain(|found| found.score >= LEAST_CONFIDENCE);
    }
}

/// One language's items.
pub(super) struct Listing {
    /// The item of each unit that the model keeps.
    numbers: Vec<Option<u32>>,
    pub items: Vec<Item>,
    terms: Vec<BString>,
}

impl Listing {
    pub fn new(phrases: &[Phrases], kinds: &[WordKind], translations: &[Lists], side: usize) -> Self {
        let (own, rows) = (&phrases[side], phrases[side].heads.len());
        let mut is_kept: Vec<bool> = translations[side].iter().map(|list| !list.is_empty()).collect();
        translations[1 - side].iter().flatten().for_each(|found| is_kept[found.row as usize] = true);
        let item = |unit: usize, head: u32, count: u32| {
            let best = translations[side][unit].first().map(|best| best.row as usize);
            let is_mutual = |best: usize| {
                translations[1 - side][best].first().is_some_and(|back| back.row as usize == unit)
            };
            let is_listed = if unit < rows {
                own.units[unit].count > 0
            } else {
                is_term(own, unit)
                    && best.is_some_and(|best| is_term(&phrases[1 - side], best) && is_mutual(best))
            };
            let is_name = own.units[unit].heads().iter().any(|&head| kinds[head as usize] == WordKind::Name);
            let kind =
                kinds.get(unit).copied().unwrap_or(if is_name { WordKind::Name } else { WordKind::Word });
            Item {
                head,
                next: head,
                count,
                sentence: Item::NO_SENTENCE,
                kind: kind as u8,
                is_listed: is_listed.into(),
                whole: (255.0 * whole(own, unit)).round() as u8,
                has_terms: best.is_some().into(),
            }
        };
        let words = own.heads.iter().zip(&own.language.counts);
        let mut items: Vec<Item> = words.map(|(&head, &count)| item(head as usize, head, count)).collect();
        let mut numbers: Vec<_> =
            (0..own.units.len()).map(|unit| (unit < rows).then_some(unit as u32)).collect();
        let mut terms = Vec::new();
        for (number, unit) in own.units.iter().enumerate().skip(rows).filter(|&(number, _)| is_kept[number]) {
            let (head, mut seen) = (items.len() as u32, HashSet::default());
            numbers[number] = Some(head);
            // A term is found without its hyphens, under a form that is not shown.
            let plain = unit.variants.iter().map(|&(start, _)| (own.wording(unit, start, false), 0));
            let written = unit.variants.iter().map(|&(start, count)| (own.wording(unit, start, true), count));
            for (wording, count) in written.chain(plain).filter(|(wording, _)| seen.insert(wording.clone())) {
                items.push(item(number, head, count));
                terms.push(wording);
            }
        }
        for number in (0..items.len()).rev() {
            let head = items[number].head as usize;
            if head != number {
                items[number].next = std::mem::replace(&mut items[head].next, number as u32);
            }
        }
        Self { numbers, items, terms }
    }

    /// The item of a unit that the model keeps.
    pub fn item(&self, unit: u32) -> Option<&Item> {
        self.items.get(self.numbers[unit as usize]? as usize)
    }

    pub fn finish(
        both: &[Self],
        side: usize,
        translations: &Lists,
        examples: &Examples,
        capitalised: Vocabulary,
    ) -> Result<Wordlist> {
        let (own, other) = (&both[side], &both[1 - side]);
        let pair = |unit: usize, found: &Match| {
            let translation =
                Match { row: other.numbers[found.row as usize]?, score: found.score.min(0.999) };
            Some(TermPair { head: own.numbers[unit]?, translation })
        };
        let pairs = translations
            .iter()
            .enumerate()
            .flat_map(|(unit, list)| list.iter().filter_map(move |found| pair(unit, found)));
        let cite = |Citation { heads, sentences }: &Citation| {
            let heads = [own.numbers[heads[side] as usize]?, other.numbers[heads[1 - side] as usize]?];
            Some(Citation { heads, sentences: [sentences[side], sentences[1 - side]] })
        };
        let mut citations: Vec<Citation> = examples.citations.iter().filter_map(cite).collect();
        citations.sort_unstable();
        let mut items = own.items.clone();
        for (&unit, &sentence) in &examples.of_units[side] {
            own.numbers[unit as usize].inspect(|&number| items[number as usize].sentence = sentence);
        }
        let mut terms = Vocabulary::new(&own.terms)?;
        terms.follow(capitalised.orthography())?;
        Ok(Wordlist {
            items: items.into(),
            terms,
            capitalised,
            pairs: pairs.collect::<Vec<_>>().into(),
            citations: citations.into(),
            sentences: Vocabulary::new(&examples.sentences[side])?,
        })
    }
}
