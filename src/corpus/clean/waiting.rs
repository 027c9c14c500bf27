//! Cleaned text that waits in a temporary file until its script is known.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::runtime::pipeline;
use crate::text::Scripts;
use crate::{Context, Error, Result};

/// The script is found from up to so many pieces of the text, of so many bytes.
const SAMPLE: [u64; 2] = [512, 4096];

pub(super) struct Waiting {
    file: File,
    /// What errors name: the output if the file lies beside it, or else the folder.
    name: PathBuf,
    /// Where each block of whole lines ends.
    ends: Vec<u64>,
}

impl Waiting {
    pub fn new(output: &Path, its_folder: Option<PathBuf>) -> Result<Self> {
        let name = if its_folder.is_some() { output.to_owned() } else { std::env::temp_dir() };
        let folder = its_folder.unwrap_or_else(std::env::temp_dir);
        Ok(Self { file: tempfile::tempfile_in(&folder).map_err(Error::io(&name))?, name, ends: vec![0] })
    }

    fn length(&self) -> u64 {
        self.ends[self.ends.len() - 1]
    }

    pub fn push(&mut self, text: &[u8]) -> Result<()> {
        self.ends.push(self.length() + text.len() as u64);
        self.file.write_all(text).map_err(Error::io(&self.name))
    }

    fn read(&mut self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut text = vec![0; (range.end - range.start) as usize];
        let read = self.file.seek(SeekFrom::Start(range.start)).and_then(|_| self.file.read_exact(&mut text));
        read.map(|()| text).map_err(Error::io(&self.name))
    }

    pub fn scripts(&mut self) -> Result<Option<Scripts>> {
        let (length, [pieces, bytes]) = (self.length(), SAMPLE);
        let starts = (0..length).step_by(bytes.max(length / pieces) as usize);
        let sample: Vec<_> =
            starts.map(|start| self.read(start..length.min(start + bytes))).collect::<Result<_>>()?;
        let mut counts = HashMap::<&[u8], u64>::default();
        // The words at the ends of a piece may be cut.
        let words = sample.iter().flat_map(|piece| piece.split(u8::is_ascii_whitespace));
        words
            .filter(|word| str::from_utf8(word).is_ok())
            .for_each(|word| *counts.entry(word).or_default() += 1);
        Ok(Scripts::of_words(&Vec::from_iter(counts)))
    }

    /// Calls `work` on each block, and `take` on the results in order.
    pub fn replay<T: Send>(
        mut self,
        work: impl Fn(&[u8]) -> T + Sync,
        mut take: impl FnMut(T) -> Result<()> + Send,
        context: &Context,
    ) -> Result<()> {
        let ends = std::mem::take(&mut self.ends);
        pipeline::run(
            ends.windows(2).map(|ends| self.read(ends[0]..ends[1])),
            |text| text.map(|text| work(&text)),
            |result| take(result?).map(ControlFlow::Continue),
            |done| context.report("writing", done, ends.len() - 1),
            context,
        )
    }
}
