//! `palama review` and `palama revise`.

use std::path::PathBuf;

use palama::formats::read_lines;
use palama::{Access, Files, Lexicon, ReviewOptions, Side};

use super::console::Console;
use super::failure::Outcome;

/// Write one HTML page on which a speaker of the language checks entries
#[derive(clap::Args)]
#[command(after_help = "The page works offline and saves the answers as a file, for `palama revise`.

Example:\n  palama review en-si.plm -o review.html")]
pub struct Review {
    /// A model from `palama learn` or `palama align`
    model: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    /// The most entries to ask about; those that teach the most come first
    #[arg(long, value_name = "N", default_value_t = ReviewOptions::default().questions)]
    questions: usize,
    /// Ask only about the words of this file, one a line
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Ask about words of the target language
    #[arg(long)]
    reverse: bool,
}

impl Review {
    pub fn run(self, console: &Console) -> Outcome {
        Files::new().reads([&self.model]).reads(&self.words).writes([&self.output]).check()?;
        let context = console.writing_context();
        let options = ReviewOptions {
            from: if self.reverse { Side::Target } else { Side::Source },
            questions: self.questions,
            words: self.words.map(|path| read_lines(path, &context)).transpose()?,
            ..Default::default()
        };
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        palama::write_review(&alignment, &self.output, &options, &context)?;
        console.say(format_args!(
            "wrote {}; pass the file that it saves to `palama revise`",
            self.output.display()
        ));
        Ok(())
    }
}

/// Correct a model by a person's decisions, and let it learn from them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama revise en-si.plm decisions.csv -o en-si.2.plm")]
pub struct Revise {
    /// A model from `palama learn`, `palama align` or `palama revise`
    model: PathBuf,
    /// The file that a review page saved, an edited export, or any dictionary: 1 accepts a pair and 0 rejects it
    decisions: PathBuf,
    /// The model to write, which may be MODEL itself
    #[arg(short, long, value_name = "OUT.plm")]
    output: PathBuf,
    /// The target words come first, as in an export with --reverse
    #[arg(long)]
    reverse: bool,
}

impl Revise {
    pub fn run(self, console: &Console) -> Outcome {
        super::model::check_name(&self.output)?;
        Files::new().reads([&self.decisions]).writes([&self.output]).check()?;
        let context = console.writing_context();
        // Not every system lets a mapped file be replaced.
        let alignment = super::model::open(&self.model, Access::Copied, console)?;
        let mut languages = [alignment.source().language(), alignment.target().language()];
        languages.rotate_left(self.reverse.into());
        let decisions = Lexicon::open_for(&self.decisions, languages, &context)?;
        let decisions = if self.reverse { decisions.reversed() } else { decisions };
        palama::revise(&alignment, &decisions, &context)?.save_with(&self.output, &context)?;
        console.say(format_args!("wrote {}", self.output.display()));
        Ok(())
    }
}
