//! The tiled pass over all pairs, on the processor.
//!
//! A task packs a block of queries once and walks the blocks of rows. It owns its queries' heaps,
//! and locks a row block's heaps while it is on that block, so memory does not grow with threads.

use std::sync::Mutex;

use super::codes::RowScale;
use super::kernels::{Hit, Kernel, Panels, Terms, Tile};
use super::ranking::Heaps;
use super::{Match, Operand, Precision, Ranking, Search};
use crate::runtime::lock;
use crate::{Context, Result};

/// Queries per task: their panels stay in the second-level cache.
const QUERY_BLOCK: usize = 256;
/// Rows per block: a multiple of every kernel's step, and few enough to keep the floors fresh.
const ROW_BLOCK: usize = 72;
/// The most row blocks in a task, which bounds the wait for a cancellation.
const BLOCKS_PER_TASK: usize = 4096;
/// Multiply-adds below which waking another thread costs more than it saves.
const WORTH_A_THREAD: usize = 1 << 24;
/// Reading a row from memory takes as long as multiplying it by this many queries.
const QUERIES_PER_READ: usize = 8;

pub(super) fn scan(search: &Search, kernel: Kernel, context: &Context) -> Result<(Ranking, Ranking)> {
    let Search { queries, rows, forward, backward, .. } = *search;
    let heaps = |count: usize, block: usize, width: usize| -> Result<Vec<Mutex<Heaps>>> {
        let starts = (0..count).step_by(block);
        starts.map(|start| Heaps::new(block.min(count - start), width).map(Mutex::new)).collect()
    };
    let query_heaps = heaps(queries.rows(), QUERY_BLOCK, forward)?;
    let row_heaps = if backward > 0 { heaps(rows.rows(), ROW_BLOCK, backward)? } else { Vec::new() };

    // With fewer query blocks than threads, the rows are split too.
    let (query_blocks, row_blocks) = (query_heaps.len(), rows.rows().div_ceil(ROW_BLOCK));
    let work = queries.rows().max(QUERIES_PER_READ) * rows.bytes.len();
    let threads = context.threads().min(work.div_ceil(WORTH_A_THREAD));
    let segments = threads.div_ceil(query_blocks.max(1)).max(row_blocks.div_ceil(BLOCKS_PER_TASK));

    context.try_for_each(0..query_blocks * segments, |task| {
        let (query_block, segment) = (task % query_blocks, task / query_blocks);
        let mut scanner = Scanner::new(search, kernel, query_block * QUERY_BLOCK)?;
        let mut unwanted = Heaps::new(ROW_BLOCK, 0)?;
        let blocks = row_blocks * segment / segments..row_blocks * (segment + 1) / segments;
        // Neighbouring tasks start apart, so that they do not queue for the same locks.
        let lead = if backward > 0 { blocks.len() * (query_block % threads) / threads } else { 0 };
        for block in blocks.clone().skip(lead).chain(blocks.take(lead)) {
            match row_heaps.get(block) {
                Some(heaps) => scanner.scan_block(block * ROW_BLOCK, &mut lock(heaps)),
                None => scanner.scan_block(block * ROW_BLOCK, &mut unwanted),
            }
        }
        let mut merged = lock(&query_heaps[query_block]);
        if segments == 1 {
            *merged = scanner.heaps
        } else {
            merged.merge(&scanner.heaps)
        }
        Ok(())
    })?;

    let finish = |heaps: Vec<Mutex<Heaps>>, block: usize, width: usize| {
        let blocks: Vec<Heaps> = heaps.into_iter().filter_map(|heaps| heaps.into_inner().ok()).collect();
        Heaps::finish(&blocks, block, width, context)
    };
    Ok((finish(query_heaps, QUERY_BLOCK, forward)?, finish(row_heaps, ROW_BLOCK, backward)?))
}

/// The scales and penalties of a block, in the arrays that the kernels read.
struct Block<const SIZE: usize> {
    first: usize,
    count: usize,
    steps: [f32; SIZE],
    penalties: [f32; SIZE],
    scales: [RowScale; SIZE],
    /// The largest error and length in the block.
    worst: RowScale,
}

impl<const SIZE: usize> Block<SIZE> {
    fn new(side: &Operand, first: usize) -> Self {
        let count = SIZE.min(side.rows() - first);
        // An infinite penalty keeps the spare lanes of a panel from passing the filter.
        let (steps, penalties) = ([0.0; SIZE], [f32::INFINITY; SIZE]);
        let worst = RowScale::default();
        let mut block = Self { first, count, steps, penalties, scales: [worst; SIZE], worst };
        // Separate simple loops vectorise, which matters when one query meets each block.
        let side = side.slice(first..first + count);
        block.scales[..count].iter_mut().enumerate().for_each(|(row, slot)| *slot = side.scale(row));
        block.penalties[..count].iter_mut().enumerate().for_each(|(row, slot)| *slot = side.penalty(row));
        block.steps = block.scales.map(|scale| scale.step);
        // The bits of non-negative floats order like the floats.
        let most = |of: fn(&RowScale) -> f32| block.scales.iter().map(|scale| of(scale).to_bits()).max();
        let [error, norm] = [most(|scale| scale.error), most(|scale| scale.norm)]
            .map(|bits| f32::from_bits(bits.unwrap_or(0)));
        block.worst = RowScale { step: 0.0, error, norm };
        block
    }
}

