//! A model's or a dictionary's translations in the files that MT toolkits and glossaries read. See `docs/export.md`.

mod bitext;
mod glossary;
mod probabilities;
mod sentencepiece;
mod shortlist;
mod table;
mod tokens;
mod toolkits;

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::model::selection::Selection;
use glossary::Glossary;
pub use shortlist::{Shortlist, ShortlistOptions};
use tokens::Tokens;

use crate::error::ensure;
use crate::formats::languages::language_tag;
use crate::formats::{Sheet, has_extension, without_gz, write_pieces};
use crate::names::{Reserved, named};
use crate::{Alignment, Context, Error, Files, GlossaryOrder, Result, Side, WriteOptions, write_atomically};

const WORDS_PER_PIECE: usize = 512;

named! {
    /// What [`export`] writes.
    pub enum ExportFormat {
        /// By the name: .xlsx, .tbx, .tmx or .lift, and else a lexicon.
        #[default]
        Auto = "auto",
        /// Source, target and confidence, separated by tabs, or as CSV if the name ends in .csv.
        Lexicon = "lexicon",
        /// Marian's lexical shortlist.
        Marian = "marian",
        /// CTranslate2's vocabulary map.
        Vmap = "vmap",
        /// Moses's two lexical tables, OUT.f2e and OUT.e2f.
        Moses = "moses",
        /// Bicleaner's dictionaries both ways, and its word frequencies if the model has counts.
        Bicleaner = "bicleaner",
        /// hunalign's dictionary.
        Hunalign = "hunalign",
        /// A TBX-Basic glossary, in the form of 2008 that most tools read.
        Tbx = "tbx",
        /// The same in the form of 2019.
        Tbx2019 = "tbx-2019",
        /// A TMX translation memory.
        Tmx = "tmx",
        /// An Excel workbook, with columns for a reviewer's decisions.
        Xlsx = "xlsx",
        /// A LIFT lexicon, for FieldWorks and WeSay.
        Lift = "lift",
        /// The source language's mapped vectors, in the format of the name's extension.
        SourceVectors = "source-vectors",
        /// The target language's mapped vectors.
        TargetVectors = "target-vectors",
    }
}

impl ExportFormat {
    /// The translations per word, unless a [`Selection`] says otherwise.
    pub fn default_k(self) -> usize {
        match self {
            Self::Marian | Self::Vmap => 50,
            Self::Moses | Self::Bicleaner => 20,
            _ => 1,
        }
    }

    /// The files that an export to `path` writes.
    pub fn files(self, path: &Path) -> Vec<PathBuf> {
        match self {
            Self::Moses => toolkits::moses_files(path).into(),
            Self::Bicleaner => bitext::bicleaner_files(path).into(),
            _ => vec![path.to_owned()],
        }
    }

    /// Whether people read it, rather than a toolkit.
    fn is_dictionary(self) -> bool {
        matches!(
            self,
            Self::Auto | Self::Lexicon | Self::Tbx | Self::Tbx2019 | Self::Tmx | Self::Xlsx | Self::Lift
        )
    }

    /// The format that `path` gets. Fails if its extension promises another.
    fn for_name(self, path: &Path) -> Result<Self> {
        let plain = without_gz(path);
        let is = |extension| has_extension(&plain, extension);
        let format = match self {
            Self::Auto if is("tbx") => Self::Tbx,
            Self::Auto if is("tmx") => Self::Tmx,
            // The other workbooks are refused below, with the advice that fits them.
            Self::Auto if is("xlsx") || is("xls") || is("ods") => Self::Xlsx,
            Self::Auto if is("lift") => Self::Lift,
            Self::Auto => Self::Lexicon,
            given => given,
        };
        let is_text = Sheet::check_name(path).is_ok();
        let is_open = is_text && !is("csv") && !is("tsv");
        let (own, fits) = match format {
            Self::SourceVectors | Self::TargetVectors => return Ok(format),
            Self::Lexicon => (".tsv or .csv, or choose a format such as tbx or source-vectors", is_text),
            Self::Tbx | Self::Tbx2019 => (".tbx", is("tbx") || is("xml") || is_open),
            Self::Tmx => (".tmx", is("tmx") || is("xml") || is_open),
            Self::Lift => (".lift", is("lift") || is("xml") || is_open),
            Self::Xlsx => (".xlsx", plain == path && (is("xlsx") || is_open)),
            // Marian reads a name that ends in .bin as its binary format.
            _ => (".txt or .gz, as it is neither binary nor a sheet", is_text && !is("csv")),
        };
        ensure!(
            fits,
            "{}: this extension is not that of the format {format}; end the name in {own}",
            path.display()
        );
        Ok(format)
    }
}

