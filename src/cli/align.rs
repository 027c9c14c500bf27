//! `palama align`.

use std::path::PathBuf;

use palama::{AlignOptions, Effort, EncoderLoader, Files, Method, Rating, Space, Start, Step};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::making::Making;

/// Under its own name, so that clap takes a list for one value.
type Steps = Vec<Step>;

/// Learn to translate between two sets of word vectors, with or without a seed dictionary
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama align en.vec si.vec -o en-si.plm
  palama align en.vec si.vec -o en-si.plm --dictionary known.tsv
  palama align en.vec si.vec -o en-si.plm --encoder sentence-transformers/LaBSE
  palama align en.vec fr.vec -o en-fr.plm --method vecmap
  palama align en.vec si.vec -o en-si.plm -m iterative --steps order:0.15")]
pub struct Arguments {
    /// Vectors of the source language, most frequent word first
    source: PathBuf,
    /// Vectors of the target language
    target: PathBuf,
    #[command(flatten)]
    making: Making,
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
    /// The initialisation of a published method, when there is no seed dictionary
    #[arg(long, default_value_t, ignore_case = true)]
    start: Start,
    /// How much work a published method does [default: published for vecmap, otherwise quick]
    #[arg(long, ignore_case = true)]
    effort: Option<Effort>,
    /// Use identically spelt words as the seed dictionary
    #[arg(long)]
    identical: bool,
    /// Fit the seed dictionary alone, and induce no further pairs
    #[arg(long)]
    no_self_learning: bool,
    /// Make no use of spelling
    #[arg(long, conflicts_with = "encoder")]
    structure_only: bool,
    /// Leave the target vectors as they are, so that several languages can share them
    #[arg(long)]
    fix_target: bool,
}

impl Arguments {
    pub fn run(self, console: &Console, loader: Option<EncoderLoader>) -> Outcome {
        let (making, context) = (&self.making, console.writing_context());
        making.check(Files::new().reads([&self.source, &self.target]))?;
        let mut options = AlignOptions::default().with_method(self.method).with_seed(making.seed);
        options.dictionary = making.dictionary(&context)?;
        options.steps = [self.source_steps, self.target_steps]
            .map(|own| own.or_else(|| self.steps.clone()).unwrap_or_default());
        options.start = self.start;
        options.effort = self.effort;
        options.identical = self.identical;
        options.self_learning = !self.no_self_learning;
        options.structure_only = self.structure_only;
        options.fix_target = self.fix_target;
        // --json prints the whole report of a failed model too.
        options.keep_failed = true;
        options.scratch_folder = Files::new().writes([&making.output]).output_folder();
        options.check().map_err(|error| Failure::Usage(error.to_string()))?;
        options.encoder = making.encoder.open(loader, &context)?;

        let open = |path: &PathBuf, side: usize| -> Outcome<Space> {
            let space = making.input.open(path, &context)?;
            Ok(match making.languages()[side] {
                Some(tag) => space.with_language(tag),
                None => space,
            })
        };
        let alignment = palama::align(&open(&self.source, 0)?, &open(&self.target, 1)?, &options, &context)?;
        let is_written = alignment.verdict().rating != Rating::Failed || making.keep_failed;
        if is_written {
            alignment.save_with(&making.output, &context)?;
        }
        making.conclude(alignment.report(), alignment.verdict(), is_written, console)
    }
}
