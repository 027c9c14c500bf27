//! Dictionaries as people and spreadsheets save them.

use super::*;

const CLEAN: &str = "cat\tchat\nsummer\tété\nsummer\testival\n";

fn pairs(pairs: &[(&str, &str)]) -> Lexicon {
    pairs.iter().copied().collect()
}

#[test]
fn every_way_of_saving_gives_the_same_pairs() {
    let expected = pairs(&[("cat", "chat"), ("summer", "été"), ("summer", "estival")]);
    let layouts = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n\t\n"),
        CLEAN.replace('\t', " \t "),
        CLEAN.replace('\n', "\tnoun\t7\n"),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace('\t', "\"\t\""))).collect(),
        CLEAN.lines().map(|line| format!("\t{line}\n")).collect(),
        CLEAN.lines().zip(1..).map(|(line, number)| format!("{number}\t{line}\n")).collect(),
        format!("\u{feff}{CLEAN}"),
        format!("Source\tTarget\n{CLEAN}"),
        format!("English\tFrench\n{CLEAN}"),
        format!("en\tfr\n{CLEAN}"),
        format!("English (en)\tYoruba\n{CLEAN}English (en)\tYoruba\n{CLEAN}"),
        CLEAN.replace('\t', "\tnoun\t"),
        CLEAN.replace('\t', "\tsust.\t"),
        CLEAN.lines().map(|line| format!("noun\t{line}\n")).collect(),
        format!("Words\t\tNotes\nsource\ttarget\tpos\n{CLEAN}"),
        format!("My words\n\n{CLEAN}"),
        format!("Words for the trip\t\nExported\tMonday\n\t\nsource_word\ttarget_word\n{CLEAN}"),
        "id\ttarget\tsource\n1\tchat\tcat\n2\tété\tsummer\n3\testival\tsummer\n".to_owned(),
    ];
    for text in
        layouts.iter().flat_map(|text| ["\t", ",", ";"].map(|separator| text.replace('\t', separator)))
    {
        for content in [text.clone().into(), gzip(&text), utf16(text.trim_start_matches('\u{feff}'))] {
            assert_eq!(lexicon(content).0.unwrap(), expected, "{text:?}");
        }
    }
    for text in [
        CLEAN.replace('\t', " "),
        CLEAN.replacen('\t', "  ", 1),
        CLEAN.replace('\t', " ||| "),
        CLEAN.replace('\t', " = "),
        CLEAN.replace('\t', "="),
        CLEAN.replace('\t', ": "),
        CLEAN.replace('\t', " :: "),
        format!("cat\tchat\n# dog\tchien\n#NAME?\t-ment\n{CLEAN}"),
        "cat\t/kat/\tchat\nsummer\t[ˈsʌmə]\tété\nsummer\t/ˈsʌmər/\testival\n".to_owned(),
        "cat\t/kat/\tm\tchat\nsummer\t/ˈsʌmə/\tn. m.\tété\nsummer\t\tadj. m.\testival\n".to_owned(),
        "cat\tchat\nsummer\t1. été 2. estival\n".to_owned(),
        "cat\tchat\nsummer\t1) été; 2) estival\n".to_owned(),
        CLEAN.replace('\t', "\r\t"),
        CLEAN.replace('\t', "\u{a0}\t"),
        CLEAN.replacen('\n', "\r", 1),
        "\"cat\" \"chat\"\n\"summer\" \"été\"\n\"summer\" \"estival\"\n".to_owned(),
        "cat\t\"chat\"\t\"a note,\nover\nlines\"\nsummer\tété\t\"a tab:\t!\"\nsummer\testival\n".to_owned(),
        format!("\x0c{CLEAN}").replace('\t', " "),
    ] {
        assert_eq!(lexicon(&text).0.unwrap(), expected, "{text:?}");
    }
}

#[test]
fn punctuation_in_words_survives() {
    let expected = pairs(&[("\"", "«"), ("a,b", "c;d"), ("\"hi\"!", "\"salut"), ("new\u{a0}york", "#")]);
    for separator in ["\t", " "] {
        let line = |entry: &palama::Entry| format!("{}{separator}{}\n", entry.source, entry.target);
        assert_eq!(lexicon(expected.entries.iter().map(line).collect::<String>()).0.unwrap(), expected);
    }
    let csv = "\"\"\"\",«\n\"a,b\",c;d,\"two\nlines\"\n\"\"\"hi\"\"!\",\"\"\"salut\"\nnew\u{a0}york,#\n";
    assert_eq!(lexicon(csv).0.unwrap(), expected);
    let padded = "cat, \"chat, matou\"\ndog, \"chien\"\n";
    assert_eq!(lexicon(padded).0.unwrap(), pairs(&[("cat", "chat"), ("cat", "matou"), ("dog", "chien")]));
}

