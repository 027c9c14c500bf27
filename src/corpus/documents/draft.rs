//! From the written forms of a whole text to its counted terms.

use std::cmp::Reverse;

use foldhash::HashSet;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::forms::Meaning;
use super::{Documents, Fate, Place, Role, Sentences, Summary, Term};
use crate::corpus::reading::Reading;
use crate::store::Tape;
use crate::text::Scripts;
use crate::{Context, Result};

/// The most sentences whose hashes are in memory together. A longer text takes several passes.
const HASHES: usize = 3 << 20;
/// A sentence is set aside if it has more than so many words of another script for each of its own.
const FOREIGN_WORDS: usize = 4;

/// A text that has been read to its end.
pub(super) struct Draft {
    pub language: Option<String>,
    pub reading: Reading,
    pub text: Tape<u8>,
    /// Their tokens are forms.
    pub sentences: Sentences,
    pub documents: Vec<usize>,
    /// The sentences that came from documents. The others are never set aside.
    pub read: usize,
    pub terms: Vec<Term>,
    pub meanings: Vec<Meaning>,
    pub fates: Vec<Fate>,
}

/// The numbers below `count`, with a chance to cancel now and then.
pub(super) fn for_each(count: usize, context: &Context, mut visit: impl FnMut(usize)) -> Result<()> {
    const STEP: usize = 1 << 14;
    (0..count).step_by(STEP).try_for_each(|start| {
        (start..count.min(start + STEP)).for_each(&mut visit);
        context.poll()
    })
}

pub(super) fn find_repeats(sentences: &Sentences, context: &Context) -> Result<Vec<Fate>> {
    let mut fates = vec![Fate::Counted; sentences.places.len()];
    let passes = fates.len().div_ceil(HASHES) as u64;
    for pass in 0..passes {
        let mut seen = HashSet::default();
        for_each(fates.len(), context, |sentence| {
            let tokens = sentences.tokens(sentence);
            let hash = xxh3_64(bytemuck::cast_slice(tokens));
            if (hash >> 32) % passes == pass && !tokens.is_empty() && !seen.insert(hash) {
                fates[sentence] = Fate::Repeated;
            }
        })?;
    }
    Ok(fates)
}

impl Draft {
    #[inline]
    pub fn terms_of(&self, sentence: usize) -> impl Iterator<Item = usize> {
        self.sentences.tokens(sentence).iter().map(|&form| self.meanings[form as usize].term as usize)
    }

    /// How often each term occurs, outside repeats and what is set aside.
    pub fn counts(&self, context: &Context) -> Result<Vec<u64>> {
        let mut counts = vec![0; self.terms.len()];
        for_each(self.fates.len(), context, |sentence| {
            if self.fates[sentence] == Fate::Counted {
                self.terms_of(sentence).for_each(|term| counts[term] += 1);
            }
        })?;
        Ok(counts)
    }

    /// Finds the script, marks the words of others, and sets aside the sentences that consist of them.
    fn sift_scripts(&mut self, context: &Context) -> Result<Vec<String>> {
        let words = self.terms.iter().zip(self.counts(context)?).filter(|(term, _)| term.role == Role::Word);
        let words: Vec<_> = words.map(|(term, count)| (&term.spelled[..], count)).collect();
        let Some(scripts) = Scripts::of_words(&words) else { return Ok(Vec::new()) };
        scripts.with_test(|is_foreign| {
            let words = self.terms.iter_mut().filter(|term| term.role == Role::Word);
            words.filter(|term| is_foreign(&term.spelled)).for_each(|term| term.role = Role::Foreign);
        });
        let roles: Vec<Role> = self.meanings.iter().map(|form| self.terms[form.term as usize].role).collect();
        for_each(self.read, context, |sentence| {
            let mut counts = [0; 4];
            self.sentences
                .tokens(sentence)
                .iter()
                .for_each(|&form| counts[roles[form as usize] as usize] += 1);
            if counts[Role::Foreign as usize] > FOREIGN_WORDS * counts[Role::Word as usize] {
                self.fates[sentence] = Fate::SetAside;
            }
        })?;
        Ok(scripts.names())
    }

