//! Searches on the GPU, streamed through its memory. They give the processor's very results.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::kernels::ZERO;
use super::{Match, Operand, Precision, Ranking, Search};
use crate::algebra::zeroed;
use crate::gpu::{Gpu, MAX_WIDTH, Queue, Role, Scaling, Scanner, Side, Values};
use crate::runtime::lock;
use crate::{Context, Device, Error, Result};

/// The most queries on their way to the card at once in one lane: enough to fill the largest cards.
const BATCH: usize = 16_384;
/// Batches in flight, so that copies overlap with products.
const LANES: usize = 3;
/// The most rows on the card at once, which bounds the wait for a cancellation.
const MAX_SLAB: usize = 1 << 22;

/// Runs the search on the GPU, unless the context or the size of the job say otherwise.
pub(super) fn run(search: &Search, context: &Context) -> Result<Option<(Ranking, Ranking)>> {
    let suits =
        search.forward.max(search.backward) <= MAX_WIDTH && search.queries.rows().min(search.rows.rows()) > 0;
    let on_card = || Gpu::get().and_then(|gpu| scan(search, gpu, gpu.budget()?, context));
    match context.device() {
        Device::Cuda if suits => on_card().map(Some),
        Device::Auto if suits && pays(search, context.threads()) => match on_card() {
            Err(Error::Device(_)) => Ok(None),
            outcome => outcome.map(Some),
        },
        _ => Ok(None),
    }
}

/// Whether a modest card would be faster. The driver is only loaded once the searches so far, this
/// one included, would have saved what loading it costs.
fn pays(search: &Search, threads: usize) -> bool {
    const CORE_PRODUCTS_PER_SECOND: f64 = 8e10;
    const CARD_PRODUCTS_PER_SECOND: f64 = 1e13;
    const COPIED_VALUES_PER_SECOND: f64 = 1e9;
    const SECONDS_PER_PASS: f64 = 0.01;
    const MICROSECONDS_TO_LOAD: u64 = 1_000_000;
    static FORGONE_MICROSECONDS: AtomicU64 = AtomicU64::new(0);

    let [queries, rows, dimension] =
        [search.queries.rows(), search.rows.rows(), search.rows.matrix.dimension()].map(|count| count as f64);
    let products = queries * rows * dimension;
    let pass = SECONDS_PER_PASS
        + (queries + rows) * dimension / COPIED_VALUES_PER_SECOND
        + products / CARD_PRODUCTS_PER_SECOND;
    let passes = if search.backward > 0 { 2.0 } else { 1.0 };
    let saving = (1e6 * (products / (threads as f64 * CORE_PRODUCTS_PER_SECOND) - passes * pass)) as u64;
    saving > 0
        && (Gpu::is_loaded()
            || FORGONE_MICROSECONDS.fetch_add(saving, Ordering::Relaxed) + saving > MICROSECONDS_TO_LOAD)
}

/// Runs the search within about `budget` bytes of the card's memory.
pub(super) fn scan(
    search: &Search,
    gpu: &'static Gpu,
    budget: usize,
    context: &Context,
) -> Result<(Ranking, Ranking)> {
    let Search { queries, rows, forward, backward, precision } = *search;
    let [there, back] = match precision {
        Precision::Exact => [Scaling::Together; 2],
        Precision::Estimated => [Scaling::QueryFirst, Scaling::RowFirst],
    };
    let pass = |queries, rows, width, scaling| match width {
        0 => Ranking::zeros(0, 0),
        _ => Pass { queries, rows, width, precision, scaling }.run(gpu, budget, context),
    };
    let forward =
        if forward == 0 { Ranking::zeros(queries.rows(), 0) } else { pass(queries, rows, forward, there) };
    Ok((forward?, pass(rows, queries, backward, back)?))
}

/// One direction of a search.
struct Pass<'a> {
    queries: Operand<'a>,
    rows: Operand<'a>,
    width: usize,
    precision: Precision,
    scaling: Scaling,
}

