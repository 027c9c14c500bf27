//! Training on one chunk of the corpus.
//!
//! A word's vector is fetched once, as it comes within reach of the windows, and is trained in a
//! private ring. When it is out of reach again, its change is added to where it came from.

use pulp::{Simd, WithSimd};

use super::kernel::{GROUP, Row, Scores, add, assign, learn};
use super::lanes::Lanes;
use super::network::Network;
use super::parts::total_weight;
use super::sampling::{Centre, TWINS, outputs_per_step};
use super::wholes::Whole;

pub(super) struct Pass<'a> {
    pub network: &'a Network<'a>,
    pub centres: &'a [Centre],
    /// For each step in turn, the words of its centres and then the negatives that their windows share.
    pub outputs: &'a [u32],
    /// The learning rate at the first centre, and after the last.
    pub rates: [f32; 2],
}

/// Brings every whole vector and its parts up to date with each other.
pub(super) struct Renewal<'a>(pub &'a Network<'a>);

/// A row, and its weight in a mean.
type Term<'a, S> = (Row<'a, S>, f32);

/// A vector, and what it was before training.
#[derive(Clone, Copy)]
struct Slot<'a, S: Simd> {
    now: Row<'a, S>,
    before: Row<'a, S>,
}

/// Where a centre's vector comes from: its whole vector, its parts, or both when the first is to be renewed.
struct Origin<'a, S: Simd> {
    whole: Option<Slot<'a, S>>,
    parts: std::ops::Range<usize>,
    damping: f32,
}

impl<'a, S: Simd> Slot<'a, S> {
    /// Memory for `count` private slots.
    #[inline(always)]
    fn room(simd: S, count: usize, width: usize) -> Vec<Lanes<S>> {
        let zero = simd.splat_f32s(0.0);
        (0..2 * count * width).map(|_| Lanes::new(zero)).collect()
    }

    #[inline(always)]
    fn within(room: &'a [Lanes<S>]) -> Self {
        let (now, before) = room.split_at(room.len() / 2);
        Self { now, before }
    }

    #[inline(always)]
    fn whole(network: &'a Network, whole: Whole) -> Self {
        let [now, before] = network.wholes.rows::<S>(whole);
        Self { now, before }
    }

    /// Sets the vector to a weighted mean.
    #[inline(always)]
    fn compose(&self, simd: S, terms: &[Term<S>]) {
        let share = 1.0 / terms.iter().map(|term| term.1).sum::<f32>();
        assign(simd, self.now, terms[0].1 * share, terms[0].0);
        for &(row, weight) in &terms[1..] {
            add(simd, self.now, weight * share, row);
        }
        assign(simd, self.before, 1.0, self.now);
    }

    /// Adds a `share` of the change to every term. word2vec and fastText add all of it.
    #[inline(always)]
    fn distribute(&self, simd: S, terms: &[Term<S>], share: f32) {
        add(simd, self.now, -1.0, self.before);
        for &(row, _) in terms {
            add(simd, row, share, self.now);
        }
    }

    /// Hands what a whole vector has learned to its parts, and composes it anew. Other threads read
    /// it meanwhile, so the work is done in this slot, which is left with the result.
    #[inline(always)]
    fn renew(&self, simd: S, whole: Self, parts: &[Term<S>], damping: f32) {
        assign(simd, self.now, 1.0, whole.now);
        assign(simd, self.before, 1.0, whole.before);
        self.distribute(simd, parts, damping);
        self.compose(simd, parts);
        assign(simd, whole.now, 1.0, self.now);
        assign(simd, whole.before, 1.0, self.now);
    }
}

#[inline(always)]
fn parts_of<'a, S: Simd>(network: &'a Network, word: usize) -> impl Iterator<Item = Term<'a, S>> {
    network.parts.of(word).iter().map(|part| (network.input.row::<S>(part.row), part.weight))
}

