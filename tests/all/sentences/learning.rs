//! Models that are learned from parallel text.

use std::collections::HashMap;
use std::process::Command;

use palama::{Alignment, Context, Entry, Error, ExportFormat, ExportOptions, LearnOptions, Rating, learn};

use super::texts::{Inflection, Text, text};
use crate::synthetic::{self, word};

fn learned(text: &Text, options: &LearnOptions) -> palama::Result<Alignment> {
    learn(&text.texts(), options, &Context::new())
}

/// How many of these rows get their true translation first.
fn right(model: &Alignment, rows: std::ops::Range<usize>) -> usize {
    rows.filter(|&row| model.translate(word(0, row), 1).is_ok_and(|found| found[0].word == word(1, row)))
        .count()
}

#[test]
fn a_stored_model_translates_into_base_forms() {
    let model = learned(&text(800, Inflection::Suffixes), &LearnOptions::default()).unwrap();
    assert_eq!(model.verdict().rating, Rating::Good);
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    let model = Alignment::open(&file).unwrap();
    // Each of the six forms is as common as the others, so links alone would choose one in six.
    assert!(right(&model, 0..100) > 60, "{}", right(&model, 0..100));
    assert!(model.source().counts().unwrap().is_sorted_by(|a, b| a >= b));
}

#[test]
fn the_model_is_the_same_at_any_thread_count() {
    let text = text(400, Inflection::None).texts();
    let stored = |threads| {
        let (context, file) = (Context::new().with_threads(threads), tempfile::NamedTempFile::new().unwrap());
        learn(&text, &LearnOptions::default(), &context).unwrap().save_with(&file, &context).unwrap();
        std::fs::read(&file).unwrap()
    };
    assert!(stored(1) == stored(3));
}

#[test]
fn shuffled_lines_and_a_copied_text_fail() {
    let mut text = text(300, Inflection::None);
    text.lines[1].reverse();
    assert!(matches!(learned(&text, &LearnOptions::default()), Err(Error::AlignmentFailed(_))));
    text.lines[1] = text.lines[0].clone();
    assert!(learned(&text, &LearnOptions::default()).unwrap_err().to_string().contains("one language"));
}

#[test]
fn vectors_add_the_words_that_the_text_lacks() {
    let [source, target] = synthetic::pair(600, 32, 0.3).map(|space| space.truncated(580).unwrap());
    let mut text = text(300, Inflection::None);
    for (lines, word) in text.lines.iter_mut().zip([" unheard", " unerhört"]) {
        lines.iter_mut().step_by(20).for_each(|line| line.push_str(word));
    }
    let model =
        learned(&text, &LearnOptions { vectors: [Some(&source), Some(&target)], ..Default::default() })
            .unwrap();
    assert!(right(&model, 400..580) > 160, "{}", right(&model, 400..580));
    assert_eq!(model.translate("unheard", 1).unwrap()[0].word, "unerhört");
    let mapped =
        model.translator(palama::Side::Source).vectors(source.vectors().slice(500..501), 1, &Context::new());
    assert_eq!(mapped.unwrap().of(0)[0].row, 500);
}

#[test]
fn tables_have_the_probabilities_of_links_and_obey_the_dictionary() {
    let mut text = text(500, Inflection::None);
    // One word has a second translation a quarter of the time, and another word translates nothing.
    text.lines[1].iter_mut().step_by(4).for_each(|line| *line = line.replace(&word(1, 0), "zzqq"));
    text.lines[1].iter_mut().step_by(3).for_each(|line| line.push_str(" . xx ."));
    let rejected = Entry::new(word(0, 1), word(1, 1), 0.0);
    let mut dictionary = synthetic::dictionary(2..3);
    dictionary.entries.push(rejected);
    let model = learned(&text, &LearnOptions { dictionary: Some(dictionary), ..Default::default() }).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = ExportOptions { format: ExportFormat::Moses, ..Default::default() };
    palama::export(&model, folder.path().join("lex"), &options, &Context::new()).unwrap();
    let [forward, backward] = ["lex.f2e", "lex.e2f"].map(|name| {
        let entry = |line: &str| {
            line.rsplit_once(' ').map(|(pair, chance)| (pair.to_owned(), chance.parse().unwrap()))
        };
        std::fs::read_to_string(folder.path().join(name))
            .unwrap()
            .lines()
            .filter_map(entry)
            .collect::<HashMap<_, f32>>()
    });
    let second = forward[&format!("zzqq {}", word(0, 0))];
    assert!((0.15..0.35).contains(&second), "{second}");
    assert!(
        backward["NULL xx"] > 0.5 && forward["xx NULL"] > 0.3,
        "{} {}",
        backward["NULL xx"],
        forward["xx NULL"]
    );
    assert!(!forward.contains_key(&format!("{} {}", word(1, 1), word(0, 1))));
    assert_eq!(forward.len(), backward.len());
}

