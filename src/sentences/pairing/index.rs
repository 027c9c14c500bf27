//! The sentences that hold each rare word or stem, from which candidates are drawn at a bounded cost.

use super::text::Text;
use crate::similarity::prefetch;

/// The keys that one sentence may look up.
const MOST_KEYS: usize = 64;
/// The most entries in an index, at four bytes each. Beyond them, the most frequent keys are left out.
const MOST_ENTRIES: usize = 1 << 25;
/// A key must be made this many times likelier to be looked up.
const LEAST_ODDS: f32 = 1.0;
/// The entries of a list that are loaded ahead. The processor sees for itself that the rest will follow.
const EARLY_ENTRIES: usize = 128;
/// Votes and lengths are logarithms, kept in a byte each so that they stay in the cache: the steps to one unit.
const VOTE_STEPS: f32 = 3.0;
const LENGTH_STEPS: f32 = 16.0;

/// The entries of a text's index that one sentence may read. Lists grow with the text, so a fixed number would leave
/// only the rarest words to search by. It grows more slowly than they do, and is capped where reading
/// would take longer than scoring.
fn allowance(tokens: usize) -> usize {
    (5 * tokens.isqrt() / 2).clamp(1_500, 16_000)
}

pub(super) struct Index {
    /// The key under which each is listed: a word that is most of its stem has no list of its own.
    listed_as: Vec<u32>,
    starts: Vec<u32>,
    sentences: Vec<u32>,
    lengths: Vec<u8>,
    allowance: usize,
}

impl Index {
    pub fn new(text: &Text) -> Self {
        let mut listed_as: Vec<u32> = (0..text.shares.len() as u32).collect();
        for (term, &stem) in text.stems.iter().enumerate() {
            if 3.0 * text.shares[term] > text.shares[stem as usize] {
                listed_as[term] = stem;
            }
        }
        let for_each_entry = |visit: &mut dyn FnMut(usize, u32)| {
            let mut last = vec![u32::MAX; listed_as.len()];
            for sentence in text.distinct_sentences() {
                for &term in text.documents.tokens(sentence) {
                    for key in [listed_as[term as usize], text.stems[term as usize]] {
                        if std::mem::replace(&mut last[key as usize], sentence as u32) != sentence as u32 {
                            visit(key as usize, sentence as u32);
                        }
                    }
                }
            }
        };
        let mut counts = vec![0; listed_as.len()];
        for_each_entry(&mut |key, _| counts[key] += 1);
        let mut rarest_first: Vec<usize> = (0..counts.len()).collect();
        rarest_first.sort_by_key(|&key| counts[key]);
        let allowance = allowance(text.tokens);
        let mut entries = 0;
        for key in rarest_first {
            entries += counts[key];
            if entries > MOST_ENTRIES || counts[key] > allowance {
                counts[key] = 0;
            }
        }
        let mut starts = vec![0];
        counts.iter().for_each(|&count| starts.push(starts[starts.len() - 1] + count as u32));
        let mut sentences = vec![0; starts[counts.len()] as usize];
        for_each_entry(&mut |key, sentence| {
            if counts[key] > 0 {
                sentences[starts[key + 1] as usize - counts[key]] = sentence;
                counts[key] -= 1;
            }
        });
        let lengths = (0..text.len()).map(|at| (LENGTH_STEPS * text.length(&(at..at + 1))) as u8).collect();
        Self { listed_as, starts, sentences, lengths, allowance }
    }

