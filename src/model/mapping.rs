//! Taking further vectors into an alignment's shared space.

use crate::algebra::{dot, norm};
use crate::error::ensure;
use crate::{Alignment, Context, Result, Side, Space};

/// How many of the words that the alignment knows are compared, at least and at most.
const MIN_WITNESSES: usize = 5;
const MAX_WITNESSES: usize = 1000;
/// A word's own vector gives 1 and one from its subwords not much less; another model's gives about 0.
const MIN_COSINE: f32 = 0.5;

impl Alignment {
    /// Maps more vectors from the embedding model that one language's came from.
    ///
    /// Fails if the words that the alignment knows land elsewhere, as those of any other model do.
    pub fn map(&self, side: Side, space: &Space, context: &Context) -> Result<Space<'static>> {
        let (mapped, own) = (self.transform(side).apply_to_space(space, context)?, self.space(side));
        let has_stayed = |(word, new)| {
            let old = own.vectors().row(own.words().find_exact(word)?);
            Some(dot(old, new) >= MIN_COSINE * norm(old) * norm(new))
        };
        let rows = mapped.words().iter().zip(mapped.vectors().iter());
        let witnesses: Vec<bool> = rows.filter_map(has_stayed).take(MAX_WITNESSES).collect();
        let (known, moved) = (witnesses.len(), witnesses.iter().filter(|&&has_stayed| !has_stayed).count());
        ensure!(
            known < MIN_WITNESSES || 2 * moved <= known,
            "these vectors are not from the embedding model of the alignment's {side}: {moved} of {known} words \
             that it knows have other vectors; if they are in the {0} language, choose the side {0}",
            side.other()
        );
        Ok(mapped)
    }
}
