//! Splitting, folding and look-up, script by script.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use palama::text::{Kind, Orthography};
use palama::{Lexicon, Matrix, Space, Vocabulary};
use proptest::prelude::*;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/words").join(name)
}

fn split(tag: &str, line: &str) -> String {
    let words = Orthography::of(Some(tag)).words(line.as_bytes());
    bstr::join(" ", words.map(|word| word.spelled())).to_str().unwrap().into()
}

fn space(words: &[&str]) -> Space<'static> {
    Space::new(Vocabulary::new(words).unwrap(), Matrix::new(vec![1.0; words.len()], 1).unwrap()).unwrap()
}

#[test]
fn marks_inside_words_leave_them_whole() {
    let whole = [
        "м'ясо ng'ombe don't it's o'shea t'anta k'iche c'hoar aujourd'hui quelqu'un m'mene",
        "anak-anak кто-то col·lecció ʻōlelo oʻzbek kʷakʷ ɔ꞊kpa",
        "học_sinh 北京_大学 web_2 ภาษา_ไทย",
        "צה״ל צה\"ל ג׳ורג׳ ג'ורג' בית־ספר",
        "བཀྲ་ཤིས ၎င်း ၏ ၍ ၌ เด็กๆ コーヒー 人々 ᏣᎳᎩ և ㅋㅋ น้ำ",
        "می\u{200c}روم ශ්\u{200d}රී র\u{200d}্যাব ᠮᠣᠩᠭᠣᠯ\u{202f}ᠤᠨ ᠬᠠᠷ\u{180e}ᠠ",
    ];
    whole.into_iter().for_each(|line| assert_eq!(split("", line), line));
}

#[test]
fn marks_between_words_part_them() {
    let cases = [
        ("L’eau d'été qu'il jusqu'à dell'acqua l'homme", "l eau d été qu il jusqu à dell acqua l homme"),
        ("Lanka’s dogs' ප\u{200d}්\u{200d}රහාර", "lanka s dogs ප්\u{200d}රහාර"),
        ("\u{1b}[1;31mRed\u{1b}[0m", "red"),
        ("'quoted' -a- _b_ c--d e—f g/h end.Next i:j", "quoted a b c d e f g h end next i j"),
        ("word² covid-19 non\u{202f}! 'שלום'", "word covid 19 non שלום"),
        ("ሰላም፡ለዓለም። བཀྲ་ཤིས་ བདེ་ལེགས། ένα·δύο", "ሰላም ለዓለም བཀྲ་ཤིས བདེ་ལེགས ένα δύο"),
        ("'שלום עולם' ב\"ניו יורק\" ח\"כים וכו'", "שלום עולם ב ניו יורק ח\"כים וכו'"),
        ("col•lecció un•dos 정치·경제 दु:ख नाम:राम", "col·lecció un dos 정치 경제 दु:ख नाम राम"),
        ("၀န်ကြီး ဘ၀ ၂၀နှစ်", "၀န်ကြီး ဘ၀ ၂၀ နှစ်"),
        ("ភាសា\u{200b}ខ្មែរ 2020年 约翰·史密斯", "ភាសា ខ្មែរ 2020 年 约翰 史密斯"),
        ("Ինչո՞ւ Ｔｏｋｙｏ ﬁn ｶﾞｽ ⼈ wi\u{2060}fi e\u{2011}mail", "ինչու tokyo fin ガス 人 wifi e-mail"),
    ];
    cases.into_iter().for_each(|(line, words)| assert_eq!(split("", line), words));
}

#[test]
fn a_tag_brings_its_rules() {
    let cases = [
        ("tr-TR", "IŞIK İzmir I\u{307}zmir KIR", "ışık izmir izmir kır"),
        ("aze", "QIZ", "qız"),
        ("ga", "nAthair tUisce", "n-athair t-uisce"),
        ("fr", "t'aime", "t aime"),
        ("ha", "d'aya 'yar", "d'aya 'yar"),
        ("haw", "‘ōlelo", "'ōlelo"),
        ("uz", "tog‘", "tog'"),
        ("nl", "auto's", "auto's"),
        ("fi", "EU:n", "eu:n"),
        ("fa", "كتاب علي", "کتاب علی"),
        ("ar", "کتاب على", "كتاب على"),
        ("ro", "Ţară şi", "țară și"),
        ("ru", "за\u{301}мок", "замок"),
    ];
    for (tag, line, words) in cases {
        assert_eq!(split(tag, line), words);
        assert_ne!(split("", line), words, "{tag}");
    }
}

#[test]
fn encodings_fold_together_and_words_stay_apart() {
    let fold = |word: &str| palama::text::fold(word.as_bytes()).into_owned();
    let same = [
        "м'ясо М’ЯСО мʼясо",
        "oʻzbek O‘zbek o`zbek o'zbek",
        "كتاب ﻛﺘﺎﺏ کتاب كتـــاب",
        "അവൻ അവന്\u{200d}",
        "എന്റെ എൻ്റെ എന്\u{200d}റെ",
        "হঠাৎ হঠাত্\u{200d}",
        "क़लम क\u{93c}लम",
        "ΟΔΟΣ οδος οδοσ",
        "Ìr ìr i\u{307}\u{300}r",
        "țară ţară",
        "น้ำ น\u{e4d}\u{e49}า",
        "한글 \u{1112}\u{1161}\u{11ab}글",
        "ᲥᲐᲠᲗᲣᲚᲘ ქართული",
        "צה״ל צה\"ל",
        "ស\u{17d2}ត\u{17d2}រ\u{17b8} ស\u{17d2}រ\u{17d2}ត\u{17b8}",
        "ខ\u{17d2}ម\u{17c2}រ ខ\u{17c2}\u{17d2}មរ",
        "က\u{102d}\u{102f} က\u{102f}\u{102d}",
        "ဘဝ ဘ၀",
        "葛 葛\u{e0100}",
        "word 𝐰𝐨𝐫𝐝 \u{feff}wo\u{ad}rd\u{200b} wo\u{200d}rd\u{200f}",
    ];
    for words in same.map(|words| words.split(' ').collect::<Vec<_>>()) {
        assert!(words.iter().all(|word| fold(word) == fold(words[0])), "{words:?}");
    }
    let apart =
        ["Maße Masse", "kır kir", "على علي", "അവൻ അവന്", "все всё", "πότε ποτέ", "kʷa kwa", "well we'll"];
    for (first, second) in apart.map(|words| words.split_once(' ').unwrap()) {
        assert_ne!(fold(first), fold(second), "{first}");
    }
}

