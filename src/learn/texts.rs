//! What [`learn`](super::learn) is given, and reading it.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::{LearnOptions, Pairs};
use crate::corpus::{Documents, DocumentsBuilder};
use crate::error::ensure;
use crate::formats::{has_extension, without_gz};
use crate::sentences::ParallelText;
use crate::{Access, Context, Error, Files, ReadOptions, Result, Side, Space};

/// Files with these extensions hold word vectors.
const VECTORS: [&str; 4] = ["plm", "vec", "bin", "npy"];

/// Documents and translated sentences to [`learn`](super::learn) from. Nothing is read before that.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    languages: [Option<String>; 2],
    paths: [Vec<PathBuf>; 2],
    documents: [Vec<Vec<u8>>; 2],
    parallel: Vec<Vec<PathBuf>>,
    pairs: [Vec<Vec<u8>>; 2],
}

/// All that was given, read and checked.
pub(super) struct Material<'a> {
    /// The documents of each language, followed by its half of the parallel text.
    pub documents: [Documents; 2],
    pub parallel: ParallelText,
    /// Where the parallel text lies among the documents' sentences.
    pub pairs: Pairs,
    /// Whether a language has any text besides.
    pub has_documents: [bool; 2],
    pub vectors: [Option<Space<'a>>; 2],
}

fn holds_vectors(path: &Path) -> bool {
    !path.is_dir() && VECTORS.iter().any(|extension| has_extension(&without_gz(path), extension))
}

impl Texts {
    /// No text yet. The tags of the source and the target language decide how words are split, and choose
    /// among the languages of a translation memory.
    pub fn new(languages: [Option<&str>; 2]) -> Self {
        Self { languages: languages.map(|tag| tag.map(String::from)), ..Self::default() }
    }

    /// Adds a document or a folder of them, or else a `.vec`, `.bin`, `.npy` or `.plm` file of word vectors.
    pub fn add_path(&mut self, side: Side, path: impl AsRef<Path>) -> &mut Self {
        self.paths[side as usize].push(path.as_ref().to_owned());
        self
    }

    /// Adds a document of plain text.
    pub fn add_document(&mut self, side: Side, text: impl AsRef<[u8]>) -> &mut Self {
        self.documents[side as usize].push(text.as_ref().to_owned());
        self
    }

    /// Adds two files in which line N translates line N, or one TMX, PO, CSV or two-column file.
    pub fn add_parallel(&mut self, paths: &[impl AsRef<Path>]) -> &mut Self {
        self.parallel.push(paths.iter().map(|path| path.as_ref().to_owned()).collect());
        self
    }

    /// Adds a sentence and its translation.
    pub fn add_pair(&mut self, source: impl AsRef<[u8]>, target: impl AsRef<[u8]>) -> &mut Self {
        self.pairs[0].push(source.as_ref().to_owned());
        self.pairs[1].push(target.as_ref().to_owned());
        self
    }

    /// The files that will be read.
    pub fn files(&self) -> Files {
        Files::new().reads_documents(self.paths.iter().flatten()).reads(self.parallel.iter().flatten())
    }

