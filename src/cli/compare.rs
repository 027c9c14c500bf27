//! `palama compare`.

use std::io::Write;
use std::path::PathBuf;

use palama::compare::{Plan, Task, compare};
use palama::{Effort, Files, Method, Retrieval, Start};

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;

/// Score several methods, pipelines and seeds in one table
///
/// A bare `order` step takes its alphas from --alphas. Without them VecMap is run on a 7 x 7 grid of
/// alphas first, and the winner is chosen without the test dictionary.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama compare en.vec si.vec --test test.tsv --methods auto,vecmap,iterative --seeds 3
  palama compare en.vec si.vec --test test.tsv -d seeds.tsv --pipeline none --pipeline 'ppa:3 / ppa:7'
  palama compare en.vec si.vec --test test.tsv --study --resume study.json
  palama compare --plan experiments.toml --csv")]
pub struct Arguments {
    /// Vectors of the source language
    #[arg(required_unless_present = "plan")]
    source: Option<PathBuf>,
    /// Vectors of the target language
    #[arg(required_unless_present = "plan")]
    target: Option<PathBuf>,
    /// The dictionary that scores the runs
    #[arg(long, value_name = "FILE", required_unless_present = "plan")]
    test: Option<PathBuf>,
    /// A seed dictionary
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// The dictionary that chooses the grid's winner [default: an unsupervised criterion does]
    #[arg(long, value_name = "FILE")]
    validation: Option<PathBuf>,
    /// The source's and the target's alpha for a bare `order` step
    #[arg(long, value_names = ["SOURCE", "TARGET"], num_args = 2, allow_negative_numbers = true, action = clap::ArgAction::Set)]
    alphas: Option<Vec<f64>>,
    /// Read the pairs of languages and the settings from a TOML file; flags override its settings
    #[arg(long, value_name = "FILE.toml", conflicts_with_all = ["source", "test", "dictionary", "validation", "alphas"])]
    plan: Option<PathBuf>,
    /// The methods [default: auto,vecmap,procrustes]
    #[arg(
        short,
        long,
        alias = "method",
        value_name = "METHOD,...",
        value_delimiter = ',',
        ignore_case = true
    )]
    methods: Vec<Method>,
    /// `none`, steps for both languages, or 'SOURCE STEPS / TARGET STEPS'; may be repeated
    #[arg(short, long = "pipeline", value_name = "STEPS")]
    pipelines: Vec<String>,
    /// Run the seven systems of the English-Sinhala study
    #[arg(long)]
    study: bool,
    /// Runs per system [default: 1]
    #[arg(long, value_name = "N")]
    seeds: Option<u16>,
    /// The initialisation, when there is no seed dictionary [default: own]
    #[arg(long, ignore_case = true)]
    start: Option<Start>,
    /// How much work the published methods do [default: quick]
    #[arg(long, ignore_case = true)]
    effort: Option<Effort>,
    /// Fit the seed dictionary alone, and induce no further pairs
    #[arg(long)]
    no_self_learning: bool,
    /// How translations are ranked [default: csls]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    retrieval: Option<Retrieval>,
    /// Keep each finished run in this file, and skip the runs that it already holds
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Also write an HTML page, with a heat map of the grid of alphas if one is run
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Print JSON, with every run and with fractions in place of percentages
    #[arg(long)]
    json: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    input: InputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let mut plan = self.plan.as_ref().map(Plan::open).transpose()?.unwrap_or_default();
        if let (Some(source), Some(target), Some(test)) = (self.source, self.target, self.test) {
            let (dictionary, validation) = (self.dictionary, self.validation);
            let alphas = self.alphas.and_then(|alphas| alphas.try_into().ok());
            plan.tasks.push(Task {
                name: None,
                source,
                target,
                test,
                dictionary,
                validation,
                alphas,
                ..Default::default()
            });
        }
        let plan = Plan {
            methods: if self.methods.is_empty() { plan.methods } else { self.methods },
            pipelines: if self.pipelines.is_empty() { plan.pipelines } else { self.pipelines },
            study: self.study || plan.study,
            seeds: self.seeds.unwrap_or(plan.seeds),
            start: self.start.unwrap_or(plan.start),
            effort: self.effort.unwrap_or(plan.effort),
            self_learning: !self.no_self_learning && plan.self_learning,
            retrieval: self.retrieval.unwrap_or(plan.retrieval),
            limit: self.input.options().limit.or(plan.limit),
            ..plan
        };
        let files = Files::new().reads(&self.plan).compares(&plan, self.resume.as_deref());
        files.writes(&self.report).writes(["-"]).check()?;
        let comparison = compare(&plan, self.resume.as_deref(), &console.writing_context())?;
        if let Some(page) = &self.report {
            palama::write_comparison_report(&comparison, page)?;
        }
        if self.json {
            return console.print_json(&comparison);
        }
        let mut out = console.stdout();
        out.write_all(&if self.csv { comparison.to_csv() } else { comparison.to_string().into_bytes() })?;
        Ok(out.flush()?)
    }
}
