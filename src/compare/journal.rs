//! Finished runs, by a hash of all that decides them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use super::Run;
use crate::{Context, Error, Result, write_atomically};

/// Starts every key. The version would not do, since results change between releases too.
const BUILD: &str = concat!(env!("PALAMA_SOURCE_HASH"), "-");

pub(super) struct Journal<'a> {
    path: Option<&'a Path>,
    runs: BTreeMap<String, Run>,
}

impl<'a> Journal<'a> {
    pub fn open(path: Option<&'a Path>, context: &Context) -> Result<Self> {
        let read = |path: &Path| {
            let file = BufReader::new(File::open(path).map_err(Error::io(path))?);
            let remedy = "this is no journal of a comparison; name a new file";
            serde_json::from_reader(file).map_err(|_| Error::format(path, None, remedy))
        };
        let filled = path.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
        let runs: BTreeMap<String, Run> = filled.map(read).transpose()?.unwrap_or_default();
        if !runs.is_empty() && !runs.keys().any(|key| key.starts_with(BUILD)) {
            context.note("the journal is from another build of palama, so its runs are done again");
        }
        Ok(Self { path, runs })
    }

    /// The run that is recorded under `key`, or else a new one, which is stored at once.
    pub fn get_or_run(&mut self, key: u64, run: impl FnOnce() -> Result<Run>) -> Result<Run> {
        let key = format!("{BUILD}{key:016x}");
        if let Some(known) = self.runs.get(&key) {
            return Ok(known.clone());
        }
        let run = run()?;
        self.runs.insert(key, run.clone());
        if let Some(path) = self.path {
            write_atomically(path, |out| {
                serde_json::to_writer(out, &self.runs).map_err(|error| Error::io(path)(error.into()))
            })?;
        }
        Ok(run)
    }
}
