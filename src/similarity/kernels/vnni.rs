//! The AVX-512 kernels: one `vpdpbusd` per 64 products, and one `vpermb` per 256 signs.

use std::arch::x86_64::*;
use std::array::from_fn;

use super::signs::{BLOCK, Passed, RUN, Sweep, parts};
use super::{GROUP, Hit, Kernel, Panel, Solo, Tile, prefetch, report, report_passed};

const WIDTH: usize = 16;
/// Eight rows give enough independent sums to hide the instruction's latency.
const ROWS: usize = 8;
/// The rows whose filter bits fit one mask.
const ROWS_PER_MASK: usize = 4;

pub(super) fn kernels() -> Option<[Kernel; 2]> {
    (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni")).then_some([
        Kernel { name: "avx512-vnni", lanes: 2 * WIDTH, scan: scan::<2> },
        Kernel { name: "avx512-vnni", lanes: WIDTH, scan: scan::<1> },
    ])
}

pub(super) fn solo() -> Option<Solo> {
    let has_bytes = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi");
    (has_bytes && is_x86_feature_detected!("avx512vnni")).then_some(Solo { dots, sweep })
}

#[inline]
fn load(values: &[f32], vector: usize) -> __m512 {
    bytemuck::cast(values.as_chunks::<WIDTH>().0[vector])
}

/// # Safety
/// The processor must have AVX-512 F and VNNI, and `tile` the sizes that `Kernel::scan` asserts.
#[target_feature(enable = "avx512f,avx512vnni")]
unsafe fn scan<const VECTORS: usize>(tile: &Tile, hits: &mut Vec<Hit>) {
    let Tile { panel, queries, codes, rows } = tile;
    let (count, stride) = (rows.steps.len(), panel.groups * GROUP);
    let steps: [_; VECTORS] = from_fn(|vector| load(queries.steps, vector));
    let floors: [_; VECTORS] = from_fn(|vector| load(queries.floors, vector));
    let penalties: [_; VECTORS] = from_fn(|vector| load(queries.penalties, vector));
    let offsets: [__m512i; VECTORS] =
        from_fn(|vector| bytemuck::cast(panel.offsets.as_chunks::<WIDTH>().0[vector]));
    let groups: &[[__m512i; VECTORS]] = &bytemuck::cast_slice(panel.lines).as_chunks().0[..panel.groups];

    for first in (0..count).step_by(ROWS) {
        // A short last step repeats its last row, and `report` drops the repeats.
        let row_at = |offset: usize| (first + offset).min(count - 1);
        let starts: [*const u8; ROWS] = from_fn(|offset| codes[row_at(offset) * stride..].as_ptr());
        let mut sums = [offsets; ROWS];
        for (group, lanes) in groups.iter().enumerate() {
            if VECTORS == 1 {
                // Few queries leave the scan waiting on memory.
                _mm_prefetch::<_MM_HINT_T0>(
                    starts[0].wrapping_add((2 * stride + group * GROUP) * ROWS).cast(),
                );
            }
            for (sums, start) in sums.iter_mut().zip(starts) {
                // SAFETY: each row has `panel.groups` groups of four bytes.
                let codes = _mm512_set1_epi32(unsafe { start.cast::<i32>().add(group).read_unaligned() });
                for (sum, &lanes) in sums.iter_mut().zip(lanes) {
                    *sum = _mm512_dpbusd_epi32(*sum, codes, lanes);
                }
            }
        }

        let mut estimates = [[_mm512_setzero_ps(); VECTORS]; ROWS];
        let mut masks = [0; ROWS / ROWS_PER_MASK];
        for offset in 0..ROWS {
            let [step, floor, penalty] =
                [rows.steps, rows.floors, rows.penalties].map(|terms| terms[row_at(offset)]);
            for vector in 0..VECTORS {
                let dots = _mm512_cvtepi32_ps(sums[offset][vector]);
                let scaled = _mm512_mul_ps(_mm512_mul_ps(dots, steps[vector]), _mm512_set1_ps(step));
                let bar = _mm512_min_ps(
                    _mm512_add_ps(floors[vector], _mm512_set1_ps(penalty)),
                    _mm512_add_ps(penalties[vector], _mm512_set1_ps(floor)),
                );
                let passed = u128::from(_mm512_cmp_ps_mask::<_CMP_GE_OQ>(scaled, bar));
                masks[offset / ROWS_PER_MASK] |=
                    passed << ((offset % ROWS_PER_MASK * VECTORS + vector) * WIDTH);
                estimates[offset][vector] = scaled;
            }
        }
        for (part, (mask, estimates)) in masks.into_iter().zip(estimates.chunks(ROWS_PER_MASK)).enumerate() {
            let estimates = bytemuck::cast_slice(estimates.as_flattened());
            report(mask, estimates, VECTORS * WIDTH, first + part * ROWS_PER_MASK..count, hits);
        }
    }
}

