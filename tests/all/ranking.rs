//! The ranker: each kind of evidence, confidence, and what the verdict expects.

use std::path::Path;
use std::sync::LazyLock;

use palama::{
    AlignOptions, Alignment, Context, Evaluation, Lexicon, Matrix, Retrieval, Side, Space, Vocabulary, align,
    evaluate,
};
use rand::{RngExt, SeedableRng};

use crate::align::supervised;
use crate::synthetic::{self, dictionary, pair};

/// The bundled vectors under half of the bundled dictionary, and the other half.
static SAMPLE: LazyLock<(Alignment, Lexicon)> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample");
    let [en, fr] = ["en.vec.gz", "fr.vec.gz"].map(|name| Space::open(folder.join(name)).unwrap());
    let entries = Lexicon::open(folder.join("en-fr.test.tsv")).unwrap().entries;
    let (known, test) = entries.into_iter().partition(|entry| entry.source.len() % 3 == 0);
    let options = AlignOptions::default().with_dictionary(Lexicon { entries: known });
    (align(&en, &fr, &options, &Context::new()).unwrap(), Lexicon { entries: test })
});

fn scores(alignment: &Alignment, gold: &Lexicon, retrieval: Retrieval) -> Evaluation {
    evaluate(&alignment.translator(Side::Source).with_retrieval(retrieval), gold, &Context::new()).unwrap()
}

#[test]
fn each_kind_of_evidence_tells_translations_from_their_rivals() {
    let (alignment, gold) = &*SAMPLE;
    let words = scores(alignment, gold, Retrieval::Rerank).results;
    let rows: Vec<usize> = words.iter().map(|word| word.source).collect();
    let features = alignment.translator(Side::Source).features(&rows, &Context::new()).unwrap();
    let weighed = include_str!("../../src/rank/parameters/vectors.json");
    for (name, sign) in [
        ("similarity.score", 1.0),
        ("frequency.rank", -1.0),
        ("spelling.resemblance", 1.0),
        ("endings.odds", 1.0),
        ("stems.extensions", 1.0),
        ("dictionary.endings", 1.0),
        ("geometry.gap", -1.0),
        ("returns.share", 1.0),
        ("affixes.endings", 1.0),
        ("families.related_translation", 1.0),
        ("transliteration.odds", 1.0),
    ] {
        let column = features.names.iter().position(|own| own == name).expect(name);
        let (mut wins, mut losses) = (0, 0);
        for ((candidates, values), word) in features.words.iter().zip(&words) {
            let value = |place: usize| sign * values[place * features.names.len() + column];
            let (right, wrong): (Vec<usize>, Vec<usize>) =
                (0..candidates.len()).partition(|&place| word.gold.contains(&(candidates[place] as usize)));
            for (&right, &wrong) in
                right.iter().flat_map(|right| wrong.iter().map(move |wrong| (right, wrong)))
            {
                wins += usize::from(value(right) > value(wrong));
                losses += usize::from(value(right) < value(wrong));
            }
        }
        assert!(wins > 100 && 20 * wins > 23 * losses, "{name}: {wins} against {losses}");
        assert!(weighed.contains(&format!("\"{}.", name.split('.').next().unwrap())), "{name} has no weight");
    }
}

