//! Vector files as users really have them.

use palama::formats::{MAX_LINE_LENGTH, MAX_WORD_LENGTH};
use palama::{ReadOptions, Space};

use super::*;

const CLEAN: &str = "2 3\ncat 0.5 -1.25 2\ndog 1e-3 0.25 -7.5\n";
const VALUES: [f32; 6] = [0.5, -1.25, 2.0, 1e-3, 0.25, -7.5];

/// Checks the words and values, and returns the notes.
#[track_caller]
fn assert_reads(content: impl AsRef<[u8]>, words: [&[u8]; 2]) -> String {
    let (space, notes) = space(content);
    let space = space.unwrap();
    assert_eq!(space.words().iter().collect::<Vec<_>>(), words);
    assert_eq!(space.vectors().values(), VALUES);
    notes
}

fn binary(after_vector: &[u8]) -> Vec<u8> {
    let (cat, dog) = bytemuck::cast_slice::<f32, u8>(&VALUES).split_at(12);
    [b"2 3\ncat ", cat, after_vector, b"dog ", dog, after_vector].concat()
}

#[test]
fn layout_and_encoding_do_not_matter() {
    let layouts = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', " \n"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace(' ', "   "),
        CLEAN.replace("0.5", "+.5E0"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}{CLEAN}"),
        format!("\n{CLEAN}"),
    ];
    for text in layouts.iter().flat_map(|text| [text, &text[text.find("cat").unwrap()..]]) {
        for content in [text.into(), gzip(text), utf16(text.trim_start_matches('\u{feff}'))] {
            assert_eq!(assert_reads(content, [b"cat", b"dog"]), "");
        }
    }
}

#[test]
fn binary_vectors_may_end_in_a_newline_or_not() {
    for content in [binary(b""), binary(b"\n"), gzip(binary(b"\n"))] {
        assert_eq!(assert_reads(content, [b"cat", b"dog"]), "");
    }
    let separators = [*b"\n \n=", *b"  \n\xbd"].map(f32::from_le_bytes);
    let content = [b"1 2\ncat ", bytemuck::cast_slice::<f32, u8>(&separators), b"\n"].concat();
    assert_eq!(space(content).0.unwrap().vector("cat").unwrap(), separators);
}

#[test]
fn words_keep_their_spaces() {
    let unicode = ["a\u{a0}b", "\u{a0}", "\u{2009}", "\u{85}", "\u{2028}"];
    for word in
        unicode.into_iter().chain(["new york", ". . .", "route 66", "web 2.0", "", " ", "1990", "nan"])
    {
        let text = CLEAN.replace("dog", word);
        assert_reads(&text, [b"cat", word.as_bytes()]);
        assert_reads(&text[4..], [b"cat", word.as_bytes()]);
        assert_reads(CLEAN.replace("cat", word), [word.as_bytes(), b"dog"]);
    }
}

#[test]
fn invalid_utf8_is_kept() {
    let notes = assert_reads(b"2 3\nca\xc3 0.5 -1.25 2\n\xff 1e-3 0.25 -7.5\n", [b"ca\xc3", b"\xff"]);
    assert!(notes.contains("not UTF-8 (kept as they are): 2"), "{notes}");
}

#[test]
fn the_first_of_repeated_words_is_found() {
    let (space, notes) = space(CLEAN.replace("dog", "cat"));
    assert_eq!(space.unwrap().vector("cat").unwrap(), &VALUES[..3]);
    assert!(notes.contains("repeated words (look-ups find the first): 1"), "{notes}");
}

#[test]
fn a_count_that_is_too_low_or_off_by_one_is_only_noted() {
    for count in ["1", "3"] {
        for clean in [CLEAN.into(), binary(b"\n")] {
            let notes = assert_reads([count.as_bytes(), &clean[1..]].concat(), [b"cat", b"dog"]);
            assert!(notes.contains(&format!("says {count} words, but the file has 2")), "{notes}");
        }
    }
}

#[test]
fn zero_vectors_and_alphabetical_order_are_noted() {
    assert!(space("a 1 2\nb 0 -0.0\n").1.contains("zero vectors: 1, such as \"b\""));
    let sorted: String = (100..300).map(|number| format!("w{number} 1 2\n")).collect();
    assert!(space(sorted).1.contains("alphabetical order"));
}

