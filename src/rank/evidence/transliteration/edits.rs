//! The chances of replacing, adding and dropping letters, learned by expectation maximisation.
//!
//! This is the stochastic edit distance of Ristad and Yianilos (1998), given the first word and with each
//! letter's neighbours as context. Most pairs are no transliterations, so each counts as far as it is one.

use bytemuck::{Pod, Zeroable};

/// The letters a to z, and one for all digits.
pub(super) const LETTERS: usize = 27;
/// Stands before and after a word.
pub(super) const EDGE: usize = LETTERS;
/// Longer words are cut.
pub(super) const LONGEST: usize = 15;

/// What can happen at a letter: it is replaced by each letter, each is added before it, or it is dropped.
/// At the edge after a word, dropping ends it.
pub(super) type Chances = [f32; 2 * LETTERS + 2];
pub(super) const ADD: usize = LETTERS;
pub(super) const DROP: usize = 2 * LETTERS;

const SYMBOLS: usize = LETTERS + 1;
const ROUNDS: usize = 4;
/// The odds against a pair being a transliteration, before it is read.
const DOUBT: f32 = 20.0;
/// The counts that a letter's first chances are worth, and that its own are worth in each context.
const SMOOTHING: [f32; 2] = [20.0, 4.0];

#[inline]
pub(super) fn symbol(letter: u8) -> usize {
    usize::from(letter.wrapping_sub(b'a')).min(LETTERS - 1)
}

/// The part of the stored table that has a fixed size. The rows for contexts follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// How often each letter, and the edge, occurs in the other language.
    background: [f32; SYMBOLS],
    share_of_pairs: f32,
    alone: [Chances; SYMBOLS],
    /// For a letter after another and before another, the row that scales its chances, plus one.
    contexts: [[[u16; SYMBOLS]; SYMBOLS]; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Edits<'a> {
    head: &'a Head,
    factors: &'a [Chances],
}

/// A letter with the one before and the one after it.
fn around(word: &[u8], at: usize) -> (usize, [usize; 2]) {
    let letter = |at: usize| word.get(at).map_or(EDGE, |&letter| symbol(letter));
    (letter(at), [letter(at.wrapping_sub(1)), letter(at + 1)])
}

impl<'a> Edits<'a> {
    /// `None` if the table is damaged.
    pub fn view(table: &'a [f32]) -> Option<Self> {
        let (head, factors) = table.split_at_checked(size_of::<Head>() / size_of::<f32>())?;
        Some(Self {
            head: bytemuck::cast_slice(head).first()?,
            factors: bytemuck::try_cast_slice(factors).ok()?,
        })
    }

    /// The share of the confident pairs that are transliterations.
    pub fn share_of_pairs(self) -> f32 {
        self.head.share_of_pairs
    }

    /// The chances at one position of a word, each over that of its letter in an unrelated word.
    #[inline(always)]
    pub fn odds_at(self, word: &[u8], at: usize) -> Chances {
        let (letter, neighbors) = around(word, at);
        let mut chances = self.head.alone[letter];
        for (contexts, neighbor) in self.head.contexts.iter().zip(neighbors) {
            if let Some(factors) = self.factors.get(usize::from(contexts[letter][neighbor]).wrapping_sub(1)) {
                chances.iter_mut().zip(factors).for_each(|(chance, factor)| *chance *= factor);
            }
        }
        let sums = chances
            .as_chunks::<8>()
            .0
            .iter()
            .fold([0.0; 8], |sums: [f32; 8], part| std::array::from_fn(|lane| sums[lane] + part[lane]));
        let total: f32 = sums.iter().sum();
        for part in chances[..DROP].chunks_exact_mut(LETTERS) {
            part.iter_mut().zip(&self.head.background).for_each(|(chance, usual)| *chance /= total * usual);
        }
        chances[DROP] /= if letter == EDGE { total * self.head.background[EDGE] } else { total };
        chances
    }
}

/// Before any learning, a letter mostly stays what it is, and a vowel may become another.
fn first_chances(letter: usize, background: &[f32; SYMBOLS]) -> Chances {
    let is_vowel = |letter: usize| b"aeiouy".iter().any(|&vowel| symbol(vowel) == letter);
    let mut chances = Chances::zeroed();
    for other in 0..LETTERS {
        let alike = f32::from(other == letter) + 0.1 * f32::from(is_vowel(letter) && is_vowel(other));
        chances[other] = if letter == EDGE { 0.0 } else { alike + 0.25 * background[other] };
        chances[ADD + other] = if letter == EDGE { 0.6 } else { 0.15 } * background[other];
    }
    chances[DROP] = if letter == EDGE || is_vowel(letter) { 0.6 } else { 0.1 };
    smoothed(&chances, &Chances::zeroed(), 0.0)
}