    pub(super) fn read<'a>(&self, options: &LearnOptions<'a>, context: &Context) -> Result<Material<'a>> {
        let has_parallel = !self.parallel.is_empty() || !self.pairs[0].is_empty();
        let has_documents = [0, 1].map(|side| {
            !self.documents[side].is_empty() || self.paths[side].iter().any(|path| !holds_vectors(path))
        });
        let vectors = [self.vectors(0, options, context)?, self.vectors(1, options, context)?];
        for (side, name) in Side::ALL.iter().enumerate() {
            ensure!(
                has_parallel || has_documents[side] || vectors[side].is_some(),
                "there is nothing to learn the {name} language from; give its documents, or parallel text"
            );
        }
        let mut parallel = ParallelText::new([0, 1].map(|side| {
            self.languages[side].as_deref().or(vectors[side].as_ref().and_then(Space::language))
        }));
        // A translation memory may name the languages, by which the documents are split. So it is read first.
        let failed = || Error::io(Path::new("the temporary file of the parallel text"));
        let mut aside = BufWriter::new(tempfile::tempfile().map_err(failed())?);
        let mut put_aside = |pair: [&[u8]; 2]| {
            pair.iter().try_for_each(|sentence| write_line(&mut aside, sentence)).map_err(failed())
        };
        self.parallel.iter().try_for_each(|paths| parallel.read_also(paths, &mut put_aside, context))?;
        if !self.pairs[0].is_empty() {
            parallel.extend([&self.pairs[0], &self.pairs[1]])?;
            self.pairs[0]
                .iter()
                .zip(&self.pairs[1])
                .try_for_each(|(source, target)| put_aside([source, target]))?;
        }

        let mut builders = parallel.languages.each_ref().map(|tag| DocumentsBuilder::new(tag.as_deref()));
        for (side, builder) in builders.iter_mut().enumerate() {
            let mut paths = self.paths[side].iter().filter(|path| !holds_vectors(path));
            paths.try_for_each(|path| builder.read(path, context))?;
            self.documents[side].iter().try_for_each(|text| builder.push_text(text))?;
        }
        aside.rewind().map_err(failed())?;
        let mut lines = BufReader::new(aside.get_ref()).split(b'\n');
        let mut pairs = Pairs::new();
        for _ in 0..parallel.len() {
            let mut push = |side: usize| {
                let sentence = lines.next().transpose().map_err(failed())?.unwrap_or_default();
                builders[side].push_sentence(sentence).map(|index| index..index + 1)
            };
            pairs.push([push(0)?, push(1)?]);
        }
        let documents = DocumentsBuilder::finish_both(builders, context)?;
        check_against_documents(&documents, &pairs)?;
        Ok(Material { documents, parallel, pairs, has_documents, vectors })
    }

    fn vectors<'a>(
        &self,
        side: usize,
        options: &LearnOptions<'a>,
        context: &Context,
    ) -> Result<Option<Space<'a>>> {
        let paths: Vec<_> = self.paths[side].iter().filter(|path| holds_vectors(path)).collect();
        ensure!(
            paths.len() + usize::from(options.vectors[side].is_some()) <= 1,
            "the {} language has more than one set of vectors; choose one",
            Side::ALL[side]
        );
        let reading =
            ReadOptions { access: Access::Verified, limit: options.limit, ..ReadOptions::default() };
        let opened = paths.first().map(|path| Space::open_with(path, &reading, context)).transpose()?;
        Ok(opened.or_else(|| options.vectors[side].cloned()))
    }
}

/// Fails if each half of the parallel text shares more words with the other language's documents than with its own.
fn check_against_documents(documents: &[Documents; 2], pairs: &Pairs) -> Result<()> {
    const SAMPLED_SENTENCES: usize = 2_000;
    const TELLING_WORDS: usize = 20;
    let Some(first) = pairs.first() else { return Ok(()) };
    let words = |side: usize, sentences: Range<usize>| -> Result<HashSet<Vec<u8>>> {
        let (step, mut words) = (sentences.len() / SAMPLED_SENTENCES + 1, HashSet::new());
        for sentence in sentences.step_by(step) {
            words.extend(documents[side].text(sentence)?.split(u8::is_ascii_whitespace).map(<[u8]>::to_vec));
        }
        Ok(words)
    };
    let read = [words(0, 0..first[0].start)?, words(1, 0..first[1].start)?];
    let given =
        [words(0, first[0].start..documents[0].len())?, words(1, first[1].start..documents[1].len())?];
    let shared =
        |flip: usize| (0..2).map(|side| given[side].intersection(&read[side ^ flip]).count()).sum::<usize>();
    ensure!(
        shared(1) <= 2 * shared(0) + TELLING_WORDS,
        "the parallel text's languages are the other way round from the documents'; swap its files or columns, or \
         name the languages"
    );
    Ok(())
}

fn write_line(out: &mut impl Write, sentence: &[u8]) -> io::Result<()> {
    sentence
        .split(|&byte| byte == b'\n')
        .try_for_each(|line| out.write_all(line).and(out.write_all(b" ")))?;
    out.write_all(b"\n")
}
