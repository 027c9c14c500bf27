//! `export`, `report`, `mine` and `align-words`.
#![cfg(feature = "cli")]

use super::*;

#[test]
fn the_commands_write_their_files_and_spare_their_inputs() {
    let folder = tempfile::tempdir().unwrap();
    MODEL.save(folder.path().join("m.plm")).unwrap();
    for (language, name) in ["a.txt", "b.txt"].into_iter().enumerate() {
        let line = |first: usize| format!("{} {}\r\n", word(language, first), word(language, first + 1));
        std::fs::write(folder.path().join(name), format!("\u{feff}{}\r\n{}", line(0), line(2))).unwrap();
    }
    let cases = [
        ("export m.plm -o /dev/stdout --top 1 --reverse", 0, format!("{}\t{}\t1.0", word(1, 0), word(0, 0))),
        ("export m.plm --format moses -o lex.gz", 0, "lex.f2e.gz and lex.e2f.gz".into()),
        ("export m.plm -o g.xlsx --best 7 -k 1 --sort alphabet", 0, "wrote 7 entries".into()),
        ("export g.xlsx -o g.tbx --no-names", 0, "wrote 7 entries".into()),
        ("evaluate m.plm g.tbx --json", 0, "\"coverage\"".into()),
        ("export g.xlsx -o g.xlsx", 2, "one of the inputs".into()),
        ("export g.xlsx -f moses -o lex", 1, "needs a model".into()),
        ("export m.plm -f vmap -o v --best 5", 2, "keeping the best entries applies only to".into()),
        ("export g.xlsx -o a.tsv --top 5", 1, "the most frequent words needs a model".into()),
        ("export m.plm --through m.plm -o a.tsv", 1, "same two languages".into()),
        ("translate m.plm --through m.plm a", 1, "same two languages".into()),
        ("export m.plm -o m.plm", 2, "one of the inputs".into()),
        ("export m.plm -o a.tsv --source-spm x --target-spm x", 2, "marian and vmap".into()),
        ("export m.plm -f vmap -o v --source-spm a.txt --target-spm a.txt", 1, "a.txt: this is not".into()),
        ("report m.plm -o a.html", 0, "wrote a.html".into()),
        ("align-words m.plm a.txt b.txt", 0, "0-0 1-1\n\n0-0 1-1\n".into()),
        ("mine m.plm b.txt a.txt --reverse --line-numbers", 0, "\t3\t3\n".into()),
        ("mine m.plm a.txt m.plm", 1, "m.plm, line 1: this is not UTF-8".into()),
    ];
    for (arguments, status, expected) in cases {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_palama"));
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            output.status.code() == Some(status) && printed.contains(&expected),
            "{arguments}: {printed}"
        );
    }
}
