//! The Apertium graph, where a copy is at hand.

use std::path::Path;

use super::*;

#[test]
fn hidden_english_spanish_is_recovered() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/tiad/graph");
    if !folder.is_dir() {
        return eprintln!("skipped: {} is absent", folder.display());
    }
    let context = Context::new();
    let graph = Graph::open(&folder, &["en-es".into()], &context).unwrap();
    let gold = Dictionary::open(folder.join("en-es.tsv.gz"), &context).unwrap();
    let otic =
        score(&graph, ["en", "es"], &Options { pivot: Some("ca".into()), ..using(Method::Otic) }, &gold);
    assert!(otic.gold_pairs == 23_210 && (otic.f1 - 0.8176).abs() < 1e-4, "{otic:?}");
    assert!(score(&graph, ["en", "es"], &Options::default(), &gold).f1 > 0.9);
}
