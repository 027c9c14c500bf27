//! `palama mine` and `palama align-words`.

use std::io::Write;
use std::path::PathBuf;

use palama::formats::{Sheet, read_lines, save_text};
use palama::sentences::{DEFAULT_MARGIN, align_words, mine};
use palama::{Access, Alignment, BString, Context, Files, Side};

use super::console::Console;
use super::failure::Outcome;

#[derive(clap::Args)]
struct Texts {
    /// A model from `palama align`
    model: PathBuf,
    /// Text in the source language, a sentence on each line
    #[arg(value_name = "SRC")]
    source: PathBuf,
    /// Text in the target language
    #[arg(value_name = "TRG")]
    target: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// SRC is in the model's target language, and TRG in its source language
    #[arg(long)]
    reverse: bool,
}

impl Texts {
    /// Opens the inputs, and puts out the bytes that `job` makes of them.
    fn run(
        &self,
        console: &Console,
        job: impl FnOnce(&Alignment, Side, [&[BString]; 2], &Context) -> Outcome<Vec<u8>>,
    ) -> Outcome {
        Files::new().reads([&self.model, &self.source, &self.target]).writes(&self.output).check()?;
        let context = if self.output.is_some() { console.writing_context() } else { console.context() };
        let alignment = super::model::open(&self.model, Access::Verified, console)?;
        let lines = [read_lines(&self.source, &context)?, read_lines(&self.target, &context)?];
        let from = if self.reverse { Side::Target } else { Side::Source };
        let bytes = job(&alignment, from, [&lines[0], &lines[1]], &context)?;
        let Some(path) = &self.output else {
            let mut out = console.stdout();
            return Ok(out.write_all(&bytes).and_then(|()| out.flush())?);
        };
        Ok(save_text(path, &bytes, &context)?)
    }
}

/// Find the sentences of two texts that translate each other
///
/// Prints the margin, the source sentence and the target sentence, parted by tabs, best first.
/// An OUT that ends in .csv is written for spreadsheets.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama mine en-si.plm news.en.txt news.si.txt -o pairs.tsv")]
pub struct Mine {
    #[command(flatten)]
    texts: Texts,
    /// How far a pair must stand out from its rivals; raise it for cleaner pairs
    #[arg(long, value_name = "M", default_value_t = DEFAULT_MARGIN)]
    min_margin: f32,
    /// Print line numbers, counted from 1, in place of the sentences
    #[arg(long)]
    line_numbers: bool,
}

impl Mine {
    pub fn run(self, console: &Console) -> Outcome {
        self.texts.run(console, |alignment, from, lines, context| {
            let pairs = mine(alignment, from, lines, self.min_margin, context)?;
            let mut sheet = Sheet::new(self.texts.output.as_deref(), &["margin", "source", "target"]);
            let cell = |side: usize, index: usize| match self.line_numbers {
                true => (index + 1).to_string().into(),
                false => lines[side][index].clone(),
            };
            for pair in &pairs {
                sheet.push(&[
                    format!("{:.4}", pair.margin).into(),
                    cell(0, pair.source),
                    cell(1, pair.target),
                ]);
            }
            console.say(format_args!(
                "found {} pairs among {} and {} lines",
                pairs.len(),
                lines[0].len(),
                lines[1].len()
            ));
            Ok(sheet.into_bytes())
        })
    }
}

/// Link the words of sentence pairs, in Pharaoh format
///
/// Line N of SRC translates line N of TRG. Each gets a line of links such as 0-0 1-2, which count the
/// tokens between spaces from 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama align-words en-fr.plm corpus.en corpus.fr -o corpus.align")]
pub struct AlignWords {
    #[command(flatten)]
    texts: Texts,
}

impl AlignWords {
    pub fn run(self, console: &Console) -> Outcome {
        self.texts.run(console, |alignment, from, lines, context| {
            let mut out = Vec::new();
            for links in align_words(alignment, from, lines, context)? {
                writeln!(
                    out,
                    "{}",
                    links.iter().map(|[i, j]| format!("{i}-{j}")).collect::<Vec<_>>().join(" ")
                )?;
            }
            Ok(out)
        })
    }
}
