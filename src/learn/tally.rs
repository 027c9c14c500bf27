//! What the links of a whole text add up to.

use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::spaces::{DIMENSION, add_random};
use crate::algebra::add_scaled;
use crate::links::{Linked, Terms};
use crate::rank::{LinkCounts, Partner, Usage};
use crate::{Lexicon, Matrix, Result, Vocabulary};

/// The most words of one language in a model. Rarer ones are nearly all seen once.
const MOST_WORDS: usize = 200_000;
/// A pair whose links add up to less is left out.
const LEAST_LINKS: f32 = 0.2;

/// The most frequent words of one language's text, in that order.
pub(super) struct Words<'a> {
    pub terms: &'a Terms,
    /// The term of each word.
    pub numbers: Vec<usize>,
    /// The word of each term.
    places: Vec<Option<u32>>,
    pub usages: Vec<Usage>,
    /// The sum of a random vector for each sentence pair that holds the word.
    pub company: Matrix,
}

impl<'a> Words<'a> {
    fn new(terms: &'a Terms) -> Result<Self> {
        let mut numbers: Vec<usize> =
            (0..terms.list.len()).filter(|&term| terms.list[term].is_word).collect();
        numbers.sort_by_key(|&term| std::cmp::Reverse(terms.list[term].count));
        numbers.truncate(MOST_WORDS);
        let mut places = vec![None; terms.list.len()];
        numbers.iter().zip(0..).for_each(|(&term, place)| places[term] = Some(place));
        let (usages, company) =
            (vec![Usage::default(); numbers.len()], Matrix::zeros(numbers.len(), DIMENSION)?);
        Ok(Self { terms, numbers, places, usages, company })
    }

    pub fn spelled(&self, place: usize) -> &'a [u8] {
        &self.terms.list[self.numbers[place]].spelled
    }

    pub fn find(&self, word: &[u8]) -> Option<usize> {
        Some(self.places[self.terms.find(word)?]? as usize)
    }
}

pub(super) struct Tally<'a> {
    pub words: [Words<'a>; 2],
    /// The links of each pair of words, and those of them that both directions agree on.
    pairs: HashMap<[u32; 2], [f32; 2]>,
    sentences: u64,
    /// A hash of each sentence pair.
    seen: HashSet<u64>,
}

impl<'a> Tally<'a> {
    pub fn new([source, target]: &'a [Terms; 2]) -> Result<Self> {
        Ok(Self {
            words: [Words::new(source)?, Words::new(target)?],
            pairs: HashMap::default(),
            sentences: 0,
            seen: HashSet::default(),
        })
    }

    pub fn add_all(&mut self, pairs: &[Linked]) -> Result<()> {
        pairs.iter().for_each(|pair| self.add(pair));
        Ok(())
    }

    fn add(&mut self, pair: &Linked) {
        if pair.words.iter().any(Vec::is_empty) {
            return;
        }
        let mut sentence = [0.0; DIMENSION];
        add_random(&mut sentence, 1.0, &self.sentences.to_le_bytes());
        self.sentences += 1;
        self.seen.insert(foldhash::quality::FixedState::default().hash_one(&pair.words));
        let mut linked = pair.words.each_ref().map(|words| vec![0.0f32; words.len()]);
        for link in &pair.links {
            let places =
                [0, 1].map(|side| self.words[side].places[pair.words[side][link.ends[side]].number()]);
            if let [Some(source), Some(target)] = places {
                let [links, agreed] = self.pairs.entry([source, target]).or_default();
                (*links, *agreed) = (*links + link.chance, *agreed + link.chance * link.agreement);
                (0..2).for_each(|side| linked[side][link.ends[side]] += link.chance);
            }
        }
        for ((words, sentence_words), linked) in self.words.iter_mut().zip(&pair.words).zip(linked) {
            let mut opens = true;
            for (word, links) in sentence_words.iter().zip(linked) {
                let place = words.places[word.number()];
                if let Some(place) = place {
                    let usage = &mut words.usages[place as usize];
                    usage.count += 1.0;
                    usage.links += links;
                    usage.unlinked += (1.0 - links).max(0.0);
                    usage.openings += f32::from(opens);
                    add_scaled(words.company.row_mut(place as usize), 1.0, &sentence);
                }
                opens = place.is_none();
            }
        }
    }

    /// For each word of one side its partners, by their places, the surest first.
    pub fn partners(&self, side: usize) -> Vec<Vec<Partner>> {
        let mut lists = vec![Vec::new(); self.words[side].numbers.len()];
        for (places, &[links, agreed]) in self.pairs.iter().filter(|(_, counts)| counts[0] >= LEAST_LINKS) {
            lists[places[side] as usize].push(Partner { row: places[1 - side], links, agreed });
        }
        let weight = |partner: &Partner| partner.agreed + partner.links / 4.0;
        for list in &mut lists {
            list.sort_unstable_by(|a, b| weight(b).total_cmp(&weight(a)).then(a.row.cmp(&b.row)));
        }
        lists
    }

    pub fn different_pairs(&self) -> usize {
        self.seen.len()
    }

    /// The share of the sentence pairs that repeat an earlier one.
    pub fn repeated_share(&self) -> f32 {
        (self.sentences - self.seen.len() as u64) as f32 / self.sentences.max(1) as f32
    }

    /// The share of the links that join a word to itself.
    pub fn copied_share(&self) -> f32 {
        let (mut copied, mut all) = (0, 1);
        for (&[source, target], &[links, _]) in &self.pairs {
            let is_copy = self.words[0].spelled(source as usize) == self.words[1].spelled(target as usize);
            copied += u64::from(is_copy) * links.round() as u64;
            all += links.round() as u64;
        }
        copied as f32 / all as f32
    }

    /// The words that are each other's surest partner.
    pub fn surest_pairs(&self) -> Lexicon {
        let [forward, backward] = [0, 1].map(|side| self.partners(side));
        let best = forward.iter().enumerate().filter_map(|(source, list)| Some((source, list.first()?)));
        best.filter(|(source, best)| {
            best.agreed > 0.8 && backward[best.row as usize][0].row as usize == *source
        })
        .map(|(source, best)| (self.words[0].spelled(source), self.words[1].spelled(best.row as usize)))
        .collect()
    }

    /// The counts by the rows of two vocabularies that hold all the words. All cases of a word get its links.
    pub fn by_row(&self, vocabularies: [&Vocabulary; 2], has_vectors: bool) -> LinkCounts {
        let sides = [0, 1].map(|side| {
            let (own, other, lists) = (&self.words[side], &self.words[1 - side], self.partners(side));
            let row = |place: usize| vocabularies[1 - side].find(other.spelled(place));
            let rows: Vec<_> = (0..other.numbers.len()).map(row).collect();
            let entry = |word: &bstr::BStr| {
                let Some(place) = own.find(word) else { return Default::default() };
                let moved =
                    |partner: &Partner| Some(Partner { row: rows[partner.row as usize]? as u32, ..*partner });
                (own.usages[place], lists[place].iter().filter_map(moved).collect())
            };
            vocabularies[side].iter().map(entry).collect()
        });
        LinkCounts::new(sides, vocabularies, has_vectors)
    }
}
