//! Linking the tokens of sentences that translate each other, with whatever is known beforehand.

use std::io::Write;
use std::path::Path;

use super::glossary;
use super::parallel::ParallelText;
use super::text::Text;
use crate::error::ensure;
use crate::formats::{compress, has_extension};
use crate::links::{self, Linked, Prior, Terms};
use crate::text::segments::is_unspaced;
use crate::{Alignment, Context, Error, Lexicon, Result, Side, write_atomically};

/// A dictionary entry of more words than this says too little about any of them.
const LONGEST_ENTRY: usize = 3;

/// Links the words of a parallel text, from which it also learns. A word may have several links, or none.
///
/// ```
/// use palama::sentences::{ParallelText, WordAligner};
///
/// let mut text = ParallelText::new([Some("en"), Some("de")]);
/// text.push("Anna has 2 cats .", "Anna hat 2 Katzen .")?;
/// let links = WordAligner::new().align(&text, &palama::Context::new())?;
/// assert_eq!(links, [[[0, 0], [1, 1], [2, 2], [3, 3], [4, 4]]]);
/// # Ok::<(), palama::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct WordAligner<'a> {
    model: Option<(&'a Alignment, Side)>,
    dictionary: Option<&'a Lexicon>,
    /// Whether the dictionary is the library's own, so that the user need not hear of it.
    is_guessed: bool,
}

impl<'a> WordAligner<'a> {
    /// An aligner that knows nothing but the text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from a model's translations. The text's source is in the language `from`.
    #[must_use]
    pub fn with_model(self, model: &'a Alignment, from: Side) -> Self {
        Self { model: Some((model, from)), ..self }
    }

    /// Starts from known translations of the text's source language.
    #[must_use]
    pub fn with_dictionary(self, dictionary: &'a Lexicon) -> Self {
        Self { dictionary: Some(dictionary), ..self }
    }

    /// Starts from translations that were guessed for the documents which the text is part of.
    pub(crate) fn with_guesses(self, guesses: &'a Lexicon) -> Self {
        Self { is_guessed: true, ..self.with_dictionary(guesses) }
    }

    /// For each pair, the positions of source and target tokens that translate each other, in order.
    ///
    /// Tokens are what ASCII white space parts, counted from 0, as in the Pharaoh format.
    pub fn align(&self, text: &ParallelText, context: &Context) -> Result<Vec<Vec<[usize; 2]>>> {
        let mut all = Vec::new();
        let tokens =
            |block: Vec<Linked>| block.iter().map(|pair| pair.tokens(&text.bitext)).collect::<Vec<_>>();
        let take = |block| {
            all.extend(block);
            Ok(())
        };
        text.check_spaces()?;
        self.run(text, tokens, take, context)?;
        Ok(all)
    }

    /// Writes the links in the Pharaoh format as they are found. `-` is standard output.
    pub fn write(&self, text: &ParallelText, path: impl AsRef<Path>, context: &Context) -> Result<()> {
        let path = path.as_ref();
        self.model.iter().try_for_each(|(model, _)| model.protect_sources(path, None))?;
        text.files.iter().try_for_each(|file| file.protect(path, None))?;
        text.check_spaces()?;
        let format = |block: Vec<Linked>| {
            let mut bytes = Vec::new();
            for pair in block {
                for (index, [i, j]) in pair.tokens(&text.bitext).iter().enumerate() {
                    write!(bytes, "{}{i}-{j}", if index > 0 { " " } else { "" })?;
                }
                bytes.push(b'\n');
            }
            if has_extension(path, "gz") { compress(&bytes) } else { Ok(bytes) }
        };
        write_atomically(path, |out| {
            let write = |bytes: std::io::Result<Vec<u8>>| {
                bytes.and_then(|bytes| out.write_all(&bytes)).map_err(Error::io(path))
            };
            self.run(text, format, write, context).map(drop)
        })
    }

    /// [`link`](Self::link) for a text whose lines must be in step.
    pub(crate) fn run<T: Send>(
        &self,
        text: &ParallelText,
        work: impl Fn(Vec<Linked>) -> T + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
        context: &Context,
    ) -> Result<Vec<f32>> {
        text.check_words()?;
        text.check_steps(context)?;
        let evidence = self.link(text, work, take, context)?;
        text.note_unrelated(&evidence, context);
        Ok(evidence)
    }

