//! Models that are learned from two sets of documents.

use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::process::Command;

use palama::{Alignment, Context, Error, Event, LearnOptions, Rating, Side, Texts, learn};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::synthetic::{dictionary, pair, word};

const WORDS: usize = 300;
/// The words from here on occur in no translated sentence.
const UNTRANSLATED: usize = 240;
const SENTENCES: usize = 4000;

/// A sentence of some words from each of four topics, which ends in a number.
fn sentence(language: usize, seed: u64, words: usize) -> String {
    let (random, mut text) = (&mut Random::seed_from_u64(seed), String::new());
    for _ in 0..4 {
        let topic = random.random_range(0..250);
        for member in (0..8).filter(|_| random.random_bool(0.5)) {
            let row = Random::seed_from_u64(topic * 8 + member).random_range(0..WORDS);
            text.extend((row < words).then(|| word(language, row) + " "));
        }
    }
    format!("{text}{}.\n", random.random_range(0..100_000))
}

/// One language's text, of which the first `translated` sentences are the other's too.
fn text(language: usize, translated: usize) -> String {
    let own = |index: usize| sentence(language, (index + (language + 1) * SENTENCES) as u64, WORDS);
    let shared = (0..translated).map(|index| sentence(language, index as u64, UNTRANSLATED));
    shared.chain((translated..SENTENCES).map(own)).collect()
}

fn texts(translated: usize) -> Texts {
    let mut texts = Texts::default();
    texts.add_document(Side::Source, text(0, translated)).add_document(Side::Target, text(1, translated));
    texts
}

fn accuracy(model: &Alignment, rows: Range<usize>) -> f32 {
    let is_right =
        |&row: &usize| model.translate(word(0, row), 1).is_ok_and(|found| found[0].word == word(1, row));
    rows.clone().filter(is_right).count() as f32 / rows.len() as f32
}

