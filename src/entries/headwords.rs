//! Grouping the forms of a word under its base form, with no rules for any language.
//!
//! An alternation is a pair of endings, such as `y` and `ies`, or of beginnings. It is an inflection if it joins
//! many words whose vectors are near. The base form is the one that the commonest alternations start from: a
//! bare stem reaches the other forms only through longer, rarer ones.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::language::Language;
use crate::model::translations::merged;
use crate::model::wordlist::MOST_FORMS;
use crate::text::spelling::is_alphabetic;
use crate::{Context, Match, Result};

/// Rarer words are their own headwords.
const MOST_WORDS: usize = 200_000;
/// In characters: what two forms may differ in, the shorter of those two parts, and what they must share.
const LONGEST_AFFIX: usize = 7;
const SHORTER_AFFIX: usize = 3;
const SHORTEST_STEM: usize = 3;
/// Of the words with one stem, each is compared with this many of the most frequent.
const COMPARED: usize = 12;
/// In an inflecting language the commonest alternation joins at least this share of the words.
const USUAL_SHARE: f32 = 0.04;
/// An alternation that joins fewer than this share of as many words as the commonest is chance or derivation.
const LEAST_STRENGTH: f32 = 1.0 / 150.0;
/// Beginnings mostly change the meaning, as `un` does, unless they alternate about as often as endings.
const LESSER_END: f32 = 0.5;
/// The least log-odds of two forms of one word.
const LEAST_ODDS: f32 = -3.0;
/// A form is at most this many times as frequent as its headword.
const RAREST_BASE: u32 = 50;

/// Two words that differ by an alternation.
struct Relation {
    rows: [u32; 2],
    /// How many words the alternation joins, as a share of what the commonest does.
    strength: f32,
    nearness: f32,
}

/// Each row's headword, in both languages.
pub(super) fn find(languages: &[Language; 2], context: &Context) -> Result<[Vec<u32>; 2]> {
    let relations = context.map(2, |side| relations(&languages[side]))?;
    let mut heads = context.map(2, |side| group(&languages[side], &relations[side], None))?;
    // Forms of one word translate as forms of one word, so each language's groups mend the other's.
    for _ in 0..2 {
        heads = context.map(2, |side| {
            group(&languages[side], &relations[side], Some((&languages[1 - side], &heads[1 - side])))
        })?;
    }
    Ok([0, 1].map(|side| std::mem::take(&mut heads[side])))
}

fn relations(language: &Language) -> Vec<Relation> {
    let [endings, beginnings] = [false, true].map(|is_backwards| alternations(language, is_backwards));
    let commonest =
        |relations: &[Relation]| relations.iter().fold(0.0, |most, found| found.strength.max(most));
    let most = commonest(&endings).max(commonest(&beginnings));
    let usual = most.max(USUAL_SHARE * language.len().min(MOST_WORDS) as f32);
    let ends = [endings, beginnings].into_iter().filter(|end| commonest(end) >= LESSER_END * most);
    let common = ends.flatten().filter(|found| found.strength >= (LEAST_STRENGTH * usual).max(3.0));
    common.map(|found| Relation { strength: found.strength / usual, ..found }).collect()
}

/// The near words that differ at one end, with the number of such pairs that differ in the same way.
fn alternations(language: &Language, is_backwards: bool) -> Vec<Relation> {
    let spell = |row: usize| {
        let word = language.word(row as u32);
        let letters = word.chars().filter(|_| language.counts[row] > 0);
        let letters: Vec<char> = if is_backwards { letters.rev().collect() } else { letters.collect() };
        if is_alphabetic(word) { letters } else { Vec::new() }
    };
    let words: Vec<Vec<char>> = (0..language.len().min(MOST_WORDS)).map(spell).collect();
    let mut stems: Vec<(&[char], u32)> = Vec::new();
    for (word, row) in words.iter().zip(0..) {
        let shortest =
            word.len().saturating_sub(LONGEST_AFFIX).max(word.len().div_ceil(3)).max(SHORTEST_STEM);
        stems.extend((shortest..=word.len()).map(|length| (&word[..length], row)));
    }
    stems.sort_unstable();
    let (mut counts, mut found) = (HashMap::<[&[char]; 2], u32>::default(), Vec::new());
    for group in stems.chunk_by(|a, b| a.0 == b.0) {
        for (place, &(stem, first)) in group.iter().enumerate().take(COMPARED) {
            for &(_, second) in group[place + 1..].iter().take(MOST_FORMS) {
                let [a, b] = [first, second].map(|row| &words[row as usize][stem.len()..]);
                if a.first() == b.first() || a.len().min(b.len()) > SHORTER_AFFIX {
                    continue;
                }
                let (nearness, affixes) = (language.nearness([first, second]), [a.min(b), a.max(b)]);
                if nearness > 0.6 {
                    *counts.entry(affixes).or_default() += u32::from(nearness > 1.0);
                    found.push(([first, second], affixes, nearness));
                }
            }
        }
    }
    let count = |(rows, affixes, nearness)| Relation { rows, strength: counts[&affixes] as f32, nearness };
    found.into_iter().map(count).collect()
}

