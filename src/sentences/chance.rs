//! How many mined pairs chance alone would give.
//!
//! Among unrelated sentences, the lead of the best candidate over the second is twice that of the second
//! over the third, on average (Rényi 1953). So mining again without anyone's best candidate, and doubling
//! the leads, gives decoys: the margins of false pairs, in these very texts and with this model.

/// The highest decoys, to which an exponential tail is fitted, and the fewest that will do.
const TAIL: usize = 100;
const SHORTEST_TAIL: usize = 8;
/// A false pair outweighs a true one, and then this many standard deviations of chance must be beaten.
const FALSE_PAIR_COST: f32 = 2.0;
const DEVIATIONS: f32 = 2.5;

/// How many of the pairs to keep. Both lists of margins are sorted, best first.
pub(super) fn credible(margins: impl ExactSizeIterator<Item = f32>, runners_up: &[f32]) -> usize {
    let decoys: Vec<f32> = runners_up.iter().take(TAIL + 1).map(|margin| 2.0 * margin - 1.0).collect();
    let Some((&floor, tail)) = decoys.split_last().filter(|(_, tail)| tail.len() >= SHORTEST_TAIL) else {
        return margins.len();
    };
    let scale = (tail.iter().map(|decoy| decoy - floor).sum::<f32>() / tail.len() as f32).max(1e-3);
    let mut best = (0, 0.0);
    for (margin, count) in margins.zip(1..) {
        let counted = runners_up.partition_point(|runner_up| 2.0 * runner_up - 1.0 >= margin);
        let expected = if margin < floor {
            counted as f32
        } else {
            tail.len() as f32 * ((floor - margin) / scale).exp()
        };
        let gain = count as f32 - FALSE_PAIR_COST * expected - DEVIATIONS * expected.sqrt();
        if gain > best.1 {
            best = (count, gain);
        }
    }
    best.0
}
