//! The hidden Markov model of word order (Vogel, Ney and Tillmann 1996), in time linear in the cells.
//!
//! Each word of one sentence picks a word of the other, or none. Near jumps have weights of their own,
//! and all far ones share one, so a step is a short convolution rather than a product with a matrix.

use super::grid::{Grid, LANES, Lanes, dot};
use crate::algebra::vectorised;

/// The longest jump with a weight of its own.
pub(super) const REACH: usize = 7;
pub(super) const JUMPS: usize = 2 * REACH + 1;

/// A weight for each jump from `-REACH` to `REACH`, and last for any jump at all.
pub(super) type Weights = [f32; JUMPS + 1];

/// One direction of one sentence pair.
#[derive(Default)]
pub(super) struct Chain {
    /// For each word that picks, the odds of picking none, and its liking for each jump.
    pub steps: Vec<(f32, Weights)>,
    /// For each place, the liking for each jump from it. The first lies before the sentence.
    pub departures: Vec<Weights>,
    /// For each word that can be picked, the liking for each jump to it.
    pub arrivals: Vec<Weights>,
    /// The chance of each jump by the place that it leaves. Every row here has a vector of padding at both ends.
    transitions: Grid,
    /// The same a vector of places at a time: by the place that a jump reaches, and by the one that it leaves.
    bands: Vec<[[Lanes; JUMPS]; 2]>,
    emissions: Grid,
    /// The chance of having picked each place in each step.
    picked: Grid,
    scales: Vec<f32>,
    current: Grid,
}

/// The sum over all jumps of the liking, the chance, and the value at the jump's other end.
#[inline(always)]
fn convolve<const FORWARD: bool>(liking: &Weights, band: &[Lanes; JUMPS], around: &[f32]) -> Lanes {
    let around = &around[..2 * REACH + LANES];
    macro_rules! sum {
        ($($jump:literal)*) => {
            Lanes::splat(-0.0) $(+ Lanes::splat(liking[$jump]) * band[$jump] * Lanes::load(around, if FORWARD { 2 * REACH - $jump } else { $jump }))*
        };
    }
    // Three sums hide the latency of the additions.
    sum!(0 1 2 3 4) + sum!(5 6 7 8 9) + sum!(10 11 12 13 14)
}

impl Chain {
    /// Turns the odds of each pick, with a row for each step, into its posterior probability.
    /// Returns the binary logarithm of the odds of the whole sentence.
    pub fn infer(&mut self, odds: &mut Grid) -> f32 {
        // Place 0 is the start, and the last one the end, which a step of its own picks.
        let (steps, words) = (odds.rows, odds.columns);
        let width = (words + 2).next_multiple_of(LANES) + 2 * LANES;
        self.steps.push((0.0, [1.0; JUMPS + 1]));
        self.emissions.reset(steps + 1, width);
        (0..steps).for_each(|step| {
            self.emissions[step][LANES + 1..][..words].copy_from_slice(&odds[step][..words])
        });
        self.emissions[steps][LANES + 1 + words] = 1.0;
        self.picked.reset(steps + 1, width);
        self.current.reset(1, width);
        vectorised(
            #[inline(always)]
            || self.prepare(words, width),
        );
        vectorised(
            #[inline(always)]
            || self.forward(),
        );
        vectorised(
            #[inline(always)]
            || self.backward(),
        );
        for step in 0..steps {
            odds[step].copy_from_slice(&self.picked[step][LANES + 1..][..words.next_multiple_of(LANES)]);
        }
        -self.scales.iter().map(|&scale| super::log2(scale)).sum::<f32>()
    }

    #[inline(always)]
    fn prepare(&mut self, words: usize, width: usize) {
        self.transitions.reset(JUMPS + 1, width);
        for (place, leaving) in self.departures.iter().enumerate() {
            let mut weights = [0.0; JUMPS + 1];
            for jump in (REACH + 1).saturating_sub(place)..JUMPS.min(words + 2 + REACH - place) {
                let arrival = self.arrivals.get(place + jump - REACH - 1);
                weights[jump] = leaving[jump] * arrival.map_or(1.0, |liking| liking[jump]);
            }
            let scale =
                1.0 / ((Lanes::load(&weights, 0) + Lanes::load(&weights, LANES)).sum() + leaving[JUMPS]);
            weights[JUMPS] = leaving[JUMPS] / (words + 1) as f32;
            (0..=JUMPS).for_each(|jump| self.transitions[jump][LANES + place] = weights[jump] * scale);
        }
        self.bands.resize(width / LANES - 2, Default::default());
        for ([reaching, leaving], at) in self.bands.iter_mut().zip((LANES..).step_by(LANES)) {
            for jump in 0..JUMPS {
                reaching[jump] = Lanes::load(&self.transitions[jump], at + REACH - jump);
                leaving[jump] = Lanes::load(&self.transitions[jump], at);
            }
        }
    }

    #[inline(always)]
    fn forward(&mut self) {
        let standing = &mut self.current[0];
        standing[LANES] = 1.0;
        self.scales.clear();
        for (step, (none, liking)) in self.steps.iter().enumerate() {
            let (emissions, picked) = (&self.emissions[step], &mut self.picked[step]);
            let far = Lanes::splat(liking[JUMPS] * dot(standing, &self.transitions[JUMPS]));
            let mut total = Lanes::default();
            for (index, [band, _]) in self.bands.iter().enumerate() {
                let at = (index + 1) * LANES;
                let chance = (far + convolve::<true>(liking, band, &standing[at - REACH..]))
                    * Lanes::load(emissions, at);
                chance.store(picked, at);
                total = total + chance;
            }
            let scale = 1.0 / (total.sum() + none);
            self.scales.push(scale);
            for (standing, picked) in standing.as_chunks_mut().0.iter_mut().zip(picked.as_chunks().0) {
                *standing =
                    ((Lanes(*picked) + Lanes::splat(*none) * Lanes(*standing)) * Lanes::splat(scale)).0;
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self) {
        // The odds of the rest of the sentence from each place.
        let rest = &mut self.current[0];
        rest.fill(1.0);
        for (step, (none, liking)) in self.steps.iter().enumerate().rev() {
            let (emitted, picked) = (&mut self.emissions[step], &mut self.picked[step]);
            let (scale, mut total) = (Lanes::splat(self.scales[step]), Lanes::default());
            let rows = emitted.as_chunks_mut().0.iter_mut().zip(picked.as_chunks_mut().0);
            for ((emitted, picked), rest) in rows.zip(rest.as_chunks().0) {
                let rest = Lanes(*rest) * scale;
                (*emitted, *picked) = ((rest * Lanes(*emitted)).0, (rest * Lanes(*picked)).0);
                total = total + Lanes(*emitted);
            }
            let (far, none) = (Lanes::splat(liking[JUMPS] * total.sum()), Lanes::splat(*none) * scale);
            for (index, [_, band]) in self.bands.iter().enumerate() {
                let at = (index + 1) * LANES;
                let elsewhere =
                    far * Lanes::load(&self.transitions[JUMPS], at) + none * Lanes::load(rest, at);
                (elsewhere + convolve::<false>(liking, band, &emitted[at - REACH..])).store(rest, at);
            }
        }
    }
}
