//! `palama learn`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Arg, ArgAction, ArgMatches, Command};
use palama::sentences::ParallelText;
use palama::{Files, LearnOptions, Lexicon};

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;
use super::model::Delivery;

/// Learn to translate from sentences and their translations
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama learn --parallel bible.en bible.sw -o en-sw.plm
  palama learn --parallel memory.tmx --parallel messages.po -o en-de.plm --dictionary known.tsv
  palama learn en.vec fr.vec --parallel corpus.en corpus.fr -o en-fr.plm")]
pub struct Arguments {
    /// Word vectors of both languages, which add the words that the text lacks
    #[arg(value_names = ["SRC", "TRG"], num_args = 2)]
    vectors: Vec<PathBuf>,
    #[command(flatten)]
    parallel: Parallel,
    /// Where to store the model
    #[arg(short, long, value_name = "OUT.plm")]
    output: PathBuf,
    /// Known translations, a source and a target word per line
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Store the model even if its verdict is `failed`; the exit status is still 3
    #[arg(long)]
    keep_failed: bool,
    /// The source's language tag, such as en
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The target's language tag
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
    /// Print the run's report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArguments,
}

/// The files of each `--parallel`, which clap's derive would run together.
struct Parallel(Vec<Vec<PathBuf>>);

impl clap::Args for Parallel {
    fn augment_args(command: Command) -> Command {
        let help = "Two files in which line N translates line N, or one TMX, PO, CSV or two-column file; may be repeated";
        let argument =
            Arg::new("parallel").long("parallel").help(help).value_names(["SRC", "TRG"]).num_args(1..=2);
        command
            .arg(argument.required(true).action(ArgAction::Append).value_parser(clap::value_parser!(PathBuf)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Parallel {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let texts = matches.get_occurrences::<PathBuf>("parallel").into_iter().flatten();
        Ok(Self(texts.map(|files| files.cloned().collect()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let (started, context) = (Instant::now(), console.writing_context());
        let inputs = self.parallel.0.iter().flatten().chain(&self.vectors).chain(&self.dictionary);
        Files::new().reads(inputs).writes([&self.output]).writes(self.json.then_some("-")).check()?;
        super::model::check_name(&self.output)?;
        let dictionary =
            self.dictionary.as_ref().map(|path| Lexicon::open_with(path, &context)).transpose()?;
        let vectors =
            self.vectors.iter().map(|path| self.input.open(path, &context)).collect::<Result<Vec<_>, _>>()?;
        let vectors = <&[_; 2]>::try_from(&vectors[..]).ok().map(|both| both.each_ref());
        let tags = [&self.source_language, &self.target_language];
        let mut text = ParallelText::new(
            [0, 1].map(|side| tags[side].as_deref().or(vectors.and_then(|both| both[side].language()))),
        );
        self.parallel.0.iter().try_for_each(|files| text.read(files, &context))?;
        let options = LearnOptions { dictionary, vectors, keep_failed: true, ..LearnOptions::default() };
        let alignment = palama::learn(&text, &options, &context)?;
        let delivery =
            Delivery { output: &self.output, keep_failed: self.keep_failed, json: self.json, started };
        delivery.hand_over(&alignment, console, &context)
    }
}
