//! Training both directions together by agreement (Liang, Taskar and Klein 2006).

use std::ops::ControlFlow;

use super::bitext::{Bitext, Pair, pairs};
use super::counts::{Counts, Link};
use super::fitted::Constants;
use super::grid::{Grid, dot};
use super::habits::{self, Habits, Tally};
use super::hints::{Hints, Prior};
use super::hmm::Chain;
use super::odds::{Example, Odds};
use super::shelf::{Shelf, lists, push_list};
use super::stems::{self, LEVELS, Level, Stable};
use crate::algebra::vectorised;
use crate::runtime::pipeline;
use crate::{Context, Result};

/// Whether each round knows word order, and the most blocks that it reads. A long text is learned from a
/// growing sample, since the first rounds only find the frequent words.
const ROUNDS: [(bool, usize); 6] =
    [(false, 48), (false, 96), (true, 96), (true, 192), (true, 512), (true, usize::MAX)];
/// The rounds that are run for each end at which the languages' words may be stable.
const TRIAL_ROUNDS: usize = 2;
/// The least weight of a link that is counted, without and with word order.
const LEAST_WEIGHTS: [f32; 2] = [0.008, 0.03];

/// What no round changes.
pub(super) struct Text<'a> {
    pub bitext: &'a Bitext,
    pub hints: Hints<'a>,
    /// The words that are alike and those that are known, for each pair.
    hinted: Shelf,
    pub classes: [Vec<u16>; 2],
    /// From -1 for a term that clings to the word before it, to 1 for one that leads up to the next.
    pub leanings: [Vec<f32>; 2],
    constants: &'a Constants,
}

impl<'a> Text<'a> {
    pub fn new(
        bitext: &'a Bitext,
        priors: &[Prior],
        constants: &'a Constants,
        context: &Context,
    ) -> Result<Self> {
        let (hints, mut hinted) = (Hints::new(&bitext.terms, priors), Shelf::default());
        let hint = |index: usize| {
            let (block, mut found) = (bitext.block(index)?, Vec::new());
            for pair in pairs(&block) {
                let alike = vectorised(
                    #[inline(always)]
                    || hints.alike(pair),
                );
                for links in [alike, hints.known(pair)] {
                    push_list(&mut found, links.iter().map(|link| link.0));
                }
            }
            Ok(found)
        };
        for_blocks(bitext, "comparing spellings", hint, |found| hinted.push(found), context)?;
        let classes = bitext.terms.each_ref().map(habits::classes);
        Ok(Self { bitext, hints, hinted, classes, leanings: leanings(bitext)?, constants })
    }

    fn levels(&self, side: usize, stable: Stable) -> [Level; LEVELS] {
        stems::levels(&self.bitext.terms[side], &self.hints.spellings[side], stable)
    }
}

/// An article opens sentences and never closes one, and a postposition does the opposite.
fn leanings(bitext: &Bitext) -> Result<[Vec<f32>; 2]> {
    let mut edges = bitext.terms.each_ref().map(|terms| vec![[0u32; 2]; terms.list.len()]);
    for index in 0..bitext.blocks() {
        for (side, words) in pairs(&bitext.block(index)?).flat_map(|pair| pair.into_iter().enumerate()) {
            let is_break =
                |at: usize| words.get(at).is_none_or(|word| !bitext.terms[side].list[word.number()].is_word);
            for (at, word) in words.iter().enumerate() {
                let [opens, closes] = &mut edges[side][word.number()];
                *opens += u32::from(is_break(at.wrapping_sub(1)));
                *closes += u32::from(is_break(at + 1));
            }
        }
    }
    let leaning =
        |&[opens, closes]: &[u32; 2]| (opens as f32 - closes as f32) / (opens as f32 + closes as f32 + 3.0);
    Ok(edges.map(|edges| edges.iter().map(leaning).collect()))
}

/// Works on every block on all threads, and takes the results in order.
pub(super) fn for_blocks<T: Send>(
    bitext: &Bitext,
    stage: &'static str,
    work: impl Fn(usize) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()> + Send,
    context: &Context,
) -> Result<()> {
    let take = |result: Result<T>| take(result?).map(ControlFlow::Continue);
    pipeline::run(
        0..bitext.blocks(),
        work,
        take,
        |done| context.report(stage, done, bitext.blocks()),
        context,
    )
}

/// One thread's beliefs about one sentence pair.
#[derive(Default)]
pub(super) struct Workspace {
    pub odds: Odds,
    /// That the source word picks the target word, and the other way round. Rows are source words.
    pub posteriors: [Grid; 2],
    transposed: Grid,
    chain: Chain,
    /// The binary logarithm of how much likelier the sentences are together than apart.
    pub evidence: f32,
}

