//! Glossaries, of models and of dictionaries.

use palama::GlossaryOrder;

use super::*;

const REVIEWED: &str = "\
source\ttarget\tdecision\tconfidence\tpart of speech\tsource example\ttarget example\tsource forms\tsource count\tnote
house\tmaison\tyes\t0.7\tnoun\tA <big> house.\tUne maison & un jardin.\thouses, housing\t12\t=ask Ana
house\tchambre\tno\t0.2\tnoun
with\tavec\t\t0.9\tpreposition\t\t\t\t90
Paris\tParis\t\t0.99999\tproperNoun
house\tloger\t\t0.00001\tverb
";

fn converted(folder: &TempDir, [from, to]: [&str; 2], options: &ExportOptions) -> PathBuf {
    let [from, to] = [from, to].map(|name| folder.path().join(name));
    if !from.exists() {
        std::fs::write(&from, REVIEWED).unwrap();
    }
    palama::export_dictionary(from, &to, options, &Context::new()).map(|_| to).unwrap()
}

#[test]
fn a_reviewed_sheet_keeps_all_but_its_rejected_rows_in_every_format() {
    let (folder, options) = (tempfile::tempdir().unwrap(), ExportOptions::default());
    let expected = "\
source\ttarget\tscore\tpart of speech\tsource example\ttarget example\tsource forms\tsource count\tnote
house\tmaison\t1.0\tnoun\tA <big> house.\tUne maison & un jardin.\thouses, housing\t12\t=ask Ana
with\tavec\t0.9\tpreposition\t\t\t\t90\t
Paris\tParis\t0.9999\tproperNoun\t\t\t\t\t
house\tloger\t0.0001\tverb\t\t\t\t\t
";
    let newer = ExportOptions { format: ExportFormat::Tbx2019, ..ExportOptions::default() };
    converted(&folder, ["in.tsv", "a.xlsx"], &options);
    converted(&folder, ["a.xlsx", "b.tbx"], &options);
    converted(&folder, ["b.tbx", "c.tbx.gz"], &newer);
    converted(&folder, ["c.tbx.gz", "d.csv"], &options);
    assert_eq!(std::fs::read_to_string(converted(&folder, ["d.csv", "e.tsv"], &options)).unwrap(), expected);

    let lift = std::fs::read_to_string(converted(&folder, ["in.tsv", "a.lift"], &options)).unwrap();
    let document = roxmltree::Document::parse(&lift).unwrap();
    let texts = |name: &str| -> Vec<&str> {
        let elements = document.descendants().filter(|node| node.has_tag_name(name));
        elements
            .filter_map(|node| node.descendants().find(|inner| inner.has_tag_name("text"))?.text())
            .collect()
    };
    assert_eq!(texts("gloss"), ["maison", "avec", "Paris", "loger"]);
    assert_eq!(texts("variant"), ["houses", "housing"]);
    assert_eq!([texts("example"), texts("translation")], [["A <big> house."], ["Une maison & un jardin."]]);
}

#[test]
fn entries_are_chosen_and_sorted() {
    let folder = tempfile::tempdir().unwrap();
    let targets = |change: &dyn Fn(&mut ExportOptions)| {
        let mut options = ExportOptions::default();
        change(&mut options);
        let entries = Lexicon::open(converted(&folder, ["in.tsv", "out.tsv"], &options)).unwrap().entries;
        entries.iter().map(|entry| entry.target.to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(targets(&|options| options.sort = Some(GlossaryOrder::Confidence)), "maison Paris avec loger");
    assert_eq!(targets(&|options| options.sort = Some(GlossaryOrder::Alphabet)), "maison loger Paris avec");
    assert_eq!(targets(&|options| options.sort = Some(GlossaryOrder::Frequency)), "avec maison Paris loger");
    assert_eq!(targets(&|options| options.best = Some(3)), "maison avec Paris");
    assert_eq!(targets(&|options| options.names = Some(false)), "maison avec loger");
    assert_eq!(targets(&|options| options.function_words = Some(false)), "maison Paris loger");
    assert_eq!(targets(&|options| options.selection.min_confidence = 1.0), "maison");
    assert_eq!(targets(&|options| options.selection.words = Some(vec!["House".into()])), "maison loger");
    assert_eq!(targets(&|options| options.selection.from = Side::Target), "house with Paris house");
}

#[test]
fn a_blank_row_is_not_converted_into_an_accepted_one() {
    let folder = tempfile::tempdir().unwrap();
    let scored = |mark: &str| {
        let sheet = format!("source,target,decision,note\ncat,chien,,odd\ndog,chien,{mark},sure\n");
        std::fs::write(folder.path().join("in.csv"), sheet).unwrap();
        let path = converted(&folder, ["in.csv", "out.csv"], &ExportOptions::default());
        let entries = Lexicon::open(&path).unwrap().entries;
        let rows: Vec<_> = entries.iter().map(|entry| format!("{} {}", entry.source, entry.score)).collect();
        (rows.join(", "), std::fs::read_to_string(path).unwrap().contains("sure"))
    };
    assert_eq!(scored("no"), ("cat 0.9999".into(), false));
    for mark in ["yes", "1"] {
        assert_eq!(scored(mark), ("dog 1".into(), true));
    }
}

#[test]
fn a_model_gives_its_surest_headwords() {
    let folder = tempfile::tempdir().unwrap();
    let wanted = palama::GlossaryOptions { size: Some(400), ..Default::default() };
    let articles = MODEL.translator(Side::Source).glossary(&wanted, &Context::new()).unwrap();
    for name in ["a.xlsx", "a.tbx"] {
        let options = ExportOptions { best: Some(400), ..ExportOptions::default() };
        let entries = Lexicon::open(export(&folder, name, &options).unwrap()).unwrap().entries;
        assert_eq!(entries.len(), 400);
        for (entry, article) in entries.iter().zip(&articles) {
            assert!(entry.source == article.headword && entry.target == article.translations[0].headword);
            assert!((entry.score - article.confidence()).abs() <= 1e-4);
            assert_eq!(entry.score == 1.0, article.translations[0].known);
        }
    }
}

#[test]
fn a_workbook_has_the_lexicon_of_any_selection() {
    let folder = tempfile::tempdir().unwrap();
    let three = || Selection { k: Some(3), ..Selection::default() };
    let pairs = |lexicon: Lexicon| -> Vec<_> {
        lexicon.entries.into_iter().map(|entry| [entry.source, entry.target]).collect()
    };
    for selection in [
        three(),
        Selection { mutual: true, ..three() },
        Selection { top: Some(9), from: Side::Target, ..three() },
    ] {
        let ([forms, names, function_words], sort) = ([Some(true); 3], Some(GlossaryOrder::Frequency));
        let options = ExportOptions {
            selection: selection.clone(),
            forms,
            names,
            function_words,
            sort,
            ..Default::default()
        };
        assert_eq!(
            pairs(Lexicon::open(export(&folder, "a.xlsx", &options).unwrap()).unwrap()),
            pairs(lexicon(selection))
        );
    }
}
