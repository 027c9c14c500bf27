//! `clean`.

use std::io::Read;

use palama::corpus::{CleanOptions, CleanReport, clean};

use super::*;

fn script(name: &str) -> CleanOptions {
    CleanOptions { scripts: Some(name.parse().unwrap()), ..CleanOptions::default() }
}

/// Goes through a gzipped output.
fn cleaned(contents: &[&[u8]], options: &CleanOptions) -> palama::Result<(String, CleanReport)> {
    let (folder, inputs) = files(contents);
    let (output, mut text) = (folder.path().join("out.gz"), String::new());
    let report = clean(&inputs, &output, options, &Context::new().with_threads(3));
    assert_eq!(output.exists(), report.is_ok());
    let report = report?;
    palama::formats::open_bytes(output)?.read_to_string(&mut text).unwrap();
    Ok((text, report))
}

#[test]
fn each_script_keeps_its_spelling() {
    let cases = [
        ("latin", "“Cafe\u{301}”—İstanbul’s co\u{ad}op\u{a0}ÉTÉ ❤\u{fe0f} мир", "café istanbul s coop été"),
        ("Sinh", "\u{200d}ශ්\u{200d}\u{200d}රී\u{200d} ක\u{dd9}\u{dcf}ළඹ, BBC 28දා", "ශ්\u{200d}රී ක\u{ddc}ළඹ"),
        ("GREEK", "ΟΔΟΣ.", "οδο\u{3c2}"),
        ("arabic", "\u{200f}می\u{200c}روم، کتـــاب ۱۲", "می\u{200c}روم کتاب"),
        ("devanagari", "हिन्दी।भाषा", "हिन्दी भाषा"),
        ("malayalam", "അവന്\u{200d} അവന്", "അവന്\u{200d} അവന്"),
        ("japanese", "東京 タワー、です tower", "東京 タワー です"),
        ("khmer, ol chiki", "ភាសា\u{200b}ខ្មែរ", "ភាសា ខ្មែរ"),
    ];
    for (name, raw, expected) in cases {
        for text in [raw, expected] {
            assert_eq!(cleaned(&[text.as_bytes()], &script(name)).unwrap().0, format!("{expected}\n"));
        }
    }
}

#[test]
fn what_is_removed_is_counted_across_inputs() {
    let inputs: [&[u8]; 2] = [b"\xef\xbb\xbfOne, 2 b\xffd\r\n\r\nTwo\rONE!", "два two\nthree".as_bytes()];
    let (text, report) = cleaned(&inputs, &script("latin")).unwrap();
    assert_eq!(text, "one\ntwo\nthree\n");
    assert_eq!([report.lines, report.words, report.empty_lines, report.duplicate_lines], [3, 3, 1, 2]);
    assert_eq!(
        [report.punctuation, report.numerals, report.foreign_words, report.damaged_words],
        [2, 1, 1, 1]
    );
    let keep =
        CleanOptions { keep_numerals: true, keep_case: true, keep_duplicates: true, ..Default::default() };
    assert_eq!(cleaned(&[inputs[0], b"Two"], &keep).unwrap().0, "One 2\nTwo\nONE\nTwo\n");
}

#[test]
fn a_text_without_line_breaks_loses_no_word() {
    let keep = CleanOptions { keep_duplicates: true, ..CleanOptions::default() };
    let (text, report) = cleaned(&["bridges ක්රම ".repeat(200_000).as_bytes()], &keep).unwrap();
    assert_eq!(report.words, 400_000);
    assert!(text.split_whitespace().all(|word| word == "bridges" || word == "ක්රම"));
}

#[test]
fn unusable_text_is_refused_with_its_cause() {
    let legacy = b"un caf\xe9 noir\n".repeat(200);
    let cases: [(&[u8], _); 4] = [
        (&legacy, "iconv"),
        ("мир".as_bytes(), "another script"),
        (b"", "no words"),
        (b"PK\x03\x04\0", "zip"),
    ];
    for (content, cause) in cases {
        let message = cleaned(&[content], &script("latin")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!("english".parse::<palama::corpus::Scripts>().is_err());
}
