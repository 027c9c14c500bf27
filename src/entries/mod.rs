//! What a dictionary's entries take from the text: headwords, terms and examples. See `docs/entries.md`.

mod bitext;
mod examples;
mod headwords;
mod kinds;
mod language;
mod listing;
mod lists;
mod phrases;
mod terms;

use std::ops::Range;

use bitext::Bitext;
use examples::Examples;
use foldhash::HashSet;
use language::Language;
use listing::Listing;
use phrases::Phrases;
use terms::Matcher;

use crate::corpus::Documents;
use crate::error::ensure;
use crate::model::Holdings;
use crate::model::translations::Lists;
use crate::names::Reserved;
use crate::{Alignment, Context, Result, Side, WordKind};

/// What [`add`] puts into a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The most bytes of example sentences. With 0 the model quotes no sentence of the text.
    pub example_bytes: usize,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Default for Options {
    fn default() -> Self {
        Self { example_bytes: 8_000_000, _reserved: Reserved::default() }
    }
}

/// Adds headwords, terms and examples to a finished model, in place of any that it has.
///
/// `pairs` are the sentences of the two `texts` that translate each other, and may be empty.
pub fn add(
    model: Alignment,
    texts: [&Documents; 2],
    pairs: &[[Range<usize>; 2]],
    options: &Options,
    context: &Context,
) -> Result<Alignment> {
    let (lists, holdings) =
        study(&model, texts, pairs, context, |Study { phrases, kinds, bitext, matchers, scores }| {
            let mut translations = Vec::new();
            for side in 0..2 {
                translations.push(terms::decide(&scores, side, context)?);
            }
            drop(scores);
            listing::prune(&mut translations, phrases);
            let lexicons: Vec<Lists> = matchers.into_iter().map(|matcher| matcher.lexicon).collect();
            let listings = context.map(2, |side| Listing::new(phrases, kinds[side], &translations, side))?;
            context.report("choosing examples", 0, 0)?;
            let examples = match options.example_bytes {
                0 => Examples::default(),
                room => {
                    let wanted = wanted_examples(phrases, &listings, &lexicons, &translations);
                    Examples::choose(phrases, bitext, [&lexicons[0], &lexicons[1]], &wanted, room, context)?
                }
            };
            let finish = |side: usize| {
                let capitalised = kinds::capitalised(phrases[side].language, context)?;
                Listing::finish(phrases, &listings, side, &translations[side], &examples, capitalised)
            };
            let lists = [finish(0)?, finish(1)?];
            let count = |side: usize, is_term: bool| {
                let own = lists[side]
                    .items
                    .iter()
                    .enumerate()
                    .filter(|&(number, item)| item.head as usize == number);
                own.filter(|&(number, item)| {
                    if number < lists[side].rows() {
                        !is_term && item.count > 0
                    } else {
                        is_term && item.has_terms != 0
                    }
                })
                .count()
            };
            let [headwords, terms] = [false, true].map(|is_term| [0, 1].map(|side| count(side, is_term)));
            let quoted = examples.sentences.iter().map(Vec::len).sum();
            Ok((lists, Holdings { headwords, terms, examples: quoted, example_bytes: examples.bytes }))
        })?;
    if holdings.examples > 0 {
        context.note(format!("the model quotes {}; whoever gets the model can read them", holdings.quoted()));
    }
    Ok(model.with_wordlists(lists, holdings))
}

/// What is found before anything is chosen. Each field has both languages.
struct Study<'a> {
    phrases: &'a [Phrases<'a>],
    kinds: [&'a [WordKind]; 2],
    bitext: &'a Bitext,
    matchers: Vec<Matcher<'a>>,
    scores: Vec<terms::Scores>,
}

