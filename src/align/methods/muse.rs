//! MUSE (Conneau et al. 2018): a map that learns to fool a critic, refined by Procrustes.

use faer::Mat;
use rand::RngExt;

use super::network::{Network, add_product, batch};
use crate::algebra::{MatrixView, Small, Svd};
use crate::align::coarse::project_both;
use crate::align::mapping::{procrustes, source_only};
use crate::align::pairs::{self, Pair};
use crate::align::{Learned, Problem};
use crate::random::{self, Random};
use crate::similarity::Searchable;
use crate::similarity::csls::{NEIGHBORHOOD, Shortlists};
use crate::transform::Step;
use crate::{Context, Result};

/// The words of each language in a batch.
const BATCH: usize = 32;
const CRITIC_RATE: f32 = 0.1;
const DROPOUT: f32 = 0.1;
const SMOOTHING: f32 = 0.1;
/// The published rates suit raw fastText vectors, which are about this long.
const LENGTH: f32 = 4.0;
/// What the map's learning rate is multiplied by after every epoch.
const DECAY: f32 = 0.98;

#[derive(Clone, Copy)]
struct Settings {
    hidden: usize,
    critic_steps: usize,
    epochs: usize,
    iterations: usize,
    /// The map's first learning rate.
    rate: f32,
    /// What that is multiplied by after each epoch without a gain, but the first.
    setback: f32,
    /// How hard each step pulls the map back to a rotation.
    orthogonality: f32,
    /// The frequent words that batches are drawn from, that judge a map, and that refine it.
    sampled_words: usize,
    judging_words: usize,
    refining_words: usize,
    refinements: usize,
    /// Whether refinement keeps to mutual neighbours even without a dictionary.
    mutual: bool,
}

const PUBLISHED: Settings = Settings {
    hidden: 2048,
    critic_steps: 5,
    epochs: 5,
    iterations: 31_250,
    rate: 0.1,
    setback: 0.5,
    orthogonality: 0.001,
    sampled_words: 75_000,
    judging_words: 10_000,
    refining_words: 15_000,
    refinements: 5,
    mutual: false,
};

/// A small critic, and a map that keeps taking long steps, so that it can leave a wrong match.
const QUICK: Settings = Settings {
    hidden: 128,
    critic_steps: 2,
    epochs: 15,
    iterations: 1_000,
    rate: 0.5,
    setback: 1.0,
    orthogonality: 0.1,
    sampled_words: 2_000,
    judging_words: 2_000,
    refining_words: 10_000,
    refinements: 20,
    mutual: true,
};

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let options = problem.options;
    let settings = options.by_effort(QUICK, PUBLISHED);
    let Settings { sampled_words, refining_words, .. } = settings;
    let working = problem.working(&Step::UNIT_CENTER_UNIT, sampled_words.max(refining_words), context)?;
    let (vectors, supervised, mut curve) = (working.frequent(), !working.seeds.is_empty(), Vec::new());
    let mut map = if supervised {
        procrustes(working.all(), &working.seeds, context)?
    } else {
        settings.train(vectors, &mut curve, &mut random::seeded(options.seed, 0), context)?
    };
    if options.self_learning {
        let mut best = (f32::MIN, map.clone());
        for round in 0..=settings.refinements {
            context.report("refining", round, settings.refinements)?;
            let (pairs, merit) =
                induce(vectors, &map, refining_words, supervised || settings.mutual, context)?;
            curve.push(merit);
            if merit <= best.0 {
                break;
            }
            best = (merit, std::mem::replace(&mut map, procrustes(vectors, &pairs, context)?));
        }
        map = best.1;
    }
    Ok(problem.learned(working, source_only(map), curve))
}

/// The CSLS dictionary among the top `words`, and the mean cosine of the source words' choices.
fn induce(
    vectors: [MatrixView; 2],
    map: &Small,
    words: usize,
    mutual: bool,
    context: &Context,
) -> Result<(Vec<Pair>, f32)> {
    let mapped = project_both(vectors, &source_only(map.clone()), words, context)?;
    let sides = mapped.each_ref().map(Searchable::operand);
    let lists = Shortlists::new(sides, NEIGHBORHOOD, None, context)?.lists;
    let chosen: Vec<Pair> = pairs::best_of(&lists[0], 0).collect();
    let cosines = chosen.iter().map(|pair| sides[0].similarity(pair.row(0), &sides[1], pair.row(1)));
    let merit = cosines.sum::<f32>() / chosen.len() as f32;
    Ok((if mutual { pairs::mutual(&lists).collect() } else { chosen }, merit))
}

