//! `palama neighbors`.

use std::path::PathBuf;

use palama::Space;

use super::console::Console;
use super::failure::{Failure, Outcome};
use super::input::{InputArguments, quick_access};
use super::query::Query;

/// Print the nearest words in one language: word, neighbour and cosine
#[derive(clap::Args)]
#[command(mut_arg("k", |k| k.help("Neighbours per word [default: 10]")))]
#[command(after_help = "Example:\n  palama neighbors en.vec bridge -k 5")]
pub struct Arguments {
    /// Word vectors in any supported format; a .plm file opens at once
    space: PathBuf,
    #[command(flatten)]
    query: Query,
    /// Search approximately, which is far faster, with the index that `convert --index` stores
    #[arg(long)]
    approximate: bool,
    /// The share of the ten nearest words that an approximate search finds, up to 0.99
    #[arg(long, value_name = "SHARE", requires = "approximate", default_value_t = Space::DEFAULT_RECALL)]
    recall: f32,
    #[command(flatten)]
    input: InputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        if !Space::RECALLS.contains(&self.recall) {
            return Err(Failure::Usage("--recall is a share, from 0.01 to 0.99".into()));
        }
        let context = console.context();
        self.query.check_files(&self.space)?;
        let options = palama::ReadOptions { access: quick_access(&self.space), ..self.input.options() };
        let mut space = Space::open_with(&self.space, &options, &context)?;
        if self.approximate {
            if !space.has_index() {
                console.say("note: building an index for this run; `palama convert --index` stores one");
            }
            space = space.approximate(self.recall, &context)?;
        }
        self.query.answer(
            space.words(),
            10,
            console,
            |_| false,
            |words, k| space.neighbors_of_words(words, k, &context),
        )
    }
}
