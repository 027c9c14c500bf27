//! The `.plm` format: old files keep opening, and damaged ones give errors.

use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use palama::{Access, Alignment, Context, Event, ReadOptions, Side, Space};

use crate::align::supervised;
use crate::synthetic::{dictionary, pair, word};

pub fn small_alignment() -> Alignment {
    let [source, target] = pair(40, 6, 0.05);
    let mut options = supervised(dictionary(0..30));
    options.keep_failed = true;
    palama::align(&source.with_language("aa"), &target, &options, &Context::new()).unwrap()
}

/// Makes the checksums fit a changed payload, so that damage to the JSON reaches its reader too.
fn with_new_checksums(mut store: Vec<u8>, original: &[u8]) -> Vec<u8> {
    let number = |at: usize| u64::from_le_bytes(original[at..at + 8].try_into().unwrap()) as usize;
    let table_end = 32 + 64 * (number(16) >> 32);
    for entry in (32..table_end).step_by(64) {
        let checksum = xxh3_64(&store[number(entry + 40)..][..number(entry + 48)]);
        store[entry + 56..entry + 64].copy_from_slice(&checksum.to_le_bytes());
    }
    let checksum = xxh3_64(&store[16..table_end]);
    store[8..16].copy_from_slice(&checksum.to_le_bytes());
    store
}

#[test]
fn a_store_that_is_overwritten_while_open_gives_right_answers_or_an_error() {
    const OVERWRITTEN: &str = "overwritten while it was open";
    let (folder, context) = (tempfile::tempdir().unwrap(), &Context::new());
    let [path, other, copy] = ["open.plm", "other.plm", "copy.vec"].map(|name| folder.path().join(name));
    let small = small_alignment();
    small.save(&path).unwrap();
    let [mapped, copied] =
        [Access::Mapped, Access::Copied].map(|access| Alignment::open_with(&path, access).unwrap());
    fs::write(&path, "").unwrap();
    assert_eq!(copied.translate(word(0, 35), 5).unwrap(), small.translate(word(0, 35), 5).unwrap());
    assert!(mapped.translate(word(0, 35), 5).unwrap_err().to_string().contains(OVERWRITTEN));

    let [large, target] = pair(2000, 64, 0.05);
    target.save(&other).unwrap();
    let cut = |length| fs::File::options().write(true).open(&path).unwrap().set_len(length).unwrap();
    let changes: [&dyn Fn(); 3] = [&|| _ = fs::copy(&other, &path).unwrap(), &|| cut(0), &|| cut(1 << 17)];
    for change in changes {
        large.save(&path).unwrap();
        let opened = Space::open(&path).unwrap();
        assert_eq!(opened.neighbors(word(0, 9), 3).unwrap(), large.neighbors(word(0, 9), 3).unwrap());
        change();
        for outcome in [
            opened.neighbors(word(0, 9), 3).map(drop),
            opened.search(large.vectors().top(300), 3, context).map(drop),
            opened.embed(word(0, 9)).map(drop),
            opened.save(&copy),
            opened.save(copy.with_extension("plm")),
        ] {
            assert!(outcome.unwrap_err().to_string().contains(OVERWRITTEN));
        }
    }
    assert!(!copy.exists());

    // By then the vectors have been mapped into memory of their own, but the originals are read again.
    large.save(&path).unwrap();
    let late = Context::new().with_observer(|event| {
        if matches!(event, Event::Progress(progress) if progress.stage == "judging") {
            cut(0);
        }
        ControlFlow::Continue(())
    });
    let outcome =
        palama::align(&Space::open(&path).unwrap(), &target, &supervised(dictionary(0..200)), &late);
    assert!(outcome.map(drop).unwrap_err().to_string().contains(OVERWRITTEN));
}

#[test]
fn a_wrong_kind_of_store_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let (path, alignment) = (folder.path().join("a.plm"), small_alignment());
    alignment.transform(Side::Source).save(&path).unwrap();
    for refusal in [Space::open(&path).unwrap_err(), Alignment::open(&path).unwrap_err()] {
        assert!(refusal.to_string().contains("holds a transform"), "{refusal}");
    }
    assert!(Alignment::open("/dev/null").unwrap_err().to_string().contains("a pipe or a device"));
}

