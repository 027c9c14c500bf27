//! The word pairs that are likely before any sentence is paired: by a model, and by spelling.

use foldhash::HashMap;

use super::text::Text;
use crate::corpus::Role;
use crate::links::likeness;
use crate::model::translations::translate;
use crate::sentences::text::Text as Known;
use crate::text::spelling::Spelling;
use crate::{Context, Result, Translator};

/// The most frequent terms that a model is asked about, and the translations taken for each.
const TRANSLATED_TERMS: usize = 12_000;
const TRANSLATIONS: usize = 5;
/// The power of a confidence. A sentence often holds a synonym, so the first translation must not take all.
const FLATTENING: f32 = 0.6;
/// A word is compared with this many on each side of its place in the other language's sorted words.
const NEIGHBOURS: usize = 8;
/// The likeness from which words may be the same, and that at which they are as sure as if they were equal.
const LIKENESS: [f32; 2] = [0.55, 0.9];
/// Names are alike by chance less often, and are often spelt by ear.
const NAME_LIKENESS: f32 = 0.08;
const SAME_SPELLING: f32 = 0.8;
const TERMS_PER_TASK: usize = 2048;

/// Where a hint comes from. The texts show how far each kind can be trusted.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Model,
    Same,
    Name,
    Close,
    Distant,
}

pub(super) const KINDS: usize = 5;

/// The chance that the rarer of a source and a target term is translated by the other.
#[derive(Clone, Copy)]
pub(super) struct Hint {
    pub terms: [u32; 2],
    pub chance: f32,
    pub kind: Kind,
}

fn ordered(side: usize, own: u32, other: u32) -> [u32; 2] {
    if side == 0 { [own, other] } else { [other, own] }
}

pub(super) fn of_model(
    texts: &[Text; 2],
    translators: [Translator; 2],
    context: &Context,
) -> Result<Vec<Hint>> {
    let known = Known::of_documents(texts.each_ref().map(|text| text.documents), &translators[0], context)?;
    let mut hints = Vec::new();
    for (side, translator) in translators.iter().enumerate() {
        let terms = &known[side].terms[..known[side].terms.len().min(TRANSLATED_TERMS)];
        let mut rows: Vec<usize> = terms.iter().filter_map(|term| term.row).collect();
        rows.sort_unstable();
        rows.dedup();
        let lists = translate(translator, &rows, TRANSLATIONS, |_| true, context)?;
        let (words, foreign) = (translator.to().words(), &known[1 - side]);
        for (own, term) in (0..).zip(terms) {
            for found in term.row.map_or(&[][..], |row| &lists[row]) {
                let word = words.orthography().fold(words.get(found.row as usize).unwrap_or_default());

                let chance = SAME_SPELLING * found.score.powf(FLATTENING);
                let hint =
                    |&other: &u32| Hint { terms: ordered(side, own, other), chance, kind: Kind::Model };
                hints.extend(foreign.numbers.get(&*word).map(hint));
            }
        }
    }
    Ok(hints)
}

pub(super) fn of_spelling(texts: &[Text; 2], context: &Context) -> Result<Vec<Hint>> {
    let mut hints = same(texts);
    let words = texts.each_ref().map(|text| {
        let terms = (0..).zip(text.documents.terms()).zip(&text.spellings);
        let words = terms.filter(|((_, term), spelling)| {
            matches!(term.role, Role::Word | Role::Foreign) && spelling.roman.len() > 2
        });
        words.map(|((number, _), _)| number).collect::<Vec<u32>>()
    });
    // Words that are alike mostly begin alike, end alike, or have the same first consonants.
    let orders: [fn(&Spelling) -> u128; 3] = [
        |word| leading(word.roman.iter()),
        |word| leading(word.roman.iter().rev()),
        |word| leading(word.skeleton.iter().chain(&[0]).chain(&word.roman)),
    ];
    for order in orders {
        let sorted = [0, 1].map(|side| {
            let place = |&term: &u32| (order(&texts[side].spellings[term as usize]), term);
            let mut sorted: Vec<_> = words[side].iter().map(place).collect();
            sorted.sort_unstable();
            sorted
        });
        // The larger vocabulary looks, as its words lie closer together.
        let side = usize::from(sorted[1].len() > sorted[0].len());
        let (tasks, foreign): (Vec<_>, _) =
            (sorted[side].chunks(TERMS_PER_TASK).collect(), &sorted[1 - side]);
        let found = context.map(tasks.len(), |task| {
            let mut hints = Vec::new();
            for &(place, own) in tasks[task] {
                let at = foreign.partition_point(|other| other.0 < place);
                let near = &foreign[at.saturating_sub(NEIGHBOURS)..foreign.len().min(at + NEIGHBOURS)];
                hints.extend(near.iter().filter_map(|other| alike(texts, ordered(side, own, other.1))));
            }
            hints
        })?;
        hints.extend(found.into_iter().flatten());
    }
    hints.sort_by(|a, b| a.terms.cmp(&b.terms).then(b.chance.total_cmp(&a.chance)));
    hints.dedup_by_key(|hint| hint.terms);
    Ok(hints)
}

/// The first letters, as a number that sorts as they do.
fn leading<'a>(mut letters: impl Iterator<Item = &'a u8>) -> u128 {
    u128::from_be_bytes(std::array::from_fn(|_| letters.next().copied().unwrap_or(0)))
}

/// Equal words and marks, and equal numbers in whatever digits and with whatever separators.
fn same(texts: &[Text; 2]) -> Vec<Hint> {
    let keys = texts.each_ref().map(|text| {
        text.documents.terms().iter().zip(&text.spellings).map(|(term, spelling)| match term.role {
            Role::Number if !spelling.roman.is_empty() => &spelling.roman[..],
            _ => &term.spelled[..],
        })
    });
    let [sources, targets] = keys;
    let mut numbers = HashMap::<&[u8], Vec<u32>>::default();
    (0..).zip(targets).for_each(|(number, key)| numbers.entry(key).or_default().push(number));
    let mut hints = Vec::new();
    for (source, key) in (0..).zip(sources) {
        let hint = |&target: &u32| Hint { terms: [source, target], chance: SAME_SPELLING, kind: Kind::Same };
        hints.extend(numbers.get(key).into_iter().flatten().take(NEIGHBOURS).map(hint));
    }
    hints
}

fn alike(texts: &[Text; 2], terms: [u32; 2]) -> Option<Hint> {
    let [source, target] = [0, 1].map(|side| &texts[side].spellings[terms[side] as usize]);
    let is_name = (0..2).any(|side| texts[side].is_name(terms[side]));
    let likeness = likeness(source, target) + if is_name { NAME_LIKENESS } else { 0.0 };
    let grade = ((likeness - LIKENESS[0]) / (LIKENESS[1] - LIKENESS[0])).min(1.0);
    let kind = match grade {
        ..0.2 => return None,
        _ if is_name => Kind::Name,
        0.6.. => Kind::Close,
        _ => Kind::Distant,
    };
    Some(Hint { terms, chance: SAME_SPELLING * grade * grade, kind })
}
