//! Which units the translated sentences hold.

use std::ops::Range;

use super::lists::Lists;
use super::phrases::Phrases;
use crate::{Context, Result};

/// More pairs than these add little, and would take much memory.
const MOST_PAIRS: usize = 150_000;
/// In a longer passage, too many words meet by chance.
const LONGEST_PASSAGE: usize = 120;

pub(super) struct Bitext {
    pub pairs: Vec<[Range<usize>; 2]>,
    /// For each language, the units of each pair in order, and the pairs of each unit.
    pub units: Vec<Lists>,
    pub pairs_of: Vec<Lists>,
}

impl Bitext {
    pub fn new(phrases: &[Phrases], pairs: &[[Range<usize>; 2]], context: &Context) -> Result<Self> {
        let fits = |pair: &&[Range<usize>; 2]| {
            (0..2).all(|side| (2..=LONGEST_PASSAGE).contains(&phrases[side].span(pair[side].clone()).len()))
        };
        let step = pairs.len().div_ceil(MOST_PAIRS).max(1);
        let pairs: Vec<_> = pairs.iter().filter(fits).step_by(step).cloned().collect();
        let units = context.map(2, |side| {
            let (mut lists, mut own) = (Lists::new(), Vec::new());
            for pair in &pairs {
                phrases[side].for_each(pair[side].clone(), |unit, _| own.push(unit));
                own.sort_unstable();
                own.dedup();
                lists.push(&mut own);
            }
            lists
        })?;
        let pairs_of = context.map(2, |side| {
            Lists::inverted(pairs.len(), phrases[side].units.len(), |pair| {
                units[side].of(pair).iter().copied()
            })
        })?;
        Ok(Self { pairs, units, pairs_of })
    }
}
