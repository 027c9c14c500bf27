//! The 8-bit kernels. Each multiplies a panel of queries by a block of rows and reports only the
//! products that could enter a top-k list. All compute the same integers, so they agree exactly.
//!
//! They use nothing else of the crate, so that `tests/aarch64/run.sh` can compile them alone.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod panels;
mod portable;
pub(super) mod signs;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod vnni;

pub(super) use panels::Panels;
use panels::{CacheLine, Panel};
use signs::Passed;
pub(super) use signs::{Sweep, Tables};

/// The stored byte that stands for 0.
pub(super) const ZERO: u8 = 128;
/// Kernels consume this many values of a row at a time.
pub(super) const GROUP: usize = 4;
/// Adding this, 1.5 × 2²³, leaves the nearest integer in the low bits, which vectorises where `round` does not.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// Per-row terms of one side. With `s = dot * query.step * row.step`, a product is reported if
/// `s >= query.floor + row.penalty` or `s >= row.floor + query.penalty`.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    pub steps: &'a [f32],
    pub floors: &'a [f32],
    pub penalties: &'a [f32],
}

impl Terms<'_> {
    fn has(&self, count: usize) -> bool {
        [self.steps, self.floors, self.penalties].iter().all(|terms| terms.len() == count)
    }
}

/// One call's work.
pub(super) struct Tile<'a> {
    pub panel: Panel<'a>,
    pub queries: Terms<'a>,
    pub codes: &'a [u8],
    pub rows: Terms<'a>,
}

/// A product that passed the filter.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub lane: u16,
    pub row: u16,
    pub estimate: f32,
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel {
    pub name: &'static str,
    pub(super) lanes: usize,
    scan: unsafe fn(&Tile, &mut Vec<Hit>),
}

impl Kernel {
    /// Every kernel that runs here, fastest first; a wide one is followed by its narrower twins.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectorised = vnni::kernels().into_iter().flatten().chain(avx2::kernels().into_iter().flatten());
        #[cfg(target_arch = "aarch64")]
        let vectorised = neon::kernels().into_iter().flatten();
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let vectorised = std::iter::empty();
        vectorised.chain(portable::KERNELS)
    }

    /// The fastest kernel for this many queries.
    pub fn best(queries: usize) -> Self {
        if queries == 1 {
            return Self::available().find(|kernel| kernel.lanes == 1).unwrap_or(portable::KERNELS[1]);
        }
        let narrow = Self::available().nth(1).filter(|narrow| queries <= narrow.lanes);
        narrow.or_else(|| Self::available().next()).unwrap_or(portable::KERNELS[0])
    }

    /// Appends the products of `tile` that pass the filter.
    pub(super) fn scan(&self, tile: &Tile, hits: &mut Vec<Hit>) {
        let rows = tile.rows.steps.len();
        assert!(tile.panel.offsets.len() == self.lanes && tile.queries.has(self.lanes));
        assert!(tile.rows.has(rows) && tile.codes.len() == rows * tile.panel.groups * GROUP);
        // SAFETY: a `Kernel` is only made after its instructions were detected, and the assertions
        // establish the sizes that the kernels' unchecked reads assume.
        unsafe { (self.scan)(tile, hits) }
    }
}

/// The kernels by which an index serves one query at a time.
#[derive(Clone, Copy)]
pub(super) struct Solo {
    dots: unsafe fn(&Panel, &[u8], &[u32], &mut Vec<i16>),
    sweep: unsafe fn(&Sweep, &mut Vec<Passed>),
}

impl Solo {
    /// Those that run here, fastest first.
    fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectorised = vnni::solo().into_iter().chain(avx2::solo());
        #[cfg(target_arch = "aarch64")]
        let vectorised = neon::solo();
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        let vectorised = None;
        vectorised.into_iter().chain([portable::SOLO])
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(portable::SOLO)
    }

    /// Sets `products` to those of a panel of one lane with some `rows` of `codes`.
    pub fn dots(&self, query: &Panel, codes: &[u8], rows: &[u32], products: &mut Vec<i16>) {
        assert_eq!(query.offsets.len(), 1);
        products.clear();
        // SAFETY: a `Solo` is only made after its instructions were detected. Its kernels check their sizes.
        unsafe { (self.dots)(query, codes, rows, products) }
    }

    /// Sets `passed` to the rows that reach the sweep's floor, in order.
    pub fn sweep(&self, sweep: &Sweep, passed: &mut Vec<Passed>) {
        passed.clear();
        // SAFETY: as in `dots`.
        unsafe { (self.sweep)(sweep, passed) }
    }
}

/// Appends the `values` of a block that `mask` selects.
#[inline(always)]
fn report_passed(mut mask: u32, values: &[f32], block: usize, passed: &mut Vec<Passed>) {
    while mask != 0 {
        let lane = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        passed.push(((block * signs::BLOCK + lane) as u32, values[lane]));
    }
}

/// Appends the estimates that `mask` selects, whose bits run over rows and then lanes.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn report(
    mut mask: u128,
    estimates: &[f32],
    lanes: usize,
    rows: std::ops::Range<usize>,
    hits: &mut Vec<Hit>,
) {
    while mask != 0 {
        let bit = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        let row = rows.start + bit / lanes;
        if row < rows.end {
            hits.push(Hit { lane: (bit % lanes) as u16, row: row as u16, estimate: estimates[bit] });
        }
    }
}

/// Starts loading values that will soon be read: a cache line for each line's length of them.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    for offset in (0..size_of_val(values)).step_by(size_of::<CacheLine>()) {
        let line = values.as_ptr().cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line);
        }
        #[cfg(target_arch = "aarch64")]
        // SAFETY: every such processor has the instruction, and a prefetch reads nothing.
        unsafe {
            std::arch::asm!("prfm pldl1keep, [{}]", in(reg) line, options(nostack, readonly, preserves_flags));
        }
        let _ = line;
    }
}
