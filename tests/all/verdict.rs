//! The verdict on sound and broken inputs, and the starts that it chooses between.

use std::collections::HashMap;
use std::sync::LazyLock;

use palama::{
    AlignOptions, Alignment, Context, Lexicon, Matrix, Method, Rating, Space, Step, Transform, Verdict,
    Vocabulary, align,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::synthetic::{self, dictionary, pair, word};

const WORDS: usize = 2_000;

/// English and French from the sample, made small.
static SAMPLE: LazyLock<[Space; 2]> = LazyLock::new(|| {
    ["en", "fr"].map(|language| {
        let path = format!("{}/sample/{language}.vec.gz", env!("CARGO_MANIFEST_DIR"));
        let space = Space::open(path).unwrap().truncated(WORDS).unwrap();
        let reduction =
            Transform::fit(&[Step::Unit, Step::Center, Step::Pca(64)], space.vectors(), &Context::new());
        reduction.unwrap().apply_to_space(&space, &Context::new()).unwrap()
    })
});

fn aligned(source: &Space, target: &Space, mut options: AlignOptions) -> Alignment {
    options.keep_failed = true;
    align(source, target, &options, &Context::new()).unwrap()
}

fn rotation(seeds: Lexicon) -> AlignOptions {
    AlignOptions::default().with_method(Method::Procrustes).with_dictionary(seeds)
}

fn words(space: &Space) -> Vec<String> {
    space.words().iter().map(ToString::to_string).collect()
}

/// The first words of the sample that are spelt the same in both languages.
fn shared_words() -> Lexicon {
    let shared = words(&SAMPLE[0]).into_iter().filter(|word| SAMPLE[1].words().find_exact(word).is_some());
    shared.map(|word| (word.clone(), word)).collect()
}

fn with_words(space: &Space, words: impl IntoIterator<Item = String>) -> Space<'static> {
    Space::new(Vocabulary::new(words).unwrap(), space.vectors().to_matrix().unwrap()).unwrap()
}

fn with_vectors(space: &Space, vectors: Matrix) -> Space<'static> {
    Space::new(space.words().clone(), vectors).unwrap()
}

fn reordered(space: &Space, rows: &[usize]) -> Space<'static> {
    let words = Vocabulary::new(rows.iter().map(|&row| space.words().get(row).unwrap())).unwrap();
    Space::new(words, space.vectors().gather(rows.iter().copied()).unwrap()).unwrap()
}

fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    items.shuffle(&mut Random::seed_from_u64(0));
    items
}

fn noised(space: &Space, noise: f32) -> Space<'static> {
    with_vectors(
        space,
        synthetic::rotated(&space.vectors().to_matrix().unwrap(), space.dimension(), noise, 3),
    )
}

fn cyrillic(word: &str) -> String {
    let letters: HashMap<char, char> =
        "abdegijklmnoprstuv".chars().zip("абдегижклмнопрстув".chars()).collect();
    word.chars().map(|letter| *letters.get(&letter).unwrap_or(&letter)).collect()
}

#[track_caller]
fn assert_against(verdict: &Verdict, rating: Rating, name: &str, cause: &str) {
    let found = verdict.evidence.iter().any(|one| one.name == name && one.description.contains(cause));
    assert!(found && verdict.rating == rating && !verdict.advice.is_empty(), "{verdict}");
}

#[test]
fn sound_vectors_have_every_kind_of_evidence_and_none_against() {
    let glossary = Lexicon::open(concat!(env!("CARGO_MANIFEST_DIR"), "/sample/en-fr.test.tsv")).unwrap();
    let seeds = shared_words()
        .entries
        .into_iter()
        .chain(glossary.entries)
        .take(200)
        .map(|entry| (entry.source, entry.target));
    let model = aligned(&SAMPLE[0], &SAMPLE[1], AlignOptions::default().with_dictionary(seeds.collect()));
    let verdict = model.verdict();
    let found: Vec<_> = verdict.evidence.iter().map(|one| (one.name.as_str(), one.rating)).collect();
    let wanted = ["structure", "lookalikes", "meaning", "dictionary"].map(|name| (name, Rating::Good));
    assert_eq!((verdict.rating, &found[..]), (Rating::Good, &wanted[..]), "{verdict}");
}

