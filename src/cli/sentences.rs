//! `palama mine` and `palama align-words`.

use std::path::PathBuf;

use palama::sentences::{MineOptions, ParallelText, WordAligner, mine_files};
use palama::{Access, Alignment, Files, Lexicon, Side};

use super::console::Console;
use super::failure::{Failure, Outcome};

/// Find the sentences of two texts that translate each other (bitext mining)
///
/// Prints the probability of a translation, the source and the target, separated by tabs, likeliest first.
/// Two plain text files are paired line by line; folders and documents are split into sentences. An OUT that
/// ends in .tmx is a translation memory, and one that ends in .csv is written for spreadsheets. Without a
/// model, the search starts from names, numbers, lengths and order.
#[derive(clap::Args)]
#[command(
    override_usage = "palama mine [OPTIONS] [MODEL] <SRC> <TRG>",
    after_help = "Examples:
  palama mine en-si.plm news.en.txt news.si.txt -o pairs.tsv
  palama mine site/en site/sw --source-language en --target-language sw -o memory.tmx"
)]
pub struct Mine {
    /// A model if there is one, and a file or folder in each language
    #[arg(value_name = "FILE", required = true, num_args = 2..=3)]
    files: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// SRC is in the model's target language, and TRG in its source language
    #[arg(long)]
    reverse: bool,
    /// The minimum probability of a pair; raise it for cleaner pairs
    #[arg(long, value_name = "P", default_value_t = MineOptions::default().min_score)]
    min_score: f32,
    /// Split the lines of plain text files into sentences
    #[arg(long, conflicts_with = "line_numbers")]
    sentences: bool,
    /// Print line numbers, counted from 1, in place of the lines
    #[arg(long)]
    line_numbers: bool,
    /// The source's language tag, such as en [default: the model's]
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The target's language tag
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
    #[arg(long, hide = true)]
    features: bool,
}

impl Mine {
    pub fn run(self, console: &Console) -> Outcome {
        let output = self.output.as_deref().unwrap_or("-".as_ref());
        let (model, texts) = split_model(&self.files, self.reverse)?;
        let [source, target] = texts else {
            return Err(Failure::Usage("name both texts after the model".into()));
        };
        Files::new().reads(model).writes([output]).check()?;
        let context = if self.output.is_some() { console.writing_context() } else { console.context() };
        let model = model.map(|path| super::model::open(path, Access::Verified, console)).transpose()?;
        let options = MineOptions {
            from: if self.reverse { Side::Target } else { Side::Source },
            min_score: self.min_score,
            sentences: self.sentences,
            line_numbers: self.line_numbers,
            source_language: self.source_language,
            target_language: self.target_language,
            features: self.features,
            ..MineOptions::default()
        };
        let mined = mine_files(model.as_ref(), [source, target], output, &options, &context)?;
        console.say(format_args!(
            "found {} pairs among {} and {} sentences; about {:.0} may be false",
            mined.pairs, mined.sentences[0], mined.sentences[1], mined.expected_false
        ));
        Ok(())
    }
}

/// The model, if the first of a command's files is one, and the others.
fn split_model(files: &[PathBuf], is_reversed: bool) -> Outcome<(Option<&PathBuf>, &[PathBuf])> {
    let has_model = files.len() == 3
        || files[0].extension().is_some_and(|name| name == "plm")
        || Alignment::is_stored_at(&files[0]);
    if is_reversed && !has_model {
        return Err(Failure::Usage("--reverse needs a model".into()));
    }
    Ok((has_model.then(|| &files[0]), &files[usize::from(has_model)..]))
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
    /// A seed dictionary: a source word and its translation on each line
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
        let (model, texts) = split_model(&self.files, self.reverse)?;
        if texts.is_empty() {
            return Err(Failure::Usage("name the text after the model".into()));
        }
        let model = model.map(|path| super::model::open(path, Access::Verified, console)).transpose()?;
        let from = if self.reverse { Side::Target } else { Side::Source };
        let mut aligner = WordAligner::new();
        let mut languages = [self.source_language.as_deref(), self.target_language.as_deref()];
        if let Some(model) = &model {
            let translator = model.translator(from);
            languages =
                [languages[0].or(translator.from().language()), languages[1].or(translator.to().language())];
            aligner = aligner.with_model(model, from);
        }
        let dictionary =
            self.dictionary.as_ref().map(|path| Lexicon::open_for(path, languages, &context)).transpose()?;
        if let Some(dictionary) = &dictionary {
            aligner = aligner.with_dictionary(dictionary);
        }
        let mut text = ParallelText::new(languages);
        text.read(texts, &context)?;
        Ok(aligner.write(&text, output, &context)?)
    }
}
