//! Translating through a language that two models share.

use std::borrow::Cow;
use std::collections::HashMap;

use bstr::ByteSlice;

use super::article::{Article, Equivalent, Example};
use super::{Alignment, Side, Translator};
use crate::error::ensure;
use crate::text::fold;
use crate::{Answer, Context, Error, Origin, Result, ScoredWord, Space};

/// The translations that are followed at each step. Twice as many add a tenth of a point.
const WIDTH: usize = 5;
/// The confidence of a translation that is not among those.
const UNLISTED: f32 = 0.01;
/// Two known pairs do not make a third, so no confidence reaches theirs.
const HIGHEST: f32 = 0.999;
/// Two vocabularies are compared by how many of each one's commonest words are among the other's usual ones.
const COMMONEST: usize = 300;
const USUAL: usize = 5000;
/// The share of those that shows one language, without tags and with equal ones.
const SAME_LANGUAGE: f32 = 0.55;
const SAME_WRITING: f32 = 0.1;

/// Translation from one model's own language, through the one that it shares with a second model, into the
/// second's own.
///
/// ```no_run
/// # use palama::{Alignment, Pivot};
/// let (french, portuguese) = (Alignment::open("en-fr.plm")?, Alignment::open("en-pt.plm")?);
/// let found = Pivot::new(&french, &portuguese)?.word("maison", 1)?;
/// assert_eq!(found[0].word, "casa");
/// # Ok::<(), palama::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Pivot<'a> {
    /// Into the shared language, and out of it.
    there: [Translator<'a>; 2],
    /// The same two steps, each the other way round.
    back: [Translator<'a>; 2],
}

/// A translation in either step: a word, or a headword.
trait Found: Clone {
    fn word(&self) -> &[u8];
    fn confidence(&self) -> f32;
}

impl Found for ScoredWord<'_> {
    fn word(&self) -> &[u8] {
        self.word
    }

    fn confidence(&self) -> f32 {
        self.score
    }
}

impl Found for Equivalent {
    fn word(&self) -> &[u8] {
        self.headword.as_bytes()
    }

    fn confidence(&self) -> f32 {
        self.confidence
    }
}

/// A translation, with the shared word that speaks most for it.
struct Route<T> {
    via: T,
    target: T,
    confidence: f32,
}

impl<'a> Pivot<'a> {
    /// Finds the shared language by the models' tags or, where those are missing, by their words. It may be
    /// on either side of each. Fails unless they share exactly one.
    pub fn new(first: &'a Alignment, second: &'a Alignment) -> Result<Self> {
        let likeness = |[own, other]: [Side; 2]| likeness([first.space(own), second.space(other)]);
        let sides = Side::ALL.iter().flat_map(|&own| Side::ALL.iter().map(move |&other| [own, other]));
        let best =
            sides.filter_map(|sides| Some((likeness(sides)?, sides))).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((share, [own, other])) = best else {
            return Err(Error::Invalid(format!(
                "the two models share no language: one has {}, and the other {}; if two of these are one \
                 language, make the models with its tag",
                described(first),
                described(second)
            )));
        };
        ensure!(
            likeness([own.other(), other.other()]).is_none_or(|rest| rest < 0.9 * share),
            "both models are of the same two languages, {}; translate with either alone, or tag the languages",
            described(first)
        );
        Ok(Self {
            there: [first.translator(own.other()), second.translator(other)],
            back: [first.translator(own), second.translator(other.other())],
        })
    }