impl Settings {
    /// The map of the epoch whose dictionary has the highest mean cosine.
    fn train(
        &self,
        vectors: [MatrixView; 2],
        curve: &mut Vec<f32>,
        random: &mut Random,
        context: &Context,
    ) -> Result<Small> {
        let [from, to] = vectors.map(MatrixView::dimension);
        let mut game = Game {
            vectors: vectors.map(|vectors| vectors.top(self.sampled_words)),
            map: Mat::identity(from, to),
            critic: Network::new(&[to, self.hidden, self.hidden], random),
            random,
        };
        let (mut best, mut rate, mut setbacks) = ((f32::MIN, Small::identity(from, to)), self.rate, 0);
        for epoch in 0..self.epochs {
            for iteration in 0..self.iterations {
                context.report(
                    "adversarial training",
                    epoch * self.iterations + iteration,
                    self.epochs * self.iterations,
                )?;
                (0..self.critic_steps).try_for_each(|_| game.train_critic(context))?;
                game.train_map(rate, self.orthogonality, context)?;
            }
            let map = Small::from_fn(from, to, |row, column| f64::from(game.map[(row, column)]));
            let map = Svd::of(map.as_ref())?.polar();
            let (_, merit) = induce(vectors, &map, self.judging_words, false, context)?;
            curve.push(merit);
            if merit > best.0 {
                best = (merit, map);
            } else {
                setbacks += 1;
                rate *= if setbacks > 1 { self.setback } else { 1.0 };
            }
            rate *= DECAY;
        }
        Ok(best.1)
    }
}

struct Game<'a> {
    vectors: [MatrixView<'a>; 2],
    map: Mat<f32>,
    critic: Network,
    random: &'a mut Random,
}

impl Game<'_> {
    fn sample(&mut self, side: usize) -> Mat<f32> {
        let vectors = self.vectors[side];
        let words = (0..BATCH).map(|_| vectors.row(self.random.random_range(0..vectors.rows())));
        batch(words, vectors.dimension())
    }

    /// A batch of source words, and the same under the map and at the critic's length.
    fn sample_mapped(&mut self, context: &Context) -> Result<[Mat<f32>; 2]> {
        let (source, mut mapped) = (self.sample(0), Mat::zeros(BATCH, self.map.ncols()));
        add_product(mapped.as_mut(), LENGTH, source.as_ref(), self.map.as_ref(), context)?;
        Ok([source, mapped])
    }

    /// Teaches the critic to tell mapped source words from target words.
    fn train_critic(&mut self, context: &Context) -> Result<()> {
        let ([_, mapped], target) = (self.sample_mapped(context)?, self.sample(1));
        let inputs = Mat::from_fn(2 * BATCH, mapped.ncols(), |row, column| {
            let value =
                if row < BATCH { mapped[(row, column)] } else { LENGTH * target[(row - BATCH, column)] };
            f32::from(self.random.random::<f32>() >= DROPOUT) * (1.0 - DROPOUT).recip() * value
        });
        let label = |row| if row < BATCH { 1.0 - SMOOTHING } else { SMOOTHING };
        self.critic.train(inputs, &label, CRITIC_RATE, context)
    }

    /// Moves the map so that source words pass for target words, which have no say in its gradient.
    fn train_map(&mut self, rate: f32, orthogonality: f32, context: &Context) -> Result<()> {
        let [source, mapped] = self.sample_mapped(context)?;
        let slopes = self.critic.input_slopes(mapped, &|_| SMOOTHING, context)?;
        // The published loss is a mean over both halves of a batch.
        add_product(self.map.as_mut(), -rate * LENGTH / 2.0, source.transpose(), slopes.as_ref(), context)?;
        let (map, to) = (self.map.clone(), self.map.ncols());
        let mut shortfall = Mat::identity(to, to);
        add_product(shortfall.as_mut(), -1.0, map.transpose(), map.as_ref(), context)?;
        add_product(self.map.as_mut(), orthogonality, map.as_ref(), shortfall.as_ref(), context)
    }
}
