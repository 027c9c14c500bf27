//! The user's own pairs, which overrule the ranker.
//!
//! A pair scored 1 is known and comes first, one scored 0 is never offered, and any other has its score as
//! its confidence. Words and phrases that have no vector are numbered on from the last row of their space.

use std::collections::HashMap;

use bstr::BStr;
use bytemuck::{Pod, Zeroable};

use super::Side;
use crate::similarity::Match;
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Lexicon, Result, Vocabulary};

/// The confidence of a known pair. No other pair reaches it, even when rounded.
pub(crate) const KNOWN: f32 = 1.0;
const HIGHEST_UNKNOWN: f32 = 0.999;

/// One of a word's pairs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Ruling {
    word: u32,
    pub translation: Match,
}

/// One language's part of the user's dictionary.
#[derive(Clone)]
pub(crate) struct Glossary {
    /// By word, and then best first. Equal scores keep the dictionary's order.
    rulings: Buffer<'static, Ruling>,
    /// The words that the space lacks.
    further: Vocabulary,
    rows: usize,
}

impl Glossary {
    /// Both languages' parts. Of a repeated pair, the last score counts.
    pub fn of(dictionary: &Lexicon, words: [&Vocabulary; 2]) -> Result<[Self; 2]> {
        Self::extended([None; 2], dictionary, words)
    }

    /// [`of`](Self::of), followed by the `earlier` pairs that the dictionary does not repeat.
    pub fn extended(
        earlier: [Option<&Self>; 2],
        dictionary: &Lexicon,
        words: [&Vocabulary; 2],
    ) -> Result<[Self; 2]> {
        let number = |side: usize| -> Result<(Vocabulary, Vec<u32>)> {
            let mut further: Vec<&BStr> =
                earlier[side].iter().flat_map(|known| known.further.iter()).collect();
            let folded = further.iter().map(|word| words[side].orthography().fold(word));
            let mut numbers: HashMap<_, usize> = folded.zip(words[side].len()..).collect();
            let rows = dictionary.entries.iter().map(|entry| {
                let word = entry.word(side);
                let new = || {
                    further.push(word.as_ref());
                    words[side].len() + further.len() - 1
                };
                let known = entry.row(side, words[side]);
                known.unwrap_or_else(|| {
                    *numbers.entry(words[side].orthography().fold(word)).or_insert_with(new)
                }) as u32
            });
            let rows = rows.collect();
            let mut further = Vocabulary::new(further)?;
            further.follow(words[side].orthography())?;
            Ok((further, rows))
        };
        let sides = [number(0)?, number(1)?];
        let (mut pairs, mut places) = (Vec::<([u32; 2], f32)>::new(), HashMap::new());
        for (index, entry) in dictionary.entries.iter().enumerate() {
            let rows = [sides[0].1[index], sides[1].1[index]];
            let place = *places.entry(rows).or_insert(pairs.len());
            pairs.resize(pairs.len().max(place + 1), (rows, 0.0));
            pairs[place].1 =
                if entry.score >= KNOWN { KNOWN } else { entry.score.clamp(0.0, HIGHEST_UNKNOWN) };
        }
        Ok([0, 1].map(|side| {
            let ruling = |&(rows, score): &([u32; 2], f32)| Ruling {
                word: rows[side],
                translation: Match { row: rows[1 - side], score },
            };
            let mut rulings: Vec<Ruling> = pairs.iter().map(ruling).collect();
            let stands = |ruling: &&Ruling| {
                let rows = [ruling.word, ruling.translation.row];
                !places.contains_key(&[rows[side], rows[1 - side]])
            };
            rulings.extend(earlier[side].iter().flat_map(|known| known.rulings.iter()).filter(stands));
            rulings.sort_by(|a, b| {
                a.word.cmp(&b.word).then(b.translation.score.total_cmp(&a.translation.score))
            });
            Self { rulings: rulings.into(), further: sides[side].0.clone(), rows: words[side].len() }
        }))
    }

    /// The pairs of a word, by its row or further number.
    #[inline]
    pub(super) fn rulings(&self, word: usize) -> &[Ruling] {
        let rest = &self.rulings[self.rulings.partition_point(|ruling| (ruling.word as usize) < word)..];
        &rest[..rest.iter().take_while(|ruling| ruling.word as usize == word).count()]
    }

    /// The score of one pair, by the rows or further numbers of its words.
    pub(super) fn score(&self, word: usize, translation: usize) -> Option<f32> {
        let mut translations = self.rulings(word).iter().map(|ruling| ruling.translation);
        translations.find(|found| found.row as usize == translation).map(|found| found.score)
    }

    /// The number of words with a known pair.
    pub(super) fn known_words(&self) -> usize {
        let words = self.rulings.chunk_by(|a, b| a.word == b.word);
        words.filter(|rulings| rulings[0].translation.score >= KNOWN).count()
    }

    /// The number of a word that the space lacks.
    pub(super) fn find_further(&self, word: &[u8]) -> Option<usize> {
        Some(self.rows + self.further.find(word)?)
    }

    pub(super) fn further(&self) -> &Vocabulary {
        &self.further
    }

    pub(super) fn further_word(&self, number: usize) -> Result<&BStr> {
        self.further.word(number.wrapping_sub(self.rows))
    }

    pub(super) fn write<'s>(&'s self, store: &mut StoreWriter<'s>, side: Side) -> Result<()> {
        store.add_json(format!("{side}.glossary"), &self.further.len())?;
        store.add(format!("{side}.glossary.pairs"), &self.rulings);
        self.further.write(store, &format!("{side}.glossary"))
    }

    pub(super) fn read(store: &Store, side: Side, space: &crate::Space) -> Result<Option<Self>> {
        let name = format!("{side}.glossary");
        let read = || {
            let further = Vocabulary::read(store, &name, store.json(&name)?, space.language())?;
            Ok(Self { rulings: store.array(&format!("{name}.pairs"))?, further, rows: space.len() })
        };
        store.has(&name).then(read).transpose()
    }
}

/// What the ranker `found`, as the rulings change it. Rejected pairs come last, with a score of 0.
pub(super) fn obey<'a>(rulings: impl Iterator<Item = &'a Ruling>, found: &[Match]) -> Vec<Match> {
    let mut matches: Vec<Match> = rulings.map(|ruling| ruling.translation).collect();
    let mut ruled: Vec<u32> = matches.iter().map(|ruled| ruled.row).collect();
    ruled.sort_unstable();
    matches.extend(found.iter().filter(|found| ruled.binary_search(&found.row).is_err()));
    matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    matches
}
