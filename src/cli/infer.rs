//! `palama infer`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use palama::infer::{DEFAULT_THRESHOLD, Dictionary, Gold, Graph, Method, Options, Route, Score};
use palama::{Access, EncoderLoader, Files};

use super::console::Console;
use super::encoder::EncoderArguments;
use super::failure::{Failure, Outcome};

/// Infer a new dictionary from a folder of existing ones
#[derive(Args)]
#[command(after_help = "Examples:
  palama infer dictionaries --from en --to fr -o en-fr.tsv
  palama infer dictionaries --from en --to es --hide en-es --gold dictionaries/en-es.tsv --sweep
  palama infer dictionaries --from en --to fr --explain bank banque")]
pub struct Infer {
    /// Dictionaries named by their languages: en-es.tsv, TransSetEN-ES.csv, apertium-en-es.en-es.dix
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The source language
    #[arg(long, value_name = "L1")]
    from: String,
    /// The target language
    #[arg(long, value_name = "L2")]
    to: String,
    /// Where to write source, target, part of speech and confidence [default: stdout, unless scoring]
    #[arg(long, short, value_name = "OUT.tsv")]
    output: Option<PathBuf>,
    /// Leave a dictionary out; may be repeated
    #[arg(long, value_name = "L1-L2", value_delimiter = ',')]
    hide: Vec<String>,
    /// The minimum confidence of a row [default: 0.05 for auto, else 0; 0.5 when scoring]
    #[arg(long, value_name = "T")]
    threshold: Option<f32>,

    /// How to infer
    #[arg(long, default_value_t, ignore_case = true, help_heading = "Method")]
    method: Method,
    /// The pivot language of otic [default: the one that joins the most words]
    #[arg(long, value_name = "L", help_heading = "Method")]
    pivot: Option<String>,
    /// The dictionary that graph-svr and oneta-svr train on [default: a well-connected one]
    #[arg(long, value_name = "L1-L2", help_heading = "Method")]
    train: Option<String>,
    /// Line-aligned text in the two languages, for oneta and oneta-svr
    #[arg(long, num_args = 2, action = clap::ArgAction::Set, value_names = ["SRC", "TRG"], help_heading = "Method")]
    parallel: Option<Vec<PathBuf>>,
    /// An alignment of the two languages: embedding needs one, and auto can use one
    #[arg(long, value_name = "MODEL", help_heading = "Method")]
    alignment: Option<PathBuf>,
    #[command(flatten)]
    encoder: EncoderArguments,
    /// A treebank of the source language, which gives embedding more words and their parts of speech
    #[arg(long, value_name = "FILE", help_heading = "Method")]
    conllu: Option<PathBuf>,

    /// Score against this dictionary by TIAD's protocol
    #[arg(long, value_name = "DICT", help_heading = "Scoring and explaining")]
    gold: Option<PathBuf>,
    /// Score at every threshold from 0 to 1, in steps of 0.05
    #[arg(long, requires = "gold", conflicts_with = "threshold", help_heading = "Scoring and explaining")]
    sweep: bool,
    /// Draw the sweep's curves on an HTML page
    #[arg(long, value_name = "OUT.html", requires = "sweep", help_heading = "Scoring and explaining")]
    report: Option<PathBuf>,
    /// Score this file instead of inferring
    #[arg(long, value_name = "TSV", requires = "gold", conflicts_with_all = ["output", "method", "encoder"], help_heading = "Scoring and explaining")]
    score: Option<PathBuf>,
    /// List the paths between two words instead of inferring
    #[arg(long, num_args = 2, action = clap::ArgAction::Set, value_names = ["SOURCE", "TARGET"], conflicts_with_all = ["output", "gold", "encoder"], help_heading = "Scoring and explaining")]
    explain: Option<Vec<String>>,
    /// Print the scores or paths as JSON
    #[arg(long, help_heading = "Scoring and explaining")]
    json: bool,
}

