//! Prints what the ranker sees of a dictionary's words, for `benches/ranker.py`.
//!
//! Usage: features MODEL DICTIONARY. It prints a line of JSON, and then the features as little-endian `f32`.

use std::io::Write;

use palama::{Alignment, Context, Lexicon, Side};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, dictionary] = &arguments[..] else { return Err("usage: features MODEL DICTIONARY".into()) };
    let (model, context) = (Alignment::open(model)?, Context::new());
    let translator = model.translator(Side::Source);
    let gold = palama::evaluate(&translator, &Lexicon::open(dictionary)?, &context)?.results;
    let features = translator.features(&gold.iter().map(|word| word.source).collect::<Vec<_>>(), &context)?;
    let right = features.words.iter().zip(&gold).map(|((candidates, _), word)| {
        candidates.iter().map(|&row| u8::from(word.gold.contains(&(row as usize)))).collect::<Vec<_>>()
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
