//! Training on one chunk of the corpus.
//!
//! A word's vector is composed once, as it comes within reach of the window, and is trained in a
//! private ring. When it is out of reach again, its change is added to each of its parts.

use pulp::{Simd, WithSimd};

use super::kernel::{GROUP, Row, Scores, Targets, add, assign, learn};
use super::lanes::Lanes;
use super::network::Network;
use super::parts::total_weight;
use super::sampling::Centre;

pub(super) struct Pass<'a> {
    pub network: &'a Network<'a>,
    pub centres: &'a [Centre],
    /// For each centre in turn, its word and then the negatives that its whole window shares.
    pub outputs: &'a [u32],
    /// The learning rate at the first centre, and after the last.
    pub rates: [f32; 2],
}

/// A private vector, and what it was before training.
struct Slot<'a, S: Simd> {
    now: Row<'a, S>,
    before: Row<'a, S>,
}

impl<'a, S: Simd> Slot<'a, S> {
    /// Sets the vector to a weighted mean.
    #[inline(always)]
    fn compose(&self, simd: S, terms: &[(Row<S>, f32)], total: f32) {
        assign(simd, self.now, terms[0].1 / total, terms[0].0);
        for &(row, weight) in &terms[1..] {
            add(simd, self.now, weight / total, row);
        }
        assign(simd, self.before, 1.0, self.now);
    }

    /// Adds the whole change to every term, as word2vec and fastText do.
    #[inline(always)]
    fn distribute(&self, simd: S, terms: &[(Row<S>, f32)]) {
        add(simd, self.now, -1.0, self.before);
        for &(row, _) in terms {
            add(simd, row, 1.0, self.now);
        }
    }
}

impl Pass<'_> {
    /// The rows that the word at a position predicts or is contrasted with.
    #[inline(always)]
    fn outputs(&self, position: usize) -> &[u32] {
        let count = self.network.options.negatives + 1;
        self.outputs.get(position * count..(position + 1) * count).unwrap_or_default()
    }

    /// One group of a position's outputs. `gap` is a row of zeros, for places that have no output.
    #[inline(always)]
    fn targets<'r, S: Simd>(&'r self, position: usize, first: usize, gap: Row<'r, S>) -> Targets<'r, S> {
        let [start, end] = self.rates;
        let rate = start + (end - start) * position as f32 / self.centres.len() as f32;
        let outputs = self.outputs(position);
        let mut targets = Targets { rows: [gap; GROUP], labels: Scores::default(), rates: Scores::default() };
        targets.labels[0] = f32::from(first == 0);
        for (place, &word) in outputs[first..].iter().take(GROUP).enumerate() {
            // A word is no negative of itself.
            if first + place == 0 || word != outputs[0] {
                targets.rows[place] = self.network.output.row::<S>(word);
                targets.rates[place] = rate;
            }
        }
        targets
    }
}

impl WithSimd for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Network { options, parts, input, output, .. } = self.network;
        let (reach, width) = (options.window, input.width::<S>());
        let span = 2 * reach + 1;
        let zero = simd.splat_f32s(0.0);
        let scratch: Vec<Lanes<S>> = (0..(2 * span + 3) * width).map(|_| Lanes::new(zero)).collect();
        let (gap, slots) = scratch.split_at(width);
        let slots: Vec<Slot<S>> = slots
            .chunks(2 * width)
            .map(|slot| Slot { now: &slot[..width], before: &slot[width..] })
            .collect();
        let (ring, mean) = (&slots[..span], &slots[span]);
        // Gathered in one sweep, so that the cache misses overlap.
        let (mut all_parts, mut starts, mut totals) = (Vec::new(), vec![0], Vec::new());
        for centre in self.centres {
            let parts = parts.of(centre.word as usize);
            all_parts.extend(parts.iter().map(|part| (input.row::<S>(part.row), part.weight)));
            starts.push(all_parts.len());
            totals.push(total_weight(parts));
        }
        let parts_at = |position: usize| match starts.get(position..) {
            Some(&[start, end, ..]) => &all_parts[start..end],
            _ => &[],
        };
        let (mut neighbors, mut terms, mut ahead) = (Vec::new(), Vec::new(), Vec::new());
        let mut scores = vec![Scores::default(); span];

        for newest in 0..self.centres.len() + span {
            let (slot, oldest) = (&ring[newest % span], newest.wrapping_sub(span));
            if let leaving @ [_, ..] = parts_at(oldest) {
                slot.distribute(simd, leaving);
            }
            if let entering @ [_, ..] = parts_at(newest) {
                slot.compose(simd, entering, totals[newest]);
            }
            let position = newest.wrapping_sub(reach);
            let Some(&Centre { window: [first, last], .. }) = self.centres.get(position) else { continue };

            ahead.clear();
            ahead.extend(self.outputs(position + 1).iter().map(|&word| output.row::<S>(word)));
            for next in [newest + 1, oldest.wrapping_add(1)] {
                ahead.extend(parts_at(next).iter().map(|part| part.0));
            }
            let others = (first..=last).filter(|&other| other as usize != position);
            let others =
                others.map(|other| (ring[(other % span as u32) as usize].now, totals[other as usize]));
            neighbors.clear();
            if options.cbow {
                terms.clear();
                terms.extend(others);
                mean.compose(simd, &terms, terms.iter().map(|term| term.1).sum());
                neighbors.push(mean.now);
            } else {
                neighbors.extend(others.map(|other| other.0));
            }
            for first in (0..=options.negatives).step_by(GROUP) {
                learn(simd, &neighbors, &self.targets(position, first, gap), &mut scores, &ahead);
                ahead.clear();
            }
            if options.cbow {
                mean.distribute(simd, &terms);
            }
        }
    }
}
