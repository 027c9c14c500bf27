//! Ranking one language's words as translations of the other's.

use super::{Half, Report, inverted};
use crate::algebra::MatrixView;
use crate::error::ensure;
use crate::names::named;
use crate::rank::{self, CANDIDATES, SHARPNESS, Traits};
use crate::similarity::{self, Codes, Match, Operand, Precision, Ranking, csls};
use crate::space::{Answer, Queries};
use crate::{Context, Result, ScoredWord, Space};

named! {
    /// A rule for ranking translations, which also decides what the score means.
    pub enum Retrieval {
        /// CSLS candidates ranked again by spelling, frequency and rivalry; the score is a confidence in [0, 1].
        #[default]
        Rerank = "rerank",
        /// Cosine corrected for hubness among the 40,000 most frequent words; the score is the CSLS value.
        Csls = "csls",
        /// Nearest neighbour; the score is the cosine.
        Nearest = "nn",
        /// The word that ranks the query best; the score is the cosine over 2, minus that rank.
        InvertedNearest = "invnn",
        /// Inverted softmax; the score is the log probability that the word would choose the query.
        InvertedSoftmax = "invsoftmax",
    }
}

/// What a batch of vectors stands for.
#[derive(Clone, Copy)]
enum Asked<'a> {
    Rows(&'a [usize]),
    /// Words outside the vocabulary, which count as rarer than any in it.
    Unseen(&'a [&'a [u8]]),
    Vectors,
}

/// Translation in one direction. Every search is exact.
#[derive(Clone, Copy)]
pub struct Translator<'a> {
    from: &'a Half,
    to: &'a Half,
    report: &'a Report,
    retrieval: Retrieval,
    inverse_temperature: f32,
}

impl<'a> Translator<'a> {
    /// The inverted softmax's β unless one is set. It is VecMap's; about 30 is usually more accurate.
    pub const DEFAULT_INVERSE_TEMPERATURE: f32 = 1.0;

    pub(super) fn new(from: &'a Half, to: &'a Half, report: &'a Report) -> Self {
        Self {
            from,
            to,
            report,
            retrieval: Retrieval::default(),
            inverse_temperature: Self::DEFAULT_INVERSE_TEMPERATURE,
        }
    }

    /// Sets the retrieval rule.
    #[must_use]
    pub fn with_retrieval(self, retrieval: Retrieval) -> Self {
        Self { retrieval, ..self }
    }

    /// Sets the inverted softmax's β.
    #[must_use]
    pub fn with_inverse_temperature(self, inverse_temperature: f32) -> Self {
        Self { inverse_temperature, ..self }
    }

    /// The language that queries are in.
    pub fn from(&self) -> &'a Space<'static> {
        &self.from.space
    }

    /// The language that translations are in.
    pub fn to(&self) -> &'a Space<'static> {
        &self.to.space
    }

