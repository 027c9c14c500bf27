//! Cleaning raw text into a corpus: a sentence or paragraph a line, and single spaces between words.

mod tokenizer;
mod waiting;

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;
use foldhash::HashSet;
use serde::Serialize;
use tokenizer::{Block, Tokenizer};
use waiting::Waiting;
use xxhash_rust::xxh3::xxh3_64;

use super::reading::{Reading, Skipped};
use super::spellings::Spellings;
use crate::error::ensure;
use crate::formats::{compress, has_extension};
use crate::names::Reserved;
use crate::text::characters::Classes;
use crate::text::{Orthography, Scripts};
use crate::{Context, Error, Files, Result, write_atomically};

/// What [`clean`] keeps.
#[derive(Clone, Debug, Default)]
pub struct CleanOptions {
    /// Words with a letter of any other script are removed. `None` finds the script from the text.
    pub scripts: Option<Scripts>,
    /// A language tag, such as `tr`, which brings its [`Orthography`](crate::text::Orthography).
    pub language: Option<String>,
    /// Keep words that hold a digit.
    pub keep_numerals: bool,
    /// Keep capital letters.
    pub keep_case: bool,
    /// Keep lines that have come before.
    pub keep_duplicates: bool,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// What [`clean`] wrote and what it removed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CleanReport {
    /// How many files of each kind were read.
    pub files: BTreeMap<String, u64>,
    /// The files of folders that were not.
    pub skipped: Vec<Skipped>,
    /// The scripts that were kept, by Unicode's names, or none if all were.
    pub scripts: Vec<String>,
    /// Lines written.
    pub lines: u64,
    /// Words written.
    pub words: u64,
    /// Lines that had no word left.
    pub empty_lines: u64,
    /// Lines that were the same as an earlier one, once cleaned.
    pub duplicate_lines: u64,
    /// Punctuation marks and symbols.
    pub punctuation: u64,
    /// Words that hold a digit.
    pub numerals: u64,
    /// Words with a letter of another script.
    pub foreign_words: u64,
    /// Words with a NUL, a replacement character or bytes that are not UTF-8.
    pub damaged_words: u64,
}

/// Cleans `inputs`, in order, into one corpus for training.
///
/// An input is a document or a folder of them. It may be gzipped, and `-` is standard input. The output is gzipped if its name ends in
/// `.gz`, and is replaced only once it is whole.
pub fn clean(
    inputs: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    options: &CleanOptions,
    context: &Context,
) -> Result<CleanReport> {
    let output = output.as_ref();
    if let Some(tag) =
        options.language.as_deref().filter(|&tag| Orthography::of(Some(tag)).language().is_none())
    {
        context.note(format!("\"{tag}\" is no language code, such as tr or fa; only the common rules apply"));
    }
    let files = Files::new().reads_documents(inputs).writes([output]);
    files.check()?;
    let mut sieve = Sieve::new(options);
    write_atomically(output, |out| {
        let mut write = |text: Vec<u8>| {
            let bytes = if has_extension(output, "gz") { compress(&text) } else { Ok(text) };
            bytes.and_then(|bytes| out.write_all(&bytes)).map_err(Error::io(output))
        };
        if options.scripts.is_some() {
            sieve.read(inputs, options, write, context)?;
        } else {
            // Only the whole text shows its script: a folder may begin with pages in another.
            let mut waiting = Waiting::new(output, files.output_folder())?;
            sieve.read(inputs, options, |text| waiting.push(&text), context)?;
            sieve.keep_own_script(waiting, &mut write, context)?;
        }
        let CleanReport { words, numerals, foreign_words, damaged_words, .. } = sieve.report;
        ensure!(
            words >= damaged_words,
            "most words hold U+FFFD, which a wrong conversion leaves; convert the original to UTF-8 again"
        );
        ensure!(words > 0 || foreign_words == 0, "every word is in another script than the one named");
        ensure!(words > 0 || numerals == 0, "every word holds a digit; keep numerals to keep such words");
        ensure!(words > 0, "the text holds no words");
        Ok(())
    })?;
    let Sieve { report, phrases, .. } = sieve;
    if options.scripts.is_some() && report.foreign_words > report.words {
        context.note("most words were in another script than the one named");
    }
    if phrases > report.words / 10 {
        context
            .note("this script is not split into words; put spaces between them with a word segmenter first");
    }
    Ok(report)
}

/// Spells each word one way, removes repeated lines, and keeps the counts.
#[derive(Default)]
struct Sieve {
    seen: Option<HashSet<u64>>,
    spellings: Spellings,
    report: CleanReport,
    phrases: u64,
}

impl Sieve {
    fn new(options: &CleanOptions) -> Self {
        Self { seen: (!options.keep_duplicates).then(HashSet::default), ..Self::default() }
    }

    fn read(
        &mut self,
        inputs: &[impl AsRef<Path>],
        options: &CleanOptions,
        mut write: impl FnMut(Vec<u8>) -> Result<()> + Send,
        context: &Context,
    ) -> Result<()> {
        let mut reading = Reading::default();
        Classes::within(options.scripts.as_ref(), |classes| {
            let tokenizer = Tokenizer::new(options, classes);
            inputs.iter().try_for_each(|input| {
                let take = |block, _| write(self.sift(block)?);
                reading.read(input.as_ref(), "cleaning", context, |text| tokenizer.clean(text), take)
            })
        })?;
        (self.report.files, self.report.skipped) = (reading.kinds, reading.skipped);
        self.report.scripts = options.scripts.as_ref().map(Scripts::names).unwrap_or_default();
        Ok(())
    }

    /// Sifts the cleaned lines again, without the words of other scripts than theirs.
    fn keep_own_script(
        &mut self,
        mut waiting: Waiting,
        mut write: impl FnMut(Vec<u8>) -> Result<()> + Send,
        context: &Context,
    ) -> Result<()> {
        let scripts = waiting.scripts()?.map_or_else(|| "any".parse(), Ok)?;
        (self.report.lines, self.report.words, self.report.scripts) = (0, 0, scripts.names());
        self.seen.iter_mut().for_each(HashSet::clear);
        scripts.with_test(|is_foreign| {
            waiting.replay(
                |text| Block::without_foreign(text, is_foreign),
                |block| write(self.sift(block)?),
                context,
            )
        })
    }

    /// The lines of a block that are to be written.
    fn sift(&mut self, block: Block) -> Result<Vec<u8>> {
        let report = &mut self.report;
        report.empty_lines += block.empty_lines;
        report.punctuation += block.punctuation;
        report.numerals += block.numerals;
        report.foreign_words += block.foreign_words;
        report.damaged_words += block.damaged_words;
        self.phrases += block.phrases;
        if let Some(seen) = &mut self.seen {
            seen.try_reserve(block.lines.len())
                .map_err(|_| Error::OutOfMemory(2 * size_of::<u64>() * seen.len()))?;
        }
        let mut text = self.spellings.respell(block.text, &block.spellings)?;
        let (mut start, mut kept) = (0, 0);
        for words in block.lines {
            let end = start + text[start..].find_byte(b'\n').map_or(0, |newline| newline + 1);
            if self.seen.as_mut().is_none_or(|seen| seen.insert(xxh3_64(&text[start..end]))) {
                if kept < start {
                    text.copy_within(start..end, kept);
                }
                kept += end - start;
                report.lines += 1;
                report.words += words;
            } else {
                report.duplicate_lines += 1;
            }
            start = end;
        }
        text.truncate(kept);
        Ok(text)
    }
}
