//! Choosing what a model keeps of one language's units, and numbering it.

use bstr::BString;

use super::examples::Examples;
use super::phrases::{Phrases, Unit, Variant};
use crate::algebra::sigmoid;
use crate::model::translations::Lists;
use crate::model::wordlist::{Citation, Item, TermPair, Wordlist};
use crate::{Match, Result, Vocabulary, WordKind};

/// A phrase whose best translation is less likely than this has no entry, and less likely translations are dropped.
const LEAST_CONFIDENCE: f32 = 0.02;
/// A word translates as a phrase only if that is its best candidate, and this likely.
const LEAST_FOR_WORD: f32 = 0.3;
/// The phrase must also translate back as the word, with this share of the confidence of its best translation.
const NEAR_BEST: f32 = 0.05;
/// A glossary lists a phrase that is this frequent, or twice that with a function word inside.
const LEAST_LISTED: u32 = 7;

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
    let is_function = |head: &u32| phrases.function[*head as usize] > 0.0;
    let [first, inside @ .., last] = unit.heads() else { return true };
    let least = if inside.iter().any(is_function) { 2 * LEAST_LISTED } else { LEAST_LISTED };
    !is_function(first)
        && !is_function(last)
        && inside.len() <= 2
        && unit.count >= least
        && unit.bound.iter().all(|&bound| bound < 0.5)
        && unit.cohesion > 3.0
}

/// Drops the translations that the model will not hold. Those of a word as a word are the ranker's business.
pub(super) fn prune(translations: &mut [Lists], phrases: &[Phrases]) {
    for side in 0..2 {
        for word in 0..phrases[side].heads.len() {
            let is_returned = |best: &&Match| {
                let returns = &translations[1 - side][best.row as usize];
                let is_near =
                    |back: &Match| back.row as usize == word && back.score >= NEAR_BEST * returns[0].score;
                best.row as usize >= phrases[1 - side].heads.len() && returns.iter().any(is_near)
            };
            let best = translations[side][word].first().filter(is_returned);
            let best = best.map(|best| Match { score: best.score * whole(&phrases[side], word), ..*best });
            translations[side][word] = best.into_iter().filter(|best| best.score >= LEAST_FOR_WORD).collect();
        }
    }
    translations.iter_mut().flatten().for_each(|list| list.retain(|found| found.score >= LEAST_CONFIDENCE));
}

/// Which wording of a phrase's translation agrees with one of its own that is inflected, as a plural is.
fn agreeing(phrases: [&Phrases; 2], unit: &Unit, variant: &Variant, translation: &Unit) -> Option<usize> {
    let word = Some(phrases[0].inflected(unit, variant) as usize)
        .filter(|&row| phrases[0].heads[row] as usize != row)?;
    let agreement = |other: &Variant| {
        let row = phrases[1].inflected(translation, other);
        let found = phrases[0].language.translations[word].iter().find(|found| found.row == row)?;
        Some(found.score * (other.count as f32).sqrt())
    };
    let agreements =
        translation.variants.iter().enumerate().filter_map(|(place, other)| Some((place, agreement(other)?)));
    agreements.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place)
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
                let heads = own.units[unit].heads();
                [heads[0], heads[heads.len() - 1]]
                    .iter()
                    .all(|&end| kinds[end as usize] != WordKind::Function)
                    && is_term(own, unit)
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
            let (head, first) = (items.len() as u32, terms.len());
            numbers[number] = Some(head);
            // A term is also found without its hyphens, under a form that is not shown.
            for is_joined in [true, false] {
                for variant in &unit.variants {
                    let wording = own.wording(unit, variant, is_joined);
                    if is_joined || !terms[first..].contains(&wording) {
                        items.push(item(number, head, if is_joined { variant.count } else { 0 }));
                        terms.push(wording);
                    }
                }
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
        phrases: &[Phrases],
        both: &[Self],
        side: usize,
        translations: &Lists,
        examples: &Examples,
        capitalised: Vocabulary,
    ) -> Result<Wordlist> {
        let (own, other) = (&both[side], &both[1 - side]);
        let mut pairs = Vec::new();
        for ((list, unit), head) in translations.iter().zip(&phrases[side].units).zip(&own.numbers) {
            let Some((head, best)) = head.zip(list.first()) else { continue };
            let (sides, translation) =
                ([&phrases[side], &phrases[1 - side]], &phrases[1 - side].units[best.row as usize]);
            let wording = |place: usize| {
                agreeing(sides, unit, unit.variants.get(place)?, translation).filter(|&other| other > 0)
            };
            // A wording has pairs of its own only where they differ from its headword's.
            for place in
                (0..unit.variants.len().max(1)).filter(|&place| place == 0 || wording(place) != wording(0))
            {
                let pair = |(rank, found): (usize, &Match)| {
                    let row = other.numbers[found.row as usize]?
                        + wording(place).filter(|_| rank == 0).unwrap_or(0) as u32;
                    Some(TermPair {
                        item: head + place as u32,
                        translation: Match { row, score: found.score.min(0.999) },
                    })
                };
                pairs.extend(list.iter().enumerate().filter_map(pair));
            }
        }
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
            pairs: pairs.into(),
            citations: citations.into(),
            sentences: Vocabulary::new(&examples.sentences[side])?,
        })
    }
}
