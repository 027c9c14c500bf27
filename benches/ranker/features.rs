//! Prints what the ranker sees of a dictionary's words, for `benches/fit_ranker.py`.
//!
//! Usage: features MODEL DICTIONARY [forward|every|reverse MOST_WORDS | VECTORS], where VECTORS are an encoder's.
//! `every` is `forward`, with the words too whose translations the model lacks.
//! It prints a line of JSON, and then the features as little-endian `f32`.

use std::collections::BTreeMap;
use std::io::Write;

use palama::{Alignment, Context, Encoder, Lexicon, Retrieval, Side, Space};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (model, dictionary, direction, most) = match &arguments[..] {
        [model, dictionary] | [model, dictionary, _] => (model, dictionary, "forward", usize::MAX),
        [model, dictionary, direction, most] => (model, dictionary, direction.as_str(), most.parse()?),
        _ => {
            return Err(
                "usage: features MODEL DICTIONARY [forward|every|reverse MOST_WORDS | VECTORS]".into()
            );
        }
    };
    let (mut model, context) = (Alignment::open(model)?, Context::new());
    if let [_, _, vectors] = &arguments[..] {
        let vectors = Space::open(vectors)?;
        model = model.with_encoder(&Encoder::from_vectors(&vectors, &vectors)?, &context)?;
    }
    let is_reversed = direction == "reverse";
    let translator = model.translator(if is_reversed { Side::Target } else { Side::Source });
    let mut dictionary = Lexicon::open(dictionary)?;
    dictionary = if is_reversed { dictionary.reversed() } else { dictionary };
    let gold =
        palama::evaluate(&translator.with_retrieval(Retrieval::Nearest), &dictionary, &context)?.results;
    let mut gold: BTreeMap<_, _> = gold.into_iter().map(|word| (word.source, word.gold)).collect();
    for entry in dictionary.entries.iter().filter(|_| direction == "every") {
        translator.from().words().find(&entry.source).map(|row| gold.entry(row).or_default());
    }
    let gold: Vec<_> = gold.iter().step_by(gold.len().div_ceil(most).max(1)).collect();
    let features = translator.features(&gold.iter().map(|word| *word.0).collect::<Vec<_>>(), &context)?;
    let right = features.words.iter().zip(&gold).map(|((candidates, _), (_, gold))| {
        candidates.iter().map(|&row| u8::from(gold.contains(&(row as usize)))).collect::<Vec<_>>()
    });
    let header = serde_json::json!({
        "names": features.names,
        "measurements": features.measurements,
        "right": right.collect::<Vec<_>>(),
    });
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    writeln!(out, "{header}")?;
    features.words.iter().try_for_each(|(_, values)| out.write_all(bytemuck::cast_slice(values)))?;
    Ok(out.flush()?)
}
