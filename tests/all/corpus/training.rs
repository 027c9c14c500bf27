//! `train`, and what becomes of its subwords.

use palama::corpus::{Model, TrainOptions, train};
use palama::{AlignOptions, Alignment, Lexicon, Origin, Side, Space, Values, WriteOptions, align};
use rand::{RngExt, SeedableRng};

use super::*;

const TOPICS: [&str; 4] = ["river", "market", "ගමන", "école"];

/// Lines that each keep to one topic. A topic's words are `name(topic, 0..10)`.
fn corpus(name: impl Fn(usize, usize) -> String) -> String {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let line = |line: usize| {
        (0..8).map(|_| name(line % TOPICS.len(), random.random_range(0..10))).collect::<Vec<_>>().join(" ")
            + "\n"
    };
    (0..3000).map(line).collect()
}

fn options() -> TrainOptions {
    TrainOptions { dimension: 20, epochs: 3, sample: 0.0, ..TrainOptions::default() }
}

fn trained(text: &str, options: &TrainOptions, threads: usize) -> palama::Result<Space<'static>> {
    train(&files(&[text.as_bytes()]).1, options, &Context::new().with_threads(threads))
}

fn inflected() -> Space<'static> {
    trained(&corpus(|topic, form| format!("{}{form}", TOPICS[topic])), &options(), 1).unwrap()
}

#[test]
fn every_model_finds_the_topics_without_help_from_spelling() {
    let text = corpus(|topic, form| (form * TOPICS.len() + topic).to_string());
    let topic = |word: &palama::BStr| word.to_string().parse::<usize>().unwrap() % TOPICS.len();
    for &model in Model::ALL {
        for (cbow, negatives, window) in
            [(false, 5, 10), (true, 5, 10), (false, 2, 1), (false, 8, 3), (true, 8, 3)]
        {
            let space =
                trained(&text, &TrainOptions { model, cbow, negatives, window, ..options() }, 1).unwrap();
            for word in space.words().iter() {
                let near = space.neighbors(word, 9).unwrap();
                assert!(
                    near.iter().all(|near| topic(near.word) == topic(word)),
                    "{model} {cbow} {negatives}"
                );
            }
        }
    }
}

#[test]
fn words_are_counted_and_ordered_across_inputs() {
    let (folder, inputs) = files(&[b"\xef\xbb\xbfb a\tc\r\n\r\nrare a b", b"a  c\ra b"]);
    let space = train(&inputs, &TrainOptions { min_count: 2, ..options() }, &Context::new()).unwrap();
    space.save(folder.path().join("a.plm")).unwrap();
    let space = Space::open(folder.path().join("a.plm")).unwrap();
    assert!(space.words().iter().eq(["a", "b", "c"]));
    assert_eq!(space.counts(), Some(&[4, 3, 2][..]));
    assert_eq!(space.truncated(2).unwrap().counts(), Some(&[4, 3][..]));
}

#[test]
fn threads_keep_so_close_together_that_a_tiny_job_has_no_race() {
    let text = corpus(|topic, form| format!("{}{form}", TOPICS[topic]));
    assert!(trained(&text, &options(), 4).unwrap().vectors() == inflected().vectors());
}

#[test]
fn one_thread_repeats_exactly() {
    assert!(inflected().vectors() == inflected().vectors());
}

