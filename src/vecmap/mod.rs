//! VecMap's two scripts, with every setting of theirs.
//!
//! Like them, these match words exactly, and a repeated word stands for its last row.

mod eval;
mod exact;
mod map;
mod options;
mod presets;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::BufRead;
use std::path::Path;

use bstr::{BStr, ByteSlice};
pub use eval::{EvalOptions, Score, eval};
pub use map::{Mapped, Pass, Validation, map};
pub use options::{Direction, Fit, Init, MapOptions};
pub use presets::Preset;

use crate::error::ensure;
use crate::evaluate::by_source;
use crate::formats::{MAX_LINE_LENGTH, open_text};
use crate::{Context, Entry, Error, Lexicon, ReadOptions, Result, Space};

/// Opens vectors in any format. As in VecMap, rows beyond the count in a header are ignored.
pub fn read_vectors(path: &Path, context: &Context) -> Result<Space<'static>> {
    let mut header = Vec::new();
    // A pipe cannot be read twice.
    if path.is_file() {
        open_text(path)?.read_through(b'\n', 64, &mut header).map_err(Error::io(path))?;
    }
    let counts: Option<Vec<usize>> = header
        .fields_with(|c| c.is_ascii_whitespace())
        .map(|field| field.to_str().ok()?.parse().ok())
        .collect();
    let limit = counts.filter(|counts| counts.len() == 2 && counts[0] > 0).map(|counts| counts[0]);
    Space::open_with(path, &ReadOptions { limit, ..ReadOptions::default() }, context)
}

/// Reads two words a line, taking none for a heading, a score or a quote. `-` is standard input.
pub fn read_dictionary(path: &Path) -> Result<Lexicon> {
    let (mut input, mut entries, mut line) = (open_text(path)?, Vec::new(), Vec::new());
    for number in 1.. {
        if input.fill_buf().map_err(Error::io(path))?.is_empty() {
            break;
        }
        line.clear();
        let length = input.read_through(b'\n', MAX_LINE_LENGTH, &mut line).map_err(Error::io(path))?;
        match line.fields_with(|c| c.is_ascii_whitespace()).collect::<Vec<_>>()[..] {
            [] => {}
            [source, target] if length <= MAX_LINE_LENGTH => {
                entries.push(Entry::new(source, target, 1.0));
            }
            _ => {
                return Err(Error::format(
                    path,
                    Some(number),
                    "expected two words with a space or a tab between",
                ));
            }
        }
    }
    Ok(Lexicon { entries })
}

/// Each word's last row.
struct Index<'a>([HashMap<&'a BStr, usize>; 2]);

/// A test dictionary as rows.
struct Gold {
    translations: BTreeMap<usize, Vec<usize>>,
    coverage: f64,
}

impl<'a> Index<'a> {
    fn new(spaces: [&'a Space; 2]) -> Self {
        Self(spaces.map(|space| space.words().iter().zip(0..).collect()))
    }

    fn rows(&self, source: &BStr, target: &BStr) -> Option<[usize; 2]> {
        Some([*self.0[0].get(source)?, *self.0[1].get(target)?])
    }

    fn gold(&self, dictionary: &Lexicon) -> Result<Gold> {
        let rows = |entry: &Entry| self.rows(entry.source.as_bstr(), entry.target.as_bstr());
        let translations = by_source(dictionary.entries.iter().filter_map(rows));
        ensure!(
            !translations.is_empty(),
            "coverage is 0: no entry of the dictionary has vectors for both words"
        );
        let words: HashSet<_> = dictionary.entries.iter().map(|entry| &entry.source).collect();
        Ok(Gold { coverage: translations.len() as f64 / words.len() as f64, translations })
    }
}

impl Gold {
    /// Scores the first match of each covered word.
    fn score(&self, ranking: &crate::Ranking) -> Score {
        let answers = self.translations.values().zip(ranking.iter());
        let hits = answers.filter(|(gold, found)| gold.contains(&(found[0].row as usize))).count();
        Score { coverage: self.coverage, accuracy: hits as f64 / ranking.len() as f64 }
    }
}
