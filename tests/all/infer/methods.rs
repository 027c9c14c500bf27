//! The methods, on graphs whose answers are known.

use std::collections::BTreeSet;

use palama::infer::Translation;
use palama::{AlignOptions, Alignment, Matrix, Space, Vocabulary};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const MEANINGS: usize = 1200;
const LANGUAGES: [&str; 5] = ["aa", "bb", "cc", "dd", "ee"];
const ASKED: [&str; 2] = ["aa", "bb"];

/// Invented languages whose words have nothing in common, and often two meanings.
struct World {
    /// For each language, the word for each meaning.
    words: Vec<Vec<String>>,
    random: Xoshiro256PlusPlus,
}

impl World {
    fn new() -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
        let language = |_| {
            let mut words: Vec<String> = Vec::new();
            for meaning in 0..MEANINGS {
                let is_reused = meaning > 0 && random.random_bool(0.3);
                let fresh = (0..8).map(|_| random.random_range('a'..='z')).collect();
                words.push(if is_reused { words[random.random_range(0..meaning)].clone() } else { fresh });
            }
            words
        };
        Self { words: LANGUAGES.map(language).into(), random }
    }

    fn dictionary(&mut self, [a, b]: [usize; 2], share: f64) -> ([String; 2], Dictionary) {
        let kept = (0..MEANINGS).filter(|_| self.random.random_bool(share));
        let rows = kept.map(|meaning| (&*self.words[a][meaning], &*self.words[b][meaning], Pos::Noun));
        ([a, b].map(|language| LANGUAGES[language].into()), rows.collect())
    }

    /// Every dictionary but the one between the first two languages.
    fn others(&mut self, share: f64) -> Vec<([String; 2], Dictionary)> {
        let pairs = (2..LANGUAGES.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        pairs.map(|pair| self.dictionary(pair, share)).collect()
    }

    fn gold(&mut self) -> Dictionary {
        self.dictionary([0, 1], 1.0).1
    }

    /// Vectors in which a word is the sum of its meanings, aligned from the second language to the first.
    fn alignment(&mut self) -> Alignment {
        let meanings: Vec<[f32; 32]> =
            (0..MEANINGS).map(|_| std::array::from_fn(|_| self.random.random_range(-1.0..1.0))).collect();
        let [first, second] = [0, 1].map(|language| {
            let words: BTreeSet<&String> = self.words[language].iter().collect();
            let vocabulary = Vocabulary::new(&words).unwrap();
            let mut vectors = Matrix::zeros(words.len(), 32).unwrap();
            for (word, meaning) in self.words[language].iter().zip(&meanings) {
                let row = vectors.row_mut(vocabulary.find(word).unwrap());
                row.iter_mut().zip(meaning).for_each(|(sum, value)| *sum += value);
            }
            Space::new(vocabulary, vectors).unwrap()
        });
        let mut options = AlignOptions::default();
        (options.dictionary, options.self_learning) = (Some(self.gold().reversed().to_lexicon()), false);
        palama::align(&second, &first, &options, &Context::new()).unwrap()
    }
}

fn join(dictionaries: Vec<([String; 2], Dictionary)>) -> Graph {
    Graph::new(dictionaries, &Context::new()).unwrap()
}

#[test]
fn otic_is_the_dice_overlap_within_a_part_of_speech() {
    let inferred = open(&folder(&BANKS)).infer("en", "fr", &using(Method::Otic), &Context::new()).unwrap();
    let rows =
        "bank\tdéposer\tverb\t1\nbank\tbanque\tnoun\t0.6667\nbank\trive\tnoun\t0.5\nbench\tbanque\tnoun\t1\n";
    assert_eq!(text(&inferred), rows);
}

#[test]
fn scoring_judges_only_words_that_the_gold_and_the_graph_have() {
    let graph = open(&folder(&BANKS));
    let gold = [("bank", "banque"), ("bank", "rive"), ("bench", "rive"), ("bench", "unknown")];
    let gold: Dictionary = gold.into_iter().map(|(source, target)| (source, target, Pos::Unknown)).collect();
    let inferred = graph.infer("en", "fr", &using(Method::Otic), &Context::new()).unwrap();
    let sweep = Gold::new(&gold, &graph, "en", "fr").unwrap().sweep(&inferred);
    let figures = |score: Score| (score.threshold, score.precision, score.recall, score.f1, score.coverage);
    assert_eq!(figures(sweep[10]), (0.5, 2.0 / 3.0, 2.0 / 3.0, 2.0 / 3.0, 1.0));
    assert_eq!(figures(sweep[11]), (0.55, 0.5, 1.0 / 3.0, 0.4, 1.0));
    assert_eq!(figures(sweep[20]), (1.0, 0.0, 0.0, 0.0, 0.5));
}

