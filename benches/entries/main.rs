//! Runs the last step of `learn` alone, for `benches/entries.py`.
//!
//! Usage: entries MODEL SOURCE TARGET PAIRS OUT.plm, or entries MODEL SOURCE TARGET PAIRS TERMS.tsv to print the
//! candidates of those terms as JSON. The texts have a sentence a line, and PAIRS is what `mine` prints for them.

use std::collections::{HashMap, HashSet};
use std::fs::read_to_string;
use std::ops::Range;

use palama::corpus::{Documents, DocumentsBuilder};
use palama::{Alignment, Context, entries};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A text, and the sentence that each of the `mined` lines is.
fn read(
    path: &str,
    language: Option<&str>,
    mined: &[&str],
) -> Outcome<(Documents, Vec<Option<Range<usize>>>)> {
    let mut builder = DocumentsBuilder::new(language);
    let mut numbers: HashMap<&str, Option<usize>> = mined.iter().map(|&line| (line, None)).collect();
    for line in std::io::BufRead::lines(std::io::BufReader::new(std::fs::File::open(path)?)) {
        let line = line?;
        let number = builder.push_sentence(&line)?;
        numbers.get_mut(&*line).map(|first| first.get_or_insert(number));
    }
    let ranges = mined.iter().map(|line| numbers[line].map(|number| number..number + 1)).collect();
    Ok((builder.finish(&Context::new())?, ranges))
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, source, target, mined, last] = &arguments[..] else {
        return Err("usage: entries MODEL SOURCE TARGET PAIRS (OUT.plm | TERMS.tsv)".into());
    };
    let (model, mined, context) = (Alignment::open(model)?, read_to_string(mined)?, Context::new());
    let column = |place: usize| {
        mined.lines().map(|line| line.split('\t').nth(place).unwrap_or("")).collect::<Vec<_>>()
    };
    let source = read(source, model.source().language(), &column(1))?;
    let target = read(target, model.target().language(), &column(2))?;
    let pairs: Vec<_> = source.1.into_iter().zip(target.1).filter_map(|(a, b)| Some([a?, b?])).collect();
    let texts = [&source.0, &target.0];
    if last.ends_with(".plm") {
        return Ok(entries::add(model, texts, &pairs, &entries::Options::default(), &context)?.save(last)?);
    }
    let listed = read_to_string(last)?;
    let terms: HashSet<&str> = listed.lines().flat_map(|line| line.split('\t')).collect();
    let found = entries::candidates(&model, texts, &pairs, |term| terms.contains(term), &context)?;
    println!("{}", serde_json::to_string(&found)?);
    Ok(())
}
