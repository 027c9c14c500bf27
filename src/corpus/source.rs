//! Reading several texts as one stream of blocks, on every thread.

use std::ops::ControlFlow;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::Encoding;

use crate::formats::{NOT_UTF8, open_plain_text};
use crate::runtime::pipeline;
use crate::{Context, Error, Result};

/// Scraped text has a few broken words. With more than one in this many, it is not UTF-8.
const WORDS_PER_DAMAGED: usize = 50;
/// So many may come before a file is refused unfinished.
const EARLY_DAMAGE: usize = 100;

/// Calls `work` on blocks of whole lines, and `take` on the results in order, with their file.
pub(super) fn read_blocks<T: Send>(
    inputs: &[impl AsRef<Path>],
    stage: &'static str,
    context: &Context,
    work: impl Fn(&[u8]) -> T + Sync,
    mut take: impl FnMut(T, &Path) -> Result<()> + Send,
) -> Result<()> {
    let paths = inputs.iter().map(AsRef::as_ref);
    for path in paths.clone().filter(|&path| path != Path::new("-")) {
        path.metadata().map_err(Error::io(path))?;
    }
    for path in paths {
        let input = open_plain_text(path)?;
        let (meter, mut damage) = (input.meter(), Damage::default());
        pipeline::run(
            input.blocks(),
            |block| block.map(|block| (Damage::of(&block), work(&block))),
            |result| {
                let (more, result) = result.map_err(Error::io(path))?;
                damage.add(more);
                damage.check(false, path)?;
                take(result, path).map(ControlFlow::Continue)
            },
            |_| meter.report(stage, context),
            context,
        )?;
        damage.check(true, path)?;
    }
    Ok(())
}

/// How much of a text is not UTF-8. Its words are whatever lies between spaces.
#[derive(Default)]
pub(super) struct Damage {
    lines: usize,
    words: usize,
    damaged_words: usize,
    first_line: Option<usize>,
}

impl Damage {
    pub fn of(block: &[u8]) -> Self {
        let [lines, spaces] = [b'\n', b' '].map(|byte| memchr::memchr_iter(byte, block).count());
        let sound = Self { lines, words: lines + spaces, ..Self::default() };
        let is_damaged =
            |text: &[u8]| Encoding::utf8_valid_up_to(text) < text.len() || text.find_byte(0).is_some();
        if !is_damaged(block) {
            return sound;
        }
        let damaged_words = block.split(|byte| matches!(byte, b' ' | b'\n')).filter(|word| is_damaged(word));
        Self { damaged_words: damaged_words.count(), first_line: block.lines().position(is_damaged), ..sound }
    }

    /// For text whose lines are not those of its file.
    pub fn without_line(self) -> Self {
        Self { first_line: None, ..self }
    }

    pub fn add(&mut self, next: Self) {
        self.first_line = self.first_line.or(next.first_line.map(|line| self.lines + line));
        self.lines += next.lines;
        self.words += next.words;
        self.damaged_words += next.damaged_words;
    }

    pub fn check(&self, is_whole: bool, path: &Path) -> Result<()> {
        let tolerated = if is_whole { usize::from(self.words > 2) } else { EARLY_DAMAGE };
        if self.damaged_words > tolerated.max(self.words / WORDS_PER_DAMAGED) {
            return Err(Error::format(path, self.first_line.map(|line| line as u64 + 1), NOT_UTF8));
        }
        Ok(())
    }
}
