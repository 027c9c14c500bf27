//! Decisions hold, add up, and teach about other words. `tests/consumers` takes them from a page in a browser.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use palama::{
    Access, Alignment, Context, Entry, ExportOptions, Lexicon, Pos, ReviewOptions, Selection, Side, Space,
    Vocabulary, align, evaluate, revise, write_review,
};

use crate::align::supervised;
use crate::export::MODEL;
use crate::report::data;
use crate::synthetic::{self, dictionary, word};

const WORDS: usize = 400;

/// Each target word has two forms with nearly one vector, and nothing tells which of them a dictionary lists.
static INFLECTED: LazyLock<Alignment> = LazyLock::new(|| {
    let source = synthetic::vectors(WORDS, 24, 1);
    let twice: Vec<f32> = source.view().iter().flat_map(|row| [row, row].concat()).collect();
    let target = synthetic::rotated(&palama::Matrix::new(twice, 24).unwrap(), 24, 0.1, 2);
    let forms = (0..2 * WORDS).map(|row| form(row / 2, ["ita", "osu"][(row + row / 2) % 2]));
    let target = Space::new(Vocabulary::new(forms).unwrap(), target).unwrap();
    let seeds = (0..60).flat_map(|row| ["ita", "osu"].map(|ending| (word(0, row), form(row, ending))));
    align(&synthetic::space(0, source), &target, &supervised(seeds.collect()), &Context::new()).unwrap()
});

fn form(row: usize, ending: &str) -> String {
    word(1, row) + ending
}

fn pairs<const N: usize>(pairs: [(&str, &str, f32); N]) -> Lexicon {
    let entry = |(source, target, score): (&str, &str, f32)| Entry::new(source, target, score);
    Lexicon { entries: pairs.map(entry).into() }
}

fn revised(model: &Alignment, decisions: &Lexicon) -> Alignment {
    revise(model, decisions, &Context::new()).unwrap()
}

fn offered(model: &Alignment, from: Side, word: &str) -> Vec<(String, f32)> {
    let answers = model.translator(from).words(&[word], 30, &Context::new()).unwrap();
    answers[0].results.iter().map(|found| (found.word.to_string(), found.score)).collect()
}

fn offers(model: &Alignment, from: Side, word: &str, translation: &str) -> bool {
    offered(model, from, word).iter().any(|(found, _)| found == translation)
}

fn stored(model: &Alignment) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    std::fs::read(&file).unwrap()
}

/// A reviewer who wants the forms in `-osu`, and judges the first translation of these rows.
fn judged(rows: std::ops::Range<usize>) -> Lexicon {
    let entry = |row| {
        let first = offered(&INFLECTED, Side::Source, &word(0, row)).remove(0).0;
        Entry::new(word(0, row), &*first, f32::from(first == form(row, "osu")))
    };
    Lexicon { entries: rows.map(entry).collect() }
}

fn untouched_accuracy(model: &Alignment) -> f64 {
    let gold = (200..WORDS).map(|row| (word(0, row), form(row, "osu"))).collect();
    evaluate(&model.translator(Side::Source), &gold, &Context::new()).unwrap().p_at_1
}

#[test]
fn decisions_teach_about_other_words_and_the_stored_model_knows_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    INFLECTED.save(&file).unwrap();
    revised(&Alignment::open(&file).unwrap(), &judged(60..200)).save(&file).unwrap();
    let [before, after] = [&*INFLECTED, &Alignment::open(&file).unwrap()].map(untouched_accuracy);
    assert!(before < 0.7 && after > before + 0.2, "{before} {after}");
}

#[test]
fn marking_only_errors_does_no_harm() {
    let mut errors = judged(60..200);
    errors.entries.retain(|pair| pair.score == 0.0);
    let [before, after] = [&*INFLECTED, &revised(&INFLECTED, &errors)].map(untouched_accuracy);
    assert!(after > before - 0.02, "{before} {after}");
}

#[test]
fn rounds_add_up_and_a_repeated_file_changes_nothing() {
    let (first, second) = (judged(60..100), judged(100..140));
    let both = revised(&revised(&INFLECTED, &first), &second);
    let at_once = revise(&INFLECTED, &judged(60..140), &Context::new().with_threads(3)).unwrap();
    for row in [70, 110, 300] {
        assert_eq!(
            offered(&both, Side::Source, &word(0, row)),
            offered(&at_once, Side::Source, &word(0, row))
        );
    }
    assert!(stored(&both) == stored(&revised(&both, &second)));
}

