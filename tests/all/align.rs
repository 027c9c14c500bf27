//! Alignment on planted pairs, where the right answer is known.

use std::ops::ControlFlow;

use palama::{
    AlignOptions, Alignment, Context, Error, Event, Lexicon, Matrix, Method, Rating, Retrieval, Side, Space,
    align, evaluate,
};
use rand::{RngExt, SeedableRng};

use crate::synthetic::{self, dictionary, pair, word};

pub fn supervised(seeds: Lexicon) -> AlignOptions {
    let mut options = AlignOptions::default().with_method(Method::VecMap).with_dictionary(seeds);
    options.self_learning = false;
    options
}

fn aligned([source, target]: &[Space; 2], options: &AlignOptions) -> Alignment {
    align(source, target, options, &Context::new()).unwrap()
}

/// P@1 on the second half of the words.
fn accuracy(alignment: &Alignment, retrieval: Retrieval) -> f64 {
    let words = alignment.source().len();
    let translator = alignment.translator(Side::Source).with_retrieval(retrieval);
    evaluate(&translator, &dictionary(words / 2..words), &Context::new()).unwrap().p_at_1
}

#[track_caller]
fn assert_recovered(alignment: &Alignment) {
    assert!(accuracy(alignment, Retrieval::Csls) > 0.95, "{}", accuracy(alignment, Retrieval::Csls));
    assert_eq!(alignment.verdict().rating, Rating::Good, "{}", alignment.verdict());
}

fn noise(language: usize, words: usize, dimension: usize) -> Space<'static> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(language as u64);
    let values = (0..words * dimension).map(|_| random.random_range(-1.0..1.0)).collect();
    synthetic::space(language % 2, Matrix::new(values, dimension).unwrap())
}

#[test]
fn every_mode_of_vecmap_recovers_a_planted_rotation() {
    let spaces = pair(600, 24, 0.1);
    let unsupervised = AlignOptions::default().with_method(Method::VecMap);
    assert_recovered(&aligned(&spaces, &supervised(dictionary(0..200))));
    assert_recovered(&aligned(&spaces, &unsupervised));
    assert_recovered(&aligned(&spaces, &unsupervised.clone().with_dictionary(dictionary(0..25))));

    let borrowed = (0..600).map(|row| word(usize::from(row >= 40), row));
    let target = Space::borrowed(palama::Vocabulary::new(borrowed).unwrap(), spaces[1].vectors()).unwrap();
    let mut identical = unsupervised;
    identical.identical = true;
    let alignment = aligned(&[spaces[0].clone(), target], &identical);
    assert_eq!((alignment.report().start.as_str(), alignment.report().seed_pairs), ("identical words", 40));
    assert_recovered(&alignment);
}

#[test]
fn auto_needs_no_dictionary_and_gives_one_result_at_any_thread_count() {
    let [source, target] = pair(800, 32, 0.2);
    let run = |threads| {
        align(&source, &target, &AlignOptions::default(), &Context::new().with_threads(threads)).unwrap()
    };
    let (alone, together) = (run(1), run(3));
    assert_recovered(&alone);
    assert_eq!(alone.report(), together.report());
    assert_eq!(alone.source().vectors(), together.source().vectors());
}

#[test]
fn auto_uses_a_dictionary_of_any_size() {
    let spaces = pair(1500, 32, 0.3);
    for seeds in [1, 30, 700] {
        assert_recovered(&aligned(&spaces, &AlignOptions::default().with_dictionary(dictionary(0..seeds))));
    }
}

#[test]
fn every_retrieval_rule_finds_planted_translations() {
    let alignment = aligned(&pair(1200, 24, 0.1), &supervised(dictionary(0..200)));
    for &retrieval in Retrieval::ALL {
        let translator =
            alignment.translator(Side::Target).with_retrieval(retrieval).with_inverse_temperature(30.0);
        let gold = dictionary(600..700).reversed();
        assert!(evaluate(&translator, &gold, &Context::new()).unwrap().p_at_1 > 0.95, "{retrieval}");
        let (few, many) =
            (translator.word(word(1, 5), 3).unwrap(), translator.word(word(1, 5), usize::MAX).unwrap());
        assert_eq!((&many[..3], many.len()), (&few[..], 1200), "{retrieval}");
        assert!(many.is_sorted_by(|a, b| a.score >= b.score), "{retrieval}");
    }
    assert!(
        alignment.translate(word(0, 5), 50).unwrap().iter().all(|found| (0.0..=1.0).contains(&found.score))
    );
}