#[test]
fn words_that_look_like_labels_are_kept() {
    for first in [("source", "source"), ("english", "anglais"), ("word", "mot"), ("it", "es")] {
        let text = format!("{}\t{}\ncat\tchat\nsource\ttarget\n", first.0, first.1);
        assert_eq!(lexicon(text).0.unwrap(), pairs(&[first, ("cat", "chat"), ("source", "target")]));
    }
}

#[test]
fn a_header_with_decisions_needs_a_target() {
    for text in [
        "source,decision\ncoin,no\nsnake,yes\n",
        "word,decision\ncoin,no\nsnake,yes\n",
        "English,decision\ncoin,no\nsnake,yes\n",
        "Source\tCorrection\ncoin\tsarafu\n",
    ] {
        assert_refused(lexicon(text).0, "line 1: the header has a column for decisions or corrections");
    }
    assert_eq!(lexicon("decision\tuamuzi\n").0.unwrap(), pairs(&[("decision", "uamuzi")]));
}

#[test]
fn phrases_need_a_tab_and_other_lines_are_counted() {
    let (found, notes) = lexicon("ice cream\tglace\ncat chat\nhot dog hot-dog\nalone\ndog\tchien\tnoun\n");
    assert_eq!(found.unwrap(), pairs(&[("ice cream", "glace"), ("cat", "chat"), ("dog", "chien")]));
    assert!(notes.contains("not pairs: 2, such as line 3"), "{notes}");
}

#[test]
fn scores_are_read_however_they_are_written() {
    let cases: [(&str, [f32; 2]); 19] = [
        ("a\tb\t0.5\nc\td\t1\n", [0.5, 1.0]),
        ("a b 0.5\nc d 1\n", [0.5, 1.0]),
        ("a b 0,5\nc d 0,25\n", [0.5, 0.25]),
        ("a b\nc d 0\n", [1.0, 0.0]),
        ("a;b;0,5\nc;d;1\n", [0.5, 1.0]),
        ("0.5\ta\tb\n0.25\tc\td\n", [0.5, 0.25]),
        ("src,trg,pos,score\na,b,n,.5\nc,d,v,\n", [0.5, 1.0]),
        ("a\tb\t50%\nc\td\t2,5 %\n", [0.5, 0.025]),
        ("src,trg,score\na,b,50\nc,d,25\n", [0.5, 0.25]),
        ("src,trg,Score (%)\na,b,5\nc,d,1\n", [0.05, 0.01]),
        ("a\tb\tYes\nc\td\tNO\n", [1.0, 0.0]),
        ("a,b,n\nc,d,y\n", [0.0, 1.0]),
        ("a,b,n\nc,d,n\n", [1.0, 1.0]),
        ("a\tb\t0.5\nc\td\t0.9\tno\n", [0.5, 0.0]),
        ("src,trg,score,decision\na,b,0.5,1\nc,d,0.25,\n", [1.0, 0.25]),
        ("a\tb\tnoun\nc\td\t0\n", [1.0, 0.0]),
        ("a\tb\t0\nc\td\t120\n", [1.0, 1.0]),
        ("src,trg,count\na,b,0\nc,d,1\n", [1.0, 1.0]),
        ("Wort;Übersetzung;Wert\na;b;0,5\nc;d;0\n", [0.5, 0.0]),
    ];
    for (text, expected) in cases {
        let entries = lexicon(text).0.unwrap().entries;
        assert_eq!(entries.iter().map(|entry| entry.score).collect::<Vec<_>>(), expected, "{text:?}");
        assert!(entries[0].source == "a" && entries[1].target == "d", "{text:?}");
    }
}

