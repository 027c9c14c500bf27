//! The arguments that choose a model, a direction and a retrieval rule.

use std::path::{Path, PathBuf};

use palama::{Access, Alignment, Retrieval, Side, Translator};

use super::failure::Outcome;

/// Opens a model, with a warning if it is one that failed and was kept.
pub fn open(path: &Path, access: Access, console: &super::Console) -> Outcome<Alignment> {
    let alignment = Alignment::open_with(path, access)?;
    alignment.warn_if_failed(&console.context());
    Ok(alignment)
}

/// Fails if the name of a model that is to be written suggests another kind of file.
pub fn check_name(path: &Path) -> Outcome {
    Ok(Alignment::check_name(path)?)
}

#[derive(clap::Args)]
pub struct Model {
    /// A model from `palama learn` or `palama align`
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,
    /// Translate from the target language to the source language
    #[arg(long)]
    pub reverse: bool,
    /// How translations are ranked and scored
    #[arg(long, value_name = "RULE", default_value_t, ignore_case = true)]
    retrieval: Retrieval,
    /// The inverted softmax's beta
    #[arg(long, value_name = "BETA", default_value_t = Translator::DEFAULT_INVERSE_TEMPERATURE)]
    inverse_temperature: f32,
}

impl Model {
    pub fn open(&self, access: Access, console: &super::Console) -> Outcome<Alignment> {
        open(&self.path, access, console)
    }

    pub fn translator<'a>(&self, alignment: &'a Alignment) -> Translator<'a> {
        let from = if self.reverse { Side::Target } else { Side::Source };
        alignment
            .translator(from)
            .with_retrieval(self.retrieval)
            .with_inverse_temperature(self.inverse_temperature)
    }
}
