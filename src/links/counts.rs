//! How often pairs of words are linked. Whole numbers, so the order of counting changes nothing.

use std::hint::select_unpredictable;

/// One link's count.
pub(super) const UNIT: u32 = 255;

/// A link within a sentence pair, with a weight in [0, 1].
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Link(pub u32);

impl Link {
    pub fn new(source: usize, target: usize, weight: f32) -> Self {
        Self((source << 20 | target << 8) as u32 | (weight.min(1.0) * UNIT as f32 + 0.5) as u32)
    }

    pub fn ends(self) -> [usize; 2] {
        [self.0 as usize >> 20, self.0 as usize >> 8 & 0xfff]
    }

    pub fn count(self) -> u32 {
        self.0 & UNIT
    }

    pub fn weight(self) -> f32 {
        self.count() as f32 * (1.0 / UNIT as f32)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    key: u32,
    /// 0 in a free slot.
    count: u32,
}

/// The counts of one source word. Every word of a sentence is looked up with every other, so both forms
/// find or miss a key without a branch.
#[derive(Clone)]
pub(super) enum Row {
    /// A cuckoo table (Pagh and Rodler 2004), whose length is a power of two.
    Sparse(Box<[Slot]>),
    Dense(Box<[u32]>),
}

const MAX_EVICTIONS: usize = 12;
/// A row becomes dense when it has a slot for every so many keys.
const SPARSITY: usize = 16;

#[inline(always)]
fn places(key: u32, slots: &[Slot]) -> [usize; 2] {
    let (hash, mask) = (u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32, slots.len() - 1);
    [key as usize & mask, hash as usize & mask]
}

impl Row {
    /// Writes each key's count.
    pub fn look_up(&self, keys: &[u32], counts: &mut [i32]) {
        let wanted = keys.iter().zip(counts);
        match self {
            Self::Dense(all) => wanted.for_each(|(&key, count)| *count = all[key as usize] as i32),
            Self::Sparse(slots) if slots.is_empty() => wanted.for_each(|(_, count)| *count = 0),
            Self::Sparse(slots) => wanted.for_each(|(&key, count)| {
                let [first, second] = places(key, slots);
                let or = |slot: Slot, other: u32| select_unpredictable(slot.key == key, slot.count, other);
                *count = (or(slots[first], 0) | or(slots[second], 0)) as i32;
            }),
        }
    }

    /// Adds to the count of one of `keys` keys.
    fn add(&mut self, mut slot: Slot, keys: usize) {
        let raise = |count: &mut u32| *count = (*count + slot.count).min(i32::MAX as u32);
        let slots = match self {
            Self::Dense(all) => return raise(&mut all[slot.key as usize]),
            Self::Sparse(slots) => slots,
        };
        if !slots.is_empty() {
            let is_own = |&place: &usize| slots[place].key == slot.key && slots[place].count > 0;
            if let Some(place) = places(slot.key, slots).into_iter().find(is_own) {
                return raise(&mut slots[place].count);
            }
            let mut last = usize::MAX;
            for _ in 0..MAX_EVICTIONS {
                let [first, second] = places(slot.key, slots);
                last = if first == last || slots[first].count > 0 && slots[second].count == 0 {
                    second
                } else {
                    first
                };
                std::mem::swap(&mut slot, &mut slots[last]);
                if slot.count == 0 {
                    return;
                }
            }
        }
        let (length, old) = ((2 * slots.len()).max(4), std::mem::take(slots));
        *self = match length * SPARSITY >= keys {
            true => Self::Dense(vec![0; keys].into()),
            false => Self::Sparse(vec![Slot::default(); length].into()),
        };
        old.iter().chain([&slot]).filter(|slot| slot.count > 0).for_each(|&slot| self.add(slot, keys));
    }
}

/// The links between the words, or the stems, of two languages.
pub(super) struct Counts {
    pub rows: Vec<Row>,
    /// All the links of each source and each target key.
    pub totals: [Vec<u64>; 2],
}

impl Counts {
    pub fn new(keys: [usize; 2]) -> Self {
        Self { rows: vec![Row::Sparse(Box::default()); keys[0]], totals: keys.map(|count| vec![0; count]) }
    }

    pub fn add(&mut self, keys: [u32; 2], count: u32) {
        self.rows[keys[0] as usize].add(Slot { key: keys[1], count }, self.totals[1].len());
        (0..2).for_each(|side| self.totals[side][keys[side] as usize] += u64::from(count));
    }
}
