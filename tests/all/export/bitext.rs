//! hunalign and Bicleaner, and words that have no row.

use palama::corpus::{TrainOptions, train};

use super::toolkits::{best, read_table};
use super::*;

fn unpacked(path: PathBuf) -> String {
    std::io::read_to_string(flate2::read::MultiGzDecoder::new(std::fs::File::open(path).unwrap())).unwrap()
}

/// A model of two tiny texts, which has counts and subwords.
static TRAINED: LazyLock<Alignment> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let [source, target] = [0, 1].map(|language| {
        let line =
            |first: usize| format!("{} {} Paris paris\n", word(language, first), word(language, first + 1));
        let path = folder.path().join("text");
        std::fs::write(&path, (0..400).map(|index| line(index % 40)).collect::<String>()).unwrap();
        let options = TrainOptions { dimension: 8, epochs: 1, ..TrainOptions::default() };
        train(&[path], &options, &Context::new()).unwrap()
    });
    let mut options = AlignOptions::default().with_dictionary(synthetic::dictionary(0..30));
    (options.self_learning, options.keep_failed) = (false, true);
    palama::align(&source, &target, &options, &Context::new()).unwrap()
});

#[test]
fn hunalign_gets_the_target_first() {
    let text = exported_text("en-xx.dic", &options(ExportFormat::Hunalign));
    assert!(text.starts_with(&format!("{} @ {}\n", word(1, 0), word(0, 0))));
    assert!(text.contains("\ntwo words @ two words\n") && text.lines().count() == WORDS);
}

#[test]
fn bicleaner_gets_both_directions_and_any_counts_in_lower_case() {
    let folder = tempfile::tempdir().unwrap();
    let lex = export(&folder, "lex", &options(ExportFormat::Bicleaner)).unwrap();
    for (from, ending) in ["source-target.gz", "target-source.gz"].into_iter().enumerate() {
        let table = read_table(&unpacked(lex.with_extension(ending)));
        assert_eq!(best(&table, &word(from, 5)), word(1 - from, 5));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);

    palama::export(&TRAINED, &lex, &options(ExportFormat::Bicleaner), &Context::new()).unwrap();
    assert!(unpacked(lex.with_extension("target-counts.gz")).starts_with("800 paris\n"));
    assert!(!unpacked(lex.with_extension("source-target.gz")).contains("Paris"));
}

#[test]
fn a_listed_word_outside_the_vocabulary_gets_the_answer_of_translate() {
    let unseen = word(0, 3) + "s";
    let selection = Selection { words: Some(vec![unseen.clone().into()]), ..Selection::default() };
    let [entry] = &TRAINED.lexicon(&selection, &Context::new()).unwrap().entries[..] else {
        panic!("not one")
    };
    let found = &TRAINED.translate(&unseen, 1).unwrap()[0];
    assert!(entry.source == unseen && entry.target == found.word && entry.score == found.score);

    let folder = tempfile::tempdir().unwrap();
    for format in [ExportFormat::Tbx, ExportFormat::Vmap, ExportFormat::Moses] {
        let options = ExportOptions { selection: selection.clone(), ..options(format) };
        let path = folder.path().join(format.name());
        palama::export(&TRAINED, &path, &options, &Context::new()).unwrap();
        assert!(std::fs::read_to_string(&format.files(&path)[0]).unwrap().contains(&unseen), "{format}");
    }
}
