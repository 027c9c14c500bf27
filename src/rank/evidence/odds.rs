//! A hashed table of how much more often a property of a pair goes with translations than with their rivals.

use super::entry;
use crate::rank::Lesson;

/// The candidates per word that a pair is set against.
const RIVALS: usize = 8;
const SMOOTHING: f32 = 3.0;

/// The log-odds of each cell. `pairs` have the word of side `from` first, and `keys` hashes a pair's properties.
pub(super) fn fit<const N: usize>(
    lesson: &Lesson,
    from: usize,
    pairs: impl Iterator<Item = [usize; 2]>,
    keys: impl Fn(usize, usize) -> [u64; N],
) -> Vec<f32> {
    let lists = &lesson.shortlists.lists[from];
    let cells = (4 * lesson.words(1 - from)).next_power_of_two().min(1 << 16);
    let mut counts = vec![[SMOOTHING; 2]; cells];
    for [word, partner] in pairs {
        keys(word, partner).into_iter().for_each(|key| counts[cell(key, cells)][0] += 1.0);
        let rivals = &lists.of(word)[..RIVALS.min(lists.width())];
        for key in rivals.iter().flat_map(|found| keys(word, found.row as usize)) {
            counts[cell(key, cells)][1] += 1.0 / rivals.len() as f32;
        }
    }
    counts.into_iter().map(|[chosen, offered]| (chosen / offered).ln()).collect()
}

#[inline]
pub(super) fn look_up(table: &[f32], key: u64) -> f32 {
    entry(table, cell(key, table.len()))
}

/// The key of one hash from each word. Each `template` gives other keys.
#[inline]
pub(in crate::rank) fn key(template: u64, own: u64, other: u64) -> u64 {
    (own.rotate_left(23).wrapping_add(template) ^ other).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(36)
}

#[inline]
fn cell(key: u64, cells: usize) -> usize {
    (key >> 20) as usize & cells.wrapping_sub(1)
}