fn study<T>(
    model: &Alignment,
    texts: [&Documents; 2],
    pairs: &[[Range<usize>; 2]],
    context: &Context,
    finish: impl FnOnce(Study) -> Result<T>,
) -> Result<T> {
    let is_inside =
        |side: usize, range: &Range<usize>| range.start <= range.end && range.end <= texts[side].len();
    ensure!(
        pairs.iter().all(|pair| is_inside(0, &pair[0]) && is_inside(1, &pair[1])),
        "a sentence pair lies outside the texts"
    );
    let language = |side: Side| Language::new(model, side, texts[side as usize], context);
    let languages = [language(Side::Source)?, language(Side::Target)?];
    context.report("finding headwords", 0, 0)?;
    let heads = headwords::find(&languages, context)?;
    let kinds = kinds::find(model, &languages, &heads, context)?;
    context.report("finding terms", 0, 0)?;
    let phrases = context.map_jobs(2, |side, context| {
        Phrases::find(&languages[side], &heads[side], &kinds[side].function, context)
    })?;
    let bitext = Bitext::new(&phrases, pairs, context)?;
    context.report("translating terms", 0, 0)?;
    let matchers = context.map(2, |side| Matcher::new(&phrases, side, &bitext))?;
    let scores = matchers.iter().map(|matcher| matcher.scores(context)).collect::<Result<_>>()?;
    let kinds = kinds.each_ref().map(|kinds| &kinds.kinds[..]);
    model
        .source()
        .while_unchanged(|| finish(Study { phrases: &phrases, kinds, bitext: &bitext, matchers, scores }))
}

/// The pairs of units that entries are likely to show, those of a default glossary first.
fn wanted_examples(
    phrases: &[Phrases],
    listings: &[Listing],
    lexicons: &[Lists],
    translations: &[Lists],
) -> Vec<[u32; 2]> {
    let mut wanted = Vec::new();
    for side in 0..2 {
        for (list, unit) in translations[side].iter().zip(0..) {
            let Some(item) = listings[side].item(unit) else { continue };
            let is_wanted = item.is_listed != 0 && item.kind() == WordKind::Word;
            let count = phrases[side].units[unit as usize].count as f32;
            let weight = count.ln_1p().min(6.0) * if is_wanted { 1.0 } else { 0.1 };
            for found in
                list.iter().take(2).chain(lexicons[side].get(unit as usize).into_iter().flatten().take(3))
            {
                wanted.push((
                    weight * found.score,
                    if side == 0 { [unit, found.row] } else { [found.row, unit] },
                ));
            }
        }
    }
    wanted.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let mut seen = HashSet::default();
    wanted.into_iter().map(|(_, units)| units).filter(|&units| seen.insert(units)).collect()
}

/// A candidate's wordings, the base form first, and its features, of which the last is its rivalry.
#[doc(hidden)]
pub type Candidate = (Vec<String>, Vec<f32>);

/// A phrase's side or number, its wordings and its candidates.
type Studied = (usize, Vec<String>, Vec<Candidate>);

/// The candidates of the `asked` source and target terms, for `benches/entries.py fit`. It may change in any release.
#[doc(hidden)]
pub fn candidates(
    model: &Alignment,
    texts: [&Documents; 2],
    pairs: &[[Range<usize>; 2]],
    asked: impl Fn(&str) -> bool,
    context: &Context,
) -> Result<Vec<Studied>> {
    study(model, texts, pairs, context, |Study { phrases, matchers, scores, .. }| {
        let wordings = |side: usize, number: usize| match &phrases[side].units[number] {
            unit if unit.variants.is_empty() => vec![phrases[side].language.word(number as u32).to_string()],
            unit => unit
                .variants
                .iter()
                .map(|variant| phrases[side].wording(unit, variant, false).to_string())
                .collect(),
        };
        let units = (0..2).flat_map(|side| (0..scores[side].len()).map(move |number| (side, number)));
        let describe = |(side, number): (usize, usize)| {
            let own = Some(wordings(side, number)).filter(|own| own.iter().any(|term| asked(term)))?;
            let found = matchers[side].candidates(number, &mut Default::default()).into_iter().map(
                |(row, features)| {
                    (
                        wordings(1 - side, row as usize),
                        [&features[..], &[terms::rivalry(&scores[1 - side], number, row)]].concat(),
                    )
                },
            );
            Some((side, own, found.collect()))
        };
        Ok(units.filter_map(describe).collect())
    })
}
