//! ClassyMap (Karan et al. 2020): self-learning in which a classifier picks the pairs to add.

mod features;

use std::collections::{HashMap, HashSet};

use features::Features;
use rand::seq::{IndexedRandom, SliceRandom};

use super::network::{Network, batch};
use crate::algebra::MatrixView;
use crate::align::coarse::project_both;
use crate::align::methods::vecmap;
use crate::align::pairs::{self, Pair};
use crate::align::starts::lookalikes;
use crate::align::{Learned, Problem};
use crate::random::{self, Random};
use crate::similarity::{self, Precision, Ranking, Searchable};
use crate::text::spelling::{Spelling, is_alphabetic};
use crate::transform::{Operation, Step, Transform};
use crate::{Context, Result};

/// The most frequent mutual neighbours that the classifier sees in a round.
const POOL: usize = 5_000;
/// The pairs that all rounds add together.
const ADDED: usize = 5_000;
/// A round adds a pair for at most one word in this many.
const ADDED_ONE_IN: usize = 10;
/// The neighbours, by vector and by spelling, that a wrong translation is drawn from.
const RIVALS: usize = 10;
const HIDDEN: usize = 20;
const BATCH: usize = 64;
const TRAINING_STEPS: usize = 3_000;
const RATE: f32 = 0.1;

pub(crate) fn learn(problem: &Problem, context: &Context) -> Result<Learned> {
    let Problem { spaces, options, .. } = *problem;
    let (words, rounds) = options.by_effort((10_000, 5), (200_000, 10));
    let working = problem.working(&Step::UNIT_CENTER_UNIT, words, context)?;
    let frequent = working.frequent().map(MatrixView::rows);
    // The working rows beyond the frequent ones are the seeds' rare words, in the same order.
    let texts = [0, 1].map(|side| {
        let mut rows: Vec<usize> = (0..working.all()[side].rows()).collect();
        for (given, placed) in problem.first_pairs().iter().zip(&working.seeds) {
            rows[placed.row(side)] = given.row(side);
        }
        let text =
            |row| spaces[side].words().get(row).filter(|_| !options.structure_only).unwrap_or_default();
        rows.into_iter().map(text).collect::<Vec<_>>()
    });
    let letters = texts.each_ref().map(|texts| texts.iter().map(|text| Spelling::of(text).roman).collect());
    // The verdict tests the held-out spellings, so no pair may be chosen by them.
    let is_usable = |text: &[u8]| is_alphabetic(text) && !lookalikes::is_held_out(&Spelling::of(text));
    let is_word =
        |pair: &Pair| options.structure_only || (0..2).all(|side| is_usable(texts[side][pair.row(side)]));

    let (mut known, mut curve) = (working.seeds.clone(), Vec::new());
    let mut negatives = Negatives { letters: &letters, spelt_alike: HashMap::new() };
    let random = &mut random::seeded(options.seed, 0);
    for round in (0..rounds).filter(|_| options.self_learning) {
        context.report("classifying pairs", round, rounds)?;
        let maps = vecmap::fit_interim(working.all(), &known, context)?;
        let mapped = project_both(working.all(), &maps, usize::MAX, context)?;
        let sides = mapped.each_ref().map(Searchable::operand);
        let nearest = similarity::nearest_both(sides, RIVALS, Precision::Estimated, context)?;
        curve.push(nearest[0].iter().map(|found| found[0].score).sum::<f32>() / nearest[0].len() as f32);
        let right: HashSet<[u32; 2]> = known.iter().map(|pair| pair.rows).collect();
        let mut pool: Vec<Pair> =
            pairs::mutual(&nearest).filter(|pair| is_word(pair) && !right.contains(&pair.rows)).collect();
        pool.sort_by_key(|pair| pair.row(0) + pair.row(1));
        pool.truncate(POOL);
        if pool.is_empty() {
            break;
        }
        let wrong = negatives.draw(&known, &right, &nearest[0], random, context)?;
        let features = Features::new(&letters, sides.map(|side| side.matrix()), context)?;
        let scores = classify(&features, [&known, &wrong], &pool, random, context)?;
        let mut ranked: Vec<(f32, Pair)> = scores.into_iter().zip(pool).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let added = (ADDED / rounds).min(frequent[0].min(frequent[1]).div_ceil(ADDED_ONE_IN));
        known.extend(ranked.into_iter().take(added).map(|(_, pair)| pair));
    }
    let maps = vecmap::fit(working.all(), &known, context)?;
    Ok(problem.learned(working, maps, curve))
}

/// Wrong translations that are hard to tell from right ones.
struct Negatives<'a> {
    letters: &'a [Vec<Vec<u8>>; 2],
    spelt_alike: HashMap<u32, Vec<u32>>,
}

impl Negatives<'_> {
    /// For each known source word, one wrong word near it in space and one near it in spelling.
    fn draw(
        &mut self,
        known: &[Pair],
        right: &HashSet<[u32; 2]>,
        nearest: &Ranking,
        random: &mut Random,
        context: &Context,
    ) -> Result<Vec<Pair>> {
        // Words that are spelt alike are sought among the most frequent targets.
        const COMMON_ONE_IN: usize = 10;
        const MAX_CANDIDATES: usize = 3_000;
        let mut words: Vec<u32> = pairs::sorted_by(known, 0).iter().map(|pair| pair.rows[0]).collect();
        words.dedup();
        let [sources, targets] = self.letters;
        let common = &targets[..targets.len().div_ceil(COMMON_ONE_IN).min(MAX_CANDIDATES)];
        let is_new = |word: &u32| !self.spelt_alike.contains_key(word) && !sources[*word as usize].is_empty();
        let new: Vec<u32> = words.iter().copied().filter(is_new).collect();
        let lists = context
            .map(new.len(), |word| features::spelt_alike(&sources[new[word] as usize], common, RIVALS))?;
        self.spelt_alike.extend(new.into_iter().zip(lists));

        let mut wrong = Vec::new();
        for word in words {
            let near = nearest.of(word as usize).iter().map(|found| found.row).collect();
            for mut rivals in [near, self.spelt_alike.get(&word).cloned().unwrap_or_default()] {
                rivals.retain(|&rival| !right.contains(&[word, rival]));
                wrong.extend(rivals.choose(random).map(|&rival| Pair::new(word as usize, rival as usize)));
            }
        }
        Ok(wrong)
    }
}

/// Trains on the right and the wrong pairs, and scores the pool.
fn classify(
    features: &Features,
    examples: [&[Pair]; 2],
    pool: &[Pair],
    random: &mut Random,
    context: &Context,
) -> Result<Vec<f32>> {
    let raw = features.of(&examples.concat(), context)?;
    let (count, dimension) = (raw.rows(), raw.dimension());
    let to_unit_variance = Operation::Scale(vec![(count as f32).sqrt(); dimension].into());
    let standardize =
        Transform::fit(&[Step::Center, Step::UnitDim], raw.view(), context)?.then(to_unit_variance);
    let inputs = standardize.apply_unchecked(raw.view(), context)?;

    let mut network = Network::new(&[dimension, HIDDEN], random);
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(random);
    for rows in order.chunks(BATCH).cycle().take(TRAINING_STEPS) {
        let label = |place: usize| f32::from(rows[place] < examples[0].len());
        let rate = RATE * rows.len() as f32 / BATCH as f32;
        network.train(batch(rows.iter().map(|&row| inputs.row(row)), dimension), &label, rate, context)?;
    }
    let pool = standardize.apply_unchecked(features.of(pool, context)?.view(), context)?;
    network.score(batch(pool.view().iter(), dimension), context)
}
