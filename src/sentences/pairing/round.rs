//! One search for pairs with what is known so far.

use std::sync::Mutex;

use foldhash::HashMap;

use super::Candidate;
use super::chains::Chains;
use super::index::{Index, Searcher};
use super::judge::{self, Rivals};
use super::lessons::DISTANCES;
use super::scorer::{Scorer, View};
use super::shape::{Outline, Shape};
use super::table::Table;
use super::text::{Span, Text};
use crate::runtime::lock;
use crate::similarity::prefetch;
use crate::{Context, Result};

/// The sentences that the index proposes for each, and how many of them may start a chain.
const PROPOSALS: usize = 10;
const SEEDS: usize = 2;
/// The rivals after the best one that show what chance gives.
const RIVALS: usize = 4;
/// Words are not independent, so their evidence counts for less than Model 1 says.
const WORD_WEIGHT: f32 = 0.7;
/// A pair outside any chain needs this much evidence to be judged at all.
const LEAST_EVIDENCE: f32 = 4.0;
/// Log-odds from which a pair is kept only as part of a chain.
const HOPELESS: f32 = -3.0;
const CANDIDATES_PER_TASK: usize = 256;

pub(super) struct Round<'a> {
    pub texts: &'a [Text<'a>; 2],
    pub indexes: &'a [Index; 2],
    pub tables: &'a [Table; 2],
    pub order: [f32; DISTANCES],
    pub shape: &'a Shape,
    /// If given, runs of paragraphs with like lengths start chains too.
    pub outlines: Option<[Outline; 2]>,
    pub keeps_features: bool,
}

/// The tools for looking from one side, which are dear to make.
struct Worker<'a> {
    side: usize,
    scorer: Scorer<'a>,
    searcher: Searcher<'a>,
}

/// A foreign sentence, the evidence of the words, and that with the lengths'.
type Proposal = (usize, f32, f32);

impl<'a> Round<'a> {
    /// The best pairs for the source sentences of `blocks`, in order.
    pub fn run(&self, blocks: &[Span], context: &Context) -> Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        let workers = Mutex::new(Vec::new());
        for (done, batch) in blocks.chunks(16 * context.threads()).enumerate() {
            context.report("pairing sentences", done * 16 * context.threads(), blocks.len())?;
            let pair =
                |block: usize| self.with_worker(0, &workers, |worker| self.pair(&batch[block], worker));
            candidates.extend(context.map(batch.len(), pair)?.into_iter().flatten());
        }

