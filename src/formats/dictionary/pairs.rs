//! What reading a dictionary gathers: its distinct pairs, and remarks on how lines were taken.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::details::Details;
use crate::Context;
use crate::formats::detect::excerpt;
use crate::formats::{MAX_WORD_LENGTH, Pos};
use crate::store::FullerFile;

/// The most bytes and distinct pairs that a dictionary may hold.
pub(super) const MAX_SIZE: usize = 1 << 30;
const MAX_PAIRS: usize = 20_000_000;

/// What a dictionary is read for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    /// A pair has one part of speech: the last that it was given.
    #[default]
    Lexicon,
    /// A pair with another part of speech is another pair, and glosses in brackets are dropped.
    Graph,
    /// Such a pair is another one too, and [`Details`] are kept.
    Glossary,
}

/// Pairs in the order of their first lines, each with the score of its last.
#[derive(Default)]
pub(crate) struct Pairs {
    pub(super) purpose: Purpose,
    /// The tags of the two languages, if the file has them.
    pub languages: [Option<String>; 2],
    pub file: FullerFile,
    /// Whether the file says more than the words, scores and parts of speech that are kept.
    pub(super) is_partial: bool,
    /// Whether a reviewer has accepted any row, and so meant something else by leaving one blank.
    pub(super) has_accepted: bool,
    text: Vec<u8>,
    /// Where the source starts in the text, where the target starts, and where it ends.
    rows: Vec<([u32; 3], Pos, f32)>,
    /// By a hash that is too long to collide.
    places: HashMap<[u64; 2], u32>,
    /// By row, where there are any.
    details: HashMap<usize, Details>,
    /// The rows that are [exported](crate::Entry::is_exported).
    exported: HashSet<usize>,
    /// The rows that are [blank](crate::Entry::is_blank).
    blank: HashSet<usize>,
    /// The bytes of all the words and details that were given, repeats included.
    size: usize,
}

impl Pairs {
    pub(super) fn new(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }

    /// Returns the pair's row. With no score it is blank, unless an earlier line has scored it.
    pub(super) fn add(
        &mut self,
        [source, target]: [&[u8]; 2],
        pos: Pos,
        score: impl Into<Option<f32>>,
    ) -> Result<usize, String> {
        let score = score.into();
        if source.len().max(target.len()) > MAX_WORD_LENGTH {
            return Err(format!("a word is longer than {MAX_WORD_LENGTH} bytes"));
        }
        let (start, next) = (self.text.len(), self.rows.len());
        self.text.extend_from_slice(source);
        self.text.extend_from_slice(target);
        let seed = (source.len() as u64) << 8 | if self.purpose == Purpose::Lexicon { 0 } else { pos as u64 };
        let key = bytemuck::cast(xxh3_128_with_seed(&self.text[start..], seed));
        let place = *self.places.entry(key).or_insert(next as u32) as usize;
        self.spend(source.len() + target.len())?;
        if let Some(row) = self.rows.get_mut(place) {
            self.is_partial |= pos.or(row.1) != row.1.or(pos);
            row.1 = pos.or(row.1);
            if let Some(score) = score {
                row.2 = score;
                self.exported.remove(&place);
                self.blank.remove(&place);
            }
            self.text.truncate(start);
        } else {
            let bounds = [start, start + source.len(), self.text.len()].map(|at| at as u32);
            self.rows.push((bounds, pos, score.unwrap_or(1.0)));
            self.blank.extend(score.is_none().then_some(place));
        }
        Ok(place)
    }

    /// Gives a row its details, if those are wanted and there are any.
    pub(super) fn describe(&mut self, row: usize, details: impl FnOnce() -> Details) -> Result<(), String> {
        let wanted = (self.purpose == Purpose::Glossary).then(details);
        let Some(details) = wanted.filter(|details| details.size() > 0) else { return Ok(()) };
        self.spend(details.size())?;
        self.details.insert(row, details);
        Ok(())
    }

    pub(super) fn mark_exported(&mut self, row: usize) {
        self.exported.insert(row);
    }

    pub(super) fn is_exported(&self, row: usize) -> bool {
        self.exported.contains(&row) || self.is_blank(row)
    }

    pub fn is_blank(&self, row: usize) -> bool {
        self.blank.contains(&row)
    }

    /// Leaves out the blank rows if others were accepted. No row can be added afterwards.
    pub(super) fn drop_unaccepted(&mut self, remarks: &mut Remarks) {
        if !self.has_accepted || self.blank.is_empty() {
            return;
        }
        let blank = std::mem::take(&mut self.blank);
        let kept: Vec<usize> = (0..self.rows.len()).filter(|row| !blank.contains(row)).collect();
        let moved = |row: usize| kept.binary_search(&row).ok();
        self.rows = kept.iter().map(|&row| self.rows[row]).collect();
        self.details =
            self.details.drain().filter_map(|(row, details)| Some((moved(row)?, details))).collect();
        self.exported = self.exported.drain().filter_map(moved).collect();
        remarks.say(format!(
            "left out rows with neither a decision nor a confidence: {}; put yes beside any that you accept",
            blank.len()
        ));
    }

    fn spend(&mut self, size: usize) -> Result<(), String> {
        self.size += size;
        if self.size > MAX_SIZE || self.places.len() > MAX_PAIRS {
            return Err(format!("a dictionary holds at most {MAX_PAIRS} pairs and {MAX_SIZE} bytes"));
        }
        Ok(())
    }

    pub fn details(&self, row: usize) -> Option<&Details> {
        self.details.get(&row)
    }

    /// The two words, the part of speech and the score of each pair.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ([&[u8]; 2], Pos, f32)> {
        self.rows.iter().map(|&(bounds, pos, score)| {
            let [start, middle, end] = bounds.map(|at| at as usize);
            ([&self.text[start..middle], &self.text[middle..end]], pos, score)
        })
    }
}

/// Each kind of remark with its count and its first example, so that a long file gives a few notes.
#[derive(Default)]
pub(super) struct Remarks {
    counted: Vec<(&'static str, usize, String)>,
    single: Vec<String>,
}

impl Remarks {
    pub fn add(&mut self, kind: &'static str, line: impl FnOnce() -> u64, text: &[u8]) {
        match self.counted.iter_mut().find(|remark| remark.0 == kind) {
            Some((_, count, _)) => *count += 1,
            None => self.counted.push((kind, 1, format!("line {}, {}", line(), excerpt(text)))),
        }
    }

    pub fn say(&mut self, remark: String) {
        self.single.push(remark);
    }

    pub fn tell(self, path: &Path, context: &Context) {
        let counted =
            self.counted.iter().map(|(kind, count, first)| format!("{kind}: {count}, such as {first}"));
        counted.chain(self.single).for_each(|remark| context.note(format!("{}: {remark}", path.display())));
    }
}
