//! `palama info`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use palama::{Access, Alignment, Files, Holdings, ReadOptions, Space, Transform};
use serde_json::{Value, json};

use super::console::Console;
use super::failure::Outcome;
use super::input::{InputArguments, quick_access};

/// Describe a file of vectors, a model or a saved transform
///
/// Any format but a .plm file is read whole, so this also checks the file.
#[derive(Args)]
pub struct Info {
    /// A model, or vectors in any format, gzipped or not; - is standard input
    file: PathBuf,
    #[command(flatten)]
    reading: InputArguments,
    /// Read even a large .plm file whole, and check its checksums
    #[arg(long)]
    verify: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self, console: &Console) -> Outcome {
        Files::new().reads([&self.file]).writes(["-"]).check()?;
        let access = if self.verify { Access::Verified } else { quick_access(&self.file) };
        let (fields, text) = if Alignment::is_stored_at(&self.file) {
            describe_alignment(&Alignment::open_with(&self.file, access)?)
        } else if Transform::is_stored_at(&self.file) {
            describe_transform(&Transform::open(&self.file)?)
        } else {
            let options = ReadOptions { access, ..self.reading.options() };
            describe_space(&Space::open_with(&self.file, &options, &console.context())?)
        };
        if self.json {
            return console.print_json(&fields);
        }
        let mut out = console.stdout();
        writeln!(out, "{text}")?;
        Ok(out.flush()?)
    }
}

fn describe_space(space: &Space) -> (Value, String) {
    let tokens =
        space.counts().map(|counts| counts.iter().fold(0, |sum: u64, &count| sum.saturating_add(count)));
    let facts = [
        ("words", json!(space.len())),
        ("dimension", json!(space.dimension())),
        ("language", json!(space.language())),
        ("tokens", json!(tokens)),
        ("subwords", json!(space.ngram_lengths())),
        ("indexed", json!(space.has_index().then_some(true))),
    ];
    let line = |(key, value): &(&str, Value)| {
        format!("{key:11}{}", value.as_str().map_or(value.to_string(), str::to_owned))
    };
    let lines: Vec<String> = facts.iter().filter(|(_, value)| !value.is_null()).map(line).collect();
    let shown = facts.into_iter().filter(|(key, value)| *key == "language" || !value.is_null());
    (shown.collect(), lines.join("\n"))
}

fn describe_transform(transform: &Transform) -> (Value, String) {
    let (input, output) = (transform.input_dimension(), transform.output_dimension());
    let fields = json!({"input_dimension": input, "output_dimension": output});
    (fields, format!("a transform from {input} dimensions to {output}, for `palama process --transform`"))
}

fn describe_alignment(alignment: &Alignment) -> (Value, String) {
    let (report, dimension) = (alignment.report(), alignment.source().dimension());
    let (mut fields, mut text) = (json!(report), String::new());
    for (name, space) in [("source", alignment.source()), ("target", alignment.target())] {
        fields[name] = describe_space(space).0;
        let tag = space.language().map(|tag| format!(" ({tag})")).unwrap_or_default();
        text += &format!("{name}     {} words{tag}\n", space.len());
    }
    if let Some(held @ Holdings { headwords, terms, .. }) = &report.entries {
        text += &format!("headwords  {} and {}\n", headwords[0], headwords[1]);
        text += &format!("terms      {} and {}\nquotes     {}\n", terms[0], terms[1], held.quoted());
    }
    fields["dimension"] = dimension.into();
    let (method, start, seed, verdict) = (&report.method, &report.start, report.seed, &report.verdict);
    (
        fields,
        format!("{text}dimension  {dimension}\nmethod     {method}, from {start}, seed {seed}\n{verdict}"),
    )
}
