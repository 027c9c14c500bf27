//! Exact top 10 on the GPU, from the host's memory and back. Takes two files of vectors, the
//! queries and the rows, or makes up 200,000 of each.

#[path = "../tests/all/synthetic.rs"]
#[expect(dead_code)]
mod synthetic;

use std::time::Instant;

use palama::{Context, Device, Result, Space};

fn main() -> Result<()> {
    if let Err(error) = Device::Cuda.check() {
        println!("skipped: {error}");
        return Ok(());
    }
    let mut paths = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let mut space = |seed| match paths.next() {
        Some(path) => Space::open(path),
        None => Ok(synthetic::space(0, synthetic::vectors(200_000, 300, seed))),
    };
    let (queries, rows) = (space(1)?, space(2)?);
    let search = |device| -> Result<_> {
        let start = Instant::now();
        let ranking = rows.search(queries.vectors(), 10, &Context::new().with_device(device))?;
        Ok((start.elapsed().as_secs_f64(), ranking))
    };
    let mut seconds = (0..7).map(|_| Ok(search(Device::Cuda)?.0)).collect::<Result<Vec<f64>>>()?;
    seconds.sort_by(f64::total_cmp);
    println!("palama, cuda: {:.3} s", seconds[seconds.len() / 2]);
    let (seconds, expected) = search(Device::Cpu)?;
    println!("palama, cpu: {seconds:.3} s; the same results: {}", search(Device::Cuda)?.1 == expected);
    Ok(())
}