impl WithSimd for Renewal<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let room = Slot::room(simd, 1, self.0.input.width::<S>());
        for (word, &whole) in self.0.wholes.of.iter().enumerate() {
            if let Some(whole) = whole {
                let parts: Vec<_> = parts_of::<S>(self.0, word).collect();
                Slot::within(&room).renew(simd, Slot::whole(self.0, whole), &parts, whole.damping);
            }
        }
    }
}

impl Pass<'_> {
    /// Gathered in one sweep, so that the cache misses overlap.
    #[inline(always)]
    fn origins<S: Simd>(&self) -> (Vec<Origin<'_, S>>, Vec<Term<'_, S>>) {
        let (mut origins, mut terms) = (Vec::with_capacity(self.centres.len()), Vec::new());
        for (position, centre) in self.centres.iter().enumerate() {
            let (start, whole) = (terms.len(), self.network.wholes.of[centre.word as usize]);
            if whole.is_none_or(|whole| whole.is_due(position)) {
                terms.extend(parts_of::<S>(self.network, centre.word as usize));
            }
            let damping = whole.map_or(1.0, |whole| whole.damping);
            let whole = whole.map(|whole| Slot::whole(self.network, whole));
            origins.push(Origin { whole, parts: start..terms.len(), damping });
        }
        (origins, terms)
    }

    /// The rows that the windows of a step predict or are contrasted with.
    #[inline(always)]
    fn outputs(&self, step: usize) -> &[u32] {
        let count = outputs_per_step(self.network.options.negatives);
        self.outputs.get(step * count..(step + 1) * count).unwrap_or_default()
    }

    /// How fast each centre's window learns from the group of a step's outputs that begins at `first`.
    #[inline(always)]
    fn rates(&self, step: usize, first: usize) -> [Scores; TWINS] {
        let ([start, end], outputs) = (self.rates, self.outputs(step));
        let rate = start + (end - start) * (step * TWINS) as f32 / self.centres.len() as f32;
        let of_negative = rate * self.network.options.negatives as f32 / (outputs.len() - TWINS) as f32;
        let mut rates = [Scores::default(); TWINS];
        for (twin, rates) in rates.iter_mut().enumerate() {
            for (place, rate_here) in (first..first + GROUP).zip(rates) {
                // A word is no negative of itself.
                let is_negative = place >= TWINS && outputs[place] != outputs[twin];
                *rate_here = if place == twin { rate } else { f32::from(is_negative) * of_negative };
            }
        }
        rates
    }
}

