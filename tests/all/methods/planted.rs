//! Each method recovers a planted mapping.

use palama::{Lexicon, Rating, Space, Start, Step, align, testset};

use super::*;

#[test]
fn every_method_learns_from_a_dictionary_and_maps_new_vectors_once_stored() {
    let ([source, target], context) = (synthetic::pair(600, 24, 0.2), Context::new());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.plm");
    for &method in Method::ALL {
        let options = seeded(method).with_steps(&[Step::Order(-0.1)], &[Step::Center]);
        align(&source, &target, &options, &context).unwrap().save(&path).unwrap();
        let alignment = Alignment::open(&path).unwrap();
        assert!(accuracy(&alignment) > 0.95, "{method}: {}", accuracy(&alignment));
        assert_eq!(alignment.verdict().rating, Rating::Good, "{method}");
        assert_eq!(alignment.report().steps, options.steps);
        let anew =
            alignment.transform(Side::Source).apply(source.vectors().slice(300..301), &context).unwrap();
        let mut values = anew.values().iter().zip(alignment.source().vectors().row(300));
        assert!(values.all(|(anew, stored)| (anew - stored).abs() < 1e-4), "{method}");
    }
}

#[test]
fn every_method_takes_tiny_spaces_of_unequal_dimension_at_any_thread_count() {
    let vectors = synthetic::vectors(5, 6, 1);
    let spaces = [synthetic::space(1, synthetic::rotated(&vectors, 9, 0.0, 2)), synthetic::space(0, vectors)];
    for &method in Method::ALL {
        let mut options = seeded(method);
        options.keep_failed = true;
        let [one, three] = [1, 3].map(|threads| {
            align(&spaces[1], &spaces[0], &options, &Context::new().with_threads(threads)).unwrap()
        });
        assert_eq!(one.source().vectors(), three.source().vectors(), "{method}");
    }
}

#[test]
fn the_dimension_increment_needs_no_dictionary() {
    let [source, target] = synthetic::pair(600, 60, 0.1);
    for start in [Start::Own, Start::Auto] {
        let mut options = AlignOptions::default().with_method(Method::Iterative);
        options.start = start;
        assert!(accuracy(&align(&source, &target, &options, &Context::new()).unwrap()) > 0.95, "{start}");
    }
}

#[test]
fn adversarial_training_finds_a_rotation() {
    let source = synthetic::vectors(500, 8, 1);
    let (mut target, (sine, cosine)) = (source.clone(), 1.0f32.sin_cos());
    for plane in target.values_mut().chunks_exact_mut(2) {
        (plane[0], plane[1]) = (cosine * plane[0] - sine * plane[1], sine * plane[0] + cosine * plane[1]);
    }
    let options = AlignOptions::default().with_method(Method::Muse);
    let alignment =
        align(&synthetic::space(0, source), &synthetic::space(1, target), &options, &Context::new());
    assert!(accuracy(&alignment.unwrap()) > 0.95);
}

#[test]
fn classymap_notes_a_plain_rotation_only_if_it_ends_with_one() {
    let [source, target] = synthetic::pair(600, 24, 0.2);
    for (self_learning, expected) in [(false, 1), (true, 0)] {
        let mut options = seeded(Method::ClassyMap).with_dictionary(synthetic::dictionary(0..20));
        (options.self_learning, options.keep_failed) = (self_learning, true);
        let mut notes = 0;
        let context = Context::new().with_observer(|event| {
            notes +=
                usize::from(matches!(event, palama::Event::Note(note) if note.contains("plain rotation")));
            std::ops::ControlFlow::Continue(())
        });
        align(&source, &target, &options, &context).unwrap();
        drop(context);
        assert_eq!(notes, expected);
    }
}

#[test]
fn contradictory_options_are_refused() {
    assert!(AlignOptions::default().with_method(Method::Rcsls).check().is_err());
    let mut options = seeded(Method::InstaMap);
    options.fix_target = true;
    assert!(options.check().is_err());
}

#[test]
fn an_evaluation_has_bands_and_counts_the_words_that_were_seeds() {
    let ([source, target], context) = (synthetic::pair(600, 16, 0.6), Context::new());
    let alignment = align(&source, &target, &seeded(Method::Procrustes), &context).unwrap();
    let scores =
        evaluate(&alignment.translator(Side::Source), &synthetic::dictionary(140..600), &context).unwrap();
    assert_eq!(scores.seeded, 10);
    let bands: Vec<_> = scores.bands.iter().map(|band| (band.ranks, band.covered)).collect();
    assert_eq!(bands, [([1, 500], 360), ([501, 600], 100)]);
    assert!(scores.p_at_1_interval[0] < scores.p_at_1 && scores.p_at_1 < scores.p_at_1_interval[1]);
}

#[test]
fn test_dictionaries_come_from_either_end_or_from_parallel_text() {
    let spaces: [Space; 2] = synthetic::pair(50, 4, 0.0);
    let (all, seeds) = (synthetic::dictionary((0..60).rev()), synthetic::dictionary(0..3));
    let end = |rarest| testset::by_frequency(&all, spaces.each_ref(), &seeds, 5, rarest).unwrap();
    assert_eq!([end(false), end(true)], [synthetic::dictionary(3..8), synthetic::dictionary(45..50)]);
    let (mut reviewed, mut glossed) = (synthetic::dictionary(0..4), synthetic::dictionary(0..1));
    reviewed.entries[1].score = 0.0;
    glossed.entries[0].source.extend(b" (a gloss)");
    let kept = testset::by_frequency(&reviewed, spaces.each_ref(), &glossed, 5, false).unwrap();
    assert_eq!(kept, synthetic::dictionary(2..4));

    let folder = tempfile::tempdir().unwrap();
    let paths = ["en", "si"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], "Water, 1\nwater house.\nhouse\n".repeat(5) + "\n").unwrap();
    std::fs::write(&paths[1], "1 ‹වතුර›\nනිවස වතුර۔\nනිවස\n".repeat(5)).unwrap();
    let extract = || testset::from_parallel_text([&paths[0], &paths[1]], 9, &Context::new());
    assert_eq!(extract().unwrap(), Lexicon::from_iter([("water", "වතුර"), ("house", "නිවස")]));
    std::fs::write(&paths[1], "වතුර\n").unwrap();
    assert!(extract().unwrap_err().to_string().contains("16 and 1 lines"));
}
