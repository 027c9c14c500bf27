//! Mining, word alignment, and learning from parallel text.

mod aligning;
mod learning;
mod reading;
mod texts;

use palama::sentences::{DEFAULT_MARGIN, MAX_SENTENCE_TOKENS, align_words, mine};
use palama::{Context, Side};
use rand::{RngExt, SeedableRng};

use crate::export::MODEL;
use crate::synthetic::word;

/// The same seed gives the same sentence in both languages, in opposite word orders.
fn sentence(language: usize, seed: u64) -> String {
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let length = random.random_range(8..20);
    let mut words: Vec<String> = (0..length).map(|_| word(language, random.random_range(0..580))).collect();
    if language == 1 {
        words.reverse();
    }
    words.join(" ") + "."
}

#[test]
fn mining_finds_the_pairs_among_unpaired_repeated_and_empty_lines() {
    let sources: Vec<String> =
        (0..200).chain([150]).map(|seed| sentence(0, seed)).chain([String::new()]).collect();
    let targets: Vec<String> = (100..300).map(|seed| sentence(1, seed).to_uppercase()).collect();
    let run = |threads| {
        mine(
            &MODEL,
            Side::Source,
            [&sources, &targets],
            DEFAULT_MARGIN,
            &Context::new().with_threads(threads),
        )
        .unwrap()
    };
    let pairs = run(1);
    assert!(pairs[..100].iter().all(|pair| pair.source == pair.target + 100));
    assert!(pairs.len() <= 120 && pairs.is_sorted_by(|a, b| a.margin >= b.margin), "{}", pairs.len());
    assert_eq!(pairs, run(3));

    let swapped = mine(&MODEL, Side::Source, [&targets, &sources], DEFAULT_MARGIN, &Context::new());
    assert!(swapped.unwrap_err().to_string().contains("swapped"));
}

#[test]
fn a_lone_line_is_paired_only_with_its_translation() {
    let targets: Vec<String> = (0..200).map(|seed| sentence(1, seed)).collect();
    let is_paired = |&seed: &u64| {
        !mine(&MODEL, Side::Source, [&[sentence(0, seed)], &targets], DEFAULT_MARGIN, &Context::new())
            .unwrap()
            .is_empty()
    };
    assert_eq!((195..210).filter(is_paired).collect::<Vec<_>>(), [195, 196, 197, 198, 199]);
}

#[test]
fn links_count_the_tokens_between_spaces() {
    let [a, b, c] = [1, 2, 3].map(|row| word(0, row));
    let [x, y, z] = [1, 2, 3].map(|row| word(1, row));
    let sources =
        [format!("  {a}  ({b}), 2024\t{c} ."), String::new(), format!("{a} {b} {a}"), format!("{a} qq {b}")];
    let targets = [format!("{z} 2024 {y} {x} ."), x.clone(), format!("{x} {y} {x}"), format!("{x} ww {y}")];
    let targets = [&targets[..], &[" ".into()]].concat();
    let links = align_words(&MODEL, Side::Source, [&sources[..], &targets], &Context::new()).unwrap();
    let straight = vec![[0, 0], [1, 1], [2, 2]];
    assert_eq!(links, [vec![[0, 3], [1, 2], [2, 1], [3, 0], [4, 4]], vec![], straight.clone(), straight]);
}

#[test]
fn texts_that_cannot_be_aligned_are_refused() {
    let (one, long) = ([sentence(0, 0)], ["a ".repeat(MAX_SENTENCE_TOKENS + 1)]);
    let cases: [([&[String]; 2], &str); 3] = [
        ([&one, &[]], "must pair up"),
        ([&one, &long], "line 1 has more"),
        ([&one, &one], "no word of the target"),
    ];
    for (lines, cause) in cases {
        let refusal = align_words(&MODEL, Side::Source, lines, &Context::new()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn unrelated_texts_give_next_to_no_pairs() {
    // Short sentences match by chance most often.
    let short = |language, seed| sentence(language, seed).split(' ').take(6).collect::<Vec<_>>().join(" ");
    let sources: Vec<String> = (0..1000).map(|seed| short(0, seed)).collect();
    let targets: Vec<String> = (1000..2000).map(|seed| short(1, seed)).collect();
    let count =
        |margin| mine(&MODEL, Side::Source, [&sources, &targets], margin, &Context::new()).unwrap().len();
    let (kept, all) = (count(DEFAULT_MARGIN), count(DEFAULT_MARGIN - 0.001));
    assert!(kept <= 2 && all > 20, "{kept} of {all}");
}
