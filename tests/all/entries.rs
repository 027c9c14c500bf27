//! Headwords, terms and examples, in two made-up languages whose grammar is known.

use std::ops::Range;
use std::process::Command;
use std::sync::LazyLock;

use palama::corpus::{Documents, DocumentsBuilder};
use palama::{
    AlignOptions, Alignment, Article, Context, Entry, Error, GlossaryOptions, GlossaryOrder, Lexicon, Matrix,
    Method, Origin, ResultOrigin, Selection, Side, Space, Vocabulary, WordKind, align, entries, evaluate,
    revise,
};
use rand::{RngExt, SeedableRng};

use crate::synthetic::word;

const LEMMAS: usize = 350;
const FUNCTION_WORDS: Range<usize> = 0..30;
const NAMES: Range<usize> = 310..LEMMAS;
/// The target has these two words the other way round.
const TERM: [usize; 2] = [100, 101];
/// It has one word, [`COMPOUND`], for these two.
const IDIOM: [usize; 2] = [110, 111];
const COMPOUND: usize = 289;

/// The base form is first. The target's bare stem is its shortest and commonest form, and yet not its base.
fn endings(side: usize, lemma: usize) -> Vec<String> {
    if FUNCTION_WORDS.contains(&lemma) || NAMES.contains(&lemma) {
        return vec![String::new()];
    }
    let class = ["qa", "ji", "bo"][lemma % 3];
    let endings: &[&str] = if side == 0 { &["", "z", "", ""] } else { &["*", "", "", "*x", "*we", "*c"] };
    endings.iter().map(|ending| ending.replace('*', class)).collect()
}

fn base(side: usize, lemma: usize) -> String {
    word(side, lemma) + &endings(side, lemma)[0]
}

