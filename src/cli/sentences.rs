//! `palama mine` and `palama align-words`.

use std::path::PathBuf;

use palama::formats::{Sheet, read_lines, save_text};
use palama::sentences::{DEFAULT_MARGIN, ParallelText, WordAligner, mine};
use palama::{Access, Alignment, Files, Lexicon, Side};

use super::console::Console;
use super::failure::{Failure, Outcome};

/// Find the sentences of two texts that translate each other
///
/// Prints the margin, the source sentence and the target sentence, parted by tabs, best first.
/// An OUT that ends in .csv is written for spreadsheets.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama mine en-si.plm news.en.txt news.si.txt -o pairs.tsv")]
pub struct Mine {
    /// A model from `palama align`
    model: PathBuf,
    /// Text in the source language, a sentence on each line
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// Text in the target language
    #[arg(value_name = "TRG")]
    target: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// SRC is in the model's target language, and TRG in its source language
    #[arg(long)]
    reverse: bool,
    /// How far a pair must stand out from its rivals; raise it for cleaner pairs. Below the default,
    /// pairs that chance explains are kept too
    #[arg(long, value_name = "M", default_value_t = DEFAULT_MARGIN)]
    min_margin: f32,
    /// Print line numbers, counted from 1, in place of the sentences
    #[arg(long)]
    line_numbers: bool,
}

impl Mine {
    pub fn run(self, console: &Console) -> Outcome {
        let output = self.output.as_deref().unwrap_or("-".as_ref());
        Files::new().reads([&self.model, &self.source, &self.target]).writes([output]).check()?;
        let context = if self.output.is_some() { console.writing_context() } else { console.context() };
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        let lines = [read_lines(&self.source, &context)?, read_lines(&self.target, &context)?];
        let from = if self.reverse { Side::Target } else { Side::Source };
        let pairs = mine(&alignment, from, [&lines[0], &lines[1]], self.min_margin, &context)?;
        let mut sheet = Sheet::new(self.output.as_deref(), &["margin", "source", "target"]);
        let cell = |side: usize, index: usize| match self.line_numbers {
            true => (index + 1).to_string().into(),
            false => lines[side][index].clone(),
        };
        for pair in &pairs {
            sheet.push(&[format!("{:.4}", pair.margin).into(), cell(0, pair.source), cell(1, pair.target)]);
        }
        console.say(format_args!(
            "found {} pairs among {} and {} lines",
            pairs.len(),
            lines[0].len(),
            lines[1].len()
        ));
        Ok(save_text(output, &sheet.into_bytes(), &context)?)
    }
}

/// Link the words of sentence pairs, in Pharaoh format
///
/// Line N of SRC translates line N of TRG. Each gets a line of links such as 0-0 1-2, which count the
/// tokens between spaces from 0. The aligner learns from the text; a model helps it, and lets it align
/// even a single pair. One TMX, PO or two-column file may stand for SRC and TRG.
#[derive(clap::Args)]
#[command(
    override_usage = "palama align-words [OPTIONS] [MODEL] <SRC> [TRG]",
    after_help = "Examples:
  palama align-words corpus.en corpus.fr -o corpus.align
  palama align-words en-fr.plm corpus.en corpus.fr
  palama align-words corpus.en-fr.tsv --dictionary known.tsv"
)]
pub struct AlignWords {
    /// A model if there is one, and the text
    #[arg(value_name = "FILE", required = true, num_args = 1..=3)]
    files: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Known translations, a source and a target word per line
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// SRC is in the model's target language, and TRG in its source language
    #[arg(long)]
    reverse: bool,
    /// The source's language tag, such as en [default: the model's]
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The target's language tag
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
}

impl AlignWords {
    pub fn run(self, console: &Console) -> Outcome {
        let output = self.output.as_deref().unwrap_or("-".as_ref());
        Files::new().reads(self.files.iter().chain(&self.dictionary)).writes([output]).check()?;
        let context = if self.output.is_some() { console.writing_context() } else { console.context() };
        let has_model = self.files.len() == 3
            || self.files[0].extension().is_some_and(|name| name == "plm")
            || Alignment::is_stored_at(&self.files[0]);
        let (model, texts) = self.files.split_at(usize::from(has_model));
        if texts.is_empty() || self.reverse && !has_model {
            let mistake = if has_model { "name the text after the model" } else { "--reverse needs a model" };
            return Err(Failure::Usage(mistake.into()));
        }
        let model =
            model.first().map(|path| super::model::open(path, Access::Verified, console)).transpose()?;
        let dictionary =
            self.dictionary.as_ref().map(|path| Lexicon::open_with(path, &context)).transpose()?;
        let from = if self.reverse { Side::Target } else { Side::Source };
        let mut aligner = WordAligner::new();
        let mut languages = [self.source_language.as_deref(), self.target_language.as_deref()];
        if let Some(model) = &model {
            let translator = model.translator(from);
            languages =
                [languages[0].or(translator.from().language()), languages[1].or(translator.to().language())];
            aligner = aligner.with_model(model, from);
        }
        if let Some(dictionary) = &dictionary {
            aligner = aligner.with_dictionary(dictionary);
        }
        let mut text = ParallelText::new(languages);
        text.read(texts, &context)?;
        Ok(aligner.write(&text, output, &context)?)
    }
}