/// The state after a round.
pub(super) struct Model<'a> {
    pub text: &'a Text<'a>,
    levels: [[Level; LEVELS]; 2],
    counts: Vec<Counts>,
    pub habits: [Habits; 2],
    /// The links that were counted, for each pair.
    counted: Shelf,
    /// How well the last round's sample was explained.
    evidence: f64,
}

impl<'a> Model<'a> {
    pub fn train(text: &'a Text, context: &Context) -> Result<Self> {
        let trial = |levels: [[Level; LEVELS]; 2]| -> Result<Self> {
            let mut model = Self::untrained(text, levels);
            (0..TRIAL_ROUNDS).try_for_each(|round| model.improve(round, context))?;
            Ok(model)
        };
        let mut model = trial([0, 1].map(|side| text.levels(side, Stable::Beginning)))?;
        for side in 0..2 {
            let mut levels = model.levels.clone();
            levels[side] = text.levels(side, Stable::Ending);
            let rival = trial(levels)?;
            if rival.evidence > model.evidence {
                model = rival;
            }
        }
        (TRIAL_ROUNDS..ROUNDS.len()).try_for_each(|round| model.improve(round, context))?;
        Ok(model)
    }

    fn untrained(text: &'a Text, levels: [[Level; LEVELS]; 2]) -> Self {
        let counts =
            (0..LEVELS).map(|level| Counts::new([0, 1].map(|side| levels[side][level].rarities.len())));
        let habits = [0, 1].map(|side| Tally::new(side).estimate(text.constants));
        Self { text, counts: counts.collect(), levels, habits, counted: Shelf::default(), evidence: 0.0 }
    }

    fn improve(&mut self, round: usize, context: &Context) -> Result<()> {
        let ((is_ordered, most), bitext) = (ROUNDS[round], self.text.bitext);
        // Powers of two, so that each sample holds the one before.
        let stride = bitext.blocks().div_ceil(most).next_power_of_two();
        let (leniency, least) =
            (self.text.constants.leniency[usize::from(is_ordered)], LEAST_WEIGHTS[usize::from(is_ordered)]);
        let work = |index: usize| {
            let (mut block, mut evidence) = (Vec::new(), 0.0);
            if index.is_multiple_of(stride) {
                self.infer_block(
                    index,
                    is_ordered,
                    #[inline(always)]
                    |_, space| {
                        push_agreed(&space.posteriors, leniency, least, &mut block);
                        evidence += f64::from(space.evidence);
                    },
                )?;
            }
            Ok((block, evidence))
        };
        let (mut counted, mut evidence) = (Shelf::default(), 0.0);
        let take = |(block, part)| {
            evidence += part;
            counted.push(block)
        };
        for_blocks(bitext, "learning links", work, take, context)?;
        (self.counted, self.evidence, self.counts) = (counted, evidence, Vec::new());
        self.count(is_ordered, context)
    }

    fn count(&mut self, is_ordered: bool, context: &Context) -> Result<()> {
        let text = self.text;
        self.counts = context.map_jobs(LEVELS, |level, context| {
            let levels = [&self.levels[0][level], &self.levels[1][level]];
            let mut counts = Counts::new(levels.map(|level| level.rarities.len()));
            self.for_counted(context, |words, links| {
                for link in links {
                    let key = |side: usize| levels[side].keys[words[side][link.ends()[side]].number()];
                    counts.add([key(0), key(1)], link.count());
                }
            })?;
            Ok(counts)
        })?;
        let habits = context.map_jobs(2 * usize::from(is_ordered), |side, context| {
            let mut tally = Tally::new(side);
            self.for_counted(context, |words, links| tally.add(words, links, &text.classes))?;
            Ok(tally.estimate(text.constants))
        })?;
        self.habits.iter_mut().zip(habits).for_each(|(old, new)| *old = new);
        Ok(())
    }

    fn for_counted(&self, context: &Context, mut visit: impl FnMut(Pair, &[Link])) -> Result<()> {
        for index in 0..self.counted.len() {
            context.poll()?;
            let links = self.counted.get(index)?;
            if !links.is_empty() {
                let block = self.text.bitext.block(index)?;
                pairs(&block)
                    .zip(lists(&links))
                    .for_each(|(words, links)| visit(words, bytemuck::cast_slice(links)));
            }
        }
        Ok(())
    }

