//! The translation graph: a node for each (language, word, part of speech), an edge for each row.

use std::ops::Range;

use foldhash::HashMap;

use super::dictionary::tidy;
use super::names::language_key;
use super::{DEFAULT_THRESHOLD, Dictionary, Pos, capitals};
use crate::error::ensure;
use crate::{Context, Error, Result};

/// The most rows, over all dictionaries, that a graph may hold.
pub const MAX_ROWS: usize = 100_000_000;
/// The most languages that a graph may hold.
pub const MAX_LANGUAGES: usize = 10_000;
/// Across how many untagged dictionaries in a row a word's part of speech is handed on.
const TAGGING_ROUNDS: usize = 4;

/// Nodes are numbered by language, then word, then part of speech, so a language is a range.
pub(super) type Node = u32;
pub(super) type Language = u16;
/// A source and a target language.
pub(super) type Pair = [Language; 2];

#[derive(Clone, Copy)]
struct Label {
    word: u32,
    language: Language,
    pos: Pos,
}

/// Dictionaries joined at the words that they share.
pub struct Graph {
    /// Lower-case tags, sorted.
    languages: Vec<String>,
    /// Each language pair that has a dictionary, the lower language first.
    pairs: Vec<Pair>,
    words: Words,
    labels: Vec<Label>,
    /// Where each node's neighbours start, and where the last node's end.
    starts: Vec<usize>,
    /// Sorted for each node.
    neighbors: Vec<Node>,
}

/// Strings in one allocation.
#[derive(Default)]
struct Words {
    text: String,
    ends: Vec<usize>,
}

impl Words {
    fn push(&mut self, word: &str) {
        self.text.push_str(word);
        self.ends.push(self.text.len());
    }

