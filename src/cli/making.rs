//! What `align` and `learn` share: their options, and how they end.

use std::path::PathBuf;
use std::time::Instant;

use palama::{Alignment, Context, Files, Lexicon, Rating, Verdict};

use super::console::Console;
use super::encoder::EncoderArguments;
use super::failure::{Failure, Outcome};
use super::input::InputArguments;

#[derive(clap::Args)]
pub struct Making {
    /// The model to write
    #[arg(short, long, value_name = "OUT.plm")]
    pub output: PathBuf,
    /// A seed dictionary: a source word and its translation on each line, or a CSV, XLSX or TBX glossary
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    #[command(flatten)]
    pub encoder: EncoderArguments,
    /// The source's language tag, such as en
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The target's language tag
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Write the model even if its verdict is `failed`; the exit status is still 3
    #[arg(long)]
    pub keep_failed: bool,
    /// Print the run's report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub input: InputArguments,
    #[arg(skip = Instant::now())]
    started: Instant,
}

impl Making {
    pub fn languages(&self) -> [Option<&str>; 2] {
        [self.source_language.as_deref(), self.target_language.as_deref()]
    }

    /// Checks the outputs against the command's own `inputs` and the dictionary.
    pub fn check(&self, inputs: Files) -> Outcome {
        let files = inputs.reads(&self.dictionary).writes([&self.output]).writes(self.json.then_some("-"));
        files.check()?;
        Ok(Alignment::check_name(&self.output)?)
    }

    pub fn dictionary(&self, context: &Context) -> Outcome<Option<Lexicon>> {
        let open = |path| Lexicon::open_for(path, self.languages(), context);
        Ok(self.dictionary.as_ref().map(open).transpose()?)
    }

    /// Gives the verdict, and says what became of the model.
    pub fn conclude(
        &self,
        report: &impl serde::Serialize,
        verdict: &Verdict,
        is_written: bool,
        console: &Console,
    ) -> Outcome {
        if self.json {
            console.print_json(report)?;
        }
        match verdict.rating {
            Rating::Failed => {
                let fate =
                    if is_written { "The model was stored all the same." } else { "No model was written." };
                return Err(Failure::Verdict(format!("the alignment failed\n{verdict}\n{fate}")));
            }
            Rating::Good => console.say(verdict),
            _ => console.warn(verdict),
        }
        let (output, seconds) = (self.output.display(), self.started.elapsed().as_secs_f32());
        console.say(format_args!("wrote {output} in {seconds:.1} s"));
        Ok(())
    }
}
