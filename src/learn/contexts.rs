//! Counting the words around each word, in terms that both languages share.
//!
//! One language's neighbours are carried over into the other through the current guesses. A neighbour weighs the
//! square root of its count less that of the count which chance gives, and a little more if it is rare.

use std::ops::Range;

use foldhash::HashMap;

use super::guesses::{Guesses, TERMS, terms_of_rows};
use crate::corpus::{Documents, Role};
use crate::rank::{Contexts, Profile, VIEWS};
use crate::{Context, Result, Space};

/// A word's occurrences that are looked at. So the work and the memory follow the vocabulary, not the text.
const MOST_OCCURRENCES: u64 = 1_000;
/// How far each view reaches, and the most neighbours that it keeps: left and right apart, near, and wide.
const REACH: [usize; VIEWS] = [2, 3, 15];
const KEPT: [usize; VIEWS] = [128, 96, 192];
const WORDS_PER_TASK: usize = 256;

/// For each term, the shared terms that it counts as.
type Carried = Vec<Vec<(u32, f32)>>;

pub(super) fn count(
    texts: [&Documents; 2],
    spaces: [&Space; 2],
    guesses: &Guesses,
    context: &Context,
) -> Result<Contexts> {
    // The language with fewer forms of each word splits the counts least.
    let variety = |side: usize| {
        texts[side].terms().iter().take(TERMS).map(|term| term.count).skip(1_000).sum::<u64>() as f64
            / texts[side].summary().words.max(1) as f64
    };
    let shared = usize::from(variety(1) < variety(0));
    let side = |side: usize| {
        let carried = match side == shared {
            true => (0..TERMS.min(texts[side].terms().len()) as u32).map(|term| vec![(term, 1.0)]).collect(),
            false => carry([texts[side], texts[shared]], guesses.shares(side)),
        };
        Counter::new(texts[side], carried, context)?
            .profiles(&terms_of_rows(spaces[side], texts[side]), context)
    };
    Ok(Contexts::new([side(0)?, side(1)?]))
}

/// Numbers, punctuation and foreign names count as themselves.
fn carry([own, shared]: [&Documents; 2], mut carried: Carried) -> Carried {
    let numbers: HashMap<_, u32> =
        shared.terms().iter().take(TERMS).map(|term| &term.spelled).zip(0..).collect();
    for (list, term) in carried.iter_mut().zip(own.terms()) {
        list.retain(|&(other, _)| (other as usize) < TERMS);
        list.extend(numbers.get(&term.spelled).filter(|_| term.role != Role::Word).map(|&same| (same, 1.0)));
    }
    carried
}

struct Counter<'a> {
    text: &'a Documents,
    carried: Carried,
    /// Each shared term's share of all neighbours, and what its rarity weighs.
    shares: Vec<f32>,
    rarities: Vec<f32>,
    is_punctuation: Vec<bool>,
    /// The sentence and the place in it of each term's sampled occurrences.
    occurrences: Vec<Vec<[u32; 2]>>,
}

impl<'a> Counter<'a> {
    fn new(text: &'a Documents, carried: Carried, context: &Context) -> Result<Self> {
        let terms = text.terms();
        let mut shares = vec![0.0; TERMS];
        for (list, term) in carried.iter().zip(terms) {
            list.iter().for_each(|&(shared, part)| shares[shared as usize] += part * term.count as f32);
        }
        let total = shares.iter().sum::<f32>().max(1.0);
        shares.iter_mut().for_each(|share| *share /= total);
        let rarities = shares.iter().map(|share| (-(share + 1e-9f32).ln()).sqrt()).collect();

        let (mut occurrences, mut credits) = (vec![Vec::new(); terms.len()], vec![0; terms.len()]);
        for sentence in (0..text.len()).filter(|&sentence| !text.is_repeat(sentence)) {
            if sentence % (1 << 14) == 0 {
                context.report("finding contexts", sentence, text.len())?;
            }
            for (place, &token) in (0..).zip(text.tokens(sentence)) {
                // Spreads the sample evenly over the text.
                let (credit, count) = (&mut credits[token as usize], terms[token as usize].count);
                *credit += MOST_OCCURRENCES.min(count);
                if *credit >= count {
                    *credit -= count;
                    occurrences[token as usize].push([sentence as u32, place]);
                }
            }
        }
        let is_punctuation = terms.iter().map(|term| term.role == Role::Punctuation).collect();
        Ok(Self { text, carried, shares, rarities, is_punctuation, occurrences })
    }

