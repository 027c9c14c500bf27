//! The options of every command that reads a SPACE.

use std::num::NonZero;
use std::path::Path;

use clap::Args;
use palama::{Access, Context, ReadOptions, Space};

use super::failure::Outcome;

/// For a job that reads little of a store. One that takes only milliseconds to copy and check is copied all
/// the same, so that damage is found and `cp` cannot disturb the job.
pub fn quick_access(path: &Path) -> Access {
    if path.metadata().is_ok_and(|file| file.len() <= 16 << 20) { Access::Copied } else { Access::Mapped }
}

#[derive(Args)]
pub struct InputArguments {
    /// Read only the first N words, which are the most frequent
    #[arg(long, value_name = "N")]
    limit: Option<NonZero<usize>>,
}

impl InputArguments {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { limit: self.limit.map(NonZero::get), ..ReadOptions::default() }
    }

    /// Opens a space for a job that reads all of it, and so may as well check a store's checksums.
    pub fn open(&self, path: &Path, context: &Context) -> Outcome<Space<'static>> {
        Ok(Space::open_with(path, &ReadOptions { access: Access::Verified, ..self.options() }, context)?)
    }
}