    /// Hands `take`, in order, what `work` makes of each block of pairs. Returns the evidence for each pair.
    pub(crate) fn link<T: Send>(
        &self,
        text: &ParallelText,
        work: impl Fn(Vec<Linked>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()> + Send,
        context: &Context,
    ) -> Result<Vec<f32>> {
        let (priors, mut evidence) = (self.priors(&text.bitext.terms, context)?, Vec::new());
        let work =
            |block: Vec<Linked>| (block.iter().map(|pair| pair.evidence).collect::<Vec<_>>(), work(block));
        let take = |(part, result)| {
            evidence.extend(part);
            take(result)
        };
        links::align(&text.bitext, &priors, work, take, context)?;
        Ok(evidence)
    }

    /// The evidence for a sample of different pairs, as they are or mismatched on purpose.
    pub(crate) fn sample_evidence(
        &self,
        text: &ParallelText,
        is_mismatched: bool,
        context: &Context,
    ) -> Result<Vec<f32>> {
        let (priors, mut evidence) = (self.priors(&text.bitext.terms, &Context::inline())?, Vec::new());
        let take = |block: Vec<Linked>| {
            evidence.extend(block.iter().map(|pair| pair.evidence));
            Ok(())
        };
        links::align(&text.bitext.sample(is_mismatched)?, &priors, |block| block, take, context)?;
        Ok(evidence)
    }

    fn priors(&self, terms: &[Terms; 2], context: &Context) -> Result<Vec<Prior>> {
        let mut priors = match self.dictionary {
            None => Vec::new(),
            Some(guesses) if self.is_guessed => locate(guesses, terms.each_ref()),
            Some(dictionary) => known(dictionary, terms, context)?,
        };
        let Some((model, from)) = self.model else { return Ok(priors) };
        let glossaries = model.source().while_unchanged(|| {
            let texts = Text::of_terms(terms, &model.translator(from), context)?;
            glossary::both(model, from, &texts, context)
        })?;
        for (side, glossary) in glossaries.iter().enumerate() {
            for (own, found) in
                glossary.iter().enumerate().flat_map(|(own, list)| list.iter().map(move |found| (own, found)))
            {
                let terms = if side == 0 { [own, found.row as usize] } else { [found.row as usize, own] };
                priors.push(Prior { terms, chance: found.score });
            }
        }
        Ok(priors)
    }
}

/// The entries whose words the text holds. Those of a phrase share its score.
fn locate(dictionary: &Lexicon, terms: [&Terms; 2]) -> Vec<Prior> {
    let mut priors = Vec::new();
    for entry in dictionary.entries.iter().filter(|entry| entry.score > 0.0) {
        let find = |terms: &Terms, phrase: &[u8]| {
            // Another segmenter's word may be several of ours.
            let whole = is_unspaced(phrase).then(|| terms.find(phrase)).flatten().map(|term| vec![term]);
            whole.or_else(|| terms.orthography.words(phrase).map(|word| terms.find(word.text)).collect())
        };
        let found: [Option<Vec<usize>>; 2] = [find(terms[0], &entry.source), find(terms[1], &entry.target)];
        if let [Some(sources), Some(targets)] = found
            && sources.len().max(targets.len()) <= LONGEST_ENTRY
        {
            let chance = entry.score / (sources.len() * targets.len()) as f32;
            priors.extend(
                sources.iter().flat_map(|&i| targets.iter().map(move |&j| Prior { terms: [i, j], chance })),
            );
        }
    }
    priors
}

/// [`locate`] for a dictionary that may be the wrong one.
fn known(dictionary: &Lexicon, terms: &[Terms; 2], context: &Context) -> Result<Vec<Prior>> {
    let priors = locate(dictionary, terms.each_ref());
    let swapped = locate(dictionary, [&terms[1], &terms[0]]).len();
    ensure!(
        swapped <= 2 * priors.len() + 2,
        "the dictionary's columns look swapped: the text has {} of its pairs as given, and {swapped} the other way round; swap its columns or the two texts",
        priors.len()
    );
    if priors.is_empty() {
        context.note("the text holds no pair of the dictionary; check that it is for these two languages");
    }
    Ok(priors)
}

/// [`WordAligner::align`] with a model, for `lines` in the language `from` and their translations.
///
/// Blank lines at the end of the longer text are ignored.
pub fn align_words(
    alignment: &Alignment,
    from: Side,
    lines: [&[impl AsRef<[u8]>]; 2],
    context: &Context,
) -> Result<Vec<Vec<[usize; 2]>>> {
    let mut text = ParallelText::new([from, from.other()].map(|side| alignment.space(side).language()));
    text.extend(lines)?;
    WordAligner::new().with_model(alignment, from).align(&text, context)
}