/// The most by which an 8-bit estimate can differ from the true product (Cauchy–Schwarz).
#[inline]
fn error_bound(a: RowScale, b: RowScale) -> f32 {
    const F32_ROUNDING: f32 = 1e-6;
    a.error * (b.norm + b.error) + a.norm * (b.error + F32_ROUNDING * b.norm)
}

/// One block of queries on its way through the rows.
struct Scanner<'a> {
    search: &'a Search<'a>,
    kernel: Kernel,
    queries: Block<QUERY_BLOCK>,
    panels: Panels,
    heaps: Heaps,
    hits: Vec<Hit>,
}

impl<'a> Scanner<'a> {
    fn new(search: &'a Search<'a>, kernel: Kernel, first: usize) -> Result<Self> {
        let queries = Block::new(&search.queries, first);
        let codes = (first..first + queries.count).map(|query| search.queries.codes(query));
        Ok(Self {
            search,
            kernel,
            panels: Panels::pack(codes, search.queries.stride(), kernel.lanes),
            heaps: Heaps::new(queries.count, search.forward)?,
            queries,
            hits: Vec::new(),
        })
    }

    fn scan_block(&mut self, first: usize, row_heaps: &mut Heaps) {
        let rows = Block::<ROW_BLOCK>::new(&self.search.rows, first);
        let codes = self.search.rows.slice(first..first + ROW_BLOCK).bytes;
        let lanes = self.kernel.lanes;
        let (mut query_slack, mut row_slack) = ([0.0; QUERY_BLOCK], [0.0; ROW_BLOCK]);
        if self.search.precision == Precision::Exact {
            let queries = &self.queries.scales[..self.queries.count];
            query_slack
                .iter_mut()
                .zip(queries)
                .for_each(|(slack, &scale)| *slack = error_bound(scale, rows.worst));
            row_slack = rows.scales.map(|scale| error_bound(self.queries.worst, scale));
        }
        let (mut query_floors, mut row_floors) = ([f32::INFINITY; QUERY_BLOCK], [f32::INFINITY; ROW_BLOCK]);
        lower(&mut query_floors, &self.heaps.floors, &query_slack);
        for panel in 0..self.panels.len() {
            lower(&mut row_floors, &row_heaps.floors, &row_slack);
            let span = panel * lanes..(panel + 1) * lanes;
            let tile = Tile {
                panel: self.panels.get(panel),
                queries: Terms {
                    steps: &self.queries.steps[span.clone()],
                    floors: &query_floors[span.clone()],
                    penalties: &self.queries.penalties[span.clone()],
                },
                codes,
                rows: Terms {
                    steps: &rows.steps[..rows.count],
                    floors: &row_floors[..rows.count],
                    penalties: &rows.penalties[..rows.count],
                },
            };
            self.hits.clear();
            self.kernel.scan(&tile, &mut self.hits);
            self.collect(span.start, &rows, row_heaps);
        }
    }

    /// Offers the hits of one panel to both directions' heaps.
    fn collect(&mut self, first_lane: usize, rows: &Block<ROW_BLOCK>, row_heaps: &mut Heaps) {
        let Self { search, queries, heaps, .. } = self;
        for hit in &self.hits {
            let (query, row) = (first_lane + usize::from(hit.lane), usize::from(hit.row));
            if query >= queries.count {
                continue;
            }
            let (query_penalty, row_penalty) = (queries.penalties[query], rows.penalties[row]);
            let mut similarity = hit.estimate;
            if search.precision == Precision::Exact {
                let ceiling = similarity + error_bound(queries.scales[query], rows.scales[row]);
                if ceiling - row_penalty < heaps.floors[query]
                    && ceiling - query_penalty < row_heaps.floors[row]
                {
                    continue;
                }
                similarity = search.queries.similarity(queries.first + query, &search.rows, rows.first + row);
            }
            heaps.offer(query, Match { row: (rows.first + row) as u32, score: similarity - row_penalty });
            row_heaps
                .offer(row, Match { row: (queries.first + query) as u32, score: similarity - query_penalty });
        }
    }
}

/// The floors that the kernel filters by: the heaps' own, less the estimates' error.
#[inline]
fn lower(lowered: &mut [f32], floors: &[f32], slack: &[f32]) {
    // Moving a penalty across the comparison rounds differently, which must not lose a tie.
    const ROUNDING: f32 = 1e-6;
    for ((lowered, floor), slack) in lowered.iter_mut().zip(floors).zip(slack) {
        *lowered = floor - slack - ROUNDING;
    }
}
