//! A pretrained encoder as evidence. Made-up functions and vectors stand in for one.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use palama::{
    AlignOptions, Alignment, Context, Encoder, Event, Evidence, LearnOptions, Method, Rating, Side, Space,
    Texts, align, evaluate, learn,
};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::synthetic::{self, dictionary, pair, space, word};

const WORDS: usize = 600;

/// A model that is right for about half of the words.
static WEAK: LazyLock<Alignment> = LazyLock::new(|| {
    let [source, target] = pair(WORDS, 24, 1.25);
    let options = AlignOptions::default().with_method(Method::Procrustes).with_dictionary(dictionary(0..100));
    align(&source, &target, &options, &Context::new()).unwrap()
});

/// An encoder's vectors for both languages. The target's are unrelated to the source's from row `known` on.
fn encoded(known: usize) -> [Space<'static>; 2] {
    let (source, mut target) = (synthetic::vectors(WORDS, 48, 11), synthetic::vectors(WORDS, 48, 12));
    for row in 0..known {
        target
            .row_mut(row)
            .iter_mut()
            .zip(source.row(row))
            .for_each(|(noise, value)| *noise = value + 0.4 * *noise);
    }
    [space(0, source), space(1, target)]
}

/// The same as a function, with the number of texts that it has been given.
fn knowing(known: usize) -> (Encoder, Arc<AtomicUsize>) {
    let (spaces, count) = (encoded(known), Arc::<AtomicUsize>::default());
    let entries =
        (0..2 * WORDS).map(|at| (word(at % 2, at / 2), spaces[at % 2].vectors().row(at / 2).to_vec()));
    let (vectors, counter): (HashMap<_, _>, _) = (entries.collect(), count.clone());
    let encoder = Encoder::new("made-up", move |texts| {
        counter.fetch_add(texts.len(), Ordering::Relaxed);
        Ok(texts.iter().flat_map(|&text| vectors.get(text).cloned().unwrap_or(vec![1.0; 48])).collect())
    });
    (encoder.unwrap(), count)
}

fn accuracy(model: &Alignment, rows: std::ops::Range<usize>) -> f64 {
    evaluate(&model.translator(Side::Source), &dictionary(rows), &Context::new()).unwrap().p_at_1
}

fn answers(model: &Alignment, from: Side) -> palama::Ranking {
    model.translator(from).rows(&Vec::from_iter(0..WORDS), 5, &Context::new()).unwrap()
}

fn finding(model: &Alignment) -> &Evidence {
    let mut found = model.verdict().evidence.iter().filter(|evidence| evidence.name == "encoder");
    let first = found.next().unwrap();
    assert!(found.next().is_none());
    first
}

#[test]
fn an_encoder_that_knows_the_languages_helps_and_is_not_needed_afterwards() {
    let ((encoder, count), context) = (knowing(WORDS), Context::new());
    let model = WEAK.with_encoder(&encoder, &context).unwrap();
    let [before, after] = [&*WEAK, &model].map(|model| accuracy(model, 100..WORDS));
    assert!(before < 0.7 && after > 0.93, "{before} {after}");
    assert_eq!(finding(&model).rating, Rating::Good);
    let expected = |model: &Alignment| model.verdict().expectation.as_ref().unwrap().overall;
    assert!(expected(&model) > expected(&WEAK) + 0.1);

    let again = model.with_encoder(&encoder, &context.with_threads(1)).unwrap();
    assert_eq!(count.load(Ordering::Relaxed), 2 * WORDS + 1, "each word is encoded once");
    assert_eq!(finding(&again), finding(&model));
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("model.plm")).unwrap();
    let stored = Alignment::open(folder.path().join("model.plm")).unwrap();
    for &from in Side::ALL {
        assert!(
            answers(&stored, from) == answers(&model, from) && answers(&again, from) == answers(&model, from)
        );
    }
    // The stored answers of the frequent words must not outlive the encoder that gave them.
    assert!(
        answers(&stored.with_encoder(&knowing(0).0, &Context::new()).unwrap(), Side::Source)
            == answers(&WEAK, Side::Source)
    );
}

