//! What a model that was learned from parallel text knows beyond its ranking.

use super::{Alignment, Side};
use crate::{Context, Match, Result};

impl Alignment {
    /// Whether the model has the counts of links.
    pub(crate) fn has_links(&self) -> bool {
        self.ranker.links().is_some()
    }

    /// How often a word was linked to each word of the other language, less the pairs that the user rejected,
    /// and how often to none.
    pub(crate) fn links(&self, from: Side, row: usize) -> (Vec<Match>, f32) {
        let Some(counts) = self.ranker.links().filter(|_| row < self.space(from).len()) else {
            return Default::default();
        };
        let rulings = self.half(from).glossary.as_ref().map_or(&[][..], |glossary| glossary.rulings(row));
        let is_offered = |row: u32| {
            (row as usize) < self.space(from.other()).len()
                && rulings
                    .iter()
                    .all(|ruling| ruling.translation.row != row || ruling.translation.score > 0.0)
        };
        let partners = counts.partners(from as usize, row).iter().filter(|partner| is_offered(partner.row));
        let linked = partners.map(|partner| Match { row: partner.row, score: partner.links });
        (linked.collect(), counts.usage(from as usize, row).unlinked)
    }

    /// Scales every confidence but those of the user's pairs, and restates what to expect.
    pub(crate) fn scale_confidence(&mut self, share: f32, context: &Context) -> Result<()> {
        let mut parameters = self.ranker.parameters().clone();
        parameters.ceiling *= share;
        self.ranker = self.ranker.with_parameters(parameters);
        if self.report.verdict.expectation.take().is_some() {
            self.state_expectation(context)
        } else {
            Ok(())
        }
    }

    /// Takes over the transforms and subwords of the model whose spaces this one extends, so that it maps
    /// new vectors and unseen words as that does.
    pub(crate) fn with_origins(mut self, mapped: &Self) -> Self {
        for (own, original) in self.halves.iter_mut().zip(&mapped.halves) {
            (own.transform, own.subwords) = (original.transform.clone(), original.subwords.clone());
            own.space.provenance = original.space.provenance.clone();
        }
        self
    }
}
