//! `palama export`.

use std::path::PathBuf;

use palama::formats::read_lines;
use palama::{
    Access, Alignment, ExportFormat, ExportOptions, Files, GlossaryOrder, Selection, Side, TokenFiles,
};

use super::console::Console;
use super::failure::{Failure, Outcome};

/// Write a model or a dictionary for a spreadsheet, a glossary or an MT toolkit
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama export en-si.plm -o lexicon.csv --min-confidence 0.5
  palama export en-si.plm -o glossary.xlsx --best 5000
  palama export glossary.xlsx -o glossary.tbx --source-language en --target-language si
  palama export en-si.plm --through en-ta.plm -o si-ta.lift
  palama export en-si.plm --format marian -o lex.gz --source-spm en.spm --target-spm si.spm")]
pub struct Arguments {
    /// A model, or a dictionary such as a reviewed spreadsheet
    #[arg(value_name = "MODEL")]
    input: PathBuf,
    /// The file to write; .gz compresses it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write
    #[arg(short, long, default_value_t, ignore_case = true)]
    format: ExportFormat,
    /// Translate from the target language to the source language
    #[arg(long)]
    reverse: bool,
    /// Translate further with a second model, through the pivot language that the two share
    #[arg(long, value_name = "MODEL")]
    through: Option<PathBuf>,
    /// The order of the entries [default: confidence; frequency in a lexicon; a dictionary's own]
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    sort: Option<GlossaryOrder>,
    /// For tbx, tmx and lift, the tag of the language that is translated from [default: the model's]
    #[arg(long, value_name = "TAG")]
    source_language: Option<String>,
    /// The tag of the language that is translated into
    #[arg(long, value_name = "TAG")]
    target_language: Option<String>,
    /// Translations per word [default: 1; 20 for moses and bicleaner; 50 for marian and vmap]
    #[arg(short, value_name = "N", help_heading = "Filters")]
    k: Option<usize>,
    /// Keep only the N entries of the highest confidence
    #[arg(long, value_name = "N", help_heading = "Filters")]
    best: Option<usize>,
    /// Give each inflected form an entry [default in a lexicon]
    #[arg(long, help_heading = "Filters")]
    forms: bool,
    /// Give only headwords an entry [default in xlsx, tbx, tmx and lift]
    #[arg(long, conflicts_with = "forms", help_heading = "Filters")]
    headwords: bool,
    /// Keep names [default in a lexicon, with --words, and from a dictionary]
    #[arg(long, help_heading = "Filters")]
    names: bool,
    /// Leave out names
    #[arg(long, conflicts_with = "names", help_heading = "Filters")]
    no_names: bool,
    /// Keep function words [default as for names]
    #[arg(long, help_heading = "Filters")]
    function_words: bool,
    /// Leave out function words
    #[arg(long, conflicts_with = "function_words", help_heading = "Filters")]
    no_function_words: bool,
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
        let inputs = Files::new().reads([&self.input]).reads(&self.through).reads(&self.words);
        let context = console.writing_context();
        let open = |path| super::model::open(path, Access::Verified, console);
        let choice = |yes: bool, no: bool| (yes || no).then_some(yes);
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
            through: self.through.as_deref().map(open).transpose()?,
            best: self.best,
            sort: self.sort,
            forms: choice(self.forms, self.headwords),
            names: choice(self.names, self.no_names),
            function_words: choice(self.function_words, self.no_function_words),
            languages: [self.source_language, self.target_language],
            ..Default::default()
        };
        options.check().map_err(|error| Failure::Usage(error.to_string()))?;
        inputs.exports(&self.output, &options)?.check()?;
        let count = if Alignment::is_stored_at(&self.input)
            || self.input.extension().is_some_and(|end| end == "plm")
        {
            palama::export(&open(&self.input)?, &self.output, &options, &context)?
        } else {
            palama::export_dictionary(&self.input, &self.output, &options, &context)?
        };
        // Any further files hold no entries.
        let names: Vec<_> = files.iter().take(2).map(|file| file.display().to_string()).collect();
        console.say(format_args!("wrote {count} entries to {}", names.join(" and ")));
        Ok(())
    }
}
