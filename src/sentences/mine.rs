//! Mining lines, files and folders, and writing the pairs.

use std::path::Path;

use bstr::BString;
use serde::Serialize;

use super::pairing::{self, Candidate, FEATURES, LIKELY};
use crate::corpus::{Documents, DocumentsBuilder};
use crate::error::ensure;
use crate::formats::{Memory, Sheet, documents, for_each_line, save_text};
use crate::{Alignment, Context, Files, Result, Side};

/// How to mine.
#[derive(Clone, Debug)]
pub struct MineOptions {
    /// The model's language that the source text is in.
    pub from: Side,
    /// The least probability of a pair that is kept.
    pub min_score: f32,
    /// Splits the lines of plain text files into sentences, as documents always are.
    pub sentences: bool,
    /// Writes line numbers, counted from 1, in place of the lines.
    pub line_numbers: bool,
    /// The source text's language tag, if it is not the model's.
    pub source_language: Option<String>,
    /// The target text's.
    pub target_language: Option<String>,
    /// Also writes what the judge saw of each pair, for `benches/mining.py`. It may change in any release.
    #[doc(hidden)]
    pub features: bool,
    #[doc(hidden)]
    pub _reserved: (),
}

impl Default for MineOptions {
    fn default() -> Self {
        Self {
            from: Side::Source,
            min_score: LIKELY,
            sentences: false,
            line_numbers: false,
            source_language: None,
            target_language: None,
            features: false,
            _reserved: (),
        }
    }
}

impl MineOptions {
    fn check(&self) -> Result<()> {
        ensure!((0.0..=1.0).contains(&self.min_score), "the least score is a probability, from 0 to 1");
        Ok(())
    }

    fn languages<'a>(&'a self, model: Option<&'a Alignment>) -> [Option<&'a str>; 2] {
        [(&self.source_language, self.from), (&self.target_language, self.from.other())]
            .map(|(given, side)| given.as_deref().or_else(|| model?.space(side).language()))
    }
}

/// Two lines that translate each other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SentencePair {
    /// The index of the source line.
    pub source: usize,
    /// The index of the target line.
    pub target: usize,
    /// The probability that they do.
    pub score: f32,
}

/// What [`mine_files`] read and wrote.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mined {
    /// The lines or sentences of the source and of the target.
    pub sentences: [usize; 2],
    /// The pairs that were written.
    pub pairs: usize,
    /// How many of those are expected to be no translations.
    pub expected_false: f32,
}

/// The source and target `lines` that translate each other, likeliest first. A line is in at most one pair.
///
/// Without a model, the search starts from names, numbers, lengths and order.
///
/// ```
/// use palama::sentences::{MineOptions, mine};
///
/// let english = ["It rained all night.", "Anna Karenina was published by Leo Tolstoy in Moscow in 1878."];
/// let german = ["Anna Karenina wurde 1878 von Leo Tolstoi in Moskau publiziert.", "Der Zug hält hier nicht."];
/// let pairs = mine(None, [&english, &german], &MineOptions::default(), &palama::Context::new())?;
/// assert_eq!((pairs[0].source, pairs[0].target), (1, 0));
/// # Ok::<(), palama::Error>(())
/// ```
pub fn mine(
    model: Option<&Alignment>,
    lines: [&[impl AsRef<[u8]>]; 2],
    options: &MineOptions,
    context: &Context,
) -> Result<Vec<SentencePair>> {
    options.check()?;
    let mut builders = options.languages(model).map(DocumentsBuilder::new);
    for (builder, lines) in builders.iter_mut().zip(lines) {
        lines.iter().try_for_each(|line| builder.push_sentence(line).and_then(|_| context.poll()))?;
    }
    let pairs = likeliest(model, &DocumentsBuilder::finish_both(builders, context)?, options, context)?;
    let line_pair = |Candidate { spans: [source, target], probability: score, .. }| SentencePair {
        source: source.start,
        target: target.start,
        score,
    };
    Ok(pairs.into_iter().map(line_pair).collect())
}

