//! Fitting the classifier of links by stochastic gradient descent.

use palama::sentences::fitting::{FEATURES, HIDDEN, Network, mirror, swap};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::sets::Labelled;

const EPOCHS: usize = 12;
const RATE: f32 = 0.02;
const DECAY: f32 = 5e-4;

pub fn sigmoid(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

pub fn fit(sets: &[&Labelled]) -> Network {
    let pairs = sets.iter().flat_map(|set| &set.pairs);
    let mut examples: Vec<_> = pairs
        .flat_map(|(found, gold)| found.iter().map(|(link, features)| (features, gold.contains(link))))
        .collect();
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut weights = || std::array::from_fn::<f32, HIDDEN, _>(|_| random.random_range(-0.2..0.2));
    let mut network = Network { output: weights(), hidden: (0..FEATURES).map(|_| weights()).collect() };
    for epoch in 0..EPOCHS {
        examples.shuffle(random);
        for (step, &(features, is_link)) in examples.iter().enumerate() {
            let rate = RATE * (1.0 - (epoch as f32 + step as f32 / examples.len() as f32) / EPOCHS as f32);
            let mut features = *features;
            if random.random_bool(0.5) {
                swap(&mut features);
            }
            if random.random_bool(0.5) {
                mirror(&mut features);
            }
            let units = network.units(&features);
            let score: f32 = units.iter().zip(&network.output).map(|(unit, weight)| unit * weight).sum();
            let chance = sigmoid(score);
            let slope = rate * (chance - f32::from(is_link));
            let slopes: [f32; HIDDEN] =
                std::array::from_fn(
                    |unit| if units[unit] > 0.0 { slope * network.output[unit] } else { 0.0 },
                );
            let kept = 1.0 - rate * DECAY;
            let descend = |weights: &mut [f32; HIDDEN], factor: f32, slopes: &[f32; HIDDEN]| {
                weights
                    .iter_mut()
                    .zip(slopes)
                    .for_each(|(weight, slope)| *weight = kept * *weight - factor * slope);
            };
            descend(&mut network.output, slope, &units);
            network
                .hidden
                .iter_mut()
                .zip(features)
                .for_each(|(weights, feature)| descend(weights, feature, &slopes));
        }
    }
    let all = network.hidden.iter_mut().chain([&mut network.output]).flatten();
    all.for_each(|weight| *weight = (*weight * 1e3).round() / 1e3);
    network
}
