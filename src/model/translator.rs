//! Ranking one language's words as translations of the other's.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bstr::BStr;

use super::candidates::{Asked, Batch, Features};
use super::glossary::{Glossary, KNOWN, Ruling, obey};
use super::{Alignment, Half, Side, inverted};
use crate::algebra::MatrixView;
use crate::error::ensure;
use crate::names::named;
use crate::similarity::{self, Codes, Match, Operand, Precision, Ranking, csls};
use crate::space::{Answer, Origin, Queries};
use crate::{Context, Result, ScoredWord, Space};

named! {
    /// A rule for ranking translations, which also decides what the score means.
    pub enum Retrieval {
        /// The user's pairs, then candidates ranked by all the evidence; the score is a confidence in [0, 1].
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

/// Translation in one direction. Every search is exact, except that the default retrieval finds its
/// candidates through an index if the model has one, as those with 80,000 words or more do.
#[derive(Clone, Copy)]
pub struct Translator<'a> {
    from: &'a Half,
    to: &'a Half,
    pub(super) alignment: &'a Alignment,
    pub(super) side: Side,
    pub(super) retrieval: Retrieval,
    inverse_temperature: f32,
}

impl<'a> Translator<'a> {
    /// The inverted softmax's β unless one is set. It is VecMap's; about 30 is usually more accurate.
    pub const DEFAULT_INVERSE_TEMPERATURE: f32 = 1.0;

    pub(super) fn new(alignment: &'a Alignment, side: Side) -> Self {
        Self {
            from: alignment.half(side),
            to: alignment.half(side.other()),
            alignment,
            side,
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

    /// The same translator in the other direction.
    pub(crate) fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, side: self.side.other(), ..*self }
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
        if self.alignment.report.verdict.rating == super::Rating::Failed {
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
    /// A word that has no vector is no error. By the default retrieval the user's known pairs come first,
    /// even those with a word that has no vector: its row then lies beyond its space. So does that of a term of
    /// several words, which a model that was learned from text translates too. Any other phrase has no answer.
    pub fn words(&self, words: &[impl AsRef<[u8]>], k: usize, context: &Context) -> Result<Vec<Answer<'a>>> {
        self.warn_if_failed(context);
        context.poll()?;
        if self.glossaries().is_none() {
            return self.found_for_words(words, k, context);
        }
        let rulings: Vec<_> = words.iter().map(|word| self.obeyed(word.as_ref())).collect();
        if rulings.iter().all(|rulings| rulings.is_empty()) {
            return self.found_for_words(words, k, context);
        }
        let mut answers = Vec::new();
        for (depth, places) in by_depth(&rulings, k) {
            let asked: Vec<&[u8]> = places.iter().map(|&place| words[place].as_ref()).collect();
            answers.extend(places.into_iter().zip(self.found_for_words(&asked, depth, context)?));
        }
        answers.sort_by_key(|(place, _)| *place);
        let mut answers: Vec<Answer> = answers.into_iter().map(|(_, answer)| answer).collect();
        for (rulings, answer) in rulings.iter().zip(&mut answers).filter(|(rulings, _)| !rulings.is_empty()) {
            let found =
                answer.results.iter().map(|found| Match { row: found.row as u32, score: found.score });
            let ruled = obey(rulings.iter(), &found.collect::<Vec<_>>());
            let name = |Match { row, score }: Match| {
                Ok(ScoredWord { word: self.numbered(row as usize)?, row: row as usize, score })
            };
            let offered = ruled.into_iter().take(k).filter(|found| found.score > 0.0);
            answer.results = offered.map(name).collect::<Result<_>>()?;
            if answer.results.is_empty() && k > 0 && answer.origin == Origin::Term {
                answer.origin = Origin::Unknown;
            }
            if !matches!(answer.origin, Origin::Vocabulary | Origin::Term)
                && !answer.results.is_empty()
                && rulings[0].translation.score > 0.0
            {
                answer.origin = Origin::Dictionary;
            }
        }
        self.from().while_unchanged(|| Ok(answers))
    }

    /// [`words`](Self::words) for words that are given by row, among the words that have rows.
    ///
    /// Every list has one length. So, by the default retrieval, a pair that must not be offered has a score
    /// of 0: one that the user rejected, or with a word whose vector is all zeros.
    pub fn rows(&self, rows: &[usize], k: usize, context: &Context) -> Result<Ranking> {
        if k == 0 || self.glossaries().is_none() {
            return self.found(rows, k, context);
        }
        let rulings: Vec<_> = rows.iter().map(|&row| self.obeyed_at(row)).collect();
        if rulings.iter().all(|rulings| rulings.is_empty()) {
            return self.found(rows, k, context);
        }
        let mut ranking = Ranking::zeros(rows.len(), k.min(self.to().len()))?;
        let mut slots: Vec<&mut [Match]> = ranking.iter_mut().collect();
        for (depth, places) in by_depth(&rulings, k) {
            let asked: Vec<usize> = places.iter().map(|&place| rows[place]).collect();
            for (place, found) in places.into_iter().zip(self.found(&asked, depth, context)?.iter()) {
                let has_row = |ruling: &&Ruling| (ruling.translation.row as usize) < self.to().len();
                let ruled = obey(rulings[place].iter().filter(has_row), found);
                slots[place].iter_mut().zip(ruled).for_each(|(slot, found)| *slot = found);
            }
        }
        self.from().while_unchanged(|| Ok(ranking))
    }

    /// Whether a translation that this gave is one of the user's known pairs. Those alone have a confidence of 1.
    pub fn is_known(&self, found: &ScoredWord) -> bool {
        self.glossaries().is_some() && found.score >= KNOWN
    }

    /// Whether a match from [`rows`](Self::rows) is a translation, and does not merely fill its place.
    pub(crate) fn offers(&self, found: &Match) -> bool {
        self.retrieval != Retrieval::Rerank || found.score > 0.0
    }

    /// The words and phrases of the user's dictionary that have no vector, and so no row.
    pub fn further_words(&self) -> impl Iterator<Item = &'a BStr> + use<'a> {
        self.glossaries().into_iter().flat_map(|[own, _]| own.further().iter())
    }

    /// The candidates of some rows with all that the ranker knows of them, to study it or to fit it again.
    pub fn features(&self, rows: &[usize], context: &Context) -> Result<Features> {
        let mapped = self.from().gather(rows)?;
        let codes = Codes::encode(mapped.view(), context)?;
        let queries = Operand::new(mapped.view(), &codes).unit();
        self.from().while_unchanged(|| {
            Batch::new(self.alignment, self.side, Asked::Rows(rows), queries, context)?.features(context)
        })
    }

    /// The user's pairs for the query's language and the other. The plain retrieval rules ignore them.
    pub(super) fn glossaries(&self) -> Option<[&'a Glossary; 2]> {
        let both = self.from.glossary.as_ref().zip(self.to.glossary.as_ref());
        both.filter(|_| self.retrieval == Retrieval::Rerank).map(<[_; 2]>::from)
    }

    /// [`words`](Self::words) without the user's pairs.
    fn found_for_words(
        &self,
        words: &[impl AsRef<[u8]>],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Answer<'a>>> {
        let mut answers = Queries::new(words, self.from().words(), self.from.subwords.as_ref()).answer(
            self.to(),
            |rows| self.found(rows, k, context),
            |vectors, words| {
                let mapped = self.from.transform.apply(vectors, context)?;
                self.rank(mapped.view(), Asked::Unseen(words), k, context)
            },
        )?;
        self.add_terms(words, k, &mut answers)?;
        for (word, answer) in words.iter().zip(&mut answers) {
            if self.retrieval == Retrieval::Rerank {
                answer.results.retain(|found| found.score > 0.0);
            } else if self.from().words().find(word).is_some_and(|row| self.from.is_blank(row)) {
                answer.results.clear();
            }
            if answer.results.is_empty() && k > 0 {
                answer.origin = Origin::Unknown;
            }
        }
        Ok(answers)
    }

    /// [`rows`](Self::rows) without the user's pairs.
    pub(super) fn found(&self, rows: &[usize], k: usize, context: &Context) -> Result<Ranking> {
        let Some(table) = self.from.table.as_ref().filter(|_| self.retrieval == Retrieval::Rerank) else {
            return self.search(rows, k, context);
        };
        context.device().check()?;
        let rest: Vec<usize> = rows.iter().copied().filter(|&row| !table.covers(row, k)).collect();
        let searched = if rest.is_empty() { Ranking::default() } else { self.search(&rest, k, context)? };
        self.from().while_unchanged(|| table.complete(&searched, rows, k))
    }

    /// Ranks some rows afresh.
    fn search(&self, rows: &[usize], k: usize, context: &Context) -> Result<Ranking> {
        self.rank(self.from().gather(rows)?.view(), Asked::Rows(rows), k, context)
    }

    /// The `k` best translations of vectors in the query language's original, unmapped space.
    pub fn vectors(&self, vectors: MatrixView, k: usize, context: &Context) -> Result<Ranking> {
        self.warn_if_failed(context);
        let mut ranking =
            self.rank(self.from.transform.apply(vectors, context)?.view(), Asked::Vectors, k, context)?;
        for (vector, matches) in vectors.iter().zip(ranking.iter_mut()) {
            if self.retrieval == Retrieval::Rerank && vector.iter().all(|&value| value == 0.0) {
                matches.iter_mut().for_each(|found| found.score = 0.0);
            }
        }
        Ok(ranking)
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
                Batch::new(self.alignment, self.side, asked, queries, context)?.rank(k, context)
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
}

/// The queries' places, by how many of the ranker's candidates they need to fill `k` places once their
/// rulings have demoted some. There are few depths, since a batch is far faster than its words one by one.
fn by_depth(rulings: &[Cow<[Ruling]>], k: usize) -> BTreeMap<usize, Vec<usize>> {
    let mut places = BTreeMap::<usize, Vec<usize>>::new();
    for (place, rulings) in rulings.iter().enumerate() {
        let demoting = rulings.iter().filter(|ruling| ruling.translation.score < KNOWN).count();
        let spare = if demoting == 0 { 0 } else { demoting.next_power_of_two() };
        places.entry(k.saturating_add(spare)).or_default().push(place);
    }
    places
}