#[test]
fn confidence_and_the_verdict_agree_with_accuracy() {
    let (alignment, gold) = &*SAMPLE;
    let scored = scores(alignment, gold, Retrieval::Rerank);
    let confidence =
        scored.results.iter().map(|word| f64::from(word.best.score)).sum::<f64>() / scored.covered as f64;
    assert!(scored.p_at_1 >= scores(alignment, gold, Retrieval::Csls).p_at_1, "{}", scored.p_at_1);
    assert!((confidence - scored.p_at_1).abs() < 0.1, "{confidence} for {}", scored.p_at_1);

    let expected = alignment.verdict().expectation.clone().unwrap();
    assert!(expected.common > expected.rare && expected.overall > 0.6, "{expected:?}");
    assert!(expected.safe_entries > 300 && expected.known_entries > 30, "{expected:?}");
    assert!(alignment.verdict().to_string().contains("safe to use"));

    let selection = palama::Selection { min_confidence: expected.safe_confidence, ..Default::default() };
    let exported = alignment.lexicon(&selection, &Context::new()).unwrap().entries;
    let ratio =
        exported.iter().filter(|entry| entry.score < 1.0).count() as f32 / expected.safe_entries as f32;
    assert!(expected.safe_confidence >= 0.5 && (0.85..1.2).contains(&ratio), "{ratio} for {expected:?}");
}

#[test]
fn a_long_run_of_a_rare_letter_spoils_no_confidence() {
    let [source, target] = [0, 1].map(|side| {
        let name = |row: usize| if row == 500 { "x".repeat(15 + side) } else { synthetic::word(side, row) };
        let words = palama::Vocabulary::new((0..3_000).map(name)).unwrap();
        palama::Space::new(words, pair(3_000, 16, 0.1)[side].vectors().to_matrix().unwrap()).unwrap()
    });
    let alignment = align(&source, &target, &supervised(dictionary(0..300)), &Context::new()).unwrap();
    let features = alignment.translator(Side::Source).features(&[500, 501], &Context::new()).unwrap();
    assert!(features.words.iter().flat_map(|(_, values)| values).all(|value| value.is_finite()));
    let found = &alignment.translate("x".repeat(15), 1).unwrap()[0];
    assert!(found.row == 500 && found.score > 0.01, "{found:?}");
}

#[test]
fn a_worse_alignment_expects_less() {
    let expected = [0.2, 1.5].map(|noise| {
        let [source, target] = pair(1200, 32, noise);
        let mut options = supervised(dictionary(0..300));
        options.keep_failed = true;
        let alignment = align(&source, &target, &options, &Context::new()).unwrap();
        alignment.verdict().expectation.as_ref().map_or(0.0, |expected| expected.overall)
    });
    assert!(expected[0] > 0.8 && expected[1] < expected[0] - 0.2, "{expected:?}");
}

#[test]
fn confidence_follows_the_held_out_part_of_a_dictionary() {
    let [source, target] = pair(2400, 32, 0.5);
    let mean_confidence = |is_muddled: bool| {
        let mut known = dictionary(0..2000);
        // The mapping survives this, but only the held-out words can show that it is now often "wrong".
        for row in (1000..2000).filter(|row| is_muddled && row % 2 == 0) {
            known.entries[row].target = synthetic::word(1, row + 1).into();
        }
        let mut options = AlignOptions::default().with_dictionary(known);
        options.self_learning = false;
        let alignment = align(&source, &target, &options, &Context::new()).unwrap();
        let words = scores(&alignment, &dictionary(2000..2400), Retrieval::Rerank).results;
        words.iter().map(|word| word.best.score).sum::<f32>() / 400.0
    };
    let (clean, muddled) = (mean_confidence(false), mean_confidence(true));
    assert!(muddled < clean - 0.2, "{muddled} against {clean}");
}

/// Made-up words, and their respelling in Cyrillic by rules that romanisation does not undo.
fn respelled(words: usize) -> [Vec<String>; 2] {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(3);
    let consonants =
        [("b", "б"), ("c", "ш"), ("d", "д"), ("g", "дж"), ("l", "л"), ("m", "м"), ("th", "ф"), ("v", "р")];
    let vowels = [("a", "э"), ("i", "ай"), ("o", "о"), ("u", "у")];
    let mut word = |_| {
        let parts =
            (0..4).flat_map(|_| [consonants[random.random_range(0..8)], vowels[random.random_range(0..4)]]);
        parts.unzip::<_, _, String, String>()
    };
    (0..words).map(&mut word).unzip::<_, _, Vec<_>, Vec<_>>().into()
}

