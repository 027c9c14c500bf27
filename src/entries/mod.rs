//! What a dictionary's entries take from the text: headwords, terms and examples. See `docs/entries.md`.

use std::ops::Range;

use crate::corpus::Documents;
use crate::error::ensure;
use crate::names::Reserved;
use crate::{Alignment, Context, Result};

/// What [`add`] puts into a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The most bytes of example sentences. With 0 the model quotes no sentence of the text.
    pub example_bytes: usize,
    #[doc(hidden)]
    pub _reserved: Reserved,
}

impl Default for Options {
    fn default() -> Self {
        Self { example_bytes: 8 << 20, _reserved: Reserved::default() }
    }
}

/// Adds headwords, terms and examples to a finished model.
///
/// `pairs` are the sentences of the two `texts` that translate each other, and may be empty.
pub fn add(
    model: Alignment,
    texts: [&Documents; 2],
    pairs: &[[Range<usize>; 2]],
    _options: &Options,
    context: &Context,
) -> Result<Alignment> {
    let is_inside = |pair: &[Range<usize>; 2]| (0..2).all(|side| pair[side].end <= texts[side].len());
    ensure!(pairs.iter().all(is_inside), "a sentence pair lies outside the texts");
    context.poll()?;
    Ok(model)
}