impl WithSimd for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Network { options, parts, input, output, .. } = self.network;
        let (reach, width) = (options.window.next_multiple_of(TWINS), input.width::<S>());
        let span = 2 * reach + TWINS;
        let room = Slot::room(simd, span + TWINS, width);
        let slots: Vec<Slot<S>> = room.chunks(2 * width).map(Slot::within).collect();
        let (ring, means) = slots.split_at(span);
        // Twice round, so that the words of any window lie side by side.
        let vectors: Vec<Row<S>> = ring.iter().chain(ring).map(|slot| slot.now).collect();
        let (origins, terms) = self.origins::<S>();
        let (mut ahead, mut neighbors) = (Vec::new(), [const { Vec::new() }; TWINS]);
        let (mut shares, mut rates, mut scores) = (Vec::new(), Vec::new(), vec![Scores::default(); span]);

        for front in (0..self.centres.len() + span).step_by(TWINS) {
            ahead.clear();
            for newest in front..front + TWINS {
                let (slot, oldest) = (&ring[newest % span], newest.wrapping_sub(span));
                match origins.get(oldest) {
                    Some(Origin { whole: Some(whole), .. }) => {
                        slot.distribute(simd, &[(whole.now, 1.0)], 1.0)
                    }
                    Some(Origin { parts, .. }) => slot.distribute(simd, &terms[parts.clone()], 1.0),
                    None => {}
                }
                if let Some(Origin { whole, parts, damping }) = origins.get(newest) {
                    match (*whole, &terms[parts.clone()]) {
                        (Some(whole), []) => slot.compose(simd, &[(whole.now, 1.0)]),
                        (Some(whole), parts) => slot.renew(simd, whole, parts, *damping),
                        (None, parts) => slot.compose(simd, parts),
                    }
                }
                if let Some(Origin { whole, parts, .. }) = origins.get(newest + TWINS) {
                    ahead.extend(whole.map(|whole| whole.now));
                    ahead.extend(whole.filter(|_| !parts.is_empty()).map(|whole| whole.before));
                    ahead.extend(terms[parts.clone()].iter().map(|term| term.0));
                }
            }
            let Some(position) = front.checked_sub(reach).filter(|&at| at < self.centres.len()) else {
                continue;
            };
            let (step, twins) =
                (position / TWINS, &self.centres[position..self.centres.len().min(position + TWINS)]);
            ahead.extend(self.outputs(step + 1).iter().map(|&word| output.row::<S>(word)));

            // For each input, whether it speaks for each centre.
            shares.clear();
            let inputs = if options.cbow {
                for (twin, centre) in twins.iter().enumerate() {
                    let others = centre.places().filter(|&other| other != position + twin);
                    let weight = |other: usize| total_weight(parts.of(self.centres[other].word as usize));
                    neighbors[twin].clear();
                    neighbors[twin].extend(others.map(|other| (vectors[other % span], weight(other))));
                    means[twin].compose(simd, &neighbors[twin]);
                    shares.push([twin == 0, twin == 1]);
                }
                &[means[0].now, means[1].now][..twins.len()]
            } else {
                let windows = [0, 1].map(|twin| twins.get(twin).map_or(0..0, Centre::places));
                // The second window never starts earlier: it has the first one's reach, or is in the next line.
                let both = windows[0].start..windows[0].end.max(windows[1].end);
                let speaks =
                    |other: usize, twin: usize| windows[twin].contains(&other) & (other != position + twin);
                shares.extend(both.clone().map(|other| [speaks(other, 0), speaks(other, 1)]));
                &vectors[both.start % span..][..both.len()]
            };
            for (group, words) in self.outputs(step).as_chunks::<GROUP>().0.iter().enumerate() {
                let [one, other] = self.rates(step, group * GROUP);
                let choices =
                    [Scores::default(), one, other, std::array::from_fn(|lane| one[lane] + other[lane])];
                rates.clear();
                rates.extend(
                    shares.iter().map(|&[one, other]| choices[usize::from(one) + 2 * usize::from(other)]),
                );
                let labels = std::array::from_fn(|lane| f32::from(group == 0 && lane < TWINS));
                let outputs = words.map(|word| output.row::<S>(word));
                learn(simd, inputs, outputs, labels, &rates, &mut scores, &ahead);
                ahead.clear();
            }
            if options.cbow {
                for twin in 0..twins.len() {
                    means[twin].distribute(simd, &neighbors[twin], 1.0);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::train::{Census, Parts, TrainOptions};
    use crate::{Context, Vocabulary};

    #[test]
    fn a_frequent_word_passes_the_same_part_of_its_change_to_all_its_rows() {
        let options = TrainOptions { dimension: 16, ..TrainOptions::default() };
        let words = Vocabulary::new(["walking", "walkings"]).unwrap();
        let census = Census { words, counts: vec![1_000, 3], rows: vec![0, 1] };
        let parts = Parts::new(&census, options.ngram_lengths(), &Context::new()).unwrap();
        let mut network = Network::zeros(&parts, &options).unwrap();
        let simd = pulp::Scalar::new();
        let ones: Vec<Lanes<pulp::Scalar>> = (0..16).map(|_| Lanes::new(1.0)).collect();
        assign(simd, Slot::whole(&network, network.wholes.of[0].unwrap()).now, 1.0, &ones);
        simd.vectorize(Renewal(&network));

        let rows: Vec<f32> = network.input.rows_mut().map(|row| row[0]).collect();
        // With more in its own row, an unseen form of the word would no longer lie near it.
        assert!(parts.of(0).iter().all(|part| rows[part.row as usize] == 0.5), "{rows:?}");
    }
}