    fn get(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

/// A row as two word numbers and the set of its parts of speech.
type Row = ([u32; 2], u16);

impl Graph {
    /// Joins dictionaries, each given with the tags of its source and target language.
    ///
    /// `es`, `spa` and `spanish` are one language. Rows with a confidence below 0.5 are left out.
    /// A row without a part of speech takes those that its words have in other rows. Fails if a
    /// dictionary's columns look swapped.
    pub fn new(mut dictionaries: Vec<([String; 2], Dictionary)>, context: &Context) -> Result<Self> {
        context.report("building the graph", 0, 0)?;
        dictionaries.iter_mut().for_each(|(_, rows)| rows.keep_confident(DEFAULT_THRESHOLD));
        let total: usize = dictionaries.iter().map(|(_, rows)| rows.len()).sum();
        ensure!(
            total <= MAX_ROWS,
            "the dictionaries have {total} rows, and a graph holds at most {MAX_ROWS}"
        );
        // Of several names for one language, the shortest stands for all.
        let mut tags: Vec<String> =
            dictionaries.iter().flat_map(|(tags, _)| tags).map(|tag| tag.to_lowercase()).collect();
        tags.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
        tags.dedup();
        let names: HashMap<String, String> = tags.into_iter().map(|tag| (language_key(&tag), tag)).collect();
        let mut languages: Vec<String> = names.values().cloned().collect();
        languages.sort_unstable();
        ensure!(languages.len() <= MAX_LANGUAGES, "a graph holds at most {MAX_LANGUAGES} languages");
        let number = |tag: &String| {
            let name = &names[&language_key(tag)];
            languages.partition_point(|other| other < name) as Language
        };
        let mut pairs: Vec<Pair> = dictionaries.iter().map(|(tags, _)| tags.each_ref().map(number)).collect();
        if let Some(&[same, _]) = pairs.iter().find(|[source, target]| source == target) {
            let tag = &languages[usize::from(same)];
            return Err(Error::Invalid(format!("{tag}-{tag} is not a pair of two languages")));
        }

        capitals::lower(&mut dictionaries, &pairs);
        let (words, word_languages, mut rows) = number_words(dictionaries, &pairs, languages.len(), context)?;
        let classes = assign_pos(&mut rows, word_languages.len());
        let (mut labels, mut first_nodes) = (Vec::new(), Vec::with_capacity(classes.len()));
        for (word, (&set, &language)) in (0..).zip(classes.iter().zip(&word_languages)) {
            first_nodes.push(labels.len() as Node);
            labels.extend(Pos::each(set).map(|pos| Label { word, language, pos }));
        }
        let node = |word: u32, pos: Pos| {
            first_nodes[word as usize] + (classes[word as usize] & (pos.bit() - 1)).count_ones()
        };
        let mut edges: Vec<[Node; 2]> = (rows.into_iter())
            .flat_map(|(words, set)| Pos::each(set).map(move |pos| words.map(|word| node(word, pos))))
            .map(|[a, b]| [a.min(b), a.max(b)])
            .collect();
        edges.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        edges.dedup();
        let (starts, neighbors) = adjacency(&edges, labels.len());

        pairs.iter_mut().for_each(|pair| pair.sort_unstable());
        pairs.sort_unstable();
        pairs.dedup();
        let graph = Self { languages, pairs, words, labels, starts, neighbors };
        graph.check_columns().map(|()| graph)
    }

    /// The language tags, in lower case and sorted.
    pub fn languages(&self) -> &[String] {
        &self.languages
    }

    /// The number of (language, word, part of speech) nodes.
    pub fn node_count(&self) -> usize {
        self.labels.len()
    }

    /// The number of distinct translations.
    pub fn edge_count(&self) -> usize {
        self.neighbors.len() / 2
    }

    pub(super) fn find_language(&self, tag: &str) -> Result<Language> {
        let key = language_key(tag);
        let found = self.languages.iter().position(|own| language_key(own) == key).ok_or_else(|| {
            Error::Invalid(format!(
                "no dictionary has the language \"{tag}\"; they have {}",
                self.languages.join(", ")
            ))
        });
        Ok(found? as Language)
    }

    pub(super) fn find_pair(&self, from: &str, to: &str) -> Result<Pair> {
        let pair = [self.find_language(from)?, self.find_language(to)?];
        ensure!(pair[0] != pair[1], "the source and the target language are both \"{from}\"");
        Ok(pair)
    }

    pub(super) fn tag(&self, language: Language) -> &str {
        &self.languages[usize::from(language)]
    }

    /// A pair as users write it: `en-es`.
    pub(super) fn pair_name(&self, pair: Pair) -> String {
        pair.map(|language| self.tag(language)).join("-")
    }

    /// The pairs that have a dictionary, each with the lower language first.
    pub(super) fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    pub(super) fn has_dictionary(&self, [a, b]: Pair) -> bool {
        self.pairs.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    pub(super) fn nodes(&self, language: Language) -> Range<Node> {
        let start = |language| self.labels.partition_point(|label| label.language < language) as Node;
        start(language)..start(language + 1)
    }

    /// The nodes of a word, one for each part of speech that it has.
    pub(super) fn find(&self, language: Language, word: &str) -> Range<Node> {
        let key = (language, &*tidy(word));
        let key_of = |label: &Label| (label.language, self.words.get(label.word as usize));
        let start = self.labels.partition_point(|label| key_of(label) < key);
        let count = self.labels[start..].iter().take_while(|label| key_of(label) == key).count();
        start as Node..(start + count) as Node
    }

    pub(super) fn word(&self, node: Node) -> &str {
        self.words.get(self.labels[node as usize].word as usize)
    }

    pub(super) fn language(&self, node: Node) -> Language {
        self.labels[node as usize].language
    }

    pub(super) fn pos(&self, node: Node) -> Pos {
        self.labels[node as usize].pos
    }

    pub(super) fn neighbors(&self, node: Node) -> &[Node] {
        &self.neighbors[self.starts[node as usize]..self.starts[node as usize + 1]]
    }
}

/// Numbers the words by language and spelling. Returns them, their languages, and all rows.
fn number_words(
    dictionaries: Vec<([String; 2], Dictionary)>,
    pairs: &[Pair],
    languages: usize,
    context: &Context,
) -> Result<(Words, Vec<Language>, Vec<Row>)> {
    let mut columns = vec![Vec::new(); languages];
    let mut rows: Vec<Row> = Vec::new();
    for ((_, dictionary), pair) in dictionaries.iter().zip(pairs) {
        (0..2).for_each(|side| columns[usize::from(pair[side])].push((dictionary, side, rows.len())));
        rows.extend(dictionary.iter().map(|row| ([0; 2], row.pos.bit() & !Pos::Unknown.bit())));
    }
    let numbered = context.map(languages, |language| {
        let cells = columns[language].iter().flat_map(|&(dictionary, side, _)| {
            dictionary.iter().map(move |row| if side == 0 { row.source } else { row.target })
        });
        rank_words(cells)
    })?;
    let (mut words, mut word_languages) = (Words::default(), Vec::new());
    for (language, (sorted, ranks)) in numbered.into_iter().enumerate() {
        let cells = columns[language].iter().flat_map(|&(dictionary, side, first)| {
            (first..first + dictionary.len()).map(move |row| (row, side))
        });
        cells
            .zip(ranks)
            .for_each(|((row, side), rank)| rows[row].0[side] = word_languages.len() as u32 + rank);
        sorted.iter().for_each(|word| words.push(word));
        word_languages.resize(words.ends.len(), language as Language);
    }
    Ok((words, word_languages, rows))
}

/// The distinct words in order, and the place among them of each word given.
fn rank_words<'a>(words: impl Iterator<Item = &'a str>) -> (Vec<&'a str>, Vec<u32>) {
    let (mut numbers, mut distinct) = (HashMap::default(), Vec::new());
    let number = |word| {
        *numbers.entry(word).or_insert_with(|| {
            distinct.push((word, distinct.len() as u32));
            distinct.len() as u32 - 1
        })
    };
    let mut cells: Vec<u32> = words.map(number).collect();
    // The stable sort merges the sorted runs that most dictionaries bring.
    distinct.sort();
    let mut ranks = vec![0; distinct.len()];
    (0..).zip(&distinct).for_each(|(rank, &(_, number))| ranks[number as usize] = rank);
    cells.iter_mut().for_each(|cell| *cell = ranks[*cell as usize]);
    (distinct.into_iter().map(|(word, _)| word).collect(), cells)
}

/// Gives untagged rows the parts of speech of their words, and returns those of every word.
///
/// Without this, a plain word list would share no node with a tagged dictionary.
fn assign_pos(rows: &mut [Row], words: usize) -> Vec<u16> {
    let mut classes = vec![0; words];
    for round in 0..=TAGGING_ROUNDS {
        rows.iter().for_each(|&(words, set)| words.iter().for_each(|&word| classes[word as usize] |= set));
        for (words, set) in rows.iter_mut().filter(|(_, set)| *set == 0) {
            let [a, b] = words.map(|word| classes[word as usize]);
            *set = if a & b != 0 { a & b } else { a | b };
            if *set == 0 && round + 1 == TAGGING_ROUNDS {
                *set = Pos::Unknown.bit();
            }
        }
    }
    classes
}

/// Both directions of sorted edges, grouped by node.
fn adjacency(edges: &[[Node; 2]], nodes: usize) -> (Vec<usize>, Vec<Node>) {
    let mut starts = vec![0; nodes + 1];
    edges.as_flattened().iter().for_each(|&node| starts[node as usize] += 1);
    (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
    let mut neighbors = vec![0; edges.len() * 2];
    for (from, to) in edges.iter().rev().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        starts[from as usize] -= 1;
        neighbors[starts[from as usize]] = to;
    }
    (starts, neighbors)
}