#[test]
fn it_proposes_words_that_the_vectors_miss() {
    let [source, target] = encoded(WORDS);
    let model =
        WEAK.with_encoder(&Encoder::from_vectors(&source, &target).unwrap(), &Context::new()).unwrap();
    let rows = Vec::from_iter(100..WORDS);
    let missed = |model: &Alignment| {
        let seen = model.translator(Side::Source).features(&rows, &Context::new()).unwrap().words;
        rows.iter().zip(seen).filter(|(row, (candidates, _))| !candidates.contains(&(**row as u32))).count()
    };
    assert!(missed(&WEAK) > 10 && missed(&model) == 0, "{} {}", missed(&WEAK), missed(&model));
}

#[test]
fn one_that_does_not_know_them_changes_nothing_and_costs_little() {
    let (encoder, count) = knowing(0);
    let model = WEAK.with_encoder(&encoder, &Context::new()).unwrap();
    assert!(finding(&model).description.contains("no help"), "{model:?}");
    assert_eq!(model.verdict().rating, WEAK.verdict().rating);
    assert!(answers(&model, Side::Source) == answers(&WEAK, Side::Source));
    assert!(count.load(Ordering::Relaxed) < 2 * WORDS);
}

#[test]
fn it_is_trusted_word_by_word() {
    let model = WEAK.with_encoder(&knowing(350).0, &Context::new()).unwrap();
    assert!(accuracy(&model, 100..350) > 0.9);
    let [before, after] = [&*WEAK, &model].map(|model| accuracy(model, 350..WORDS));
    assert!(after > before - 0.05, "{before} {after}");
}

#[test]
fn it_gives_a_start_where_the_others_fail() {
    let [source, target] = pair(WORDS, 24, 0.9);
    let mut options = AlignOptions::default();
    assert!(align(&source, &target, &options, &Context::new()).is_err());
    options.encoder = Some(knowing(WORDS).0);
    let model = align(&source, &target, &options, &Context::new()).unwrap();
    assert_eq!(model.report().start, "the encoder");
    assert!(accuracy(&model, 0..WORDS) > 0.9);
}

#[test]
fn it_stands_alone_where_the_vectors_know_nothing_but_only_if_it_is_credible() {
    let [source, target] = [0, 1].map(|side| space(side, synthetic::vectors(WORDS, 24, side as u64)));
    let mut options =
        AlignOptions::default().with_method(Method::Procrustes).with_dictionary(dictionary(0..30));
    options.encoder = Some(knowing(WORDS).0);
    let model = align(&source, &target, &options, &Context::new()).unwrap();
    assert_eq!(model.verdict().rating, Rating::Doubtful);
    assert!(accuracy(&model, 30..WORDS) > 0.9 && model.translate(word(0, 50), 1).unwrap()[0].score > 0.2);
    options.encoder = Some(knowing(0).0);
    assert!(align(&source, &target, &options, &Context::new()).unwrap_err().to_string().contains("no help"));
}

#[test]
fn translated_text_vouches_for_a_model_whose_vectors_fail_and_the_words_are_compared_once() {
    let spaces = [0, 1].map(|side| space(side, synthetic::vectors(WORDS, 24, side as u64)));
    let mut texts = Texts::default();
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..800 {
        let rows = [(); 6].map(|()| random.random_range(0..WORDS));
        let [source, target] = [0, 1].map(|side| rows.map(|row| word(side, row)).join(" "));
        texts.add_pair(source, target);
    }
    texts.add_document(Side::Source, word(0, 0)).add_document(Side::Target, word(1, 1));
    let encoder = knowing(WORDS).0;
    let options = LearnOptions {
        encoder: Some(encoder.clone()),
        vectors: spaces.each_ref().map(Some),
        ..Default::default()
    };
    let model = learn(&texts, &options, &Context::new()).unwrap();
    assert_eq!(model.verdict().rating, Rating::Good, "{model:?}");
    assert!(!finding(&model).description.contains("alone") && accuracy(&model, 0..WORDS) > 0.9);

    let has_searched = Cell::new(false);
    let context = Context::new().with_observer(|event| {
        if matches!(event, Event::Progress(progress) if progress.stage == "comparing the encoder's vectors") {
            has_searched.set(true);
        }
        ControlFlow::Continue(())
    });
    let again = model.with_encoder(&encoder, &context).unwrap();
    assert!(!has_searched.get());
    model.with_encoder(&knowing(WORDS).0, &context).unwrap();
    assert!(has_searched.get());
    assert!(answers(&again, Side::Source) == answers(&model, Side::Source));
}

