//! Parsing a stream of lines on every thread, in bounded memory.
//!
//! Each thread in turn reads a block, parses it and hands the result on, so that reading,
//! decompressing, parsing and storing all overlap.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::input::{Input, MAX_LINE_LENGTH};
use crate::runtime::lock;
use crate::{Context, Error, Result};

/// Small enough that a block and its result stay in cache.
const BLOCK_LENGTH: usize = 1 << 18;
/// Blocks per thread between progress reports, which also bounds the results that wait their turn.
const ROUND: usize = 32;

struct Source {
    input: Option<Input>,
    blocks_read: usize,
}

impl Source {
    /// The next block and its number. It ends with a line, unless that line is over the limit.
    fn next(&mut self) -> Option<(usize, io::Result<Vec<u8>>)> {
        let mut input = self.input.take()?;
        let mut block = Vec::with_capacity(BLOCK_LENGTH + (1 << 14));
        let read = input.by_ref().take(BLOCK_LENGTH as u64).read_to_end(&mut block);
        let read = read.and_then(|_| input.read_through(b'\n', MAX_LINE_LENGTH, &mut block));
        self.input = matches!(read, Ok(1..)).then_some(input);
        self.blocks_read += 1;
        Some((self.blocks_read - 1, read.map(|_| block)))
    }
}

struct Sink<T, F> {
    waiting: BTreeMap<usize, Result<T>>,
    blocks_taken: usize,
    take: F,
    outcome: Result<ControlFlow<()>>,
}

impl<T, F: FnMut(T) -> Result<ControlFlow<()>>> Sink<T, F> {
    /// Returns whether more blocks are wanted.
    fn offer(&mut self, number: usize, parsed: Result<T>) -> bool {
        self.waiting.insert(number, parsed);
        while let Ok(ControlFlow::Continue(())) = self.outcome {
            let Some(next) = self.waiting.remove(&self.blocks_taken) else { return true };
            self.blocks_taken += 1;
            self.outcome = next.and_then(&mut self.take);
        }
        false
    }
}

/// Calls `parse` on blocks of whole lines, and `take` on the results in order until it breaks.
pub(super) fn parse_blocks<T: Send>(
    input: Input,
    path: &Path,
    context: &Context,
    parse: impl Fn(&[u8]) -> T + Sync,
    take: impl FnMut(T) -> Result<ControlFlow<()>> + Send,
) -> Result<()> {
    let meter = input.meter();
    let source = Mutex::new(Source { input: Some(input), blocks_read: 0 });
    let outcome = Ok(ControlFlow::Continue(()));
    let sink = Mutex::new(Sink { waiting: BTreeMap::new(), blocks_taken: 0, take, outcome });
    let finished = AtomicBool::new(false);
    let step = || {
        let Some((number, block)) = lock(&source).next() else { return false };
        let parsed = block.map(|block| parse(&block)).map_err(Error::io(path));
        lock(&sink).offer(number, parsed)
    };
    while !finished.load(Ordering::Relaxed) {
        meter.report("reading", context)?;
        context.for_each(0..ROUND * context.threads(), |_| {
            if !finished.load(Ordering::Relaxed) && !step() {
                finished.store(true, Ordering::Relaxed);
            }
        })?;
    }
    std::mem::replace(&mut lock(&sink).outcome, Ok(ControlFlow::Break(()))).map(drop)
}
