//! The AVX2 kernels.
//!
//! A scan sums `vpmaddubsw` products in wrapping 16-bit lanes and widens once at the end, which takes
//! two instructions per 32 products where widening each time takes three. That is exact because
//! `codes` keeps every true dot product within 16 bits.

use std::arch::x86_64::*;
use std::array::from_fn;

use super::signs::{BLOCK, Passed, RUN, Sweep, parts};
use super::{GROUP, Hit, Kernel, Panel, Solo, Tile, prefetch, report, report_passed};

const WIDTH: usize = 8;
const BYTES: usize = size_of::<__m256i>();
/// Four rows by two vectors of sums keep the multipliers busy and leave registers to spare.
const ROWS: usize = 4;

pub(super) fn kernels() -> Option<[Kernel; 3]> {
    is_x86_feature_detected!("avx2").then_some([
        Kernel { name: "avx2", lanes: 2 * WIDTH, scan: scan::<2> },
        Kernel { name: "avx2", lanes: WIDTH, scan: scan::<1> },
        Kernel { name: "avx2", lanes: 1, scan: scan_one },
    ])
}

pub(super) fn solo() -> Option<Solo> {
    is_x86_feature_detected!("avx2").then_some(Solo { dots, sweep })
}

#[inline]
fn load(values: &[f32], vector: usize) -> __m256 {
    bytemuck::cast(values.as_chunks::<WIDTH>().0[vector])
}

/// # Safety
/// The processor must have AVX2, and `tile` the sizes that `Kernel::scan` asserts.
#[target_feature(enable = "avx2")]
unsafe fn scan<const VECTORS: usize>(tile: &Tile, hits: &mut Vec<Hit>) {
    let Tile { panel, queries, codes, rows } = tile;
    let (count, stride) = (rows.steps.len(), panel.groups * GROUP);
    let steps: [_; VECTORS] = from_fn(|vector| load(queries.steps, vector));
    let floors: [_; VECTORS] = from_fn(|vector| load(queries.floors, vector));
    let penalties: [_; VECTORS] = from_fn(|vector| load(queries.penalties, vector));
    let offsets: [__m256i; VECTORS] = from_fn(|vector| {
        _mm256_slli_epi32::<16>(bytemuck::cast(panel.offsets.as_chunks::<WIDTH>().0[vector]))
    });
    let groups: &[[__m256i; VECTORS]] = &bytemuck::cast_slice(panel.lines).as_chunks().0[..panel.groups];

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
                let codes = _mm256_set1_epi32(unsafe { start.cast::<i32>().add(group).read_unaligned() });
                for (sum, &lanes) in sums.iter_mut().zip(lanes) {
                    *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(codes, lanes));
                }
            }
        }

        let mut estimates = [[_mm256_setzero_ps(); VECTORS]; ROWS];
        let mut mask = [0; size_of::<u128>()];
        for offset in 0..ROWS {
            let [step, floor, penalty] =
                [rows.steps, rows.floors, rows.penalties].map(|terms| terms[row_at(offset)]);
            for vector in 0..VECTORS {
                let halves = sums[offset][vector];
                let dots = _mm256_srai_epi32::<16>(_mm256_add_epi16(halves, _mm256_slli_epi32::<16>(halves)));
                let scaled = _mm256_mul_ps(
                    _mm256_mul_ps(_mm256_cvtepi32_ps(dots), steps[vector]),
                    _mm256_set1_ps(step),
                );
                let bar = _mm256_min_ps(
                    _mm256_add_ps(floors[vector], _mm256_set1_ps(penalty)),
                    _mm256_add_ps(penalties[vector], _mm256_set1_ps(floor)),
                );
                let passed = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GE_OQ>(scaled, bar));
                mask[offset * VECTORS + vector] = passed as u8;
                estimates[offset][vector] = scaled;
            }
        }
        report(
            u128::from_le_bytes(mask),
            bytemuck::cast_slice(estimates.as_flattened()),
            VECTORS * WIDTH,
            first..count,
            hits,
        );
    }
}