    /// From the second model's own language into the first's.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { there: [self.back[1], self.back[0]], back: [self.there[1], self.there[0]] }
    }

    /// The language that queries are in.
    pub fn from(&self) -> &'a Space<'static> {
        self.there[0].from()
    }

    /// The language that translations are in.
    pub fn to(&self) -> &'a Space<'static> {
        self.there[1].to()
    }

    /// The step into the shared language.
    pub(crate) fn first_step(&self) -> Translator<'a> {
        self.there[0]
    }

    /// The `k` best translations of a word.
    pub fn word(&self, word: impl AsRef<[u8]>, k: usize) -> Result<Vec<ScoredWord<'a>>> {
        self.from().words().sole_result(word.as_ref(), self.words(&[&word], k, &Context::new())?)
    }

    /// The `k` best translations of many words, and at most 25, each with a confidence below 1.
    pub fn words(&self, words: &[impl AsRef<[u8]>], k: usize, context: &Context) -> Result<Vec<Answer<'a>>> {
        let mut answers = self.there[0].words(words, WIDTH, context)?;
        let step = |translator: &Translator<'a>, words: &[&[u8]]| {
            Ok(translator.words(words, WIDTH, context)?.into_iter().map(|answer| answer.results).collect())
        };
        let starts: Vec<_> =
            words.iter().map(AsRef::as_ref).zip(answers.iter().map(|answer| &answer.results[..])).collect();
        let found = self.routes(&starts, k, step)?;
        for (answer, routes) in answers.iter_mut().zip(found) {
            let scored =
                |route: Route<ScoredWord<'a>>| ScoredWord { score: route.confidence, ..route.target };
            answer.results = routes.into_iter().map(scored).collect();
            if answer.results.is_empty() && k > 0 {
                answer.origin = Origin::Unknown;
            }
        }
        Ok(answers)
    }

    /// As [`Translator::entries`]. An example is a sentence from each model.
    pub fn entries(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Option<Article>>> {
        let articles = self.there[0].entries(words, WIDTH, context)?;
        let step = |translator: &Translator<'a>, words: &[&[u8]]| {
            let articles = translator.entries(words, WIDTH, context)?.into_iter();
            Ok(articles
                .map(|article| article.map(|article| article.translations).unwrap_or_default())
                .collect())
        };
        let starts: Vec<_> = articles
            .iter()
            .flatten()
            .map(|article| (article.headword.as_bytes(), &article.translations[..]))
            .collect();
        let mut found = self.routes(&starts, k, step)?.into_iter();
        let joined = |Route { via, target, confidence }: Route<Equivalent>| {
            let source = via.example.and_then(|example| example.source);
            let sentence = target.example.and_then(|example| example.target);
            let example = (source.is_some() || sentence.is_some()).then_some(Example {
                source,
                target: sentence,
                parallel: false,
            });
            Equivalent { confidence, known: false, pos: via.pos.or(target.pos), example, ..target }
        };
        let complete = |article: Option<Article>| {
            let article = article?;
            let translations: Vec<Equivalent> = found.next()?.into_iter().map(joined).collect();
            (!translations.is_empty()).then_some(Article { translations, ..article })
        };
        Ok(articles.into_iter().map(complete).collect())
    }

    /// The best routes from each word, given with its translations into the shared language.
    ///
    /// A step's confidence is the geometric mean of its two directions', and a route's is their product. Routes to one
    /// target are independent chances.
    fn routes<T: Found>(
        &self,
        starts: &[(&[u8], &[T])],
        k: usize,
        step: impl Fn(&Translator<'a>, &[&[u8]]) -> Result<Vec<Vec<T>>>,
    ) -> Result<Vec<Vec<Route<T>>>> {
        let shared = Numbered::new(starts.iter().flat_map(|start| start.1));
        let (sources, targets) = (step(&self.back[0], &shared.words)?, step(&self.there[1], &shared.words)?);
        let ends = Numbered::new(targets.iter().flatten());
        let returns = step(&self.back[1], &ends.words)?;
        let [sources, returns] = [&sources, &returns].map(|lists| folded(lists));
        let both_ways = |there: &T, back: &[(Cow<[u8]>, f32)], start: &[u8]| {
            let returned = back.iter().find(|(word, _)| **word == *start).map_or(0.0, |found| found.1);
            (there.confidence() * returned.max(UNLISTED)).sqrt()
        };
        let routes = |&(word, vias): &(&[u8], &[T])| {
            // With the strongest single route so far.
            let (word, mut found) = (fold(word), Vec::<(f32, &T, &T, f32)>::new());
            for via in vias {
                let (number, middle) = (shared.number(via), fold(via.word()));
                // If the shared word has n translations on each side, a pair of them has the same sense always,
                // or only once in n times. This takes the geometric mean.
                let senses = f32::min(
                    sources[number].iter().map(|found| found.1).sum(),
                    targets[number].iter().map(T::confidence).sum(),
                );
                let first = both_ways(via, &sources[number], &word) / senses.max(1.0).sqrt();
                for target in &targets[number] {
                    let chance = first * both_ways(target, &returns[ends.number(target)], &middle);
                    match found.iter_mut().find(|route| route.2.word() == target.word()) {
                        None => found.push((chance, via, target, chance)),
                        Some(route) => {
                            let confidence = route.3 + chance * (1.0 - route.3);
                            *route = if chance > route.0 {
                                (chance, via, target, confidence)
                            } else {
                                (route.0, route.1, route.2, confidence)
                            };
                        }
                    }
                }
            }
            found.retain(|route| route.3 > 0.0);
            found.sort_by(|a, b| b.3.total_cmp(&a.3));
            let route = |(_, via, target, confidence): (f32, &T, &T, f32)| Route {
                via: via.clone(),
                target: target.clone(),
                confidence: confidence.min(HIGHEST),
            };
            found.into_iter().take(k).map(route).collect()
        };
        Ok(starts.iter().map(routes).collect())
    }
}