#[test]
fn version_1_files_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1");
    let options = ReadOptions { access: Access::Verified, ..ReadOptions::default() };
    let space = Space::open_with(folder.join("space.plm"), &options, &Context::new()).unwrap();
    assert_eq!((space.len(), space.dimension()), (3, 2));
    assert_eq!(space.vector("පාලම"), Some(&[0.5, -1.25][..]));
    assert_eq!(space.neighbors("BRIDGE", 1).unwrap()[0].word, "pont");

    let alignment = Alignment::open_with(folder.join("alignment.plm"), Access::Verified).unwrap();
    assert_eq!((alignment.report().method.as_str(), alignment.source().language()), ("vecmap", Some("en")));
    assert_eq!(alignment.translate("two", 1).unwrap()[0].word, "deux");
    let original = palama::MatrixView::new(&[0.0, 3.0, 1.0], 3).unwrap();
    let found = alignment.translator(Side::Source).vectors(original, 1, &Context::new()).unwrap();
    assert_eq!(alignment.target().name(found.of(0)).unwrap()[0].word, "deux");
}

#[test]
fn version_1_files_keep_their_index_and_table() {
    let (folder, context) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1"), &Context::new());
    let options = ReadOptions { access: Access::Verified, ..ReadOptions::default() };
    let space = Space::open_with(folder.join("indexed.plm"), &options, context).unwrap();
    assert!(space.has_index());
    let indexed = space.approximate(0.99, context).unwrap();
    assert!(
        space
            .words()
            .iter()
            .all(|word| indexed.neighbors(word, 2).unwrap() == space.neighbors(word, 2).unwrap())
    );

    let alignment = Alignment::open_with(folder.join("tabled.plm"), Access::Verified).unwrap();
    assert_eq!(alignment.translate("w7", 1).unwrap()[0].word, "w7");
}

#[test]
fn a_changed_index_never_panics() {
    let (folder, context) = (tempfile::tempdir().unwrap(), &Context::new());
    let earlier = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1/indexed.plm");
    let [current, path] = ["current.plm", "space.plm"].map(|name| folder.path().join(name));
    // Saving gives a space today's kind of index.
    Space::open(&earlier).unwrap().save(&current).unwrap();
    assert!(Space::open(&current).unwrap().has_index());
    for whole in [earlier, current].map(|store| fs::read(store).unwrap()) {
        let mut refused = 0;
        for position in (0..whole.len()).step_by(13) {
            let mut changed = whole.clone();
            changed[position] ^= 0xff;
            fs::write(&path, with_new_checksums(changed, &whole)).unwrap();
            let search =
                |space: Space| space.approximate(0.95, context)?.neighbors_of_rows(&[0, 99], 30, context);
            refused += usize::from(Space::open(&path).and_then(search).is_err());
        }
        assert!(refused > 0);
    }
}

#[test]
fn saving_over_an_open_store_is_safe_and_repeatable() {
    let folder = tempfile::tempdir().unwrap();
    let (path, original) = (folder.path().join("model.plm"), small_alignment());
    original.save(&path).unwrap();
    let (bytes, opened) = (fs::read(&path).unwrap(), Alignment::open(&path).unwrap());
    opened.save(&path).unwrap();
    assert!(fs::read(&path).unwrap() == bytes);
    assert_eq!(opened.report(), original.report());
    assert_eq!(opened.translate(word(0, 35), 5).unwrap(), original.translate(word(0, 35), 5).unwrap());
    assert!(Space::open(&path).unwrap_err().to_string().contains("alignment"));
}

#[test]
fn a_cut_or_changed_store_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    let (path, original) = (folder.path().join("model.plm"), small_alignment());
    original.save(&path).unwrap();
    let (whole, expected) = (fs::read(&path).unwrap(), original.translate(word(0, 35), 3).unwrap());
    for position in (0..whole.len()).step_by(whole.len() / 1500) {
        fs::write(&path, &whole[..position]).unwrap();
        assert!(Alignment::open(&path).is_err(), "cut at {position}");

        let mut changed = whole.clone();
        changed[position] ^= 0xff;
        fs::write(&path, &changed).unwrap();
        // Only a change to padding can pass verification.
        if let Ok(verified) = Alignment::open_with(&path, Access::Copied) {
            assert_eq!(verified.translate(word(0, 35), 3).unwrap(), expected, "changed at {position}");
        }
        fs::write(&path, with_new_checksums(changed, &whole)).unwrap();
        if let Ok(mapped) = Alignment::open(&path) {
            let _ = mapped.translator(Side::Source).rows(&(0..40).collect::<Vec<_>>(), 3, &Context::new());
            let _ = mapped.translator(Side::Target).word(word(1, 35), 3);
        }
    }
}