#[test]
fn csls_scores_follow_their_definition() {
    let alignment = aligned(&pair(300, 16, 0.4), &supervised(dictionary(0..100)));
    let [source, target] = [alignment.source().vectors(), alignment.target().vectors()];
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let cosine = |a: &[f32], b: &[f32]| dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
    let hubness = |vector: &[f32], others: palama::MatrixView| {
        let mut cosines: Vec<f32> = others.iter().map(|other| cosine(vector, other)).collect();
        cosines.sort_by(|a, b| b.total_cmp(a));
        cosines[..10].iter().sum::<f32>() / 10.0
    };
    for found in
        alignment.translator(Side::Source).with_retrieval(Retrieval::Csls).word(word(0, 7), 20).unwrap()
    {
        let (x, z) = (source.row(7), target.row(found.row));
        assert!((found.score - (2.0 * cosine(x, z) - hubness(x, target) - hubness(z, source))).abs() < 1e-3);
    }
}

#[test]
fn unrelated_spaces_fail_whatever_the_method() {
    let clustered =
        [0, 1].map(|language| synthetic::space(language, synthetic::vectors(600, 32, 5 + language as u64)));
    for [source, target] in [clustered, [0, 1].map(|language| noise(language, 600, 32))] {
        for mut options in [AlignOptions::default(), supervised(dictionary(0..300))] {
            assert!(matches!(
                align(&source, &target, &options, &Context::new()),
                Err(Error::AlignmentFailed(_))
            ));
            options.keep_failed = true;
            let verdict = align(&source, &target, &options, &Context::new()).unwrap().verdict().clone();
            assert!(verdict.rating == Rating::Failed && !verdict.advice.is_empty());
        }
    }
}

#[test]
fn matching_only_the_clusters_is_no_success() {
    let [source, target] = [0, 1].map(|language| {
        let (centres, spread) = (noise(language, 20, 32), noise(language + 2, 600, 32));
        let mut vectors = spread.vectors().to_matrix().unwrap();
        for (word, centre) in vectors.iter_mut().zip(centres.vectors().iter().cycle()) {
            word.iter_mut().zip(centre).for_each(|(value, centre)| *value += 1.5 * centre);
        }
        synthetic::space(language, vectors)
    });
    let outcome = align(&source, &target, &AlignOptions::default(), &Context::new());
    assert!(matches!(outcome, Err(Error::AlignmentFailed(_))), "{outcome:?}");
}

#[test]
fn a_repeated_word_is_not_its_own_neighbour() {
    let vectors = Matrix::new(vec![1.0, 0.0, 1.0, 0.1, 1.0, 0.5, 0.0, 1.0], 2).unwrap();
    let space = Space::new(palama::Vocabulary::new(["cat", "cat", "dog", "car"]).unwrap(), vectors).unwrap();
    assert_eq!(space.neighbors("cat", 1).unwrap()[0].word, "dog");
}

#[test]
fn dimensions_may_differ_and_rank_may_be_deficient() {
    let vectors = synthetic::vectors(700, 20, 1);
    let wide = synthetic::space(1, synthetic::rotated(&vectors, 45, 0.05, 2));
    let narrow = synthetic::space(0, vectors);
    for options in [AlignOptions::default(), supervised(dictionary(0..200))] {
        assert_recovered(&aligned(&[narrow.clone(), wide.clone()], &options));
    }
    let backwards = aligned(&[wide, narrow], &supervised(dictionary(0..200).reversed()));
    assert_eq!(backwards.translate(word(1, 500), 1).unwrap()[0].word, word(0, 500));
}

