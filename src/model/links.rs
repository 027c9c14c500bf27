//! What a model that was learned from text knows beyond its ranking.

use super::{Alignment, Side};
use crate::{Context, Match, Result, Space, Transform};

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
        let rulings = self.translator(from).obeyed_at(row);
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

    /// The likely translations of some rows, to learn from. A dictionary lists rare senses too, so a known pair
    /// only gains on the others here, where in an answer it would come first.
    pub(crate) fn likely(&self, from: Side, rows: &[usize], context: &Context) -> Result<Vec<Vec<Match>>> {
        const WIDTH: usize = 8;
        /// What a word's known translations gain together.
        const GAIN: f32 = 0.5;
        let found = self.translator(from).found(rows, WIDTH, context)?;
        let likely = |(found, &row): (&[Match], &usize)| {
            let rulings = self.half(from).glossary.as_ref().map_or(&[][..], |glossary| glossary.rulings(row));
            let rulings = rulings.iter().map(|ruling| ruling.translation);
            let rulings = rulings.filter(|ruled| (ruled.row as usize) < self.space(from.other()).len());
            let gain = GAIN / rulings.clone().filter(|ruled| ruled.score > 0.0).count().max(1) as f32;
            let mut list = found.to_vec();
            for Match { row, score } in rulings {
                let own =
                    list.iter().position(|found| found.row == row).map_or(0.0, |at| list.remove(at).score);
                list.push(Match { row, score: score * (own.sqrt() * (1.0 - gain) + gain) });
            }
            list.retain(|found| found.score > 0.0);
            Match::sort(&mut list);
            list
        };
        Ok(found.iter().zip(rows).map(likely).collect())
    }

    /// Takes over what led from the `originals` to the spaces that this model extends, so that it maps new
    /// vectors and unseen words.
    pub(crate) fn with_origins(mut self, originals: [&Space; 2], transforms: &[Transform; 2]) -> Self {
        for ((own, original), transform) in self.halves.iter_mut().zip(originals).zip(transforms) {
            (own.transform, own.subwords) = (transform.clone(), original.subwords().cloned());
            own.space.provenance = original.provenance.derived();
        }
        self
    }
}
