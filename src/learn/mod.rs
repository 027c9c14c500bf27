//! From translated text to a whole model. See `docs/learn.md`.

mod spaces;
mod tally;
mod verdict;

use crate::align::{self, MIN_WORDS};
use crate::error::ensure;
use crate::names::Reserved;
use crate::sentences::{ParallelText, WordAligner};
use crate::{AlignOptions, Alignment, Context, Error, Lexicon, Rating, Result, Side, Space};
use tally::Tally;

/// What [`learn`] may use beside the text.
#[derive(Clone, Debug, Default)]
pub struct LearnOptions<'a> {
    /// Known translations. They guide the links, and the model obeys them.
    pub dictionary: Option<Lexicon>,
    /// Word vectors of the source and the target language, which add the words that the text lacks.
    pub vectors: Option<[&'a Space<'a>; 2]>,
    /// Return the model even if its verdict is `failed`.
    pub keep_failed: bool,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// Learns to translate from sentences and their translations, however few.
///
/// Fails with [`Error::AlignmentFailed`] if they do not translate each other, unless
/// [`LearnOptions::keep_failed`] is set.
///
/// ```
/// let mut text = palama::sentences::ParallelText::new([Some("en"), Some("de")]);
/// text.extend([&["the house", "the book", "a book"], &["das Haus", "das Buch", "ein Buch"]])?;
/// let model = palama::learn(&text, &Default::default(), &palama::Context::new())?;
/// assert_eq!(model.translate("book", 1)?[0].word, "buch");
/// # Ok::<(), palama::Error>(())
/// ```
pub fn learn(text: &ParallelText, options: &LearnOptions, context: &Context) -> Result<Alignment> {
    let terms = &text.bitext.terms;
    for (terms, side) in terms.iter().zip(Side::ALL) {
        let words = terms.list.iter().filter(|term| term.is_word).count();
        ensure!(words >= MIN_WORDS, "the {side} text has {words} different words, too few to learn from");
    }
    let aligner =
        options.dictionary.iter().fold(WordAligner::new(), |aligner, known| aligner.with_dictionary(known));
    let mut tally = Tally::new(terms)?;
    let count = |block: Vec<_>| {
        block.iter().for_each(|pair| tally.add(pair));
        Ok(())
    };
    let mut evidence = aligner.run(text, |block| block, count, context)?;
    if tally.repeated_share() > verdict::TOLERATED_REPEATS {
        evidence = aligner.sample_evidence(text, false, context)?;
    }
    let chance = aligner.sample_evidence(text, true, context)?;
    let verdict = verdict::judge(&evidence, tally.copied_share(), &chance);
    if verdict.rating == Rating::Failed && !options.keep_failed {
        return Err(Error::failed(verdict));
    }

    let mapped = options.vectors.map(|vectors| map(vectors, &tally, options, context)).transpose()?;
    let spaces = spaces::build(&tally, mapped.as_ref(), &text.languages, context)?;
    let links = tally.by_row(spaces.each_ref().map(Space::words), mapped.is_some());
    let settings = AlignOptions { dictionary: options.dictionary.clone(), ..AlignOptions::default() };
    let mut model = align::finish::from_links(spaces.each_ref(), &links, &settings, verdict, context)?;
    if let Some(trust) = verdict::trust(tally.different_pairs()).filter(|_| mapped.is_none()) {
        model.scale_confidence(trust, context)?;
    }
    Ok(mapped.iter().fold(model, Alignment::with_origins))
}

/// Aligns two sets of vectors, from the surest links and the user's pairs.
fn map(
    [source, target]: [&Space; 2],
    tally: &Tally,
    options: &LearnOptions,
    context: &Context,
) -> Result<Alignment> {
    let mut seeds = tally.surest_pairs();
    seeds
        .entries
        .retain(|pair| source.words().find(&pair.source).and(target.words().find(&pair.target)).is_some());
    ensure!(
        !seeds.entries.is_empty(),
        "no pair of linked words has vectors; check that the vectors are for the text's languages, in the same order"
    );
    seeds.entries.extend(options.dictionary.iter().flat_map(|known| known.entries.clone()));
    let settings = AlignOptions { dictionary: Some(seeds), keep_failed: true, ..AlignOptions::default() };
    let mapped = align::align(source, target, &settings, context)?;
    if mapped.verdict().rating == Rating::Failed {
        context.note("the two sets of vectors did not align, so trust only the words that the text holds");
    }
    Ok(mapped)
}
