//! `palama export`.

use std::path::PathBuf;

use palama::formats::read_lines;
use palama::{Access, ExportFormat, ExportOptions, Files, Selection, Side, TokenFiles};

use super::console::Console;
use super::failure::{Failure, Outcome};

/// Write a model's translations for a spreadsheet, a glossary or an MT toolkit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama export en-si.plm -o lexicon.csv --min-confidence 0.5
  palama export en-si.plm -o glossary.tbx --words terms.txt -k 3 --source-language en --target-language si
  palama export en-si.plm --format marian -o lex.gz --source-spm en.spm --target-spm si.spm")]
pub struct Arguments {
    /// A model from `palama align`
    model: PathBuf,
    /// The file to write; .gz compresses it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write
    #[arg(short, long, default_value_t, ignore_case = true)]
    format: ExportFormat,
    /// Translate from the target language to the source language
    #[arg(long)]
    reverse: bool,
    /// For tbx and tmx, the tag of the language that is translated from [default: the model's]
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The tag of the language that is translated into
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
    /// Translations per word [default: 1; 20 for moses and bicleaner; 50 for marian and vmap]
    #[arg(short, value_name = "N", help_heading = "Filters")]
    k: Option<usize>,
    /// Keep pairs of at least this confidence
    #[arg(long, value_name = "P", default_value_t = 0.0, help_heading = "Filters")]
    min_confidence: f32,
    /// Keep pairs whose translation leads back to the word
    #[arg(long, help_heading = "Filters")]
    mutual: bool,
    /// Translate only the N most frequent words
    #[arg(long, value_name = "N", help_heading = "Filters")]
    top: Option<usize>,
    /// Translate only the words of this file, one a line
    #[arg(long, value_name = "FILE", help_heading = "Filters")]
    words: Option<PathBuf>,
    /// The vocabulary that the MT model reads: .yml, .json, or a token on each line
    #[arg(long, value_name = "FILE", help_heading = "MT model")]
    source_vocabulary: Option<PathBuf>,
    /// The vocabulary that it writes
    #[arg(long, value_name = "FILE", help_heading = "MT model")]
    target_vocabulary: Option<PathBuf>,
    /// The SentencePiece model of the text that it reads
    #[arg(long, value_name = "FILE", help_heading = "MT model")]
    source_spm: Option<PathBuf>,
    /// The SentencePiece model of the text that it writes
    #[arg(long, value_name = "FILE", help_heading = "MT model")]
    target_spm: Option<PathBuf>,
    /// The most frequent target words that a vmap allows in every sentence [default: 1000]
    #[arg(long, value_name = "N", help_heading = "MT model")]
    always: Option<usize>,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let files = self.format.files(&self.output);
        let inputs = Files::new().reads([&self.model]).reads(&self.words);
        let context = console.writing_context();
        let options = ExportOptions {
            format: self.format,
            selection: Selection {
                from: if self.reverse { Side::Target } else { Side::Source },
                k: self.k,
                min_confidence: self.min_confidence,
                mutual: self.mutual,
                top: self.top,
                words: self.words.map(|path| read_lines(path, &context)).transpose()?,
                ..Default::default()
            },
            tokens: [
                TokenFiles {
                    vocabulary: self.source_vocabulary,
                    sentencepiece: self.source_spm,
                    ..Default::default()
                },
                TokenFiles {
                    vocabulary: self.target_vocabulary,
                    sentencepiece: self.target_spm,
                    ..Default::default()
                },
            ],
            always: self.always,
            languages: [self.source_language, self.target_language],
            ..Default::default()
        };
        options.check().map_err(|error| Failure::Usage(error.to_string()))?;
        inputs.exports(&self.output, &options)?.check()?;
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        let count = palama::export(&alignment, &self.output, &options, &context)?;
        // Any further files hold no entries.
        let names: Vec<_> = files.iter().take(2).map(|file| file.display().to_string()).collect();
        console.say(format_args!("wrote {count} entries to {}", names.join(" and ")));
        Ok(())
    }
}
