//! The arguments that choose a model, a direction and a retrieval rule.

use std::path::{Path, PathBuf};
use std::time::Instant;

use palama::{Access, Alignment, Context, Rating, Retrieval, Side, Translator, Verdict};

use super::failure::{Failure, Outcome};

/// Opens a model, with a warning if it is one that failed and was kept.
pub fn open(path: &Path, access: Access, console: &super::Console) -> Outcome<Alignment> {
    let alignment = Alignment::open_with(path, access)?;
    alignment.warn_if_failed(&console.context());
    Ok(alignment)
}

/// Fails if the name of a model that is to be written suggests another kind of file.
pub fn check_name(path: &Path) -> Outcome {
    Ok(Alignment::check_name(path)?)
}

/// How a command that makes a model ends.
pub struct Delivery<'a> {
    pub output: &'a Path,
    pub keep_failed: bool,
    pub json: bool,
    pub started: Instant,
}

impl Delivery<'_> {
    /// Stores the model if its verdict allows, and says what that is.
    pub fn hand_over(&self, alignment: &Alignment, console: &super::Console, context: &Context) -> Outcome {
        if self.stores(alignment.verdict()) {
            alignment.save_with(self.output, context)?;
        }
        self.conclude(alignment.report(), alignment.verdict(), console)
    }

    fn stores(&self, verdict: &Verdict) -> bool {
        verdict.rating != Rating::Failed || self.keep_failed
    }

    /// Says what became of a model that needs no more storing.
    pub fn conclude(
        &self,
        report: &impl serde::Serialize,
        verdict: &Verdict,
        console: &super::Console,
    ) -> Outcome {
        if self.json {
            console.print_json(report)?;
        }
        match verdict.rating {
            Rating::Failed => {
                let fate = if self.stores(verdict) {
                    "The model was stored all the same."
                } else {
                    "No model was written."
                };
                return Err(Failure::Verdict(format!("the alignment failed\n{verdict}\n{fate}")));
            }
            Rating::Good => console.say(verdict),
            _ => console.warn(verdict),
        }
        console.say(format_args!(
            "wrote {} in {:.1} s",
            self.output.display(),
            self.started.elapsed().as_secs_f32()
        ));
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct Model {
    /// A model from `palama align` or `palama learn`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Translate from the target language to the source language
    #[arg(long)]
    pub reverse: bool,
    /// How translations are ranked and scored
    #[arg(long, value_name = "RULE", default_value_t, ignore_case = true)]
    retrieval: Retrieval,
    /// The inverted softmax's beta
    #[arg(long, value_name = "BETA", default_value_t = Translator::DEFAULT_INVERSE_TEMPERATURE)]
    inverse_temperature: f32,
}

impl Model {
    pub fn open(&self, access: Access, console: &super::Console) -> Outcome<Alignment> {
        open(&self.path, access, console)
    }

    pub fn translator<'a>(&self, alignment: &'a Alignment) -> Translator<'a> {
        let from = if self.reverse { Side::Target } else { Side::Source };
        alignment
            .translator(from)
            .with_retrieval(self.retrieval)
            .with_inverse_temperature(self.inverse_temperature)
    }
}
