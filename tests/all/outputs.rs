//! A job never replaces what it reads, and writes as a shell's redirection would.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use palama::corpus::{CleanOptions, clean};
use palama::{Alignment, Context, Error, ReadOptions, Space};
use tempfile::TempDir;

use crate::synthetic::{space, vectors, word};

/// The user `nobody`.
const OTHER_USER: u32 = 65534;

pub fn shell(folder: &TempDir, program: &Path, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(folder).args(["-c", &format!("exec \"$0\" {arguments}")]).arg(program);
    shell
}

pub fn palama(folder: &TempDir, arguments: &str) -> Output {
    shell(folder, env!("CARGO_BIN_EXE_palama").as_ref(), arguments).output().unwrap()
}

fn inputs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    for name in ["x.vec", "m.npy"] {
        space(0, vectors(20, 4, 0)).save(at(name)).unwrap();
    }
    fs::create_dir(at("d")).unwrap();
    for name in ["t.txt", "seeds.tsv", "other.vocab", "lex.f2e", "d/en-es.tsv"] {
        fs::write(at(name), "One two\n").unwrap();
    }
    fs::write(at("d/es-fr.tsv"), "two deux\n").unwrap();
    fs::hard_link(at("x.vec"), at("hard.vec")).unwrap();
    for (target, link) in
        [("x.vec", "soft.vec"), ("../seeds.tsv", "d/en-ca.tsv"), ("d/en-fr.tsv", "later.tsv")]
    {
        symlink(target, at(link)).unwrap();
    }
    folder
}

fn contents(folder: &TempDir) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = ["", "d"].iter().flat_map(|part| fs::read_dir(folder.path().join(part)).unwrap());
    entries.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), fs::read(path).ok())).collect()
}

#[test]
fn no_command_replaces_an_input_or_a_stranger() {
    const INPUT: &str = "is one of the inputs";
    let folder = inputs();
    let before = contents(&folder);
    for (arguments, cause) in [
        ("convert x.vec x.vec --limit 10", INPUT),
        ("convert x.vec hard.vec", INPUT),
        ("convert soft.vec d/../x.vec", INPUT),
        ("convert - x.vec < x.vec", INPUT),
        ("convert m.npy m.vocab --format text", INPUT),
        ("convert m.npy t.txt --words t.txt", INPUT),
        ("convert m.npy m.npy.gz", "would replace m.vocab"),
        ("convert x.vec other.npy", "would replace other.vocab"),
        ("clean t.txt -o - >> t.txt", INPUT),
        ("clean t.txt -o /dev/stdout --json", "two outputs"),
        ("translate m.plm < t.txt >> t.txt", INPUT),
        ("neighbors m.npy word >> m.vocab", INPUT),
        ("info x.vec >> hard.vec", INPUT),
        ("evaluate m.plm seeds.tsv >> seeds.tsv", INPUT),
        ("mine t.txt seeds.tsv >> t.txt", INPUT),
        ("align-words t.txt seeds.tsv >> t.txt", INPUT),
        ("infer d --from en --to fr >> d/en-es.tsv", INPUT),
        ("train t.txt -o t.txt", INPUT),
        ("process x.vec unit -o new.plm --save-transform ./new.plm", "two outputs"),
        ("infer d --from en --to fr -o d/en-es.tsv", INPUT),
        ("infer d --from en --to fr -o seeds.tsv", INPUT),
        ("infer d --from en --to fr -o d/en-fr.tsv", "next time"),
        ("infer d --from en --to fr -o later.tsv", "next time"),
        ("vecmap map --supervised seeds.tsv x.vec x.vec a.vec b.vec --log seeds.tsv", INPUT),
        ("vecmap map --identical x.vec m.npy a.vec x.vec", INPUT),
        ("vecmap map --identical x.vec x.vec a.vec a.vec", "two outputs"),
        ("compare x.vec x.vec --test seeds.tsv --resume seeds.tsv", INPUT),
        ("export m.plm -f moses -o lex", "would replace lex.f2e"),
        ("export m.plm -f source-vectors -o other.npy", "would replace other.vocab"),
        ("testset frequent m.npy x.vec seeds.tsv -o m.vocab", INPUT),
    ] {
        let output = palama(&folder, arguments);
        let is_named = String::from_utf8_lossy(&output.stderr).contains(cause);
        assert!(output.status.code() == Some(2) && is_named, "{arguments}: {output:?}");
        assert!(contents(&folder) == before, "{arguments}");
    }
    for arguments in ["convert x.vec m.npy --limit 5", "infer d --from en --to fr --method otic -o d/out.tsv"]
    {
        assert!(palama(&folder, arguments).status.success(), "{arguments}");
    }
}

