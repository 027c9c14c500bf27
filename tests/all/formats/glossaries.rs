//! Dictionaries in workbooks and term bases.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use super::*;

/// A workbook whose sheets have rows between `;` and cells between `,`.
fn workbook(sheets: &[&str]) -> Workbook {
    let mut workbook = Workbook::new();
    for text in sheets {
        let sheet = workbook.add_worksheet();
        for (row, cells) in (0..).zip(text.split(';')) {
            for (column, cell) in (0..).zip(cells.split(',')) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook
}

fn read(mut workbook: Workbook) -> (Result<Lexicon>, String) {
    lexicon(workbook.save_to_buffer().unwrap())
}

fn listed(lexicon: Result<Lexicon>) -> String {
    let entries = lexicon.unwrap().entries;
    entries.iter().map(|entry| format!("{} {} {};", entry.source, entry.target, entry.score)).collect()
}

#[test]
fn every_layout_of_a_workbook_gives_the_same_pairs() {
    let layouts: [&[&str]; 6] = [
        &["cat,chat;summer,été"],
        &["My words;;,English,French;,cat,chat;;,summer,été"],
        &["no,target,source;1,chat,cat;2,été,summer"],
        &["Fill in the next sheet", "", "cat,chat;summer,été"],
        &["Author,Ana;Version,3", "English,French;cat,chat;summer,été"],
        &["English,French;cat,chat", "Seasons;English,French;summer,été"],
    ];
    for sheets in layouts {
        assert_eq!(listed(read(workbook(sheets)).0), "cat chat 1;summer été 1;", "{sheets:?}");
    }
    let mut book = workbook(&["cat,chat", "old,vieux"]);
    book.worksheet_from_index(1).unwrap().set_hidden(true);
    let (found, notes) = read(book);
    assert!(listed(found) == "cat chat 1;" && notes.contains("Sheet2"), "{notes}");
}

#[test]
fn sheets_that_may_be_different_dictionaries_are_refused() {
    for sheets in [["English,French;cat,chat", "French,English;chien,dog"], ["cat,chat", "cat,Katze"]] {
        assert_refused(read(workbook(&sheets)).0, "\"Sheet1\" and \"Sheet2\" may not be one dictionary");
    }
    assert_refused(read(workbook(&["cat;dog"])).0, "no sheet has words");
    assert_refused(
        read(workbook(&["", "source,target,score;a,b,0.5;c,d,maybe"])).0,
        "line 3: in the sheet \"Sheet2\"",
    );
}

#[test]
fn cells_are_read_as_they_are_shown() {
    let mut book =
        workbook(&["source,target,Score (%);thousand,1000;,vrai;,marcher;sum;,banque;,rive;_x000D_,=1+1"]);
    let sheet = book.worksheet_from_index(0).unwrap();
    let [percent, date] = ["0%", "d mmm"].map(|format| Format::new().set_num_format(format));
    sheet.write_with_format(1, 2, 0.8, &percent).unwrap().write(2, 0, true).unwrap();
    sheet.write_with_format(3, 0, ExcelDateTime::from_ymd(2024, 3, 1).unwrap(), &date).unwrap();
    sheet.write(4, 1, Formula::new("=\"som\"&\"me\"").set_result("somme")).unwrap();
    sheet.merge_range(5, 0, 6, 0, "bank", &Format::new()).unwrap();
    sheet.write(1_000_000, 16_000, "far away").unwrap();
    let (found, notes) = read(book);
    assert_eq!(
        listed(found),
        "thousand 1000 0.8;true vrai 1;sum somme 1;bank banque 1;bank rive 1;_x000D_ =1+1 1;"
    );
    assert!(notes.contains("dates") && notes.contains("line 4"), "{notes}");
}

#[test]
fn a_correction_rejects_the_pair_that_it_replaces() {
    let sheet = "source,target,decision,correction,confidence;a,b,yes,,0.5;c,d,no,,0.5;e,f,,g,0.5;h,i,yes,j,0.5;k,l,,,0.5;m,,,n";
    let expected = "a b 1;c d 0;e f 0;e g 1;h i 1;h j 1;k l 0.5;m n 1;";
    assert_eq!(listed(read(workbook(&[sheet])).0), expected);
    assert_eq!(listed(lexicon(sheet.replace(';', "\n")).0), expected);
}

#[test]
fn a_workbook_that_is_damaged_or_unpacks_too_far_is_refused() {
    let whole = workbook(&["cat,chat"]).save_to_buffer().unwrap();
    assert_refused(lexicon(&whole[..whole.len() - 40]).0, "the workbook cannot be read");
    let with_part = |name: &str, piece: &[u8], times: usize| {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        (0..times).for_each(|_| archive.write_all(piece).unwrap());
        lexicon(archive.finish().unwrap().into_inner()).0
    };
    assert_refused(with_part("xl/sharedStrings.xml", &[b' '; 1 << 20], 100), "unpacks to more than");
    assert_refused(with_part("xl/styles.xml", &b"<xf/>".repeat(1000), 1000), "too many cell styles");
}

const TBX: &str = r#"<?xml version="1.0"?><!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX" xml:lang="en"><text><body>
<termEntry><descrip type="definition">A pet</descrip>
  <langSet xml:lang="fr-FR"><tig><term>chat</term></tig>
    <tig><term>minet</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig></langSet>
  <langSet xml:lang="EN"><ntig><termGrp><term>cat</term></termGrp></ntig></langSet></termEntry>
<termEntry><langSet xml:lang="EN"><tig><term>alone</term></tig></langSet></termEntry>
<termEntry><langSet xml:lang="EN"><tig><term>R&amp;D,
  <hi>applied</hi></term></tig></langSet>
  <langSet xml:lang="fr-FR"><tig><term>&#233;tude</term><note>confidence 0.25</note></tig></langSet></termEntry>
</body></text></martif>"#;

#[test]
fn both_forms_of_tbx_are_read() {
    let names = [
        ("martif", "tbx"),
        ("termEntry", "conceptEntry"),
        ("langSet", "langSec"),
        ("ntig>", "termSec>"),
        ("tig>", "termSec>"),
    ];
    let newer = names.iter().fold(TBX.to_owned(), |text, (old, new)| text.replace(old, new));
    let declared = TBX.replace("?>", " encoding=\"UTF-16\"?>");
    for content in [TBX.into(), newer.into(), utf16(&declared), gzip(TBX)] {
        let (found, notes) = lexicon(content);
        assert_eq!(listed(found), "cat chat 1;R&D, applied étude 0.25;");
        assert!(notes.contains("not to be used: 1") && notes.contains("line 7, \"alone\""), "{notes}");
    }
}

#[test]
fn tags_choose_among_the_languages_of_a_term_base() {
    let german = r#"<langSet xml:lang="de"><tig><term>Katze</term></tig></langSet></termEntry>"#;
    let three = TBX.replacen("</termEntry>", german, 1);
    let open =
        |languages| opened(three.as_bytes(), |path, context| Lexicon::open_for(path, languages, context)).0;
    assert_refused(open([None; 2]), "its languages are fr-FR, EN, de");
    assert_eq!(listed(open([Some("de"), Some("fr")])), "Katze chat 1;");
    assert_eq!(listed(open([None, Some("de")])), "cat Katze 1;");
    assert_refused(open([Some("si"), Some("fr")]), "no concept has terms in both");
}

#[test]
fn xml_that_is_damaged_or_could_grow_is_refused() {
    let entity =
        TBX.replace("SYSTEM \"TBXcoreStructV02.dtd\"", "[<!ENTITY a \"aaaa\">]").replace(">cat<", ">&a;<");
    assert_refused(lexicon(entity).0, "line 6: XML entities are not read");
    assert_refused(lexicon(&TBX[..TBX.len() - 30]).0, "not well formed");
    assert_refused(lexicon(TBX.replace("cat", &"<hi>".repeat(100_000))).0, "deep");
    assert_refused(
        lexicon(TBX.replace("<tig>", &format!("{}<tig>", "<tig><term>a</term></tig>".repeat(200)))).0,
        "at most",
    );
}

#[test]
fn only_a_heading_that_could_be_a_pair_gets_a_note() {
    assert_eq!(lexicon("\u{feff}source,target,score\n\"cat\",\"chat\",\"1.0\"\n").1, "");
    assert_eq!(read(workbook(&["source,target,decision,correction,confidence;cat,chat,,,0.5"])).1, "");
    for text in ["word,translation\ncat,chat\n", "My words\nsource,target\ncat,chat\ndog,chien\n"] {
        let notes = lexicon(text).1;
        assert!(notes.contains("heading: 1, such as line 1"), "{notes}");
    }
}