/// The files that define one language's tokens in an MT model. With neither, a vmap has whole words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TokenFiles {
    /// The model's vocabulary: YAML, JSON, or a token on each line.
    pub vocabulary: Option<PathBuf>,
    /// Its SentencePiece model, whose pieces are the vocabulary if no other is given.
    pub sentencepiece: Option<PathBuf>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

/// What [`export`] writes, and of which words.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    /// The format.
    pub format: ExportFormat,
    /// The direction and the pairs to keep.
    pub selection: Selection,
    /// For `marian` and `vmap`: the MT model's tokens in the language that it reads and in the one that it writes.
    pub tokens: [TokenFiles; 2],
    /// For `vmap`: how many of the most frequent target words are allowed in every sentence.
    pub always: Option<usize>,
    /// For `tbx`, `tmx` and `lift`: the tags of the languages translated from and into, if not the model's own.
    pub languages: [Option<String>; 2],
    /// A second model. Words are translated [through](crate::Pivot) the language that the two share.
    pub through: Option<Alignment>,
    /// Keep only this many entries: the surest, whatever the order.
    pub best: Option<usize>,
    /// The order. By default a model's glossary is by confidence and its lexicon by frequency, and a
    /// dictionary keeps its own.
    pub sort: Option<GlossaryOrder>,
    /// Whether each inflected form is an entry, and not only its headword. By default only in a `lexicon`.
    pub forms: Option<bool>,
    /// Whether names are kept. By default they are, except in the glossary of a whole model.
    pub names: Option<bool>,
    /// Whether function words are kept, with the same default.
    pub function_words: Option<bool>,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl ExportOptions {
    /// The default of [`always`](Self::always).
    pub const DEFAULT_ALWAYS: usize = 1000;

    /// Fails if the options contradict each other.
    pub fn check(&self) -> Result<()> {
        use ExportFormat::*;
        let given = self.tokens.each_ref().map(|files| *files != TokenFiles::default());
        ensure!(
            given == [false; 2] || matches!(self.format, Marian | Vmap),
            "an MT model's vocabulary applies only to the formats marian and vmap"
        );
        ensure!(
            given[0] == given[1],
            "give the MT model's tokens for both languages; if they share one file, name it twice"
        );
        ensure!(
            given[0] || self.format != Marian,
            "a Marian shortlist needs the MT model's tokens, because Marian reads out of bounds if the table lacks \
             one; give the source and target vocabularies of its --vocabs, or its two SentencePiece files"
        );
        self.languages.iter().flatten().try_for_each(|tag| language_tag(tag).map(drop))?;
        ensure!(
            self.always.is_none() || self.format == Vmap,
            "only a vmap lists words that are always allowed"
        );
        ensure!(
            !matches!(self.format, SourceVectors | TargetVectors) || self.selection == Selection::default(),
            "vectors are written whole; a direction and filters apply only to translations"
        );
        if let Some(setting) = self.shaping_setting() {
            ensure!(
                self.format.is_dictionary(),
                "{setting} applies only to the formats lexicon, xlsx, tbx, tmx and lift"
            );
        }
        ensure!(self.best != Some(0), "keep at least one entry");
        self.selection.check()
    }

    /// The first given setting that shapes the entries of a dictionary, in words.
    fn shaping_setting(&self) -> Option<&'static str> {
        self.setting_for_model_entries().or(first_given([
            (self.best.is_some(), "keeping the best entries"),
            (self.sort.is_some(), "sorting the entries"),
            (self.names.is_some(), "keeping or leaving out names"),
            (self.function_words.is_some(), "keeping or leaving out function words"),
        ]))
    }

    /// The first given setting that a dictionary file cannot serve.
    fn setting_for_models(&self) -> Option<&'static str> {
        self.setting_for_model_entries().or(first_given([
            (self.selection.mutual, "keeping only mutual translations"),
            (self.selection.top.is_some(), "keeping only the most frequent words"),
        ]))
    }

    /// The first given setting that needs both a model and a dictionary's format.
    fn setting_for_model_entries(&self) -> Option<&'static str> {
        first_given([
            (self.through.is_some(), "translating through a second model"),
            (self.forms.is_some(), "choosing forms or headwords"),
        ])
    }

    /// Checks all that can be checked before the work, and returns the format that `path` gets.
    fn prepare(&self, inputs: Files, path: &Path) -> Result<ExportFormat> {
        self.check()?;
        let format = self.format.for_name(path)?;
        inputs.exports(path, self)?.check().map(|()| format)
    }
}

