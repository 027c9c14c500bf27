//! Codes in the layout that the kernels hold in their vector lanes.

use bytemuck::Zeroable;

use super::{GROUP, ZERO};

#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([i8; 64]);

/// A few rows of codes, `lanes` to a panel.
pub(in crate::similarity) struct Panels {
    lines: Vec<CacheLine>,
    offsets: Vec<i32>,
    lanes: usize,
    stride: usize,
}

/// The rows of one panel, as signed bytes laid out `[group][lane][4]`.
#[derive(Clone, Copy)]
pub(in crate::similarity) struct Panel<'a> {
    pub(super) lines: &'a [CacheLine],
    /// Cancels the offset of the other side's unsigned codes: `-128 * sum(row)`.
    pub(super) offsets: &'a [i32],
    pub(super) groups: usize,
}

fn lines_per_panel(stride: usize, lanes: usize) -> usize {
    (stride * lanes).div_ceil(size_of::<CacheLine>())
}

impl Panels {
    /// Packs rows of `stride` codes. The lanes after the last are zero.
    pub fn pack<'a>(rows: impl ExactSizeIterator<Item = &'a [u8]>, stride: usize, lanes: usize) -> Self {
        let (count, height) = (rows.len().div_ceil(lanes), lines_per_panel(stride, lanes));
        let (mut lines, mut offsets) = (vec![CacheLine::zeroed(); count * height], vec![0; count * lanes]);
        for (slot, row) in rows.enumerate() {
            let groups: &mut [[i8; GROUP]] = bytemuck::cast_slice_mut(&mut lines[slot / lanes * height..]);
            for (group, codes) in row.as_chunks::<GROUP>().0.iter().enumerate() {
                groups[group * lanes + slot % lanes] = codes.map(|code| (code ^ ZERO) as i8);
            }
            offsets[slot] =
                -i32::from(ZERO) * row.iter().map(|&code| i32::from((code ^ ZERO) as i8)).sum::<i32>();
        }
        Self { lines, offsets, lanes, stride }
    }

    pub fn len(&self) -> usize {
        self.offsets.len() / self.lanes
    }

    #[inline]
    pub fn get(&self, panel: usize) -> Panel<'_> {
        let height = lines_per_panel(self.stride, self.lanes);
        Panel {
            lines: &self.lines[panel * height..][..height],
            offsets: &self.offsets[panel * self.lanes..][..self.lanes],
            groups: self.stride / GROUP,
        }
    }
}