/// A panel of one lane as vectors: all but the last, the last, and a mask of the groups that that has.
#[inline]
fn along_rows<'a>(panel: &Panel<'a>) -> (&'a [__m256i], __m256i, __m256i) {
    let (query, whole): (&[__m256i], _) = (bytemuck::cast_slice(panel.lines), (panel.groups - 1) / WIDTH);
    let in_row: [i32; WIDTH] = from_fn(|group| -i32::from(whole * WIDTH + group < panel.groups));
    (&query[..whole], query[whole], bytemuck::cast(in_row))
}

/// Eight rows' products with a panel of one lane, from the sums along each.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn totals(sums: [__m256i; WIDTH], panel: &Panel) -> __m128i {
    let pairs: [_; 4] = from_fn(|at| _mm256_hadd_epi16(sums[2 * at], sums[2 * at + 1]));
    let halves =
        _mm256_hadd_epi16(_mm256_hadd_epi16(pairs[0], pairs[1]), _mm256_hadd_epi16(pairs[2], pairs[3]));
    let [low, high]: [__m128i; 2] = bytemuck::cast(halves);
    _mm_add_epi16(_mm_add_epi16(low, high), _mm_set1_epi16(panel.offsets[0] as i16))
}

/// One query would leave most lanes empty, so here they run along each row.
///
/// # Safety
/// As for [`scan`].
#[target_feature(enable = "avx2")]
unsafe fn scan_one(tile: &Tile, hits: &mut Vec<Hit>) {
    /// How far ahead rows are fetched, since the processor's own prefetching stops at each page.
    const AHEAD: usize = 4096;
    let Tile { panel, queries, codes, rows } = tile;
    let (count, stride) = (rows.steps.len(), panel.groups * GROUP);
    let (whole, last, in_row) = along_rows(panel);

    for first in (0..count).step_by(WIDTH) {
        // A short last step repeats its last row, and `report` drops the repeats.
        let row_at = |offset: usize| (first + offset).min(count - 1);
        let mut sums = [_mm256_setzero_si256(); WIDTH];
        for (offset, sum) in sums.iter_mut().enumerate() {
            let row = codes[row_at(offset) * stride..].as_ptr().cast::<__m256i>();
            for (at, &query) in whole.iter().enumerate() {
                _mm_prefetch::<_MM_HINT_T0>(row.wrapping_add(at + AHEAD / BYTES).cast());
                // SAFETY: a row is longer than `whole`.
                let codes = unsafe { row.add(at).read_unaligned() };
                *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(codes, query));
            }
            // SAFETY: the mask selects only the groups that the row has.
            let codes = unsafe { _mm256_maskload_epi32(row.add(whole.len()).cast(), in_row) };
            *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(codes, last));
        }
        let dots = totals(sums, panel);

        let [steps, floors, penalties] = [rows.steps, rows.floors, rows.penalties].map(|terms| -> __m256 {
            bytemuck::cast(
                terms[first..]
                    .first_chunk::<WIDTH>()
                    .copied()
                    .unwrap_or_else(|| from_fn(|at| terms[row_at(at)])),
            )
        });
        let dots = _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(dots));
        let scaled = _mm256_mul_ps(_mm256_mul_ps(dots, _mm256_set1_ps(queries.steps[0])), steps);
        let bar = _mm256_min_ps(
            _mm256_add_ps(_mm256_set1_ps(queries.floors[0]), penalties),
            _mm256_add_ps(_mm256_set1_ps(queries.penalties[0]), floors),
        );
        let passed = _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GE_OQ>(scaled, bar));
        report(passed as u128, &bytemuck::cast::<_, [f32; WIDTH]>(scaled), 1, first..count, hits);
    }
}