    fn profiles(&self, terms: &[Option<u32>], context: &Context) -> Result<Vec<Profile>> {
        context.report("counting contexts", 0, 0)?;
        let tasks: Vec<_> = terms.chunks(WORDS_PER_TASK).collect();
        let profiles = context.map(tasks.len(), |task| {
            let mut counts: [Counts; VIEWS] = std::array::from_fn(|_| Counts::new());
            let profile = |term: &Option<u32>| {
                term.map(|term| self.profile(term as usize, &mut counts)).unwrap_or_default()
            };
            tasks[task].iter().map(profile).collect::<Vec<_>>()
        })?;
        Ok(profiles.into_iter().flatten().collect())
    }

    /// The sentence before or after one, if it is in the same paragraph.
    fn beside(&self, sentence: usize, is_after: bool) -> &[u32] {
        let Range { start, end } =
            if is_after { sentence..sentence + 1 } else { sentence.wrapping_sub(1)..sentence };
        let is_joined = start < end && !self.text.ends_paragraph(start);
        if is_joined { self.text.tokens(if is_after { end } else { start }) } else { &[] }
    }

    fn profile(&self, term: usize, counts: &mut [Counts; VIEWS]) -> Profile {
        for &[sentence, place] in &self.occurrences[term] {
            let (sentence, place) = (sentence as usize, place as usize);
            let tokens = self.text.tokens(sentence);
            self.look(tokens[..place].iter().rev(), self.beside(sentence, false).iter().rev(), 0, counts);
            self.look(tokens[place + 1..].iter(), self.beside(sentence, true).iter(), TERMS, counts);
        }
        let count = self.text.terms()[term].count as f32;
        let neighbours = std::array::from_fn(|view| self.weigh(&mut counts[view], view));
        Profile { count, share: count / self.text.summary().words.max(1) as f32, neighbours }
    }

    /// Counts the tokens in one direction, nearest first. In the first view, `direction` is added to their numbers.
    fn look<'t>(
        &self,
        within: impl Iterator<Item = &'t u32> + Clone,
        beyond: impl Iterator<Item = &'t u32>,
        direction: usize,
        [sides, near, wide]: &mut [Counts; VIEWS],
    ) {
        let carried = |token: &u32| self.carried.get(*token as usize).map_or(&[][..], Vec::as_slice);
        let is_word = |token: &&u32| !self.is_punctuation[**token as usize];
        within.clone().take(REACH[0]).for_each(|token| sides.add(carried(token), direction));
        within.clone().filter(is_word).take(REACH[1]).for_each(|token| near.add(carried(token), 0));
        within.chain(beyond).filter(is_word).take(REACH[2]).for_each(|token| wide.add(carried(token), 0));
    }

    /// The weightiest neighbours. Leaves the counts empty.
    fn weigh(&self, counts: &mut Counts, view: usize) -> Vec<(u16, f32)> {
        let total: f32 = counts.touched.iter().map(|&key| counts.values[key as usize]).sum();
        let total = if view == 0 { total / 2.0 } else { total };
        let weight = |key: u16| {
            let (count, term) = (std::mem::take(&mut counts.values[key as usize]), key as usize % TERMS);
            (key, (count.sqrt() - (total * self.shares[term]).sqrt()) * self.rarities[term])
        };
        let mut weights: Vec<_> =
            counts.touched.drain(..).map(weight).filter(|(_, weight)| *weight > 0.0).collect();
        if weights.len() > KEPT[view] {
            weights.select_nth_unstable_by(KEPT[view], |a, b| b.1.total_cmp(&a.1));
            weights.truncate(KEPT[view]);
            weights.shrink_to_fit();
        }
        weights
    }
}

/// The neighbours of one word.
struct Counts {
    values: Vec<f32>,
    touched: Vec<u16>,
}

impl Counts {
    fn new() -> Self {
        const { assert!(2 * TERMS <= 1 << u16::BITS) };
        Self { values: vec![0.0; 2 * TERMS], touched: Vec::new() }
    }

    #[inline]
    fn add(&mut self, shared: &[(u32, f32)], offset: usize) {
        for &(term, part) in shared {
            let key = term as usize + offset;
            if self.values[key] == 0.0 {
                self.touched.push(key as u16);
            }
            self.values[key] += part;
        }
    }
}
