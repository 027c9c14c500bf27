//! The NEON kernels, for processors with the dot-product extension: one `sdot` per 16 products.
//!
//! `sdot` takes signed bytes on both sides, so a row's offset is flipped away and a panel's is not needed.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};
use std::array::from_fn;

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::signs::{BLOCK, Passed, RUN, Sweep, parts};
use super::{GROUP, Hit, Kernel, Panel, Solo, Tile, ZERO, prefetch, report, report_passed};

const WIDTH: usize = 4;
const BYTES: usize = size_of::<int8x16_t>();
/// Four rows by four vectors of sums, with their operands, fill 24 of the 32 registers.
const ROWS: usize = 4;

pub(super) fn kernels() -> Option<[Kernel; 3]> {
    is_aarch64_feature_detected!("dotprod").then_some([
        Kernel { name: "neon-dot", lanes: 4 * WIDTH, scan: scan::<4> },
        Kernel { name: "neon-dot", lanes: WIDTH, scan: scan::<1> },
        Kernel { name: "neon-dot", lanes: 1, scan: scan_one },
    ])
}

pub(super) fn solo() -> Option<Solo> {
    is_aarch64_feature_detected!("dotprod").then_some(Solo { dots, sweep })
}

/// Adds to each sum the product of its four bytes of `a` and of `b`. The intrinsic is not yet stable.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn dot(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the instruction is enabled, and touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums, in(vreg) a, in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// [`dot`] with one group of `b` for all four sums.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn dot_by<const AT: usize>(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: as in `dot`.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.4b[{at}]",
            inout(vreg) sums, in(vreg) a, in(vreg) b, at = const AT,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

#[inline]
#[target_feature(enable = "neon")]
fn signed(codes: uint8x16_t) -> int8x16_t {
    vreinterpretq_s8_u8(veorq_u8(codes, vdupq_n_u8(ZERO)))
}

/// One group of a row, in every lane.
#[inline]
#[target_feature(enable = "neon")]
fn group_of(row: &[u8], group: usize) -> int8x16_t {
    signed(cast(vdupq_n_u32(pod_read_unaligned(&row[group * GROUP..][..GROUP]))))
}

#[inline]
fn load(values: &[f32], vector: usize) -> float32x4_t {
    cast(values.as_chunks::<WIDTH>().0[vector])
}

/// A bit for each lane of the comparisons.
#[inline]
#[target_feature(enable = "neon")]
fn mask(passed: &[uint32x4_t]) -> u128 {
    // Nearly always none has passed.
    if vmaxvq_u32(passed.iter().fold(vdupq_n_u32(0), |any, &passed| vorrq_u32(any, passed))) == 0 {
        return 0;
    }
    let bits = |&passed| u128::from(vaddvq_u32(vandq_u32(passed, cast([1u32, 2, 4, 8]))));
    passed.iter().rev().fold(0, |mask, passed| mask << WIDTH | bits(passed))
}

#[inline]
#[target_feature(enable = "neon,dotprod")]
fn add_group<const AT: usize, const VECTORS: usize>(
    sums: &mut [[int32x4_t; VECTORS]; ROWS],
    lanes: &[int8x16_t; VECTORS],
    codes: [int8x16_t; ROWS],
) {
    for (sums, codes) in sums.iter_mut().zip(codes) {
        for (sum, &lanes) in sums.iter_mut().zip(lanes) {
            *sum = dot_by::<AT>(*sum, lanes, codes);
        }
    }
}

#[target_feature(enable = "neon,dotprod")]
fn scan<const VECTORS: usize>(tile: &Tile, hits: &mut Vec<Hit>) {
    let Tile { panel, queries, codes, rows } = tile;
    let (count, stride) = (rows.steps.len(), panel.groups * GROUP);
    let groups: &[[int8x16_t; VECTORS]] = &cast_slice(panel.lines).as_chunks().0[..panel.groups];
    let (fours, rest) = groups.as_chunks::<4>();

    for first in (0..count).step_by(ROWS) {
        // A short last step repeats its last row, and `report` drops the repeats.
        let row_at = |offset: usize| (first + offset).min(count - 1);
        let starts: [&[u8]; ROWS] = from_fn(|offset| &codes[row_at(offset) * stride..][..stride]);
        let mut sums = [[vdupq_n_s32(0); VECTORS]; ROWS];
        for (at, four) in fours.iter().enumerate() {
            // SAFETY: each row has as many groups as the panel.
            let codes =
                from_fn(|offset| signed(unsafe { vld1q_u8(starts[offset].as_ptr().add(at * BYTES)) }));
            add_group::<0, VECTORS>(&mut sums, &four[0], codes);
            add_group::<1, VECTORS>(&mut sums, &four[1], codes);
            add_group::<2, VECTORS>(&mut sums, &four[2], codes);
            add_group::<3, VECTORS>(&mut sums, &four[3], codes);
        }
        for (group, lanes) in (4 * fours.len()..).zip(rest) {
            add_group::<0, VECTORS>(&mut sums, lanes, from_fn(|offset| group_of(starts[offset], group)));
        }

        let mut estimates = [[vdupq_n_f32(0.0); VECTORS]; ROWS];
        let mut passed = [[vdupq_n_u32(0); VECTORS]; ROWS];
        for offset in 0..ROWS {
            let [step, floor, penalty] =
                [rows.steps, rows.floors, rows.penalties].map(|terms| vdupq_n_f32(terms[row_at(offset)]));
            for vector in 0..VECTORS {
                let dots = vcvtq_f32_s32(sums[offset][vector]);
                let scaled = vmulq_f32(vmulq_f32(dots, load(queries.steps, vector)), step);
                let bar = vminq_f32(
                    vaddq_f32(load(queries.floors, vector), penalty),
                    vaddq_f32(load(queries.penalties, vector), floor),
                );
                (estimates[offset][vector], passed[offset][vector]) = (scaled, vcgeq_f32(scaled, bar));
            }
        }
        let estimates = cast_slice(estimates.as_flattened());
        report(mask(passed.as_flattened()), estimates, VECTORS * WIDTH, first..count, hits);
    }
}

