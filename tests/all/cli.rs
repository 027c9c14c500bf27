//! The main commands, run as a user would.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::synthetic::{self, word};

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

fn palama(folder: &Path, arguments: &str, stdin: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn the_sample_aligns_with_no_dictionary() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["en.vec.gz", "fr.vec.gz", "en-fr.test.tsv"] {
        std::fs::copy(
            Path::new(env!("CARGO_MANIFEST_DIR")).join("sample").join(name),
            folder.path().join(name),
        )
        .unwrap();
    }
    let run = |arguments: &str, stdin: &str| palama(folder.path(), arguments, stdin);
    assert_eq!(run("align en.vec.gz fr.vec.gz -o m.plm --json", "").json()["verdict"]["rating"], "good");
    assert_eq!(run("info m.plm --json", "").json()["source"]["words"], 5000);
    let scores = run("evaluate m.plm en-fr.test.tsv --json", "").json();
    assert!(scores["p_at_1"].as_f64().unwrap() > 0.8 && scores["coverage"] == 1.0, "{scores}");

    let typed = run("translate m.plm", "\u{feff}House\r\n\r\nxyzzy\n water ");
    let columns: Vec<Vec<&str>> =
        typed.stdout.lines().map(|line| line.split('\t').take(2).collect()).collect();
    assert_eq!((typed.status, columns), (0, vec![vec!["House", "maison"], vec!["water", "eau"]]));
    assert!(typed.stderr.contains("xyzzy"));
    assert!(run("translate m.plm --reverse chien -k 2", "").stdout.starts_with("chien\tdog\t0."));
    assert_eq!(run("translate m.plm xyzzy", "").status, 1);

    let near = run("neighbors en.vec.gz dog -k 3", "").stdout;
    assert!(
        near.lines().count() == 3 && near.contains("dog\tdogs\t") && !near.contains("dog\tdog\t"),
        "{near}"
    );

    assert_eq!(run("map m.plm en.vec.gz -o mapped.vec", "").status, 0);
    let mapped = palama::Space::open(folder.path().join("mapped.vec")).unwrap();
    assert!(
        mapped.vectors() == palama::Alignment::open(folder.path().join("m.plm")).unwrap().source().vectors()
    );
}

#[test]
fn exit_statuses_tell_failure_from_bad_input_and_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    for (language, name) in ["a.vec", "b.vec"].into_iter().enumerate() {
        let unrelated = synthetic::space(language, synthetic::vectors(600, 32, language as u64));
        unrelated.save(folder.path().join(name)).unwrap();
    }
    let run = |arguments: &str| palama(folder.path(), arguments, "");
    let failed = run("align a.vec b.vec -o m.plm");
    assert!(
        failed.status == 3 && failed.stderr.contains("What to try") && !folder.path().join("m.plm").exists()
    );
    assert_eq!(run("align a.vec b.vec -o m.plm --keep-failed").status, 3);
    assert!(run(&format!("translate m.plm {}", word(0, 1))).stderr.contains("failed"));

    assert_eq!(run("align a.vec missing.vec -o m.plm").status, 1);
    assert_eq!(run("align a.vec b.vec -o no/folder/m.plm").status, 1);
    assert_eq!(run("align a.vec b.vec -o a.vec").status, 2);
    assert_eq!(run("align a.vec b.vec -o m.plm --no-self-learning").status, 2);
}

#[test]
fn words_on_standard_input_may_end_in_cr() {
    let ran = palama(&crate::words::fixture(""), "neighbors turkish.vec -k 1", "İstanbul\rIŞIK\r");
    assert_eq!(ran.stdout, "İstanbul\tev\t0.7071\nIŞIK\tev\t0.7071\n", "{}", ran.stderr);
}

#[test]
fn a_line_on_standard_input_has_a_limit() {
    let input = format!("İstanbul\n{}", "a".repeat(palama::formats::MAX_LINE_LENGTH + 1));
    let ran = palama(&crate::words::fixture(""), "neighbors turkish.vec -k 1", &input);
    assert_eq!((ran.status, &*ran.stdout), (1, "İstanbul\tev\t0.7071\n"));
    assert!(ran.stderr.contains("line 2 of standard input is longer") && ran.stderr.len() < 200);
}
