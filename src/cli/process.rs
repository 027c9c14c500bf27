//! `palama process`.

use std::path::PathBuf;

use palama::{Files, Step, Transform, WriteOptions};

use super::console::Console;
use super::failure::Outcome;
use super::input::InputArguments;

/// Post-process vectors: normalise them, change their similarity order, or reduce them
#[derive(clap::Args)]
#[command(after_help = "Steps, applied in the order given:
  unit               scale each vector to length 1
  center             subtract the mean vector
  unitdim            scale each column to length 1
  centeremb          subtract from each vector the mean of its own values
  iternorm[:ROUNDS]  five rounds of `unit center`, then `unit`
  order:ALPHA        similarity order: 0 changes no similarity, -0.5 whitens, 0.5 is second order
  ppa[:N]            centre, and remove the top 7 principal directions
  pca:N              centre, and keep N principal components
  ppa-pca-ppa[:N]    `ppa pca:N ppa` less its 7 empty directions; N is half the dimension
  drop[:N]           centre, and keep all principal components but the first

Examples:
  palama process en.vec -o en-150.vec unit center order:0.15 pca:150 --save-transform steps.plm
  palama process new-words.vec -o new-150.vec --transform steps.plm")]
pub struct Arguments {
    /// Vectors in any format
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, in the format of its extension
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The steps to fit and apply
    #[arg(value_name = "STEP", required_unless_present = "transform")]
    steps: Vec<Step>,
    /// Also store the fitted steps, to apply them to other vectors
    #[arg(long, value_name = "FILE.plm")]
    save_transform: Option<PathBuf>,
    /// Apply stored steps, and fit none
    #[arg(long, value_name = "FILE.plm", conflicts_with_all = ["steps", "save_transform"])]
    transform: Option<PathBuf>,
    #[command(flatten)]
    reading: InputArguments,
}

impl Arguments {
    pub fn run(self, console: &Console) -> Outcome {
        let (context, writing) = (console.writing_context(), WriteOptions::default());
        let files = Files::new().reads([&self.input]).reads(&self.transform);
        files.writes_vectors(&self.output, &writing)?.writes(&self.save_transform).check()?;
        let stored = self.transform.as_ref().map(Transform::open).transpose()?;
        let space = self.reading.open(&self.input, &context)?;
        let transform = stored.map_or_else(|| Transform::fit(&self.steps, space.vectors(), &context), Ok)?;
        let processed = transform.apply_to_space(&space, &context)?;
        processed.save_with(&self.output, &writing, &context)?;
        self.save_transform.iter().try_for_each(|path| transform.save_with(path, &context))?;
        let (words, dimension) = (processed.len(), processed.dimension());
        console
            .say(format_args!("wrote {words} words of {dimension} dimensions to {}", self.output.display()));
        Ok(())
    }
}
