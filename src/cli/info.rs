//! `palama info`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use palama::{Access, ReadOptions, Space};
use serde_json::json;

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;

/// Describe a file of vectors
///
/// Any format but a .plm store is read whole, so this also checks the file.
#[derive(Args)]
pub struct Info {
    /// Vectors in any format, gzipped or not; - is standard input
    file: PathBuf,
    #[command(flatten)]
    reading: InputArguments,
    /// Read a .plm store whole too, and check its checksums
    #[arg(long)]
    verify: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, console: &Console) -> Outcome {
        let access = if self.verify { Access::Verified } else { Access::Mapped };
        let options = ReadOptions { access, ..self.reading.options() };
        let space = Space::open_with(&self.file, &options, &console.context())?;
        let (words, dimension, language) = (space.len(), space.dimension(), space.language());
        if self.json {
            return console
                .print_json(&json!({ "words": words, "dimension": dimension, "language": language }));
        }
        let mut out = console.stdout();
        writeln!(out, "words      {words}\ndimension  {dimension}")?;
        if let Some(language) = language {
            writeln!(out, "language   {language}")?;
        }
        Ok(out.flush()?)
    }
}
