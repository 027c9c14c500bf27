//! `palama vecmap map`.

use std::io::Write;
use std::path::{Path, PathBuf};

use palama::formats::{Digits, Format};
use palama::vecmap::{self, Direction, Fit, Init, MapOptions, Pass, Validation};
use palama::{Entry, Error, Files, Rating, Side, WriteOptions, write_live};

use super::Common;
use super::presets::Presets;
use crate::cli::console::Console;
use crate::cli::failure::Outcome;

/// Map two sets of vectors into one space, as map_embeddings.py does
#[derive(clap::Args)]
#[command(rename_all = "snake_case", infer_long_args = true, args_override_self = true)]
pub struct Map {
    /// The source vectors
    src_input: PathBuf,
    /// The target vectors
    trg_input: PathBuf,
    /// Where the mapped source vectors go, as text
    src_output: PathBuf,
    /// Where the mapped target vectors go
    trg_output: PathBuf,
    #[command(flatten)]
    common: Common,
    /// Accepted for compatibility: no similarity matrix is ever held
    #[arg(long, value_name = "N")]
    batch_size: Option<usize>,
    #[command(flatten)]
    presets: Presets,

    /// Start from this dictionary [default: standard input]
    #[arg(short = 'd', long, value_name = "DICTIONARY", group = "init", help_heading = "First dictionary")]
    init_dictionary: Option<PathBuf>,
    /// Start from the words that both vocabularies hold
    #[arg(long, group = "init", help_heading = "First dictionary")]
    init_identical: bool,
    /// Start from the numerals that both hold
    #[arg(long, group = "init", help_heading = "First dictionary")]
    init_numerals: bool,
    /// Start from structure alone
    #[arg(long, group = "init", help_heading = "First dictionary")]
    init_unsupervised: bool,
    /// The frequent words whose structure is matched; 0 is all [default: 0]
    #[arg(long, value_name = "N", help_heading = "First dictionary")]
    unsupervised_vocab: Option<usize>,

    #[command(flatten)]
    mapping: Mapping,
    #[command(flatten)]
    learning: Learning,
}

#[derive(clap::Args)]
#[command(rename_all = "snake_case", next_help_heading = "Mapping")]
struct Mapping {
    /// What is done to each language first, in order
    #[arg(long, value_name = "STEP", num_args = 0.., action = clap::ArgAction::Set,
          value_parser = ["unit", "center", "unitdim", "centeremb", "none"])]
    normalize: Option<Vec<String>>,
    /// Whiten both languages before the rotation
    #[arg(long)]
    whiten: bool,
    /// Scale the source's axes by this power of their correlation [default: 0; alone: 1]
    #[arg(long, value_name = "POWER", num_args = 0..=1, default_missing_value = "1", allow_negative_numbers = true)]
    src_reweight: Option<f64>,
    /// The same for the target
    #[arg(long, value_name = "POWER", num_args = 0..=1, default_missing_value = "1", allow_negative_numbers = true)]
    trg_reweight: Option<f64>,
    /// Give the source this language's variances back
    #[arg(long, value_name = "SIDE", value_parser = ["src", "trg"])]
    src_dewhiten: Option<String>,
    /// The same for the target
    #[arg(long, value_name = "SIDE", value_parser = ["src", "trg"])]
    trg_dewhiten: Option<String>,
    /// Keep this many dimensions; 0 is all
    #[arg(long, value_name = "N", default_value_t = 0)]
    dim_reduction: usize,
    /// Only rotate the source
    #[arg(short = 'c', long, conflicts_with = "unconstrained")]
    orthogonal: bool,
    /// Map the source by least squares
    #[arg(short, long)]
    unconstrained: bool,
}

#[derive(clap::Args)]
#[command(rename_all = "snake_case", next_help_heading = "Self-learning")]
struct Learning {
    /// Induce further pairs
    #[arg(long)]
    self_learning: bool,
    /// The frequent words among which they are induced; 0 is all [default: 0]
    #[arg(long, value_name = "N")]
    vocabulary_cutoff: Option<usize>,
    /// Whose nearest neighbours they are [default: union]
    #[arg(long)]
    direction: Option<Direction>,
    /// Rank by CSLS over this many neighbours [default: 0; alone: 10]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "10")]
    csls: Option<usize>,
    /// The least rise of the objective that counts as a gain
    #[arg(long, value_name = "X", default_value_t = 1e-6)]
    threshold: f64,
    /// Score each iteration on this dictionary
    #[arg(long, value_name = "DICTIONARY")]
    validation: Option<PathBuf>,
    /// The first probability of keeping a score [default: 0.1]
    #[arg(long, value_name = "P")]
    stochastic_initial: Option<f64>,
    /// What that is multiplied by when the objective stalls
    #[arg(long, value_name = "X", default_value_t = 2.0)]
    stochastic_multiplier: f64,
    /// The iterations without a gain that count as stalling [default: 50]
    #[arg(long, value_name = "N")]
    stochastic_interval: Option<usize>,
    /// Write a tab-separated row per iteration
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Describe each iteration on standard error
    #[arg(short, long)]
    verbose: bool,
}