#[test]
fn bad_rows_are_refused_with_their_line() {
    for value in ["nan", "-nan", "-nan(ind)", "inf", "-Infinity", "1e30"] {
        assert_refused(space(CLEAN.replace("0.25", value)).0, "line 3: the vector of \"dog\" holds NaN");
    }
    assert_refused(
        space(CLEAN.replace(" -1.25", "")).0,
        "line 2: \"cat 0.5 2\" has 2 numbers and should have 3",
    );
    assert_refused(
        space(CLEAN.replace(" 2\n", " 2 0.75\n")).0,
        "line 2: \"cat 0.5 -1.25 2 0.75\" has more than 3 numbers",
    );
    assert_refused(space(CLEAN.replace("0.25", "0,25")).0, "line 3: \"0,25\" is not a number");
    assert_refused(space(CLEAN.replace("2\nd", "2d")).0, "line 2");
    assert_refused(space(CLEAN.replace('\n', "\r")).0, "CR alone");
    assert_refused(space("2 2\na 1 2 3\nb 4 5 6\n").0, "more than the 2 numbers");
}

#[test]
fn a_cut_off_file_is_refused() {
    assert_refused(space(&CLEAN[..CLEAN.len() - 6]).0, "line 3");
    assert_refused(space("3 2\ncat 0.5 0.25\ndog 0.5 0.2").0, "line 3: the file is cut off");
    assert_refused(space(&binary(b"")[..34]).0, "binary word 2: the file is cut off");
    assert_refused(space(&gzip(CLEAN)[..30]).0, "gzip data is cut off");
    for count in ["4", "1000000000000000000"] {
        for clean in [CLEAN.into(), binary(b"\n")] {
            let cause = format!("cut off: its header says {count} words, but it has 2");
            assert_refused(space([count.as_bytes(), &clean[1..]].concat()).0, &cause);
        }
    }
}

#[test]
fn gzip_may_have_several_members_and_be_padded_with_zeros() {
    let members = [gzip(&CLEAN[..9]), gzip(""), gzip(&CLEAN[9..])].concat();
    assert_reads([&members[..], &[0; 100_000]].concat(), [b"cat", b"dog"]);
    assert_refused(space([&members[..], &[0; 9], b"something else"].concat()).0, "damaged");
}

#[test]
fn a_list_may_end_its_lines_in_cr_but_a_stray_one_splits_none() {
    let lines =
        |text: &str| opened(text.as_bytes(), |path, context| palama::formats::read_lines(path, context)).0;
    assert_eq!(lines("casa\ragua\r").unwrap(), ["casa", "agua"]);
    assert_eq!(lines("a\rb\r\nc\n").unwrap(), ["a\rb", "c"]);
    assert_refused(lines(&"casa\r".repeat(MAX_LINE_LENGTH)), "CR alone");
    assert_refused(lines("%PDF-1.4\n"), "PDF");
}

#[test]
fn lines_are_counted_across_blocks_and_a_limit_stops_before_a_fault() {
    let text: String = (0..90_000).map(|row| format!("{row} 0.125 -0.5 {row}.5\n")).collect();
    let (_folder, path) = file("long", text + "bad 1\n");
    for threads in [1, 2, 5] {
        let context = Context::new().with_threads(threads);
        let open = |limit| Space::open_with(&path, &ReadOptions { limit, ..Default::default() }, &context);
        assert_refused(open(None), "line 90001:");
        let top = open(Some(90_000)).unwrap();
        assert!(top.vectors().iter().map(|row| row[2]).eq((0..90_000).map(|row| row as f32 + 0.5)));
        assert_refused(open(Some(0)), "at least one word");
    }
}

#[test]
fn other_files_are_named() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b"1 2 3 6 2 2166136261 < >\n0 0.5 -1\n", "floret"),
        (b"5 3\n", "no vectors"),
        (b"\n<!DOCTYPE html>\n<title>404</title>", "HTML"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"PK\x03\x04", "zip"),
        (b"\x80\x04\x95", "pickle"),
        (b"\x01\x00\x02", "binary data"),
        (b"cat\tchat\n", "line 1: expected a word and its numbers"),
    ];
    cases.into_iter().for_each(|(content, cause)| assert_refused(space(content).0, cause));
}

#[test]
fn input_past_a_limit_is_refused() {
    assert_refused(space("1 99999999999999999999999\na 1\n").0, "1 to 16384 dimensions");
    assert_refused(space("1 0\na\n").0, "1 to 16384 dimensions");
    assert_refused(space(CLEAN.replace("dog", &"o".repeat(MAX_WORD_LENGTH + 1))).0, "line 3: the word");
    assert_refused(
        space(CLEAN.to_owned() + &" ".repeat(3 * MAX_LINE_LENGTH)).0,
        "line 4: the line is longer",
    );
}

#[test]
fn a_gzip_bomb_is_refused() {
    let (_folder, path) = file("bomb", gzip(vec![b'\n'; 1 << 20]).repeat(1000));
    let copied = std::io::copy(&mut palama::formats::open_bytes(path).unwrap(), &mut std::io::sink());
    assert!(copied.unwrap_err().to_string().contains("expands more than 200 times"));
}