    /// Counts the terms, and returns those that are still in use, most frequent first.
    fn census(&mut self, context: &Context) -> Result<Vec<usize>> {
        // For each form: in repeats, at the start of other sentences, and inside them.
        let mut uses = vec![[0u64; 3]; self.meanings.len()];
        for_each(self.fates.len(), context, |sentence| {
            let columns = match self.fates[sentence] {
                Fate::SetAside => return,
                Fate::Repeated => [0, 0],
                Fate::Counted => [1, 2],
            };
            let mut is_inside = false;
            for &form in self.sentences.tokens(sentence) {
                uses[form as usize][columns[usize::from(is_inside)]] += 1;
                // An opening quotation mark or dash does not use up the start.
                is_inside = is_inside
                    || self.terms[self.meanings[form as usize].term as usize].role != Role::Punctuation;
            }
        })?;
        let mut is_used = vec![false; self.terms.len()];
        for (&Meaning { term, is_capital }, [repeated, first, inside]) in self.meanings.iter().zip(uses) {
            is_used[term as usize] |= repeated + first + inside > 0;
            self.terms[term as usize].count += first + inside;
            self.terms[term as usize].cases[usize::from(is_capital)] += inside;
        }
        let mut order: Vec<usize> = (0..self.terms.len()).filter(|&term| is_used[term]).collect();
        order.sort_by_cached_key(|&term| Reverse(self.terms[term].count));
        Ok(order)
    }

    pub fn finish(mut self, context: &Context) -> Result<Documents> {
        let scripts = self.sift_scripts(context)?;
        let (order, mut ranks) = (self.census(context)?, vec![0; self.terms.len()]);
        order.iter().zip(0..).for_each(|(&term, rank)| ranks[term] = rank);
        let ranks: Vec<u32> = self.meanings.iter().map(|form| ranks[form.term as usize]).collect();
        let (mut places, mut tokens, mut hash) = (Tape::default(), Tape::default(), Xxh3::new());
        let mut ranked = Vec::new();
        for (sentence, &fate) in self.fates.iter().enumerate() {
            let forms = if fate == Fate::SetAside { &[] } else { self.sentences.tokens(sentence) };
            ranked.clear();
            ranked.extend(forms.iter().map(|&form| ranks[form as usize]));
            let (first_token, count) = (tokens.len() as u64, ranked.len() as u32);
            places.extend([Place { first_token, tokens: count, ..self.sentences.place(sentence) }])?;
            tokens.extend(ranked.iter().copied())?;
            hash.update(bytemuck::cast_slice(&ranked));
            hash.update(bytemuck::cast_slice(&[
                u32::MAX - fate as u32,
                self.sentences.place(sentence).bytes,
            ]));
            if sentence % (1 << 14) == 0 {
                context.poll()?;
            }
        }
        let mut ends_paragraph = vec![false; self.fates.len()];
        let lasts =
            (0..self.sentences.paragraphs.len()).filter_map(|at| self.sentences.paragraph(at).next_back());
        lasts.for_each(|last| ends_paragraph[last] = true);
        let paragraphs = self.sentences.paragraphs;
        (0..paragraphs.len()).for_each(|at| hash.update(bytemuck::cast_slice(paragraphs.slice(at..at + 1))));
        hash.update(bytemuck::cast_slice(&self.documents));
        let take = |&term: &usize| Term {
            spelled: std::mem::take(&mut self.terms[term].spelled),
            ..self.terms[term]
        };
        let terms: Vec<Term> = order.iter().map(take).collect();
        for term in &terms {
            hash.update(&term.spelled);
            hash.update(bytemuck::cast_slice(&[term.role as u64, term.cases[1]]));
        }
        let sentences = |fate| self.fates.iter().filter(|&&own| own == fate).count() as u64;
        let summary = Summary {
            files: self.reading.kinds,
            skipped: self.reading.skipped,
            scripts,
            sentences: sentences(Fate::Counted),
            words: terms.iter().filter(|term| term.role == Role::Word).map(|term| term.count).sum(),
            repeated_sentences: sentences(Fate::Repeated),
            foreign_sentences: sentences(Fate::SetAside),
        };
        Ok(Documents {
            language: self.language,
            terms,
            sentences: Sentences { places: places.finish()?, tokens: tokens.finish()?, paragraphs },
            text: self.text,
            fates: self.fates,
            ends_paragraph,
            documents: self.documents,
            summary,
            fingerprint: hash.digest(),
        })
    }
}
