//! Ordinary dictionaries and vectors that meet in an alignment.

use palama::{AlignOptions, Alignment, Side, align, evaluate};

use super::*;
use crate::align::supervised;
use crate::synthetic::{dictionary, pair, word};

/// P@1 and coverage.
fn scores(alignment: &Alignment, gold: &Lexicon) -> Result<[f64; 2]> {
    let scores = evaluate(&alignment.translator(Side::Source), gold, &Context::new())?;
    Ok([scores.p_at_1, scores.coverage])
}

#[test]
fn entries_match_across_case_and_unicode_forms_and_zero_vectors_do_no_harm() {
    let [source, target] = pair(300, 12, 0.02);
    let listed = ["café", "ශ්\u{200d}රී", "ක\u{dd9}\u{dcf}ළඹ", "paris"];
    let words = (0..300).map(|row| listed.get(row).map_or_else(|| word(0, row), |&word| word.into()));
    let mut vectors = source.vectors().to_matrix().unwrap();
    vectors.row_mut(50).fill(0.0);
    let source = Space::new(Vocabulary::new(words).unwrap(), vectors).unwrap();
    let typed = ["cafe\u{301}", "ශ්රී", "ක\u{ddc}ළඹ", "PARIS"];
    let gold: String = (0..4).map(|row| format!("{}\t{}\n", typed[row], word(1, row))).collect();
    for options in [AlignOptions::default(), supervised(dictionary(4..200))] {
        let alignment = align(&source, &target, &options, &Context::new()).unwrap();
        assert_eq!(scores(&alignment, &lexicon(&gold).0.unwrap()).unwrap(), [1.0, 1.0]);
        assert!(alignment.source().vectors().values().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn entries_match_without_what_lexicographers_add() {
    let [source, target] = pair(300, 12, 0.02);
    let listed = ["bank", "house", "hola", "كتاب", "שלום", "замок", "no"];
    let words = (0..300).map(|row| listed.get(row).map_or_else(|| word(0, row), |&word| word.into()));
    let source = Space::new(Vocabulary::new(words).unwrap(), source.vectors().to_matrix().unwrap()).unwrap();
    let typed = ["bank² (river)", "house.", "«¡hola!»", "كِتَاب", "שָׁלוֹם", "за\u{301}мок", "no."];
    let gold: Lexicon = (0..7).map(|row| (typed[row], word(1, row))).collect();
    let mut seeds = dictionary(7..200);
    seeds.entries.extend(Lexicon::from_iter([("house [building]", word(1, 250))]).entries);
    let alignment = align(&source, &target, &supervised(seeds), &Context::new()).unwrap();
    let translator = alignment.translator(Side::Source);
    assert_eq!(translator.words(&["house"], 1, &Context::new()).unwrap()[0].results[0].row, 250);
    let (scores, notes) = opened(b"", |_, context| evaluate(&translator, &gold, context));
    assert!(scores.unwrap().covered == 6 && notes.contains("such as \"no.\""), "{notes}");

    let third = |row: usize| if row < 20 { word(0, row) } else { format!("third{row}") };
    let other_pair: Lexicon = (10..200).map(|row| (third(row), word(1, row))).collect();
    let (_, notes) = opened(b"", |_, context| evaluate(&translator, &other_pair, context));
    assert!(notes.contains("only 10 of the dictionary's first words"), "{notes}");
}

#[test]
fn unknown_entries_are_summed_up_and_a_dictionary_of_only_those_is_refused() {
    let [source, target] = pair(300, 12, 0.02);
    let (alignment, notes) =
        opened(b"", |_, context| align(&source, &target, &supervised(dictionary(200..500)), context));
    let alignment = alignment.unwrap();
    assert_eq!(alignment.report().seed_pairs, 100);
    assert_eq!(notes.matches("200 of the dictionary's 300 entries").count(), 1, "{notes}");
    assert_refused(scores(&alignment, &dictionary(300..400)), "coverage is 0");
    let unknown = supervised(dictionary(300..400));
    assert_refused(align(&source, &target, &unknown, &Context::new()), "coverage is 0");
}

#[test]
fn fewer_seeds_than_dimensions_are_noted_and_still_fit() {
    let [source, target] = pair(300, 24, 0.02);
    let mut options = supervised(dictionary(0..12));
    options.keep_failed = true;
    let (alignment, notes) = opened(b"", |_, context| align(&source, &target, &options, context));
    assert_eq!(scores(&alignment.unwrap(), &dictionary(0..12)).unwrap(), [1.0, 1.0]);
    assert!(notes.contains("a plain rotation"), "{notes}");
}

#[test]
fn a_vocabulary_smaller_than_any_built_in_size_aligns() {
    let [source, target] = pair(8, 3, 0.0);
    let mut options = AlignOptions::default().with_dictionary(dictionary(0..6));
    options.keep_failed = true;
    let alignment = align(&source, &target, &options, &Context::new()).unwrap();
    assert_eq!(scores(&alignment, &dictionary(6..8)).unwrap(), [1.0, 1.0]);
}

#[test]
fn another_pairs_dictionary_is_not_called_swapped() {
    let [source, target] = pair(300, 12, 0.02);
    let refusal = |dictionary| align(&source, &target, &supervised(dictionary), &Context::new());
    assert_refused(refusal(dictionary(0..200).reversed()), "look swapped");
    // A few words of a third language are in any vocabulary.
    let third = |row: usize| if row < 20 { word(0, row + 1) } else { format!("third{row}") };
    assert_refused(refusal((0..200).map(|row| (word(1, row), third(row))).collect()), "for other languages");
}
