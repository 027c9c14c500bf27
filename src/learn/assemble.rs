//! Making a model of whatever is at hand: mapped vectors, links and contexts.

use super::guesses::Guesses;
use super::tally::Tally;
use super::{LearnOptions, Pairs, contexts, spaces};
use crate::align::finish::{self, FromText};
use crate::align::pairs::Pair;
use crate::align::{self, MIN_WORDS};
use crate::corpus::{Documents, Role};
use crate::sentences::{MAX_SENTENCE_TOKENS, ParallelText};
use crate::{AlignOptions, Alignment, Context, Result, Side, Space, Transform, Verdict};

/// Two sets of vectors in one coordinate system.
pub(super) struct Mapping<'a> {
    pub originals: [&'a Space<'a>; 2],
    pub transforms: [Transform; 2],
    pub spaces: [Space<'static>; 2],
}

impl<'a> Mapping<'a> {
    /// Self-learning from pairs that are trusted already.
    pub fn from_seeds(originals: [&'a Space<'a>; 2], seeds: Vec<Pair>, context: &Context) -> Result<Self> {
        let (transforms, spaces) = align::map_from_seeds(originals, seeds, context)?;
        Ok(Self { originals, transforms, spaces })
    }

    /// That of a model which was aligned from `originals`.
    pub fn of(model: &Alignment, originals: [&'a Space<'a>; 2]) -> Self {
        let sides = [Side::Source, Side::Target];
        let spaces = sides.map(|side| model.space(side).clone());
        Self { originals, transforms: sides.map(|side| model.transform(side).clone()), spaces }
    }
}

/// The sentences of some pairs, ready to be linked.
pub(super) fn parallel_text(
    texts: [&Documents; 2],
    pairs: &Pairs,
    context: &Context,
) -> Result<ParallelText> {
    let mut text = ParallelText::new(texts.map(Documents::language));
    for (index, pair) in pairs.iter().enumerate() {
        if index % 4096 == 0 {
            context.report("gathering pairs", index, pairs.len())?;
        }
        let length = |side: usize| {
            pair[side].clone().map(|sentence| texts[side].tokens(sentence).len()).sum::<usize>()
        };
        let join = |side: usize| -> Result<Vec<u8>> {
            let sentences = pair[side].clone().map(|sentence| texts[side].text(sentence));
            Ok(bstr::join(" ", sentences.collect::<Result<Vec<_>>>()?))
        };
        if length(0).max(length(1)) <= MAX_SENTENCE_TOKENS {
            text.push(join(0)?, join(1)?)?;
        }
    }
    Ok(text)
}

/// The fewest occurrences that earn a word a vector. A short text has none to spare.
pub(super) fn least_count(text: &Documents) -> u64 {
    if text.summary().words < 1_000_000 { 2 } else { 3 }
}

/// Whether a text has enough different words for a model.
pub(super) fn has_words(text: &ParallelText, side: usize) -> bool {
    text.bitext.terms[side].list.iter().filter(|term| term.is_word).count() >= MIN_WORDS
}

/// The parts of a model. It needs links, or a mapping, or both.
pub(super) struct Parts<'a> {
    pub texts: [&'a Documents; 2],
    /// Whether they hold more than parallel text.
    pub has_documents: bool,
    pub tally: &'a Tally<'a>,
    pub mapping: Option<&'a Mapping<'a>>,
    /// What carries contexts over. Without it they are not compared.
    pub guesses: Option<&'a Guesses>,
    pub verdict: Verdict,
    pub start: &'a str,
    /// The share of its confidence that the model keeps.
    pub trust: f32,
}

impl Parts<'_> {
    pub fn assemble(self, options: &LearnOptions, context: &Context) -> Result<Alignment> {
        let Self { texts, has_documents, tally, mapping, guesses, verdict, start, trust } = self;
        // A word that is placed by its links crowds out those that earned their place, so it must be worth it.
        let wanted = [0, 1].map(|side| {
            let least = least_count(texts[side]);
            let terms =
                texts[side].terms().iter().filter(|term| term.role == Role::Word && term.count >= least);
            (has_documents && mapping.is_some()).then(|| terms.map(|term| &term.spelled[..]).collect())
        });
        let given = mapping.map(|mapping| &mapping.spaces);
        let spaces = spaces::build(tally, given, &wanted, texts.map(Documents::language), context)?;
        let spaces = spaces.each_ref();
        let links = tally.by_row(spaces.map(Space::words), mapping.is_some());
        let contexts = guesses.map(|guesses| contexts::count(texts, spaces, guesses, context)).transpose()?;
        let dictionary = options.dictionary.clone();
        let settings = AlignOptions { dictionary, seed: options.seed, ..AlignOptions::default() };
        let evidence = FromText { links: &links, contexts: contexts.as_ref(), trust };
        let model = finish::from_text(spaces, evidence, &settings, start, verdict, context)?;
        let model = mapping
            .iter()
            .fold(model, |model, mapping| model.with_origins(mapping.originals, &mapping.transforms));
        options.encoder.iter().try_fold(model, |model, encoder| model.with_encoder(encoder, context))
    }
}
