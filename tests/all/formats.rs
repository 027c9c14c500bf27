//! Other tools' files: the helpers that the tests of each kind share.

mod commands;
mod damage;
mod dictionaries;
mod fasttext;
mod glossaries;
mod interruptions;
mod matching;
mod quirks;
mod round_trips;
mod samples;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use palama::{Context, Event, Lexicon, Matrix, ReadOptions, Result, Space, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tempfile::TempDir;

/// A file with this content, which lasts as long as its folder.
fn file(name: &str, content: impl AsRef<[u8]>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    (folder, path)
}

/// What `open` makes of some content, and its notes as one text.
fn opened<T>(content: &[u8], open: impl Fn(&Path, &Context) -> Result<T>) -> (Result<T>, String) {
    let ((_folder, path), mut notes) = (file("input", content), String::new());
    let context = Context::new().with_observer(|event| {
        if let Event::Note(note) = event {
            notes.push_str(note);
        }
        ControlFlow::Continue(())
    });
    let outcome = open(&path, &context);
    drop(context);
    (outcome, notes)
}

fn space(content: impl AsRef<[u8]>) -> (Result<Space<'static>>, String) {
    opened(content.as_ref(), |path, context| Space::open_with(path, &ReadOptions::default(), context))
}

/// The pairs with their scores alone.
fn lexicon(content: impl AsRef<[u8]>) -> (Result<Lexicon>, String) {
    let bare = |entry: palama::Entry| palama::Entry::new(entry.source, entry.target, entry.score);
    opened(content.as_ref(), |path, context| {
        Ok(Lexicon { entries: Lexicon::open_with(path, context)?.entries.into_iter().map(bare).collect() })
    })
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T>, expected: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}

#[track_caller]
fn assert_same(found: &Space, expected: &Space) {
    assert!(found.words().iter().eq(expected.words().iter()), "the words differ");
    assert!(found.vectors() == expected.vectors(), "the vectors differ");
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// Values of many magnitudes.
fn random_space(rows: usize, dimension: usize) -> Space<'static> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let value = |_| random.random_range(-1.0..1.0) * 10f32.powi(random.random_range(-6..3));
    let vectors = Matrix::new((0..rows * dimension).map(value).collect(), dimension).unwrap();
    Space::new(Vocabulary::new((0..rows).map(|row| format!("wörd{row}"))).unwrap(), vectors).unwrap()
}
