//! Finding the sentences that translate each other.

use std::process::Command;

use palama::sentences::{MineOptions, SentencePair, mine, mine_files};
use palama::{Alignment, Context};
use rand::{RngExt, SeedableRng};

use super::sentence;
use crate::export::MODEL;
use crate::synthetic::word;

fn mined(model: Option<&Alignment>, sources: &[String], targets: &[String]) -> Vec<SentencePair> {
    mine(model, [sources, targets], &MineOptions::default(), &Context::new()).unwrap()
}

fn sentences(language: usize, seeds: impl IntoIterator<Item = u64>) -> Vec<String> {
    seeds.into_iter().map(|seed| sentence(language, seed)).collect()
}

/// The same seeds in an order of each language's own.
fn scrambled(language: usize, seeds: std::ops::Range<u64>) -> Vec<u64> {
    let mut seeds: Vec<u64> = seeds.collect();
    seeds.sort_by_key(|seed| (seed * seed + 7 * seed) * [7_919, 104_729][language] % 100_003);
    seeds
}

/// A sentence of 3 to 30 words from a small vocabulary, which no model or spelling gives away.
fn verse(language: usize, seed: u64) -> String {
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let length = (3.0 * 10f32.powf(random.random())) as usize;
    (0..length).map(|_| word(language, random.random_range(0..150))).collect::<Vec<_>>().join(" ")
}

/// How many pairs have lines from the same seed.
fn right(pairs: &[SentencePair], seeds: &[Vec<u64>; 2]) -> usize {
    pairs.iter().filter(|pair| seeds[0][pair.source] == seeds[1][pair.target]).count()
}

#[test]
fn the_pairs_are_found_among_unpaired_repeated_and_empty_lines() {
    let seeds = [[scrambled(0, 0..200), vec![150]].concat(), scrambled(1, 100..300)];
    let sources = [sentences(0, seeds[0].clone()), vec![String::new()]].concat();
    let targets: Vec<String> = seeds[1].iter().map(|&seed| sentence(1, seed).to_uppercase()).collect();
    let run = |lines: [&[String]; 2], threads| {
        mine(Some(&MODEL), lines, &MineOptions::default(), &Context::new().with_threads(threads))
    };
    let pairs = run([&sources, &targets], 1).unwrap();
    assert!(right(&pairs, &seeds) == 100 && pairs.len() <= 102, "{}", pairs.len());
    assert!(pairs.is_sorted_by(|a, b| a.score >= b.score) && pairs[0].score <= 1.0);
    assert_eq!(pairs, run([&sources, &targets], 3).unwrap());
    assert!(run([&targets, &sources], 1).unwrap_err().to_string().contains("swapped"));
    assert_eq!(run([&sources, &[]], 1).unwrap(), []);
}

#[test]
fn a_lone_line_is_paired_only_with_its_translation() {
    let targets = sentences(1, 0..200);
    let is_paired = |&seed: &u64| !mined(Some(&MODEL), &[sentence(0, seed)], &targets).is_empty();
    assert_eq!((195..210).filter(is_paired).collect::<Vec<_>>(), [195, 196, 197, 198, 199]);
}

#[test]
fn unrelated_texts_give_next_to_no_pairs() {
    // Short sentences match by chance most often.
    let short = |language, seed| sentence(language, seed).split(' ').take(6).collect::<Vec<_>>().join(" ");
    let sources: Vec<String> = (0..1000).map(|seed| short(0, seed)).collect();
    let targets: Vec<String> = (1000..2000).map(|seed| short(1, seed)).collect();
    assert!(mined(Some(&MODEL), &sources, &targets).len() <= 2);
    let verses =
        [0, 1].map(|side| (0..300).map(|seed| verse(side, 300 * side as u64 + seed)).collect::<Vec<_>>());
    assert_eq!(mined(None, &verses[0], &verses[1]), []);
}

