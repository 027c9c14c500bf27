//! Fits the word aligner on the development sets of XL-WA. Nothing here reads a test set's links.
//!
//! `cargo bench --bench links -- FOLDER [constants] [held-out]` writes `src/links/fitted.json`. It fits the
//! classifier, after the constants if asked to. `held-out` also scores each language with a classifier
//! that has not seen it.

mod classifier;
mod sets;

use std::error::Error;

use palama::sentences::fitting::{AGREEMENT, Constants, Fitted, LINK_CHANCE};
use serde_json::Value;
use sets::{Labelled, Set, error_rate};

const PATH: &str = "src/links/fitted.json";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let asks = |job: &str| arguments.iter().any(|argument| argument == job);
    let sets = Set::read_all(arguments.first().ok_or("name the folder that holds XL-WA")?.as_ref())?;
    let mut fitted: Fitted = serde_json::from_slice(&std::fs::read(PATH)?)?;
    if asks("constants") {
        fitted.constants = search(&sets, &fitted.constants)?;
    }
    let labelled: Vec<Labelled> = sets.iter().map(|set| set.label(&fitted.constants)).collect();
    if asks("held-out") {
        let mut sums = [0.0; 8];
        for language in sets::LANGUAGES {
            let (own, others): (Vec<_>, Vec<_>) = labelled.iter().partition(|set| set.language == language);
            let network = classifier::fit(&others);
            let rates: Vec<f32> = own
                .iter()
                .map(|set| {
                    error_rate(set, |features| classifier::sigmoid(network.score(features)) > LINK_CHANCE)
                })
                .collect();
            println!("{language}, held out: {rates:.2?}");
            sums.iter_mut().zip(&rates).for_each(|(sum, rate)| *sum += rate / sets::LANGUAGES.len() as f32);
        }
        println!("mean: {:.2?}", &sums[..sets.len() / sets::LANGUAGES.len()]);
    }
    fitted.network = classifier::fit(&labelled.iter().collect::<Vec<_>>());
    Ok(std::fs::write(PATH, serde_json::to_string(&fitted)?.replace("],", "],\n") + "\n")?)
}

/// The mean error rate of the links that the two directions believe in, with no classifier.
fn plain_error(sets: &[Set], constants: &Constants) -> f32 {
    let rates: Vec<f32> = sets
        .iter()
        .map(|set| error_rate(&set.label(constants), |features| features[AGREEMENT] > 0.3))
        .collect();
    rates.iter().sum::<f32>() / sets.len() as f32
}

/// Scales one constant at a time for as long as that clearly helps.
fn search(sets: &[Set], start: &Constants) -> Result<Constants, Box<dyn Error>> {
    const CLEAR_GAIN: f32 = 0.03;
    let (mut best, mut least) = (serde_json::to_value(start)?, plain_error(sets, start));
    let mut paths = Vec::new();
    for (name, value) in best.as_object().into_iter().flatten() {
        match value {
            Value::Array(values) => paths.extend((0..values.len()).map(|index| format!("/{name}/{index}"))),
            _ => paths.push(format!("/{name}")),
        }
    }
    for path in paths {
        let step: f64 = if path.contains("jump_trust") || path.contains("decay") { 1.2 } else { 1.8 };
        for factor in [step, step.recip()] {
            let before = least;
            loop {
                let mut tried = best.clone();
                let value = tried.pointer_mut(&path).ok_or("no such constant")?;
                *value = ((value.as_f64().unwrap_or_default() * factor * 1e4).round() / 1e4).into();
                let shown = value.to_string();
                let error = plain_error(sets, &serde_json::from_value(tried.clone())?);
                if error > least - CLEAR_GAIN {
                    break;
                }
                println!("{path} = {shown}: {error:.2}");
                (best, least) = (tried, error);
            }
            if least < before {
                break;
            }
        }
    }
    Ok(serde_json::from_value(best)?)
}