        context.report("judging pairs", 0, 0)?;
        let workers = Mutex::new(Vec::new());
        context.for_each(candidates.chunks_mut(CANDIDATES_PER_TASK), |chunk| {
            self.with_worker(1, &workers, |worker| {
                chunk.iter_mut().for_each(|pair| self.judge(pair, worker));
            });
        })?;
        Ok(candidates)
    }

    fn with_worker<T>(
        &self,
        side: usize,
        idle: &Mutex<Vec<Worker<'a>>>,
        work: impl FnOnce(&mut Worker<'a>) -> T,
    ) -> T {
        let taken = lock(idle).pop();
        let mut worker = taken.unwrap_or_else(|| {
            let sides = [side, 1 - side];
            let (texts, tables) = (sides.map(|side| &self.texts[side]), sides.map(|side| &self.tables[side]));
            let scorer = Scorer::new(View { texts, tables, order: self.order });
            Worker { side, scorer, searcher: Searcher::new(&self.indexes[1 - side]) }
        });
        let result = work(&mut worker);
        lock(idle).push(worker);
        result
    }

    /// The best foreign sentences for a span, best first.
    fn propose(&self, span: &Span, Worker { side, scorer, searcher }: &mut Worker) -> Vec<Proposal> {
        scorer.load(span);
        let length =
            self.texts[*side].length(span) + if *side == 0 { self.shape.ratio } else { -self.shape.ratio };
        let found = searcher.search(scorer.expected(), length, PROPOSALS);
        found.iter().for_each(|&other| prefetch(self.texts[1 - *side].documents.tokens(other)));
        let score = |other: usize| {
            let mut spans = [span.clone(), other..other + 1];
            let words = weigh(scorer.compare(&spans[1]));
            spans.rotate_left(*side);
            (other, words, words + self.shape.of_lengths(self.texts, &spans))
        };
        let mut proposals: Vec<Proposal> = found.into_iter().map(score).collect();
        proposals.sort_by(|a, b| b.2.total_cmp(&a.2));
        proposals
    }

    fn pair(&self, block: &Span, worker: &mut Worker) -> Vec<Candidate> {
        let (mut seeds, mut known, mut proposals) = (Vec::new(), HashMap::default(), Vec::new());
        for sentence in block.clone() {
            let own = sentence..sentence + 1;
            let found =
                if self.texts[0].is_distinct(sentence) { self.propose(&own, worker) } else { Vec::new() };
            for &(other, words, _) in found.iter().take(SEEDS).filter(|found| found.2 > LEAST_EVIDENCE) {
                seeds.push([own.clone(), other..other + 1]);
                known.insert([own.clone(), other..other + 1], words);
            }
            proposals.push(found);
        }
        if let Some([own, foreign]) = &self.outlines {
            let matches = own.matches(foreign, block, &self.texts[0]);
            seeds.extend(matches.iter().map(|starts| starts.map(|start| start..start + 1)));
        }
        let words = |spans: &[Span; 2]| {
            worker.scorer.load(&spans[0]);
            weigh(worker.scorer.compare(&spans[1]))
        };
        let mut path =
            Chains { texts: self.texts, shape: self.shape, block: block.clone(), words, known }.best(seeds);
        let mut is_free = vec![true; block.len()];
        path.iter()
            .flat_map(|pair| pair.0[0].clone())
            .for_each(|sentence| is_free[sentence - block.start] = false);
        for ((sentence, found), _) in
            block.clone().zip(&proposals).zip(is_free).filter(|(_, is_free)| *is_free)
        {
            let best = found.first().filter(|best| best.2 > LEAST_EVIDENCE);
            path.extend(
                best.map(|&(other, _, evidence)| ([sentence..sentence + 1, other..other + 1], evidence)),
            );
        }
        path.sort_by_key(|pair| pair.0[0].start);
        let candidate = |(spans, evidence): ([Span; 2], f32)| {
            let others = spans[0].clone().flat_map(|sentence| &proposals[sentence - block.start]);
            Candidate { rivals: rivals(others, &spans[1]), spans, evidence, ..Candidate::default() }
        };
        path.into_iter().map(candidate).collect()
    }

    fn judge(&self, pair: &mut Candidate, worker: &mut Worker) {
        let [source, target] = &pair.spans;
        let lengths = self.shape.of_lengths(self.texts, &pair.spans);
        let describe = |scorer: &mut Scorer, rivals: Rivals| {
            scorer.load(target);
            let evidence = weigh(scorer.compare(source)) + lengths;
            judge::features(
                scorer,
                [&self.texts[1], &self.texts[0]],
                [evidence, lengths],
                [pair.rivals, rivals],
            )
        };
        // The search for the target's rivals is dear, and they can only make the pair less likely.
        let mut features = describe(&mut worker.scorer, [0.0; 2]);
        if self.keeps_features || judge::log_odds(&features) > HOPELESS {
            let rivals = rivals(self.propose(target, worker).iter(), source);
            features = describe(&mut worker.scorer, rivals);
        }
        // A repeat stands out from no rival: its first occurrence is one.
        let is_repeat = (0..2).any(|side| self.texts[side].is_repeat(&pair.spans[side]));
        pair.alone = judge::log_odds(&features).min(if is_repeat { HOPELESS } else { f32::INFINITY });
        pair.features = self.keeps_features.then(|| Box::new(features));
    }
}

fn weigh([own, foreign]: [f32; 2]) -> f32 {
    WORD_WEIGHT * (own + foreign) / 2.0
}

/// Rivals that are missing, or that the evidence speaks against, count as neither likely nor unlikely.
fn rivals<'a>(proposals: impl Iterator<Item = &'a Proposal>, partner: &Span) -> Rivals {
    let others = proposals.filter(|found| !partner.contains(&found.0));
    let mut scores: Vec<f32> = others.map(|found| found.2.max(0.0)).collect();
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    scores.resize(1 + RIVALS, 0.0);
    [scores[0], scores[1..].iter().sum::<f32>() / RIVALS as f32]
}
