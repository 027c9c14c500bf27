//! `encode MODEL THREADS < TEXTS > VECTORS`: writes each line's vector as little-endian `f32`, for the benchmarks.

use std::error::Error;
use std::io::{Write, read_to_string, stdin, stdout};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, name, threads] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: encode MODEL THREADS < TEXTS > VECTORS".into());
    };
    let (threads, encode) = (threads.parse()?, palama_encoder::load(name, &mut |_, _| true)?);
    let input = read_to_string(stdin())?;
    let texts: Vec<&str> = input.lines().collect();
    let batches: Vec<_> = texts.chunks(64).map(|texts| (texts, OnceLock::new())).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((texts, vectors)) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
            vectors.get_or_init(|| encode(texts));
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    let mut output = stdout().lock();
    for vectors in batches.into_iter().filter_map(|(_, vectors)| vectors.into_inner()) {
        output.write_all(&vectors?.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())?;
    }
    Ok(output.flush()?)
}
