//! Adding a reviewer's decisions to a finished model.

use std::collections::BTreeSet;

use super::glossary::KNOWN;
use super::{Alignment, Glossary, Side};
use crate::rank::{Judged, Traits};
use crate::{Context, Lexicon, Result};

/// The most words of each language that the ranker learns from. Decisions on further ones hold all the same.
const MOST_WORDS: usize = 10_000;

/// Whether a score accepts its pair, unless it is a mere weight.
fn decision(score: f32) -> Option<bool> {
    (score == 0.0 || score >= KNOWN).then_some(score > 0.0)
}

impl Alignment {
    /// Whether the user has accepted or rejected any translation of a word.
    pub(crate) fn has_ruling(&self, side: Side, word: &[u8]) -> bool {
        let rulings = self.translator(side).rulings(word);
        rulings.iter().any(|ruling| decision(ruling.translation.score).is_some())
    }

    /// This model as it ranked before any review, and without the user's pairs.
    pub(crate) fn unrevised(&self) -> Self {
        let mut plain = Self { ranker: self.ranker.unrevised(), ..self.clone() };
        plain.halves.iter_mut().for_each(|half| (half.glossary, half.table) = (None, None));
        plain
    }

    /// This model with `decisions` among the user's pairs, and its ranker corrected by all decisions so far.
    pub(crate) fn revised(&self, decisions: &Lexicon, context: &Context) -> Result<Self> {
        let words = [self.source().words(), self.target().words()];
        let earlier = self.halves.each_ref().map(|half| half.glossary.as_ref());
        let glossaries = Glossary::extended(earlier, decisions, words)?;
        // The model has learned from its training dictionary already, which an export repeats.
        let is_news = |&[source, target]: &[usize; 2]| {
            earlier[0].and_then(|known| known.score(source, target)) != glossaries[0].score(source, target)
        };
        let located = decisions
            .entries
            .iter()
            .filter_map(|pair| Some([pair.row(0, words[0])?, pair.row(1, words[1])?]));
        let mut decided: BTreeSet<[u32; 2]> = self.ranker.decided().iter().copied().collect();
        let mut news: Vec<[u32; 2]> =
            located.filter(is_news).map(|rows| rows.map(|row| row as u32)).collect();
        news.retain(|&rows| decided.insert(rows));

        let mut revised = self.clone();
        for (side, (half, glossary)) in revised.halves.iter_mut().zip(glossaries).enumerate() {
            let seeded = half.seeded.iter().copied().chain(news.iter().map(|rows| rows[side]));
            (half.seeded, half.glossary) = (seeded.collect::<Vec<_>>().into(), Some(glossary));
        }
        if !decided.is_empty() {
            let judged = [Side::Source, Side::Target].map(|from| revised.judged(from, &decided, context));
            let ([source, target], [own, other]) = (judged, self.halves.each_ref());
            let vectors = [own.operand(context)?, other.operand(context)?];
            revised.ranker =
                self.ranker.revised(Vec::from_iter(decided), [source?, target?], vectors, context)?;
            revised.halves.iter_mut().for_each(|half| half.table = None);
        }
        if revised.report.verdict.expectation.is_some() {
            revised.state_expectation(context)?;
        }
        self.source().while_unchanged(|| Ok(revised))
    }

    /// The words of one side that are in a decided pair, as the ranker sees them. A few get usual words beside them.
    fn judged(&self, from: Side, decided: &BTreeSet<[u32; 2]>, context: &Context) -> Result<Vec<Judged>> {
        let (own, other) = (self.half(from), self.half(from.other()));
        let rows = decided.iter().map(|rows| rows[from as usize] as usize);
        let rows: BTreeSet<usize> = rows.filter(|&row| row < own.space.len() && !own.is_blank(row)).collect();
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let frequent = own.space.len().min(MOST_WORDS);
        let usual = (0..frequent).step_by(frequent.div_ceil(Judged::SPREAD_WORDS));
        let usual = usual
            .filter(|row| rows.len() < Judged::SPREAD_WORDS && !rows.contains(row) && !own.is_blank(*row));
        let asked: Vec<usize> =
            rows.iter().copied().step_by(rows.len().div_ceil(MOST_WORDS)).chain(usual).collect();
        let describe = |half: &super::Half, row: usize| {
            Traits::new(
                half.space.words().get(row).filter(|_| !self.report.structure_only).map(|word| &**word),
                row,
            )
        };
        let seen = self.translator(from).features(&asked, context)?.words;
        let judge = |(row, (candidates, features)): (usize, (Vec<u32>, Vec<f32>))| {
            let candidate = |candidate: u32| {
                let score = own.glossary.as_ref().and_then(|known| known.score(row, candidate as usize));
                (
                    candidate,
                    describe(other, candidate as usize),
                    score.and_then(decision).filter(|_| rows.contains(&row)),
                )
            };
            let candidates = candidates.into_iter().map(candidate).collect();
            Judged { row, word: describe(own, row), candidates, features }
        };
        Ok(asked.into_iter().zip(seen).map(judge).collect())
    }
}