#[test]
fn the_rating_falls_through_every_level_as_noise_grows() {
    let mut ratings: Vec<Rating> = (1..12)
        .map(|step| {
            let [source, target] = pair(600, 24, 0.25 * step as f32);
            aligned(&source, &target, rotation(dictionary(0..300))).verdict().rating
        })
        .collect();
    ratings.dedup();
    assert_eq!(ratings, [Rating::Good, Rating::Doubtful, Rating::Failed]);
}

#[test]
fn vectors_in_the_wrong_rows_fail_in_any_script_with_or_without_a_dictionary() {
    let [en, fr] = &*SAMPLE;
    let moved = |space: &Space, first: usize, shift: isize| {
        let row =
            |row: usize| if row < first { row } else { row.saturating_add_signed(shift).min(WORDS - 1) };
        with_vectors(space, space.vectors().gather((0..WORDS).map(row)).unwrap())
    };
    let model = aligned(&moved(en, 0, -1), fr, AlignOptions::default());
    assert_against(model.verdict(), Rating::Failed, "labels", "1 row above");
    let seeded =
        |source: &Space, target: &Space| aligned(source, target, rotation(shared_words())).verdict().clone();
    assert_against(&seeded(en, &moved(fr, 0, 2)), Rating::Failed, "labels", "target's words and vectors");
    assert_against(&seeded(&moved(en, 700, 1), fr), Rating::Failed, "labels", "1 row below");

    let other = with_words(fr, words(fr).iter().map(|word| cyrillic(word)));
    let seeds =
        shared_words().entries.into_iter().map(|entry| (entry.source, cyrillic(&entry.target.to_string())));
    let model = aligned(en, &moved(&other, 0, -1), rotation(seeds.collect()));
    assert_against(model.verdict(), Rating::Failed, "labels", "out of step");
}

/// The verdict on English and a noisy copy, rightly rotated, whose words are respelt and in the wrong rows.
fn on_mixed_up_copy(noise: f32) -> Verdict {
    let numbered = |words: Vec<String>| {
        let numeral = |(row, word): (usize, String)| if row % 4 == 0 { row.to_string() } else { word };
        with_words(&SAMPLE[0], words.into_iter().enumerate().map(numeral))
    };
    let copy = numbered(shuffled(words(&SAMPLE[0])).iter().map(|word| cyrillic(word)).collect());
    let mut options = AlignOptions::default().with_method(Method::Procrustes);
    options.identical = true;
    aligned(&numbered(words(&SAMPLE[0])), &noised(&copy, noise), options).verdict().clone()
}

/// The pairs of two spaces whose rows correspond.
fn by_row(source: &Space, target: &Space, count: usize) -> Lexicon {
    words(source).into_iter().zip(words(target)).take(count).collect()
}

#[test]
fn look_alikes_at_chance_count_against_strong_structure() {
    assert_against(&on_mixed_up_copy(0.1), Rating::Failed, "labels", "near twin");
}

#[test]
fn look_alikes_at_chance_sink_weak_structure() {
    // As when adversarial training matches the topics and misses the words.
    let is_weak = |one: &palama::Evidence| one.name == "structure" && one.rating == Rating::Doubtful;
    let mut verdicts = (14..30).map(|step| on_mixed_up_copy(0.05 * step as f32));
    let weak = verdicts.find(|verdict| verdict.evidence.iter().any(is_weak)).unwrap();
    assert_against(&weak, Rating::Failed, "cognates", "near twin");
}

#[test]
fn a_dictionary_at_chance_counts_against_strong_structure() {
    let [source, target] = pair(800, 32, 0.1);
    let wrong: Lexicon = (0..60).map(|row| (word(0, row), word(1, row + 700))).collect();
    let model = aligned(&source, &target, AlignOptions::default().with_dictionary(wrong));
    assert_against(model.verdict(), Rating::Failed, "labels", "dictionary");

    // Where the words are seen to have their own vectors, the dictionary is at fault.
    let [en, fr] = &*SAMPLE;
    let model = aligned(
        en,
        fr,
        AlignOptions::default().with_dictionary(by_row(
            en,
            &reordered(fr, &shuffled((0..WORDS).collect())),
            60,
        )),
    );
    assert_against(model.verdict(), Rating::Doubtful, "agreement", "dictionary");
}

