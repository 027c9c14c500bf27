//! The kernel for any processor, written so that the compiler can vectorise it.

use std::array::from_fn;

use super::signs::{BLOCK, Passed, Sweep, parts, place};
use super::{GROUP, Hit, Kernel, Panel, Solo, Tile, report_passed};

pub(super) const KERNELS: [Kernel; 2] = [
    Kernel { name: "portable", lanes: 16, scan: scan::<16> },
    Kernel { name: "portable", lanes: 1, scan: scan::<1> },
];
pub(super) const SOLO: Solo = Solo { dots, sweep };

fn scan<const LANES: usize>(tile: &Tile, hits: &mut Vec<Hit>) {
    let Tile { panel, queries, codes, rows } = tile;
    let groups = bytemuck::cast_slice::<_, [i8; GROUP]>(panel.lines).as_chunks::<LANES>().0;
    for (row, codes) in codes.chunks_exact(panel.groups * GROUP).enumerate() {
        // True dot products fit 16 bits, so wrapping sums are exact; see `codes`.
        let mut sums = [[0i16; GROUP]; LANES];
        for (codes, group) in codes.as_chunks::<GROUP>().0.iter().zip(groups) {
            for (sums, query) in sums.iter_mut().zip(group) {
                for at in 0..GROUP {
                    sums[at] = sums[at].wrapping_add(i16::from(codes[at]) * i16::from(query[at]));
                }
            }
        }
        for (lane, sums) in sums.iter().enumerate() {
            let dot = sums.iter().fold(panel.offsets[lane] as i16, |dot, &sum| dot.wrapping_add(sum));
            let estimate = f32::from(dot) * queries.steps[lane] * rows.steps[row];
            if estimate >= queries.floors[lane] + rows.penalties[row]
                || estimate >= rows.floors[row] + queries.penalties[lane]
            {
                hits.push(Hit { lane: lane as u16, row: row as u16, estimate });
            }
        }
    }
}

fn dots(query: &Panel, codes: &[u8], rows: &[u32], products: &mut Vec<i16>) {
    let (stride, own) = (query.groups * GROUP, bytemuck::cast_slice::<_, i8>(query.lines));
    products.extend(rows.iter().map(|&row| {
        let pairs = codes[row as usize * stride..][..stride].iter().zip(own);
        pairs.fold(query.offsets[0] as i16, |sum, (&code, &own)| {
            sum.wrapping_add(i16::from(code) * i16::from(own))
        })
    }));
}

fn sweep(sweep: &Sweep, passed: &mut Vec<Passed>) {
    let Sweep { tables, floor, .. } = *sweep;
    for (number, (block, _)) in sweep.blocks().enumerate() {
        let ((scales, penalties, runs), mut sums) = (parts(block), [0u16; BLOCK]);
        for (line, [low, high]) in runs.as_flattened().iter().zip(&tables.entries) {
            for (sum, signs) in sums.iter_mut().zip(line.0.map(usize::from)) {
                *sum += u16::from(low[signs & 15]) + u16::from(high[signs >> 4]);
            }
        }
        let product = |lane: usize| f32::from(sums[place(lane)]) * tables.step + tables.offset;
        let values: [f32; BLOCK] = from_fn(|lane| product(lane) * scales[lane] - penalties[lane]);
        let mask = values.iter().rev().fold(0, |mask, &value| mask << 1 | u32::from(value >= floor));
        report_passed(mask, &values, number, passed);
    }
}