/// The products of one query with four rows, with the lanes running along each row.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn four_dots(query: &Panel, codes: &[u8], rows: [usize; ROWS]) -> int32x4_t {
    let stride = query.groups * GROUP;
    let starts: [&[u8]; ROWS] = from_fn(|offset| &codes[rows[offset] * stride..][..stride]);
    let whole: &[int8x16_t] = &cast_slice(query.lines)[..stride / BYTES];
    let mut sums = [vdupq_n_s32(0); ROWS];
    for (at, &query) in whole.iter().enumerate() {
        for (sum, row) in sums.iter_mut().zip(starts) {
            // SAFETY: a row is at least as long as `whole`.
            *sum = dot(*sum, query, signed(unsafe { vld1q_u8(row.as_ptr().add(at * BYTES)) }));
        }
    }
    let mut dots = vpaddq_s32(vpaddq_s32(sums[0], sums[1]), vpaddq_s32(sums[2], sums[3]));
    // Each of the last groups is taken from all four rows at once.
    for group in whole.len() * WIDTH..query.groups {
        let codes: [u32; ROWS] =
            from_fn(|offset| pod_read_unaligned(&starts[offset][group * GROUP..][..GROUP]));
        dots = dot(dots, cast(vdupq_n_u32(cast_slice(query.lines)[group])), signed(cast(codes)));
    }
    dots
}

#[target_feature(enable = "neon,dotprod")]
fn scan_one(tile: &Tile, hits: &mut Vec<Hit>) {
    let Tile { panel, queries, codes, rows } = tile;
    let count = rows.steps.len();
    for first in (0..count).step_by(ROWS) {
        let places: [usize; ROWS] = from_fn(|offset| (first + offset).min(count - 1));
        let [steps, floors, penalties]: [float32x4_t; 3] =
            [rows.steps, rows.floors, rows.penalties].map(|terms| cast(places.map(|row| terms[row])));
        let dots = vcvtq_f32_s32(four_dots(panel, codes, places));
        let scaled = vmulq_f32(vmulq_n_f32(dots, queries.steps[0]), steps);
        let bar = vminq_f32(
            vaddq_f32(vdupq_n_f32(queries.floors[0]), penalties),
            vaddq_f32(vdupq_n_f32(queries.penalties[0]), floors),
        );
        report(mask(&[vcgeq_f32(scaled, bar)]), &cast::<_, [f32; WIDTH]>(scaled), 1, first..count, hits);
    }
}

#[target_feature(enable = "neon,dotprod")]
fn dots(query: &Panel, codes: &[u8], rows: &[u32], products: &mut Vec<i16>) {
    for rows in rows.chunks(ROWS) {
        let dots = four_dots(query, codes, from_fn(|offset| rows[offset.min(rows.len() - 1)] as usize));
        products.extend(&cast::<_, [i16; ROWS]>(vmovn_s32(dots))[..rows.len()]);
    }
}

#[target_feature(enable = "neon")]
fn sweep(sweep: &Sweep, passed: &mut Vec<Passed>) {
    let Sweep { tables, floor, .. } = *sweep;
    for (number, (block, later)) in sweep.blocks().enumerate() {
        let (scales, penalties, runs) = parts(block);
        // For each half of a line, the sums of its even bytes and of its odd ones.
        let mut sums = [[vdupq_n_u16(0); 2]; 2];
        for ((run, later), entries) in
            runs.iter().zip(parts(later).2).zip(tables.entries.as_chunks::<RUN>().0)
        {
            prefetch(later);
            for (half, [even, odd]) in sums.iter_mut().enumerate() {
                let mut bytes = vdupq_n_u8(0);
                for (line, &[low, high]) in run.iter().zip(entries) {
                    let signs: uint8x16_t = cast(line.0.as_chunks::<BYTES>().0[half]);
                    let low = vqtbl1q_u8(cast(low), vandq_u8(signs, vdupq_n_u8(15)));
                    bytes = vaddq_u8(bytes, vaddq_u8(low, vqtbl1q_u8(cast(high), vshrq_n_u8::<4>(signs))));
                }
                *even = vaddq_u16(*even, vandq_u16(cast(bytes), vdupq_n_u16(0xff)));
                *odd = vsraq_n_u16::<8>(*odd, cast(bytes));
            }
        }
        let values: [float32x4_t; BLOCK / WIDTH] = from_fn(|vector| {
            let pairs: uint32x4_t = cast(sums[vector % 2][vector / 2 % 2]);
            let sums =
                if vector < 4 { vandq_u32(pairs, vdupq_n_u32(0xffff)) } else { vshrq_n_u32::<16>(pairs) };
            let products =
                vaddq_f32(vmulq_n_f32(vcvtq_f32_u32(sums), tables.step), vdupq_n_f32(tables.offset));
            vsubq_f32(vmulq_f32(products, load(scales, vector)), load(penalties, vector))
        });
        let reached = values.map(|values| vcgeq_f32(values, vdupq_n_f32(floor)));
        report_passed(mask(&reached) as u32, cast_slice(&values), number, passed);
    }
}
