//! Finding the sentences of two files that translate each other.
//!
//! Sentence vectors propose candidates, word-by-word evidence scores them, and a pair is kept if it
//! stands out from the rivals of both its sentences: the ratio margin of Artetxe and Schwenk (2019).

use std::collections::{HashMap, HashSet};

use rand::RngExt;
use xxhash_rust::xxh3::xxh3_64;

use super::chance;
use super::glossary::{self, Glossary};
use super::text::Text;
use crate::algebra::{add_scaled, normalize};
use crate::error::ensure;
use crate::similarity::{Codes, Operand, Precision, csls, nearest_both};
use crate::{Alignment, Context, Match, Matrix, Result, Side, Space, random};

/// The least margin of a mined pair, unless another is asked for.
pub const DEFAULT_MARGIN: f32 = 1.3;
/// The candidates that each sentence proposes.
const CANDIDATES: usize = 32;
/// The best candidates of a sentence, whose mean score a pair is measured against.
const RIVALS: usize = 4;
const CHANCE_ROUNDS: usize = 4;
/// Counted into every sentence, so that one lucky word does not make a short one match.
const UNEXPLAINED_WORDS: usize = 2;

/// Two lines that translate each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SentencePair {
    /// The index of the source line.
    pub source: usize,
    /// The index of the target line.
    pub target: usize,
    /// The pair's score over that of its sentences' best candidates; 1 means that it does not stand out.
    pub margin: f32,
}

