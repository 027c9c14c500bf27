//! `palama convert`.

use std::path::PathBuf;

use clap::Args;
use palama::formats::{Digits, Format};
use palama::{Access, Files, ReadOptions, Space, Values, WriteOptions};

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::input::InputArguments;

/// Convert vectors from one format to another
///
/// The input's format is told from its content, and the output's from its name: .plm, .vec, .glove,
/// .bin or .npy, with .gz to compress it.
#[derive(Args)]
#[command(after_help = "Example:\n  palama convert cc.si.300.vec.gz si.plm --limit 200000 --language si")]
pub struct Convert {
    /// Vectors in any format, gzipped or not; - is standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write
    #[arg(value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    reading: InputArguments,
    /// The words of a NumPy matrix, one a line [default: the .vocab file beside it]
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// The output's format [default: by its extension]
    #[arg(long)]
    format: Option<Format>,
    /// How text formats write numbers
    #[arg(long, value_enum, default_value_t)]
    digits: Digits,
    /// The numbers of a .plm file; quantised ones give a smaller file that is slower to open
    #[arg(long, value_name = "TYPE", default_value_t, ignore_case = true)]
    values: Values,
    /// Add an index to a .plm file, for `neighbors --approximate`
    #[arg(long)]
    index: bool,
    /// A language tag, such as si, to keep in a .plm file
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

impl Convert {
    pub fn run(self, console: &Console) -> Outcome {
        let writing = WriteOptions {
            format: self.format,
            digits: self.digits,
            values: self.values,
            ..Default::default()
        };
        Files::new()
            .reads([&self.input])
            .reads(&self.words)
            .writes_vectors(&self.output, &writing)?
            .check()?;
        if self.index && writing.format_of(&self.output)? != Format::Store {
            return Err(Failure::Usage("only a .plm file holds an index".into()));
        }
        let reading =
            ReadOptions { access: Access::Verified, word_list: self.words, ..self.reading.options() };
        let mut space = Space::open_with(&self.input, &reading, &console.context())?;
        if let Some(tag) = self.language {
            space = space.with_language(tag);
        }
        if self.index {
            space = space.approximate(Space::DEFAULT_RECALL, &console.context())?;
        }
        space.save_with(&self.output, &writing, &console.writing_context())?;
        let (words, dimension) = (space.len(), space.dimension());
        console
            .say(format_args!("wrote {words} words of {dimension} dimensions to {}", self.output.display()));
        Ok(())
    }
}