/// Learns, and returns the stages that were reported. The run is stopped when it comes to `last`.
fn watched(texts: &Texts, options: &LearnOptions, last: &str) -> (palama::Result<Alignment>, Vec<String>) {
    let stages = RefCell::new(Vec::new());
    let context = Context::new().with_observer(|event| {
        let Event::Progress(progress) = event else { return ControlFlow::Continue(()) };
        stages.borrow_mut().push(progress.stage.to_owned());
        if progress.stage == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    (learn(texts, options, &context), stages.take())
}

fn has(stages: &[String], name: &str) -> bool {
    stages.iter().any(|stage| stage == name)
}

fn files(folder: &Path) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

#[test]
fn partly_translated_texts_teach_the_other_words_too_and_a_stopped_run_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("model.plm");
    let (texts, options) = (texts(400), LearnOptions { output: Some(output.clone()), ..Default::default() });
    let (stopped, stages) = watched(&texts, &options, "training both languages");
    assert!(
        matches!(stopped, Err(Error::Cancelled)) && has(&stages, "training the source") && !output.exists()
    );

    let (stopped, stages) = watched(&texts, &options, "placing words");
    assert!(stopped.is_err() && !has(&stages, "training the source"));
    // Once a round is finished, the vectors before it are not needed.
    let kept = std::fs::read_dir(folder.path().join(".model.plm.stages")).unwrap();
    let mut paths = kept.map(|entry| entry.unwrap().path());
    std::fs::remove_file(paths.find(|path| path.to_str().unwrap().ends_with("source-0.plm")).unwrap())
        .unwrap();

    let (finished, stages) = watched(&texts, &options, "");
    assert!(!has(&stages, "training the source") && has(&stages, "training both languages"));
    assert_eq!((finished.unwrap().verdict().rating, files(folder.path())), (Rating::Doubtful, 1));
    let model = Alignment::open(&output).unwrap();
    let found = model.report().text.as_ref().unwrap().found_pairs;
    assert!((350..460).contains(&found), "{found}");
    assert!(accuracy(&model, 0..UNTRANSLATED) > 0.9, "{}", accuracy(&model, 0..UNTRANSLATED));
    assert!(accuracy(&model, UNTRANSLATED..WORDS) > 0.7, "{}", accuracy(&model, UNTRANSLATED..WORDS));
}

#[test]
fn in_unrelated_texts_a_translation_keeps_the_same_company() {
    let (spaces, dictionary) = (pair(WORDS, 32, 0.3), Some(dictionary(0..150)));
    let options = LearnOptions { dictionary, vectors: spaces.each_ref().map(Some), ..Default::default() };
    let (model, context) = (learn(&texts(0), &options, &Context::new()).unwrap(), Context::new());
    assert!(model.report().text.as_ref().unwrap().found_pairs < 30);
    assert!(accuracy(&model, 150..WORDS) > 0.85, "{}", accuracy(&model, 150..WORDS));

    let row = |side: usize, row: usize| model.space(Side::ALL[side]).words().find(word(side, row));
    let pairs: Vec<_> = (150..WORDS).filter_map(|own| row(0, own).zip(row(1, own))).collect();
    let rows: Vec<usize> = pairs.iter().map(|pair| pair.0).collect();
    let features = model.translator(Side::Source).features(&rows, &context).unwrap();
    for view in ["sides", "near", "wide"] {
        let column = features.names.iter().position(|name| *name == format!("contexts.{view}")).unwrap();
        let mut first = 0;
        for ((candidates, values), pair) in features.words.iter().zip(&pairs) {
            let cosine = |place: usize| values[place * features.names.len() + column];
            let best = (0..candidates.len()).max_by(|&a, &b| cosine(a).total_cmp(&cosine(b))).unwrap();
            first += usize::from(candidates[best] as usize == pair.1);
        }
        assert!(first * 2 > pairs.len(), "{view}: {first}");
    }
}

#[test]
fn wholly_translated_texts_need_no_vectors() {
    let (model, stages) = watched(&texts(SENTENCES), &LearnOptions::default(), "");
    assert!(!has(&stages, "training the source"));
    assert!(accuracy(&model.unwrap(), 0..UNTRANSLATED) > 0.9);
}

#[test]
fn a_little_unrelated_text_fails_and_says_why() {
    let mut texts = Texts::default();
    for (language, &side) in Side::ALL.iter().enumerate() {
        texts.add_document(side, text(language, 0).lines().take(100).collect::<Vec<_>>().join("\n"));
    }
    let error = learn(&texts, &LearnOptions::default(), &Context::new()).unwrap_err();
    assert!(error.verdict().is_some() && error.to_string().contains("too few for vectors"), "{error}");
}

#[test]
fn the_command_takes_folders_vectors_and_parallel_text_and_spares_its_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("pages")).unwrap();
    write("source.txt", text(0, 0));
    write("pages/one.html", format!("<html><body><p>{}</p></body></html>", text(1, 0)));
    write("pages/scan.pdf", "%PDF-1.4".into());
    for (language, name) in ["a", "b"].into_iter().enumerate() {
        write(name, (0..400).map(|index| sentence(language, index, UNTRANSLATED)).collect());
    }
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
        // Training repeats exactly only on one thread.
        command.args(["--threads", "1"]);
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run("train source.txt -o source.vec --sample 0 --epochs 2 --model word2vec").0, Some(0));
    let (status, said) = run("learn source.vec pages --source source.txt --parallel a b -o model.plm");
    assert!(status == Some(0) && said.contains("scan.pdf") && said.contains("400 given"), "{said}");
    let model = Alignment::open(folder.path().join("model.plm")).unwrap();
    // There are only 60 such words, and the vectors differ a little between processors.
    let right = accuracy(&model, UNTRANSLATED..WORDS);
    assert!(right > 0.6, "{right}");

    let (status, said) = run("learn source.txt pages --parallel b a -o model.plm");
    assert!(status == Some(1) && said.contains("other way round"), "{said}");
    let (status, said) = run("learn --parallel a source.txt pages -o model.plm");
    assert!(status == Some(2) && said.contains("before --parallel"), "{said}");
    let (status, said) = run("learn source.txt pages -o pages/one.html");
    assert!(status != Some(0) && said.contains("one of the inputs"), "{said}");
}