#[test]
fn decisions_hold_both_ways_on_models_of_every_version_and_the_latest_counts() {
    let fixture =
        |version| Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/{version}/ranked.plm"));
    let file = tempfile::NamedTempFile::new().unwrap();
    for model in
        [MODEL.clone(), Alignment::open(fixture("v1")).unwrap(), Alignment::open(fixture("v2")).unwrap()]
    {
        let source = &model.source().words().get(20).unwrap().to_string();
        let found = offered(&model, Side::Source, source);
        let (first, third) = (&found[0].0, &found[2].0);
        let round = pairs([(source, first, 0.0), (source, third, 1.0), ("central bank", "මහ බැංකුව", 1.0)]);
        revised(&model, &round).save(&file).unwrap();
        let model = Alignment::open_with(&file, Access::Copied).unwrap();
        assert_eq!(offered(&model, Side::Source, source)[0], (third.clone(), 1.0));
        assert_eq!(offered(&model, Side::Target, third)[0], (source.clone(), 1.0));
        assert!(!offers(&model, Side::Source, source, first) && !offers(&model, Side::Target, first, source));

        let model =
            revised(&model, &pairs([(source, first, 1.0), (source, "no vector", 1.0), (source, third, 0.0)]));
        assert_eq!(
            offered(&model, Side::Source, source)[..2],
            [(first.clone(), 1.0), ("no vector".into(), 1.0)]
        );
        assert!(!offers(&model, Side::Source, source, third));
        assert_eq!(offered(&model, Side::Target, "මහ බැංකුව"), [("central bank".into(), 1.0)]);
        let model = revised(&model, &pairs([("Central Bank", "මහ බැංකුව", 0.0)]));
        assert_eq!(offered(&model, Side::Source, "central bank"), []);
    }
}

#[test]
fn an_edited_export_decides_only_where_it_was_edited() {
    let mut sheet = MODEL.lexicon(&Selection::default(), &Context::new()).unwrap();
    sheet.entries.drain(..300);
    assert!(revise(&MODEL, &sheet, &Context::new()).unwrap_err().to_string().contains("has a decision"));
    let old = |row: usize| offered(&MODEL, Side::Source, &word(0, row));
    sheet
        .entries
        .iter_mut()
        .for_each(|row| row.score = ((100.0 * row.score).round() / 100.0).clamp(0.01, 0.99));
    sheet.entries[0].score = 0.0;
    sheet.entries[1].score = 1.0;
    sheet.entries[2].target = "typed over".into();
    let first = revised(&MODEL, &sheet);
    assert!(stored(&first) == stored(&revised(&first, &sheet)));
    // The same sheet is edited further, though the model's confidences have moved.
    sheet.entries[3].target = old(303).remove(1).0.into();
    let model = revised(&revised(&first, &pairs([(&word(0, 310), &old(310)[0].0, 0.0)])), &sheet);

    let known = |row: &usize| offered(&model, Side::Source, &word(0, *row))[0].1 == 1.0;
    assert_eq!((300..580).filter(known).collect::<Vec<_>>(), [301, 302, 303]);
    assert_eq!(offered(&model, Side::Source, &word(0, 302))[0].0, "typed over");
    assert_eq!(offered(&model, Side::Source, &word(0, 303))[0].0, old(303)[1].0);
    for row in [300, 302, 303, 310] {
        assert!(!offers(&model, Side::Source, &word(0, row), &old(row)[0].0), "{row}");
    }
}

/// A workbook of some source words, read as any interface reads it.
fn workbook(model: &Alignment, rows: std::ops::Range<usize>) -> Lexicon {
    let file = tempfile::Builder::new().suffix(".xlsx").tempfile().unwrap();
    let selection =
        Selection { words: Some(rows.map(|row| word(0, row).into()).collect()), ..Default::default() };
    palama::export(model, &file, &ExportOptions { selection, ..Default::default() }, &Context::new())
        .unwrap();
    Lexicon::open(&file).unwrap()
}

fn row_of<'l>(sheet: &'l mut Lexicon, source: &str) -> &'l mut Entry {
    sheet.entries.iter_mut().find(|row| row.source == source).unwrap()
}

