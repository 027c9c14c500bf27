//! `clean`.

use std::io::Read;

use palama::corpus::{CleanOptions, CleanReport, clean};

use super::*;
use crate::words::fixture;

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

fn in_language(tag: Option<&str>, text: impl AsRef<[u8]>) -> String {
    let options = CleanOptions { language: tag.map(String::from), ..CleanOptions::default() };
    cleaned(&[text.as_ref()], &options).unwrap().0
}

#[test]
fn words_come_out_whole_and_in_one_spelling() {
    let clean = |tag, name| in_language(tag, std::fs::read(fixture(name)).unwrap());
    assert_eq!(clean(None, "words.txt"), "м'ясо м'ясо\nng'ombe\nanak-anak\nhọc_sinh đại_học\n၎င်း ၏ ၍ ၌\n");
    assert_eq!(clean(None, "variants.txt"), "كتاب كتاب كتاب\nශ්\u{200d}රී ශ්\u{200d}රී\n");
    assert_eq!(clean(Some("tr"), "turkish.txt"), "ışık ışık ışık ırmak ırmak istanbul\n");
}

#[test]
fn the_text_decides_between_encodings_but_words_are_not_merged() {
    let cases = [
        ("كتاب کتاب کتاب", "کتاب کتاب کتاب"),
        ("അവന്\u{200d} അവൻ അവൻ", "അവൻ അവൻ അവൻ"),
        ("oʻzbek o‘zbek", "oʻzbek oʻzbek"),
        ("میروم میروم می\u{200c}روم", "می\u{200c}روم می\u{200c}روم می\u{200c}روم"),
    ];
    cases.into_iter().for_each(|(raw, expected)| assert_eq!(in_language(None, raw).trim_end(), expected));
    let distinct = "نامه\u{200c}ای نام\u{200c}های سړی سړي दर्\u{200d}या दर्या දුම්රිය\n";
    assert_eq!(in_language(None, distinct), distinct);
    let (text, report) =
        cleaned(&["țară".as_bytes(), "ţară\nţară".as_bytes()], &CleanOptions::default()).unwrap();
    assert_eq!((text.as_str(), report.duplicate_lines), ("țară\n", 2));
}

#[test]
fn a_digit_does_not_take_unspaced_text_with_it() {
    let (text, report) =
        cleaned(&[&std::fs::read(fixture("thai-digit.txt")).unwrap()], &script("thai")).unwrap();
    assert!(report.words > 4 && report.numerals == 1, "{text}");
}

#[test]
fn a_legacy_encoding_is_named_even_beside_much_good_text() {
    let (good, legacy) = ("a b c\n".repeat(1000), std::fs::read(fixture("cp1252.txt")).unwrap());
    let inputs = [good.as_bytes(), &legacy];
    let training = palama::corpus::train(&files(&inputs).1, &Default::default(), &Context::new());
    for error in [cleaned(&inputs, &CleanOptions::default()).unwrap_err(), training.unwrap_err()] {
        assert!(error.to_string().contains("1.txt, line 1: this is not UTF-8"), "{error}");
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
    let cases: [(&[u8], _); 10] = [
        (&legacy, "iconv"),
        ("мир".as_bytes(), "another script"),
        (b"", "no words"),
        (b"PK\x03\x04\0", "zip"),
        (b"12 b2b", "digit"),
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>", "PDF"),
        (b"{\\rtf1\\ansi text}", "RTF"),
        (b"<!DOCTYPE html><p>text", "markup"),
        (b"PK\x03\x04\0[Content_Types].xml\0word/document.xml", "document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "image"),
    ];
    for (content, cause) in cases {
        let message = cleaned(&[content], &script("latin")).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!("english".parse::<palama::corpus::Scripts>().is_err());
}