#[target_feature(enable = "avx512bw,avx512vnni")]
fn dots(query: &Panel, codes: &[u8], rows: &[u32], products: &mut Vec<i16>) {
    let (stride, whole) = (query.groups * GROUP, (query.groups - 1) / WIDTH);
    let (lines, in_row): (&[__m512i], _) =
        (bytemuck::cast_slice(query.lines), u16::MAX >> ((whole + 1) * WIDTH - query.groups));
    for eight in rows.chunks(ROWS) {
        // A short last step repeats its last row.
        let starts: [*const __m512i; ROWS] = from_fn(|offset| {
            codes[eight[offset.min(eight.len() - 1)] as usize * stride..][..stride].as_ptr().cast()
        });
        let mut sums = [_mm512_setzero_si512(); ROWS];
        for (at, &line) in lines[..=whole].iter().enumerate() {
            let mask = if at < whole { u16::MAX } else { in_row };
            for (sum, row) in sums.iter_mut().zip(starts) {
                // SAFETY: the mask selects only the groups that the row has.
                let codes = unsafe { _mm512_maskz_loadu_epi32(mask, row.add(at).cast()) };
                *sum = _mm512_dpbusd_epi32(*sum, codes, line);
            }
        }
        // Every true product fits 16 bits, so the high halves can go.
        let totals = super::avx2::totals(sums.map(|sum| _mm512_cvtepi32_epi16(sum)), query);
        products.extend_from_slice(&bytemuck::cast::<_, [i16; ROWS]>(totals));
    }
    products.truncate(rows.len());
}

/// Takes two lines at a time, whose four tables fill one vector.
#[target_feature(enable = "avx512bw,avx512vbmi")]
fn sweep(sweep: &Sweep, passed: &mut Vec<Passed>) {
    let Sweep { tables, floor, .. } = *sweep;
    let [step, offset, floor] = [tables.step, tables.offset, floor].map(|term| _mm512_set1_ps(term));
    let [low, high]: [__m512i; 2] =
        [0, 16].map(|table| bytemuck::cast([[table; BLOCK], [table + BLOCK as u8; BLOCK]]));
    let look_up = |entries: __m512i, signs: __m512i, tables: __m512i| {
        _mm512_permutexvar_epi8(
            _mm512_or_si512(_mm512_and_si512(signs, _mm512_set1_epi8(15)), tables),
            entries,
        )
    };
    for (number, (block, later)) in sweep.blocks().enumerate() {
        let (scales, penalties, runs) = parts(block);
        // The sums of the pairs of bytes, and of their odd bytes alone.
        let (mut pairs, mut odd) = (_mm512_setzero_si512(), _mm512_setzero_si512());
        for ((run, later), entries) in
            runs.iter().zip(parts(later).2).zip(tables.entries.as_chunks::<RUN>().0)
        {
            prefetch(later);
            let [signs, entries]: [[__m512i; 2]; 2] = [bytemuck::cast(*run), bytemuck::cast(*entries)];
            let mut bytes = _mm512_setzero_si512();
            for (signs, entries) in signs.into_iter().zip(entries) {
                let upper = look_up(entries, _mm512_srli_epi16::<4>(signs), high);
                bytes = _mm512_add_epi8(bytes, _mm512_add_epi8(look_up(entries, signs, low), upper));
            }
            pairs = _mm512_add_epi16(pairs, bytes);
            odd = _mm512_add_epi16(odd, _mm512_srli_epi16::<8>(bytes));
        }
        let even = _mm512_sub_epi16(pairs, _mm512_slli_epi16::<8>(odd));
        // Adds each line's half to the other's, and leaves the even bytes' sums before the odd ones'.
        let both = _mm512_add_epi16(
            _mm512_shuffle_i64x2::<0b01_00_01_00>(even, odd),
            _mm512_shuffle_i64x2::<0b11_10_11_10>(even, odd),
        );
        let sums = [_mm512_and_si512(both, _mm512_set1_epi32(0xffff)), _mm512_srli_epi32::<16>(both)];
        let (mut values, mut mask) = ([_mm512_setzero_ps(); BLOCK / WIDTH], 0);
        for (vector, (value, sums)) in values.iter_mut().zip(sums).enumerate() {
            let products = _mm512_add_ps(_mm512_mul_ps(_mm512_cvtepi32_ps(sums), step), offset);
            *value = _mm512_sub_ps(_mm512_mul_ps(products, load(scales, vector)), load(penalties, vector));
            mask |= u32::from(_mm512_cmp_ps_mask::<_CMP_GE_OQ>(*value, floor)) << (vector * WIDTH);
        }
        report_passed(mask, bytemuck::cast_slice(&values), number, passed);
    }
}
