//! `palama evaluate`.

use std::io::Write;
use std::path::PathBuf;

use palama::{Access, Band, Evaluation, Files, Lexicon};

use super::console::Console;
use super::failure::Outcome;
use super::model::Model;

/// Score a model against a test dictionary
///
/// Any listed translation counts as right. Only covered words are scored: those that have a vector,
/// as does one of their translations. The last line counts the others as wrong.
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
    /// Also print P@1 by the frequency of the test words
    #[arg(long)]
    bands: bool,
    /// List the wrongly translated words in this file, which may also be a .csv
    #[arg(long, value_name = "OUT.tsv")]
    errors: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let context = console.context();
        let files = Files::new().reads([&self.model.path, &self.dictionary]);
        files.clone().writes(["-"]).check()?;
        files.writes(&self.errors).writes(self.json.then_some("-")).check()?;
        let alignment = self.model.open(Access::Verified, console)?;
        let translator = self.model.translator(&alignment);
        let languages = [translator.from(), translator.to()].map(|space| space.language());
        let gold = Lexicon::open_for(&self.dictionary, languages, &context)?;
        let evaluation = palama::evaluate(&translator, &gold, &context)?;
        self.errors.iter().try_for_each(|path| evaluation.save_errors_with(&translator, path, &context))?;
        if self.json {
            return console.print_json(&evaluation);
        }
        let Evaluation { p_at_1, p_at_5, p_at_10, mrr, coverage, words, covered, .. } = evaluation;
        let mut out = console.stdout();
        let estimate = |share: f64, [low, high]: [f64; 2]| {
            format!("{:6.2}% (95% interval {:.1} to {:.1})", 100.0 * share, 100.0 * low, 100.0 * high)
        };
        writeln!(out, "P@1      {}", estimate(p_at_1, evaluation.p_at_1_interval))?;
        writeln!(out, "P@5      {}", estimate(p_at_5, evaluation.p_at_5_interval))?;
        writeln!(out, "P@10     {}", estimate(p_at_10, evaluation.p_at_10_interval))?;
        writeln!(out, "MRR      {:6.2}%", 100.0 * mrr)?;
        writeln!(out, "coverage {:6.2}% ({covered} of {words} words)", 100.0 * coverage)?;
        writeln!(out, "P@1 over all words {:.2}%", 100.0 * evaluation.p_at_1_all)?;
        if self.bands {
            writeln!(out, "\nfrequency rank    words  P@1")?;
            for &Band { ranks: [first, last], covered, p_at_1, p_at_1_interval, .. } in &evaluation.bands {
                writeln!(
                    out,
                    "{:16}{covered:7} {}",
                    format!("{first} to {last}"),
                    estimate(p_at_1, p_at_1_interval)
                )?;
            }
        }
        Ok(out.flush()?)
    }
}