#[test]
fn it_settles_what_a_graph_of_dictionaries_leaves_open() {
    use palama::infer::{Dictionary, Graph, Options, Pos};
    // From row 300 on, the pivot's words are not the same in both dictionaries, so no path joins a pair.
    let known = [0, 1].map(|side| {
        let pivot =
            |row: usize| format!("{}{}", word(0, WORDS + row), if row < 300 { "" } else { ["x", "y"][side] });
        let rows: Vec<[String; 2]> = (0..WORDS).map(|row| [word(side, row), pivot(row)]).collect();
        let dictionary =
            Dictionary::from_iter(rows.iter().map(|[word, pivot]| (&word[..], &pivot[..], Pos::Noun)));
        ([["en", "fr"][side].into(), "es".into()], dictionary)
    });
    let graph = Graph::new(known.into(), &Context::new()).unwrap();
    let gold: HashMap<String, String> = (0..WORDS).map(|row| (word(0, row), word(1, row))).collect();
    let right_and_wrong = |encoder: Option<Encoder>| {
        let options = Options { encoder, ..Options::default() };
        let inferred = graph.infer("en", "fr", &options, &Context::new()).unwrap();
        let mut firsts = HashMap::<&str, (f32, &str)>::new();
        for row in inferred.iter() {
            let first = firsts.entry(row.source).or_default();
            *first = if row.confidence > first.0 { (row.confidence, row.target) } else { *first };
        }
        let right = firsts.iter().filter(|(source, first)| gold[**source] == first.1).count();
        [right, firsts.len() - right]
    };
    let [alone, helped, unhelped] = [None, Some(knowing(WORDS).0), Some(knowing(0).0)].map(right_and_wrong);
    assert!(alone[0] <= 300 && helped[0] > 550 && helped[1] < 50, "{alone:?} {helped:?}");
    assert_eq!(unhelped, alone);
}

#[test]
fn a_faulty_encoder_is_an_error() {
    let refusal = |encoder: palama::Result<Encoder>| {
        encoder.and_then(|encoder| WEAK.with_encoder(&encoder, &Context::new())).unwrap_err().to_string()
    };
    assert!(refusal(Encoder::new("short", |_| Ok(vec![1.0; 4]))).contains("4 finite numbers for each text"));
    assert!(refusal(Encoder::new("wild", |texts| Ok(vec![f32::NAN; texts.len()]))).contains("finite"));
    assert_eq!(refusal(Encoder::new("broken", |_| Err("out of order".into()))), "out of order");
    assert!(refusal(Encoder::from_vectors(WEAK.source(), &encoded(0)[1])).contains("24 and 48 dimensions"));
    let mut options = AlignOptions::default();
    (options.encoder, options.structure_only) = (Some(knowing(0).0), true);
    assert!(options.check().is_err());
}

#[cfg(feature = "encoder")]
#[path = "../../encoder/tests/all/tiny.rs"]
mod tiny;

#[cfg(feature = "encoder")]
#[test]
fn the_command_runs_a_model_from_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let words: Vec<(String, usize)> = (0..2 * WORDS).map(|at| (word(at % 2, at / 2), at / 2)).collect();
    tiny::Tiny::new(&words).write(&folder.path().join("tiny"), "bert", "mean_tokens");
    for (space, name) in pair(WORDS, 24, 0.9).iter().zip(["a.plm", "b.plm"]) {
        space.save(folder.path().join(name)).unwrap();
    }
    let run = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_palama"));
        command.current_dir(&folder).env("HF_HUB_OFFLINE", "1");
        let output =
            command.args("align a.plm b.plm -o model.plm --encoder ./tiny".split(' ')).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    let (status, said) = run();
    assert!(status == Some(0) && said.contains("the encoder tiny is used"), "{said}");
    std::fs::write(folder.path().join("tiny/model.safetensors"), "cut").unwrap();
    let (status, said) = run();
    assert!(status == Some(1) && said.contains("model.safetensors is damaged"), "{said}");
    assert!(accuracy(&Alignment::open(folder.path().join("model.plm")).unwrap(), 0..WORDS) > 0.9);
}
