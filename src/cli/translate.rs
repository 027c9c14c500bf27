//! `palama translate`.

use std::path::PathBuf;

use palama::Pivot;

use super::console::Console;
use super::failure::Outcome;
use super::input::quick_access;
use super::model::Model;
use super::query::Query;

/// Print the best translations of words and terms: source, target and score
///
/// A score of 1 marks a known pair, from the seed dictionary or a review.
#[derive(clap::Args)]
#[command(mut_arg("k", |k| k.help("Translations per word [default: 1, or 3 with --entries]")))]
#[command(after_help = "Examples:
  palama translate en-fr.plm bridge house -k 3
  palama translate en-fr.plm \"prime minister\" bridges --entries
  palama translate en-fr.plm --reverse < french-words.txt
  palama translate en-fr.plm --through en-pt.plm maison")]
pub struct Arguments {
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    query: Query,
    /// Translate further with a second model, through the pivot language that the two share
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["retrieval", "inverse_temperature"])]
    through: Option<PathBuf>,
    /// Print dictionary entries: each word's headword, forms, translations and examples
    #[arg(long, conflicts_with_all = ["retrieval", "inverse_temperature"])]
    entries: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        self.query.check_files(&self.model.path)?;
        let alignment = self.model.open(quick_access(&self.model.path), console)?;
        let (translator, context) = (self.model.translator(&alignment), console.context());
        if let Some(path) = &self.through {
            self.query.check_files(path)?;
            let second = super::model::open(path, quick_access(path), console)?;
            let pivot = Pivot::new(&alignment, &second)?;
            let pivot = if self.model.reverse { pivot.reversed() } else { pivot };
            if self.entries {
                let search = |words: &[_], k| pivot.entries(words, k, &context);
                return self.query.show_entries(pivot.from().words(), console, search);
            }
            let search = |words: &[_], k| pivot.words(words, k, &context);
            return self.query.answer(pivot.from().words(), 1, console, |_| false, search);
        }
        if self.entries {
            let search = |words: &[_], k| translator.entries(words, k, &context);
            return self.query.show_entries(translator.from().words(), console, search);
        }
        self.query.answer(
            translator.from().words(),
            1,
            console,
            |found| translator.is_known(found),
            |words, k| translator.words(words, k, &context),
        )
    }
}