/// The pairs among `lines` in the language `from` and lines in the other, best first.
///
/// A line is in at most one pair. Of lines with the same words, only the first is considered. Pairs that
/// chance explains are left out, unless `min_margin` is below [`DEFAULT_MARGIN`].
pub fn mine(
    alignment: &Alignment,
    from: Side,
    lines: [&[impl AsRef<[u8]>]; 2],
    min_margin: f32,
    context: &Context,
) -> Result<Vec<SentencePair>> {
    ensure!(min_margin >= 0.0, "the least margin cannot be negative");
    let lines = lines.map(|lines| lines.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    alignment
        .source()
        .while_unchanged(|| mine_lines(alignment, from, [&lines[0], &lines[1]], min_margin, context))
}

fn mine_lines(
    alignment: &Alignment,
    from: Side,
    lines: [&[&[u8]]; 2],
    min_margin: f32,
    context: &Context,
) -> Result<Vec<SentencePair>> {
    let mut texts = Text::pair(lines, &alignment.translator(from), context)?;
    let indices = texts.each_mut().map(keep_distinct);
    let glossaries = glossary::both(alignment, from, &texts, context)?;
    let pairs = candidates(&texts, [alignment.space(from), alignment.space(from.other())], context)?;

    context.report("scoring sentences", 0, 0)?;
    let explain = |side: usize| explained(&pairs, side, &texts, &glossaries[side], context);
    let scores: Vec<f32> =
        explain(0)?.iter().zip(explain(1)?).map(|(forward, backward)| (forward * backward).sqrt()).collect();
    let bests = [0, 1].map(|side| best_scores(&pairs, &scores, side, &texts));
    // Rivals that a short text lacks must not count as beaten, or its every line would find a partner.
    let rivals = [1, 0].map(|other| RIVALS.min(texts[other].items.len()) as f32);
    // The pairs that are not among either sentence's `passed` best, measured against the next ones. Best first.
    let margins = |passed: usize, least: f32| {
        let margin = |(pair, &score): (&[usize; 2], &f32)| {
            let best = [0, 1].map(|side| &bests[side][pair[side]][passed..][..RIVALS]);
            let mean = (0..2).map(|side| best[side].iter().sum::<f32>() / rivals[side]).sum::<f32>() / 2.0;
            let margin = score / mean.max(f32::MIN_POSITIVE);
            let found = SentencePair { source: indices[0][pair[0]], target: indices[1][pair[1]], margin };
            (margin >= least && score <= best[0][0].min(best[1][0])).then_some(found)
        };
        let mut found: Vec<_> = pairs.iter().zip(&scores).filter_map(margin).collect();
        found.sort_by(|a, b| b.margin.total_cmp(&a.margin));
        found
    };
    let mut mined = take_best(&margins(0, min_margin), &[]);
    if min_margin >= DEFAULT_MARGIN {
        // A line that has its translation can be in no false pair, so each round leaves fewer to expect.
        let runners_up = margins(1, 1.0);
        let credible = (0..CHANCE_ROUNDS).fold(0, |credible, _| {
            let decoys: Vec<f32> =
                take_best(&runners_up, &mined[..credible]).iter().map(|pair| pair.margin).collect();
            chance::credible(mined.iter().map(|pair| pair.margin), &decoys)
        });
        if credible < mined.len() {
            context.note(format!(
                "left out {} pairs that chance explains; a least margin below {DEFAULT_MARGIN} keeps all that reach it",
                mined.len() - credible
            ));
            mined.truncate(credible);
        }
    }
    Ok(mined)
}

/// Takes, in their order, the pairs whose lines are both still free.
fn take_best(pairs: &[SentencePair], taken: &[SentencePair]) -> Vec<SentencePair> {
    let (mut sources, mut targets): (HashSet<_>, HashSet<_>) =
        taken.iter().map(|pair| (pair.source, pair.target)).unzip();
    let is_free = |pair: &&SentencePair| {
        !sources.contains(&pair.source) && targets.insert(pair.target) && sources.insert(pair.source)
    };
    pairs.iter().filter(is_free).copied().collect()
}

/// Drops empty and repeated sentences, which would be their own rivals. Returns the others' indices.
fn keep_distinct(text: &mut Text) -> Vec<usize> {
    let mut seen = HashSet::new();
    let is_new = |&index: &usize| !text.items[index].is_empty() && seen.insert(&text.items[index]);
    let indices: Vec<usize> = (0..text.items.len()).filter(is_new).collect();
    text.items = indices.iter().map(|&index| std::mem::take(&mut text.items[index])).collect();
    indices
}

/// The pairs that either sentence proposes, by CSLS of sentence vectors, in order.
fn candidates(texts: &[Text; 2], spaces: [&Space; 2], context: &Context) -> Result<Vec<[usize; 2]>> {
    context.report("comparing sentences", 0, 0)?;
    let embed = |side: usize| sentence_vectors([&texts[side], &texts[1 - side]], spaces[side], context);
    let vectors = [embed(0)?, embed(1)?];
    let codes = [Codes::encode(vectors[0].view(), context)?, Codes::encode(vectors[1].view(), context)?];
    let sides = [0, 1].map(|side| Operand::new(vectors[side].view(), &codes[side]).unit());
    let penalties = csls::penalties(sides, csls::NEIGHBORHOOD, Precision::Estimated, context)?;
    let penalized = [0, 1].map(|side| sides[side].penalized(&penalties[side]));
    let mut pairs = Vec::new();
    for (side, lists) in
        nearest_both(penalized, CANDIDATES, Precision::Estimated, context)?.iter().enumerate()
    {
        for (own, list) in lists.iter().enumerate() {
            let others = list.iter().map(|found| found.row as usize);
            pairs.extend(others.map(|other| if side == 0 { [own, other] } else { [other, own] }));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

/// Sums of word vectors in which rare words weigh more, less what all the text's sentences share.
fn sentence_vectors([text, foreign]: [&Text; 2], space: &Space, context: &Context) -> Result<Matrix> {
    let terms = Matrix::from_fn(text.terms.len(), space.dimension(), context, |term, vector| {
        let term = &text.terms[term];
        let is_copied = foreign.numbers.contains_key(&term.folded);
        match term.row.filter(|_| !is_copied || term.folded.iter().all(|byte| !byte.is_ascii_digit())) {
            Some(row) => vector.copy_from_slice(space.vectors().row(row)),
            // A number or a name that both texts hold gets the same random direction in both.
            None if is_copied => {
                let random = &mut random::seeded(xxh3_64(&term.folded), 0);
                vector.fill_with(|| random.random_range(-1.0..1.0));
            }
            None => {}
        }
        normalize(vector);
        let weight = (text.length as f32 / term.count as f32).ln_1p();
        vector.iter_mut().for_each(|value| *value *= weight);
    })?;
    let mut vectors = Matrix::from_fn(text.items.len(), space.dimension(), context, |sentence, vector| {
        text.items[sentence].iter().for_each(|&term| add_scaled(vector, 1.0, terms.row(term as usize)));
        normalize(vector);
    })?;
    let mut mean = vec![0.0; space.dimension()];
    vectors
        .view()
        .iter()
        .for_each(|vector| add_scaled(&mut mean, 1.0 / (text.items.len() + 1) as f32, vector));
    vectors.update_rows(context, |_, vector| add_scaled(vector, -1.0, &mean))?;
    Ok(vectors)
}

/// For each pair, how well its sentence of `side` explains the other: the mean over the other's words of
/// the log of how much likelier IBM Model 1 makes the word than its frequency does.
fn explained(
    pairs: &[[usize; 2]],
    side: usize,
    texts: &[Text; 2],
    glossary: &Glossary,
    context: &Context,
) -> Result<Vec<f32>> {
    let (own, foreign) = (&texts[side], &texts[1 - side]);
    let mut by_sentence = vec![Vec::new(); own.items.len()];
    pairs.iter().enumerate().for_each(|(index, pair)| by_sentence[pair[side]].push(index));
    let found = context.map(own.items.len(), |sentence| {
        let words = &own.items[sentence];
        let mut odds = HashMap::<u32, f32>::new();
        for &Match { row, score } in words.iter().flat_map(|&term| &glossary[term as usize]) {
            let frequency = foreign.terms[row as usize].count as f32 / foreign.length as f32;
            *odds.entry(row).or_default() += score / (words.len() as f32 * frequency);
        }
        let score = |&index: &usize| {
            let other = &foreign.items[pairs[index][1 - side]];
            let evidence: f32 = other.iter().filter_map(|term| odds.get(term)).map(|odds| odds.ln_1p()).sum();
            evidence / (other.len() + UNEXPLAINED_WORDS) as f32
        };
        by_sentence[sentence].iter().map(score).collect::<Vec<_>>()
    })?;
    let mut scores = vec![0.0; pairs.len()];
    by_sentence
        .iter()
        .flatten()
        .zip(found.iter().flatten())
        .for_each(|(&index, &score)| scores[index] = score);
    Ok(scores)
}

/// The best scores of each sentence of `side`, in falling order.
fn best_scores(
    pairs: &[[usize; 2]],
    scores: &[f32],
    side: usize,
    texts: &[Text; 2],
) -> Vec<[f32; RIVALS + 1]> {
    let mut best = vec![[0.0f32; RIVALS + 1]; texts[side].items.len()];
    for (pair, &score) in pairs.iter().zip(scores) {
        let best = &mut best[pair[side]];
        best[RIVALS] = best[RIVALS].max(score);
        best.sort_unstable_by(|a, b| b.total_cmp(a));
    }
    best
}