fn term(side: usize) -> String {
    if side == 0 {
        TERM.map(|lemma| base(0, lemma)).join(" ")
    } else {
        format!("{} {}", word(1, TERM[1]), base(1, TERM[0]))
    }
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn spaces() -> [Space<'static>; 2] {
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut noise =
        |spread: f32| -> Vec<f32> { (0..48).map(|_| random.random_range(-spread..spread)).collect() };
    let mut meanings: Vec<Vec<f32>> = (0..LEMMAS).map(|_| noise(1.0)).collect();
    meanings[COMPOUND] =
        meanings[IDIOM[0]].iter().zip(&meanings[IDIOM[1]]).map(|(a, b)| 0.7 * (a + b)).collect();
    meanings[FUNCTION_WORDS].iter_mut().for_each(|meaning| meaning[0] += 8.0);
    meanings[NAMES].iter_mut().for_each(|meaning| meaning[1] += 3.0);
    [0, 1].map(|side| {
        let mut words: Vec<(String, usize)> = Vec::new();
        for lemma in 0..LEMMAS {
            for form in endings(side, lemma).iter().map(|ending| (word(side, lemma) + ending.as_str(), lemma))
            {
                words.extend((!words.contains(&form)).then_some(form));
            }
        }
        let mut vectors = Matrix::zeros(words.len(), 48).unwrap();
        for (row, (_, lemma)) in vectors.iter_mut().zip(&words) {
            row.iter_mut()
                .zip(&meanings[*lemma])
                .zip(noise(0.25))
                .for_each(|((value, own), noise)| *value = own + noise);
        }
        Space::new(Vocabulary::new(words.iter().map(|(word, _)| word)).unwrap(), vectors).unwrap()
    })
}

/// Sentences that translate each other line by line.
fn lines() -> [Vec<String>; 2] {
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
    let mut lines = [Vec::new(), Vec::new()];
    for line in 0..1500 {
        let draw = |place: usize| {
            random.random_range(if place.is_multiple_of(3) {
                FUNCTION_WORDS
            } else {
                FUNCTION_WORDS.end..LEMMAS
            })
        };
        let lemmas: Vec<usize> = (0..9).map(draw).filter(|&lemma| lemma != COMPOUND).collect();
        for (side, lines) in lines.iter_mut().enumerate() {
            let mut form = |lemma: usize| {
                let endings = endings(side, lemma);
                let form = word(side, lemma) + &endings[random.random_range(0..endings.len())];
                if NAMES.contains(&lemma) { capitalised(&form) } else { form }
            };
            let mut words: Vec<String> = lemmas.iter().map(|&lemma| form(lemma)).collect();
            match (line % 40, side) {
                (0, 0) => words.insert(4, format!("{} {}", word(0, TERM[0]), form(TERM[1]))),
                (0, _) => words.insert(4, format!("{} {}", word(1, TERM[1]), form(TERM[0]))),
                (1, 0) => words.insert(4, IDIOM.map(|lemma| word(0, lemma)).join(" ")),
                (1, _) => words.insert(4, form(COMPOUND)),
                _ => {}
            }
            lines.push(words.join(" ") + "!");
        }
    }
    lines
}

struct World {
    lines: [Vec<String>; 2],
    texts: [Documents; 2],
    pairs: Vec<[Range<usize>; 2]>,
    /// Without entries, and with them.
    plain: Alignment,
    model: Alignment,
}

/// A model that knows the first words, and the user's `pairs`.
fn aligned(pairs: &[(String, String, f32)]) -> Alignment {
    let mut dictionary: Lexicon = (30..95).map(|lemma| (base(0, lemma), base(1, lemma))).collect();
    let entry = |(source, target, score): &(String, String, f32)| Entry::new(&**source, &**target, *score);
    dictionary.entries.extend(pairs.iter().map(entry));
    let mut options = AlignOptions::default().with_dictionary(dictionary).with_method(Method::Procrustes);
    options.keep_failed = true;
    let [source, target] = spaces();
    align(&source, &target, &options, &Context::new()).unwrap()
}

static WORLD: LazyLock<World> = LazyLock::new(|| {
    let (lines, plain) = (lines(), aligned(&[]));
    let texts = lines.each_ref().map(|lines| {
        let mut builder = DocumentsBuilder::new(None);
        lines.iter().for_each(|line| _ = builder.push_sentence(line).unwrap());
        builder.finish(&Context::new()).unwrap()
    });
    let pairs = (0..lines[0].len()).map(|line| [line..line + 1, line..line + 1]).collect();
    let mut world = World { lines, texts, pairs, model: plain.clone(), plain };
    world.model = world.add(&world.plain, &world.pairs, entries::Options::default().example_bytes);
    world
});

impl World {
    fn add(&self, model: &Alignment, pairs: &[[Range<usize>; 2]], example_bytes: usize) -> Alignment {
        let options = entries::Options { example_bytes, ..Default::default() };
        entries::add(model.clone(), self.texts.each_ref(), pairs, &options, &Context::new()).unwrap()
    }
}

fn entry(model: &Alignment, word: &str) -> Article {
    model.translator(Side::Source).entries(&[word], 3, &Context::new()).unwrap().remove(0).unwrap()
}

fn glossary(model: &Alignment, options: &GlossaryOptions) -> Vec<Article> {
    model.translator(Side::Source).glossary(options, &Context::new()).unwrap()
}

fn first(model: &Alignment, from: Side, term: &str) -> String {
    model.translator(from).word(term, 1).unwrap()[0].word.to_string()
}

#[test]
fn an_inflected_form_gives_the_entry_of_its_base_form() {
    let is_right = |&lemma: &usize| {
        let article = entry(&WORLD.model, &(word(0, lemma) + "z"));
        article.headword == base(0, lemma) && article.translations[0].headword == base(1, lemma)
    };
    assert!((120..280).filter(is_right).count() > 145, "{}", (120..280).filter(is_right).count());
    let article = entry(&WORLD.model, &base(0, 200));
    let uses = WORLD.lines[0].iter().map(|line| line.matches(&word(0, 200)).count() as u64).sum();
    assert_eq!((article.forms.len(), article.count), (2, Some(uses)));
    assert_eq!(article.translations[0].forms.len(), 5);
    assert_eq!(entry(&WORLD.plain, &(word(0, 200) + "z")).headword, word(0, 200) + "z");
}

#[test]
fn a_term_translates_both_ways_however_it_is_typed_and_needs_no_parallel_text() {
    for model in [&WORLD.model, &WORLD.add(&WORLD.plain, &[], 0)] {
        for typed in [
            term(0),
            term(0).to_uppercase(),
            term(0).replace(' ', " \t "),
            term(0).replace(' ', "-"),
            term(0) + "z",
        ] {
            assert_eq!(first(model, Side::Source, &typed), term(1), "{typed}");
        }
        assert_eq!(first(model, Side::Target, &term(1)), term(0));
    }
    let answers = WORLD.model.translator(Side::Source).words(&[term(0)], 1, &Context::new()).unwrap();
    assert!(answers[0].origin == Origin::Term && (0.5..1.0).contains(&answers[0].results[0].score));
}

#[test]
fn translated_sentences_show_a_word_that_stands_for_several() {
    let idiom = IDIOM.map(|lemma| word(0, lemma));
    assert_eq!(first(&WORLD.model, Side::Source, &idiom.join(" ")), base(1, COMPOUND));
    let back =
        WORLD.model.translator(Side::Target).entries(&[base(1, COMPOUND)], 2, &Context::new()).unwrap();
    assert!(
        back[0].as_ref().unwrap().translations.iter().any(|found| found.headword == idiom.join(" ")),
        "{back:?}"
    );
    let confidence =
        |model: &Alignment| model.translate(idiom.join(" "), 1).map_or(0.0, |found| found[0].score);
    assert!(confidence(&WORLD.add(&WORLD.plain, &[], 0)) < confidence(&WORLD.model));
}

#[test]
fn a_phrase_without_an_entry_has_no_answer() {
    let phrase = format!("{} {}", word(0, 200), word(0, 200));
    let error = WORLD.model.translate(&phrase, 1).unwrap_err();
    assert!(matches!(&error, Error::UnknownWord(message) if message.contains("no known term")), "{error}");
    assert_eq!(WORLD.model.translator(Side::Source).entries(&[phrase], 1, &Context::new()).unwrap(), [None]);
}

#[test]
fn terms_are_scored_and_single_words_lose_nothing() {
    let score =
        |model: &Alignment, gold: &Lexicon| evaluate(&model.translator(Side::Source), gold, &Context::new());
    let terms: Lexicon = [(term(0), term(1)), ("no such term".into(), term(1))].into_iter().collect();
    let scored = score(&WORLD.model, &terms).unwrap();
    assert_eq!((scored.p_at_1, scored.p_at_1_all, scored.terms.len()), (1.0, 0.5, 1));
    assert!(score(&WORLD.plain, &terms).is_err());
    let words: Lexicon = (95..COMPOUND).map(|lemma| (base(0, lemma), base(1, lemma))).collect();
    assert_eq!(score(&WORLD.model, &words).unwrap(), score(&WORLD.plain, &words).unwrap());
}

#[test]
fn a_glossary_lists_each_headword_once_and_leaves_out_names_and_function_words() {
    assert_eq!(entry(&WORLD.model, &word(0, 320)).headword, capitalised(&word(0, 320)));
    let all =
        glossary(&WORLD.model, &GlossaryOptions { names: true, function_words: true, ..Default::default() });
    let count = |articles: &[Article], lemmas: Range<usize>, kind| {
        let is = |lemma, article: &Article| {
            article.headword.eq_ignore_ascii_case(&base(0, lemma)) && article.kind == kind
        };
        lemmas.map(|lemma| articles.iter().filter(|article| is(lemma, article)).count()).sum::<usize>()
    };
    let found = [count(&all, NAMES, WordKind::Name), count(&all, FUNCTION_WORDS, WordKind::Function)];
    assert!(found[0] > 35 && found[1] > 25, "{found:?}");
    let default = glossary(&WORLD.model, &GlossaryOptions::default());
    assert!((150..=160).contains(&count(&default, 120..280, WordKind::Word)));
    assert!(default.iter().all(|article| article.kind == WordKind::Word || article.translations[0].known));
    assert!(default.iter().any(|article| article.headword == term(0)));
    assert!(default.is_sorted_by(|a, b| a.confidence() >= b.confidence()));

    let cut = glossary(
        &WORLD.model,
        &GlossaryOptions { size: Some(90), order: GlossaryOrder::Alphabet, ..Default::default() },
    );
    assert!(cut.len() == 90 && cut.iter().all(|article| default[..90].contains(article)));
    assert!(cut.is_sorted_by_key(|article| article.headword.to_lowercase()));
}

#[test]
fn examples_are_whole_sentences_that_show_the_entry_and_fit_their_cap() {
    let example = |model: &Alignment| entry(model, &base(0, 200)).translations.remove(0).example;
    let lines = |model: &Alignment| {
        let example = example(model).unwrap();
        let sentences = [example.source.unwrap(), example.target.unwrap()];
        assert!((0..2).all(|side| sentences[side].contains(&word(side, 200))));
        (
            [0, 1].map(|side| WORLD.lines[side].iter().position(|line| *line == sentences[side]).unwrap()),
            example.parallel,
        )
    };
    assert!(matches!(lines(&WORLD.model), ([source, target], true) if source == target));
    assert!(!lines(&WORLD.add(&WORLD.plain, &[], 1 << 20)).1);
    let held = WORLD.add(&WORLD.plain, &WORLD.pairs, 2000).report().entries.clone().unwrap();
    assert!(held.examples > 10 && held.example_bytes <= 2000);

    let (bare, file) = (WORLD.add(&WORLD.model, &WORLD.pairs, 0), tempfile::NamedTempFile::new().unwrap());
    bare.save(&file).unwrap();
    let stored = bstr::BString::from(std::fs::read(&file).unwrap());
    assert!(
        example(&bare).is_none()
            && !bstr::ByteSlice::contains_str(&stored[..], example(&WORLD.model).unwrap().source.unwrap())
    );
}

#[test]
fn the_users_pairs_overrule_terms_and_headwords() {
    let (plural, idiom) = (word(0, 210) + "z", IDIOM.map(|lemma| word(0, lemma)).join(" "));
    let pairs = [
        (term(0), term(1), 0.0),
        (idiom.clone(), "my own wording".into(), 1.0),
        (base(0, 200), base(1, 200), 0.0),
        (plural.clone(), base(1, 210) + "x", 1.0),
    ];
    let model = WORLD.add(&aligned(&pairs), &WORLD.pairs, 0);
    assert!(
        model
            .translate(term(0).to_uppercase(), 9)
            .unwrap_or_default()
            .iter()
            .all(|found| found.word != term(1))
    );
    assert_eq!(first(&model, Side::Source, &idiom.replace(' ', "-")), "my own wording");
    let articles = glossary(&model, &GlossaryOptions { k: Some(5), ..Default::default() });
    for (source, target, score) in pairs {
        let own = articles.iter().filter(|article| article.headword.replace('-', " ") == source);
        let listed = own.flat_map(|article| &article.translations).filter(|found| found.headword == target);
        assert_eq!(
            listed.map(|found| found.known).collect::<Vec<_>>(),
            vec![true; score as usize],
            "{source}"
        );
    }
}

fn revised(model: &Alignment, pairs: &[(&str, &str, f32)]) -> Alignment {
    let entries = pairs.iter().map(|&(source, target, score)| Entry::new(source, target, score)).collect();
    revise(model, &Lexicon { entries }, &Context::new()).unwrap()
}

fn offered(model: &Alignment, from: Side, word: &str) -> Vec<String> {
    let found = model.translator(from).word(word, 8).unwrap_or_default();
    found.iter().map(|found| found.word.to_string()).collect()
}

#[test]
fn a_rejected_headword_takes_its_forms_along_but_a_rejected_form_goes_alone() {
    let ([source, target], plural, case) =
        ([0, 1].map(|side| base(side, 200)), word(0, 200) + "z", base(1, 200) + "x");
    let forms = |model: &Alignment, from: Side, asked: &str| {
        offered(model, from, asked)
            .iter()
            .filter(|found| found.starts_with(&word(1 - from as usize, 200)))
            .count()
    };
    let counts = |model: &Alignment| {
        [(Side::Source, &source), (Side::Source, &plural), (Side::Target, &case)]
            .map(|(from, asked)| forms(model, from, asked))
    };
    assert_eq!(counts(&WORLD.model), [5, 5, 2]);
    let rejected = revised(&WORLD.model, &[(&source, &target, 0.0)]);
    assert_eq!(counts(&rejected), [0; 3]);
    assert_eq!(offered(&rejected, Side::Source, &plural).len(), 8);
    let row = rejected.source().words().find(&plural).unwrap();
    let by_row = rejected.translator(Side::Source).rows(&[row], 1, &Context::new()).unwrap();
    assert_eq!(
        rejected.target().name(by_row.of(0)).unwrap()[0].word,
        first(&rejected, Side::Source, &plural)
    );

    assert_eq!(counts(&revised(&rejected, &[(&source, &case, 1.0)])), [4, 5, 2]);
    assert_eq!(counts(&revised(&WORLD.model, &[(&source, &case, 0.0)])), [4, 5, 1]);
}

#[test]
fn a_decision_on_a_term_holds_with_hyphens_as_with_spaces() {
    let ([source, target], [joined, joined_target]) =
        ([0, 1].map(term), [0, 1].map(|side| term(side).replace(' ', "-")));
    let known = revised(&WORLD.model, &[(&source, &target, 1.0)]);
    for model in [
        revised(&WORLD.model, &[(&joined, &target, 0.0)]),
        revised(&known, &[(&joined, &joined_target, 0.0)]),
        WORLD.add(&aligned(&[(source.clone(), joined_target.clone(), 0.0)]), &WORLD.pairs, 0),
    ] {
        assert!(!offered(&model, Side::Source, &source).contains(&target));
        assert!(!offered(&model, Side::Source, &(source.clone() + "z")).contains(&target));
        assert!(
            !offered(&model, Side::Target, &target).iter().any(|found| [&source, &joined].contains(&found))
        );
    }
    assert_eq!(first(&revised(&known, &[(&joined, "my own", 1.0)]), Side::Source, &source), "my own");
    let reworded = revised(&known, &[(&source, &joined_target, 1.0), (&source, &target, 0.0)]);
    let found = reworded.translate(&source, 1).unwrap();
    assert!(found[0].word == joined_target && found[0].score == 1.0);
}

#[test]
fn a_term_with_a_known_translation_has_its_others_found_and_not_guessed() {
    let model = revised(&WORLD.model, &[(&term(0), "my own", 1.0)]);
    let translator = model.translator(Side::Source);
    let answer = &translator.words(&[term(0)], 2, &Context::new()).unwrap()[0];
    let origins: Vec<_> = answer.results.iter().map(|found| translator.origin(answer, found)).collect();
    assert_eq!(origins, [ResultOrigin::Known, ResultOrigin::Found]);
}

#[test]
fn the_plain_lexicon_lists_each_term_once_as_translate_answers_it() {
    for model in [&WORLD.model, &revised(&WORLD.model, &[(&term(0), "my own", 1.0)])] {
        let listed = |selection: Selection| {
            let entries = model.lexicon(&selection, &Context::new()).unwrap().entries.into_iter();
            entries
                .filter(|entry| entry.source == term(0))
                .map(|entry| entry.target.to_string())
                .collect::<Vec<_>>()
        };
        assert_eq!(listed(Selection::default()), [first(model, Side::Source, &term(0))]);
        assert!(listed(Selection { top: Some(50), ..Default::default() }).is_empty());
    }
    let silent = Context::new().with_observer(|event| {
        assert!(!matches!(event, palama::Event::Note(_)), "a listed term is no cause for a note");
        std::ops::ControlFlow::Continue(())
    });
    let selection = Selection { words: Some(vec![term(0).into()]), ..Default::default() };
    assert_eq!(WORLD.model.lexicon(&selection, &silent).unwrap().entries.len(), 1);
}

#[test]
fn a_stored_model_is_the_same_at_any_thread_count_and_the_command_shows_its_entries() {
    let (context, files) =
        (Context::new().with_threads(1), [(); 2].map(|()| tempfile::NamedTempFile::new().unwrap()));
    let alone = entries::add(
        WORLD.plain.clone(),
        WORLD.texts.each_ref(),
        &WORLD.pairs,
        &Default::default(),
        &context,
    );
    alone.unwrap().save(&files[0]).unwrap();
    WORLD.model.save(&files[1]).unwrap();
    assert!(std::fs::read(&files[0]).unwrap() == std::fs::read(&files[1]).unwrap());
    let run = |command: &str, arguments: &[&str]| {
        let output = Command::new(env!("CARGO_BIN_EXE_palama"))
            .arg(command)
            .arg(files[0].path())
            .args(arguments)
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(run("translate", &[&term(0)]).starts_with(&format!("{}\t{}\t", term(0), term(1))));
    assert_eq!(run("translate", &["--entries", &term(0)]), format!("{}\n", entry(&WORLD.model, &term(0))));
    let json: serde_json::Value =
        serde_json::from_str(&run("translate", &["--entries", "--json", &term(0)])).unwrap();
    assert_eq!(json["entry"]["translations"][0]["example"]["parallel"], true);
    assert!(run("info", &[]).contains("sentences of the text as examples"));
}

#[test]
fn empty_texts_add_nothing_and_pairs_outside_them_are_refused() {
    let empty = DocumentsBuilder::new(None).finish(&Context::new()).unwrap();
    let add =
        |pairs| entries::add(WORLD.plain.clone(), [&empty; 2], pairs, &Default::default(), &Context::new());
    assert_eq!(add(&[]).unwrap().report().entries.as_ref().unwrap().terms, [0, 0]);
    assert!(add(&WORLD.pairs).unwrap_err().to_string().contains("outside the texts"));
}
