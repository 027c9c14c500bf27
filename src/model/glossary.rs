//! The user's own pairs, which overrule the ranker.
//!
//! A pair scored 1 is known and comes first, one scored 0 is never offered, and any other has its score as
//! its confidence. Words and phrases that have no vector are numbered on from the last row of their space.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::{BStr, ByteSlice};
use bytemuck::{Pod, Zeroable};

use super::Side;
use crate::similarity::Match;
use crate::store::{Buffer, Store, StoreWriter};
use crate::text::Orthography;
use crate::{Entry, Lexicon, Pos, Result, Vocabulary};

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

impl Ruling {
    /// A rejection that is not stored, but follows from one that is.
    pub fn implied(translation: usize) -> Self {
        Self { word: u32::MAX, translation: Match { row: translation as u32, score: 0.0 } }
    }
}

/// What people write between the words of a term in place of a space.
const JOINERS: &[u8] = b"-_";

/// The form in which all ways of writing a term are equal.
fn spaced(term: &[u8], orthography: Orthography) -> Vec<u8> {
    orthography.fold(term).iter().map(|&byte| if JOINERS.contains(&byte) { b' ' } else { byte }).collect()
}

/// The words that a space lacks, and the number of one side's word in each of the `entries`.
///
/// To a reviewer a term is the same with hyphens as with spaces. It is written as it was last accepted.
fn number_words<'w>(
    entries: &'w [Entry],
    side: usize,
    words: &Vocabulary,
    earlier: Option<&'w Glossary>,
    is_review: bool,
) -> Result<(Vocabulary, Vec<u32>)> {
    let (orthography, mut rows) = (words.orthography(), Vec::new());
    let mut further: Vec<&BStr> = earlier.iter().flat_map(|known| known.further.iter()).collect();
    let mut exact: HashMap<_, usize> = further.iter().map(|word| orthography.fold(word)).zip(0..).collect();
    let mut alike: HashMap<_, usize> =
        further.iter().map(|word| spaced(word, orthography)).zip(0..).collect();
    for entry in entries {
        let word = entry.word(side).as_bstr();
        let further_row = || {
            let (next, folded) = (further.len(), orthography.fold(word));
            let similar =
                || if is_review { *alike.entry(spaced(word, orthography)).or_insert(next) } else { next };
            let number = *exact.entry(folded.clone()).or_insert_with(similar);
            if number == next {
                further.push(word);
            } else if entry.score > 0.0 && orthography.fold(further[number]) != folded {
                further[number] = word;
            }
            words.len() + number
        };
        rows.push(entry.row(side, words).unwrap_or_else(further_row) as u32);
    }
    let mut further = Vocabulary::new(further)?;
    further.follow(orthography)?;
    Ok((further, rows))
}

/// One language's part of the user's dictionary.
#[derive(Clone)]
pub(crate) struct Glossary {
    /// By word, and then best first. Equal scores keep the dictionary's order.
    rulings: Buffer<'static, Ruling>,
    /// The number of each ruling's [`Pos`]. Empty if none has one.
    classes: Buffer<'static, u8>,
    /// The words that the space lacks.
    further: Vocabulary,
    /// Those of them that have [`JOINERS`], by their [`spaced`] form. Made on first use.
    joined: Arc<OnceLock<HashMap<Vec<u8>, usize>>>,
    rows: usize,
}

impl Glossary {
    /// Both languages' parts. Of a repeated pair, the last score counts.
    pub fn of(dictionary: &Lexicon, words: [&Vocabulary; 2]) -> Result<[Self; 2]> {
        Self::build(None, dictionary, words)
    }

    /// [`of`](Self::of) a reviewer's decisions, followed by the `earlier` pairs that those do not repeat.
    pub fn extended(
        earlier: [Option<&Self>; 2],
        decisions: &Lexicon,
        words: [&Vocabulary; 2],
    ) -> Result<[Self; 2]> {
        Self::build(Some(earlier), decisions, words)
    }

