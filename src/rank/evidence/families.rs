//! The forms of one word: which is the base, and what the query's other forms translate as.
//!
//! Two words are related if they share most of their letters, at the beginning or at the end, and their
//! vectors are near. Nothing is known of any language's inflections.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry, odds};
use crate::rank::{Lesson, Traits, Whole};
use crate::similarity::{Match, Operand};
use crate::store::StoreWriter;
use crate::{Context, Result};

pub(super) const KIND: Kind = Kind {
    name: "families",
    features: &[
        "rarer_form",
        "longer",
        "shorter",
        "own_rarer_form",
        "own_longer",
        "own_shorter",
        "inflection",
        "support",
        "same_translation",
        "related_translation",
    ],
    fit: |lesson, context| {
        let Some(whole) = lesson.whole.filter(|whole| whole.words.is_some()) else { return Ok(None) };
        Ok(Some(Arc::new(Families::fit(lesson, &whole, context)?)))
    },
    read: |store| {
        let (forms, hints) = (Sides::read(store, "families.forms")?, Sides::read(store, "families.hints")?);
        Ok(Arc::new(Families { forms, hints, odds: Sides::read(store, "families.odds")? }))
    },
};

/// A word is compared with this many that follow it in alphabetical order.
const WINDOW: usize = 8;
const HINTS: usize = 4;
/// The least weight of a hint that is proposed as a candidate.
const STRONG_HINT: f32 = 0.3;

/// A frequent word's place in its family.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Form {
    /// The row of the family's most frequent word, plus one.
    family: u32,
    /// A hash of the letters in which it differs from its most frequent relative; 0 if it is that word.
    inflection: u32,
    /// How much rarer it is than that relative.
    rarer: f32,
    /// The log of one more than the relatives that are longer, and that are shorter.
    longer: f32,
    shorter: f32,
}

struct Families {
    forms: Sides<Form>,
    /// The likeliest translations of each word's relatives.
    hints: Sides<[Match; HINTS]>,
    odds: Sides<f32>,
}

/// Two related words, the more frequent first, and a hash of how they differ.
type Relation = ([u32; 2], u32);

fn relations(words: &[Traits], vectors: Operand) -> Vec<Relation> {
    let mut related = Vec::new();
    for is_backwards in [false, true] {
        let spell = |word: &Traits| -> Vec<char> {
            if is_backwards { word.lower.chars().rev().collect() } else { word.lower.chars().collect() }
        };
        let mut sorted: Vec<(Vec<char>, usize)> = words.iter().map(spell).zip(0..).collect();
        sorted.sort_unstable();
        for (place, first) in sorted.iter().enumerate() {
            for second in sorted[place + 1..].iter().take(WINDOW) {
                let shared = first.0.iter().zip(&second.0).take_while(|(a, b)| a == b).count();
                if shared < 3 {
                    break;
                }
                let [(head, a), (form, b)] =
                    if first.1 < second.1 { [first, second] } else { [second, first] };
                // Twice the penalty is the cosine of a word's near neighbours.
                let are_near = || {
                    vectors.similarity(*a, &vectors, *b) > 2.0 * vectors.penalty(*a).min(vectors.penalty(*b))
                };
                let (shortest, longest) = (head.len().min(form.len()), head.len().max(form.len()));
                if 10 * shared >= 7 * shortest && 2 * shared >= longest && are_near() {
                    let rest = |letters: &[char]| xxh3_64(bytemuck::cast_slice(&letters[shared..]));
                    let inflection = odds::key(u64::from(is_backwards), rest(head), rest(form));
                    related.push(([*a as u32, *b as u32], inflection as u32));
                }
            }
        }
    }
    related.sort_unstable();
    related.dedup_by_key(|(rows, _)| *rows);
    related
}

fn forms(words: &[Traits], relations: &[Relation]) -> Vec<Form> {
    let mut forms: Vec<Form> =
        (1..=words.len() as u32).map(|family| Form { family, ..Form::zeroed() }).collect();
    // The relations come in the order of their heads, so a head has found its own family by then.
    for &(rows, inflection) in relations {
        let [head, form] = rows.map(|row| row as usize);
        if forms[form].rarer == 0.0 {
            let rarer = words[form].log_rank - words[head].log_rank;
            forms[form] = Form { family: forms[head].family, inflection, rarer, ..forms[form] };
        }
        for (own, other) in [(head, form), (form, head)] {
            forms[own].longer += f32::from(words[other].length > words[own].length);
            forms[own].shorter += f32::from(words[other].length < words[own].length);
        }
    }
    forms
        .iter()
        .map(|form| Form { longer: form.longer.ln_1p(), shorter: form.shorter.ln_1p(), ..*form })
        .collect()
}

