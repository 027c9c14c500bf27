//! `palama learn`.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Arg, ArgAction, ArgMatches, Command};
use palama::{EncoderLoader, LearnOptions, Lexicon, Side, Texts};

use super::console::Console;
use super::encoder::EncoderArguments;
use super::failure::Outcome;
use super::input::InputArguments;
use super::model::Delivery;

/// Learn to translate from documents in two languages, or from translated sentences
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama learn english/ sinhala/ -o en-si.plm
  palama learn news.en.txt news.si.txt --parallel memory.tmx --dictionary known.xlsx -o en-si.plm
  palama learn --parallel bible.en bible.sw -o en-sw.plm
  palama learn en.vec sinhala/ --source english/ -o en-si.plm")]
#[command(group = clap::ArgGroup::new("texts").required(true).multiple(true).args(["inputs", "parallel", "source"]))]
pub struct Arguments {
    /// For each language, a file or a folder of documents (text, HTML, Markdown, DOCX, ODT, subtitles), or its
    /// word vectors (.vec, .bin, .npy, .plm)
    #[arg(value_names = ["SRC", "TRG"], num_args = 2)]
    inputs: Vec<PathBuf>,
    /// More of the source language, like SRC; may be repeated
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// More of the target language
    #[arg(long, value_name = "PATH")]
    target: Vec<PathBuf>,
    #[command(flatten)]
    parallel: Parallel,
    /// Where to store the model. A run that is stopped goes on from its last finished stage
    #[arg(short, long, value_name = "OUT.plm")]
    output: PathBuf,
    /// Known translations, a source and a target word per line
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    #[command(flatten)]
    encoder: EncoderArguments,
    /// Quote no sentence of the text in the model
    #[arg(long)]
    no_examples: bool,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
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
        command.arg(argument.action(ArgAction::Append).value_parser(clap::value_parser!(PathBuf)))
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
    pub fn run(self, console: &Console, loader: Option<EncoderLoader>) -> Outcome {
        let (started, context) = (Instant::now(), console.writing_context());
        let tags = [self.source_language.as_deref(), self.target_language.as_deref()];
        let mut texts = Texts::new(tags);
        for (place, (more, side)) in
            [(&self.source, Side::Source), (&self.target, Side::Target)].into_iter().enumerate()
        {
            for path in self.inputs.get(place).into_iter().chain(more) {
                texts.add_path(side, path);
            }
        }
        for files in &self.parallel.0 {
            texts.add_parallel(files);
        }
        texts
            .files()
            .reads(&self.dictionary)
            .writes([&self.output])
            .writes(self.json.then_some("-"))
            .check()?;
        super::model::check_name(&self.output)?;
        let options = LearnOptions {
            dictionary: self
                .dictionary
                .as_ref()
                .map(|path| Lexicon::open_for(path, tags, &context))
                .transpose()?,
            encoder: self.encoder.open(loader, &context)?,
            limit: self.input.options().limit,
            output: Some(self.output.clone()),
            keep_failed: self.keep_failed,
            no_examples: self.no_examples,
            seed: self.seed,
            ..LearnOptions::default()
        };
        let delivery =
            Delivery { output: &self.output, keep_failed: self.keep_failed, json: self.json, started };
        match palama::learn(&texts, &options, &context) {
            Ok(model) => {
                model
                    .report()
                    .text
                    .iter()
                    .filter(|text| text.words != [0; 2])
                    .for_each(|text| console.say(text));
                delivery.conclude(model.report(), model.verdict(), console)
            }
            Err(error) => match error.verdict() {
                Some(verdict) => Delivery { keep_failed: false, ..delivery }.conclude(
                    &serde_json::json!({ "verdict": verdict }),
                    verdict,
                    console,
                ),
                None => Err(error.into()),
            },
        }
    }
}
