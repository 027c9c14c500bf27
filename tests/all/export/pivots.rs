//! Translating through a language that two models share.

use palama::Pivot;

use super::*;

/// The word of a row in one of four languages.
fn spelt(language: usize, row: usize) -> String {
    word(language % 2, row) + ["", "", "w", "w"][language]
}

fn model(languages: [usize; 2], tags: Option<[&str; 2]>, further: &[[usize; 2]]) -> Alignment {
    let original = synthetic::vectors(300, 24, 1);
    let [source, target] = [0, 1].map(|side| {
        let words = Vocabulary::new((0..300).map(|row| spelt(languages[side], row))).unwrap();
        let space =
            Space::new(words, synthetic::rotated(&original, 24, 0.3, languages[side] as u64)).unwrap();
        tags.into_iter().fold(space, |space, tags| space.with_language(tags[side]))
    });
    let rows = (0..150).map(|row| [row; 2]).chain(further.iter().copied());
    let pairs = rows.map(|rows| (spelt(languages[0], rows[0]), spelt(languages[1], rows[1])));
    let mut options = AlignOptions::default().with_dictionary(pairs.collect());
    options.self_learning = false;
    palama::align(&source, &target, &options, &Context::new()).unwrap()
}

#[test]
fn the_shared_language_is_found_on_any_side() {
    let (firsts, seconds) = ([[0, 1], [1, 0]], [[1, 2], [2, 1]]);
    let [firsts, seconds] = [firsts, seconds].map(|both| both.map(|languages| model(languages, None, &[])));
    for (first, second) in firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second))) {
        let pivot = Pivot::new(first, second).unwrap();
        for (pivot, [from, to]) in [(pivot, [0, 2]), (pivot.reversed(), [2, 0])] {
            let words: Vec<String> = (0..300).map(|row| spelt(from, row)).collect();
            let answers = pivot.words(&words, 1, &Context::new()).unwrap();
            let right = (0..300).filter(|&row| answers[row].results[0].word == spelt(to, row)).count();
            assert!(right > 280 && answers.iter().all(|answer| answer.results[0].score < 1.0), "{right}");
            assert_eq!(pivot.word(&words[200], 1).unwrap()[0].word, answers[200].results[0].word);
        }
        assert!(pivot.word("unheard", 1).is_err());
    }
}

#[test]
fn models_must_share_exactly_one_language() {
    let first = model([0, 1], Some(["fr", "en"]), &[]);
    for (second, cause) in [
        (model([2, 3], None, &[]), "share no language"),
        (model([1, 2], Some(["de", "pt"]), &[]), "share no language"),
        (model([3, 2], Some(["en", "pt"]), &[]), "share no language"),
        (model([1, 0], None, &[]), "same two languages"),
    ] {
        let refusal = Pivot::new(&first, &second).map(drop).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_ambiguous_shared_word_lowers_the_confidence_and_the_pair_exports_as_one() {
    let first = model([0, 1], Some(["fr", "en"]), &[[1, 0], [2, 0], [3, 0]]);
    let second = model([1, 2], Some(["en-GB", "pt"]), &[[0, 11], [0, 12], [0, 13]]);
    let pivot = Pivot::new(&first, &second).unwrap();
    let confidence = |row| pivot.word(spelt(0, row), 1).unwrap()[0].score;
    assert!(confidence(0) < 0.6 && confidence(20) > 0.9, "{} {}", confidence(0), confidence(20));

    let folder = tempfile::tempdir().unwrap();
    let options = ExportOptions {
        through: Some(second.clone()),
        function_words: Some(true),
        ..ExportOptions::default()
    };
    for name in ["a.tsv", "a.tbx"] {
        let path = folder.path().join(name);
        assert_eq!(palama::export(&first, &path, &options, &Context::new()).unwrap(), 300);
        for entry in Lexicon::open_for(path, [Some("fr"), Some("pt")], &Context::new()).unwrap().entries {
            let best = pivot.word(&entry.source, 1).unwrap()[0];
            assert!(best.word == entry.target && (best.score - entry.score).abs() < 1e-3);
        }
    }
}
