//! `palama vecmap`: the command lines of VecMap's two scripts.

mod map;
mod presets;

use std::io::Write;
use std::path::PathBuf;

use palama::vecmap::{self, EvalOptions};
use palama::{Context, Device, Retrieval};

use super::console::Console;
use super::failure::{Failure, Outcome};

/// Run VecMap's scripts, with their flags, files and output
#[derive(clap::Args)]
#[command(after_help = "Examples:
  palama vecmap map --unsupervised en.vec fr.vec en.mapped.vec fr.mapped.vec
  palama vecmap eval en.mapped.vec fr.mapped.vec -d test.txt --retrieval csls")]
pub struct Arguments {
    #[command(subcommand)]
    script: Script,
}

#[derive(clap::Subcommand)]
enum Script {
    Map(Box<map::Map>),
    Eval(Eval),
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        match self.script {
            Script::Map(script) => script.run(console),
            Script::Eval(script) => script.run(console),
        }
    }
}

/// The flags that both scripts have.
#[derive(clap::Args)]
struct Common {
    /// Any encoding that extends ASCII; words pass through as bytes
    #[arg(long, default_value = "utf-8")]
    encoding: String,
    /// Accepted for compatibility: vectors are always fp32 and decompositions fp64
    #[arg(long, default_value = "fp32", value_parser = ["fp16", "fp32", "fp64"])]
    precision: String,
    /// The same as --device cuda
    #[arg(long)]
    cuda: bool,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Common {
    fn context<'a>(&self, context: Context<'a>) -> Outcome<Context<'a>> {
        let encoding = self.encoding.to_ascii_lowercase().replace(['-', '_'], "");
        if encoding.starts_with("utf16") || encoding.starts_with("utf32") {
            return Err(Failure::Usage(format!("{} does not extend ASCII; use UTF-8 files", self.encoding)));
        }
        let device = if self.cuda { Device::Cuda } else { context.device() };
        device.check()?;
        Ok(context.with_device(device))
    }
}

/// Score mapped vectors, as eval_translation.py does
#[derive(clap::Args)]
#[command(rename_all = "snake_case", infer_long_args = true, args_override_self = true)]
struct Eval {
    /// The mapped source vectors
    src_embeddings: PathBuf,
    /// The mapped target vectors
    trg_embeddings: PathBuf,
    /// The test dictionary; - is standard input
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    dictionary: PathBuf,
    /// How translations are ranked
    #[arg(long, default_value = "nn", value_parser = ["nn", "invnn", "invsoftmax", "csls"])]
    retrieval: String,
    /// The inverted softmax's beta
    #[arg(long, value_name = "BETA", default_value_t = 1.0)]
    inv_temperature: f32,
    /// Draw this many source words for the inverted softmax [default: use all]
    #[arg(long, value_name = "N")]
    inv_sample: Option<usize>,
    /// The neighbours in CSLS
    #[arg(short = 'k', long, value_name = "N", default_value_t = 10)]
    neighborhood: usize,
    /// Compare by dot product in place of cosine
    #[arg(long)]
    dot: bool,
    #[command(flatten)]
    common: Common,
}

impl Eval {
    fn run(self, console: &Console) -> Outcome {
        let context = self.common.context(console.context())?;
        let dictionary = vecmap::read_dictionary(&self.dictionary)?;
        let source = vecmap::read_vectors(&self.src_embeddings, &context)?;
        let target = vecmap::read_vectors(&self.trg_embeddings, &context)?;
        let options = EvalOptions {
            retrieval: self.retrieval.parse::<Retrieval>()?,
            inverse_temperature: self.inv_temperature,
            sample: self.inv_sample,
            neighborhood: self.neighborhood,
            dot: self.dot,
            seed: self.common.seed,
            ..Default::default()
        };
        let score = vecmap::eval([&source, &target], &dictionary, &options, &context)?;
        let mut out = console.stdout();
        writeln!(out, "{score}")?;
        Ok(out.flush()?)
    }
}
