//! Inference across dictionaries: the helpers that the tests of each kind share.

mod apertium;
mod commands;
mod methods;
mod reading;

use palama::Context;
use palama::infer::{Dictionary, Gold, Graph, Method, Options, Pos, Score};
use tempfile::TempDir;

/// A folder with these files.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// English and French, joined through Spanish, in which a bank is also a bench.
const BANKS: [(&str, &str); 2] = [
    ("en-es.tsv", "bank\tbanco\tnoun\nbank\torilla\tnoun\nbench\tbanco\tnoun\nbank\tdepositar\tverb\n"),
    ("fr-es.tsv", "banque\tbanco\tnoun\nrive\torilla\tnoun\nrive\tribera\tnoun\ndéposer\tdepositar\tverb\n"),
];

fn open(folder: &TempDir) -> Graph {
    Graph::open(folder, &[], &Context::new()).unwrap()
}

fn using(method: Method) -> Options {
    Options { method, ..Options::default() }
}

fn text(dictionary: &Dictionary) -> String {
    let mut out = Vec::new();
    dictionary.write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn score(graph: &Graph, [from, to]: [&str; 2], options: &Options, gold: &Dictionary) -> Score {
    let inferred = graph.infer(from, to, options, &Context::new()).unwrap();
    Gold::new(gold, graph, from, to).unwrap().score(&inferred, 0.5)
}