#[target_feature(enable = "avx2")]
fn dots(query: &Panel, codes: &[u8], rows: &[u32], products: &mut Vec<i16>) {
    let (stride, (whole, last, in_row)) = (query.groups * GROUP, along_rows(query));
    for eight in rows.chunks(WIDTH) {
        // A short last step repeats its last row.
        let starts: [*const __m256i; WIDTH] = from_fn(|offset| {
            codes[eight[offset.min(eight.len() - 1)] as usize * stride..][..stride].as_ptr().cast()
        });
        let mut sums = [_mm256_setzero_si256(); WIDTH];
        for (at, &query) in whole.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(starts) {
                // SAFETY: a row is longer than `whole`.
                *sum = _mm256_add_epi16(
                    *sum,
                    _mm256_maddubs_epi16(unsafe { row.add(at).read_unaligned() }, query),
                );
            }
        }
        for (sum, row) in sums.iter_mut().zip(starts) {
            // SAFETY: the mask selects only the groups that the row has.
            let codes = unsafe { _mm256_maskload_epi32(row.add(whole.len()).cast(), in_row) };
            *sum = _mm256_add_epi16(*sum, _mm256_maddubs_epi16(codes, last));
        }
        products.extend_from_slice(&bytemuck::cast::<_, [i16; WIDTH]>(totals(sums, query)));
    }
    products.truncate(rows.len());
}

#[target_feature(enable = "avx2")]
fn sweep(sweep: &Sweep, passed: &mut Vec<Passed>) {
    let Sweep { tables, floor, .. } = *sweep;
    let [step, offset, floor] = [tables.step, tables.offset, floor].map(|term| _mm256_set1_ps(term));
    let look_up = |entries: [u8; 16], signs: __m256i| {
        let entries = _mm256_broadcastsi128_si256(bytemuck::cast(entries));
        _mm256_shuffle_epi8(entries, _mm256_and_si256(signs, _mm256_set1_epi8(15)))
    };
    for (number, (block, later)) in sweep.blocks().enumerate() {
        let (scales, penalties, runs) = parts(block);
        // The sums of the pairs of bytes, and of their odd bytes alone.
        let (mut pairs, mut odd) = (_mm256_setzero_si256(), _mm256_setzero_si256());
        for ((run, later), entries) in
            runs.iter().zip(parts(later).2).zip(tables.entries.as_chunks::<RUN>().0)
        {
            prefetch(later);
            let mut bytes = _mm256_setzero_si256();
            for (&line, &[low, high]) in run.iter().zip(entries) {
                let signs = bytemuck::cast(line);
                let both = _mm256_add_epi8(look_up(low, signs), look_up(high, _mm256_srli_epi16::<4>(signs)));
                bytes = _mm256_add_epi8(bytes, both);
            }
            pairs = _mm256_add_epi16(pairs, bytes);
            odd = _mm256_add_epi16(odd, _mm256_srli_epi16::<8>(bytes));
        }
        let (even, low) = (_mm256_sub_epi16(pairs, _mm256_slli_epi16::<8>(odd)), _mm256_set1_epi32(0xffff));
        let sums = [
            _mm256_and_si256(even, low),
            _mm256_and_si256(odd, low),
            _mm256_srli_epi32::<16>(even),
            _mm256_srli_epi32::<16>(odd),
        ];
        let (mut values, mut mask) = ([_mm256_setzero_ps(); BLOCK / WIDTH], 0);
        for (vector, (value, sums)) in values.iter_mut().zip(sums).enumerate() {
            let products = _mm256_add_ps(_mm256_mul_ps(_mm256_cvtepi32_ps(sums), step), offset);
            *value = _mm256_sub_ps(_mm256_mul_ps(products, load(scales, vector)), load(penalties, vector));
            mask |=
                (_mm256_movemask_ps(_mm256_cmp_ps::<_CMP_GE_OQ>(*value, floor)) as u32) << (vector * WIDTH);
        }
        report_passed(mask, bytemuck::cast_slice(&values), number, passed);
    }
}