impl Infer {
    pub fn run(self, console: &Console, loader: Option<EncoderLoader>) -> Outcome {
        let mut options = self.options(console)?;
        let context = if self.output.is_some() { console.writing_context() } else { console.context() };
        let (from, to) = (&self.from, &self.to);
        let files = Files::new().infers(&self.folder, &options);
        let files = files.reads(&self.gold).reads(&self.score).reads(&self.alignment);
        let printed = (self.json || self.output.is_none()).then_some("-");
        files.writes(&self.output).writes(&self.report).writes(printed).check()?;
        self.output.iter().try_for_each(palama::formats::Sheet::check_name)?;
        options.encoder = self.encoder.open(loader, &context)?;
        let gold =
            self.gold.as_ref().map(|path| Dictionary::open_as(path, from, to, &context)).transpose()?;
        let graph = Graph::open(&self.folder, &self.hide, &context)?;
        if let Some([source, target]) = self.explain.as_deref() {
            return self.print_routes(&graph.explain(from, to, source, target)?, console);
        }
        let gold = gold.as_ref().map(|gold| Gold::new(gold, &graph, from, to)).transpose()?;
        let inferred = match &self.score {
            Some(path) => Dictionary::open_as(path, from, to, &context)?,
            None => graph.infer(from, to, &options, &context)?,
        };
        if let Some(path) = &self.output {
            inferred.save_with(path, &context)?;
            let confident = inferred.iter().filter(|row| row.confidence >= DEFAULT_THRESHOLD).count();
            let (path, rows) = (path.display(), inferred.len());
            console.say(format_args!(
                "{path}: {rows} rows, {confident} with a confidence of {DEFAULT_THRESHOLD} or more"
            ));
        }
        match gold {
            Some(gold) if self.sweep => {
                let scores = gold.sweep(&inferred);
                if let Some(page) = &self.report {
                    palama::write_threshold_report(from, to, &scores, page)?;
                }
                self.print_scores(&scores, console)
            }
            Some(gold) => self
                .print_scores(&[gold.score(&inferred, self.threshold.unwrap_or(DEFAULT_THRESHOLD))], console),
            None if self.output.is_some() => Ok(()),
            None => {
                let mut out = console.stdout();
                inferred.write(&mut out)?;
                Ok(out.flush()?)
            }
        }
    }

    fn options(&self, console: &Console) -> Outcome<Options> {
        if self.json && self.gold.is_none() && self.explain.is_none() {
            return Err(Failure::Usage(
                "--json prints scores or paths, so it needs --gold or --explain".into(),
            ));
        }
        if self.encoder.is_named() && self.method != Method::Auto {
            return Err(Failure::Usage(format!("--encoder is for the method auto, not {}", self.method)));
        }
        let open = |path| super::model::open(path, Access::Verified, console);
        let options = Options {
            method: self.method,
            threshold: self.threshold.or(self.sweep.then_some(0.0)),
            pivot: self.pivot.clone(),
            train: self.train.clone(),
            parallel: self.parallel.clone().and_then(|paths| paths.try_into().ok()),
            alignment: self.alignment.as_deref().map(open).transpose()?,
            conllu: self.conllu.clone(),
            ..Default::default()
        };
        options.check().map_err(|error| Failure::Usage(error.to_string()))?;
        Ok(options)
    }

    fn print_scores(&self, scores: &[Score], console: &Console) -> Outcome {
        if self.json {
            return if self.sweep { console.print_json(&scores) } else { console.print_json(&scores[0]) };
        }
        let mut out = console.stdout();
        writeln!(out, "threshold  precision  recall      F1  coverage   judged     gold")?;
        for Score { threshold, precision, recall, f1, coverage, judged_pairs, gold_pairs, .. } in scores {
            writeln!(
                out,
                "{threshold:9.2} {precision:10.4} {recall:7.4} {f1:7.4} {coverage:9.4} {judged_pairs:8} {gold_pairs:8}"
            )?;
        }
        Ok(out.flush()?)
    }

    fn print_routes(&self, routes: &[Route], console: &Console) -> Outcome {
        if self.json {
            return console.print_json(&routes);
        }
        if routes.is_empty() {
            console.say("no path of up to four edges joins the two words");
        }
        let mut out = console.stdout();
        for Route { pos, weight, stops } in routes {
            let stops: Vec<String> =
                stops.iter().map(|stop| format!("{}:{}", stop.language, stop.word)).collect();
            writeln!(out, "{weight:.3}\t{pos}\t{}", stops.join(" > "))?;
        }
        Ok(out.flush()?)
    }
}
