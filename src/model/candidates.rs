//! The default retrieval: gathering a query's candidates, and putting them to the ranker.

use super::{Alignment, Side};
use crate::rank::{CANDIDATES, Query, TAIL_DECAY, Traits, Vectors};
use crate::similarity::{Index, Match, Operand, Precision, Ranking, Searchable, Then, Wanted};
use crate::{Context, Result, Space};

/// A language with at least this many words gets an index. Below it, an exact search is fast enough.
const INDEXED_FROM: usize = 80_000;
/// The share of the candidates that an index must find, so that under 0.5% of first translations change.
/// `benches/rare_words.py` measures that.
const RECALL: f32 = 0.989;

/// So many words are searched exactly even so, and are the most that a model's table holds. Their lists are unlike
/// the rest, and a miss costs most there.
pub(super) const COMMON_WORDS: usize = 5_000;

/// The index through which `queries` find their candidates among `words`, if those are so many as to need one.
pub(crate) fn index_candidates([queries, words]: [Operand; 2], context: &Context) -> Result<Option<Index>> {
    (words.rows() >= INDEXED_FROM)
        .then(|| Index::for_queries([queries, words], CANDIDATES, context))
        .transpose()
}

/// What a batch of vectors stands for.
#[derive(Clone, Copy)]
pub(super) enum Asked<'a> {
    Rows(&'a [usize]),
    /// Words outside the vocabulary, which count as rarer than any in it.
    Unseen(&'a [&'a [u8]]),
    Vectors,
}

/// What the ranker saw of some words, from [`Translator::features`](crate::Translator::features).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Features {
    /// The features' names, such as `spelling.letters`.
    pub names: Vec<String>,
    /// For each word, its candidates' rows, and the features of each candidate in turn.
    pub words: Vec<(Vec<u32>, Vec<f32>)>,
    /// What confidence knows of the model as a whole.
    pub measurements: Vec<(String, f32)>,
}

/// A batch of queries with their nearest words by CSLS.
pub(super) struct Batch<'a> {
    alignment: &'a Alignment,
    from: Side,
    asked: Asked<'a>,
    queries: Operand<'a>,
    /// The query's language and the other.
    sides: [Operand<'a>; 2],
    /// Every word of the other language, if the batch is so large that it meets each many times.
    described: Vec<Traits>,
}

impl<'a> Batch<'a> {
    pub fn new(
        alignment: &'a Alignment,
        from: Side,
        asked: Asked<'a>,
        queries: Operand<'a>,
        context: &Context,
    ) -> Result<Self> {
        let [own, other] = [from, from.other()].map(|side| alignment.half(side));
        let sides = [
            own.operand(context)?.penalized(&own.penalties),
            other.operand(context)?.penalized(&other.penalties),
        ];
        let count = if queries.rows() * CANDIDATES > 2 * other.space.len() { usize::MAX } else { 0 };
        let described =
            Traits::of_top(other.space.words(), count, !alignment.report.structure_only, context)?;
        Ok(Self { alignment, from, asked, queries, sides, described })
    }

    /// The `k` best translations of each query, scored by confidence.
    pub fn rank(&self, k: usize, context: &Context) -> Result<Ranking> {
        let [own, other] = [self.from, self.from.other()].map(|side| self.alignment.half(side));
        let ranking = self.nearest(k.max(CANDIDATES), context, &|query, slots| {
            let (head, tail) = slots.split_at(CANDIDATES.min(slots.len()));
            let mut ranked = self.with_candidates(query, head, |query, mut matches, words| {
                self.alignment.ranker.rank(query, &mut matches, words);
                matches
            });
            // Further candidates keep their order, so that the first ones do not depend on `k`.
            let (count, last_score) = (ranked.len(), head[head.len() - 1].score);
            let least = ranked[count - 1].score;
            for found in tail {
                if ranked[..count].iter().all(|ranked| ranked.row != found.row) {
                    ranked.push(Match {
                        score: least * (TAIL_DECAY * (found.score - last_score).min(0.0)).exp(),
                        ..*found
                    });
                }
            }
            // A score of 0 is kept for what must not be offered.
            let is_blank = matches!(self.asked, Asked::Rows(rows) if own.is_blank(rows[query]));
            for (slot, Match { row, score }) in slots.iter_mut().zip(ranked) {
                let is_offered = !is_blank && !other.is_blank(row as usize);
                *slot = Match { row, score: if is_offered { score.max(f32::MIN_POSITIVE) } else { 0.0 } };
            }
        })?;
        Ok(ranking.truncated(k))
    }