#[test]
fn rows_out_of_order_are_not_good() {
    let [en, fr] = &*SAMPLE;
    let mut alphabetical: Vec<usize> = (0..WORDS).collect();
    alphabetical.sort_by_key(|&row| fr.words().get(row));
    let orders = [
        (shuffled((0..WORDS).collect()), "order of frequency"),
        (alphabetical, "alphabetical"),
        ((0..WORDS).rev().collect(), "rarest"),
    ];
    for (rows, cause) in orders {
        let model = aligned(en, &reordered(fr, &rows), rotation(shared_words()));
        assert_against(model.verdict(), Rating::Doubtful, "order", cause);
    }
}

#[test]
fn one_language_on_both_sides_is_named() {
    let en = &SAMPLE[0];
    let seeded = |target: &Space| aligned(en, target, rotation(by_row(en, en, 1_000))).verdict().clone();
    assert_against(&seeded(en), Rating::Failed, "languages", "one language");
    assert_against(&seeded(&noised(en, 0.3)), Rating::Doubtful, "languages", "one language");
}

/// Each word as the sum of random vectors for its runs of three letters, and some noise.
fn spelt(space: &Space, seed: u64, noise: f32) -> Space<'static> {
    let mut vectors = Matrix::zeros(space.len(), 300).unwrap();
    for (vector, word) in vectors.iter_mut().zip(words(space)) {
        for piece in format!("<{word}>").as_bytes().windows(3) {
            let mut random =
                Random::seed_from_u64(piece.iter().fold(seed, |key, &byte| key << 8 | u64::from(byte)));
            vector.iter_mut().for_each(|value| *value += random.random_range(-1.0..1.0));
        }
    }
    with_vectors(space, synthetic::rotated(&vectors, 300, noise, seed))
}

#[test]
fn vectors_that_know_only_spelling_fail() {
    let [en, fr] = &*SAMPLE;
    let model = aligned(&spelt(en, 1, 0.0), &spelt(fr, 1, 0.0), rotation(shared_words()));
    assert_against(model.verdict(), Rating::Failed, "spelling", "spelt");
}

#[test]
fn look_alikes_without_meaning_are_no_evidence() {
    // Each language has its own vectors for the pieces.
    let en = &SAMPLE[0];
    let other = with_words(&spelt(en, 2, 0.7), words(en).iter().map(|word| cyrillic(word)));
    let model = aligned(&spelt(en, 1, 0.7), &other, rotation(by_row(en, &other, 1_200)));
    let meaning = model.verdict().evidence.iter().find(|one| one.name == "meaning").unwrap();
    assert!(meaning.value < 0.09, "{}", model.verdict());
    assert_against(model.verdict(), Rating::Failed, "spelling", "spelt");
}

#[test]
fn the_error_holds_the_verdict_as_text_and_in_parts() {
    let [source, target] =
        [0, 1].map(|language| synthetic::space(language, synthetic::vectors(300, 32, language as u64)));
    let error = align(&source, &target, &rotation(dictionary(0..100)), &Context::new()).unwrap_err();
    let verdict = error.verdict().unwrap();
    assert_eq!((verdict.rating, verdict.evidence[0].name.as_str()), (Rating::Failed, "structure"));
    assert!(matches!(&error, palama::Error::AlignmentFailed(text) if text.contains(&verdict.advice)));
}

#[test]
fn a_few_seeds_are_called_too_few_to_test() {
    let [source, target] = pair(600, 24, 0.1);
    for count in [4, 5] {
        let model = aligned(&source, &target, AlignOptions::default().with_dictionary(dictionary(0..count)));
        let text = model.verdict().to_string();
        assert!(
            model.verdict().rating == Rating::Good
                && text.contains(&format!("too few usable words ({count})")),
            "{text}"
        );
    }
}