#[test]
fn an_unmarked_known_row_of_a_workbook_is_no_yes() {
    let (mut sheet, [source, target]) = (workbook(&MODEL, 280..340), [0, 1].map(|side| word(side, 290)));
    assert_eq!(row_of(&mut sheet, &source).score, 1.0);
    for correction in [0.0, 1.0] {
        let model = revised(&MODEL, &pairs([(&source, &target, 0.0), (&source, "my own", correction)]));
        assert!(!offers(&revised(&model, &sheet), Side::Source, &source, &target));
    }
}

#[test]
fn a_blank_row_under_a_column_for_decisions_is_no_yes() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |text: String| {
        std::fs::write(&file, text).unwrap();
        Lexicon::open(&file).unwrap()
    };
    let [source, target] = [0, 1].map(|side| word(side, 310));
    let fix = word(1, 5);
    // The model's own guess, and a wrong translation of a known word.
    let blanks = [format!("{},{},\n", word(0, 311), word(1, 311)), format!("{},{fix},\n", word(0, 290))];
    for (label, mark) in [("decision", "no"), ("decision", "1"), ("decision", "yes"), ("correction", &*fix)] {
        let marked = format!("source,target,{label}\n{source},{target},{mark}\n");
        let expected = stored(&revised(&MODEL, &read(marked.clone())));
        for blank in blanks.iter().chain([&format!("{source},{target},\n")]) {
            assert!(stored(&revised(&MODEL, &read(marked.clone() + blank))) == expected, "{marked}{blank}");
        }
    }
    let unmarked = read(format!("source,target,decision\n{}", blanks.concat()));
    let refusal = revise(&MODEL, &unmarked, &Context::new()).unwrap_err().to_string();
    assert!(refusal.contains("none of the 2 rows has a decision"), "{refusal}");
}

#[test]
fn a_rejected_translation_can_be_typed_back() {
    let ([plain, corrected], [one, other]) =
        ([310, 311].map(|row| word(0, row)), [310, 311].map(|row| word(1, row)));
    let round = pairs([(&plain, &one, 0.0), (&corrected, &other, 0.0), (&corrected, &word(1, 5), 1.0)]);
    let model = revised(&MODEL, &round);
    let mut sheet = workbook(&model, 300..400);
    row_of(&mut sheet, &plain).target = one.as_str().into();
    row_of(&mut sheet, &corrected).target = other.as_str().into();
    let restored = revised(&model, &sheet);
    assert_eq!(offered(&restored, Side::Source, &plain)[0], (one, 1.0));
    assert_eq!(offered(&restored, Side::Source, &corrected)[0], (other, 1.0));
    assert!(!offers(&restored, Side::Source, &corrected, &word(1, 5)));
    assert!(stored(&model) == stored(&revised(&model, &workbook(&MODEL, 300..400))));
}

#[test]
fn a_part_of_speech_lasts_through_files_rounds_and_exports() {
    let (folder, context) = (tempfile::tempdir().unwrap(), Context::new());
    let (path, [source, target]) = (|name: &str| folder.path().join(name), [0, 1].map(|side| word(side, 7)));
    let mut known = dictionary(0..60);
    known.entries[7].pos = Pos::Noun;
    known.save(path("known.tsv")).unwrap();
    let ([from, to], options) =
        (synthetic::pair(200, 16, 0.1), supervised(Lexicon::open(path("known.tsv")).unwrap()));
    let mut round = pairs([(&source, &target, 1.0), (&source, "no vector", 1.0), (&source, "untagged", 1.0)]);
    round.entries[1].pos = Pos::Verb;
    revised(&align(&from, &to, &options, &context).unwrap(), &round).save(path("m.plm")).unwrap();

    let model = Alignment::open(path("m.plm")).unwrap();
    let classes = |model: &Alignment, from: Side, word: &str| -> Vec<Pos> {
        let entry = model.translator(from).entries(&[word], 3, &context).unwrap().remove(0).unwrap();
        entry.translations.iter().map(|found| found.pos).collect()
    };
    let expected = [Pos::Noun, Pos::Verb, Pos::Unknown];
    assert_eq!(classes(&model, Side::Source, &source), expected);
    assert_eq!(classes(&model, Side::Target, "no vector"), [Pos::Verb]);
    let listed = |lexicon: Lexicon| -> Vec<Pos> {
        lexicon.entries.iter().filter(|row| row.source == source).map(|row| row.pos).collect()
    };
    assert_eq!(listed(model.lexicon(&Selection::default(), &context).unwrap()), expected);
    for (name, forms) in [("g.tbx", None), ("g.xlsx", None), ("forms.xlsx", Some(true))] {
        palama::export(&model, path(name), &ExportOptions { forms, ..Default::default() }, &context).unwrap();
        assert_eq!(listed(Lexicon::open(path(name)).unwrap()), expected, "{name}");
    }
    let mut sheet = workbook(&model, 8..9);
    sheet.entries[0].pos = Pos::Adverb;
    assert_eq!(classes(&revised(&model, &sheet), Side::Source, &word(0, 8))[0], Pos::Adverb);
}

