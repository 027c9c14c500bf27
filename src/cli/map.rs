//! `palama map`.

use std::path::PathBuf;

use palama::{Access, Files, ReadOptions, Side, Space, WriteOptions};

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;

/// Apply a model's mapping to new vectors
///
/// The vectors must come from the same embedding model as those that were aligned: more words of
/// the same file, say, or words built from its subwords. Others are refused, if the model knows
/// enough of their words to tell.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama map en-si.plm more-english.vec -o mapped.vec")]
pub struct Arguments {
    /// A model from `palama learn` or `palama align`
    model: PathBuf,
    /// Vectors in any format
    space: PathBuf,
    /// The file to write, in the format that its extension names
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The language that the vectors are in
    #[arg(long, default_value_t, ignore_case = true)]
    side: Side,
    #[command(flatten)]
    input: InputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let (context, writing) = (console.writing_context(), WriteOptions::default());
        Files::new().reads([&self.model, &self.space]).writes_vectors(&self.output, &writing)?.check()?;
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        let reading = ReadOptions { access: Access::Verified, ..self.input.options() };
        let space = Space::open_with(&self.space, &reading, &context)?;
        let mapped = alignment.map(self.side, &space, &context)?;
        mapped.save_with(&self.output, &writing, &context)?;
        console.say(format_args!("wrote {} words to {}", mapped.len(), self.output.display()));
        Ok(())
    }
}
