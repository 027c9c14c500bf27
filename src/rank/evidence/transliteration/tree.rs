//! A vocabulary as a tree of romanised letters, and a beam search of it for a word's likely spellings.

use super::edits::{EDGE, LETTERS, LONGEST, symbol};
use super::reading::{Reading, State};
use crate::algebra::vectorised;
use crate::rank::Vectors;
use crate::similarity::Match;

/// A letter, with [`LAST`] set on the last of its siblings, and the place of its first child. The edge
/// that ends a word has the word's row in place of a child. The root's children come first.
pub(super) type Node = [u32; 2];
const LAST: u32 = 1 << 8;

/// The words with one romanisation that are kept, most frequent first.
const HOMOGRAPHS: usize = 3;
const BEAM: usize = 10;
/// A beginning is dropped if the best one of its length is this many times as likely.
const BEAM_RATIO: f32 = 1000.0;
/// The likeliest spellings, of which those with the nearest vectors are proposed.
const SPELLINGS: usize = 20;
const PROPOSALS: usize = 4;
/// The log-odds that a unit of CSLS is worth in that choice.
const PER_SIMILARITY: f32 = 20.0;
/// The least odds of a beginning that is followed up, and of a word that is proposed.
const LEAST_ODDS: [f32; 2] = [0.3, 30.0];

/// A word's first letters, five bits each, so that keys sort as the words do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u128);

impl Key {
    pub fn new(roman: &[u8]) -> Self {
        let letter = |at: usize| roman.get(at).map_or(EDGE, |&letter| symbol(letter)) as u128;
        Self((0..LONGEST).fold(0, |key, at| key << 5 | letter(at)) << 32)
    }

    fn letter(self, at: usize) -> usize {
        if at < LONGEST { (self.0 >> (32 + 5 * (LONGEST - 1 - at))) as usize & 31 } else { EDGE }
    }
}

/// `words` come in the order of their rows.
pub(super) fn build(words: impl Iterator<Item = Key>) -> Vec<Node> {
    let mut keys: Vec<Key> = words.zip(0u32..).map(|(key, row)| Key(key.0 | u128::from(row))).collect();
    keys.sort_unstable();
    let mut nodes = Vec::new();
    add_children(&keys, 0, &mut nodes);
    nodes
}

fn add_children(keys: &[Key], depth: usize, nodes: &mut Vec<Node>) {
    let (first, groups) = (nodes.len(), keys.chunk_by(|a, b| a.letter(depth) == b.letter(depth)));
    for group in groups.clone() {
        match group[0].letter(depth) {
            EDGE => nodes.extend(group.iter().take(HOMOGRAPHS).map(|key| [EDGE as u32, key.0 as u32])),
            letter => nodes.push([letter as u32, 0]),
        }
    }
    nodes.last_mut().into_iter().for_each(|node| node[0] |= LAST);
    for (place, group) in (first..).zip(groups).filter(|(_, group)| group[0].letter(depth) != EDGE) {
        nodes[place][1] = nodes.len() as u32;
        add_children(group, depth + 1, nodes);
    }
}

/// The likeliest spellings, with their odds.
fn spellings(nodes: &[Node], reading: &Reading) -> Vec<Match> {
    let mut found: Vec<Match> = Vec::new();
    let mut beam: Vec<(u32, State)> = vec![(0, reading.start())];
    let (mut next, mut order): (Vec<(u32, State)>, Vec<Match>) = (Vec::new(), Vec::new());
    vectorised(
        #[inline(always)]
        || {
            for _ in 0..=LONGEST {
                let mut least = LEAST_ODDS[0];
                for (first, state) in &beam {
                    for &[tag, link] in nodes.iter().skip(*first as usize).take(LETTERS + HOMOGRAPHS) {
                        let letter = (tag & !LAST) as usize;
                        if letter < LETTERS {
                            let state = reading.step(state, letter);
                            let score = Reading::partial(&state);
                            if score > least {
                                least = least.max(score / BEAM_RATIO);
                                order.push(Match { row: next.len() as u32, score });
                                next.push((link, state));
                            }
                        } else if reading.whole(state) > LEAST_ODDS[1] {
                            // A frequent word is the likelier one.
                            found.push(Match {
                                row: link,
                                score: reading.whole(state) / (link as f32 + 100.0).sqrt(),
                            });
                        }
                        if tag & LAST != 0 {
                            break;
                        }
                    }
                }
                Match::sort(&mut order);
                beam.clear();
                for best in order.drain(..).take(BEAM).filter(|best| best.score >= least) {
                    let (link, state) = next[best.row as usize];
                    beam.push((link, reading.with_drops(state)));
                }
                next.clear();
            }
        },
    );
    Match::sort(&mut found);
    found.truncate(SPELLINGS);
    found
}

/// Adds the rows of the likeliest spellings. Many ordinary words sound like a short name, so the vectors help to choose.
pub(super) fn search(nodes: &[Node], reading: &Reading, vectors: Option<Vectors>, rows: &mut Vec<u32>) {
    let mut found = spellings(nodes, reading);
    if let Some(vectors) = vectors.filter(|_| found.len() > PROPOSALS) {
        found.retain(|found| (found.row as usize) < vectors.other.rows());
        found.iter().for_each(|found| vectors.other.prefetch_vector(found.row as usize));
        for Match { row, score } in &mut found {
            let similarity = vectors.cosine(*row as usize) - vectors.other.penalty(*row as usize);
            *score = score.ln() + PER_SIMILARITY * similarity;
        }
        Match::sort(&mut found);
    }
    rows.extend(found.iter().take(PROPOSALS).map(|found| found.row));
}