#[test]
fn the_guesses_of_another_model_or_direction_are_not_taken_for_corrections() {
    let back = Selection { from: Side::Target, ..Selection::default() };
    let mut sheet = MODEL.lexicon(&back, &Context::new()).unwrap().reversed();
    sheet.entries.drain(..300);
    sheet.entries[0].source = "typed over".into();
    let known = |sheet: &Lexicon| {
        let mut pairs = revised(&MODEL, sheet).lexicon(&back, &Context::new()).unwrap().entries;
        pairs.retain(|pair| pair.score == 1.0);
        pairs.len() - 300
    };
    assert_eq!(known(&sheet), 1);
    sheet.entries.iter_mut().for_each(|row| row.score *= 0.9);
    sheet.entries[1].score = 0.0;
    assert_eq!(known(&sheet), 0);
}

#[test]
fn decisions_for_another_direction_or_model_are_refused() {
    let refusal = |decisions: Lexicon| revise(&MODEL, &decisions, &Context::new()).unwrap_err().to_string();
    let swapped = refusal(dictionary(300..340).reversed());
    assert!(swapped.contains("swapped") && swapped.contains("`reverse`"), "{swapped}");
    assert!(refusal(judged(100..200)).contains("another model"));
    assert!(refusal(pairs([("a", "b", f32::NAN)])).contains("between 0 and 1"));
}

#[test]
fn the_page_asks_first_where_a_later_candidate_may_be_right_and_not_what_is_decided() {
    let asked = |model: &Alignment, options: &ReviewOptions| {
        let file = tempfile::NamedTempFile::new().unwrap();
        write_review(model, &file, options, &Context::new()).unwrap();
        data(&std::fs::read_to_string(&file).unwrap())["questions"].as_array().unwrap().clone()
    };
    let all = asked(&MODEL, &ReviewOptions::default());
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let confidences = |question: &serde_json::Value| offered(&MODEL, Side::Source, &text(&question["word"]));
    assert!(all.iter().all(|question| confidences(question)[0].1 < 1.0));
    let second =
        |questions: &[serde_json::Value]| questions.iter().map(|one| confidences(one)[1].1).sum::<f32>();
    assert!(second(&all[..30]) > 2.0 * second(&all[all.len() - 30..]));

    let model =
        revised(&MODEL, &pairs([(&text(&all[0]["word"]), &text(&all[0]["candidates"][0]["word"]), 0.0)]));
    assert!(
        asked(&model, &ReviewOptions::default()).iter().all(|question| question["word"] != all[0]["word"])
    );
    let words = Some(vec![word(1, 5).into(), "absent".into()]);
    assert_eq!(asked(&model, &ReviewOptions { from: Side::Target, words, ..Default::default() }).len(), 1);
}

#[test]
fn the_command_revises_in_place_and_keeps_its_decisions_file() {
    let folder = tempfile::tempdir().unwrap();
    MODEL.save(folder.path().join("m.plm")).unwrap();
    std::fs::write(
        folder.path().join("d"),
        format!("\u{feff}source;target;decision\r\n{};bridge;yes\r\n", word(1, 400)),
    )
    .unwrap();
    let run = |output: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_palama"));
        command
            .current_dir(&folder)
            .args(["revise", "m.plm", "d", "--reverse", "-o", output])
            .output()
            .unwrap()
            .status
            .code()
    };
    assert_eq!([run("d"), run("m.plm")], [Some(2), Some(0)]);
    let model = Alignment::open(folder.path().join("m.plm")).unwrap();
    assert_eq!(offered(&model, Side::Source, "bridge"), [(word(1, 400), 1.0)]);
}