/// `translations` has each word's likeliest one.
fn hints(relations: &[Relation], translations: &[Match]) -> Vec<[Match; HINTS]> {
    let mut hints = vec![[Match::default(); HINTS]; translations.len()];
    for (own, relative) in relations.iter().flat_map(|&([a, b], _)| [(a, b), (b, a)]) {
        let (hints, hint) = (&mut hints[own as usize], translations[relative as usize]);
        match hints.iter().position(|known| known.row == hint.row) {
            Some(place) => hints[place].score += hint.score,
            None if hint.score > hints[HINTS - 1].score => hints[HINTS - 1] = hint,
            None => continue,
        }
        Match::sort(hints);
    }
    hints
}

fn keys(own: Form, other: Form) -> [u64; 2] {
    let [own, other] = [own, other].map(|form| u64::from(form.inflection));
    [odds::key(1, own, other), odds::key(2, 0, other)]
}

impl Families {
    fn fit(lesson: &Lesson, whole: &Whole, context: &Context) -> Result<Self> {
        let relations = context.map(2, |side| relations(&lesson.traits[side], whole.vectors[side]))?;
        let forms = Sides::fit(context, |side| Ok(forms(&lesson.traits[side], &relations[side])))?;
        let hints = Sides::fit(context, |side| {
            let mut translations: Vec<Match> = whole.guesses[side].iter().map(|list| list[0]).collect();
            whole.confident(side).for_each(|[word, _]| translations[word].score *= 2.0);
            translations.iter_mut().for_each(|found| found.score /= 2.0);
            for [word, partner] in lesson.known_and_listed(side) {
                translations[word] = Match { row: partner as u32, score: 1.0 };
            }
            Ok(hints(&relations[side], &translations))
        })?;
        let odds = Sides::fit(context, |from| {
            let (own, other) = (forms.of(from), forms.of(1 - from));
            let pairs = whole.confident(from).chain(lesson.known_and_listed(from));
            Ok(odds::fit(lesson, from, pairs, |word, candidate| keys(own[word], other[candidate])))
        })?;
        Ok(Self { forms, hints, odds })
    }

    fn hints(&self, query: &Query) -> [Match; HINTS] {
        entry(self.hints.of(query.from), query.row.unwrap_or(usize::MAX))
    }
}

impl Evidence for Families {
    fn propose(&self, query: &Query, rows: &mut Vec<u32>) {
        rows.extend(self.hints(query).iter().filter(|hint| hint.score >= STRONG_HINT).map(|hint| hint.row));
    }

    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (others, table) = (self.forms.of(1 - query.from), self.odds.of(query.from));
        let own = entry(self.forms.of(query.from), query.row.unwrap_or(usize::MAX));
        let hints = self.hints(query).map(|hint| (hint, entry(others, hint.row as usize).family));
        let forms: Vec<Form> = candidates.rows().map(|row| entry(others, row)).collect();
        let shares = &candidates.shares;
        out.fill(candidates.matches.iter().zip(&forms).zip(shares).map(|((found, &form), own_share)| {
            let is_kin = |family: u32| family == form.family && family != 0;
            let kin = forms.iter().zip(shares).map(|(other, share)| f32::from(is_kin(other.family)) * share);
            let (mut same, mut related) = (0.0, 0.0);
            for (hint, family) in hints {
                same += if hint.row == found.row { hint.score } else { 0.0 };
                related += if hint.row != found.row && is_kin(family) { hint.score } else { 0.0 };
            }
            [
                form.rarer,
                form.longer,
                form.shorter,
                own.rarer,
                own.longer,
                own.shorter,
                keys(own, form).into_iter().map(|key| odds::look_up(table, key)).sum(),
                (kin.sum::<f32>() - own_share).max(0.0),
                f32::ln_1p(same),
                f32::ln_1p(related),
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.forms.write(store, "families.forms");
        self.hints.write(store, "families.hints");
        self.odds.write(store, "families.odds");
    }
}
