//! Every kernel that this processor can run, against plain sums. `tests/aarch64/run.sh` runs them for ARM.

use bytemuck::Zeroable;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::signs::{BLOCK, Line, lines_per_block, set_row};
use super::*;

/// A row's codes with its step, floor and penalty.
type Row = (Vec<u8>, [f32; 3]);

/// Rows as long as `codes` allows, whether in a few large values or in many equal ones.
fn rows(groups: usize, most: usize) -> impl Strategy<Value = Vec<Row>> {
    let any_values = vec(-1.0..1.0f32, groups * GROUP);
    let row = (any_values, prop_oneof![Just(0), Just(1), Just(15)], any::<bool>()).prop_map(
        |(values, power, flip)| {
            let values: Vec<f32> = values
                .iter()
                .map(|value| if flip { -value.powi(power) } else { value.powi(power) })
                .collect();
            let widest = values.chunks(2).map(|pair| pair[0].abs() + pair[1].abs()).fold(1e-9, f32::max);
            let factor =
                (127.0 / widest).min(181.0 / values.iter().map(|value| value * value).sum::<f32>().sqrt());
            values.iter().map(|value| (value * factor) as i8 as u8 ^ ZERO).collect()
        },
    );
    vec((row, [0.004..0.006f32, -0.2..0.4f32, 0.0..0.2f32]), 1..most)
}

fn product(a: &[u8], b: &[u8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| (i32::from(a) - 128) * (i32::from(b) - 128)).sum()
}

fn joined(rows: &[Row]) -> Vec<u8> {
    rows.iter().flat_map(|row| row.0.clone()).collect()
}

fn sides() -> impl Strategy<Value = (Vec<Row>, Vec<Row>)> {
    prop_oneof![1..10usize, 1..90usize].prop_flat_map(|groups| (rows(groups, 6), rows(groups, 20)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_scan_reports_just_the_products_that_reach_a_floor((queries, rows) in sides()) {
        let columns = |rows: &[Row]| [0, 1, 2].map(|at| rows.iter().map(|row| row.1[at]).collect::<Vec<_>>());
        for kernel in Kernel::available() {
            // A row's product with itself is the largest that there can be.
            let queries: Vec<Row> = queries.iter().chain(&rows).cycle().take(kernel.lanes).cloned().collect();
            let panels = Panels::pack(queries.iter().map(|query| &query.0[..]), rows[0].0.len(), kernel.lanes);
            let both = [columns(&queries), columns(&rows)];
            let [own, other] = both.each_ref().map(|[steps, floors, penalties]| Terms { steps, floors, penalties });
            let mut hits = Vec::new();
            kernel.scan(&Tile { panel: panels.get(0), queries: own, codes: &joined(&rows), rows: other }, &mut hits);

            let mut expected = Vec::new();
            for (row, (codes, [step, floor, penalty])) in (0..).zip(&rows) {
                for (lane, (query, [own_step, own_floor, own_penalty])) in (0..).zip(&queries) {
                    let estimate = product(query, codes) as f32 * own_step * step;
                    if estimate >= own_floor + penalty || estimate >= floor + own_penalty {
                        expected.push((row, lane, estimate));
                    }
                }
            }
            let found: Vec<_> = hits.iter().map(|hit| (hit.row, hit.lane, hit.estimate)).collect();
            prop_assert_eq!(found, expected, "{:?}", kernel);
        }
    }

    #[test]
    fn the_products_with_picked_rows_are_exact((queries, rows) in sides(), picks in vec(0..99u32, 0..30)) {
        let picks: Vec<u32> = picks.iter().map(|pick| pick % rows.len() as u32).collect();
        for (query, _) in [&queries[0], &rows[0]] {
            let panels = Panels::pack([&query[..]].into_iter(), query.len(), 1);
            let expected: Vec<i16> = picks.iter().map(|&row| product(query, &rows[row as usize].0) as i16).collect();
            for solo in Solo::available() {
                let mut found = vec![7];
                solo.dots(&panels.get(0), &joined(&rows), &picks, &mut found);
                prop_assert_eq!(&found, &expected);
            }
        }
    }

    #[test]
    fn a_sweep_estimates_the_products_with_signs(
        rows in (1..12usize).prop_flat_map(|runs| vec(vec(-1.0..1.0f32, 32 * runs), 1..70)),
        floor in -3.0..3.0f32,
    ) {
        check_sweep(&rows[0], &rows, floor);
    }
}

/// The row at each place has a scale and a penalty of its own, so that one in another's place shows.
fn check_sweep(query: &[f32], rows: &[Vec<f32>], floor: f32) {
    let (height, terms) =
        (lines_per_block(query.len()), |at: usize| [1.0 + at as f32 / 64.0, at as f32 / 32.0]);
    let mut lines = vec![Line::zeroed(); rows.len().div_ceil(BLOCK) * height];
    for (at, row) in rows.iter().enumerate() {
        set_row(&mut lines[at / BLOCK * height..][..height], at % BLOCK, row, terms(at));
    }
    let tables = Tables::new(query);
    let swept = |solo: Solo, floor: f32| {
        let mut passed = Vec::new();
        solo.sweep(&Sweep { tables: &tables, lines: &lines, next: &lines, floor }, &mut passed);
        passed
    };
    let mut all = swept(portable::SOLO, f32::NEG_INFINITY);
    for (at, row) in rows.iter().enumerate() {
        let product: f32 = row.iter().zip(query).map(|(value, own)| value.signum() * own).sum();
        // Each entry is rounded to half a step.
        let (error, [scale, penalty]) = (tables.step * query.len() as f32 / 8.0, terms(at));
        assert!(((all[at].1 + penalty) / scale - product).abs() <= 1.01 * error, "row {at}");
    }
    all.retain(|&(_, value)| value >= floor);
    Solo::available().for_each(|solo| assert_eq!(swept(solo, floor), all));
}

#[test]
fn the_longest_rows_do_not_overflow_a_sweep() {
    let ones = vec![1.0; 16_384];
    check_sweep(&ones, &[ones.clone(), vec![-1.0; ones.len()]], 0.0);
}

#[test]
fn the_processor_gets_its_own_kernels() {
    let names: Vec<_> = [1, 3, 100].map(|queries| Kernel::best(queries).name).into();
    println!("kernels: {names:?}");
    #[cfg(target_arch = "aarch64")]
    let is_vectorised = std::arch::is_aarch64_feature_detected!("dotprod");
    #[cfg(target_arch = "x86_64")]
    let is_vectorised = is_x86_feature_detected!("avx2");
    #[cfg(not(any(target_arch = "aarch64", target_arch = "x86_64")))]
    let is_vectorised = false;
    assert!(names.iter().all(|&name| (name != "portable") == is_vectorised));
    #[cfg(not(target_arch = "x86_64"))]
    let is_wide = false;
    #[cfg(target_arch = "x86_64")]
    let is_wide = is_x86_feature_detected!("avx512vbmi") && is_x86_feature_detected!("avx512vnni");
    assert_eq!(Solo::available().count(), 1 + usize::from(is_vectorised) + usize::from(is_wide));
}
