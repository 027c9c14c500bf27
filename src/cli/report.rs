//! `palama report`.

use std::path::PathBuf;

use palama::{Access, Files, Lexicon, ReportOptions, Side};

use super::console::Console;
use super::failure::Outcome;

/// Write one HTML page on a model's quality, with a plot of its words
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama report en-si.plm -o en-si.html --test test.tsv")]
pub struct Arguments {
    /// A model from `palama learn` or `palama align`
    model: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    /// A test dictionary, which adds accuracy, calibration and errors
    #[arg(long, value_name = "DICT")]
    test: Option<PathBuf>,
    /// Translate from the target language to the source language
    #[arg(long)]
    reverse: bool,
    /// The random seed of the t-SNE plot
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        Files::new().reads([&self.model]).reads(&self.test).writes([&self.output]).check()?;
        let context = console.writing_context();
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        let from = if self.reverse { Side::Target } else { Side::Source };
        let translator = alignment.translator(from);
        let languages = [translator.from(), translator.to()].map(|space| space.language());
        let options = ReportOptions {
            from,
            test: self.test.map(|path| Lexicon::open_for(path, languages, &context)).transpose()?,
            seed: self.seed,
            ..Default::default()
        };
        palama::write_report(&alignment, &self.output, &options, &context)?;
        console.say(format_args!("wrote {}", self.output.display()));
        Ok(())
    }
}