/// Mines two files or folders, and writes the pairs as a table, or as TMX if `output` is so named.
///
/// Two plain text files are paired line by line, and anything else by sentences. `-` is standard output.
pub fn mine_files(
    model: Option<&Alignment>,
    paths: [&Path; 2],
    output: &Path,
    options: &MineOptions,
    context: &Context,
) -> Result<Mined> {
    options.check()?;
    Files::new().reads_documents(paths).writes([output]).check()?;
    model.iter().try_for_each(|model| model.protect_sources(output, None))?;
    let by_lines = !options.sentences && paths.iter().all(|path| is_plain(path));
    ensure!(
        by_lines || !options.line_numbers,
        "line numbers need two plain text files whose lines are not split into sentences"
    );
    let languages = options.languages(model);
    let mut memory =
        Memory::is_named(output).then(|| Memory::of_sentences(languages, context)).transpose()?;
    ensure!(
        memory.is_none() || !options.line_numbers,
        "a translation memory holds sentences, not line numbers"
    );
    if memory.is_none() {
        Sheet::check_name(output)?;
    }
    let mut builders = languages.map(DocumentsBuilder::new);
    for (builder, path) in builders.iter_mut().zip(paths) {
        match by_lines {
            true => read_lines(path, builder, context)?,
            false => builder.read(path, context)?,
        }
    }
    let texts = DocumentsBuilder::finish_both(builders, context)?;
    let pairs = likeliest(model, &texts, options, context)?;

    let mut sheet = Sheet::new(Some(output), &["score", "source", "target"]);
    for pair in &pairs {
        let cell = |side: usize| -> Result<BString> {
            let span = pair.spans[side].clone();
            Ok(match options.line_numbers {
                true => (span.start + 1).to_string().into(),
                false => {
                    bstr::join(" ", span.map(|at| texts[side].text(at)).collect::<Result<Vec<_>>>()?).into()
                }
            })
        };
        let (score, [source, target]) = (format!("{:.4}", pair.probability), [cell(0)?, cell(1)?]);
        if let Some(memory) = &mut memory {
            memory.push([&source, &target], &[&format!("confidence {score}")]);
        } else {
            let features = pair.features.iter().flat_map(|values| FEATURES.iter().zip(**values));
            let features = features.map(|(name, value)| format!("{name}={value}").into());
            sheet.push(&[score.into(), source, target].into_iter().chain(features).collect::<Vec<_>>());
        }
    }
    save_text(output, &memory.map_or_else(|| sheet.into_bytes(), Memory::into_bytes), context)?;
    let expected_false = pairing::expected_false(pairs.iter().map(|pair| pair.probability));
    Ok(Mined { sentences: texts.each_ref().map(Documents::len), pairs: pairs.len(), expected_false })
}

/// A pipe cannot be looked into and read again. What cannot be opened is left for the reader to explain.
fn is_plain(path: &Path) -> bool {
    let is_document = || documents::open(path, true).is_ok_and(|(kind, _)| kind != documents::Kind::Text);
    !(path.is_dir() || path.is_file() && is_document())
}

fn likeliest(
    model: Option<&Alignment>,
    texts: &[Documents; 2],
    options: &MineOptions,
    context: &Context,
) -> Result<Vec<Candidate>> {
    let model = model.map(|model| (model, options.from));
    let mut pairs = pairing::candidates(texts.each_ref(), model, options.features, context)?;
    pairs.retain(|pair| pair.probability > 0.0 && pair.probability >= options.min_score);
    pairs.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    Ok(pairs)
}

/// Takes each line for a sentence. Scraped text has a few broken lines; with more, it is not UTF-8.
/// Lines are counted, and not words as in documents, because each is written out whole.
fn read_lines(path: &Path, builder: &mut DocumentsBuilder, context: &Context) -> Result<()> {
    const LINES_PER_DAMAGED: u64 = 10;
    let (mut lines, mut damaged, mut first) = (0, 0, None);
    for_each_line(path, context, |line, number| {
        lines = number;
        if std::str::from_utf8(line).is_err() {
            (damaged, first) = (damaged + 1, first.or(Some(number)));
        }
        builder.push_sentence(line).map(drop)
    })?;
    match damaged > 1 + lines / LINES_PER_DAMAGED {
        true => Err(crate::Error::format(path, first, crate::formats::NOT_UTF8)),
        false => Ok(()),
    }
}