    fn build(
        reviewed: Option<[Option<&Self>; 2]>,
        dictionary: &Lexicon,
        words: [&Vocabulary; 2],
    ) -> Result<[Self; 2]> {
        let (earlier, is_review) = (reviewed.unwrap_or_default(), reviewed.is_some());
        let number =
            |side: usize| number_words(&dictionary.entries, side, words[side], earlier[side], is_review);
        let sides = [number(0)?, number(1)?];
        let (mut pairs, mut places) = (Vec::<([u32; 2], &Entry, Pos)>::new(), HashMap::new());
        for (index, entry) in dictionary.entries.iter().enumerate() {
            let rows = [sides[0].1[index], sides[1].1[index]];
            let place = *places.entry(rows).or_insert_with(|| {
                let pos =
                    earlier[0].map_or(Pos::Unknown, |known| known.pos(rows[0] as usize, rows[1] as usize));
                pairs.push((rows, entry, pos));
                pairs.len() - 1
            });
            let (_, last, pos) = &mut pairs[place];
            // A reviewer who corrects only a hyphen rejects the old wording, and not the pair.
            let is_reworded = |side: usize| {
                let orthography = words[side].orthography();
                orthography.fold(last.word(side)) != orthography.fold(entry.word(side))
            };
            if !(is_review && entry.score == 0.0 && (0..2).any(is_reworded)) {
                (*last, *pos) = (entry, entry.pos.or(*pos));
            }
        }
        Ok([0, 1].map(|side| {
            let ruling = |&(rows, entry, pos): &([u32; 2], &Entry, Pos)| {
                let score =
                    if entry.score >= KNOWN { KNOWN } else { entry.score.clamp(0.0, HIGHEST_UNKNOWN) };
                (Ruling { word: rows[side], translation: Match { row: rows[1 - side], score } }, pos)
            };
            let stands = |(ruling, _): &(Ruling, Pos)| {
                let rows = [ruling.word, ruling.translation.row];
                !places.contains_key(&[rows[side], rows[1 - side]])
            };
            let old = earlier[side].into_iter().flat_map(|known| {
                known.rulings.iter().enumerate().map(|(place, &ruling)| (ruling, known.pos_at(place)))
            });
            let mut all: Vec<_> = pairs.iter().map(ruling).chain(old.filter(stands)).collect();
            all.sort_by(|(a, _), (b, _)| {
                a.word.cmp(&b.word).then(b.translation.score.total_cmp(&a.translation.score))
            });
            let is_tagged = all.iter().any(|&(_, pos)| pos != Pos::Unknown);
            Self {
                rulings: Vec::from_iter(all.iter().map(|&(ruling, _)| ruling)).into(),
                classes: Vec::from_iter(all.iter().filter(|_| is_tagged).map(|&(_, pos)| pos as u8)).into(),
                further: sides[side].0.clone(),
                joined: Arc::default(),
                rows: words[side].len(),
            }
        }))
    }

    #[inline]
    fn places(&self, word: usize) -> Range<usize> {
        let start = self.rulings.partition_point(|ruling| (ruling.word as usize) < word);
        start..start + self.rulings[start..].iter().take_while(|ruling| ruling.word as usize == word).count()
    }

    /// The pairs of a word, by its row or further number.
    #[inline]
    pub(super) fn rulings(&self, word: usize) -> &[Ruling] {
        &self.rulings[self.places(word)]
    }

    fn place(&self, word: usize, translation: usize) -> Option<usize> {
        self.places(word).find(|&place| self.rulings[place].translation.row as usize == translation)
    }

    /// The score of one pair, by the rows or further numbers of its words.
    pub(super) fn score(&self, word: usize, translation: usize) -> Option<f32> {
        self.place(word, translation).map(|place| self.rulings[place].translation.score)
    }

    /// Likewise its part of speech.
    pub(super) fn pos(&self, word: usize, translation: usize) -> Pos {
        self.place(word, translation).map_or(Pos::Unknown, |place| self.pos_at(place))
    }

    fn pos_at(&self, place: usize) -> Pos {
        self.classes.get(place).map_or(Pos::Unknown, |&number| Pos::numbered(number))
    }

    /// The number of words with a known pair.
    pub(super) fn known_words(&self) -> usize {
        let words = self.rulings.chunk_by(|a, b| a.word == b.word);
        words.filter(|rulings| rulings[0].translation.score >= KNOWN).count()
    }

    /// The number of a word that the space lacks. A term may be written with other [`JOINERS`].
    pub(super) fn find_further(&self, word: &[u8]) -> Option<usize> {
        let orthography = self.further.orthography();
        let joined = || {
            let joined =
                self.further.iter().zip(0..).filter(|(term, _)| term.find_byteset(JOINERS).is_some());
            joined.map(|(term, number)| (spaced(term, orthography), number)).collect()
        };
        let alike = || {
            let term = spaced(word, orthography);
            term.find_byte(b' ')?;
            self.further.find(&term).or_else(|| self.joined.get_or_init(joined).get(&term).copied())
        };
        Some(self.rows + self.further.find(word).or_else(alike)?)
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
        if !self.classes.is_empty() {
            store.add(format!("{side}.glossary.pos"), &self.classes);
        }
        self.further.write(store, &format!("{side}.glossary"))
    }

    pub(super) fn read(store: &Store, side: Side, space: &crate::Space) -> Result<Option<Self>> {
        let name = format!("{side}.glossary");
        let read = || {
            let further = Vocabulary::read(store, &name, store.json(&name)?, space.language())?;
            let (rulings, pos): (Buffer<Ruling>, _) =
                (store.array(&format!("{name}.pairs"))?, format!("{name}.pos"));
            let classes =
                if store.has(&pos) { store.table(&pos, rulings.len(), 1)? } else { Vec::new().into() };
            Ok(Self { rulings, classes, further, joined: Arc::default(), rows: space.len() })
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
