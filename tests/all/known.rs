//! The user's word is final, and a vector of zeros means nothing.

use palama::{
    AlignOptions, Alignment, Context, Entry, Error, Lexicon, MatrixView, Origin, Retrieval, Selection, Side,
    align, evaluate,
};

use crate::align::supervised;
use crate::synthetic::{self, dictionary, pair, word};

fn entry(source: impl Into<String>, target: impl Into<String>, score: f32) -> Entry {
    Entry::new(source.into(), target.into(), score)
}

/// A model, fresh and stored, whose dictionary has these entries after a hundred true ones.
fn models(entries: impl IntoIterator<Item = Entry>) -> [Alignment; 2] {
    let ([source, target], mut known) = (pair(400, 16, 0.1), dictionary(0..100));
    known.entries.extend(entries);
    let fresh = align(&source, &target, &supervised(known), &Context::new()).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    fresh.save(file.path()).unwrap();
    [fresh, Alignment::open(file.path()).unwrap()]
}

fn listed(model: &Alignment, from: Side, query: &str, k: usize) -> Vec<(String, f32)> {
    let found = model.translator(from).word(query, k).unwrap();
    found.iter().map(|found| (found.word.to_string(), found.score)).collect()
}

#[test]
fn known_pairs_come_first_in_their_order_and_plain_rules_ignore_them() {
    for model in models([entry(word(0, 200), word(1, 399), 1.0), entry(word(0, 200), word(1, 7), 1.0)]) {
        let translator = model.translator(Side::Source);
        let found = translator.word(word(0, 200), 3).unwrap();
        let marked: Vec<_> = found.iter().map(|found| (found.row, translator.is_known(found))).collect();
        assert_eq!(marked, [(399, true), (7, true), (200, false)]);
        assert!(found[2].score <= 0.999);
        assert_eq!(translator.rows(&[200], 1, &Context::new()).unwrap().of(0)[0].row, 399);
        assert_eq!(listed(&model, Side::Target, &word(1, 399), 1), [(word(0, 200), 1.0)]);
        assert_eq!(translator.with_retrieval(Retrieval::Csls).word(word(0, 200), 1).unwrap()[0].row, 200);
    }
}

#[test]
fn a_rejected_pair_is_never_offered() {
    for model in models([entry(word(0, 200), word(1, 200), 0.0), entry(word(0, 5), word(1, 5), 0.0)]) {
        for (side, row) in [(0, 200), (1, 200), (0, 5)] {
            for (k, count) in [(1, 1), (24, 24), (usize::MAX, 399)] {
                let found = listed(&model, Side::ALL[side], &word(side, row), k);
                assert!(found.len() == count && found.iter().all(|(found, _)| *found != word(1 - side, row)));
            }
        }
        let selection = Selection { k: Some(400), ..Selection::default() };
        let exported = model.lexicon(&selection, &Context::new()).unwrap().entries;
        assert!(!exported.iter().any(|pair| pair.source == word(0, 200) && pair.target == word(1, 200)));
        assert_eq!(model.report().seed_pairs, 99);
    }
}

#[test]
fn a_score_between_is_the_pairs_confidence_and_its_weight_in_learning() {
    let doubts = [entry(word(0, 200), word(1, 200), 0.2), entry(word(0, 200), word(1, 300), 0.8)];
    for model in models(doubts) {
        let found = listed(&model, Side::Source, &word(0, 200), 400);
        assert_eq!(found[0], (word(1, 300), 0.8));
        assert!(found.contains(&(word(1, 200), 0.2)));
    }
    let accuracy = |score: f32| {
        let ([source, target], mut known) = (pair(400, 16, 0.1), dictionary(0..40));
        known.entries.extend((40..200).map(|row| entry(word(0, row), word(1, row + 1), score)));
        let mut options = AlignOptions::default().with_dictionary(known);
        (options.self_learning, options.keep_failed) = (false, true);
        let model = align(&source, &target, &options, &Context::new()).unwrap();
        evaluate(&model.translator(Side::Source), &dictionary(200..400), &Context::new()).unwrap().p_at_1
    };
    assert!(accuracy(0.02) > accuracy(1.0) + 0.2, "{} and {}", accuracy(0.02), accuracy(1.0));
}

