//! `palama testset`.

use std::num::NonZero;
use std::path::PathBuf;

use palama::{Files, Lexicon, Space, testset};

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;

/// Make a test dictionary: of frequent words, of rare words, or from line-aligned text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama testset frequent en.vec si.vec all.tsv -o frequent.tsv --exclude seeds.tsv
  palama testset parallel reports.en.txt reports.si.txt -o reports.tsv")]
pub struct Arguments {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// The most frequent words that a dictionary covers
    Frequent(Selection),
    /// The rarest words that a dictionary covers
    Rare(Selection),
    /// Words that co-occur in line-aligned parallel text
    Parallel(Texts),
}

#[derive(clap::Args)]
struct Texts {
    /// The source language's text, a sentence on each line
    source: PathBuf,
    /// Its translation, line for line
    target: PathBuf,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// The dictionary to write
    #[arg(short, long, value_name = "OUT.tsv")]
    output: PathBuf,
    /// The most source words to take
    #[arg(long, value_name = "N", default_value = "500")]
    words: NonZero<usize>,
}

#[derive(clap::Args)]
struct Selection {
    /// The source language's vectors
    source: PathBuf,
    /// The target language's
    target: PathBuf,
    #[command(flatten)]
    common: Common,
    /// The dictionary to choose from
    dictionary: PathBuf,
    /// Leave out the source words of this seed dictionary
    #[arg(long, value_name = "FILE")]
    exclude: Option<PathBuf>,
    #[command(flatten)]
    input: InputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let context = console.writing_context();
        let (source, target, Common { output, words }, selection) = match &self.kind {
            Kind::Frequent(selection) | Kind::Rare(selection) => {
                (&selection.source, &selection.target, &selection.common, Some(selection))
            }
            Kind::Parallel(Texts { source, target, common }) => (source, target, common, None),
        };
        let dictionaries = selection.iter().flat_map(|given| given.exclude.iter().chain([&given.dictionary]));
        Files::new().reads([source, target]).reads(dictionaries).writes([output]).check()?;
        let made = match selection {
            None => testset::from_parallel_text([source, target], words.get(), &context)?,
            Some(Selection { dictionary, exclude, input, .. }) => {
                let spaces = [&input.open(source, &context)?, &input.open(target, &context)?];
                let open = |path| Lexicon::open_for(path, spaces.map(Space::language), &context);
                let (dictionary, seeds) = (open(dictionary)?, exclude.as_ref().map(open).transpose()?);
                let rarest = matches!(self.kind, Kind::Rare(_));
                testset::by_frequency(&dictionary, spaces, &seeds.unwrap_or_default(), words.get(), rarest)?
            }
        };
        made.save_with(output, &context)?;
        console.say(format_args!("wrote {} pairs to {}", made.entries.len(), output.display()));
        Ok(())
    }
}
