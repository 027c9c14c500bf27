//! Reading foreign words, letter by letter, as spellings of one word.

use super::edits::{ADD, DROP, Edits, LETTERS, LONGEST, symbol};
use crate::algebra::vectorised;

/// For each number of the word's letters, the odds that the foreign letters so far spell those.
pub(super) type State = [f32; LONGEST + 1];

/// Odds are kept above this, since some processors are slow with subnormal numbers.
const LEAST: f32 = 1e-12;

/// A word's edits, laid out so that one foreign letter moves all its positions at once.
pub(super) struct Reading {
    /// For each foreign letter, the odds of arriving at each position by a replacement, and of staying there.
    replace: [State; LETTERS],
    add: [State; LETTERS],
    /// The odds of arriving at each position by dropping one letter, and two.
    drop: [State; 2],
    length: usize,
    end: f32,
}

#[inline(always)]
fn shifted<const BY: usize>(state: &State) -> State {
    std::array::from_fn(|at| if at < BY { 0.0 } else { state[at - BY] })
}

impl Reading {
    pub fn new(edits: Edits, word: &[u8]) -> Self {
        let (word, zeros) = (&word[..word.len().min(LONGEST)], State::default());
        let mut reading = Self {
            replace: [zeros; LETTERS],
            add: [zeros; LETTERS],
            drop: [zeros; 2],
            length: word.len(),
            end: 0.0,
        };
        for at in 0..=word.len() {
            let odds = edits.odds_at(word, at);
            (0..LETTERS).for_each(|letter| reading.add[letter][at] = odds[ADD + letter]);
            if at < word.len() {
                (0..LETTERS).for_each(|letter| reading.replace[letter][at + 1] = odds[letter]);
                reading.drop[0][at + 1] = odds[DROP];
                reading.drop[1][at + 1] = odds[DROP] * reading.drop[0][at];
            }
            reading.end = odds[DROP];
        }
        reading
    }

    pub fn len(&self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn start(&self) -> State {
        self.with_drops(std::array::from_fn(|at| f32::from(at == 0)))
    }

    /// The state after one more foreign letter, but for [`with_drops`](Self::with_drops).
    #[inline(always)]
    pub fn step(&self, state: &State, letter: usize) -> State {
        let (replace, add, before) = (&self.replace[letter], &self.add[letter], shifted::<1>(state));
        std::array::from_fn(|at| before[at] * replace[at] + state[at] * add[at])
    }

    /// Lets up to three letters in a row be dropped.
    #[inline(always)]
    pub fn with_drops(&self, state: State) -> State {
        let before = shifted::<1>(&state);
        let state: State = std::array::from_fn(|at| state[at] + before[at] * self.drop[0][at]);
        let before = shifted::<2>(&state);
        std::array::from_fn(|at| state[at] + before[at] * self.drop[1][at] + LEAST)
    }

    /// The odds that the foreign letters so far spell a beginning of the word.
    #[inline(always)]
    pub fn partial(state: &State) -> f32 {
        let half: [f32; 8] = std::array::from_fn(|at| state[at] + state[at + 8]);
        let quarter: [f32; 4] = std::array::from_fn(|at| half[at] + half[at + 4]);
        (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
    }

    /// The odds that they spell all of it, and end there.
    #[inline(always)]
    pub fn whole(&self, state: &State) -> f32 {
        state[self.length] * self.end
    }

    /// The odds that a foreign word spells this one, and that it begins as this one does.
    pub fn odds(&self, foreign: &[u8]) -> [f32; 2] {
        vectorised(
            #[inline(always)]
            || {
                let (mut state, mut beginning) = (self.start(), 1.0f32);
                for &letter in &foreign[..foreign.len().min(LONGEST)] {
                    state = self.with_drops(self.step(&state, symbol(letter)));
                    let partial = Self::partial(&state);
                    if partial < 1e-4 {
                        return [0.0, beginning];
                    }
                    beginning = beginning.max(partial);
                }
                [self.whole(&state), beginning]
            },
        )
    }
}