/// The different words among some translations, so that each is asked about once.
struct Numbered<'w> {
    words: Vec<&'w [u8]>,
    numbers: HashMap<&'w [u8], usize>,
}

impl<'w> Numbered<'w> {
    fn new<T: Found + 'w>(found: impl Iterator<Item = &'w T>) -> Self {
        let (mut words, mut numbers) = (Vec::new(), HashMap::new());
        for word in found.map(T::word) {
            numbers.entry(word).or_insert_with(|| (words.len(), words.push(word)).0);
        }
        Self { words, numbers }
    }

    fn number(&self, found: &impl Found) -> usize {
        self.numbers[found.word()]
    }
}

/// The two models may differ in case and in spelling.
fn folded<T: Found>(lists: &[Vec<T>]) -> Vec<Vec<(Cow<'_, [u8]>, f32)>> {
    lists
        .iter()
        .map(|list| list.iter().map(|found| (fold(found.word()), found.confidence())).collect())
        .collect()
}

/// How alike two spaces' words are, up to 1, if they are of one language.
fn likeness([one, other]: [&Space; 2]) -> Option<f32> {
    let share = |own: &Space, other: &Space| {
        // Numbers, punctuation and initials are the same in many languages.
        let is_telling = |word: &&bstr::BStr| word.len() > 2 && word.chars().any(char::is_alphabetic);
        let words: Vec<_> = own.words().iter().take(USUAL).filter(is_telling).take(COMMONEST).collect();
        let found = words.iter().filter(|word| other.words().find(word).is_some_and(|row| row < USUAL));
        found.count() as f32 / words.len().max(1) as f32
    };
    let share = share(one, other).max(share(other, one));
    match [one, other].map(|space| space.words().orthography().language()) {
        [Some(one), Some(other)] => (one == other && share >= SAME_WRITING).then_some(1.0),
        _ => (share >= SAME_LANGUAGE).then_some(share),
    }
}

/// A model's languages by their tags, or else by some of their words.
fn described(model: &Alignment) -> String {
    let name = |space: &Space| {
        let words =
            space.words().iter().filter(|word| word.len() > 2).take(3).map(|word| crate::text::quoted(word));
        format!(
            "{} ({}, ...)",
            space.language().unwrap_or("a language"),
            words.collect::<Vec<_>>().join(", ")
        )
    };
    format!("{} and {}", name(model.source()), name(model.target()))
}
