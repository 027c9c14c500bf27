//! Exports, read back as their consumers' sources read them.

mod bitext;
mod commands;
mod glossaries;
mod pivots;
mod toolkits;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::LazyLock;

use palama::{
    AlignOptions, Alignment, Context, ExportFormat, ExportOptions, Lexicon, Selection, Side, Space,
    Vocabulary,
};
use tempfile::TempDir;

use crate::synthetic::{self, word};

pub const WORDS: usize = 600;
/// The last words of both languages.
pub const AWKWARD: [&str; 8] =
    ["</script>", "=1+1", "a&b\"<!--", "two words", "NULL", "bell\u{7}", "පාලම", "桥"];

/// A sound model in which each row translates the same row.
pub static MODEL: LazyLock<Alignment> = LazyLock::new(|| {
    let plain = WORDS - AWKWARD.len();
    let [source, target] = synthetic::pair(WORDS, 32, 0.6);
    let rename = |space: Space| {
        let words = space.words().iter().take(plain).chain(AWKWARD.map(Into::into));
        Space::new(Vocabulary::new(words).unwrap(), space.vectors().to_matrix().unwrap()).unwrap()
    };
    let mut options = AlignOptions::default();
    options.dictionary = Some(synthetic::dictionary(0..300));
    options.self_learning = false;
    palama::align(&rename(source).with_language("en"), &rename(target), &options, &Context::new()).unwrap()
});

fn options(format: ExportFormat) -> ExportOptions {
    ExportOptions { format, ..ExportOptions::default() }
}

fn export(folder: &TempDir, name: &str, options: &ExportOptions) -> palama::Result<PathBuf> {
    let path = folder.path().join(name);
    palama::export(&MODEL, &path, options, &Context::new()).map(|_| path)
}

fn exported_text(name: &str, options: &ExportOptions) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read_to_string(export(&folder, name, options).unwrap()).unwrap()
}

fn lexicon(selection: Selection) -> Lexicon {
    MODEL.lexicon(&selection, &Context::new()).unwrap()
}

#[test]
fn the_lexicon_is_what_translate_gives_and_reads_back() {
    let selection = Selection { k: Some(3), ..Selection::default() };
    let all = lexicon(selection.clone());
    assert_eq!(all.entries.len(), 3 * WORDS);
    for (entry, found) in all.entries[21..].iter().zip(MODEL.translate(word(0, 7), 3).unwrap()) {
        assert_eq!(entry.target, found.word);
        assert!((entry.score - found.score).abs() < 1e-6);
    }
    let folder = tempfile::tempdir().unwrap();
    let options = ExportOptions { selection, ..ExportOptions::default() };
    for name in ["a.tsv", "a.csv", "a.tsv.gz"] {
        assert_eq!(Lexicon::open(export(&folder, name, &options).unwrap()).unwrap(), all, "{name}");
    }
    assert!(exported_text("a.csv", &options).contains("\n\"'=1+1\",\"'=1+1\","));
}

#[test]
fn filters_keep_exactly_what_they_name() {
    let three = || Selection { k: Some(3), ..Selection::default() };
    let all = lexicon(three()).entries;
    let sure: Vec<_> = all.iter().filter(|entry| entry.score >= 0.3).cloned().collect();
    assert!(sure.len() < all.len());
    assert_eq!(lexicon(Selection { min_confidence: 0.3, ..three() }).entries, sure);
    assert_eq!(lexicon(Selection { top: Some(10), ..three() }).entries, all[..30]);

    let back = lexicon(Selection { from: Side::Target, ..Selection::default() }).entries;
    let returns: HashSet<_> = back.iter().map(|entry| (&entry.target, &entry.source)).collect();
    let mutual: Vec<_> =
        all.iter().filter(|entry| returns.contains(&(&entry.source, &entry.target))).cloned().collect();
    assert_eq!(lexicon(Selection { mutual: true, ..three() }).entries, mutual);

    let listed =
        [format!("\"{}\";note", word(0, 1)), "unheard".into(), String::new(), word(0, 0).to_uppercase()];
    assert_eq!(
        lexicon(Selection { words: Some(listed.map(Into::into).into()), ..three() }).entries,
        all[..6]
    );
}

