//! Operations on single vectors, with the instruction set chosen at run time.

use pulp::{Arch, Simd, WithSimd};

/// Compiles `work`, which must be `#[inline(always)]`, for the best instruction set. The bound makes it an `FnOnce`:
/// any other closure is called through a shim, which is compiled for the baseline unless it is small.
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

/// The dot product of two vectors of one length.
#[inline]
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    struct Dot<'a>(&'a [f32], &'a [f32]);
    impl WithSimd for Dot<'_> {
        type Output = f32;

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f32 {
            let ((a, a_tail), (b, b_tail)) = (S::as_simd_f32s(self.0), S::as_simd_f32s(self.1));
            let ((a_fours, a_rest), (b_fours, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
            // Four sums hide the latency of the multiply-add.
            let mut sums = [simd.splat_f32s(0.0); 4];
            for (a, b) in a_fours.iter().zip(b_fours) {
                for lane in 0..4 {
                    sums[lane] = simd.mul_add_e_f32s(a[lane], b[lane], sums[lane]);
                }
            }
            let mut sum = simd.add_f32s(simd.add_f32s(sums[0], sums[1]), simd.add_f32s(sums[2], sums[3]));
            for (&a, &b) in a_rest.iter().zip(b_rest) {
                sum = simd.mul_add_e_f32s(a, b, sum);
            }
            simd.reduce_sum_f32s(sum) + a_tail.iter().zip(b_tail).map(|(a, b)| a * b).sum::<f32>()
        }
    }
    debug_assert_eq!(a.len(), b.len());
    Arch::new().dispatch(Dot(a, b))
}

/// Adds `factor * addend` to `sum`.
#[inline]
pub(crate) fn add_scaled(sum: &mut [f32], factor: f32, addend: &[f32]) {
    vectorised(
        #[inline(always)]
        || sum.iter_mut().zip(addend).for_each(|(sum, value)| *sum += factor * value),
    );
}

/// The Euclidean length.
#[inline]
pub(crate) fn norm(vector: &[f32]) -> f32 {
    dot(vector, vector).sqrt()
}

/// `1 / length`, where a zero length counts as 1 so that zero vectors stay zero.
#[inline]
pub(crate) fn reciprocal(length: f32) -> f32 {
    if length > 0.0 { length.recip() } else { 1.0 }
}

/// Scales a vector to length 1 and returns the factor applied.
#[inline]
pub(crate) fn normalize(vector: &mut [f32]) -> f32 {
    let factor = reciprocal(norm(vector));
    vectorised(
        #[inline(always)]
        || vector.iter_mut().for_each(|value| *value *= factor),
    );
    factor
}

/// The values less their mean.
pub(crate) fn centred(values: impl IntoIterator<Item = f32>) -> Vec<f32> {
    let values: Vec<f32> = values.into_iter().collect();
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    values.iter().map(|value| value - mean).collect()
}

/// Pearson's correlation, or 0 if either coordinate never varies.
pub(crate) fn correlation(points: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (x, y): (Vec<f32>, Vec<f32>) = points.unzip();
    let (x, y) = (centred(x), centred(y));
    dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt().max(f32::MIN_POSITIVE)
}
