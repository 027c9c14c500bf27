//! `convert` and `info`.
#![cfg(feature = "cli")]

use std::process::{Command, Output, Stdio};

use super::*;

fn palama(folder: &TempDir, arguments: &str, input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
    command.current_dir(folder).args(arguments.split(' '));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn vectors_go_from_a_pipe_to_a_store_and_back() {
    let folder = tempfile::tempdir().unwrap();
    let input = gzip("cat 0.5 1\ndog 2 3\ncar 4 5\n");
    assert!(palama(&folder, "convert - a.plm --limit 2 --language en", &input).status.success());
    let store = std::fs::read(folder.path().join("a.plm")).unwrap();
    for output in [palama(&folder, "info a.plm --json", b""), palama(&folder, "info - --json", &store)] {
        let info: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(info, serde_json::json!({ "words": 2, "dimension": 2, "language": "en" }));
    }
    let text = palama(&folder, "convert a.plm /dev/stdout --format glove --digits six", b"").stdout;
    assert_eq!(text, b"cat 0.5 1\ndog 2 3\n");
}

#[test]
fn bad_input_exits_with_1_and_a_bad_output_is_found_first() {
    let (folder, _) = file("a.vec", "2 2\ncat 1 2\ndog 1\n");
    let cases = [
        ("info a.vec", "a.vec, line 3"),
        ("info absent.vec", "absent.vec"),
        ("convert a.vec a.doc", "a.doc"),
        ("convert a.vec absent/a.plm", "absent/a.plm"),
    ];
    for (arguments, cause) in cases {
        let output = palama(&folder, arguments, b"");
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
