//! Self-learning on a GPU. Only the pairs and the rotation cross the bus in an iteration.

use super::{Choice, Pair, Rotator, procrustes};
use crate::algebra::{MatrixView, Small, narrow, widen};
use crate::gpu::{Gpu, Learner};
use crate::similarity::csls;
use crate::{Context, Device, Result};

/// Multiply-adds in the fewest iterations of a run, from which on it repays loading the driver.
/// The two devices round differently, so the choice must not depend on threads or on earlier jobs.
const WORTH_A_GPU: f64 = 2e10;

pub(crate) struct Resident<'a> {
    all: [MatrixView<'a>; 2],
    learner: Learner,
}

impl<'a> Resident<'a> {
    /// Returns nothing if the run belongs on the processor, or does not fit on the card.
    pub fn new(
        all: [MatrixView<'a>; 2],
        searched: [MatrixView; 2],
        max_width: usize,
        iterations: usize,
        context: &Context,
    ) -> Result<Option<Self>> {
        let words = searched.map(MatrixView::rows);
        let per_word = all[1].dimension() * (all[0].dimension() + max_width);
        let work = (words[0] + words[1]) as f64 * per_word as f64 * iterations as f64;
        let load = || Learner::new(Gpu::get()?, all, words, max_width, context);
        let learner = match context.device() {
            Device::Cuda => load()?,
            Device::Auto if work >= WORTH_A_GPU => load().or_else(|_| context.poll().map(|()| None))?,
            _ => None,
        };
        Ok(learner.map(|learner| Self { all, learner }))
    }
}

impl Rotator for Resident<'_> {
    fn rotate(&mut self, pairs: &[Pair], context: &Context) -> Result<Small> {
        let by_decomposition = || narrow(procrustes(self.all, pairs, context)?.as_ref());
        let rotation =
            self.learner.rotate(pairs.iter().map(|pair| (pair.rows, pair.weight)), by_decomposition)?;
        Ok(widen(rotation.view()))
    }

    fn list(&mut self, width: usize, _: &Context) -> Result<()> {
        self.learner.list(width, csls::LISTING_SHARE)
    }

    fn rescore(&mut self, _: &Context) -> Result<()> {
        self.learner.rescore(csls::NEIGHBORHOOD)
    }

    fn choose(&mut self, side: usize, ranks: &[u32]) -> Result<Vec<Choice>> {
        self.learner.choose(side, ranks)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::super::Host;
    use super::*;
    use crate::algebra::{Matrix, normalize};
    use crate::{gpu, random};

    #[test]
    #[ignore = "needs an NVIDIA GPU"]
    fn gpu_iterations_match_the_processors() {
        gpu::Gpu::get().unwrap();
        let random = &mut random::seeded(3, 0);
        let [cpu, cuda] = [Device::Cpu, Device::Cuda].map(|device| Context::new().with_device(device));
        // Unequal dimensions both ways, too few pairs for a unique rotation, and lists that hold all.
        for (words, dimensions, count) in [
            ([700, 900], [70, 70], 3000),
            ([300, 200], [33, 130], 900),
            ([200, 300], [130, 33], 900),
            ([400, 400], [50, 50], 5),
            ([9, 12], [3, 3], 40),
        ] {
            let matrices = [0, 1].map(|side| {
                let mut matrix = Matrix::zeros(words[side] + 7, dimensions[side]).unwrap();
                for row in matrix.iter_mut() {
                    row.iter_mut().zip(1..).for_each(|(value, axis)| {
                        *value = random.random_range(-1.0..1.0) / (axis as f32).sqrt()
                    });
                    normalize(row);
                }
                matrix
            });
            let all = matrices.each_ref().map(Matrix::view);
            let searched = [0, 1].map(|side| all[side].top(words[side]));
            let pairs: Vec<Pair> = (0..count)
                .map(|_| Pair {
                    rows: all.map(|side| random.random_range(0..side.rows() as u32)),
                    weight: random.random_range(0.5..2.0),
                })
                .collect();
            let ranks =
                words.map(|words| (0..words).map(|_| random.random_range(0..4)).collect::<Vec<u32>>());
            let iterate = |rotator: &mut dyn Rotator| {
                let rotation = rotator.rotate(&pairs, &cpu).unwrap();
                for width in [48, 40] {
                    rotator.list(width, &cpu).unwrap();
                    rotator.rescore(&cpu).unwrap();
                }
                (rotation, [0, 1].map(|side| rotator.choose(side, &ranks[side]).unwrap()).concat())
            };
            let on_card = || iterate(&mut Resident::new(all, searched, 48, 1, &cuda).unwrap().unwrap());
            let (expected, found) = (iterate(&mut Host::new(all, searched, &cpu).unwrap()), on_card());

            assert!((&expected.0 - &found.0).norm_max() < 1e-3, "{dimensions:?}");
            let choices = || expected.1.iter().zip(&found.1);
            assert!(choices().all(|(expected, found)| (expected.1 - found.1).abs() < 1e-3));
            assert!(
                choices().filter(|(expected, found)| expected.0 != found.0).count() <= found.1.len() / 100
            );
            assert_eq!(on_card(), found);
        }
    }
}
