//! Mining, word alignment, and learning from parallel text.

mod aligning;
mod learning;
mod mining;
mod reading;
mod texts;

use palama::sentences::{MAX_SENTENCE_TOKENS, align_words};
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
