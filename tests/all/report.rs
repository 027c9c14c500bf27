//! The data on a report's page. `tests/consumers` opens pages in a browser.

use palama::{Context, ReportOptions, Side, write_report};
use serde_json::Value;

use crate::export::{AWKWARD, MODEL, WORDS};
use crate::synthetic;

fn page(options: &ReportOptions, threads: usize) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    write_report(&MODEL, file.path(), options, &Context::new().with_threads(threads)).unwrap();
    std::fs::read_to_string(file.path()).unwrap()
}

/// The data as a browser finds it: up to the first end tag.
pub fn data(page: &str) -> Value {
    let (_, rest) = page.split_once("id=\"data\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn words_stay_data_and_the_seed_alone_decides_the_page() {
    let first = page(&ReportOptions::default(), 1);
    assert_eq!(data(&first)["lexicon"]["words"][0].as_array().unwrap()[WORDS - AWKWARD.len()..], AWKWARD);
    assert!(
        first.matches("</script>").count() == 2 && !first.contains("<!--") && !first.contains("innerHTML")
    );
    assert!(first == page(&ReportOptions::default(), 3));
    assert!(first != page(&ReportOptions { seed: 1, ..ReportOptions::default() }, 1));
}

#[test]
fn the_map_joins_translations_and_the_bands_add_up() {
    let test = Some(synthetic::dictionary(300..580));
    let data = data(&page(&ReportOptions { test, ..ReportOptions::default() }, 2));
    let at = |axis: &str, point: usize| data["map"][axis][point].as_f64().unwrap();
    let distance =
        |a: usize, b: usize| (at("x", a) - at("x", WORDS + b)).hypot(at("y", a) - at("y", WORDS + b));
    let joined = (0..WORDS).filter(|&row| distance(row, row) < distance(row, (row + 100) % WORDS)).count();
    assert!(joined > WORDS * 9 / 10, "{joined}");

    for groups in [&data["test"]["scores"]["bands"], &data["test"]["calibration"]]
        .map(|groups| groups.as_array().unwrap())
    {
        let right = |group: &Value| group["covered"].as_f64().unwrap() * group["p_at_1"].as_f64().unwrap();
        let accuracy = groups.iter().map(right).sum::<f64>() / 280.0;
        assert!((accuracy - data["test"]["scores"]["p_at_1"].as_f64().unwrap()).abs() < 1e-9);
    }
}

#[test]
fn the_lexicon_is_what_translate_gives_both_ways_and_a_cut_keeps_what_it_says() {
    let gold = synthetic::dictionary(300..580);
    let data = data(&page(&ReportOptions { test: Some(gold.clone()), ..ReportOptions::default() }, 2));
    let words = |side: usize, place: usize| data["lexicon"]["words"][side][place].as_str().unwrap();
    for (side, row) in [(0, 5), (0, 400), (1, 5), (1, 400)] {
        let found = MODEL.translator(Side::ALL[side]).word(words(side, row), 4).unwrap();
        let listed: Vec<[usize; 2]> =
            serde_json::from_value::<Vec<usize>>(data["lexicon"]["translations"][side][row].clone())
                .map(|numbers| numbers.as_chunks().0.into())
                .unwrap();
        assert_eq!(listed.len(), 4);
        for ([place, confidence], found) in listed.into_iter().zip(found) {
            assert!(
                found.word == words(1 - side, place) && (confidence as f32 / 1e4 - found.score).abs() < 1e-4
            );
        }
    }

    let results = palama::evaluate(&MODEL.translator(Side::Source), &gold, &Context::new()).unwrap().results;
    let row = &data["cuts"]["rows"][1];
    let cut = row["cut"].as_f64().unwrap() as f32;
    let above = results.iter().filter(|result| result.best.score >= cut);
    assert!(10 * above.clone().filter(|result| result.rank == Some(1)).count() >= 9 * above.count());
    let passes = |row: &usize| MODEL.translate(words(0, *row), 1).unwrap()[0].score >= cut;
    assert_eq!(row["kept"], (0..WORDS).filter(passes).count());
}
