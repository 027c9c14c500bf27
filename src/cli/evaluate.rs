//! `palama evaluate`.

use std::io::Write;
use std::path::PathBuf;

use palama::{Access, Evaluation, Lexicon};

use super::console::Console;
use super::failure::Outcome;
use super::model::Model;

/// Score a model against a test dictionary
///
/// Any listed translation counts as right. Only covered words are scored: those that have a vector,
/// as does one of their translations.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama evaluate en-fr.plm test.tsv --retrieval csls --json")]
pub struct Arguments {
    #[command(flatten)]
    model: Model,
    /// A source word and a translation per line; with --reverse, target words come first
    dictionary: PathBuf,
    /// Print JSON, with fractions in place of percentages
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let context = console.context();
        let gold = Lexicon::open_with(&self.dictionary, &context)?;
        let alignment = self.model.open(Access::Verified, console)?;
        let evaluation = palama::evaluate(&self.model.translator(&alignment), &gold, &context)?;
        if self.json {
            return console.print_json(&evaluation);
        }
        let Evaluation { p_at_1, p_at_5, p_at_10, mrr, coverage, words, covered, .. } = evaluation;
        let mut out = console.stdout();
        for (name, share) in [("P@1", p_at_1), ("P@5", p_at_5), ("P@10", p_at_10), ("MRR", mrr)] {
            writeln!(out, "{name:9}{:6.2}%", 100.0 * share)?;
        }
        writeln!(out, "coverage {:6.2}% ({covered} of {words} words)", 100.0 * coverage)?;
        Ok(out.flush()?)
    }
}
