//! Gradient-boosted trees for the logistic loss, grown from histograms.

use rand::RngExt;

use crate::algebra::sigmoid;
use crate::random::{Random, seeded};
use crate::{Context, Result};

const BINS: usize = 32;
/// Models are trained on separate shares of the examples and averaged, which also spreads the work.
const MEMBERS: usize = 4;
const TREES: usize = 60;
const DEPTH: usize = 6;
const LEAVES: usize = 1 << DEPTH;
const LEARNING_RATE: f32 = 0.15;
/// Shrinks leaves with few examples, so that a small graph stays close to the prior.
const RIDGE: f32 = 10.0;
/// The chance that a split may use a given feature.
const FEATURE_SHARE: f64 = 0.5;

/// `N` is the number of features, which is at most 255.
pub(crate) struct Example<const N: usize> {
    pub features: [f32; N],
    /// The logit that the trees correct.
    pub prior: f32,
    pub is_translation: bool,
}

/// Sums of the loss's first and second derivatives.
type Sums = [f32; 2];
type Histogram<const N: usize> = [[Sums; BINS]; N];

/// A full binary tree in heap order, with the root at 1.
struct Tree {
    /// A feature, and the last of its bins that goes left.
    splits: [(u8, u8); LEAVES],
    leaves: [f32; LEAVES],
}

impl Tree {
    fn predict(&self, row: &[u8]) -> f32 {
        let leaf = (0..DEPTH).fold(1, |node, _| {
            let (feature, bin) = self.splits[node];
            2 * node + usize::from(row[usize::from(feature)] > bin)
        });
        self.leaves[leaf - LEAVES]
    }
}

/// With no examples it has no trees, and corrects nothing.
#[derive(Default)]
pub(crate) struct Forest<const N: usize> {
    /// The upper bounds of each feature's bins.
    bounds: Vec<Vec<f32>>,
    trees: Vec<Tree>,
}

impl<const N: usize> Forest<N> {
    pub fn fit(examples: &[Example<N>], context: &Context) -> Result<Self> {
        if examples.is_empty() {
            return Ok(Self::default());
        }
        let bounds = context.map(N, |feature| quantiles(examples, feature))?;
        let mut forest = Self { bounds, trees: Vec::new() };
        let members = context.map_jobs(MEMBERS, |member, context| {
            let share: Vec<&Example<N>> = examples.iter().skip(member).step_by(MEMBERS).collect();
            forest.boost(&share, seeded(0, member as u64), context)
        })?;
        forest.trees = members.into_iter().flatten().collect();
        Ok(forest)
    }

    /// What to add to the prior logit.
    pub fn correction(&self, features: &[f32; N]) -> f32 {
        let row = self.bin(features);
        self.trees.iter().map(|tree| tree.predict(&row)).sum::<f32>() / MEMBERS as f32
    }

    fn bin(&self, features: &[f32; N]) -> [u8; N] {
        let mut row = [0; N];
        for ((bin, bounds), value) in row.iter_mut().zip(&self.bounds).zip(features) {
            *bin = bounds.iter().filter(|&bound| bound < value).count() as u8;
        }
        row
    }

    fn boost(&self, examples: &[&Example<N>], random: Random, context: &Context) -> Result<Vec<Tree>> {
        let rows: Vec<[u8; N]> = examples.iter().map(|example| self.bin(&example.features)).collect();
        let mut logits: Vec<f32> = examples.iter().map(|example| example.prior).collect();
        let mut grower = Grower { rows: &rows, derivatives: Vec::new(), random };
        let mut trees = Vec::new();
        for _ in 0..TREES {
            context.poll()?;
            let derivatives = examples.iter().zip(&logits).map(|(example, &logit)| {
                let probability = sigmoid(logit);
                [probability - f32::from(example.is_translation), probability * (1.0 - probability)]
            });
            grower.derivatives = derivatives.collect();
            let mut tree = Tree { splits: [(0, u8::MAX); LEAVES], leaves: [0.0; LEAVES] };
            let mut members: Vec<u32> = (0..rows.len() as u32).collect();
            let histogram = grower.histogram(&members);
            grower.grow(&mut tree, 1, &mut members, histogram);
            logits.iter_mut().zip(&rows).for_each(|(logit, row)| *logit += tree.predict(row));
            trees.push(tree);
        }
        Ok(trees)
    }
}

