//! The Apertium graph of the TIAD shared task, which is too large to bundle.

use std::path::PathBuf;

use super::*;

#[test]
#[ignore = "needs the Apertium dictionaries, in the folder that PALAMA_APERTIUM names"]
fn hidden_english_spanish_is_recovered() {
    let folder = PathBuf::from(std::env::var_os("PALAMA_APERTIUM").expect("PALAMA_APERTIUM is not set"));
    let context = Context::new();
    let graph = Graph::open(&folder, &["en-es".into()], &context).unwrap();
    let gold = Dictionary::open(folder.join("en-es.tsv.gz"), &context).unwrap();
    let otic =
        score(&graph, ["en", "es"], &Options { pivot: Some("ca".into()), ..using(Method::Otic) }, &gold);
    assert!(otic.gold_pairs == 23_210 && (otic.f1 - 0.8176).abs() < 1e-4, "{otic:?}");
    assert!(score(&graph, ["en", "es"], &Options::default(), &gold).f1 > 0.9);
}
