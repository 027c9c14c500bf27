//! The one ranker: it turns every kind of [`evidence`] for a translation into an order and a confidence.
//!
//! `docs/ranking.md` explains it, and how to add a kind of evidence.

mod evidence;
mod lesson;
mod opinion;
mod parameters;
mod revision;
mod word;

use std::sync::Arc;

pub(crate) use evidence::encoder::Encodings;
use evidence::{Candidates, Evidence, KINDS, Kind, Rows};
pub(crate) use evidence::{Contexts, LinkCounts, Partner, Profile, Query, Usage, VIEWS, Vectors, rivalry};
pub(crate) use lesson::{Lesson, Whole};
use opinion::{Opinion, OpinionWeights};
pub(crate) use parameters::Parameters;
pub(crate) use revision::Judged;
use revision::Revision;
pub(crate) use word::{Traits, log_rank};

use crate::algebra::sigmoid;
use crate::learners::{Perceptron, softmax};
use crate::similarity::{Match, Ranking};
use crate::store::{Store, StoreWriter};
use crate::{Context, Result};

/// The candidates that a search of the vectors brings. Other evidence may add more.
pub(crate) const CANDIDATES: usize = 24;
/// How fast the confidence of further candidates falls, per unit of CSLS.
pub(crate) const TAIL_DECAY: f32 = 28.0;

const SECTION: &str = "ranker";
/// What confidence knows of the ranking itself, after the first candidate's features.
const RANKING_FEATURES: [&str; 4] = ["ranking.log_share", "ranking.lead", "ranking.cosine", "ranking.margin"];
/// The place of the candidate that the first one's lead is measured against.
const LEAD_PLACE: usize = 9;

