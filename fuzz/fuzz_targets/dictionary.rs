//! Dictionaries: every entry that is accepted has two words and a score.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (_folder, path) = palama_fuzz::file("input", bytes);
    for entry in palama::Lexicon::open(path).unwrap_or_default().entries {
        assert!(!entry.source.is_empty() && !entry.target.is_empty());
        assert!((0.0..=1.0).contains(&entry.score));
    }
});