/// Bounds that spread a sample of a feature's values over the bins.
fn quantiles<const N: usize>(examples: &[Example<N>], feature: usize) -> Vec<f32> {
    let sample = examples.iter().step_by(examples.len().div_ceil(20_000));
    let mut values: Vec<f32> = sample.map(|example| example.features[feature]).collect();
    values.sort_unstable_by(f32::total_cmp);
    let (mut bounds, mut rest) = (Vec::new(), &values[..]);
    // A value that many examples share takes one bin, and leaves the others to the rest.
    while bounds.len() + 1 < BINS && !rest.is_empty() {
        let bound = rest[rest.len() / (BINS - bounds.len())];
        bounds.push(bound);
        rest = &rest[rest.partition_point(|&value| value <= bound)..];
    }
    bounds
}

struct Grower<'a, const N: usize> {
    rows: &'a [[u8; N]],
    derivatives: Vec<Sums>,
    random: Random,
}

fn add(a: Sums, b: Sums) -> Sums {
    [a[0] + b[0], a[1] + b[1]]
}

fn subtract(a: Sums, b: Sums) -> Sums {
    [a[0] - b[0], a[1] - b[1]]
}

impl<const N: usize> Grower<'_, N> {
    fn histogram(&self, members: &[u32]) -> Box<Histogram<N>> {
        let mut histogram = Box::new([[[0.0; 2]; BINS]; N]);
        for &member in members {
            let derivatives = self.derivatives[member as usize];
            for (bins, &bin) in histogram.iter_mut().zip(&self.rows[member as usize]) {
                let sums = &mut bins[usize::from(bin) % BINS];
                *sums = add(*sums, derivatives);
            }
        }
        histogram
    }

    fn grow(&mut self, tree: &mut Tree, node: usize, members: &mut [u32], mut histogram: Box<Histogram<N>>) {
        let total = histogram[0].iter().copied().fold([0.0; 2], add);
        let (split, left) = self.best_split(&histogram, total);
        tree.splits[node] = split;
        if 2 * node >= LEAVES {
            for (child, [slope, curvature]) in [left, subtract(total, left)].into_iter().enumerate() {
                tree.leaves[2 * node + child - LEAVES] = -LEARNING_RATE * slope / (curvature + RIDGE);
            }
            return;
        }
        let mut middle = 0;
        for index in 0..members.len() {
            let goes_left = self.rows[members[index] as usize][usize::from(split.0)] <= split.1;
            members.swap(index, middle);
            middle += usize::from(goes_left);
        }
        let (left, right) = members.split_at_mut(middle);
        let mut children = [(2 * node, left), (2 * node + 1, right)];
        children.sort_by_key(|(_, members)| members.len());
        let [smaller, larger] = children;
        // Only the smaller child is counted: the other is what remains of its parent.
        let counted = self.histogram(smaller.1);
        let cells = histogram.as_flattened_mut().iter_mut().zip(counted.as_flattened());
        cells.for_each(|(sums, &part)| *sums = subtract(*sums, part));
        self.grow(tree, smaller.0, smaller.1, counted);
        self.grow(tree, larger.0, larger.1, histogram);
    }

    /// The split that lowers the loss most, and the sums of its left side. If none does, all go left.
    fn best_split(&mut self, histogram: &Histogram<N>, total: Sums) -> ((u8, u8), Sums) {
        let gain = |[slope, curvature]: Sums| slope * slope / (curvature + RIDGE);
        let (mut best, mut best_gain) = (((0, u8::MAX), total), gain(total));
        for (feature, bins) in (0..).zip(histogram).filter(|_| self.random.random_bool(FEATURE_SHARE)) {
            let mut left = [0.0; 2];
            for (bin, &sums) in (0..).zip(bins) {
                left = add(left, sums);
                let both = gain(left) + gain(subtract(total, left));
                if both > best_gain {
                    (best, best_gain) = (((feature, bin), left), both);
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trees_learn_an_interaction_and_its_probability() {
        let mut random = seeded(1, 0);
        let mut example = |_| {
            let features: [f32; 47] = std::array::from_fn(|_| random.random());
            let chance = if features[3] > 0.5 && features[7] < 0.5 { 0.8 } else { 0.1 };
            (Example { features, prior: 0.0, is_translation: random.random_bool(chance) }, chance as f32)
        };
        let examples: Vec<Example<47>> = (0..20_000).map(|n| example(n).0).collect();
        let forest = Forest::fit(&examples, &Context::new()).unwrap();
        let errors = (0..500)
            .map(example)
            .map(|(row, chance)| (sigmoid(forest.correction(&row.features)) - chance).abs());
        assert!(errors.sum::<f32>() / 500.0 < 0.06);
    }
}