#[test]
fn every_decomposed_character_is_composed() {
    let (nfd, plain) = (icu_normalizer::DecomposingNormalizer::new_nfd(), Orthography::default());
    for composed in ('\u{c0}'..'\u{20000}')
        .filter(|c| c.is_alphabetic() || ('\u{900}'..'\u{1c00}').contains(c))
        .map(String::from)
    {
        let parts = nfd.normalize(&composed);
        if parts.chars().count() > 1 {
            assert_eq!(
                plain.fold(parts.as_bytes()),
                plain.fold(composed.as_bytes()),
                "{}",
                composed.escape_unicode()
            );
        }
    }
}

#[test]
fn tokens_have_their_kinds_and_places() {
    assert!(Orthography::default().tokens("၀န်ကြီး ဘ၀".as_bytes()).all(|token| token.kind() == Kind::Word));
    let tokens = Orthography::default().tokens(b"L'eau, 2 b\xffd").map(|token| (token.kind(), token.range));
    let (word, mark) = (Kind::Word, Kind::Punctuation);
    let expected = [
        (word, 0..1),
        (mark, 1..2),
        (word, 2..5),
        (mark, 5..6),
        (Kind::Number, 7..8),
        (Kind::Damaged, 9..12),
    ];
    assert_eq!(tokens.collect::<Vec<_>>(), expected);
}

#[test]
fn look_up_folds_what_cleaning_folds() {
    let spanish = space(&["casa", "agua", "ciudad", "guerra"]);
    let entries = Lexicon::open(fixture("invisible.tsv")).unwrap().entries;
    assert!(entries.iter().map(|entry| spanish.words().find(&entry.source)).eq((0..4).map(Some)));
    let turkish = Space::open(fixture("turkish.vec")).unwrap();
    assert_eq!(["İstanbul", "Istanbul", "IŞIK"].map(|word| turkish.words().find(word)), [0, 0, 1].map(Some));
    let mixed = space(&["haus", "Haus", "học_sinh", "ﻛﺘﺎﺏ"]);
    assert_eq!(
        ["Haus\u{200e}", "Học sinh", "کتاب"].map(|word| mixed.words().find(word)),
        [1, 2, 3].map(Some)
    );
}

#[test]
fn messages_show_words_as_they_are_written() {
    let message = space(&["ප්\u{200d}රදානය"]).words().unknown("ප්\u{200d}රදාන").to_string();
    assert!(message.ends_with("did you mean \"ප්\u{200d}රදානය\"?"), "{message}");
}

#[test]
fn a_store_keeps_the_folding_of_its_language() {
    let folder = tempfile::tempdir().unwrap();
    let (path, plain) = (folder.path().join("tr.plm"), space(&["kir", "Kır", "IRMAK", "ev"]));
    assert_eq!(["KIR", "ırmak"].map(|word| plain.words().find(word)), [Some(0), None]);
    plain.with_language("tr").save(&path).unwrap();
    let opened = Space::open(&path).unwrap();
    for space in [opened.clone().truncated(3).unwrap(), opened] {
        assert_eq!(["KIR", "KİR", "ırmak"].map(|word| space.words().find(word)), [1, 0, 2].map(Some));
    }
}

#[test]
fn version_1_stores_find_what_they_found_and_more() {
    let folder = tempfile::tempdir().unwrap();
    let (old, copy) = (Space::open(fixture("../v1/folded.plm")).unwrap(), folder.path().join("copy.plm"));
    old.save(&copy).unwrap();
    let before = [
        ("HAUS", 0),
        ("οδος", 2),
        ("İZMIR", 3),
        ("ශ්රී", 4),
        ("ന്", 5),
        ("کتاب\u{200c}", 6),
        ("l’eau", 8),
        ("ﬁN", 11),
    ];
    for space in [old, Space::open(copy).unwrap()] {
        for (word, row) in before.into_iter().chain([("IŞIK", 9), ("Ciu\u{ad}dad", 10)]) {
            assert_eq!(space.words().find(word), Some(row), "{word}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_cleaned_word_is_found_by_its_raw_form(
        line in "([aIİıjlΣςкѓ'’ʼ_· ﻛیهරന്ৎเ\u{e4d}าｶﾞ1\u{301}\u{307}\u{dca}\u{200c}\u{200d}\u{ad}-]|\\PC){0,12}",
        tag in "|tr|fa|ru|ga|haw",
    ) {
        let orthography = Orthography::of(Some(&tag));
        for word in orthography.words(line.as_bytes()) {
            let spelled = word.spelled();
            prop_assert!(!spelled.is_empty() && !spelled.contains(&b' '));
            let found = space(&[spelled.to_str().unwrap()]).with_language(&tag).words().find(word.text);
            prop_assert_eq!(found, Some(0), "{:?}", word.text.as_bstr());
        }
    }
}