#[test]
fn lengths_and_order_pair_a_text_with_missing_and_moved_stretches() {
    let seeds =
        [(0..120).chain(150..300).collect(), (200..300).chain(900..940).chain(20..200).collect::<Vec<_>>()];
    let lines = [0, 1].map(|side| seeds[side].iter().map(|&seed| verse(side, seed)).collect::<Vec<_>>());
    let pairs = mined(None, &lines[0], &lines[1]);
    assert!(
        right(&pairs, &seeds) >= 245 && pairs.len() <= 254,
        "{} of {}",
        right(&pairs, &seeds),
        pairs.len()
    );
}

#[test]
fn names_and_numbers_teach_the_words_of_the_other_lines() {
    let names = [["Barbara", "Konstantin", "Valentina"], ["Барбара", "Константин", "Валентина"]];
    let line = |side: usize, seed: u64| match seed % 2 {
        0 => format!("{} {} {} {}", verse(side, seed), names[side][seed as usize % 3], 1000 + seed, 7 * seed),
        _ => verse(side, seed),
    };
    let seeds = [scrambled(0, 0..300), scrambled(1, 0..300)];
    let lines = [0, 1].map(|side| seeds[side].iter().map(|&seed| line(side, seed)).collect::<Vec<_>>());
    let pairs = mined(None, &lines[0], &lines[1]);
    assert!(right(&pairs, &seeds) >= 280, "{} of {}", right(&pairs, &seeds), pairs.len());
}

#[test]
fn folders_give_sentences_that_may_be_joined_and_a_translation_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let written = |side: usize, seed: u64| {
        let text = sentence(side, seed);
        text[..1].to_uppercase() + &text[1..].replace('.', "!")
    };
    // The target has two sentences where the source has one.
    let joined = format!("{} <&> {}", written(0, 500).trim_end_matches('!'), written(0, 501).to_lowercase());
    let parted = format!("{} {}", written(1, 500), written(1, 501));
    for (side, name) in ["a", "b"].into_iter().enumerate() {
        std::fs::create_dir(path(name)).unwrap();
        for page in 0..8 {
            let mut texts: Vec<String> = (0..6).map(|at| written(side, 10 * page + at)).collect();
            texts.splice(3..3, (page == 0).then(|| [&joined, &parted][side].clone()));
            let file = format!("{}.txt", [page, 7 - page][side]);
            std::fs::write(path(name).join(file), texts.join(" ")).unwrap();
        }
    }
    let run = |output: &str, options: &MineOptions| {
        mine_files(Some(&MODEL), [&path("a"), &path("b")], &path(output), options, &Context::new())
    };
    let mut options = MineOptions { target_language: Some("sw".into()), ..MineOptions::default() };
    assert_eq!(run("pairs.tsv", &options).unwrap().pairs, 49);
    assert!(std::fs::read_to_string(path("pairs.tsv")).unwrap().contains(&format!("\t{joined}\t{parted}\n")));
    run("pairs.tmx", &options).unwrap();
    let mut memory = palama::sentences::ParallelText::new([Some("en"), Some("sw")]);
    memory.read(&[path("pairs.tmx")], &Context::new()).unwrap();
    assert_eq!(memory.len(), 49);

    assert!(run("a/0.txt", &options).unwrap_err().to_string().contains("one of the inputs"));
    options.line_numbers = true;
    assert!(run("pairs.tsv", &options).unwrap_err().to_string().contains("plain text files"));
}

#[test]
fn the_command_needs_no_model_and_leaves_out_what_was_not_translated() {
    let folder = tempfile::tempdir().unwrap();
    for (side, name) in ["a.txt", "b.txt"].into_iter().enumerate() {
        let lines: Vec<String> = (0..80).map(|seed| verse(if seed == 40 { 0 } else { side }, seed)).collect();
        std::fs::write(folder.path().join(name), "\n".repeat(side) + &lines.join("\n")).unwrap();
    }
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let printed = run("mine a.txt b.txt --line-numbers");
    assert!(printed.contains("\t30\t31\n") && !printed.contains("\t41\t42\n"), "{printed}");
    assert!(run("mine a.txt b.txt --min-score 1.3").contains("from 0 to 1"));
    assert!(run("mine a.txt b.txt --reverse").contains("needs a model"));
}