#[test]
fn each_start_wins_where_it_is_the_first_with_anything_to_go_on() {
    let [source, target] = pair(800, 32, 0.2);
    let numeral =
        |language: usize, row: usize| if row < 90 { (row + 10).to_string() } else { word(language, row) };
    let devoiced = |row: usize| {
        let letters: HashMap<char, char> = "bdgjlm".chars().zip("ptksrn".chars()).collect();
        word(0, row).chars().map(|letter| *letters.get(&letter).unwrap_or(&letter)).collect()
    };
    // Without consonants nothing sounds alike.
    let vowels = |row: usize| format!("{row:b}").replace('0', "a").replace('1', "o");
    let named = |space: &Space, name: &dyn Fn(usize) -> String| with_words(space, (0..800).map(name));
    let cases = [
        ("dictionary", source.clone(), target.clone(), Some(dictionary(0..50))),
        ("words that sound alike", source.clone(), named(&target, &|row| cyrillic(&word(0, row))), None),
        (
            "identical words",
            named(&source, &|row| numeral(0, row)),
            named(&target, &|row| numeral(1, row)),
            None,
        ),
        ("words that sound loosely alike", source.clone(), named(&target, &devoiced), None),
        ("structure", source.clone(), named(&target, &vowels), None),
    ];
    for (start, source, target, seeds) in cases {
        let mut options = AlignOptions::default();
        options.dictionary = seeds;
        let model = aligned(&source, &target, options);
        let is_right =
            |row: &usize| model.translate(source.words().get(*row).unwrap(), 1).unwrap()[0].row == *row;
        assert_eq!((model.report().start.as_str(), model.verdict().rating), (start, Rating::Good));
        assert!((400..500).filter(is_right).count() > 95, "{start}");
    }
}

#[test]
fn mixed_up_words_fail_with_nothing_else_to_test_them_on_but_codes_pass() {
    let en = &SAMPLE[0];
    // No word then sounds like another.
    let enciphered = |letter: char| match letter {
        'a'..='z' => char::from(b'a' + (letter as u8 - b'a' + 13) % 26),
        other => other,
    };
    let verdict = |names: Vec<String>| {
        let copy = with_words(en, names.iter().map(|word| word.chars().map(enciphered).collect()));
        // Enough to start from, and too few to vouch for the words.
        let options = AlignOptions::default().with_dictionary(by_row(en, &copy, 9));
        aligned(en, &noised(&copy, 0.1), options).verdict().clone()
    };
    assert_against(&verdict(shuffled(words(en))), Rating::Failed, "labels", "same stem");
    let coded = verdict((0..WORDS).map(|row| word(0, row)).collect());
    assert!(coded.rating > Rating::Failed, "{coded}");
}

#[test]
fn a_trial_on_a_handful_of_words_proves_little() {
    let [source, target] = pair(60, 6, 0.1);
    let model = aligned(&source, &target, rotation(dictionary(0..40)));
    let verdict = model.verdict();
    let trial = verdict.evidence.iter().find(|one| one.name == "dictionary").unwrap();
    assert!(trial.value > 0.2 && trial.rating == Rating::Doubtful, "{verdict}");
    assert_eq!(verdict.expectation, None);
}

#[test]
fn classymap_adds_no_pair_whose_spelling_the_verdict_tests() {
    // Words are held out by their first three consonants, so these have all their words held out or none.
    let spaces = pair(300, 16, 0.1);
    let run = |start: &str, method: Method| {
        let [source, target] = spaces
            .each_ref()
            .map(|space| with_words(space, words(space).iter().map(|word| format!("{start}{word}"))));
        aligned(&source, &target, rotation(by_row(&source, &target, 100)).with_method(method))
    };
    let is_tested = |start: &String| {
        run(start, Method::Procrustes).verdict().evidence.iter().any(|one| one.name == "lookalikes")
    };
    let starts = || "ptksrnm".chars().flat_map(|a| "ptksrnm".chars().map(move |b| format!("{a}a{b}afa")));
    let rounds = |start: Option<String>| run(&start.unwrap(), Method::ClassyMap).report().curve.len();
    assert_eq!(rounds(starts().find(is_tested)), 1);
    assert!(rounds(starts().find(|start| !is_tested(start))) > 1);
}
