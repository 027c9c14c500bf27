//! Parallel text in its formats, through `align-words`.

use std::process::Command;

use palama::sentences::{ParallelText, WordAligner};

/// Runs `align-words` among these files, and gives its links or its complaint.
fn links(files: &[(&str, &[u8])], arguments: &str) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
    let output = command.current_dir(&folder).arg("align-words").args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

const LINKS: &str = "0-2 1-1 2-0\n0-0 1-1\n";

fn unit(variants: &[(&str, &str)]) -> String {
    let variant = |(tag, text): &(&str, &str)| {
        format!("<tuv xml:lang=\"{tag}\"><note>no</note><seg>{text}</seg></tuv>")
    };
    format!("<tu>{}</tu>\n", variants.iter().map(variant).collect::<String>())
}

fn memory(units: &[String]) -> String {
    format!(
        "<?xml version=\"1.0\"?>\n<tmx version=\"1.4\"><header srclang=\"en\"/><body>{}</body></tmx>",
        units.concat()
    )
}

#[test]
fn every_format_gives_the_same_links() {
    let tmx = memory(&[
        unit(&[
            ("de", "Martina &amp; <bpt i=\"1\">&lt;b class=x&gt;</bpt>Robert"),
            ("EN-GB", "Robert &#38; Martina"),
        ]),
        unit(&[("EN-GB", "Untranslated")]),
        unit(&[("EN-GB", "Oslo, 1999"), ("de", "Oslo, <![CDATA[1999]]>")]),
    ]);
    let wide: Vec<u8> =
        "\u{feff}".encode_utf16().chain(tmx.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let po = "msgid \"\"\nmsgstr \"Language: de\\n\"\n\n#: a.c:1\nmsgctxt \"menu\"\nmsgid \"Ro_bert &\\t\"\n\"Martina\"\n\
        msgstr \"Martina & Robert\"\n\n#, fuzzy\nmsgid \"a\"\nmsgstr \"b\"\n\nmsgid \"c\"\nmsgstr \"\"\n\n\
        #, fuzzy\n#~ msgid \"d\"\n#~ msgstr \"e\"\n\nmsgid \"Oslo, 1999\"\nmsgstr \"O&slo, 1999\"\n";
    let files: [(&str, &[u8]); 10] = [
        ("a", b"Robert & Martina\r\nOslo, 1999\r\n\r\n"),
        ("b", b"\xef\xbb\xbfMartina & Robert\nOslo, 1999"),
        ("tabs", b"Robert & Martina\tMartina & Robert\nOslo, 1999\tOslo, 1999\n"),
        ("mined", b"1.52\tRobert & Martina\tMartina & Robert\n1.31\tOslo, 1999\tOslo, 1999\n"),
        ("bars", b"Robert & Martina ||| Martina & Robert\nOslo, 1999 ||| Oslo, 1999\n"),
        ("commas.csv", b"Robert & Martina,Martina & Robert\n\"Oslo, 1999\",\"Oslo, 1999\"\n"),
        ("semicolons.csv", b"Robert & Martina;Martina & Robert\nOslo, 1999;Oslo, 1999\n"),
        ("memory", tmx.as_bytes()),
        ("wide.tmx", &wide),
        ("catalogue", po.as_bytes()),
    ];
    for arguments in ["a b"].into_iter().chain(files[2..].iter().map(|file| file.0)) {
        assert_eq!(links(&files, arguments).as_deref(), Ok(LINKS), "{arguments}");
    }
}

#[test]
fn languages_are_chosen_from_a_memory_of_several() {
    let tmx =
        memory(&[unit(&[("en", "Robert Martina"), ("de", "Robert Martina"), ("fr-CA", "Martina Robert")])]);
    let run = |arguments| links(&[("m.tmx", tmx.as_bytes())], arguments);
    assert!(run("m.tmx").unwrap_err().contains("en, de, fr-CA"));
    assert!(run("m.tmx --target-language sw").unwrap_err().contains("en, de, fr-CA"));
    assert_eq!(run("m.tmx --target-language fra").unwrap(), "0-1 1-0\n");
    assert_eq!(run("m.tmx --source-language de --target-language en").unwrap(), "0-0 1-1\n");
}

#[test]
fn a_header_chooses_the_columns_of_the_languages() {
    let rows = "1,Martina Robert Oslo,Robert Martina Oslo,Oslo Robert Martina\n";
    for (name, header) in [("t.csv", "No,Swahili,English,French"), ("t.tsv", "id,sw,EN,fr_CA")] {
        let table = format!("{header}\n{rows}").replace(',', if name == "t.tsv" { "\t" } else { "," });
        let run = |tags| links(&[(name, table.as_bytes())], &format!("{name} {tags}")).unwrap();
        assert_eq!(run("--source-language en --target-language fr"), "\n0-1 1-2 2-0\n");
        assert_eq!(run("--source-language fr --target-language sw"), "\n0-2 1-1 2-0\n");
    }
    // Two words that are also codes, and a cell of two lines.
    let table = b"No,Ne\n\"Robert\n\"\"Martina\"\"\",Martina Robert";
    assert_eq!(links(&[("t.csv", table)], "t.csv").unwrap(), "0-0\n0-1 1-0\n");
}

#[test]
fn the_header_of_a_mined_table_is_no_pair() {
    for table in [
        "\u{feff}score,source,target\r\n\"1.0000\",\"Robert Martina Oslo\",\"Oslo Robert Martina\"\r\n",
        "Target,Source\nOslo Robert Martina,Robert Martina Oslo\n",
    ] {
        assert_eq!(links(&[("t.csv", table.as_bytes())], "t.csv").unwrap(), "\n0-1 1-2 2-0\n", "{table}");
    }
}

#[test]
fn a_file_that_cannot_be_paired_is_refused_with_its_line() {
    let cut = memory(&[unit(&[("en", "a"), ("de", "b")])]);
    let files: [(&str, &[u8]); 11] = [
        ("two", b"a\nb\n"),
        ("three", b"a\nb\nc\n"),
        ("latin", b"caf\xe9\n\xe9t\xe9\n"),
        ("short", b"a\tb\nc\td\ne\nf\tg\n"),
        ("long", b"a\tb\nc\td\te\nf\tg\n"),
        ("open.csv", b"a,b\nc,\"d\ne,f\n"),
        ("reopened.csv", b"a,b\nc,\"d\ne,\"f\"\n"),
        ("three.csv", b"English,German,French\na,b,c\n"),
        ("a.xlf", b"<?xml version=\"1.0\"?>\n<xliff version=\"1.2\"/>"),
        ("bad.po", b"msgid \"a\"\nmsgstr b\n"),
        ("cut.tmx", &cut.as_bytes()[..cut.len() - 13]),
    ];
    for (arguments, cause) in [
        ("two three", "2 source lines but 3 target lines"),
        ("two latin", "latin, line 1"),
        ("two", "separated by a tab"),
        ("short", "short, line 3"),
        ("long", "long, line 2"),
        ("open.csv", "line 2: a quoted cell"),
        ("reopened.csv", "line 2: a quoted cell"),
        ("three.csv", "en, de, fr"),
        ("three.csv --source-language en --target-language sw", "en, de, fr"),
        ("a.xlf", "XLIFF"),
        ("bad.po", "bad.po, line 2"),
        ("cut.tmx", "not well formed"),
    ] {
        let refusal = links(&files, arguments).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn links_never_replace_the_text() {
    let (file, context) = (tempfile::NamedTempFile::new().unwrap(), palama::Context::new());
    std::fs::write(&file, "a\tb\n").unwrap();
    let mut text = ParallelText::new([None; 2]);
    text.read(&[&file], &context).unwrap();
    assert!(WordAligner::new().write(&text, &file, &context).is_err());
    assert_eq!(std::fs::read(&file).unwrap(), b"a\tb\n");
}

#[test]
fn columns_of_labels_are_skipped() {
    let pairs = ["Robert & Martina\tMartina & Robert", "Oslo, 1999.\tOslo, 1999."];
    for labels in [
        ["MAT 1:1", "MAT 1:2"],
        ["en\tde", "en\tde"],
        ["menu.open", "menu.close"],
        ["a.org/a\tb.org/a", "a.org/b\tb.org/b"],
    ] {
        let table: String =
            labels.iter().zip(pairs).map(|(label, pair)| format!("{label}\t{pair}\n")).collect();
        assert_eq!(links(&[("t", table.as_bytes())], "t").as_deref(), Ok(LINKS), "{table}");
    }
    let rows = pairs.map(|pair| format!("eng_Latn\tdeu_Latn\t{pair}\n")).concat();
    let table = format!("source\ttarget\tsource_text\ttarget_text\n{rows}");
    assert_eq!(links(&[("t", table.as_bytes())], "t"), Ok(format!("\n{LINKS}")));
}

#[test]
fn a_memory_is_read_whatever_its_regions_and_placeholders() {
    let tmx = memory(&[
        unit(&[("en-US", "Robert<ph>&lt;br&gt;</ph>&amp;<ph/>Martina"), ("de", "Martina &amp; Robert")]),
        unit(&[("en", "Oslo, 1999"), ("de-AT", "Oslo, 1999")]),
    ]);
    let files = [("m.tmx", tmx.as_bytes())];
    assert_eq!(links(&files, "m.tmx").as_deref(), Ok(LINKS));
    assert!(links(&files, "m.tmx m.tmx").unwrap_err().contains("holds both languages"));
}
