//! Links in parallel text: how often two words were linked, and which form of a word is its base.
//!
//! A base form tends to be short, to be linked to one word rather than to a preposition or a pronoun as
//! well, and to open clauses. Words with the same ending share these habits.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;

use super::{Candidates, Evidence, Kind, Query, Rows, Sides, entry};
use crate::Vocabulary;
use crate::rank::Traits;
use crate::store::StoreWriter;

pub(super) const KIND: Kind = Kind {
    name: "links",
    features: &[
        "count",
        "agreed",
        "share",
        "log_share",
        "back_share",
        "log_back_share",
        "lead",
        "is_best_back",
        "own_count",
        "own_unlinked",
        "own_unseen",
        "other_count",
        "count_gap",
        "kin_share",
        "kin_back",
        "longer_than_kin",
        "is_shortest",
        "extended",
        "kin_count",
        "fertility",
        "form_fertility",
        "form_openings",
        "form_baseness",
        "form_match",
        "has_vectors",
    ],
    fit: |lesson, _| {
        Ok(lesson.whole.and_then(|whole| whole.links).map(|counts| Arc::new(counts.clone()) as _))
    },
    read: |store| {
        Ok(Arc::new(LinkCounts {
            words: Sides::read(store, "links.words")?,
            starts: Sides::read(store, "links.starts")?,
            partners: Sides::read(store, "links.partners")?,
        }))
    },
};

/// The partners of a word that become candidates, and those that are searched for a candidate.
const PROPOSED: usize = 12;
const SEARCHED: usize = 128;

/// A word of the other language that a word was linked to.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Partner {
    pub row: u32,
    pub links: f32,
    /// Without those that only attach an article or the like to a phrase.
    pub agreed: f32,
}

/// How the text uses a word.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Usage {
    pub count: f32,
    pub links: f32,
    pub unlinked: f32,
    /// How often it follows punctuation or nothing.
    pub openings: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Word {
    usage: Usage,
    /// Means over the words that end alike, and so are mostly the same form: their links and openings per
    /// occurrence, and how often they, and their best partners, are the beginning or the end of a longer word.
    form: [f32; 4],
    /// 1 in a model that also has vectors from elsewhere.
    has_vectors: f32,
}

/// The links of a parallel text, added up for the rows of a model.
#[derive(Clone)]
pub(crate) struct LinkCounts {
    words: Sides<Word>,
    starts: Sides<u32>,
    partners: Sides<Partner>,
}

/// Each row's usage and partners, the surest first.
type Listed = Vec<(Usage, Vec<Partner>)>;

/// Whether each word has a form that is up to three letters longer (1), or is one itself (-1), or both.
fn baseness(words: &[Traits]) -> Vec<f32> {
    let rows: HashMap<&str, usize> =
        words.iter().enumerate().map(|(row, word)| (&word.lower[..], row)).collect();
    let mut marks = vec![[false; 2]; words.len()];
    for (row, word) in words.iter().enumerate() {
        let cuts: Vec<usize> = word.lower.char_indices().map(|(at, _)| at).collect();
        for cut in (1..=3).filter(|cut| cut + 3 <= cuts.len()) {
            for &base in [&word.lower[cuts[cut]..], &word.lower[..cuts[cuts.len() - cut]]]
                .iter()
                .filter_map(|part| rows.get(part))
            {
                (marks[base][0], marks[row][1]) = (true, true);
            }
        }
    }
    marks.iter().map(|&[is_base, is_form]| f32::from(is_base) - f32::from(is_form)).collect()
}

impl LinkCounts {
    pub fn new(sides: [Listed; 2], vocabularies: [&Vocabulary; 2], has_vectors: bool) -> Self {
        let traits =
            vocabularies.map(|words| words.iter().map(|word| Traits::new(Some(word), 0)).collect::<Vec<_>>());
        let baseness = traits.each_ref().map(|words| baseness(words));
        let words = [0, 1].map(|side| {
            let habits = |row: usize| {
                let (Usage { count, links, openings, .. }, partners) = &sides[side][row];
                let partner = partners.first().map_or(0.0, |best| baseness[1 - side][best.row as usize]);
                [links / count, openings / count, baseness[side][row], partner, 1.0]
            };
            let (mut forms, mut all) = (HashMap::<u64, [f32; 5]>::default(), [0.0; 5]);
            for row in (0..traits[side].len()).filter(|&row| sides[side][row].0.count > 0.0) {
                for sums in [forms.entry(traits[side][row].endings[1]).or_default(), &mut all] {
                    sums.iter_mut().zip(habits(row)).for_each(|(sum, habit)| *sum += habit);
                }
            }
            let word = |(word, (usage, _)): (&Traits, &(Usage, _))| {
                let sums = forms.get(&word.endings[1]).copied().unwrap_or_default();
                // The distance from the mean of all words, damped for a rare ending.
                let form = std::array::from_fn(|at| {
                    (sums[at] - sums[4] * all[at] / all[4].max(1.0)) / (sums[4] + 5.0)
                });
                Word { usage: *usage, form, has_vectors: f32::from(has_vectors) }
            };
            traits[side].iter().zip(&sides[side]).map(word).collect::<Vec<_>>().into()
        });
        let starts = sides.each_ref().map(|listed| {
            let mut starts = vec![0];
            listed
                .iter()
                .for_each(|(_, partners)| starts.push(starts[starts.len() - 1] + partners.len() as u32));
            starts.into()
        });
        let partners = sides
            .map(|listed| listed.into_iter().flat_map(|(_, partners)| partners).collect::<Vec<_>>().into());
        Self { words: Sides(words), starts: Sides(starts), partners: Sides(partners) }
    }

