//! Search, alignment and the store, on made-up vectors.
#![allow(missing_docs)]

#[path = "../tests/all/synthetic.rs"]
mod synthetic;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use palama::{AlignOptions, Context, Method, Space};

const DIMENSION: usize = 300;

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("exact top 10");
    group.sample_size(10);
    for words in [2_000, 20_000, 200_000] {
        let space = synthetic::space(0, synthetic::vectors(words, DIMENSION, 1));
        for queries in [1, 2_000] {
            let rows: Vec<usize> = (0..queries).map(|query| (query * 7919 + 11) % words).collect();
            group.throughput(Throughput::Elements(queries as u64));
            group.bench_function(format!("{queries} in {words}"), |bencher| {
                bencher.iter(|| space.neighbors_of_rows(&rows, 10, &Context::new()).unwrap());
            });
        }
    }
}

fn align(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("align 5000 words");
    group.sample_size(10);
    let [source, target] = synthetic::pair(5_000, DIMENSION, 0.5);
    let mut supervised =
        AlignOptions::default().with_method(Method::VecMap).with_dictionary(synthetic::dictionary(0..2_000));
    supervised.self_learning = false;
    for (name, options) in [("supervised vecmap", supervised), ("auto", AlignOptions::default())] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| palama::align(&source, &target, &options, &Context::new()).unwrap())
        });
    }
}

fn store(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    for words in [2_000, 200_000] {
        let path = folder.path().join(format!("{words}.plm"));
        synthetic::space(0, synthetic::vectors(words, DIMENSION, 1)).save(&path).unwrap();
        criterion.bench_function(&format!("store/open {words}"), |bencher| {
            bencher.iter(|| Space::open(&path).unwrap())
        });
        let space = Space::open(&path).unwrap();
        let queries: Vec<String> = (0..words).map(|query| synthetic::word(0, query * 7919 % words)).collect();
        let mut queries = queries.iter().cycle();
        criterion.bench_function(&format!("store/look up in {words}"), |bencher| {
            bencher.iter(|| black_box(space.vector(queries.next().unwrap())));
        });
    }
}

criterion_group!(benches, search, align, store);
criterion_main!(benches);