    pub fn features(&self, context: &Context) -> Result<Features> {
        let (nearest, ranker) = (self.nearest(CANDIDATES, context, &|_, _| {})?, &self.alignment.ranker);
        let words = context.map(nearest.len(), |query| {
            self.with_candidates(query, nearest.of(query), |query, matches, words| {
                (matches.iter().map(|found| found.row).collect(), ranker.describe(query, &matches, words))
            })
        })?;
        let measurements = ranker.parameters().measurements.clone().into_iter().collect();
        Ok(Features { names: ranker.feature_names(), words, measurements })
    }

    /// Each query's `k` nearest words, at least [`CANDIDATES`], as `then` rewrites them. Whether a word goes through
    /// the index does not depend on its company.
    fn nearest(&self, k: usize, context: &Context, then: Then) -> Result<Ranking> {
        let index = self.alignment.half(self.from.other()).index.as_ref();
        let is_common =
            |&query: &usize| matches!(self.asked, Asked::Rows(rows) if rows[query] < COMMON_WORDS);
        let (common, rare): (Vec<usize>, Vec<usize>) = (0..self.queries.rows()).partition(is_common);
        if index.is_none() || common.is_empty() || rare.is_empty() {
            return search(
                [self.queries, self.sides[1]],
                index.filter(|_| !rare.is_empty()),
                k,
                context,
                then,
            );
        }
        let mut ranking = Ranking::zeros(self.queries.rows(), k.min(self.sides[1].rows()))?;
        let mut slots: Vec<&mut [Match]> = ranking.iter_mut().collect();
        for (places, index) in [(common, None), (rare, index)] {
            let queries = Searchable::new(self.queries.matrix().gather(places.iter().copied())?, context)?;
            let sides = [queries.operand().unit(), self.sides[1]];
            let found = search(sides, index, k, context, &|query, slots| then(places[query], slots))?;
            places.iter().zip(found.iter()).for_each(|(&place, found)| slots[place].copy_from_slice(found));
        }
        Ok(ranking)
    }

    fn describe(&self, word: Option<&[u8]>, row: usize) -> Traits {
        Traits::new(word.filter(|_| !self.alignment.report.structure_only), row)
    }

    fn describe_row(&self, space: &Space, row: usize) -> Traits {
        self.describe(space.words().get(row).map(|word| &**word), row)
    }

    /// Calls `work` with one query, its `nearest` words followed by the proposed ones, and their traits.
    fn with_candidates<T>(
        &self,
        index: usize,
        nearest: &[Match],
        work: impl FnOnce(&Query, Vec<Match>, &[&Traits]) -> T,
    ) -> T {
        let [own, other] = [self.from, self.from.other()].map(|side| self.alignment.half(side));
        let (row, word) = match self.asked {
            Asked::Rows(rows) => (Some(rows[index]), Some(self.describe_row(&own.space, rows[index]))),
            Asked::Unseen(words) => (None, Some(self.describe(Some(words[index]), own.space.len()))),
            Asked::Vectors => (None, None),
        };
        let vectors =
            Vectors { query: self.queries.slice(index..index + 1), own: self.sides[0], other: self.sides[1] };
        let query = Query { from: self.from as usize, row, word: word.as_ref(), vectors: Some(vectors) };
        let mut matches = nearest.to_vec();
        for row in self.alignment.ranker.propose(&query) {
            let at = row as usize;
            if at < other.space.len() && !other.is_blank(at) && matches.iter().all(|found| found.row != row) {
                matches.push(Match { row, score: vectors.cosine(at) - other.penalties[at] });
            }
        }
        let rows = matches.iter().map(|found| found.row as usize);
        let fresh: Vec<Traits>;
        let words: Vec<&Traits> = if self.described.is_empty() {
            fresh = rows.map(|row| self.describe_row(&other.space, row)).collect();
            fresh.iter().collect()
        } else {
            rows.map(|row| &self.described[row]).collect()
        };
        work(&query, matches, &words)
    }
}

fn search(
    sides: [Operand; 2],
    index: Option<&Index>,
    k: usize,
    context: &Context,
    then: Then,
) -> Result<Ranking> {
    let wanted = Wanted { k, precision: Precision::Exact, then };
    let Some(index) = index else { return wanted.among_all(sides, context) };
    if k == CANDIDATES {
        return index.search_then(sides, wanted, RECALL, context);
    }
    // A wider search may find others among the first, which must not depend on `k`.
    let heads = index.search(sides, CANDIDATES, RECALL, wanted.precision, context)?;
    let join = |query: usize, slots: &mut [Match]| {
        let head = heads.of(query);
        let tail = slots.iter().filter(|found| head.iter().all(|first| first.row != found.row));
        let joined: Vec<Match> = head.iter().chain(tail).take(slots.len()).copied().collect();
        slots.copy_from_slice(&joined);
        then(query, slots);
    };
    index.search_then(sides, Wanted { then: &join, ..wanted }, RECALL, context)
}
