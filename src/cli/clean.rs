//! `palama clean`.

use std::path::PathBuf;

use palama::Files;
use palama::corpus::{CleanOptions, Scripts, clean};

use super::console::Console;
use super::failure::Outcome;

/// Turn documents into a corpus for `train`
///
/// Words are put into lower case and Unicode's NFC. Punctuation, numerals, words in other scripts
/// and repeated lines are removed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama clean pages/ news-*.txt.gz -o si.txt --keep-numerals")]
pub struct Arguments {
    /// Files or folders of text, HTML, Markdown, DOCX, ODT or subtitles, gzipped or not; - is standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// The corpus to write, gzipped if it ends in .gz; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The language's script, such as latin or sinhala, several with commas, or any [default: found from the text]
    #[arg(long, value_name = "NAME")]
    script: Option<Scripts>,
    /// The language's code, such as tr or fa, for its rules on capitals, apostrophes and letters
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    /// Keep words that hold a digit; numbers that both languages share help `align`
    #[arg(long)]
    keep_numerals: bool,
    /// Keep capital letters
    #[arg(long)]
    keep_case: bool,
    /// Keep repeated lines
    #[arg(long)]
    keep_duplicates: bool,
    /// Print the counts as JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let Self { inputs, output, script, language, keep_numerals, keep_case, keep_duplicates, json } = self;
        Files::new().writes([&output]).writes(json.then_some("-")).check()?;
        let options = CleanOptions {
            scripts: script,
            language,
            keep_numerals,
            keep_case,
            keep_duplicates,
            ..Default::default()
        };
        let report = clean(&inputs, &output, &options, &console.writing_context())?;
        if json {
            return console.print_json(&report);
        }
        let kinds: Vec<_> = report.files.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let scripts = if report.scripts.is_empty() { "any".into() } else { report.scripts.join(", ") };
        console.say(format_args!("files: {}; script: {scripts}", kinds.join(", ")));
        console.say(format_args!(
            "wrote {} words in {} lines to {}",
            report.words,
            report.lines,
            output.display()
        ));
        let removed = [
            (report.duplicate_lines, "repeated lines"),
            (report.empty_lines, "lines with no words"),
            (report.punctuation, "punctuation marks and symbols"),
            (report.numerals, "numerals"),
            (report.foreign_words, "words in other scripts"),
            (report.damaged_words, "words that are not valid UTF-8"),
        ];
        for (count, what) in removed.into_iter().filter(|&(count, _)| count > 0) {
            console.say(format_args!("removed {count} {what}"));
        }
        Ok(())
    }
}