/// The place that the best candidate had among the features, and the [`RANKING_FEATURES`].
type Outcome = (usize, [f32; RANKING_FEATURES.len()]);
type Fitted = Vec<(&'static Kind, Arc<dyn Evidence>)>;

/// A model's evidence, for both directions, with the parameters that weigh it.
#[derive(Clone)]
pub(crate) struct Ranker {
    evidence: Fitted,
    parameters: Arc<Parameters>,
    /// The features of one candidate.
    width: usize,
    score: Perceptron,
    confidence: Perceptron,
    opinion: Option<Opinion>,
    /// What a reviewer's decisions have taught.
    revision: Option<Revision>,
}

impl Ranker {
    fn new(evidence: Fitted, mut parameters: Parameters) -> Self {
        parameters.evidence = evidence.iter().map(|(kind, _)| kind.name.to_owned()).collect();
        let mut names = feature_names(&evidence);
        let (width, score) = (names.len(), Perceptron::new(&parameters.score, &names));
        let opinion = parameters.opinion.as_ref().and_then(|weights| Opinion::new(weights, &names));
        names.extend(RANKING_FEATURES.map(String::from));
        names.extend(parameters.measurements.keys().cloned());
        let confidence = Perceptron::new(&parameters.confidence, &names);
        Self { evidence, parameters: Arc::new(parameters), width, score, confidence, opinion, revision: None }
    }

    /// Fits every kind of evidence for which the lesson has what it needs.
    pub fn fit(lesson: &Lesson, parameters: Parameters, context: &Context) -> Result<Self> {
        Self::new(Vec::new(), parameters.clone()).extended(lesson, parameters, context)
    }

    /// [`fit`](Self::fit), for the kinds that this ranker lacks.
    pub fn extended(&self, lesson: &Lesson, parameters: Parameters, context: &Context) -> Result<Self> {
        let mut evidence = self.evidence.clone();
        for kind in KINDS.iter().filter(|kind| self.evidence.iter().all(|(own, _)| own.name != kind.name)) {
            evidence.extend((kind.fit)(lesson, context)?.map(|fitted| (kind, fitted)));
        }
        Ok(Self::new(evidence, parameters))
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The same evidence under other parameters.
    pub fn with_parameters(&self, parameters: Parameters) -> Self {
        Self { revision: self.revision.clone(), ..Self::new(self.evidence.clone(), parameters) }
    }

    pub fn unrevised(&self) -> Self {
        Self { revision: None, ..self.clone() }
    }

    /// The source and target row of each pair on which a reviewer has decided.
    pub fn decided(&self) -> &[[u32; 2]] {
        self.revision.as_ref().map_or(&[], |revision| &revision.decided)
    }

    /// The same with what an encoder said, or without it.
    pub fn with_encodings(&self, encodings: Option<Encodings>) -> Self {
        let kind = &evidence::encoder::KIND;
        let parameters = Parameters {
            opinion: encodings.is_some().then(OpinionWeights::built_in),
            ..self.parameters().clone()
        };
        let others = self.evidence.iter().filter(|(own, _)| own.name != kind.name).cloned();
        let evidence = others.chain(encodings.map(|encodings| (kind, Arc::new(encodings) as _))).collect();
        Self { revision: self.revision.clone(), ..Self::new(evidence, parameters) }
    }

    pub fn links(&self) -> Option<&LinkCounts> {
        self.evidence.iter().find_map(|(_, evidence)| evidence.links())
    }

    pub fn feature_names(&self) -> Vec<String> {
        feature_names(&self.evidence)
    }

    /// The rows that the evidence would add to the candidates. Some may be among them already.
    pub fn propose(&self, query: &Query) -> Vec<u32> {
        let mut rows = Vec::new();
        self.evidence.iter().for_each(|(_, evidence)| evidence.propose(query, &mut rows));
        rows
    }

    /// The features of each candidate in turn. A match's score is its cosine less the candidate's penalty.
    pub fn describe(&self, query: &Query, matches: &[Match], words: &[&Traits]) -> Vec<f32> {
        let (mut values, mut first) = (vec![0.0; matches.len() * self.width], 0);
        let candidates = Candidates::new(matches, words);
        for (kind, evidence) in &self.evidence {
            let mut rows = Rows::new(&mut values[first..], self.width, kind.features.len());
            evidence.describe(query, &candidates, &mut rows);
            first += kind.features.len();
        }
        if let Some(opinion) = &self.opinion {
            let mut scored = matches.to_vec();
            self.first_score(&values, &mut scored);
            let confidence = self.first_confidence(&values, sort(query, &mut scored.clone()));
            opinion.tell(&scored, confidence, &mut values);
        }
        values
    }

    /// Gives the matches their log-odds, and leaves them in their order.
    fn score(&self, features: &[f32], matches: &mut [Match]) {
        match &self.opinion {
            Some(opinion) => opinion.score(features, matches),
            None => self.first_score(features, matches),
        }
    }

    /// [`score`](Self::score), an encoder aside.
    fn first_score(&self, features: &[f32], matches: &mut [Match]) {
        let rows = features.chunks_exact(self.width.max(1));
        matches.iter_mut().zip(rows).for_each(|(found, row)| found.score = self.score.apply(row));
    }

    /// Gives the matches their confidences, and sorts them.
    pub fn rank(&self, query: &Query, matches: &mut [Match], words: &[&Traits]) {
        let features = self.describe(query, matches, words);
        self.score(&features, matches);
        self.revision.iter().for_each(|revision| revision.correct(query, words, &features, matches));
        let confidence = match (&self.opinion, sort(query, matches)) {
            (Some(opinion), outcome) => opinion.confidence(&features, outcome),
            (None, outcome) => self.first_confidence(&features, outcome),
        };
        let (first, flattening) = (matches[0].score, self.parameters.flattening);
        matches
            .iter_mut()
            .for_each(|found| found.score = confidence * (flattening * (found.score - first)).exp());
    }

    /// The chance that the best candidate is right, an encoder aside.
    fn first_confidence(&self, features: &[f32], (best, ranking): Outcome) -> f32 {
        let mut inputs = features[best * self.width..][..self.width].to_vec();
        inputs.extend(ranking);
        inputs.extend(self.parameters.measurements.values());
        self.parameters.ceiling * sigmoid(self.confidence.apply(&inputs))
    }

    /// The first `width` candidates in the shortlists of one side, sorted by their log-odds, which compare
    /// across words.
    pub fn rank_lists(
        &self,
        lesson: &Lesson,
        from: usize,
        width: usize,
        context: &Context,
    ) -> Result<Ranking> {
        let (lists, traits) = (&lesson.shortlists.lists[from], lesson.traits);
        let mut ranked = Ranking::zeros(lists.len(), width.min(lists.width()))?;
        ranked.update(context, |row, matches| {
            matches.copy_from_slice(&lists.of(row)[..matches.len()]);
            matches.iter_mut().for_each(|found| found.score -= lesson.shortlists.penalties[from][row]);
            let words: Vec<&Traits> =
                matches.iter().map(|found| &traits[1 - from][found.row as usize]).collect();
            let query = Query { from, row: Some(row), word: Some(&traits[from][row]), vectors: None };
            self.score(&self.describe(&query, matches, &words), matches);
            Match::sort(matches);
        })?;
        Ok(ranked)
    }

    /// Each listed word's likeliest translations, scored by their shares of its belief.
    pub fn guess(&self, lesson: &Lesson, from: usize, width: usize, context: &Context) -> Result<Ranking> {
        let mut ranked = self.rank_lists(lesson, from, width, context)?;
        ranked.update(context, |_, matches| {
            let mut shares: Vec<f32> = matches.iter().map(|found| found.score).collect();
            softmax(&mut shares);
            matches.iter_mut().zip(shares).for_each(|(found, share)| found.score = share);
        })?;
        Ok(ranked)
    }

    pub fn write<'s>(&'s self, store: &mut StoreWriter<'s>) -> Result<()> {
        self.evidence.iter().for_each(|(_, evidence)| evidence.write(store));
        self.revision.iter().try_for_each(|revision| revision.write(store))?;
        store.add_json(SECTION, &*self.parameters)
    }

    /// A version 1 model stores no parameters, and gets `implied`.
    pub fn read(store: &Store, implied: impl FnOnce() -> Parameters) -> Result<Self> {
        let parameters: Parameters = if store.has(SECTION) { store.json(SECTION)? } else { implied() };
        let read = |name: &String| {
            let kind = KINDS.iter().find(|kind| kind.name == name);
            let kind = kind.ok_or_else(|| store.too_new(format_args!("the model's evidence {name:?}")))?;
            Ok((kind, (kind.read)(store)?))
        };
        if parameters.evidence.len() > KINDS.len() {
            return Err(store.damaged("its ranker repeats its evidence"));
        }
        let evidence = parameters.evidence.iter().map(read).collect::<Result<_>>()?;
        Ok(Self { revision: Revision::read(store)?, ..Self::new(evidence, parameters) })
    }
}

/// Sorts matches by their log-odds.
fn sort(query: &Query, matches: &mut [Match]) -> Outcome {
    let best = (0..matches.len()).max_by_key(|&place| matches[place].key()).unwrap_or(0);
    Match::sort(matches);
    let first = matches[0].score;
    let lead = |place: usize| first - matches[place.min(matches.len() - 1)].score;
    let share = matches.iter().map(|found| (found.score - first).exp()).sum::<f32>().recip();
    let cosine = query.vectors.map_or(0.0, |vectors| vectors.cosine(matches[0].row as usize));
    (best, [share.ln(), lead(LEAD_PLACE), cosine, lead(1)])
}

fn feature_names(evidence: &Fitted) -> Vec<String> {
    let names = |kind: &'static Kind| kind.features.iter().map(move |name| format!("{}.{name}", kind.name));
    evidence.iter().flat_map(|(kind, _)| names(kind)).collect()
}
