//! The odds that a pair is a translation, from its words and from how far it stands out from its rivals.

use std::sync::LazyLock;

use super::scorer::{Scorer, log_product};
use super::text::Text;
use crate::learners::{Perceptron, Weights};

/// What is known of a pair, in an order that does not depend on which language is the source.
pub const FEATURES: [&str; 20] = [
    "evidence",
    "evidence_per_word",
    "weaker_side",
    "weakest_half",
    "lengths",
    "words",
    "smaller_lead",
    "larger_lead",
    "smaller_margin",
    "larger_margin",
    "relative_lead",
    "relative_margin",
    "explained",
    "missed",
    "common_words",
    "rare_words",
    "missed_names",
    "shared_names",
    "neighbours",
    "in_order",
];

/// A logistic regression. `python benches/mining.py DATA WORK fit` writes the weights again.
static JUDGE: LazyLock<Perceptron> = LazyLock::new(|| {
    let weights: Weights = serde_json::from_str(include_str!("judge.json")).expect("the weights are JSON");
    Perceptron::new(&weights, &FEATURES.map(String::from))
});

/// A token is explained from these odds on, and missed below those.
const EXPLAINED: f32 = 3.0;
const MISSED: f32 = 0.6;
/// Words with a smaller share of the text go with a topic, and the others with what is said about it.
const RARE: f32 = 2e-4;

/// The evidence for a span's best other candidate, and the mean of that for the next ones.
pub(super) type Rivals = [f32; 2];

pub(super) fn log_odds(features: &[f32]) -> f32 {
    JUDGE.apply(features)
}

/// Describes the pair that `scorer` compared last. `texts` are in its order.
pub(super) fn features(
    scorer: &Scorer,
    texts: [&Text; 2],

    [evidence, lengths]: [f32; 2],
    rivals: [Rivals; 2],
) -> [f32; FEATURES.len()] {
    let Scorer { terms, odds, sources, .. } = scorer;
    let words = (terms[0].len() + terms[1].len()) as f32 / 2.0;
    let density = |odds: &[f32]| log_product(odds) / (odds.len() + 2) as f32;
    let halves = odds.iter().flat_map(|odds| <[_; 2]>::from(odds.split_at(odds.len() / 2)));
    let leads = |which: usize| {
        let [one, other] = rivals.map(|rivals| evidence - rivals[which]);
        [one.min(other), one.max(other)]
    };
    let sum = |value: &dyn Fn(&Text, u32, f32) -> f32| {
        let side = |side: usize| {
            terms[side].iter().zip(&odds[side]).map(move |(&term, &odds)| value(texts[side], term, odds))
        };
        side(0).chain(side(1)).sum::<f32>() / 2.0
    };
    let of_rarity = |is_rare: bool| {
        sum(&|text, term, odds| if (text.shares[term as usize] < RARE) == is_rare { odds.ln() } else { 0.0 })
    };
    let linked: Vec<(usize, u32)> = (sources.iter().enumerate())
        .filter(|(_, source)| source.1 > 0.5 * terms[0].len() as f32)
        .map(|(position, source)| (position, source.0))
        .collect();
    let steps = |is_counted: fn(usize, i64) -> bool| {
        let counts = |pair: &&[(usize, u32)]| {
            is_counted(pair[1].0 - pair[0].0, i64::from(pair[1].1) - i64::from(pair[0].1))
        };
        linked.windows(2).filter(counts).count() as f32
    };
    let per_word = 1.0 / (words + 2.0);
    let scaled = |value: f32| (value / (words + 2.0).sqrt()).asinh();
    [
        (evidence / 8.0).asinh(),
        evidence * per_word,
        density(&odds[0]).min(density(&odds[1])),
        halves.map(density).fold(f32::INFINITY, f32::min),
        lengths,
        words.min(200.0).ln(),
        scaled(leads(0)[0]),
        scaled(leads(0)[1]),
        scaled(leads(1)[0]),
        scaled(leads(1)[1]),
        leads(0)[0].max(-20.0) / (evidence.abs() + 5.0),
        (leads(1)[0] + leads(1)[1]).max(-40.0) / 2.0 / (evidence.abs() + 5.0),
        sum(&|_, _, odds| f32::from(odds > EXPLAINED)) * per_word,
        sum(&|_, _, odds| f32::from(odds < MISSED)) * per_word,
        of_rarity(false) * per_word,
        of_rarity(true) * per_word,
        sum(&|text, term, odds| f32::from(text.is_name(term) && odds < 1.0)).min(8.0).ln_1p(),
        sum(&|text, term, odds| f32::from(text.is_name(term) && odds > EXPLAINED)) * per_word,
        steps(|apart, moved| apart <= 2 && (1..=2).contains(&moved.abs())) * per_word,
        steps(|_, moved| moved > 0) / (linked.len() + 1) as f32,
    ]
}