#[test]
fn unseen_words_are_composed_in_every_kind_of_store() {
    let (folder, space) = (tempfile::tempdir().unwrap(), inflected());
    let (path, mut sizes) = (folder.path().join("a.plm"), Vec::new());
    for (values, tolerance) in [(Values::F32, 0.0), (Values::F16, 5e-4), (Values::I8, 4e-3)] {
        space.save_with(&path, &WriteOptions { values, ..WriteOptions::default() }, &Context::new()).unwrap();
        sizes.push(path.metadata().unwrap().len());
        let stored = Space::open(&path).unwrap();
        for (found, exact) in stored.vectors().iter().zip(space.vectors().iter()) {
            let peak = exact.iter().fold(0.0, |peak: f32, value| peak.max(value.abs()));
            assert!(found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() <= tolerance * peak));
        }
        let answers = stored.neighbors_of_words(
            &["rivers", "market1", "ගමනට", "xyz", "E\u{301}COLES"],
            5,
            &Context::new(),
        );
        let origins =
            [Origin::Subwords, Origin::Vocabulary, Origin::Subwords, Origin::Unknown, Origin::Subwords];
        for ((answer, origin), stem) in
            answers.unwrap().iter().zip(origins).zip(["river", "market", "ගමන", "", "école"])
        {
            let kin = answer.results.iter().filter(|near| near.word.starts_with(stem.as_bytes()));
            assert_eq!((answer.origin, kin.count()), (origin, if stem.is_empty() { 0 } else { 5 }));
        }
    }
    assert!(sizes.is_sorted_by(|wider, narrower| wider > narrower), "{sizes:?}");
}

#[test]
fn an_alignment_translates_unseen_words_through_its_transform() {
    const OTHER: [&str; 4] = ["aaaa", "bbbb", "cccc", "dddd"];
    let text = corpus(|topic, form| format!("{}{form}", OTHER[topic]));
    let target = trained(&text, &TrainOptions { seed: 1, ..options() }, 1).unwrap();
    let pair =
        |number| format!("{}{form}\t{}{form}\n", TOPICS[number / 10], OTHER[number / 10], form = number % 10);
    let (folder, dictionary) = files(&[(0..40_usize).map(pair).collect::<String>().as_bytes()]);
    let mut settings = AlignOptions::default();
    (settings.dictionary, settings.keep_failed) = (Some(Lexicon::open(&dictionary[0]).unwrap()), true);
    let path = folder.path().join("a.plm");
    align(&inflected(), &target, &settings, &Context::new()).unwrap().save(&path).unwrap();
    let alignment = Alignment::open(path).unwrap();
    for (topic, other) in TOPICS.into_iter().zip(OTHER) {
        assert!(alignment.translate(format!("{topic}s"), 1).unwrap()[0].word.starts_with(other.as_bytes()));
        let back = alignment.translator(Side::Target).word(format!("{other}s"), 1).unwrap();
        assert!(back[0].word.starts_with(topic.as_bytes()));
    }
    assert!(matches!(alignment.translate("xyz", 1), Err(palama::Error::UnknownWord(_))));
}

#[test]
fn without_subwords_an_unknown_word_gets_near_spellings() {
    let options = TrainOptions { model: Model::Word2Vec, ..options() };
    let space = trained(&"fridge bridge river ගමන\n".repeat(3), &options, 1).unwrap();
    let message = |word| space.neighbors(word, 1).unwrap_err().to_string();
    assert_eq!(message("Brigde"), r#""Brigde" is not in the vocabulary; did you mean "bridge" or "fridge"?"#);
    assert_eq!(message("xyz"), r#""xyz" is not in the vocabulary"#);
    assert_eq!(space.words().near_spellings("ගමනට"), ["ගමන"]);
}

#[test]
fn a_corpus_that_teaches_nothing_is_refused() {
    let cases = [
        ("", "no words"),
        ("a\0b\0", "NUL"),
        ("a b c", "minimum count"),
        ("a\nb\na\nb\na\nb", "share a line"),
        ("a c\nb d\na e\nb f\na\nb", "no line has two words that occur 3 times"),
    ];
    for (text, cause) in cases {
        let message = trained(text, &options(), 1).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let thinned = trained("a b a b a b", &TrainOptions { sample: 1e-9, ..options() }, 1);
    assert!(thinned.unwrap_err().to_string().contains("too small"));
    assert!(trained("a b a b a b", &TrainOptions { window: 0, ..options() }, 1).is_err());
}
