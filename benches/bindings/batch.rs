//! The Rust side of `run.sh`: the time of one batch of neighbour searches, and a store to search.

use std::error::Error;
use std::time::Instant;

use palama::{Context, Matrix, Space, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const WORDS: usize = 200_000;
const DIMENSION: usize = 300;
const QUERIES: usize = 1000;
const K: usize = 10;
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: batch STORE.plm, which is made if it is missing")?;
    if !std::fs::exists(&path)? {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let values = (0..WORDS * DIMENSION).map(|_| random.random_range(-1.0..1.0)).collect();
        let words = Vocabulary::new((0..WORDS).map(|row| format!("word{row}")))?;
        Space::new(words, Matrix::new(values, DIMENSION)?)?.save(&path)?;
    }
    let space = Space::open(path)?;
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let words = space.words().iter().take(QUERIES);
        let rows = words.map(|word| space.words().require(word)).collect::<Result<Vec<_>, _>>()?;
        let ranking = space.neighbors_of_rows(&rows, K, &Context::new())?;
        std::hint::black_box(ranking.iter().map(|list| space.name(list)).collect::<Result<Vec<_>, _>>()?);
        best = best.min(started.elapsed().as_secs_f64());
    }
    println!("Rust batch: {:.1} ms", 1e3 * best);
    Ok(())
}
