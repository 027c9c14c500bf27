//! Reading and writing 20,000 made-up vectors of 300 dimensions, in values per second.
#![allow(missing_docs)]

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use palama::formats::Digits;
use palama::{Context, Matrix, Space, Vocabulary, WriteOptions};
use rand::{RngExt, SeedableRng};

const WORDS: usize = 20_000;
const DIMENSION: usize = 300;

fn formats(criterion: &mut Criterion) {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let values = (0..WORDS * DIMENSION).map(|_| random.random_range(-0.3..0.3)).collect();
    let words = Vocabulary::new((0..WORDS).map(|row| format!("word{row}"))).unwrap();
    let space = Space::new(words, Matrix::new(values, DIMENSION).unwrap()).unwrap();
    let folder = tempfile::tempdir().unwrap();

    let mut group = criterion.benchmark_group("formats");
    group.sample_size(10).throughput(Throughput::Elements((WORDS * DIMENSION) as u64));
    for name in ["shortest.vec", "six.vec", "six.vec.gz", "word2vec.bin", "matrix.npy"] {
        let digits = if name.starts_with("six") { Digits::Six } else { Digits::Shortest };
        let path = folder.path().join(name);
        let save = || {
            space
                .save_with(&path, &WriteOptions { digits, ..WriteOptions::default() }, &Context::new())
                .unwrap()
        };
        save();
        group.bench_function(format!("write {name}"), |bencher| bencher.iter(save));
        group.bench_function(format!("read {name}"), |bencher| bencher.iter(|| Space::open(&path).unwrap()));
    }
}

criterion_group!(benches, formats);
criterion_main!(benches);
