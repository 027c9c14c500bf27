//! A write that is cut short leaves the old files, and bad input is refused in little memory.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use super::*;

/// Each kind of output, and the files that it replaces.
const WRITES: [(&str, &[&str]); 6] = [
    ("convert in.plm out.plm", &["out.plm"]),
    ("convert in.plm out.vec", &["out.vec"]),
    ("convert in.plm out.bin.gz", &["out.bin.gz"]),
    ("convert in.plm out.npy", &["out.npy", "out.vocab"]),
    ("clean in.txt -o out.txt --keep-numerals", &["out.txt"]),
    ("clean in.txt -o out.gz --keep-numerals", &["out.gz"]),
];

/// The command line, run by a shell after `setup`.
fn palama(folder: &TempDir, setup: &str, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    let script = format!("ulimit -c 0; {setup}; exec \"$0\" --threads 2 {arguments}");
    shell.current_dir(folder).args(["-c", &script, env!("CARGO_BIN_EXE_palama")]);
    shell
}

/// Inputs whose outputs outgrow 8 KiB, but for the list of words, and old files under `names`.
fn folder_with(names: &[&str]) -> TempDir {
    let (folder, _) = file("in.txt", (0..9000).map(|line| format!("{line} a b\n")).collect::<String>());
    random_space(300, 50).save(folder.path().join("in.plm")).unwrap();
    names.iter().for_each(|name| fs::write(folder.path().join(name), old(name)).unwrap());
    folder
}

/// A word list is replaced only with its matrix, so that one is real.
fn old(name: &str) -> &'static [u8] {
    let matrix = b"\x93NUMPY\x01\0\x33\0{'descr':'<f4','fortran_order':False,'shape':(1,1)}\0\0\0\0";
    if name.ends_with(".npy") { matrix } else { b"old" }
}

fn temporary_files(folder: &TempDir) -> usize {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.as_encoded_bytes().starts_with(b".palama-")).count()
}

fn are_old(folder: &TempDir, names: &[&str]) -> bool {
    names.iter().all(|name| fs::read(folder.path().join(name)).unwrap() == old(name))
}

/// Past a limit on a file's size, the system kills the writer outright or, if it may not, fails the write.
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_files() {
    for (arguments, names) in WRITES {
        let folder = folder_with(names);
        let full = palama(&folder, "trap '' XFSZ; ulimit -f 16", arguments).output().unwrap();
        let is_named = String::from_utf8_lossy(&full.stderr).starts_with(&format!("error: {}: ", names[0]));
        assert!(full.status.code() == Some(1) && is_named, "{arguments}: {full:?}");
        assert!(are_old(&folder, names) && temporary_files(&folder) == 0, "{arguments}");

        let killed = palama(&folder, "ulimit -f 16", arguments).output().unwrap();
        assert!(killed.status.signal() == Some(libc::SIGXFSZ) && are_old(&folder, names), "{arguments}");
        assert_eq!(temporary_files(&folder), 0, "{arguments}");
    }
}

/// Ctrl-C stops a whole pipeline, so the input ends just as the signal arrives.
#[test]
fn ctrl_c_leaves_the_old_file_and_nothing_else() {
    let folder = folder_with(&["out.txt"]);
    for _ in 0..20 {
        let mut command = palama(&folder, ":", "clean - -o out.txt");
        let mut clean = command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut input = clean.stdin.take().unwrap();
        // More than a pipe holds, so the command is under way when this returns.
        input.write_all(&b"some text\n".repeat(10_000)).unwrap();
        let mut interrupter = Command::new("sh");
        interrupter.args(["-c", &format!("kill -INT {}", clean.id())]).stdout(input).status().unwrap();
        drop(interrupter);
        assert_eq!(clean.wait().unwrap().code(), Some(130));
        assert!(are_old(&folder, &["out.txt"]) && temporary_files(&folder) == 0);
    }
}

#[test]
fn cancelling_a_save_leaves_the_old_files() {
    for (_, names) in &WRITES[..4] {
        let folder = folder_with(names);
        let context = Context::new().with_observer(|event| match event {
            palama::Event::Progress(progress) if progress.stage == "writing" => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        });
        let saved = random_space(9, 2).save_with(folder.path().join(names[0]), &Default::default(), &context);
        assert_refused(saved, "cancelled");
        assert!(are_old(&folder, names) && temporary_files(&folder) == 0);
    }
}

#[test]
fn standard_output_is_appended_to_and_may_close_early() {
    let (folder, path) = file("all.txt", "old\n");
    fs::write(folder.path().join("in.txt"), "New!").unwrap();
    assert!(palama(&folder, ":", "clean in.txt -o - >> all.txt").output().unwrap().status.success());
    assert_eq!(fs::read(path).unwrap(), b"old\nnew\n");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(palama(&folder, ":", "clean in.txt -o -").stdout(writer).output().unwrap().status.success());
}

#[test]
fn bad_input_is_refused_within_caps_on_memory_and_time() {
    let bomb = |start: &str, filler: &str, end: &str| {
        [gzip(start), gzip(format!("{}{end}", filler.repeat(1 << 19))).repeat(8000)].concat()
    };
    let mut model = fasttext::model();
    model[40..44].copy_from_slice(&99_999_998_u32.to_le_bytes());
    model[118..126].copy_from_slice(&100_000_000_u64.to_le_bytes());
    let npy = b"\x93NUMPY\x01\0\x39\0{'descr':'<f8','fortran_order':True,'shape':(9999,16384)}";
    let cases: [(&str, Vec<u8>, &str); 9] = [
        ("info in", b"99999999 16384\na 1 2\n".into(), "should have 16384"),
        ("info in", b"99999999 16384\na \0\0\0\0".into(), "cut off"),
        ("info in", model, "cut off"),
        ("info in", npy.into(), "cut off"),
        ("info in", bomb("9 2\n", " ", "\n"), "expands more than"),
        ("info in", bomb("9 2\na 1 2\n", "1", ""), "line 3: the line is longer"),
        ("align in.plm in.plm -d in -o out.plm", bomb("a b\n", "c", ""), "line 2: the line is longer"),
        ("clean in -o out", bomb("", "a", "\n"), "expands more than"),
        ("train in -o out.plm", bomb("", "a", ""), "expands more than"),
    ];
    let folder = folder_with(&[]);
    fs::write(folder.path().join("in.vocab"), "a\n".repeat(9999)).unwrap();
    for (arguments, content, cause) in cases {
        fs::write(folder.path().join("in"), content).unwrap();
        let output = palama(&folder, "ulimit -d 500000; ulimit -t 60", arguments).output().unwrap();
        let is_explained = String::from_utf8_lossy(&output.stderr).contains(cause);
        assert!(output.status.code() == Some(1) && is_explained, "{cause}: {output:?}");
    }
}
