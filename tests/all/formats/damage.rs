//! Seeded mutations of good files: each gives an error or something usable, never a panic.

use std::fs;

use palama::{Values, WriteOptions};

use super::*;

const TRIALS: usize = 600;

fn mutate(original: &[u8], random: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let tokens =
        [" ", "\n", "\r", "\t", "\"", ",", ";", "-", ".", "e", "\0", "0", "99999999999999999999", "nan"];
    let mut bytes = original.to_vec();
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let end = bytes.len().min(start + random.random_range(0..6));
        match random.random_range(0..8) {
            0 => bytes.truncate(start),
            1..=3 => drop(bytes.splice(start..end, tokens[random.random_range(0..tokens.len())].bytes())),
            _ => bytes[start..end].fill_with(|| random.random()),
        }
    }
    bytes
}

/// Runs `check` on mutants of the file; it says whether the mutant was accepted.
fn try_mutants(path: &Path, check: impl Fn(&Path) -> bool) {
    let (original, mut random) = (fs::read(path).unwrap(), Xoshiro256PlusPlus::seed_from_u64(2));
    assert!(check(path));
    let accepted = (0..TRIALS).filter(|_| {
        fs::remove_file(path).unwrap();
        fs::write(path, mutate(&original, &mut random)).unwrap();
        check(path)
    });
    assert!(accepted.count() < TRIALS, "no damage to {} was noticed", path.display());
}

#[test]
fn damaged_spaces_never_panic() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.vec", "a.glove", "a.bin", "a.vec.gz", "a.npy", "a.plm"] {
        let path = folder.path().join(name);
        random_space(4, 5).save(&path).unwrap();
        try_mutants(&path, |path| {
            let Ok(space) = Space::open(path) else { return false };
            assert_eq!(space.vectors().rows(), space.len());
            // A mapped store's payload is not checked on opening.
            assert!(name == "a.plm" || space.vectors().values().iter().all(|value| value.is_finite()));
            space.neighbors("wörd1", 2).is_ok()
        });
    }
}

#[test]
fn damaged_fasttext_models_and_their_stores_never_panic() {
    let (folder, model) = file("a.bin", fasttext::model());
    let (store, narrow) =
        (folder.path().join("a.plm"), WriteOptions { values: Values::I8, ..Default::default() });
    Space::open(&model).unwrap().save_with(&store, &narrow, &Context::new()).unwrap();
    for path in [model, store] {
        try_mutants(&path, |path| Space::open(path).is_ok_and(|space| space.neighbors("unseen", 2).is_ok()));
    }
}

#[test]
fn damaged_dictionaries_never_panic() {
    for text in ["Title\nen\tfr\ncat\tchat\t0.5\ndog chien\n", ",source,target\n1,\"a,\"\"\",b\r\n2,'=c,d\n"]
    {
        let (_folder, path) = file("a", text);
        try_mutants(&path, |path| {
            let Ok(lexicon) = Lexicon::open(path) else { return false };
            for entry in &lexicon.entries {
                assert!(!entry.source.is_empty() && !entry.target.is_empty());
                assert!((0.0..=1.0).contains(&entry.score));
            }
            true
        });
    }
}