#[test]
fn a_learned_transliteration_finds_words_that_the_vectors_miss() {
    let ([source, target], words) = (pair(1500, 32, 0.2), respelled(1500));
    let mut vectors: Matrix = target.vectors().to_matrix().unwrap();
    let lost = 1400..1450;
    // These words' vectors trade places with unrelated ones'.
    for row in lost.clone() {
        vectors.row_mut(row).copy_from_slice(synthetic::vectors(1, 32, row as u64).row(0));
    }
    let source = Space::borrowed(Vocabulary::new(&words[0]).unwrap(), source.vectors()).unwrap();
    let target = Space::new(Vocabulary::new(&words[1]).unwrap(), vectors).unwrap();
    let pairs =
        |rows: std::ops::Range<usize>| rows.map(|row| (&words[0][row], &words[1][row])).collect::<Lexicon>();
    let alignment = align(&source, &target, &supervised(pairs(0..200)), &Context::new()).unwrap();

    assert!(scores(&alignment, &pairs(lost.clone()), Retrieval::Csls).p_at_10 < 0.1);
    let found = scores(&alignment, &pairs(lost), Retrieval::Rerank);
    assert!(found.p_at_5 > 0.8, "{} and {}", found.p_at_1, found.p_at_5);
}

#[test]
fn a_stored_table_holds_what_a_search_gives() {
    let (alignment, _) = &*SAMPLE;
    let (file, context) = (tempfile::NamedTempFile::new().unwrap(), Context::new());
    alignment.save(file.path()).unwrap();
    let stored = Alignment::open(file.path()).unwrap();
    for &side in Side::ALL {
        let rows: Vec<usize> = (0..alignment.space(side).len()).step_by(37).collect();
        for k in [3, 40] {
            let [fresh, stored] =
                [alignment, &stored].map(|model| model.translator(side).rows(&rows, k, &context));
            assert_eq!(fresh.unwrap(), stored.unwrap());
        }
    }
}

#[test]
fn stored_models_of_every_version_give_the_answers_that_they_gave() {
    for version in ["v1", "v2"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(version);
        let copy = tempfile::NamedTempFile::new().unwrap();
        Alignment::open(folder.join("ranked.plm")).unwrap().save(copy.path()).unwrap();
        let answers = std::fs::read_to_string(folder.join("ranked.tsv")).unwrap();
        let answers: Vec<Vec<&str>> = answers.lines().map(|line| line.split('\t').collect()).collect();
        assert!(answers.len() >= 100);
        for model in [&folder.join("ranked.plm"), copy.path()].map(|path| Alignment::open(path).unwrap()) {
            for expected in answers.chunk_by(|a, b| a[0] == b[0]) {
                // So many translations are not in the table, and need the ranker.
                for (found, cells) in model.translate(expected[0][0], 30).unwrap().iter().zip(expected) {
                    assert_eq!(found.word, cells[1], "{version}: {cells:?}");
                    assert!(
                        (found.score - cells[2].parse::<f32>().unwrap()).abs() < 2e-4,
                        "{version}: {cells:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn one_rejection_leaves_other_words_as_they_were() {
    let (model, context) = (&SAMPLE.0, Context::new());
    let rejected = palama::Entry::new("enjoy", model.translate("enjoy", 1).unwrap()[0].word, 0.0);
    let revised = palama::revise(model, &Lexicon { entries: vec![rejected] }, &context).unwrap();
    let rows: Vec<usize> = (200..3200).step_by(6).collect();
    let [before, after] =
        [model, &revised].map(|model| model.translator(Side::Source).rows(&rows, 1, &context).unwrap());
    let changed = before.iter().zip(after.iter()).filter(|(old, new)| old[0].row != new[0].row).count();
    assert!(changed < 10, "{changed} of {}", rows.len());
}