#[test]
fn glossaries_and_memories_escape_what_they_can_and_leave_out_the_rest() {
    for (name, format, [root, side, term]) in [
        ("a.tbx", ExportFormat::default(), ["martif", "langSet", "term"]),
        ("a.xml", ExportFormat::Tbx2019, ["tbx", "langSec", "term"]),
        ("a.TMX", ExportFormat::default(), ["tmx", "tuv", "seg"]),
    ] {
        for (given, tag) in [(None, "und-x-target"), (Some("pt_br".into()), "pt-BR")] {
            let [forms, names] = [Some(true); 2];
            let text = exported_text(
                name,
                &ExportOptions { languages: [None, given], forms, names, ..options(format) },
            );
            let document = roxmltree::Document::parse(&text).unwrap();
            assert_eq!(document.root_element().tag_name().name(), root);
            let elements = |name| document.descendants().filter(move |node| node.tag_name().name() == name);
            let terms: HashSet<_> = elements(term).filter_map(|node| node.text()).collect();
            assert!(AWKWARD.iter().all(|word| terms.contains(word) != word.contains('\u{7}')));
            let languages = elements(side).filter_map(|node| node.attribute((roxmltree::NS_XML_URI, "lang")));
            assert_eq!(languages.take(2).collect::<Vec<_>>(), ["en", tag]);
        }
    }
}

#[test]
fn mapped_vectors_are_written_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    for (format, side) in
        [(ExportFormat::SourceVectors, Side::Source), (ExportFormat::TargetVectors, Side::Target)]
    {
        for name in ["a.plm", "a.npy", "a.vec.gz"] {
            let space = Space::open(export(&folder, name, &options(format)).unwrap()).unwrap();
            assert_eq!(space.vectors().values(), MODEL.space(side).vectors().values());
        }
    }
}

#[test]
fn only_vectors_of_the_same_embedding_model_are_mapped() {
    let [_, target] = synthetic::pair(WORDS, 32, 0.6);
    let mapped = MODEL.map(Side::Target, &target, &Context::new()).unwrap();
    assert_eq!(mapped.vectors().values(), MODEL.target().vectors().values());
    let misnamed = synthetic::space(0, target.vectors().to_matrix().unwrap());
    let refusal = MODEL.map(Side::Source, &misnamed, &Context::new()).unwrap_err();
    assert!(refusal.to_string().contains("choose the side target"), "{refusal}");
}

#[test]
fn a_refused_export_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let with = |selection| ExportOptions { selection, ..ExportOptions::default() };
    let tagged =
        |tag: &str| ExportOptions { languages: [None, Some(tag.into())], ..ExportOptions::default() };
    let cases = [
        ("lex", options(ExportFormat::Marian), "needs the MT model's tokens"),
        ("a.bin", options(ExportFormat::Vmap), "binary"),
        ("a.json", ExportOptions::default(), "not that of the format lexicon"),
        ("a.tmx", options(ExportFormat::Tbx), "end the name in .tbx"),
        ("a.xls", ExportOptions::default(), "end the name in .xlsx"),
        ("a.csv", options(ExportFormat::Tmx), "end the name in .tmx"),
        ("a.tbx", tagged("a b"), "not a language tag"),
        ("a.tbx", tagged("en"), "wrong way round"),
        ("a.tbx", options(ExportFormat::Lexicon), "a format such as tbx"),
        ("a.tsv", with(Selection { k: Some(0), ..Selection::default() }), "k must"),
        ("a.tsv", with(Selection { min_confidence: 50.0, ..Selection::default() }), "between 0 and 1"),
        ("a.tsv", with(Selection { top: Some(0), ..Selection::default() }), "no translation passes"),
        (
            "a.tsv",
            with(Selection { words: Some(vec![word(1, 0).into()]), ..Selection::default() }),
            "direction",
        ),
    ];
    for (name, options, cause) in cases {
        assert!(export(&folder, name, &options).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn every_known_pair_is_exported_and_no_rejected_one() {
    let [source, target] = synthetic::pair(200, 16, 0.1);
    let known: Vec<[String; 2]> = (0..5)
        .map(|row| [word(0, 1), word(1, 10 + row)])
        .chain([["ice cream".into(), word(1, 2)], [word(0, 2), "crème glacée".into()]])
        .collect();
    let mut dictionary = synthetic::dictionary(3..100);
    dictionary.entries[0].score = 0.0;
    dictionary
        .entries
        .extend(known.iter().map(|[source, target]| (source, target)).collect::<Lexicon>().entries);
    let mut settings = AlignOptions::default().with_dictionary(dictionary);
    settings.self_learning = false;
    let model = palama::align(&source, &target, &settings, &Context::new()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for mutual in [false, true] {
        let (path, selection) = (folder.path().join("a.tsv"), Selection { mutual, ..Selection::default() });
        palama::export(
            &model,
            &path,
            &ExportOptions { selection, ..ExportOptions::default() },
            &Context::new(),
        )
        .unwrap();
        let entries = Lexicon::open(path).unwrap().entries;
        let score = |[source, target]: &[String; 2]| {
            entries
                .iter()
                .find(|entry| entry.source == *source && entry.target == *target)
                .map(|entry| entry.score)
        };
        assert!(known.iter().all(|pair| score(pair) == Some(1.0)));
        assert_eq!(score(&[word(0, 3), word(1, 3)]), None);
        assert!(score(&[word(0, 150), word(1, 150)]).unwrap() < 1.0);
    }
}
