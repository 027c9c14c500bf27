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
        let tokens =
            space.counts().map(|counts| counts.iter().fold(0, |sum: u64, &count| sum.saturating_add(count)));
        let trained = [
            ("tokens", tokens.map(|sum| json!(sum))),
            ("subwords", space.ngram_lengths().map(|lengths| json!(lengths))),
        ];
        let trained = trained.into_iter().filter_map(|(key, value)| Some((key, value?)));
        if self.json {
            let mut info = json!({ "words": words, "dimension": dimension, "language": language });
            trained.for_each(|(key, value)| info[key] = value);
            return console.print_json(&info);
        }
        let mut out = console.stdout();
        writeln!(out, "words      {words}\ndimension  {dimension}")?;
        if let Some(language) = language {
            writeln!(out, "language   {language}")?;
        }
        for (key, value) in trained {
            writeln!(out, "{key:11}{value}")?;
        }
        Ok(out.flush()?)
    }
}