fn first_given<const N: usize>(settings: [(bool, &'static str); N]) -> Option<&'static str> {
    settings.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
}

/// Writes a dictionary file in another format, without its rejected pairs, and returns the number of pairs.
///
/// It reads what [`Lexicon::open`](crate::Lexicon::open) does, and keeps parts of speech, examples and notes.
pub fn export_dictionary(
    dictionary: impl AsRef<Path>,
    path: impl AsRef<Path>,
    options: &ExportOptions,
    context: &Context,
) -> Result<usize> {
    let (dictionary, path) = (dictionary.as_ref(), path.as_ref());
    let format = options.prepare(Files::new().reads([dictionary]), path)?;
    ensure!(
        format.is_dictionary(),
        "the format {format} needs a model; a dictionary can become lexicon, xlsx, tbx, tmx or lift"
    );
    if let Some(setting) = options.setting_for_models() {
        let path = dictionary.display();
        return Err(Error::Invalid(format!("{setting} needs a model, and {path} is a dictionary")));
    }
    Glossary::of_dictionary(dictionary, options, context)?.save(path, format, options, context)
}

/// Writes an alignment in another tool's format, and returns the number of pairs, or of vectors.
///
/// A name that ends in `.gz` compresses the file. An existing file is replaced only by a whole one.
pub fn export(
    alignment: &Alignment,
    path: impl AsRef<Path>,
    options: &ExportOptions,
    context: &Context,
) -> Result<usize> {
    let path = path.as_ref();
    let format = options.prepare(Files::new(), path)?;
    for model in [alignment].into_iter().chain(&options.through) {
        format.files(path).iter().try_for_each(|file| model.protect_sources(file, None))?;
        model.warn_if_failed(context);
    }
    // Without a `k`, a selection has one translation of a word, or all its known ones.
    let k = options.selection.k.or(Some(format.default_k()).filter(|&k| k > 1));
    let selection = Selection { k, ..options.selection.clone() };
    let save_vectors = |side: Side| {
        let space = alignment.space(side);
        space.save_with(path, &WriteOptions::default(), context).map(|()| space.len())
    };
    let tokens = || Tokens::open_both(&options.tokens, &alignment.translator(selection.from), context);
    match format {
        ExportFormat::SourceVectors => save_vectors(Side::Source),
        ExportFormat::TargetVectors => save_vectors(Side::Target),
        ExportFormat::Lexicon if options.shaping_setting().is_none() => {
            let lexicon = alignment.lexicon(&selection, context)?;
            lexicon.write(path, true, context).map(|()| lexicon.entries.len())
        }
        ExportFormat::Bicleaner => bitext::write_bicleaner(alignment, &selection, path, context),
        ExportFormat::Hunalign => bitext::write_hunalign(alignment, &selection, path, context),
        ExportFormat::Marian => toolkits::write_marian(alignment, &selection, tokens()?, path, context),
        ExportFormat::Vmap => {
            let always = options.always.unwrap_or(ExportOptions::DEFAULT_ALWAYS);
            toolkits::write_vmap(alignment, &selection, tokens()?, always, path, context)
        }
        ExportFormat::Moses => toolkits::write_moses(alignment, &selection, path, context),
        _ => Glossary::of_model(alignment, format, options, context)?.save(path, format, options, context),
    }
}

/// A file of what `fill` makes of each of `0..count`, after an opening.
struct Document<'a, F> {
    opening: &'a [u8],
    count: usize,
    fill: F,
}

impl<F: Fn(usize, &mut Vec<u8>) + Sync> Document<'_, F> {
    fn write(&self, out: &mut (dyn Write + Send), path: &Path, context: &Context) -> Result<()> {
        let pieces = self.count.div_ceil(WORDS_PER_PIECE).max(1);
        write_pieces(out, path, pieces, context, |piece, bytes| {
            bytes.extend(if piece == 0 { self.opening } else { b"" });
            (piece * WORDS_PER_PIECE..self.count)
                .take(WORDS_PER_PIECE)
                .for_each(|item| (self.fill)(item, bytes));
        })
    }

    fn save(&self, path: &Path, context: &Context) -> Result<()> {
        write_atomically(path, |out| self.write(out, path, context))
    }
}
