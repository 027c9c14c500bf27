//! A linear layer whose products are taken in 8 bits.
//!
//! A few of BERT's activations are tens of times the rest, and would use up the whole range. So inputs and
//! weights are first turned by one rotation, which keeps their products and spreads each large value over many
//! (Ashkboos et al. 2024).

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{Isa, SimdOp};
use rten_tensor::NdTensorView;

use crate::Result;
use crate::weights::Weights;

/// The values that a processor handles at once. The rotation leaves them in their lanes.
const LANES: usize = 8;
/// The byte that stands for an input of 0.
const ZERO: u8 = 128;

type Multiplier = GemmExecutor<u8, i8, i32>;

pub(crate) struct Linear {
    /// The signs with which the rotation begins, one for each input.
    signs: Vec<f32>,
    codes: PackedBMatrix<i8>,
    /// For each output, the value of one code unit, what inputs of 0 add up to, and the bias.
    steps: Vec<f32>,
    offsets: Vec<i32>,
    biases: Vec<f32>,
}

impl Linear {
    pub fn read(
        weights: &Weights,
        name: &str,
        [outputs, inputs]: [usize; 2],
        has_bias: bool,
    ) -> Result<Self> {
        let values = weights.all(&format!("{name}.weight"), &[outputs, inputs])?;
        let biases =
            if has_bias { weights.all(&format!("{name}.bias"), &[outputs])? } else { vec![0.0; outputs] };
        let sign =
            |at: u64| if (at * at).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 63 == 0 { 1.0 } else { -1.0 };
        let signs: Vec<f32> = (0..inputs as u64).map(sign).collect();
        let multiplier = Multiplier::new();
        // Without VNNI, the sum of two products must fit 16 bits.
        let (codes, steps) = round(&values, &signs, if multiplier.may_saturate() { 64.0 } else { 127.0 });
        let codes: Vec<i8> = codes.iter().map(|&code| (code ^ ZERO) as i8).collect();
        let offset = |row: &[i8]| i32::from(ZERO) * row.iter().map(|&code| i32::from(code)).sum::<i32>();
        // The rotation is not scaled, so each of its two uses lengthens a vector by the root of this.
        let growth = (span(inputs) / LANES).max(1) as f32;
        Ok(Self {
            signs,
            steps: steps.iter().map(|step| step / growth).collect(),
            offsets: codes.chunks(inputs).map(offset).collect(),
            codes: multiplier.prepack_b(NdTensorView::from_data([outputs, inputs], &codes[..]).transposed()),
            biases,
        })
    }

    /// The outputs for each row of inputs in turn.
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (codes, steps) = round(rows, &self.signs, 127.0);
        let mut sums = vec![0; steps.len() * self.steps.len()];
        let codes = NdTensorView::from_data([steps.len(), self.signs.len()], &codes[..]);
        Multiplier::new()
            .gemm(
                &mut sums,
                GemmInputA::Unpacked(codes),
                GemmInputB::Packed(&self.codes),
                GemmOptions::default(),
            )
            .expect("the shapes were checked when the layer was read");
        let mut outputs = vec![0.0; sums.len()];
        let rows = outputs.chunks_mut(self.steps.len()).zip(sums.chunks(self.steps.len()));
        for ((outputs, sums), own_step) in rows.zip(steps) {
            let terms = self.steps.iter().zip(&self.offsets).zip(&self.biases);
            for ((output, sum), ((step, offset), bias)) in outputs.iter_mut().zip(sums).zip(terms) {
                *output = (sum - offset) as f32 * (own_step * step) + bias;
            }
        }
        outputs
    }
}

/// Rotates each row and rounds it to whole numbers up to `limit`, around [`ZERO`]. Also gives each row's step.
fn round(rows: &[f32], signs: &[f32], limit: f32) -> (Vec<u8>, Vec<f32>) {
    // Adding this leaves the nearest integer in the low bits, which vectorises where `round` does not.
    const ROUNDER: f32 = 12_582_912.0;
    let (mut codes, mut turned, mut steps) = (vec![0; rows.len()], signs.to_vec(), Vec::new());
    vectorised(
        #[inline(always)]
        || {
            for (row, codes) in rows.chunks(signs.len()).zip(codes.chunks_mut(signs.len())) {
                turned
                    .iter_mut()
                    .zip(row)
                    .zip(signs)
                    .for_each(|((turned, value), sign)| *turned = value * sign);
                hadamard(&mut turned);
                // The bits of non-negative floats order like the floats, and an integer maximum vectorises.
                let largest = turned.iter().fold(0, |largest, value| value.abs().to_bits().max(largest));
                let factor = limit / f32::from_bits(largest).max(1e-20);
                for (code, value) in codes.iter_mut().zip(&turned) {
                    *code = (value * factor + ROUNDER).to_bits() as u8 ^ ZERO;
                }
                steps.push(factor.recip());
            }
        },
    );
    (codes, steps)
}

/// The stretch of a row that is mixed together: the largest power of two that divides its length.
fn span(length: usize) -> usize {
    1 << length.trailing_zeros()
}

#[inline(always)]
fn hadamard(row: &mut [f32]) {
    let (end, mut stride) = (span(row.len()) / LANES, 1);
    let vectors = row.as_chunks_mut::<LANES>().0;
    while stride < end {
        for block in vectors.chunks_exact_mut(2 * stride) {
            let (lows, highs) = block.split_at_mut(stride);
            for (low, high) in lows.iter_mut().zip(highs) {
                let (a, b) = (*low, *high);
                *low = std::array::from_fn(|lane| a[lane] + b[lane]);
                *high = std::array::from_fn(|lane| a[lane] - b[lane]);
            }
        }
        stride *= 2;
    }
}

/// Runs `work`, which must be marked `#[inline(always)]`, with the best instructions that the processor has.
pub(crate) fn vectorised(work: impl FnOnce()) {
    struct Work<F>(F);
    impl<F: FnOnce()> SimdOp for Work<F> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) {
            self.0()
        }
    }
    Work(work).dispatch();
}