    fn list(&self, key: u32) -> &[u32] {
        &self.sentences[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// What one thread needs to search an index.
pub(super) struct Searcher<'a> {
    index: &'a Index,
    votes: Vec<u8>,
    /// The lists that are read, and the vote that each gives.
    ballots: Vec<(&'a [u32], u8)>,
    keys: Vec<(u32, f32)>,
    /// For each key, one more than its place in `keys`.
    places: Vec<u32>,
}

impl<'a> Searcher<'a> {
    pub fn new(index: &'a Index) -> Self {
        let (votes, places) = (vec![0; index.lengths.len()], vec![0; index.listed_as.len()]);
        Self { index, votes, ballots: Vec::new(), keys: Vec::new(), places }
    }

    /// The `count` sentences of about this length that hold most of the expected keys.
    pub fn search(
        &mut self,
        expected: impl Iterator<Item = (u32, f32)>,
        length: f32,
        count: usize,
    ) -> Vec<usize> {
        self.keys.clear();
        for (key, odds) in expected.filter(|&(_, odds)| odds > LEAST_ODDS) {
            let key = self.index.listed_as[key as usize];
            match self.places[key as usize] {
                0 => {
                    self.keys.push((key, odds));
                    self.places[key as usize] = self.keys.len() as u32;
                }
                place => self.keys[place as usize - 1].1 += odds,
            }
        }
        self.keys.iter().for_each(|&(key, _)| self.places[key as usize] = 0);
        // The likeliest keys are also those that find most for each entry read.
        self.keys.sort_unstable_by_key(|&(key, odds)| u64::from(!odds.to_bits()) << 32 | u64::from(key));
        self.ballots.clear();
        let mut left = self.index.allowance;
        for &(key, odds) in self.keys.iter().take(MOST_KEYS) {
            let list = self.index.list(key);
            let Some(rest) = left.checked_sub(list.len()) else { continue };
            left = rest;
            prefetch(&list[..list.len().min(EARLY_ENTRIES)]);
            self.ballots.push((list, (VOTE_STEPS * odds.min(200.0).ln_1p()) as u8));
        }
        let all_votes = &mut self.votes[..];
        for &(list, vote) in &self.ballots {
            for &sentence in list {
                all_votes[sentence as usize] = all_votes[sentence as usize].saturating_add(vote);
            }
        }
        self.take_best(length, count)
    }

    /// Reading the lists again clears the votes, and is faster than noting who got any.
    fn take_best(&mut self, length: f32, count: usize) -> Vec<usize> {
        let (mut best, mut least) = (Vec::<(f32, usize)>::with_capacity(count + 1), 0.0);
        let (all_votes, mut too_few) = (&mut self.votes[..], 0);
        for &(list, _) in &self.ballots {
            for &sentence in list {
                let sentence = sentence as usize;
                let votes = std::mem::take(&mut all_votes[sentence]);
                if votes <= too_few {
                    continue;
                }
                let misfit = (f32::from(self.index.lengths[sentence]) / LENGTH_STEPS - length).powi(2);
                let score = f32::from(votes) / (1.0 + misfit);
                if score > least {
                    best.insert(best.partition_point(|other| other.0 >= score), (score, sentence));
                    best.truncate(count);
                    least = if best.len() == count { best[count - 1].0 } else { 0.0 };
                    // No score is higher than its votes.
                    too_few = least as u8;
                }
            }
        }
        best.into_iter().map(|found| found.1).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Context;
    use crate::corpus::DocumentsBuilder;

    #[test]
    fn a_large_text_is_searched_by_commoner_words() {
        let filler = " la".repeat(300);
        let mut builders = [None; 2].map(DocumentsBuilder::new);
        for (builder, filler) in builders.iter_mut().zip(["", &filler]) {
            for line in 0..1_600 {
                builder.push_sentence(format!("river {line}{filler}")).unwrap();
            }
        }
        let found = DocumentsBuilder::finish_both(builders, &Context::new()).unwrap().map(|documents| {
            let index = Index::new(&Text::new(&documents));
            let river = [(documents.tokens(0)[0], 10.0)];
            Searcher::new(&index).search(river.into_iter(), 1.0, 5).len()
        });
        assert_eq!(found, [0, 5]);
    }

    #[test]
    fn a_search_names_each_sentence_once_and_leaves_no_votes() {
        let mut builders = [None; 2].map(DocumentsBuilder::new);
        for builder in &mut builders {
            for sentence in ["river bank", "river mill", "bank loan", "stone wall"] {
                builder.push_sentence(sentence).unwrap();
            }
        }
        let [documents, _] = DocumentsBuilder::finish_both(builders, &Context::new()).unwrap();
        let text = Text::new(&documents);
        let index = Index::new(&text);
        let mut searcher = Searcher::new(&index);
        for (count, wanted) in [(1, 1), (5, 3)] {
            let keys = documents.tokens(0).iter().map(|&term| (term, 10.0));
            let found = searcher.search(keys, text.length(&(0..1)), count);
            assert_eq!((found[0], found.len()), (0, wanted));
            assert!(searcher.votes.iter().all(|&votes| votes == 0));
        }
    }
}