#[test]
fn every_command_works_on_a_model_of_ten_lines() {
    let (folder, text) = (tempfile::tempdir().unwrap(), text(10, Inflection::None));
    let write = |name: &str, text: String| std::fs::write(folder.path().join(name), text).unwrap();
    write("a", text.lines[0][..8].join("\n"));
    write("b", text.lines[1][..8].join("\n"));
    write(
        "more",
        (8..10).map(|line| format!("{}\t{}\n", text.lines[0][line], text.lines[1][line])).collect(),
    );
    write("known", format!("{}\t{}\n", word(0, 0), word(1, 0)));
    let run = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
        let output = command.current_dir(&folder).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(
        run("learn --parallel a b --parallel more -o m.plm --json").contains("10 sentence pairs are too few")
    );
    assert!(run(&format!("translate m.plm {} -k 1", word(0, 0))).contains(&word(1, 0)));
    assert!(run("evaluate m.plm known --json").contains("\"p_at_1\": 1.0"));
    assert_eq!(run("align-words m.plm more").lines().count(), 2);
    assert!(run("mine m.plm a b --line-numbers").contains("\t1\t1\n"));
    for arguments in
        ["export m.plm -o x.tsv", "export m.plm -f bicleaner -o x", "report m.plm -o x.html", "info m.plm"]
    {
        run(arguments);
    }
}

#[test]
fn repeating_shuffled_lines_does_not_pass_them() {
    let mut text = text(150, Inflection::None);
    text.lines.iter_mut().for_each(|lines| lines.extend_from_within(..));
    assert_eq!(learned(&text, &LearnOptions::default()).unwrap().verdict().rating, Rating::Good);
    text.lines[1].rotate_left(70);
    assert!(matches!(learned(&text, &LearnOptions::default()), Err(Error::AlignmentFailed(_))));
}

#[test]
fn one_pair_gives_no_confident_translation() {
    let text = text(1, Inflection::None);
    let model = learned(&text, &LearnOptions::default()).unwrap();
    assert!(text.lines[0][0].split(' ').all(|word| model.translate(word, 1).unwrap()[0].score < 0.2));
}

#[test]
fn a_known_pair_leads_its_table_though_the_text_never_links_it() {
    let dictionary = Some([(word(0, 0), word(1, 9))].into_iter().collect());
    let model =
        learned(&text(100, Inflection::None), &LearnOptions { dictionary, ..Default::default() }).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let options = ExportOptions { format: ExportFormat::Moses, ..Default::default() };
    palama::export(&model, folder.path().join("lex"), &options, &Context::new()).unwrap();
    let table = std::fs::read_to_string(folder.path().join("lex.f2e")).unwrap();
    let start = format!("{} {} ", word(1, 9), word(0, 0));
    let chance: f32 = table.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap();
    assert!(chance > 0.4, "{chance}");
}

#[test]
fn a_catalogue_is_read_by_the_rules_of_its_language_and_in_either_direction() {
    let (file, context) = (tempfile::NamedTempFile::new().unwrap(), Context::new());
    let messages = [("", "Language: tr_TR\\n"), ("Light on", "Işık açık"), ("Light off", "Işık kapalı")];
    std::fs::write(&file, messages.map(|(id, text)| format!("msgid \"{id}\"\nmsgstr \"{text}\"\n")).concat())
        .unwrap();
    let model = |languages| {
        let mut text = palama::Texts::new(languages);
        learn(text.add_parallel(&[&file]), &LearnOptions::default(), &context)
    };
    let forward = model([None; 2]).unwrap();
    assert_eq!(forward.translate("light", 1).unwrap()[0].word, "ışık");
    assert_eq!(forward.target().language(), Some("tr-TR"));
    assert_eq!(model([Some("tr"), Some("en")]).unwrap().translate("ışık", 1).unwrap()[0].word, "light");
    assert!(model([None, Some("de")]).unwrap_err().to_string().contains("translates into tr"));
}

#[test]
fn a_second_text_in_the_other_direction_is_refused() {
    let text = text(100, Inflection::None);
    let mut parallel = text.parallel();
    parallel.extend([&text.lines[0], &text.lines[1]]).unwrap();
    assert!(
        parallel
            .extend([&text.lines[1], &text.lines[0]])
            .unwrap_err()
            .to_string()
            .contains("other way round")
    );
}

#[test]
fn positions_in_text_without_spaces_are_refused() {
    let mut text = text(20, Inflection::None);
    for (line, is_refused) in
        [("无法打开文件，请再试一次", true), ("ไม่สามารถเปิดแฟ้มได้", true), ("无法 打开 文件", false)]
    {
        text.lines[1].fill(line.into());
        let links = palama::sentences::WordAligner::new().align(&text.parallel(), &Context::new());
        let refusal = links.err().map(|error| error.to_string());
        assert_eq!(refusal.is_some_and(|cause| cause.contains("word segmenter")), is_refused, "{line}");
    }
}
