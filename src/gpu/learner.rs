//! Self-learning's vectors and candidate lists, kept on the card from one iteration to the next.

use cudarc::driver::CudaSlice;

use super::rotation::Rotation;
use super::{Gpu, Queue, Role, Scaling, Scanner, Side, Values, WARP, warp_each};
use crate::algebra::{Matrix, MatrixView};
use crate::{Context, Error, Result};

/// Two languages, the rotation between them, and each word's candidate translations.
pub(crate) struct Learner {
    queue: Queue,
    source: CudaSlice<f32>,
    rotation: Rotation,
    /// The rotated source and the target.
    sides: [Side; 2],
    scanners: [Scanner; 2],
    ranks: CudaSlice<u32>,
    choices: CudaSlice<[u32; 2]>,
}

impl Learner {
    /// Pairs may name any row of `all`; candidates come from the first `searched` rows of each side.
    /// Returns nothing if the card has too little memory free.
    pub fn new(
        gpu: &'static Gpu,
        all: [MatrixView; 2],
        searched: [usize; 2],
        max_width: usize,
        context: &Context,
    ) -> Result<Option<Self>> {
        let dimensions = all.map(MatrixView::dimension);
        let per_word = Side::bytes_per_vector(dimensions[1]) + Scanner::bytes_per_query(max_width);
        let bytes = size_of_val(all[0].values()) + (searched[0] + all[1].rows()) * per_word;
        if bytes + Rotation::bytes(dimensions) > gpu.budget()? {
            return Ok(None);
        }
        let queue = gpu.queue()?;
        let side = |capacity: usize, values: &[f32], count: usize| -> Result<Side> {
            let mut side = Side::new(&queue, capacity, dimensions[1])?;
            side.load(&queue, Values::Floats(values), &vec![1.0; count], &vec![0.0; count], context)?;
            Ok(side)
        };
        let scanner = |side: usize| Scanner::new(&queue, searched[side], searched[1 - side], max_width);
        let most = searched[0].max(searched[1]);
        Ok(Some(Self {
            source: queue.copy(all[0].values())?,
            rotation: Rotation::new(&queue, dimensions)?,
            sides: [side(searched[0], &[], searched[0])?, side(all[1].rows(), all[1].values(), searched[1])?],
            scanners: [scanner(0)?, scanner(1)?],
            ranks: queue.zeros(most)?,
            choices: queue.zeros(most)?,
            queue,
        }))
    }

    /// Rotates the source so as to bring the pairs, each with its weight, closest. If they leave a
    /// direction open, the rotation comes from `otherwise`. Returns the rotation.
    pub fn rotate(
        &mut self,
        pairs: impl Iterator<Item = ([u32; 2], f32)>,
        otherwise: impl FnOnce() -> Result<Matrix>,
    ) -> Result<Matrix> {
        let Self { queue, source, rotation, sides, .. } = self;
        let pairs: Vec<[u32; 3]> =
            pairs.map(|([own, other], weight)| [own, other, weight.to_bits()]).collect();
        let matrix = match rotation.fit(queue, [source, &sides[1].values], &pairs)? {
            Some(matrix) => matrix,
            None => {
                let matrix = otherwise()?;
                rotation.set(queue, &matrix)?;
                matrix
            }
        };
        rotation.apply(queue, source, &mut sides[0].values)?;
        Ok(matrix)
    }

    /// Lists each word's best `width` candidates, by similarity less a share of their last penalties.
    pub fn list(&mut self, width: usize, penalty_share: f32) -> Result<()> {
        let Self { queue, sides, scanners, .. } = self;
        for (side, scanner) in scanners.iter_mut().enumerate() {
            sides[side].pack(queue, Role::Queries, 0.0)?;
            sides[1 - side].pack(queue, Role::Rows, penalty_share)?;
            scanner.reset(queue, width.min(sides[1 - side].count))?;
            scanner.scan(queue, [&sides[side], &sides[1 - side]], 0, Scaling::Together)?;
        }
        Ok(())
    }

    /// Starts to score the candidates again, and to take penalties from the `neighborhood` nearest.
    pub fn rescore(&mut self, neighborhood: usize) -> Result<()> {
        assert!(neighborhood <= WARP);
        let [source, target] = &mut self.sides;
        for (side, scanner) in self.scanners.iter_mut().enumerate() {
            let (own, other) = if side == 0 { (&mut *source, &*target) } else { (&mut *target, &*source) };
            let shape = warp_each(own.count, scanner.width);
            let [count, width, dimension, neighborhood] =
                [own.count, scanner.width, own.dimension, neighborhood].map(|number| number as u32);
            // SAFETY: each word has a list, which holds vacancies and rows of the other side.
            unsafe {
                launch!(
                    &self.queue,
                    rescore,
                    shape,
                    &own.values,
                    &other.values,
                    &mut scanner.lists,
                    &mut own.penalties,
                    &count,
                    &width,
                    &dimension,
                    &neighborhood
                )?;
            }
        }
        Ok(())
    }

    /// For each word of `side`, its candidate at the given rank by CSLS, counted round the list, and
    /// its highest similarity.
    pub fn choose(&mut self, side: usize, ranks: &[u32]) -> Result<Vec<(u32, f32)>> {
        let (scanner, other) = (&self.scanners[side], &self.sides[1 - side]);
        assert_eq!(ranks.len(), self.sides[side].count);
        self.queue.write(ranks, &mut self.ranks)?;
        // SAFETY: as in `rescore`, and there is a rank and room for a choice per word.
        unsafe {
            launch!(
                &self.queue,
                choose,
                warp_each(ranks.len(), scanner.width),
                &scanner.lists,
                &other.penalties,
                &self.ranks,
                &mut self.choices,
                &(ranks.len() as u32),
                &(scanner.width as u32)
            )?;
        }
        let mut choices = vec![[0; 2]; ranks.len()];
        self.queue.read(&self.choices, &mut choices)?;
        if choices.iter().any(|&[row, _]| row as usize >= other.count) {
            return Err(Error::not_numbers());
        }
        Ok(choices.into_iter().map(|[row, similarity]| (row, f32::from_bits(similarity))).collect())
    }
}