    /// Hands `visit` each pair of a block with the beliefs about it.
    pub fn infer_block(
        &self,
        index: usize,
        is_ordered: bool,
        mut visit: impl FnMut(Pair, &Workspace),
    ) -> Result<()> {
        let (block, hinted, counted) =
            (self.text.bitext.block(index)?, self.text.hinted.get(index)?, self.counted.get(index)?);
        let (mut hinted, mut counted, mut space) = (lists(&hinted), lists(&counted), Workspace::default());
        for words in pairs(&block) {
            let [alike, known, counted] = [hinted.next(), hinted.next(), counted.next()]
                .map(|links| bytemuck::cast_slice(links.unwrap_or_default()));
            self.infer(&Example { words, alike, known, counted }, is_ordered, &mut space);
            vectorised(
                #[inline(always)]
                || visit(words, &space),
            );
        }
        Ok(())
    }

    fn infer(&self, example: &Example, is_ordered: bool, space: &mut Workspace) {
        let (constants, Workspace { odds, posteriors, transposed, chain, evidence }) =
            (self.text.constants, space);
        *evidence = 0.0;
        if example.words.iter().any(|words| words.is_empty()) {
            return posteriors.iter_mut().for_each(|grid| grid.reset(0, 0));
        }
        vectorised(
            #[inline(always)]
            || {
                odds.fill(example, &self.levels, &self.counts, constants);
                posteriors[0].copy(&odds.of[0]);
                transposed.transpose(&odds.of[1]);
                for (side, grid) in [&mut posteriors[0], &mut *transposed].into_iter().enumerate() {
                    *evidence += if is_ordered {
                        repel(grid, side, example.counted, constants.crowding);
                        self.habits[side].describe(example.words, &self.text.classes, chain);
                        chain.infer(grid)
                    } else {
                        pick_near_diagonal(grid, constants)
                    };
                }
                posteriors[1].transpose(transposed);
            },
        );
    }
}

/// Fertility: a word that had a link in the last round is less likely to be picked by another.
#[inline(always)]
fn repel(odds: &mut Grid, side: usize, counted: &[Link], crowding: f32) {
    let mut taken = vec![0.0; odds.stride];
    counted.iter().for_each(|link| taken[link.ends()[1 - side]] += link.weight());
    for link in counted {
        let (own, other) = (link.ends()[side], link.ends()[1 - side]);
        odds[own][other] *=
            (1.0 + crowding * taken[other]) / (1.0 + crowding * (taken[other] - link.weight()));
    }
    taken.iter_mut().for_each(|taken| *taken = (1.0 + crowding / 2.0) / (1.0 + crowding * *taken));
    for row in 0..odds.rows {
        odds[row].iter_mut().zip(&taken).for_each(|(odds, factor)| *odds *= factor);
    }
}

/// Like [`Chain::infer`], for words that pick independently, with a mild liking for their own place.
#[inline(always)]
fn pick_near_diagonal(odds: &mut Grid, constants: &Constants) -> f32 {
    let (mut liking, mut evidence, columns) = (vec![0.0; odds.stride], 0.0, odds.columns);
    let ones = vec![1.0; odds.stride];
    for row in 0..odds.rows {
        let place = (row as f32 + 0.5) / odds.rows as f32;
        for (liking, column) in liking[..columns].iter_mut().zip(0i32..) {
            let distance = 1.0 + constants.diagonal * ((column as f32 + 0.5) / columns as f32 - place).abs();
            *liking = 1.0 / (distance * distance);
        }
        let likings = dot(&liking, &ones);
        let total = dot(&liking, &odds[row]) + constants.unlinked * likings;
        odds[row].iter_mut().zip(&liking).for_each(|(odds, liking)| *odds *= liking * (1.0 / total));
        evidence += super::log2(total / likings);
    }
    evidence
}

/// Adds the list of links that both directions believe in to a block.
#[inline(always)]
fn push_agreed([forward, backward]: &[Grid; 2], leniency: f32, least: f32, block: &mut Vec<u32>) {
    let leniency = leniency.min(1.0);
    let weigh = |product: f32| product + leniency * (product.sqrt() - product);
    let (mut links, mut weights) = (Vec::new(), vec![0.0; forward.stride]);
    for i in 0..forward.rows {
        weights
            .iter_mut()
            .zip(forward[i].iter().zip(&backward[i]))
            .for_each(|(weight, (a, b))| *weight = weigh(a * b));
        let strong = weights.iter().enumerate().filter(|&(_, &weight)| weight > least);
        links.extend(strong.map(|(j, &weight)| Link::new(i, j, weight).0));
    }
    push_list(block, links);
}
