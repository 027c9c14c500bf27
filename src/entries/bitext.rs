//! Which units the translated sentences hold.

use std::ops::Range;

use super::phrases::Phrases;
use crate::{Context, Result};

/// More pairs than these add little, and would take much memory.
const MOST_PAIRS: usize = 150_000;
/// In a longer passage, too many words meet by chance.
const LONGEST_PASSAGE: usize = 120;

/// Lists of numbers, end to end.
pub(super) struct Lists {
    starts: Vec<usize>,
    values: Vec<u32>,
}

impl Lists {
    pub fn of(&self, index: usize) -> &[u32] {
        &self.values[self.starts[index]..self.starts[index + 1]]
    }

    /// For each value below `count`, the lists that hold it.
    fn inverted(&self, count: usize) -> Self {
        let mut starts = vec![0; count + 2];
        self.values.iter().for_each(|&value| starts[value as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut values = vec![0; self.values.len()];
        for index in 0..self.starts.len() - 1 {
            for &value in self.of(index) {
                values[starts[value as usize + 1]] = index as u32;
                starts[value as usize + 1] += 1;
            }
        }
        Self { starts, values }
    }
}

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
            let (mut lists, mut own) = (Lists { starts: vec![0], values: Vec::new() }, Vec::new());
            for pair in &pairs {
                phrases[side].for_each(pair[side].clone(), |unit, _| own.push(unit));
                own.sort_unstable();
                own.dedup();
                lists.values.append(&mut own);
                lists.starts.push(lists.values.len());
            }
            lists
        })?;
        let pairs_of = context.map(2, |side| units[side].inverted(phrases[side].units.len()))?;
        Ok(Self { pairs, units, pairs_of })
    }
}