#[test]
fn a_score_that_is_in_doubt_names_its_line() {
    for (text, cause) in [
        (
            "a\tb\tnoun\tn/a\nc\td\tnoun\t0.8\ne\tf\tnoun\t0.02\n",
            "line 1: \"n/a\" in column 4 is not a score",
        ),
        (
            "a\tb\tnoun\t95\nc\td\tnoun\t80\ne\tf\tnoun\t2\n",
            "line 1: \"95\" in column 4 could be a percentage",
        ),
        ("a\tb\t0.5\nc\td\t0.7\ne\tf\t95\n", "line 3: \"95\" in column 3 is not a score"),
        ("src,trg,score\na,b,0.5\nc,d,#N/A\n", "line 3"),
        ("src,trg,score\na,b,5\nc,d,1\n", "line 2"),
        ("a,b,0,5\nc,d,0,875\n", "decimals with a point"),
        ("a,b,yes\nc,d,\ne,f,no\n", "line 2: other rows say yes"),
        ("src,trg,plural\na,b,yes\nc,d,no\n", "label the column"),
    ] {
        assert_refused(lexicon(text).0, cause);
    }
}

#[test]
fn a_repeated_pair_is_held_once_with_its_last_score() {
    // Longer than the reader's window, and the only score is far below the rows that show the columns.
    let text = format!("{}c\td\r\na\tb\t0\r\n", "a\tb\r\n".repeat(800_000));
    let mut expected = pairs(&[("a", "b"), ("c", "d")]);
    expected.entries[0].score = 0.0;
    assert_eq!(lexicon(&text).0.unwrap(), expected);
    assert_refused(lexicon(text + "e\t\"f\ng\"\n").0, "line 800003: a quoted word");
}

#[test]
fn several_translations_in_a_row_are_all_read() {
    let expected = pairs(&[("casa", "house"), ("casa", "home"), ("agua", "water")]);
    for cells in ["house, home", "\"house, home\"", "house;home", "house / home", "house|home", "house\thome"]
    {
        assert_eq!(lexicon(format!("casa\t{cells}\nagua\twater\n")).0.unwrap(), expected, "{cells}");
    }
    assert_eq!(
        lexicon("Spanish,English,English 2,Notes\ncasa,house,home,old\nagua,water\n").0.unwrap(),
        expected
    );
    assert_eq!(lexicon("house\t房子、家\n").0.unwrap(), pairs(&[("house", "房子"), ("house", "家")]));
    let whole =
        [("yes, please", "oui, merci"), ("km/h", "kph"), ("mil", "1,000"), ("rive", "bank (river, lake)")];
    let (found, notes) = lexicon(whole.map(|(source, target)| format!("{source}\t{target}\n")).concat());
    assert!(found.unwrap() == pairs(&whole) && notes.contains("whole: 4, such as line 1"), "{notes}");
}

#[test]
fn a_graph_gets_words_without_their_glosses() {
    let (found, notes) =
        opened(b"bank (river)\trive {f}\n", |path, context| palama::infer::Dictionary::open(path, context));
    assert!(
        found.unwrap().to_lexicon() == pairs(&[("bank", "rive")]) && notes.contains("glosses"),
        "{notes}"
    );
}

#[test]
fn further_columns_of_text_are_not_taken_for_translations_in_silence() {
    for note in ["asked Ana about this one", "p. 12", "дом"] {
        let (found, notes) = lexicon(format!("casa\thouse\t{note}\n"));
        assert!(found.unwrap() == pairs(&[("casa", "house")]) && notes.contains("as notes"), "{notes}");
    }
    let three = "Spanish\tFrench\tEnglish\ncasa\tmaison\thouse\n";
    assert_refused(lexicon(three).0, "line 1: the header names 3 languages");
    let bare: String = ('a'..='z').map(|letter| format!("es{letter}\tfr{letter}\ten{letter}\n")).collect();
    assert_refused(lexicon(bare).0, "another language");
    let coded = "source language,source term,target language,target term\nes,casa,en,house\n";
    assert_eq!(lexicon(coded).0.unwrap(), pairs(&[("casa", "house")]));
}

#[test]
fn what_is_no_dictionary_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 9] = [
        (b"\n", "no entries"),
        (b"<!DOCTYPE html>\n<html lang=\"en\">\n", "HTML"),
        (b"404: Not Found", "line 1: \"404: Not Found\" is not a pair"),
        (b"2 3\ncat 0.5 0.25 1\ndog 1 0.5 0.75\n", "line 2"),
        (b"cat\tchat\nsummer\t\xe9t\xe9\n", "line 2: \"summer\\t\\xe9t\\xe9\" is not UTF-8"),
        (b"c\0a\0t\0\t\0", "not UTF-8 text"),
        (b"\"a\nb\"\tc\nd\te\n", "line 1: a quoted word"),
        (b"a,b\n\nc,\"d\ne,f\n", "line 3: a quoted"),
        (b"a,b\nc,d,\"note\ne,f\n", "line 2: a quoted"),
    ];
    cases.into_iter().for_each(|(content, cause)| assert_refused(lexicon(content).0, cause));
    assert_refused(lexicon("cat,noun,0.5\n".repeat(10)).0, "line 1: \"noun\" in column 2 is a tag");
    assert_refused(lexicon("a".repeat(3 << 20)).0, "line 1: the line is longer");
}

