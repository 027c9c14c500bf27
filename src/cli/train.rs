//! `palama train`.

use std::path::PathBuf;
use std::time::Instant;

use palama::corpus::{Model, TrainOptions, train};
use palama::{Files, NgramLengths, WriteOptions};

use super::console::Console;
use super::failure::Outcome;

/// Learn word vectors from a cleaned corpus, as fastText or word2vec does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  palama train si.txt -o si.plm --language si")]
pub struct Arguments {
    /// Words separated by spaces, gzipped or not; - is standard input
    #[arg(value_name = "CORPUS", required = true)]
    inputs: Vec<PathBuf>,
    /// The vectors to write; only a .plm file keeps subwords and word counts
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What a word's vector is made of
    #[arg(long, default_value_t, ignore_case = true)]
    model: Model,
    /// Use CBOW in place of skip-gram
    #[arg(long)]
    cbow: bool,
    /// The dimension of the vectors
    #[arg(long, alias = "dim", value_name = "N", default_value_t = TrainOptions::default().dimension)]
    dimension: usize,
    /// Passes over the corpus
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().epochs)]
    epochs: usize,
    /// The context window: the most words on each side
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().window)]
    window: usize,
    /// Leave out words that occur less often
    #[arg(long, value_name = "N", default_value_t = TrainOptions::default().min_count)]
    min_count: u64,
    /// Negative samples for each window
    #[arg(long, alias = "negative", value_name = "N", default_value_t = TrainOptions::default().negatives)]
    negatives: usize,
    /// The threshold for subsampling frequent words; 0 keeps them all
    #[arg(long, value_name = "SHARE", default_value_t = TrainOptions::default().sample)]
    sample: f64,
    /// The learning rate at the start, which falls to 0; skip-gram lowers it by up to half for a large corpus
    #[arg(long, value_name = "RATE", default_value_t = TrainOptions::default().learning_rate)]
    learning_rate: f32,
    /// The lengths of fastText's character n-grams
    #[arg(long, value_name = "MIN-MAX", default_value_t)]
    ngrams: NgramLengths,
    /// The random seed; a run repeats exactly with --threads 1
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// A language tag, such as si, to keep in a .plm file
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let (started, writing) = (Instant::now(), WriteOptions::default());
        Files::new().reads(&self.inputs).writes_vectors(&self.output, &writing)?.check()?;
        let options = TrainOptions {
            model: self.model,
            cbow: self.cbow,
            dimension: self.dimension,
            window: self.window,
            epochs: self.epochs,
            min_count: self.min_count,
            negatives: self.negatives,
            sample: self.sample,
            learning_rate: self.learning_rate,
            ngrams: self.ngrams,
            seed: self.seed,
            ..Default::default()
        };
        let context = console.writing_context();
        let mut space = train(&self.inputs, &options, &context)?;
        if let Some(tag) = self.language {
            space = space.with_language(tag);
        }
        space.save_with(&self.output, &writing, &context)?;
        let (words, output, seconds) = (space.len(), self.output.display(), started.elapsed().as_secs_f32());
        console.say(format_args!(
            "wrote {words} words of {} dimensions to {output} in {seconds:.1} s",
            self.dimension
        ));
        Ok(())
    }
}
