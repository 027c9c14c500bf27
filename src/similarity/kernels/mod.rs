//! The 8-bit kernels. Each multiplies a panel of queries by a block of rows and reports only the
//! products that could enter a top-k list. All compute the same integers, so they agree exactly.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(target_arch = "x86_64")]
mod vnni;

use super::codes::{GROUP, ZERO};

/// The most queries in any kernel's panel.
const MAX_LANES: usize = 32;

/// The queries of one panel, as signed bytes laid out `[group][lane][4]`.
pub(super) struct Panel {
    lines: Vec<CacheLine>,
    /// Cancels the offset of the rows' unsigned codes: `-128 * sum(query)`.
    offsets: [i32; MAX_LANES],
    lanes: usize,
    groups: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([i8; 64]);

impl Panel {
    /// Packs up to `lanes` rows of `stride` codes; the other lanes are zero.
    pub fn pack(codes: &[u8], stride: usize, lanes: usize) -> Self {
        let mut lines = vec![CacheLine([0; 64]); (stride * lanes).div_ceil(64)];
        let mut offsets = [0; MAX_LANES];
        let groups: &mut [[i8; GROUP]] = bytemuck::cast_slice_mut(&mut lines);
        for (lane, row) in codes.chunks_exact(stride).enumerate() {
            for (group, codes) in row.as_chunks::<GROUP>().0.iter().enumerate() {
                groups[group * lanes + lane] = codes.map(|code| (code ^ ZERO) as i8);
            }
            offsets[lane] =
                -i32::from(ZERO) * row.iter().map(|&code| i32::from((code ^ ZERO) as i8)).sum::<i32>();
        }
        Self { lines, offsets, lanes, groups: stride / GROUP }
    }

    fn codes(&self) -> &[i8] {
        bytemuck::cast_slice(&self.lines)
    }
}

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
    pub panel: &'a Panel,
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
    /// Every kernel that runs here, fastest first; a wide one is followed by its narrow twin.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let vectorised = vnni::kernels().into_iter().chain(avx2::kernels()).flatten();
        #[cfg(not(target_arch = "x86_64"))]
        let vectorised = std::iter::empty();
        vectorised.chain(portable::KERNELS)
    }

    /// The fastest kernel for this many queries.
    pub fn best(queries: usize) -> Self {
        let narrow = Self::available().nth(1).filter(|narrow| queries <= narrow.lanes);
        narrow.or_else(|| Self::available().next()).unwrap_or(portable::KERNELS[0])
    }

    /// Appends the products of `tile` that pass the filter.
    pub(super) fn scan(&self, tile: &Tile, hits: &mut Vec<Hit>) {
        let rows = tile.rows.steps.len();
        assert!(tile.panel.lanes == self.lanes && tile.queries.has(self.lanes));
        assert!(tile.rows.has(rows) && tile.codes.len() == rows * tile.panel.groups * GROUP);
        // SAFETY: a `Kernel` is only made after its instructions were detected, and the assertions
        // establish the sizes that the kernels' unchecked reads assume.
        unsafe { (self.scan)(tile, hits) }
    }
}

/// Appends the estimates that `mask` selects, whose bits run over rows and then lanes.
#[cfg(target_arch = "x86_64")]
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

/// Starts loading values that will soon be read. It does nothing on processors other than x86-64.
#[inline]
pub(super) fn prefetch(values: &[f32]) {
    for line in values.chunks(size_of::<CacheLine>() / size_of::<f32>()) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch reads nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(line.as_ptr().cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = line;
    }
}