#[test]
fn degenerate_input_gives_finite_scores_or_an_error() {
    let constant = |language, value| synthetic::space(language, Matrix::new(vec![value; 40], 4).unwrap());
    let cases = [pair(3, 8, 0.1), pair(12, 1, 0.1), pair(20, 64, 0.1), [constant(0, 0.0), constant(1, 1.0)]];
    for [source, target] in &cases {
        let vecmap = AlignOptions::default().with_method(Method::VecMap);
        for mut options in [AlignOptions::default(), vecmap, supervised(dictionary(0..1))] {
            options.keep_failed = true;
            let alignment = align(source, target, &options, &Context::new()).unwrap();
            match alignment.translate(word(0, 1), 5) {
                Ok(found) => assert!(found.iter().all(|found| found.score.is_finite())),
                Err(error) => assert!(error.to_string().contains("all zeros"), "{error}"),
            }
            assert!(alignment.verdict().evidence.iter().all(|evidence| evidence.value.is_finite()));
        }
    }
    let [source, target] = pair(2, 4, 0.1);
    assert!(matches!(
        align(&source, &target, &AlignOptions::default(), &Context::new()),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn a_fixed_target_keeps_its_vectors() {
    let spaces = pair(600, 24, 0.1);
    let mut options = AlignOptions::default().with_dictionary(dictionary(0..200));
    options.fix_target = true;
    let alignment = aligned(&spaces, &options);
    assert_eq!(alignment.target().vectors(), spaces[1].vectors());
    assert_recovered(&alignment);
}

#[test]
fn a_saved_alignment_maps_and_translates_new_vectors() {
    let spaces = pair(600, 24, 0.1);
    let known = [spaces[0].clone().truncated(500).unwrap(), spaces[1].clone()];
    let file = tempfile::NamedTempFile::new().unwrap();
    aligned(&known, &supervised(dictionary(0..200))).save(file.path()).unwrap();
    let (alignment, context) = (Alignment::open(file.path()).unwrap(), Context::new());

    let mapped = alignment.transform(Side::Source).apply(known[0].vectors(), &context).unwrap();
    assert_eq!(mapped.view(), alignment.source().vectors());
    let found =
        alignment.translator(Side::Source).vectors(spaces[0].vectors().slice(500..600), 1, &context).unwrap();
    assert!(found.iter().zip(500..).filter(|(matches, row)| matches[0].row == *row).count() > 90);
}

#[test]
fn a_dictionary_matches_across_case_and_is_refused_when_swapped() {
    let [source, target] = pair(400, 16, 0.1);
    let capitals = (0..400).map(|row| word(0, row).to_uppercase());
    let cased = Space::borrowed(palama::Vocabulary::new(capitals).unwrap(), source.vectors()).unwrap();
    assert_recovered(&aligned(&[cased, target.clone()], &supervised(dictionary(0..100))));

    let refusal =
        align(&source, &target, &supervised(dictionary(0..100).reversed()), &Context::new()).unwrap_err();
    assert!(refusal.to_string().contains("swapped"), "{refusal}");
}

#[test]
fn evaluation_counts_words_once_and_only_when_covered() {
    let alignment = aligned(&pair(400, 16, 0.05), &supervised(dictionary(0..100)));
    let entries = [(0, 300), (0, 0), (1, 1), (2, 399), (3, 9999), (9999, 4)];
    let gold: Lexicon = entries.iter().map(|&(source, target)| (word(0, source), word(1, target))).collect();
    let scores = evaluate(&alignment.translator(Side::Source), &gold, &Context::new()).unwrap();
    assert_eq!((scores.words, scores.covered, scores.coverage, scores.p_at_1), (5, 3, 0.6, 2.0 / 3.0));
}

#[test]
fn an_observer_cancels_in_the_middle_of_a_run() {
    let [source, target] = pair(600, 24, 0.1);
    let context = Context::new().with_observer(|event| match event {
        Event::Progress(progress) if progress.stage == "refining" => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    assert!(matches!(align(&source, &target, &AlignOptions::default(), &context), Err(Error::Cancelled)));
}
