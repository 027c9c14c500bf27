//! Finding the sentences of two texts that translate each other. See `docs/sentences.md`.
//!
//! A round proposes pairs by their rare words, follows them along both texts' order, and judges them. The words
//! of the surest pairs are then linked, so that the next round knows more.

mod chains;
mod chances;
mod harvest;
mod hints;
mod index;
mod judge;
mod lessons;
mod round;
mod scorer;
mod shape;
mod table;
mod text;

use std::ops::Range;

use harvest::Harvest;
use index::Index;
pub(crate) use judge::FEATURES;
use lessons::Lessons;
use round::Round;
use shape::{Outline, Shape};
use table::Table;
use text::{Break, Span, Text};

use crate::corpus::{Documents, Role};
use crate::{Alignment, Context, Rating, Result, Side};

/// From this probability on, a pair is more likely a translation than not.
pub(crate) const LIKELY: f32 = 0.5;
/// The probability from which a pair is learned from.
const SURE: f32 = 0.7;
/// While few words are known no pair is sure, so those teach too that would be in a half-translated text.
const PROMISING: f32 = 0.5;
const MOST_ROUNDS: usize = 8;
/// The source tokens that the first round searches for. Each later one takes four times as many.
const FIRST_TOKENS: usize = 600_000;
/// The source sentences of one task, which ends with a paragraph if one ends soon enough.
const BLOCK: usize = 400;

#[derive(Clone, Default)]
pub(super) struct Candidate {
    pub spans: [Span; 2],
    pub probability: f32,
    pub features: Option<Box<[f32; FEATURES.len()]>>,
    /// The logarithm of how much likelier the spans are as translations than as any two.
    evidence: f32,
    rivals: judge::Rivals,
    /// The judge's log-odds, which know nothing of the neighbours.
    alone: f32,
}

/// The sentences that translate each other, in the source's order. No sentence is in two pairs.
///
/// `texts` are in the model's source and target language. Without a model, the texts alone must show the way.
pub(crate) fn find_pairs(
    texts: [&Documents; 2],
    model: Option<&Alignment>,
    context: &Context,
) -> Result<Vec<[Range<usize>; 2]>> {
    let candidates = candidates(texts, model.map(|model| (model, Side::Source)), false, context)?;
    Ok(candidates.into_iter().filter(|pair| pair.probability >= LIKELY).map(|pair| pair.spans).collect())
}

/// All that may be pairs, in the source's order. The source is in the model's language that is named with it.
pub(super) fn candidates(
    documents: [&Documents; 2],
    model: Option<(&Alignment, Side)>,
    keeps_features: bool,
    context: &Context,
) -> Result<Vec<Candidate>> {
    context.report("comparing words", 0, 0)?;
    let mut texts = documents.map(Text::new);
    if texts.iter().any(|text| text.distinct == 0) {
        return Ok(Vec::new());
    }
    let mut hints = hints::of_spelling(&texts, context)?;
    texts.iter_mut().for_each(|text| text.spellings = Vec::new());
    // The aligner compares spellings itself, and needs only the hints after these.
    let spelled = hints.len();
    if let Some((model, from)) = model.filter(|(model, _)| model.verdict().rating != Rating::Failed) {
        let translators = [from, from.other()].map(|side| model.translator(side));
        hints.extend(model.source().while_unchanged(|| hints::of_model(&texts, translators, context))?);
    }
    let texts = &texts;
    let (indexes, blocks) = (&texts.each_ref().map(Index::new), blocks(&texts[0]));
    let possible = texts[0].distinct.min(texts[1].distinct) as f32;
    let (mut shape, mut lessons) = (Shape::guess(texts), Lessons::default());
    let (mut count, mut tokens, mut before) = (1, FIRST_TOKENS, None);
    loop {
        // More of the text cannot teach more than full lessons have.
        let is_last = count == MOST_ROUNDS || lessons.is_full;
        let stride = if is_last { 1 } else { ((texts[0].tokens + tokens / 2) / tokens).max(1) };
        let sample: Vec<Span> = blocks.iter().step_by(stride).cloned().collect();
        let searched = sample.iter().map(Span::len).sum::<usize>() as f32 / texts[0].len() as f32;
        let (tables, order) = (&Table::both(texts, &hints, &lessons), lessons.order());
        let outlines = (count == 1).then(|| texts.each_ref().map(Outline::of));
        let round = Round { texts, indexes, tables, order, shape: &shape, outlines, keeps_features };
        let mut candidates = round.run(&sample, context)?;
        candidates.retain(|pair| !is_copy(texts, &pair.spans));
        chances::settle(&mut candidates, texts, &mut shape, searched);
        candidates.retain(|pair| (0..2).any(|side| !texts[side].is_repeat(&pair.spans[side])));

        let mut teachers: Vec<&Candidate> = candidates.iter().filter(|pair| teaches(texts, pair)).collect();
        let found = Harvest::of(&candidates, teachers.len(), searched);
        if is_last || stride == 1 && !found.is_worth_another_round(before, possible) {
            return Ok(candidates);
        }
        teachers.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        teachers.truncate(harvest::most_teachers(&candidates));
        shape.learn(texts, &teachers);
        let spans = teachers.iter().map(|pair| &pair.spans);
        lessons = Lessons::of(texts, spans, &hints[spelled..], context)?;
        (count, tokens, before) = (count + 1, 4 * tokens.min(texts[0].tokens), Some(found));
    }
}

fn teaches(texts: &[Text; 2], pair: &Candidate) -> bool {
    (pair.probability >= SURE || pair.probability > 0.0 && pair.alone > PROMISING)
        && (0..2).all(|side| !texts[side].is_repeat(&pair.spans[side]))
}

pub(super) fn expected_false(probabilities: impl Iterator<Item = f32>) -> f32 {
    probabilities.fold(0.0, |sum, probability| sum + f64::from(1.0 - probability)) as f32
}

fn blocks(text: &Text) -> Vec<Span> {
    let (mut blocks, mut start) = (Vec::new(), 0);
    for (end, &kind) in text.breaks.iter().enumerate().skip(1) {
        let enough = if kind == Break::Sentence { 2 * BLOCK } else { BLOCK };
        if end - start >= enough || end == text.len() {
            blocks.push(std::mem::replace(&mut start, end)..end);
        }
    }
    blocks
}

/// Whether both sides have the same words, as what was left untranslated does.
fn is_copy(texts: &[Text; 2], spans: &[Span; 2]) -> bool {
    let words = |side: usize| {
        let terms = texts[side]
            .terms(&spans[side])
            .into_iter()
            .map(move |term| &texts[side].documents.terms()[term as usize]);
        terms.filter(|term| term.role != Role::Punctuation).map(|term| &term.spelled)
    };
    words(0).eq(words(1))
}
