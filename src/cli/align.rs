//! `palama align`.

use std::path::PathBuf;
use std::time::Instant;

use palama::{AlignOptions, Effort, EncoderLoader, Files, Lexicon, Method, Space, Start, Step};

use super::console::Console;
use super::encoder::EncoderArguments;
use super::failure::{Failure, Outcome};
use super::input::InputArguments;
use super::model::Delivery;

/// Under its own name, so that clap takes a list for one value.
type Steps = Vec<Step>;

/// Learn to translate between two sets of word vectors, with or without a dictionary
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama align en.vec si.vec -o en-si.plm
  palama align en.vec si.vec -o en-si.plm --dictionary known.tsv
  palama align en.vec si.vec -o en-si.plm --encoder sentence-transformers/LaBSE
  palama align en.vec fr.vec -o en-fr.plm --method vecmap
  palama align en.vec si.vec -o en-si.plm -m iterative --source-steps order:0.15 --target-steps order:-0.15")]
pub struct Arguments {
    /// Vectors of the source language, most frequent word first
    source: PathBuf,
    /// Vectors of the target language
    target: PathBuf,
    /// Where to store the model
    #[arg(short, long, value_name = "OUT.plm")]
    output: PathBuf,
    /// Known translations to start from, a source and a target word per line
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    #[command(flatten)]
    encoder: EncoderArguments,
    /// How to learn the alignment
    #[arg(short, long, default_value_t, ignore_case = true)]
    method: Method,
    /// Post-process both languages first, with the steps of `palama process`
    #[arg(long, value_name = "STEP,...", value_parser = Step::parse_list)]
    steps: Option<Steps>,
    /// Post-process the source with these steps instead
    #[arg(long, value_name = "STEP,...", value_parser = Step::parse_list)]
    source_steps: Option<Steps>,
    /// Post-process the target with these steps instead
    #[arg(long, value_name = "STEP,...", value_parser = Step::parse_list)]
    target_steps: Option<Steps>,
    /// Where a published method gets its first pairs when there is no dictionary
    #[arg(long, default_value_t, ignore_case = true)]
    start: Start,
    /// How much work a published method does [default: published for vecmap, otherwise quick]
    #[arg(long, ignore_case = true)]
    effort: Option<Effort>,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Take the words that both vocabularies hold as the dictionary
    #[arg(long)]
    identical: bool,
    /// Fit the dictionary alone, and induce no further pairs
    #[arg(long)]
    no_self_learning: bool,
    /// Make no use of spelling
    #[arg(long, conflicts_with = "encoder")]
    structure_only: bool,
    /// Leave the target vectors as they are, so that several languages can share them
    #[arg(long)]
    fix_target: bool,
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

impl Arguments {
    pub fn run(self, console: &Console, loader: Option<EncoderLoader>) -> Outcome {
        let started = Instant::now();
        let context = console.writing_context();
        let files = Files::new().reads([&self.source, &self.target]).reads(&self.dictionary);
        let files = files.writes([&self.output]).writes(self.json.then_some("-"));
        files.check()?;
        let mut options = AlignOptions::default().with_method(self.method).with_seed(self.seed);
        options.dictionary = self
            .dictionary
            .as_ref()
            .map(|path| {
                Lexicon::open_for(
                    path,
                    [self.source_language.as_deref(), self.target_language.as_deref()],
                    &context,
                )
            })
            .transpose()?;
        options.steps = [self.source_steps, self.target_steps]
            .map(|own| own.or_else(|| self.steps.clone()).unwrap_or_default());
        options.start = self.start;
        options.effort = self.effort;
        options.identical = self.identical;
        options.self_learning = !self.no_self_learning;
        options.structure_only = self.structure_only;
        options.fix_target = self.fix_target;
        options.keep_failed = true;
        options.scratch_folder = files.output_folder();
        options.check().map_err(|error| Failure::Usage(error.to_string()))?;
        super::model::check_name(&self.output)?;
        options.encoder = self.encoder.open(loader, &context)?;

        let open = |path: &PathBuf, language: Option<String>| -> Outcome<Space> {
            let space = self.input.open(path, &context)?;
            Ok(match language {
                Some(tag) => space.with_language(tag),
                None => space,
            })
        };
        let alignment = {
            let source = open(&self.source, self.source_language)?;
            let target = open(&self.target, self.target_language)?;
            palama::align(&source, &target, &options, &context)?
        };

        let delivery =
            Delivery { output: &self.output, keep_failed: self.keep_failed, json: self.json, started };
        delivery.hand_over(&alignment, console, &context)
    }
}
