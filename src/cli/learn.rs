//! `palama learn`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};
use palama::{EncoderLoader, LearnOptions, Side, Texts};
use serde_json::json;

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::making::Making;

/// Learn to translate from documents in two languages, or from translated sentences
///
/// A run that was stopped resumes from its last finished stage when the same command is given again.
#[derive(clap::Args)]
#[command(override_usage = "palama learn [OPTIONS] [<SRC> <TRG>] [--parallel <SRC> [TRG]]... -o <OUT.plm>")]
#[command(mut_arg("limit", |limit| limit.help("Read only the first N words of a file of vectors")))]
#[command(after_help = "Examples:
  palama learn english/ sinhala/ -o en-si.plm
  palama learn news.en.txt news.si.txt --parallel memory.tmx --dictionary known.xlsx -o en-si.plm
  palama learn --parallel bible.en bible.sw -o en-sw.plm
  palama learn en.vec sinhala/ --source english/ -o en-si.plm")]
#[command(group = clap::ArgGroup::new("texts").required(true).multiple(true).args(["inputs", "parallel", "source"]))]
pub struct Arguments {
    /// For each language, a file or a folder of documents (text, HTML, Markdown, DOCX, ODT, subtitles), or its
    /// word vectors (.vec, .bin, .npy, .plm)
    #[arg(value_names = ["SRC", "TRG"], num_args = 1..=2)]
    inputs: Vec<PathBuf>,
    /// More of the source language, like SRC; may be repeated
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// More of the target language
    #[arg(long, value_name = "PATH")]
    target: Vec<PathBuf>,
    #[command(flatten)]
    parallel: Parallel,
    #[command(flatten)]
    making: Making,
    /// Keep no example sentences from the text in the model
    #[arg(long)]
    no_examples: bool,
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
        // Clap's own count would not say that `--parallel` has taken SRC for its second file.
        if !matches!(self.inputs.len(), 0 | 2) {
            let advice = if self.parallel.0.is_empty() {
                ""
            } else {
                "; put them before --parallel, which takes up to two files"
            };
            return Err(Failure::Usage(format!("give SRC and TRG, one path for each language{advice}")));
        }
        let (making, context) = (&self.making, console.writing_context());
        let mut texts = Texts::new(making.languages());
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
        making.check(texts.files())?;
        let options = LearnOptions {
            dictionary: making.dictionary(&context)?,
            encoder: making.encoder.open(loader, &context)?,
            limit: making.input.options().limit,
            output: Some(making.output.clone()),
            keep_failed: making.keep_failed,
            no_examples: self.no_examples,
            seed: making.seed,
            ..LearnOptions::default()
        };
        match palama::learn(&texts, &options, &context) {
            Ok(model) => {
                let read = model.report().text.iter().filter(|text| text.words != [0; 2]);
                read.for_each(|text| console.say(text));
                making.conclude(model.report(), model.verdict(), true, console)
            }
            Err(error) => match error.verdict() {
                Some(verdict) => making.conclude(&json!({ "verdict": verdict }), verdict, false, console),
                None => Err(error.into()),
            },
        }
    }
}