    pub fn partners(&self, side: usize, row: usize) -> &[Partner] {
        let [start, end] = [row, row.saturating_add(1)].map(|at| entry(self.starts.of(side), at) as usize);
        self.partners.of(side).get(start..end).filter(|_| row < self.words.of(side).len()).unwrap_or_default()
    }

    pub fn usage(&self, side: usize, row: usize) -> Usage {
        entry(self.words.of(side), row).usage
    }
}

/// Whether two words seem to be forms of one, which differ at their beginnings or at their ends.
fn are_kin(a: &Traits, b: &Traits) -> bool {
    // Most pairs share three letters at neither end, which their hashes tell at once.
    if a.beginnings[1] != b.beginnings[1] && a.endings[2] != b.endings[2] {
        return false;
    }
    let is_same = |(a, b): &(char, char)| a == b;
    let start = a.lower.chars().zip(b.lower.chars()).take_while(is_same).count();
    let end = a.lower.chars().rev().zip(b.lower.chars().rev()).take_while(is_same).count();
    let shortest = a.length.min(b.length);
    start >= 3 && 5 * start >= 3 * shortest || end >= 3 && 4 * end >= 3 * shortest
}

impl Evidence for LinkCounts {
    fn propose(&self, query: &Query, rows: &mut Vec<u32>) {
        let partners = self.partners(query.from, query.row.unwrap_or(usize::MAX));
        rows.extend(partners.iter().take(PROPOSED).map(|partner| partner.row));
    }

    fn describe(&self, query: &Query, candidates: &Candidates, out: &mut Rows) {
        let (from, row) = (query.from, query.row.unwrap_or(usize::MAX));
        let (own, partners) = (entry(self.words.of(from), row), self.partners(from, row));
        let find =
            |other: usize| partners.iter().take(SEARCHED).find(|partner| partner.row as usize == other);
        let found: Vec<Partner> =
            candidates.rows().map(|other| find(other).copied().unwrap_or_default()).collect();
        let others: Vec<Word> =
            candidates.rows().map(|other| entry(self.words.of(1 - from), other)).collect();
        let (count, best) = (own.usage.count, found.iter().map(|partner| partner.agreed).fold(0.0, f32::max));
        out.fill(candidates.rows().enumerate().map(|(place, other_row)| {
            let (word, Partner { links, agreed, .. }, other) =
                (candidates.words[place], found[place], others[place]);
            let (mut kin_links, mut kin_count, mut kin_length, mut kin, mut extended, mut is_shortest) =
                (0.0, 0.0, 0.0, 0.0f32, 0.0, true);
            for (at, relative) in candidates.words.iter().enumerate() {
                if at == place || found[at].links > 0.0 && are_kin(word, relative) {
                    let agreed = found[at].agreed;
                    (kin_links, kin_count, kin) =
                        (kin_links + agreed, kin_count + others[at].usage.count, kin + 1.0);
                    kin_length += agreed * (word.length as f32 - relative.length as f32);
                    is_shortest &= word.length <= relative.length;
                    extended +=
                        if at != place && relative.lower.contains(&word.lower) { agreed } else { 0.0 };
                }
            }
            let (share, back_share) = (agreed / (count + 0.5), agreed / (other.usage.count + 0.5));
            let best_back = self.partners(1 - from, other_row).first();
            [
                links.ln_1p(),
                agreed.ln_1p(),
                share.sqrt(),
                (share + 0.01).ln(),
                back_share.sqrt(),
                (back_share + 0.01).ln(),
                ((agreed + 0.2) / (best + 0.2)).ln(),
                f32::from(best_back.is_some_and(|best| best.row as usize == row)),
                count.ln_1p(),
                own.usage.unlinked / (count + 1.0),
                f32::from(count == 0.0),
                other.usage.count.ln_1p(),
                (count.ln_1p() - other.usage.count.ln_1p()).abs(),
                (kin_links / (count + 0.5)).sqrt(),
                (kin_links / (kin_count + 0.5)).sqrt(),
                (kin_length / (kin_links + 0.2)).clamp(-4.0, 4.0),
                f32::from(is_shortest && kin > 1.0),
                (extended / (count + 0.5)).sqrt(),
                kin.ln(),
                (other.usage.links - other.usage.count) / (other.usage.count + 2.0),
                other.form[0],
                other.form[1],
                other.form[2],
                other.form[3] * (own.form[2] + 0.3).signum(),
                other.has_vectors,
            ]
        }));
    }

    fn write<'s>(&'s self, store: &mut StoreWriter<'s>) {
        self.words.write(store, "links.words");
        self.starts.write(store, "links.starts");
        self.partners.write(store, "links.partners");
    }

    fn links(&self) -> Option<&LinkCounts> {
        Some(self)
    }
}