#[test]
fn a_saved_dictionary_reads_back_and_holds_no_formula() {
    let mut saved = pairs(&[("=1+1", "-ing"), ("'@a", "'tis"), ("\"", "a, b"), ("\"a\"", "ශ්\u{200d}රී")]);
    let folder = tempfile::tempdir().unwrap();
    for score in [1.0, 0.123_456_79] {
        saved.entries[1].score = score;
        for name in ["a.tsv", "a.txt.gz", "a.csv"] {
            saved.save(folder.path().join(name)).unwrap();
            assert_eq!(Lexicon::open(folder.path().join(name)).unwrap(), saved, "{name}");
        }
    }
    assert!(std::fs::read_to_string(folder.path().join("a.csv")).unwrap().contains("\"'=1+1\",\"'-ing\""));
    assert_refused(pairs(&[("a\tb", "c")]).save(folder.path().join("a.tsv")), "cannot hold the tab");
    assert_refused(saved.save(folder.path().join("a.json.gz")), "cannot be written as .json");
}

#[test]
fn a_dictionary_is_saved_over_its_own_file_only_if_nothing_is_lost() {
    let open = |path: &Path| palama::infer::Dictionary::open(path, &Context::new()).unwrap();
    for text in [
        "source,target,example\ncat,chat,The cat sleeps.\n",
        "source,target,decision,confidence\ncat,chat,yes,0.5\n",
        "English,French\ncat,chat\n",
        "cat\tchat\n# to be checked\ndog\tchien\n",
    ] {
        let (folder, path) = file("words.csv", text);
        let read = Lexicon::open(&path).unwrap();
        assert_refused(read.save(&path), "would be lost; save under another name");
        assert_refused(open(&path).reversed().save(&path), "would be lost; save under another name");
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        read.save(folder.path().join("copy.csv")).unwrap();
    }
    let (_folder, path) = file("words.tsv", "run\tmarche\tnoun\nrun\tmarche\tverb\n");
    assert_refused(Lexicon::open(&path).unwrap().save(&path), "would be lost; save under another name");
    for text in [CLEAN, "source,target,score,pos\ncat,chat,0.5,noun\n"] {
        let (_folder, path) = file("words.csv", text);
        let reversed = Lexicon::open(&path).unwrap().reversed();
        reversed.save(&path).unwrap();
        assert_eq!(Lexicon::open(&path).unwrap(), reversed);
    }
}

#[test]
fn a_remark_that_drops_no_text_does_not_stop_saving() {
    for text in [
        "km/h\tkm/h\t1.0\ncat\tchat\t1.0\n",
        "cat\tchat\t0.5\ndog\tchien\n",
        "cat\tchat\nsummer\tété\ndog chien\n",
        "casa\thouse, home\nagua\twater\n",
        "casa\thouse\thome\nagua\twater\n",
    ] {
        let (_folder, path) = file("words.tsv", text);
        let read = Lexicon::open(&path).unwrap();
        read.save(&path).expect(text);
        assert_eq!(Lexicon::open(&path).unwrap(), read, "{text:?}");
    }
    let (_folder, path) = file("words.tsv", "bank (river)\trive\n");
    let glossless = palama::infer::Dictionary::open(&path, &Context::new()).unwrap();
    assert_refused(glossless.save(&path), "would be lost");
}

#[test]
fn saving_over_a_file_loses_no_finer_tag_and_makes_no_yes() {
    for text in [
        "cat,chat,nm\nhouse,maison,nf\n",
        "source,target,pos\ncat,chat,noun\nsleep,dormir,vi\n",
        "source,target,pos\nshe,elle,personalPronoun\n",
        "source,target,decision,correction,confidence\ncat,chat,,,1\n",
        "source,target,decision\ncat,chien,no\ndog,chien,\n",
    ] {
        let (_folder, path) = file("words.csv", text);
        assert_refused(Lexicon::open(&path).unwrap().save(&path), "would be lost");
    }
    let (_folder, path) = file("words.csv", "source,target,pos\ncat,chat,n\nred,rouge,Adj.\n");
    Lexicon::open(&path).unwrap().save(&path).unwrap();
}