fn smoothed(counts: &Chances, prior: &Chances, strength: f32) -> Chances {
    let total = counts.iter().sum::<f32>() + strength;
    std::array::from_fn(|edit| (counts[edit] + strength * prior[edit]) / total)
}

/// The expected edits of each letter after each other, and before each other.
type Counts = Vec<[[Chances; SYMBOLS]; SYMBOLS]>;

/// The table that [`Edits::view`] reads. `vocabulary` is that of the pairs' second words.
pub(super) fn learn<'a>(pairs: &[[&[u8]; 2]], vocabulary: impl Iterator<Item = &'a [u8]>) -> Vec<f32> {
    let mut background = [1.0f32; SYMBOLS];
    for word in vocabulary {
        word.iter().map(|&letter| symbol(letter)).chain([EDGE]).for_each(|letter| background[letter] += 1.0);
    }
    let total: f32 = background.iter().sum();
    let background = background.map(|count| count / total);

    let cut = |pair: &[&'_ [u8]; 2]| pair.map(|word| word[..word.len().min(LONGEST)].to_vec());
    let mut likely: Vec<[Vec<u8>; 2]> = pairs.iter().map(cut).collect();
    let mut table = tabulate(&vec![Zeroable::zeroed(); 2], background, 0.0);
    for _ in 0..ROUNDS {
        let (mut counts, mut found): (Counts, f32) = (vec![Zeroable::zeroed(); 2], 0.0);
        let Some(edits) = Edits::view(&table) else { break };
        likely.retain(|[word, other]| {
            let odds = count_edits(edits, word, other, &mut counts);
            found += odds / (odds + DOUBT);
            odds > 0.01
        });
        table = tabulate(&counts, background, found / (pairs.len() + 1) as f32);
    }
    table
}

fn tabulate(counts: &Counts, background: [f32; SYMBOLS], share_of_pairs: f32) -> Vec<f32> {
    let mut head = Head { background, share_of_pairs, ..Head::zeroed() };
    let mut factors: Vec<Chances> = Vec::new();
    for letter in 0..SYMBOLS {
        let own = std::array::from_fn(|edit| counts[0][letter].iter().map(|counts| counts[edit]).sum());
        let alone = smoothed(&own, &first_chances(letter, &background), SMOOTHING[0]);
        head.alone[letter] = alone;
        for (side, neighbor) in (0..2 * SYMBOLS).map(|context| (context / SYMBOLS, context % SYMBOLS)) {
            let seen = &counts[side][letter][neighbor];
            if seen.iter().sum::<f32>() >= 2.0 {
                let chances = smoothed(seen, &alone, SMOOTHING[1]);
                factors.push(std::array::from_fn(|edit| chances[edit] / alone[edit].max(f32::MIN_POSITIVE)));
                head.contexts[side][letter][neighbor] = factors.len() as u16;
            }
        }
    }
    [bytemuck::cast_slice(&[head]), factors.as_flattened()].concat()
}

/// Adds the expected edits of one pair to the counts, and returns the odds that it is a transliteration.
fn count_edits(edits: Edits, word: &[u8], other: &[u8], counts: &mut Counts) -> f32 {
    let odds: Vec<Chances> = (0..=word.len()).map(|at| edits.odds_at(word, at)).collect();
    // Each step from a cell: the cell that it leads to, and its edit. A cell is the letters read of each word.
    let steps = |own: usize, read: usize| {
        let letter = other.get(read).map(|&letter| symbol(letter));
        let can_drop = own < word.len() || letter.is_none();
        [
            letter.map(|letter| (own + 1, read + 1, letter)),
            letter.map(|letter| (own, read + 1, ADD + letter)),
            can_drop.then_some((own + 1, read, DROP)),
        ]
    };
    let cells = || (0..=word.len()).flat_map(|own| (0..=other.len()).map(move |read| (own, read)));
    let mut forward = [[0.0f32; LONGEST + 1]; LONGEST + 2];
    forward[0][0] = 1.0;
    cells().for_each(|(own, read)| {
        for (next, then, edit) in steps(own, read).into_iter().flatten() {
            forward[next][then] += forward[own][read] * odds[own][edit];
        }
    });
    let total = forward[word.len() + 1][other.len()];
    // A long run of a rare letter overflows, which would spoil every count.
    if !total.is_finite() {
        return 0.0;
    }
    if total < 0.1 {
        return total;
    }
    let mut backward = [[0.0f32; LONGEST + 1]; LONGEST + 2];
    backward[word.len() + 1][other.len()] = (total + DOUBT).recip();
    cells().rev().for_each(|(own, read)| {
        let (letter, [before, after]) = around(word, own);
        for (next, then, edit) in steps(own, read).into_iter().flatten() {
            let onward = odds[own][edit] * backward[next][then];
            backward[own][read] += onward;
            counts[0][letter][before][edit] += forward[own][read] * onward;
            counts[1][letter][after][edit] += forward[own][read] * onward;
        }
    });
    total
}