/// Nouns with their confidences.
fn scored(rows: &[(&str, &str, f32)]) -> Dictionary {
    rows.iter()
        .map(|&(source, target, confidence)| Translation { source, target, pos: Pos::Noun, confidence })
        .collect()
}

#[test]
fn a_rejected_pair_is_no_right_answer() {
    let gold = scored(&[("bank", "banque", 1.0), ("bench", "rive", 1.0), ("bench", "banque", 0.0)]);
    let found = score(&open(&folder(&BANKS)), ["en", "fr"], &using(Method::AllPivot), &gold);
    assert_eq!((found.gold_pairs, found.precision), (2, 1.0 / 3.0));
}

#[test]
fn a_graph_from_memory_leaves_out_rejected_pairs() {
    let graph = join(vec![
        (["en", "es"].map(String::from), scored(&[("bridge", "puente", 1.0), ("house", "puente", 0.0)])),
        (["fr", "es"].map(String::from), scored(&[("pont", "puente", 1.0)])),
    ]);
    let inferred = graph.infer("en", "fr", &using(Method::AllPivot), &Context::new()).unwrap();
    assert_eq!(text(&inferred), "bridge\tpont\tnoun\t1\n");
}

#[test]
fn dictionaries_with_the_same_rows_are_equal() {
    let mut kept = scored(&[("house", "puente", 0.2), ("bridge", "puente", 1.0)]);
    kept.keep_confident(0.5);
    assert_eq!(kept, scored(&[("bridge", "puente", 1.0)]));
}

#[test]
fn trained_methods_beat_pivoting() {
    let mut world = World::new();
    let (graph, gold) = (join(world.others(0.7)), world.gold());
    let f1 = |method| score(&graph, ASKED, &using(method), &gold).f1;
    let [otic, all, svr, auto] = [Method::Otic, Method::AllPivot, Method::GraphSvr, Method::Auto].map(f1);
    assert!(svr > otic.max(all) && auto > svr + 0.1, "{otic} {all} {svr} {auto}");
}

#[test]
fn auto_ignores_the_pair_asked_for_and_the_number_of_threads() {
    let mut world = World::new();
    let mut dictionaries = world.others(0.7);
    let infer = |graph: Graph, threads| {
        graph.infer("aa", "bb", &Options::default(), &Context::new().with_threads(threads))
    };
    let without = infer(join(dictionaries.clone()), 1).unwrap();
    dictionaries.push(world.dictionary([1, 0], 1.0));
    assert_eq!(text(&infer(join(dictionaries), 3).unwrap()), text(&without));
}

#[test]
fn two_dictionaries_are_enough_for_auto() {
    let mut world = World::new();
    let (graph, gold) =
        (join(vec![world.dictionary([0, 2], 0.9), world.dictionary([2, 1], 0.9)]), world.gold());
    let [all, auto] =
        [Method::AllPivot, Method::Auto].map(|method| score(&graph, ASKED, &using(method), &gold).f1);
    assert!(auto > all, "{all} {auto}");
    let refusal = graph.infer("aa", "bb", &using(Method::GraphSvr), &Context::new()).unwrap_err();
    assert!(refusal.to_string().contains("auto needs none"));
}

#[test]
fn an_alignment_reaches_words_that_no_path_does() {
    let mut world = World::new();
    let (graph, gold, alignment) = (join(world.others(0.25)), world.gold(), Some(world.alignment()));
    let alone = score(&graph, ASKED, &Options::default(), &gold);
    let helped = score(&graph, ASKED, &Options { alignment, ..Options::default() }, &gold);
    assert!(helped.coverage > alone.coverage + 0.02 && helped.f1 > alone.f1 + 0.02, "{alone:?} {helped:?}");
}

