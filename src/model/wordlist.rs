//! What a model has learned from one language's text about its words and terms.
//!
//! An item is a word, by its row, or a term, numbered on from the last row.

use bstr::{BStr, ByteSlice};
use bytemuck::{Pod, Zeroable};

use super::{Side, WordKind};
use crate::store::{Buffer, Store, StoreWriter};
use crate::{Error, Match, Result, Space, Vocabulary};

/// A headword has no more forms than this, which also ends a ring that is damaged.
pub(crate) const MOST_FORMS: usize = 256;

/// A word or a term.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Item {
    /// Its headword.
    pub head: u32,
    /// The next form of that headword. The forms make a ring.
    pub next: u32,
    pub count: u32,
    /// A sentence that shows it, or [`Item::NO_SENTENCE`].
    pub sentence: u32,
    /// The place of its kind in [`WordKind::ALL`].
    pub kind: u8,
    /// Whether it may head an entry of a glossary, as a fragment of a sentence may not.
    pub is_listed: u8,
    /// The chance, in 255ths, that it stands for something alone, and is not a piece of a longer term.
    pub whole: u8,
    /// Whether [`Wordlist::translations`] has any for it.
    pub has_terms: u8,
}

impl Item {
    pub const NO_SENTENCE: u32 = u32::MAX;

    pub fn kind(&self) -> WordKind {
        WordKind::ALL.get(usize::from(self.kind)).copied().unwrap_or_default()
    }

    pub fn whole(&self) -> f32 {
        f32::from(self.whole) / 255.0
    }
}

/// A translation of an item, where at least one of the two is a term.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TermPair {
    pub item: u32,
    pub translation: Match,
}

/// Two headwords, and a sentence for each that translates the other's. This language's come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Citation {
    pub heads: [u32; 2],
    pub sentences: [u32; 2],
}

#[derive(Clone)]
pub(crate) struct Wordlist {
    pub items: Buffer<'static, Item>,
    pub terms: Vocabulary,
    /// The words that the text writes with capitals, as it writes them.
    pub capitalised: Vocabulary,
    /// By item, and then best first.
    pub pairs: Buffer<'static, TermPair>,
    /// In order.
    pub citations: Buffer<'static, Citation>,
    pub sentences: Vocabulary,
}

impl Wordlist {
    /// The items that are words.
    pub fn rows(&self) -> usize {
        self.items.len() - self.terms.len()
    }

    pub fn item(&self, number: usize) -> Result<&Item> {
        self.items.get(number).ok_or_else(|| Error::Damaged("its entries name a word that it lacks".into()))
    }

    /// The forms of a headword, itself first.
    pub fn forms(&self, head: usize) -> impl Iterator<Item = usize> {
        let next =
            move |&form: &usize| Some(self.items.get(form)?.next as usize).filter(|&next| next != head);
        std::iter::successors(Some(head), next).take(MOST_FORMS)
    }

    pub fn word<'a>(&'a self, space: &'a Space, number: usize) -> Result<&'a BStr> {
        number
            .checked_sub(self.rows())
            .map_or_else(|| space.words().word(number), |term| self.terms.word(term))
    }

    /// The translations that the ranker cannot give: an item's own, or else its headword's.
    pub fn translations(&self, number: usize) -> impl Iterator<Item = Match> {
        let own = |number: u32| {
            let rest = &self.pairs[self.pairs.partition_point(|pair| pair.item < number)..];
            Some(&rest[..rest.iter().take_while(|pair| pair.item == number).count()])
                .filter(|own| !own.is_empty())
        };
        let pairs = own(number as u32).or_else(|| own(self.items.get(number)?.head));
        pairs.into_iter().flatten().map(|pair| pair.translation)
    }

    pub fn citation(&self, heads: [usize; 2]) -> Option<[u32; 2]> {
        let found =
            self.citations.binary_search_by_key(&heads, |cited| cited.heads.map(|head| head as usize));
        found.ok().map(|place| self.citations[place].sentences)
    }

    pub fn sentence(&self, number: u32) -> Option<String> {
        self.sentences.get(number as usize).map(|sentence| sentence.to_str_lossy().into())
    }

    pub(super) fn write<'s>(&'s self, store: &mut StoreWriter<'s>, side: Side) -> Result<()> {
        let lists = [&self.terms, &self.capitalised, &self.sentences];
        store.add_json(format!("{side}.entries"), &lists.map(Vocabulary::len))?;
        store.add(format!("{side}.entries.items"), &self.items);
        store.add(format!("{side}.entries.pairs"), &self.pairs);
        store.add(format!("{side}.entries.citations"), &self.citations);
        lists.iter().zip(LISTS).try_for_each(|(list, name)| list.write(store, &format!("{side}.{name}")))
    }

    pub(super) fn read(store: &Store, side: Side, space: &Space) -> Result<Self> {
        let sizes: [usize; 3] = store.json(&format!("{side}.entries"))?;
        let list = |which: usize| {
            Vocabulary::read(store, &format!("{side}.{}", LISTS[which]), sizes[which], space.language())
        };
        Ok(Self {
            items: store.table(&format!("{side}.entries.items"), space.len().saturating_add(sizes[0]), 1)?,
            terms: list(0)?,
            capitalised: list(1)?,
            pairs: store.array(&format!("{side}.entries.pairs"))?,
            citations: store.array(&format!("{side}.entries.citations"))?,
            sentences: list(2)?,
        })
    }
}

const LISTS: [&str; 3] = ["terms", "capitalised", "sentences"];
