//! The trained word aligner.

use std::ops::ControlFlow;

use palama::sentences::{ParallelText, WordAligner};
use palama::{Context, Event, Lexicon};

use super::texts::{Inflection, Text, text};
use crate::synthetic;

fn align(text: &Text) -> palama::Result<Vec<Vec<[usize; 2]>>> {
    WordAligner::new().align(&text.parallel(), &Context::new())
}

#[test]
fn links_are_learned_from_the_text_alike_at_any_thread_count() {
    let text = text(600, Inflection::None);
    let run =
        |threads| WordAligner::new().align(&text.parallel(), &Context::new().with_threads(threads)).unwrap();
    let links = run(1);
    assert!(text.accuracy(&links) > 0.97, "{}", text.accuracy(&links));
    assert_eq!(links, run(3));
}

#[test]
fn forms_share_their_links_whichever_end_is_inflected() {
    for inflection in [Inflection::Suffixes, Inflection::Prefixes] {
        let text = text(150, inflection);
        let accuracy = text.accuracy(&align(&text).unwrap());
        assert!(accuracy > 0.9, "{accuracy}");
    }
}

#[test]
fn a_dictionary_aligns_a_single_pair() {
    let (text, known) = (text(1, Inflection::None), synthetic::dictionary(0..400));
    let run =
        |known: &Lexicon| WordAligner::new().with_dictionary(known).align(&text.parallel(), &Context::new());
    assert_eq!(run(&known).unwrap(), text.links);
    assert_ne!(align(&text).unwrap(), text.links);
    assert!(run(&known.reversed()).unwrap_err().to_string().contains("swapped"));
}

#[test]
fn names_are_linked_across_scripts() {
    let mut text = ParallelText::new([None; 2]);
    text.push("Barnabas Timothy Damascus", "Дамаск Барнабас Тимофій").unwrap();
    assert_eq!(WordAligner::new().align(&text, &Context::new()).unwrap(), [[[0, 1], [1, 2], [2, 0]]]);
}

#[test]
fn a_word_is_linked_to_both_words_of_its_translation() {
    let (mut text, word) = (text(400, Inflection::None), synthetic::word(1, 3));
    text.lines[1].iter_mut().for_each(|line| *line = line.replace(&word, &format!("{word} zzqq")));
    let mut counts = [0; 3];
    for (line, links) in text.lines[0].iter().zip(align(&text).unwrap()) {
        for (at, _) in line.split(' ').enumerate().filter(|(_, own)| *own == synthetic::word(0, 3)) {
            counts[links.iter().filter(|link| link[0] == at).count().min(2)] += 1;
        }
    }
    assert!(counts[2] > 2 * (counts[0] + counts[1]), "{counts:?}");
}

/// The line that follows `phrase` in a message.
fn line_after(message: &str, phrase: &str) -> usize {
    let rest = message.split_once(phrase).expect(message).1;
    rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[test]
fn a_text_that_slips_out_of_step_is_refused_and_the_line_named() {
    let mut text = text(600, Inflection::None);
    text.lines[1].remove(250);
    let unequal =
        ParallelText::new([None; 2]).extend([&text.lines[0], &text.lines[1]]).unwrap_err().to_string();
    assert!(unequal.contains("600 source lines but 599 target lines"), "{unequal}");
    text.lines[1].push("more".into());
    for message in [unequal, align(&text).unwrap_err().to_string()] {
        assert!(line_after(&message, "about line ").abs_diff(251) <= 2, "{message}");
    }
}

#[test]
fn a_run_of_unrelated_lines_is_named() {
    let (mut text, mut notes) = (text(600, Inflection::None), String::new());
    text.lines[1][300..340].reverse();
    let context = Context::new().with_observer(|event| {
        if let Event::Note(note) = event {
            notes.push_str(note);
        }
        ControlFlow::Continue(())
    });
    WordAligner::new().align(&text.parallel(), &context).unwrap();
    drop(context);
    assert!(
        line_after(&notes, "lines ").abs_diff(301) <= 2 && line_after(&notes, " to ").abs_diff(340) <= 2,
        "{notes}"
    );
}