#[test]
fn the_library_has_the_same_guard() {
    let folder = inputs();
    let (at, before) = (|name: &str| folder.path().join(name), contents(&folder));
    let cleaned = clean(&[at("x.vec")], at("hard.vec"), &CleanOptions::default(), &Context::new());
    assert!(matches!(cleaned, Err(Error::Conflict(_))));
    assert!(matches!(Space::open(at("x.vec")).unwrap().save(at("other.npy")), Err(Error::Conflict(_))));
    assert!(matches!(palama::Files::new().reads([at("absent.vec")]).check(), Err(Error::Io { .. })));
    let (mut top, context) = (ReadOptions::default(), &Context::new());
    top.limit = Some(10);
    let top = Space::open_with(at("x.vec"), &top, context).unwrap();
    assert!(matches!(top.save(at("soft.vec")), Err(Error::Conflict(_))));
    let mut options = crate::align::supervised((0..10).map(|row| (word(0, row), word(0, row))).collect());
    options.keep_failed = true;
    let model = palama::align(&top, &top, &options, context).unwrap();
    assert!(matches!(model.save(at("x.vec")), Err(Error::Conflict(_))));
    assert!(contents(&folder) == before);

    model.save(at("model")).unwrap();
    let model = Alignment::open(at("model")).unwrap();
    let translator = model.translator(palama::Side::Source);
    let scores = palama::evaluate(&translator, options.dictionary.as_ref().unwrap(), context).unwrap();
    for outcome in [
        palama::export(&model, at("model"), &Default::default(), context).map(drop),
        palama::write_report(&model, at("model"), &Default::default(), context),
        scores.save_errors(&translator, at("model")),
        model.transform(palama::Side::Source).save(at("model")),
    ] {
        assert!(matches!(outcome, Err(Error::Conflict(_))), "{outcome:?}");
    }
    assert!(scores.save_errors(&translator, at("errors.xlsx")).is_err());
    Space::open(at("x.vec")).unwrap().save(at("x.vec")).unwrap();
}

#[test]
fn descriptors_are_appended_to_and_a_dash_is_standard_output() {
    let folder = inputs();
    for output in ["/dev/fd/1 >>", "/proc/self/fd/1 >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
        fs::write(folder.path().join("log"), "old\n").unwrap();
        palama(&folder, &format!("clean t.txt -q -o {output} log"));
        assert_eq!(fs::read(folder.path().join("log")).unwrap(), b"old\none two\n", "{output}");
    }
    for arguments in
        ["convert x.vec -", "process x.vec unit -o -", "infer d --from en --to fr --method otic -o -"]
    {
        let output = palama(&folder, arguments);
        assert!(output.status.success() && !folder.path().join("-").exists(), "{output:?}");
        assert!(arguments.starts_with("infer") || output.stdout.starts_with(b"20 4\n"));
    }
    for arguments in
        ["convert x.vec - --format npy", "export m.plm -f moses -o d/", "export m.plm -f moses -o ."]
    {
        let output = palama(&folder, arguments);
        assert!(String::from_utf8_lossy(&output.stderr).contains("needs a file's name"), "{output:?}");
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let folder = inputs();
    assert!(palama(&folder, "clean t.txt -o later.tsv").status.success());
    assert_eq!(fs::read(folder.path().join("d/en-fr.tsv")).unwrap(), b"one two\n");
    assert!(folder.path().join("later.tsv").is_symlink());
}

#[test]
fn owners_and_permissions_count_as_in_a_shell() {
    let folder = inputs();
    let at = |name: &str| folder.path().join(name);
    let set_mode = |name, mode| fs::set_permissions(at(name), Permissions::from_mode(mode)).unwrap();
    let is_root = fs::metadata(&folder).unwrap().uid() == 0;
    // Root may write anything, so it runs a copy of the program as another user.
    Command::new("cp").arg(env!("CARGO_BIN_EXE_palama")).arg(at("palama")).status().unwrap();
    let as_user = |output: &str| {
        let mut command = shell(&folder, &at("palama"), &format!("clean t.txt -o {output}"));
        if is_root {
            command.uid(OTHER_USER).gid(OTHER_USER);
        }
        command.output().unwrap()
    };
    let state = |name| {
        let file = fs::metadata(at(name)).unwrap();
        (fs::read_to_string(at(name)).unwrap(), file.uid(), file.mode() & 0o777)
    };
    let owner = state("seeds.tsv").1;
    for (name, mode) in [
        ("", 0o777),
        ("t.txt", 0o644),
        ("seeds.tsv", 0o444),
        ("lex.f2e", 0o666),
        ("d/en-es.tsv", 0o666),
        ("d", 0o555),
    ] {
        set_mode(name, mode);
    }
    assert!(String::from_utf8_lossy(&as_user("seeds.tsv").stderr).contains("Permission denied"));
    assert_eq!(state("seeds.tsv").0, "One two\n");
    for name in ["lex.f2e", "d/en-es.tsv"] {
        assert!(as_user(name).status.success());
        assert_eq!(state(name), ("one two\n".into(), owner, 0o666));
    }
    set_mode("d", 0o755);
    if is_root {
        chown(at("seeds.tsv"), Some(OTHER_USER), None).unwrap();
        palama(&folder, "clean t.txt -o seeds.tsv");
        assert_eq!(state("seeds.tsv"), ("one two\n".into(), OTHER_USER, 0o444));
    }
}
