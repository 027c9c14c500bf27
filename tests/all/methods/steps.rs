//! Each step has its defining property.

use palama::{Context, Matrix, Step, Transform};

use crate::synthetic;

const DIMENSION: usize = 40;

fn input() -> Matrix {
    synthetic::vectors(700, DIMENSION, 3)
}

fn fit(steps: &str) -> palama::Result<Transform> {
    Transform::fit(&Step::parse_list(steps)?, input().view(), &Context::new())
}

fn after(steps: &str) -> Matrix {
    fit(steps).unwrap().apply(input().view(), &Context::new()).unwrap()
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn column(matrix: &Matrix, column: usize) -> Vec<f32> {
    matrix.view().iter().map(|row| row[column]).collect()
}

/// The sum of squares of each column.
fn energies(matrix: &Matrix) -> Vec<f32> {
    (0..matrix.dimension()).map(|axis| column(matrix, axis)).map(|values| dot(&values, &values)).collect()
}

fn means(matrix: &Matrix) -> Vec<f32> {
    (0..matrix.dimension())
        .map(|axis| column(matrix, axis).iter().sum::<f32>() / matrix.rows() as f32)
        .collect()
}

fn lengths(matrix: &Matrix) -> Vec<f32> {
    matrix.view().iter().map(|row| dot(row, row).sqrt()).collect()
}

/// The dot products of one word with every word.
fn similarities(matrix: &Matrix, word: usize) -> Vec<f32> {
    matrix.view().iter().map(|row| dot(row, matrix.row(word))).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    let tolerance = 1e-3 * expected.iter().fold(0.1, |most: f32, value| most.max(value.abs()));
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(a, b)| assert!((a - b).abs() < tolerance, "{a} is not {b}"));
}

#[test]
fn normalisations_reach_their_norms_and_means() {
    assert_close(&lengths(&after("unit")), &[1.0; 700]);
    assert_close(&means(&after("center")), &[0.0; DIMENSION]);
    assert_close(&energies(&after("unitdim")), &[1.0; DIMENSION]);
    let sums: Vec<f32> = after("centeremb").view().iter().map(|row| row.iter().sum()).collect();
    assert_close(&sums, &[0.0; 700]);
    assert_close(&lengths(&after("iternorm")), &[1.0; 700]);
    assert_close(&means(&after("iternorm")), &[0.0; DIMENSION]);
    assert_eq!(after("iternorm:1"), after("unit center unit"));
}

#[test]
fn similarity_order_raises_the_gram_matrix_to_a_power() {
    let (input, first) = (input(), similarities(&input(), 5));
    assert_close(&similarities(&after("order:0"), 5), &first);
    let second: Vec<f32> = (0..input.rows()).map(|word| dot(&similarities(&input, word), &first)).collect();
    assert_close(&similarities(&after("order:0.5"), 5), &second);
    assert_close(&energies(&after("order:-0.5")), &[1.0; DIMENSION]);
}

#[test]
fn reductions_keep_the_components_that_they_name() {
    let all = after("pca:40");
    let spectrum = energies(&all);
    assert!(spectrum.is_sorted_by(|a, b| a >= b));
    assert_close(&[dot(&column(&all, 0), &column(&all, 1)) / spectrum[0]], &[0.0]);
    assert_close(&similarities(&all, 9), &similarities(&after("center"), 9));
    assert_close(&energies(&after("pca:6")), &spectrum[..6]);
    assert_close(&energies(&after("drop:2")), &spectrum[2..]);
    assert_eq!(after("ppa:3").dimension(), DIMENSION);
    assert_close(&similarities(&after("ppa:3"), 9), &similarities(&after("drop:3"), 9));
    assert_eq!(after("ppa-pca-ppa").dimension(), 13);
    assert_close(&similarities(&after("ppa-pca-ppa"), 9), &similarities(&after("ppa pca:20 ppa"), 9));
}

#[test]
fn a_saved_transform_gives_a_new_vector_what_it_gave_the_old_ones() {
    let (steps, folder) = ("unit ppa:2 order:-0.25 iternorm:2 pca:9", tempfile::tempdir().unwrap());
    fit(steps).unwrap().save(folder.path().join("steps.plm")).unwrap();
    let stored = Transform::open(folder.path().join("steps.plm")).unwrap();
    let alone = stored.apply(input().view().slice(600..601), &Context::new()).unwrap();
    assert_close(alone.values(), after(steps).row(600));
}

#[test]
fn impossible_steps_are_refused() {
    for steps in
        ["pca:41", "pca:0", "ppa:40", "pca:9 ppa-pca-ppa", "order:nan", "order", "unit:1", "drop:-1", "x"]
    {
        assert!(matches!(fit(steps), Err(palama::Error::Invalid(_))), "{steps}");
    }
}
