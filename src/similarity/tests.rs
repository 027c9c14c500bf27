//! Every kernel that this machine can run, against a naive search.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::RngExt;

use super::*;
use crate::algebra::Matrix;
use crate::random::{self, Random};

/// Rows of one of the kinds that strain 8-bit codes.
pub(super) fn awkward_matrix(rows: usize, dimension: usize, kind: u8, random: &mut Random) -> Matrix {
    let mut matrix = Matrix::zeros(rows, dimension).unwrap();
    for row in matrix.iter_mut() {
        let size = 10f32.powf(random.random_range(-2.0..2.0));
        for value in row {
            let noise: f32 = random.random_range(-1.0..1.0);
            *value = match kind {
                0 => noise,
                1 => noise * size,
                2 => 1.0 + 0.01 * noise,
                3 => noise.signum(),
                4 => {
                    if noise.abs() > 0.97 {
                        noise
                    } else {
                        0.0
                    }
                }
                _ => noise.powi(15),
            };
        }
    }
    matrix
}

fn naive_scores(queries: &Operand, query: usize, rows: &Operand) -> Vec<f64> {
    let score = |row: usize| {
        let products = queries.matrix.row(query).iter().zip(rows.matrix.row(row));
        let dot: f64 = products.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
        dot * f64::from(queries.factor(query)) * f64::from(rows.factor(row)) - f64::from(rows.penalty(row))
    };
    (0..rows.rows()).map(score).collect()
}

fn assert_equals_naive(ranking: &Ranking, queries: &Operand, rows: &Operand, k: usize) {
    assert_eq!((ranking.len(), ranking.width()), (queries.rows(), k.min(rows.rows())));
    let longest = (0..rows.rows()).map(|row| rows.scale(row).norm).fold(0.0, f32::max);
    for (query, matches) in ranking.iter().enumerate() {
        let near_tie = 1e-5 * f64::from(1.0 + longest * queries.scale(query).norm);
        let scores = naive_scores(queries, query, rows);
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.total_cmp(a));
        for (rank, found) in matches.iter().enumerate() {
            assert!((f64::from(found.score) - scores[found.row as usize]).abs() <= near_tie);
            assert!((f64::from(found.score) - sorted[rank]).abs() <= near_tie, "query {query}, rank {rank}");
            assert!(matches[..rank].iter().all(|earlier| earlier.row != found.row));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_kernel_equals_the_naive_search(
        counts in (prop_oneof![1..20usize, 1..330usize], 1..330usize).prop_map(<[usize; 2]>::from),
        dimension in prop_oneof![1..12usize, 1..330usize],
        kinds in [0..6u8, 0..6u8],
        k in 1..40usize,
        (unit, penalized, seed) in any::<(bool, bool, u64)>(),
    ) {
        let random = &mut random::seeded(seed, 0);
        let context = Context::new().with_threads(1);
        let matrices = [0, 1].map(|side| awkward_matrix(counts[side], dimension, kinds[side], random));
        let codes = matrices.each_ref().map(|matrix| Codes::encode(matrix.view(), &context).unwrap());
        let penalties = counts.map(|count| (0..count).map(|_| random.random_range(0.0..0.3)).collect::<Vec<f32>>());
        let [queries, rows] = [0, 1].map(|side| {
            let plain = Operand::new(matrices[side].view(), &codes[side]);
            let scaled = if unit { plain.unit() } else { plain };
            if penalized { scaled.penalized(&penalties[side]) } else { scaled }
        });

        let exact = Search::new(queries, rows, [k, k], Precision::Exact);
        let estimated = Search { precision: Precision::Estimated, ..exact };
        let expected = [exact, estimated].map(|search| search.run(&context).unwrap());
        assert_equals_naive(&expected[0].0, &queries, &rows, k);
        assert_equals_naive(&expected[0].1, &rows, &queries, k);
        for kernel in Kernel::available() {
            for (search, expected) in [exact, estimated].iter().zip(&expected) {
                prop_assert_eq!(&scan::scan(search, kernel, &context).unwrap(), expected, "{:?}", kernel);
            }
        }
        #[cfg(feature = "cuda")]
        if let Ok(gpu) = crate::gpu::Gpu::get() {
            for (search, expected) in [exact, estimated].iter().zip(&expected) {
                prop_assert_eq!(&offload::scan(search, gpu, 1 << 30, &context).unwrap(), expected, "gpu");
            }
        }
        prop_assert_eq!(&nearest(queries, rows, k, Precision::Exact, &context).unwrap(), &expected[0].0);
    }
}

#[test]
fn results_do_not_depend_on_the_thread_count() {
    let random = &mut random::seeded(2, 0);
    println!("kernels: {:?}", Kernel::available().map(|kernel| kernel.name).collect::<Vec<_>>());
    for counts in [[3, 40_000], [1500, 1100]] {
        // Signs alone give many exact ties.
        let matrices = counts.map(|count| awkward_matrix(count, 64, 3, random));
        let codes = matrices.each_ref().map(|matrix| Codes::encode(matrix.view(), &Context::new()).unwrap());
        let sides = [0, 1].map(|side| Operand::new(matrices[side].view(), &codes[side]));
        let run = |threads| {
            nearest_both(sides, 7, Precision::Exact, &Context::new().with_threads(threads)).unwrap()
        };
        assert_equals_naive(&run(1)[0], &sides[0], &sides[1], 7);
        assert_eq!(run(1), run(5));
    }
}
