//! How well the words of one span account for those of others: IBM Model 1 both ways, against word frequencies.

use std::hint::select_unpredictable;

use super::lessons::{DISTANCES, place};
use super::table::Table;
use super::text::{Span, Text};
use crate::similarity::prefetch;

/// A word that any span of this length holds this often says nothing, and would make long lines slow.
const COMMON: f32 = 2.0;
/// Rare words come in topics, so that none is as telling as its frequency suggests.
const MOST_ODDS: f32 = 400.0;

/// One direction of the search: spans of `own` are compared with spans of `foreign`.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub texts: [&'a Text<'a>; 2],
    pub tables: [&'a Table; 2],
    pub order: [f32; DISTANCES],
}

#[derive(Clone, Copy)]
struct Expected {
    key: u32,
    position: u32,
    place: f32,
    lift: f32,
    /// One more than the index of the entry before it with the same key.
    next: u32,
}

pub(super) struct Scorer<'a> {
    view: View<'a>,
    loaded: Span,
    /// For each foreign key, one more than the index of its last entry.
    heads: Vec<u32>,
    expected: Vec<Expected>,
    /// The heads of each foreign token's word and stem.
    token_heads: Vec<[u32; 2]>,
    /// The terms of the own span and of the last foreign one.
    pub terms: [Vec<u32>; 2],
    /// How many times likelier each of those is with the other span than alone.
    pub odds: [Vec<f32>; 2],
    /// For each foreign token, the own token that accounts best for it, and how well.
    pub sources: Vec<(u32, f32)>,
}

impl<'a> Scorer<'a> {
    pub fn new(view: View<'a>) -> Self {
        Self {
            view,
            loaded: 0..0,
            heads: vec![0; view.texts[1].shares.len()],
            expected: Vec::new(),
            token_heads: Vec::new(),
            terms: Default::default(),
            odds: Default::default(),
            sources: Vec::new(),
        }
    }

    pub fn load(&mut self, span: &Span) {
        if *span == self.loaded {
            return;
        }
        self.loaded = span.clone();
        self.expected.drain(..).for_each(|entry| self.heads[entry.key as usize] = 0);
        let own = self.view.texts[0];
        own.read(span, &mut self.terms[0]);
        let keys = self.terms[0].iter().flat_map(|&term| [term, own.stems[term as usize]]);
        keys.for_each(|key| prefetch(self.view.tables[0].lifts(key)));
        let length = self.terms[0].len();
        for (position, &term) in self.terms[0].iter().enumerate() {
            if own.shares[term as usize] * length as f32 > COMMON {
                continue;
            }
            let (place, position) = (place(position, length), position as u32);
            for key in [term, own.stems[term as usize]] {
                for &(key, lift) in self.view.tables[0].lifts(key) {
                    let next =
                        std::mem::replace(&mut self.heads[key as usize], self.expected.len() as u32 + 1);
                    self.expected.push(Expected { key, position, place, lift, next });
                }
            }
        }
    }

    /// The foreign keys that the loaded span makes likelier, and how many times. A key may come more than once.
    pub fn expected(&self) -> impl Iterator<Item = (u32, f32)> {
        let share = 1.0 / self.terms[0].len() as f32;
        self.expected.iter().map(move |entry| (entry.key, entry.lift * share))
    }

    /// The logarithms of how much likelier the loaded span is, and the foreign one, if they are translations.
    pub fn compare(&mut self, span: &Span) -> [f32; 2] {
        let View { texts, tables, order } = self.view;
        let Self { terms, odds: [rows, columns], sources, heads, token_heads, .. } = self;
        texts[1].read(span, &mut terms[1]);
        let lengths = terms.each_ref().map(Vec::len);
        rows.clear();
        rows.resize(lengths[0], 0.0);
        columns.clear();
        sources.clear();
        // In a loop of their own, these look-ups wait for memory side by side.
        token_heads.clear();
        token_heads.extend(
            terms[1].iter().map(|&term| [term, texts[1].stems[term as usize]].map(|key| heads[key as usize])),
        );
        for (position, &word_and_stem) in token_heads.iter().enumerate() {
            let (here, mut sum, mut best) = (place(position, lengths[1]), 0.0, (0, 0.0));
            for mut next in word_and_stem {
                while let Some(entry) = self.expected.get((next as usize).wrapping_sub(1)) {
                    let lift = entry.lift * order[(entry.place - here).abs() as usize % DISTANCES];
                    rows[entry.position as usize] += lift;
                    sum += lift;
                    best = if lift > best.1 { (entry.position, lift) } else { best };
                    next = entry.next;
                }
            }
            columns.push(sum);
            sources.push(best);
        }
        let common = COMMON / lengths[0] as f32;
        [0, 1].map(|side| {
            let share = 1.0 / lengths[1 - side].max(1) as f32;
            for (odds, &term) in self.odds[side].iter_mut().zip(&self.terms[side]) {
                let explained = (tables[side].unexplained[term as usize] + *odds * share).min(MOST_ODDS);
                *odds = select_unpredictable(texts[side].shares[term as usize] > common, 1.0, explained);
            }
            log_product(&self.odds[side])
        })
    }
}

pub(super) fn log_product(odds: &[f32]) -> f32 {
    // So many of the highest odds still fit a double.
    odds.chunks(100).map(|chunk| chunk.iter().map(|&odds| f64::from(odds)).product::<f64>().ln() as f32).sum()
}