    /// The rows of the query language that the training dictionary held.
    pub(crate) fn seeded(&self) -> &'a [u32] {
        &self.from.seeded
    }

    pub(super) fn warn_if_failed(&self, context: &Context) {
        if self.report.verdict.rating == super::Rating::Failed {
            context.warn("this model's verdict is `failed`, so its translations are likely wrong");
        }
    }

    /// The `k` best translations of a word.
    pub fn word(&self, word: impl AsRef<[u8]>, k: usize) -> Result<Vec<ScoredWord<'a>>> {
        self.from().words().sole_result(word.as_ref(), self.words(&[&word], k, &Context::new())?)
    }

    /// The `k` best translations of many words. Far faster per word than one by one.
    ///
    /// A word outside the vocabulary is composed from subwords, if its language's vectors had them.
    /// A word that has no vector is no error.
    pub fn words(&self, words: &[impl AsRef<[u8]>], k: usize, context: &Context) -> Result<Vec<Answer<'a>>> {
        self.warn_if_failed(context);
        context.poll()?;
        Queries::new(words, self.from().words(), self.from.subwords.as_ref()).answer(
            self.to(),
            |rows| self.rows(rows, k, context),
            |vectors, words| {
                self.rank(
                    self.from.transform.apply(vectors, context)?.view(),
                    Asked::Unseen(words),
                    k,
                    context,
                )
            },
        )
    }

    /// [`words`](Self::words) for words that are given by row.
    pub fn rows(&self, rows: &[usize], k: usize, context: &Context) -> Result<Ranking> {
        let search =
            |rows: &[usize]| self.rank(self.from().gather(rows)?.view(), Asked::Rows(rows), k, context);
        let Some(table) = self.from.table.as_ref().filter(|_| self.retrieval == Retrieval::Rerank) else {
            return search(rows);
        };
        context.device().check()?;
        let rest: Vec<usize> = rows.iter().copied().filter(|&row| !table.covers(row, k)).collect();
        let searched = if rest.is_empty() { Ranking::default() } else { search(&rest)? };
        self.from().while_unchanged(|| table.complete(&searched, rows, k))
    }

    /// The `k` best translations of vectors in the query language's original, unmapped space.
    pub fn vectors(&self, vectors: MatrixView, k: usize, context: &Context) -> Result<Ranking> {
        self.warn_if_failed(context);
        self.rank(self.from.transform.apply(vectors, context)?.view(), Asked::Vectors, k, context)
    }

    /// Ranks mapped vectors.
    fn rank(&self, mapped: MatrixView, asked: Asked, k: usize, context: &Context) -> Result<Ranking> {
        self.from().while_unchanged(|| self.retrieve(mapped, asked, k, context))
    }

    fn retrieve(&self, mapped: MatrixView, asked: Asked, k: usize, context: &Context) -> Result<Ranking> {
        let codes = Codes::encode(mapped, context)?;
        let queries = Operand::new(mapped, &codes).unit();
        let (sources, targets) = (self.from.operand(context)?, self.to.operand(context)?);
        let nearest =
            |targets: Operand, k: usize| similarity::nearest(queries, targets, k, Precision::Exact, context);
        match self.retrieval {
            Retrieval::Nearest => nearest(targets, k),
            Retrieval::InvertedNearest => inverted::nearest(queries, sources, targets, k, context),
            Retrieval::InvertedSoftmax => {
                let beta = self.inverse_temperature;
                ensure!(
                    (1e-3..=1e4).contains(&beta),
                    "the inverse temperature must lie between 0.001 and 10000"
                );
                inverted::softmax(queries, sources, targets, beta, k, context)
            }
            Retrieval::Rerank => {
                let candidates = nearest(targets.penalized(&self.to.penalties), k.max(CANDIDATES))?;
                Ok(self.rerank(candidates, [queries, targets], asked, context)?.truncated(k))
            }
            Retrieval::Csls => {
                let own_penalties = match asked {
                    Asked::Rows(rows) => rows.iter().map(|&row| self.from.penalties[row]).collect(),
                    _ => {
                        let found = nearest(targets.top(csls::HUBNESS_WORDS), csls::NEIGHBORHOOD)?;
                        csls::penalties_from(&found, csls::NEIGHBORHOOD)
                    }
                };
                let mut ranking = nearest(targets.penalized(&self.to.penalties), k)?;
                ranking.revise(context, |query, found| 2.0 * (found.score - own_penalties[query]))?;
                Ok(ranking)
            }
        }
    }

    /// Orders CSLS candidates by all the evidence, and scores them by confidence.
    fn rerank(
        &self,
        mut ranking: Ranking,
        [queries, targets]: [Operand; 2],
        asked: Asked,
        context: &Context,
    ) -> Result<Ranking> {
        let structure = self.report.verdict.shared_structure();
        let spelling = !self.report.structure_only;
        let described = |word: Option<&[u8]>, row| Traits::new(word.filter(|_| spelling), row);
        let traits = |space: &Space, row: usize| described(space.words().get(row).map(|word| &**word), row);
        let own_traits = |query: usize| match asked {
            Asked::Rows(rows) => Some(traits(self.from(), rows[query])),
            Asked::Unseen(words) => Some(described(Some(words[query]), self.from().len())),
            Asked::Vectors => None,
        };
        // A large batch meets each candidate many times, so it describes them all once.
        let is_large = ranking.len() * CANDIDATES > 2 * self.to().len();
        let all =
            Traits::of_top(self.to().words(), if is_large { usize::MAX } else { 0 }, spelling, context)?;
        ranking.update(context, |query, matches| {
            let (head, tail) = matches.split_at_mut(CANDIDATES.min(matches.len()));
            let last_score = head[head.len() - 1].score;
            let (own, rows) = (own_traits(query), head.iter().map(|found| found.row as usize));
            if all.is_empty() {
                let candidates: Vec<Traits> = rows.map(|row| traits(self.to(), row)).collect();
                self.from.reranker.rank(own.as_ref(), head, &candidates);
            } else {
                let candidates: Vec<&Traits> = rows.map(|row| &all[row]).collect();
                self.from.reranker.rank(own.as_ref(), head, &candidates);
            }
            rank::to_confidences(head, queries.similarity(query, &targets, head[0].row as usize), structure);
            // Further candidates keep their order, so that the first ones do not depend on `k`.
            let least = head[head.len() - 1].score;
            tail.iter_mut().for_each(|found: &mut Match| {
                found.score = least * (SHARPNESS * (found.score - last_score)).exp()
            });
        })?;
        Ok(ranking)
    }
}
