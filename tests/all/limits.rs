//! Every long call can be cancelled, and a limit on memory never ends in a crash.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::cell::Cell;
use std::fs;
use std::ops::ControlFlow;
use std::process::{Command, Output};

use palama::{Alignment, Context, Error, Event, Rating, Side, Space, Step, Transform};
use tempfile::TempDir;

use crate::outputs::palama;
use crate::store::small_alignment;
use crate::synthetic::{dictionary, pair, space, vectors, word};

fn limited(folder: &TempDir, limit: &str, arguments: &str) -> Output {
    let script = format!("ulimit -c 0; ulimit {limit}; exec \"$0\" --device cpu --threads 32 {arguments}");
    let mut shell = Command::new("sh");
    shell.current_dir(folder).args(["-c", &script, env!("CARGO_BIN_EXE_palama")]).output().unwrap()
}

#[test]
fn an_observer_cancels_searches_translations_transforms_and_saves() {
    let folder = tempfile::tempdir().unwrap();
    let (stored, out) = (folder.path().join("model.plm"), folder.path().join("out.plm"));
    small_alignment().save(&stored).unwrap();
    let model = Alignment::open(stored).unwrap();
    let (space, translator, words) =
        (model.source(), model.translator(Side::Source), [word(0, 1), word(0, 2)]);
    let transform = model.transform(Side::Source);
    let scores = palama::evaluate(&translator, &dictionary(0..30), &Context::new()).unwrap();
    let refusing = || Context::new().with_observer(|_| ControlFlow::Break(()));
    let outcomes = [
        space.neighbors_of_words(&words, 3, &refusing()).map(drop),
        space.search(space.vectors(), 3, &refusing()).map(drop),
        translator.words(&words, 3, &refusing()).map(drop),
        translator.vectors(space.vectors(), 3, &refusing()).map(drop),
        palama::evaluate(&translator, &dictionary(0..30), &refusing()).map(drop),
        Transform::fit(&[Step::Center], space.vectors(), &refusing()).map(drop),
        transform.apply(space.vectors(), &refusing()).map(drop),
        transform.apply_to_space(space, &refusing()).map(drop),
        transform.save_with(&out, &refusing()),
        model.save_with(&out, &refusing()),
        scores.save_errors_with(&translator, out.with_extension("tsv"), &refusing()),
        dictionary(0..30).save_with(out.with_extension("tsv"), &refusing()),
    ];
    for (number, outcome) in outcomes.iter().enumerate() {
        assert!(matches!(outcome, Err(Error::Cancelled)), "call {number}: {outcome:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_failed_model_warns_its_caller_once() {
    let [source, target] = [0, 1].map(|language| space(language, vectors(600, 32, language as u64)));
    let mut options = palama::AlignOptions::default();
    options.keep_failed = true;
    let model = palama::align(&source, &target, &options, &Context::new()).unwrap();
    let warnings = Cell::new(0);
    let context = Context::new().with_observer(|event| {
        warnings.set(warnings.get() + usize::from(matches!(event, Event::Warning(_))));
        ControlFlow::Continue(())
    });
    for row in 0..2 {
        model.translator(Side::Source).words(&[word(0, row)], 1, &context).unwrap();
    }
    assert_eq!((model.verdict().rating, warnings.get()), (Rating::Failed, 1));
}

#[test]
fn many_threads_fit_a_limit_on_memory_and_too_many_dimensions_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for (space, name) in pair(1500, 32, 0.1).iter().zip(["a.plm", "b.plm"]) {
        space.save(at(name)).unwrap();
    }
    dictionary(0..200).save(at("seeds.tsv")).unwrap();
    let output = limited(&folder, "-v 400000", "align a.plm b.plm -d seeds.tsv -o model.plm");
    assert!(output.status.success(), "{output:?}");

    for (language, name) in ["c.plm", "d.plm"].into_iter().enumerate() {
        space(language, vectors(20, palama::MAX_DIMENSION, language as u64)).save(at(name)).unwrap();
    }
    for arguments in [
        "align c.plm d.plm -o model.plm",
        "align c.plm d.plm -d seeds.tsv -o model.plm",
        "process c.plm ppa -o e.plm",
        "vecmap map --supervised seeds.tsv c.plm d.plm e.vec f.vec",
    ] {
        let output = limited(&folder, "-v 1000000", arguments);
        let is_named = String::from_utf8_lossy(&output.stderr).contains("not enough memory");
        assert!(output.status.code() == Some(1) && is_named, "{arguments}: {output:?}");
    }
}

#[test]
fn commands_check_a_small_store_that_the_library_only_maps_and_info_describes_a_transform() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plm");
    space(0, vectors(100, 512, 0)).save(&path).unwrap();
    assert!(
        palama(&folder, "process a.plm --limit 9 center -o b.plm --save-transform t.plm").status.success()
    );
    assert!(palama(&folder, "info t.plm").stdout.starts_with(b"a transform from 512"));

    let mut bytes = fs::read(&path).unwrap();
    bytes[100_000] ^= 1;
    fs::write(&path, bytes).unwrap();
    dictionary(0..9).save(folder.path().join("test.tsv")).unwrap();
    assert!(Space::open(&path).is_ok());
    for arguments in ["compare a.plm b.plm --test test.tsv", "info a.plm", "neighbors a.plm word"] {
        let output = palama(&folder, arguments);
        assert!(String::from_utf8_lossy(&output.stderr).contains("fails its checksum"), "{output:?}");
    }
}