#[test]
fn known_words_and_phrases_need_no_vector() {
    for model in models([entry("Prime minister", "අගමැති", 1.0), entry(word(0, 200), "pomme de terre", 1.0)])
    {
        assert_eq!(listed(&model, Side::Source, "prime minister", 5), [("අගමැති".into(), 1.0)]);
        assert_eq!(listed(&model, Side::Target, "pomme de terre", 1), [(word(0, 200), 1.0)]);
        let found = listed(&model, Side::Source, &word(0, 200), 2);
        assert_eq!([&found[0].0, &found[1].0], ["pomme de terre", &word(1, 200)]);
        let answers = model.translator(Side::Target).words(&["අගමැති", "other"], 1, &Context::new()).unwrap();
        assert_eq!([answers[0].origin, answers[1].origin], [Origin::Dictionary, Origin::Unknown]);
        let exported = model.lexicon(&Selection::default(), &Context::new()).unwrap().entries;
        assert!(exported.contains(&entry("Prime minister", "අගමැති", 1.0)));
        assert!(exported.contains(&entry(word(0, 200), "pomme de terre", 1.0)));
    }
}

#[test]
fn evaluation_ignores_rejected_pairs_and_also_counts_all_words() {
    let [model, _] = models([]);
    let entries = [(300, 300, 1.0), (301, 301, 0.0), (301, 5, 1.0), (302, 9999, 1.0), (303, 303, 0.0)];
    let entries =
        entries.map(|(source, target, score)| entry(word(0, source), word(1, target), score)).into();
    let scores = evaluate(&model.translator(Side::Source), &Lexicon { entries }, &Context::new()).unwrap();
    assert_eq!((scores.words, scores.p_at_1, scores.p_at_1_all), (3, 0.5, 1.0 / 3.0));
}

#[test]
fn a_vector_of_zeros_has_no_translation_and_is_none() {
    let ([source, target], context) = (pair(400, 16, 0.1), Context::new());
    let mut vectors = source.vectors().to_matrix().unwrap();
    vectors.row_mut(200).fill(0.0);
    let model =
        align(&synthetic::space(0, vectors), &target, &supervised(dictionary(0..100)), &context).unwrap();
    for &retrieval in Retrieval::ALL {
        let refusal =
            model.translator(Side::Source).with_retrieval(retrieval).word(word(0, 200), 1).unwrap_err();
        assert!(matches!(&refusal, Error::UnknownWord(message) if message.contains("zeros")), "{refusal}");
    }
    assert_eq!(listed(&model, Side::Target, &word(1, 200), 400).len(), 399);
    let exported = model.lexicon(&Selection::default(), &context).unwrap().entries;
    assert!(exported.len() == 399 && exported.iter().all(|pair| pair.source != word(0, 200)));
    let found = model.translator(Side::Source).vectors(MatrixView::new(&[0.0; 16], 16).unwrap(), 1, &context);
    assert_eq!(found.unwrap().of(0)[0].score, 0.0);
}

#[test]
fn a_batch_answers_as_its_words_do_however_many_pairs_each_has() {
    let doubts = (200..230).flat_map(|row| (0..row % 7).map(move |other| (row, other)));
    let doubts = doubts.map(|(row, other)| entry(word(0, row), word(1, row + other), 0.1 * other as f32));
    let [model, _] = models(doubts);
    let (translator, rows): (_, Vec<usize>) = (model.translator(Side::Source), (190..240).rev().collect());
    let words: Vec<String> = rows.iter().map(|&row| word(0, row)).collect();
    let by_row = translator.rows(&rows, 3, &Context::new()).unwrap();
    for (place, answer) in translator.words(&words, 3, &Context::new()).unwrap().iter().enumerate() {
        let alone: Vec<usize> =
            translator.word(&words[place], 3).unwrap().iter().map(|one| one.row).collect();
        assert!(answer.results.iter().map(|one| one.row).eq(alone.clone()), "{place}");
        assert!(by_row.of(place).iter().map(|one| one.row as usize).eq(alone), "{place}");
    }
}

#[test]
fn a_report_shows_known_phrases_and_words_with_no_translation() {
    let ([source, target], context) = (pair(300, 16, 0.1), Context::new());
    let (mut vectors, mut known) = (source.vectors().to_matrix().unwrap(), dictionary(0..100));
    vectors.row_mut(200).fill(0.0);
    known.entries.push(entry(word(0, 201), "pomme de terre", 1.0));
    let model = align(&synthetic::space(0, vectors), &target, &supervised(known), &context).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    palama::write_report(&model, file.path(), &Default::default(), &context).unwrap();
    let data = crate::report::data(&std::fs::read_to_string(file.path()).unwrap());
    let data = &data["lexicon"];
    assert!(data["translations"][0][200].as_array().unwrap().is_empty());
    let first = &data["translations"][0][201];
    assert!(data["words"][1][first[0].as_u64().unwrap() as usize] == "pomme de terre" && first[1] == 10_000);
}