#[test]
fn an_alignment_that_is_not_used_adds_no_rows() {
    let mut world = World::new();
    let few = |side: usize| {
        let rows = (0..5).map(|meaning| (&*world.words[side][meaning], &*world.words[2][meaning], Pos::Noun));
        ([side, 2].map(|language| LANGUAGES[language].into()), rows.collect())
    };
    let graph = join(vec![few(0), few(1)]);
    let infer = |alignment| {
        let options = Options { alignment, threshold: Some(0.0), ..Options::default() };
        text(&graph.infer("aa", "bb", &options, &Context::new()).unwrap())
    };
    assert_eq!(infer(Some(world.alignment())), infer(None));
}

#[test]
fn embedding_gives_ten_neighbours_tagged_by_the_treebank() {
    let mut world = World::new();
    let (graph, alignment) = (join(world.others(1.0)), Some(world.alignment()));
    let word = &world.words[0][MEANINGS - 1];
    let files = folder(&[("aa.conllu", &format!("# text\n1\t{}\t{word}\tVERB\t_\n", word.to_uppercase()))]);
    let options =
        Options { alignment, conllu: Some(files.path().join("aa.conllu")), ..using(Method::Embedding) };
    let inferred = graph.infer("aa", "bb", &options, &Context::new()).unwrap();
    let (verbs, nouns): (Vec<_>, Vec<_>) = inferred.iter().partition(|row| row.pos == Pos::Verb);
    assert!(verbs.len() == 10 && verbs.iter().all(|row| row.source == word));
    assert!(verbs.iter().any(|row| row.target == world.words[1][MEANINGS - 1]));
    assert_eq!(nouns.len(), 10 * (world.words[0].iter().collect::<BTreeSet<_>>().len() - 1));
}

#[test]
fn parallel_text_tells_true_pairs_from_false_ones() {
    let mut world = World::new();
    let lines: Vec<[usize; 6]> =
        (0..2000).map(|_| [0; 6].map(|_| world.random.random_range(0..MEANINGS))).collect();
    let text = |words: &[String]| {
        lines.iter().map(|line| line.map(|n| &*words[n]).join(", ") + "\n").collect::<String>()
    };
    let files =
        folder(&[("aa", &text(&world.words[0])), ("bb", &text(&world.words[1])), ("short", "one line\n")]);
    let options = |method, second| Options {
        parallel: Some(["aa", second].map(|name| files.path().join(name))),
        ..using(method)
    };
    let (graph, gold) = (join(world.others(0.7)), world.gold());
    let pivoted = score(&graph, ASKED, &using(Method::AllPivot), &gold);
    assert!(score(&graph, ASKED, &options(Method::Oneta, "bb"), &gold).precision > pivoted.precision + 0.2);
    assert!(score(&graph, ASKED, &options(Method::OnetaSvr, "bb"), &gold).f1 > pivoted.f1);
    let refusal = graph.infer("aa", "bb", &options(Method::Oneta, "short"), &Context::new()).unwrap_err();
    assert!(refusal.to_string().contains("aligned line by line"));
}

#[test]
fn parallel_text_may_end_untranslated_but_not_be_swapped() {
    let files = folder(&[("en", "bank\nbench\n"), ("fr", "banque\n\n")]);
    let infer = |names: [&str; 2]| {
        let parallel = Some(names.map(|name| files.path().join(name)));
        open(&folder(&BANKS)).infer(
            "en",
            "fr",
            &Options { parallel, ..using(Method::Oneta) },
            &Context::new(),
        )
    };
    assert_eq!(text(&infer(["en", "fr"]).unwrap()), "bank\tbanque\tnoun\t1\n");
    assert!(infer(["fr", "en"]).unwrap_err().to_string().contains("give the en text first"));
}

#[test]
fn a_hub_adds_no_pairs() {
    let mut world = World::new();
    let mut dictionaries = world.others(0.7);
    let infer = |graph: Graph| graph.infer("aa", "bb", &using(Method::AllPivot), &Context::new()).unwrap();
    let without = infer(join(dictionaries.clone()));
    for (tag, words) in ASKED.into_iter().zip(&world.words) {
        dictionaries.push((
            [tag.into(), "cc".into()],
            words.iter().map(|word| (&**word, "thing", Pos::Noun)).collect(),
        ));
    }
    assert_eq!(infer(join(dictionaries)), without);
}
