//! Running text: cleaning, training, sentences and parallel corpora.
#![no_main]

use palama::corpus::{self, CleanOptions, TrainOptions};
use palama::formats::read_lines;
use palama::infer::{Dictionary, Graph, Method, Options, Pos};
use palama::{Result, Side, sentences, testset};
use palama_fuzz::{ALIGNMENT, Folder, context, dispatch, halves};

/// The corpus is UTF-8 in NFC, and has the lines and words that the report counts.
fn clean(input: &[u8], folder: &Folder, options: &CleanOptions) -> Result<()> {
    let report = corpus::clean(&[folder.file("raw", input)], folder.path("clean"), options, &context())?;
    let text = std::fs::read_to_string(folder.path("clean")).unwrap();
    let words = || text.lines().flat_map(|line| line.split(' '));
    assert_eq!([text.lines().count() as u64, words().count() as u64], [report.lines, report.words]);
    assert!(words().all(|word| !word.is_empty() && unicode_normalization::is_nfc(word)), "{text:?}");
    Ok(())
}

/// The first half names the scripts.
fn clean_scripts(input: &[u8], folder: &Folder) -> Result<()> {
    let (names, text) = halves(input);
    let scripts = Some(String::from_utf8_lossy(names).parse()?);
    let options = CleanOptions {
        scripts,
        language: None,
        keep_numerals: true,
        keep_case: true,
        keep_duplicates: true,
        ..Default::default()
    };
    clean(text, folder, &options)
}

/// The first half gives the lengths of the n-grams.
fn train(input: &[u8], folder: &Folder) -> Result<()> {
    let (lengths, text) = halves(input);
    let ngrams = String::from_utf8_lossy(lengths).parse()?;
    let options =
        TrainOptions { dimension: 2, epochs: 1, min_count: 1, sample: 0.0, ngrams, ..Default::default() };
    corpus::train(&[folder.file("corpus", text)], &options, &context())?.embed("cats").map(drop)
}

fn sentences(input: &[u8], folder: &Folder) -> Result<()> {
    let (source, target) = halves(input);
    let read = |text| read_lines(folder.file("lines", text), &context());
    let (source, target) = (read(source)?, read(target)?);
    sentences::mine(&ALIGNMENT, Side::Source, [&source, &target], 0.0, &context())?;
    sentences::align_words(&ALIGNMENT, Side::Source, [&source, &target], &context()).map(drop)
}

fn parallel(input: &[u8], folder: &Folder) -> Result<()> {
    let (source, target) = halves(input);
    let paths = [folder.file("source", source), folder.file("target", target)];
    let _ = testset::from_parallel_text([&paths[0], &paths[1]], 3, &context());
    let known = ["en", "fr"]
        .map(|tag| ([tag.into(), "es".into()], Dictionary::from_iter([("cat", "gato", Pos::Noun)])));
    let options = Options { method: Method::Oneta, parallel: Some(paths), ..Options::default() };
    Graph::new(known.into(), &context())?.infer("en", "fr", &options, &context()).map(drop)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| dispatch(
    input,
    &[
        |input, folder| clean(input, folder, &CleanOptions::default()),
        clean_scripts,
        train,
        sentences,
        parallel
    ]
));