/// Each row's headword. `other` is the other language with its headwords so far.
fn group(language: &Language, relations: &[Relation], other: Option<(&Language, &[u32])>) -> Vec<u32> {
    let meanings = Meanings::new(language, other.map(|(_, heads)| heads));
    let mut relatives = vec![Vec::new(); language.len()];
    let mut reach = vec![0.05f32; language.len()];
    for &Relation { rows, strength, nearness } in relations {
        // The commonest alternations hold against a translation that is merely different.
        let agreement = meanings.agreement(rows);
        let agreement = if agreement < 0.0 { agreement * (1.0 - 0.5 * strength) } else { agreement };
        // Forms that translate alike may yet be used differently, as a locative is.
        let nearness = if agreement > 0.4 { nearness.max(1.4) } else { nearness };
        let odds = strength.ln() + 2.0 * (nearness.min(1.8) - 1.5) + agreement;
        for [own, relative] in [rows, [rows[1], rows[0]]] {
            let is_longer = language.word(own).len() > language.word(relative).len();
            if odds > LEAST_ODDS || nearness > 1.0 {
                reach[own as usize] += strength * if is_longer { 0.2 } else { 1.0 };
            }
            relatives[own as usize]
                .extend((odds > LEAST_ODDS).then_some(Match { row: relative, score: odds }));
        }
    }
    // What the other language's base forms translate as is likelier a base form.
    let mut chosen = vec![0.0f32; language.len()];
    if let Some((other, heads)) = other {
        let bases = other.translations.iter().zip(0..).filter(|&(_, row)| heads[row as usize] == row);
        for found in bases.flat_map(|(list, _)| list) {
            chosen[found.row as usize] = chosen[found.row as usize].max(found.score);
        }
    }
    let merit = |row: usize| {
        let (count, length) = (language.counts[row] as f32, language.word(row as u32).chars().count() as f32);
        Match {
            row: row as u32,
            score: reach[row].ln() + 0.15 * count.ln_1p() - 0.03 * length + 0.35 * chosen[row],
        }
    };
    let mut order: Vec<Match> = (0..language.len()).map(merit).collect();
    Match::sort(&mut order);
    let (mut heads, mut sizes) = (vec![None; language.len()], vec![0; language.len()]);
    for Match { row, .. } in order {
        let relatives = &mut relatives[row as usize];
        Match::sort(relatives);
        let head = relatives.iter().find_map(|relative| {
            let head: u32 = heads[relative.row as usize]?;
            let is_common =
                language.counts[head as usize].saturating_mul(RAREST_BASE) >= language.counts[row as usize];
            let is_near = || {
                let agreement = meanings.agreement([row, head]);
                agreement > 0.4 || agreement > -1.5 && language.nearness([row, head]) > 0.9
            };
            (is_common && sizes[head as usize] < MOST_FORMS && (head == relative.row || is_near()))
                .then_some(head)
        });
        heads[row as usize] = head.or(Some(row));
        sizes[head.unwrap_or(row) as usize] += 1;
    }
    heads.into_iter().flatten().collect()
}

/// Each word's translations as headwords, scaled to length 1, and the confidence of the best.
struct Meanings(Vec<(Vec<Match>, f32)>);

impl Meanings {
    fn new(language: &Language, heads: Option<&[u32]>) -> Self {
        let pool = |heads: &[u32], list: &[Match]| {
            let mut pooled =
                merged(list.iter().map(|found| Match { row: heads[found.row as usize], ..*found }).collect());
            let length = pooled.iter().map(|found| found.score.powi(2)).sum::<f32>().sqrt().max(1e-9);
            pooled.iter_mut().for_each(|found| found.score /= length);
            (pooled, list.first().map_or(0.0, |best| best.score))
        };
        Self(
            heads
                .iter()
                .flat_map(|heads| language.translations.iter().map(|list| pool(heads, list)))
                .collect(),
        )
    }

    /// The log-odds that the translations add for two words being forms of one.
    fn agreement(&self, rows: [u32; 2]) -> f32 {
        let [Some(a), Some(b)] = rows.map(|row| self.0.get(row as usize)) else { return 0.0 };
        let shared = |own: &Match| Some(own.score * b.0.iter().find(|other| other.row == own.row)?.score);
        let cosine: f32 = a.0.iter().filter_map(shared).sum();
        a.1.min(b.1).sqrt() * (9.4 * cosine - 3.5).min(1.2)
    }
}