impl Map {
    pub fn run(self, console: &Console) -> Outcome {
        let context = self.common.context(console.writing_context())?;
        let writing =
            WriteOptions { format: Some(Format::Text), digits: Digits::Six, ..WriteOptions::default() };
        let outputs = [&self.src_output, &self.trg_output];
        let files = Files::new().reads([&self.src_input, &self.trg_input]).reads([self.dictionary()]);
        let files = files.reads(self.presets.dictionary()).reads(&self.learning.validation);
        files.writes(outputs).writes(&self.learning.log).check()?;
        let options = self.options(console)?;
        let source = vecmap::read_vectors(&self.src_input, &context)?;
        let target = vecmap::read_vectors(&self.trg_input, &context)?;

        let log_failed = |source| Error::Io { path: self.learning.log.clone().unwrap_or_default(), source };
        let mut log = self.learning.log.as_deref().map(write_live).transpose()?;
        let unknown = |Entry { source, target, .. }: &Entry| {
            console.warn(format_args!("WARNING: OOV dictionary entry ({source} - {target})"));
        };
        let observer = |pass: Pass| {
            if self.learning.verbose {
                console.warn(describe(pass));
            }
            log.iter_mut().try_for_each(|log| log.write_all(log_row(pass).as_bytes())).map_err(log_failed)
        };
        let mapped = vecmap::map([&source, &target], &options, unknown, observer, &context)?;
        for (space, path) in mapped.spaces.iter().zip(outputs) {
            space.save_with(path, &writing, &context)?;
        }
        mapped
            .verdict
            .filter(|verdict| verdict.rating == Rating::Failed)
            .inspect(|verdict| console.warn(verdict));
        Ok(())
    }

    fn dictionary(&self) -> &Path {
        self.init_dictionary.as_ref().or(self.presets.dictionary()).map_or(Path::new("-"), PathBuf::as_path)
    }

    fn options(&self, console: &Console) -> Outcome<MapOptions> {
        let (Self { mapping, learning, .. }, mut options) = (self, self.presets.defaults());
        options.fit = mapping.fit(options.fit, console);
        // In the script's order of precedence.
        options.init = match options.init {
            Init::Unsupervised(words) => Init::Unsupervised(self.unsupervised_vocab.unwrap_or(words)),
            _ if self.init_unsupervised => Init::Unsupervised(self.unsupervised_vocab.unwrap_or(0)),
            _ if self.init_numerals => Init::Numerals,
            Init::Dictionary(_) if self.init_identical => Init::Identical,
            Init::Dictionary(_) => Init::Dictionary(vecmap::read_dictionary(self.dictionary())?),
            preset => preset,
        };
        if let Some(names) = &mapping.normalize {
            let steps = names.iter().filter(|name| *name != "none").map(|name| name.parse());
            options.normalize = steps.collect::<Result<_, _>>()?;
        }
        options.self_learning |= learning.self_learning;
        options.vocabulary_cutoff = learning.vocabulary_cutoff.unwrap_or(options.vocabulary_cutoff);
        options.direction = learning.direction.unwrap_or(options.direction);
        options.csls = learning.csls.unwrap_or(options.csls);
        options.threshold = learning.threshold;
        options.stochastic_initial = learning.stochastic_initial.unwrap_or(options.stochastic_initial);
        options.stochastic_multiplier = learning.stochastic_multiplier;
        options.stochastic_interval = learning.stochastic_interval.unwrap_or(options.stochastic_interval);
        options.validation = learning.validation.as_deref().map(vecmap::read_dictionary).transpose()?;
        options.seed = self.common.seed;
        Ok(options)
    }
}

impl Mapping {
    fn fit(&self, preset: Fit, console: &Console) -> Fit {
        let (whiten, reweight, dewhiten) = match preset {
            Fit::Advanced { whiten, reweight, dewhiten, .. } => (whiten, reweight, dewhiten),
            _ => Default::default(),
        };
        let side = |name: &String| if name == "src" { Side::Source } else { Side::Target };
        let given = [&self.src_dewhiten, &self.trg_dewhiten];
        let dewhiten = [0, 1].map(|own| given[own].as_ref().map(side).or(dewhiten[own]));
        let whiten = self.whiten || whiten;
        if !whiten && dewhiten != [None; 2] {
            // VecMap's own message and status, which scripts may test for. Nothing is open yet.
            console.warn("ERROR: De-whitening requires whitening first");
            std::process::exit(255);
        }
        if self.orthogonal || matches!(preset, Fit::Orthogonal) {
            return Fit::Orthogonal;
        }
        if self.unconstrained {
            return Fit::Unconstrained;
        }
        let reweight =
            [0, 1].map(|side| [self.src_reweight, self.trg_reweight][side].unwrap_or(reweight[side]));
        Fit::Advanced { whiten, reweight, dewhiten, dimensions: self.dim_reduction }
    }
}

fn validation_percentages(pass: Pass) -> Vec<f64> {
    let shares = |Validation { similarity, score }| [similarity, score.accuracy, score.coverage];
    pass.validation.into_iter().flat_map(shares).map(|share| 100.0 * share).collect()
}

fn describe(pass: Pass) -> String {
    let labels = ["Objective:", "Drop probability:", "Val. similarity:", "Val. accuracy:", "Val. coverage:"];
    let values =
        [100.0 * pass.objective, 100.0 - 100.0 * pass.keep].into_iter().chain(validation_percentages(pass));
    let lines: Vec<String> =
        labels.iter().zip(values).map(|(label, value)| format!("\t- {label:18}{value:9.4}%")).collect();
    format!("\nITERATION {} ({:.2}s)\n{}", pass.number, pass.duration.as_secs_f64(), lines.join("\n"))
}

fn log_row(pass: Pass) -> String {
    let validation: Vec<String> =
        validation_percentages(pass).iter().map(|value| format!("{value:.6}")).collect();
    let (objective, seconds) = (100.0 * pass.objective, pass.duration.as_secs_f64());
    format!("{}\t{objective:.6}\t{}\t{seconds:.6}\n", pass.number, validation.join("\t"))
}