impl Pass<'_> {
    fn run(&self, gpu: &'static Gpu, budget: usize, context: &Context) -> Result<Ranking> {
        let Self { queries, rows, width, .. } = *self;
        let dimension = match self.precision {
            Precision::Exact => rows.matrix.dimension(),
            Precision::Estimated => rows.stride(),
        };
        let per_row = Side::bytes_per_vector(dimension);
        let per_query = per_row + Scanner::bytes_per_query(width);
        let slab = (budget / 2 / per_row).clamp(1, MAX_SLAB).min(rows.rows());
        let batch = (budget / 2 / LANES / per_query).clamp(1, BATCH).min(queries.rows());

        let lane = |_| -> Result<Mutex<(Side, Scanner, Queue)>> {
            let queue = gpu.queue()?;
            Ok(Mutex::new((
                Side::new(&queue, batch, dimension)?,
                Scanner::new(&queue, batch, slab, width)?,
                queue,
            )))
        };
        let queue = gpu.queue()?;
        let mut resident = Side::new(&queue, slab, dimension)?;
        let lanes = (0..queries.rows().div_ceil(batch).min(LANES)).map(lane).collect::<Result<Vec<_>>>()?;
        let mut keys: Vec<u64> = zeroed(queries.rows() * width)?;
        let batches: Vec<_> = keys.chunks_mut(batch * width).map(Mutex::new).collect();
        for first in (0..rows.rows()).step_by(slab) {
            self.load(&mut resident, &queue, rows.slice(first..first + slab), Role::Rows, context)?;
            queue.finish()?;
            context.map_jobs(batches.len(), |index, context| {
                let (side, scanner, queue) = &mut *lock(&lanes[index % LANES]);
                let lists = &mut *lock(&batches[index]);
                self.load(
                    side,
                    queue,
                    queries.slice(index * batch..(index + 1) * batch),
                    Role::Queries,
                    context,
                )?;
                scanner.write(queue, lists)?;
                scanner.scan(queue, [side, &resident], first, self.scaling)?;
                queue.finish()?;
                scanner.read(queue, lists)
            })?;
        }

        if keys.contains(&0) {
            return Err(Error::not_numbers());
        }
        let mut ranking = Ranking::zeros(queries.rows(), width)?;
        ranking.update(context, |query, matches| {
            matches
                .iter_mut()
                .zip(&keys[query * width..])
                .for_each(|(slot, &key)| *slot = Match::from_key(key));
        })?;
        Ok(ranking)
    }

    /// An estimate is the exact product of two rows' codes, scaled by their steps.
    fn load(
        &self,
        side: &mut Side,
        queue: &Queue,
        operand: Operand,
        role: Role,
        context: &Context,
    ) -> Result<()> {
        let each = |value: &dyn Fn(usize) -> f32| (0..operand.rows()).map(value).collect::<Vec<f32>>();
        let (values, factors) = match self.precision {
            Precision::Exact => (Values::Floats(operand.matrix.values()), each(&|row| operand.factor(row))),
            Precision::Estimated => {
                (Values::Bytes { bytes: operand.bytes, zero: ZERO }, each(&|row| operand.scale(row).step))
            }
        };
        side.load(queue, values, &factors, &each(&|row| operand.penalty(row)), context)?;
        side.pack(queue, role, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Codes;
    use super::super::tests::awkward_matrix;
    use super::*;
    use crate::algebra::Matrix;
    use crate::{gpu, random};

    fn cpu() -> Context<'static> {
        Context::new().with_device(Device::Cpu)
    }

    fn with_sides(matrices: &[Matrix; 2], test: impl FnOnce([Operand; 2])) {
        let codes = matrices.each_ref().map(|matrix| Codes::encode(matrix.view(), &cpu()).unwrap());
        test([0, 1].map(|side| Operand::new(matrices[side].view(), &codes[side]).unit()));
    }

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn gpu_searches_equal_the_processors_in_any_memory() {
        let gpu = gpu::Gpu::get().unwrap();
        let random = &mut random::seeded(4, 0);
        // Signs give exact ties, and near-parallel rows differ by less than half precision shows.
        for (counts, dimension, kind, k) in [
            ([300, 70_000], 20, 3, 10),
            ([1500, 1100], 300, 2, 33),
            ([130, 1300], 7, 5, MAX_WIDTH),
            ([200, 2200], 4099, 0, 3),
        ] {
            let mut matrices = counts.map(|count| awkward_matrix(count, dimension, kind, random));
            matrices.iter_mut().for_each(|matrix| matrix.row_mut(5).fill(0.0));
            with_sides(&matrices, |[queries, rows]| {
                for precision in [Precision::Exact, Precision::Estimated] {
                    let search = Search::new(queries, rows, [k, k], precision);
                    let expected = search.run(&cpu()).unwrap();
                    for budget in [1 << 30, 4 << 20] {
                        let found = scan(&search, gpu, budget, &cpu()).unwrap();
                        assert!(found == expected, "{counts:?}, {precision:?}, {budget} bytes");
                    }
                }
            });
        }
    }

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn gpu_searches_report_damage() {
        let gpu = gpu::Gpu::get().unwrap();
        let random = &mut random::seeded(5, 0);
        let mut matrices = [40, 400].map(|count| awkward_matrix(count, 9, 0, random));
        matrices[0].row_mut(3)[0] = f32::NAN;
        with_sides(&matrices, |[queries, rows]| {
            let search = Search::new(queries, rows, [2, 0], Precision::Exact);
            assert!(matches!(scan(&search, gpu, 1 << 30, &cpu()), Err(Error::Damaged(_))));
        });
    }
}
