//! The dictionaries of the tools that align and clean parallel text: hunalign and Bicleaner.

use std::path::{Path, PathBuf};

use bstr::{BStr, ByteSlice};

use super::probabilities::{NULL, Probabilities};
use super::toolkits::append_lines;
use super::{Document, Selection};
use crate::formats::without_gz;
use crate::model::selection::count_pairs;
use crate::model::translations::{Lists, distribution, merged};
use crate::store::write_together;
use crate::{Alignment, Context, Match, Result, Vocabulary};

/// Bicleaner's authors advise dropping what is less likely than this, against a word's best translation.
const LEAST_SHARE: f32 = 0.1;

/// Lines of `target @ source`.
pub(super) fn write_hunalign(
    alignment: &Alignment,
    selection: &Selection,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    // It takes `@` and one more byte for the separator too.
    let fits = |phrase: &BStr| {
        phrase.find_byteset(b"\t\n\x0b\x0c\r").is_none()
            && phrase.split_str(" ").all(|word| !matches!(word, [] | [b'@'] | [b'@', _]))
    };
    let chosen = selection.choose(alignment, fits, context)?;
    let word = |side: usize, row: usize| -> &[u8] { chosen.words[side].get(row).unwrap_or_default() };
    let fill = |row: usize, out: &mut Vec<u8>| {
        for found in &chosen.lists[row] {
            out.extend([word(1, found.row as usize), b" @ ", word(0, row), b"\n"].concat());
        }
    };
    Document { opening: b"", count: chosen.lists.len(), fill }.save(path, context)?;
    Ok(count_pairs(&chosen.lists))
}

/// What Bicleaner's `-d`, `-D`, `-f` and `-F` take. It reads only gzipped files.
pub(super) fn bicleaner_files(path: &Path) -> [PathBuf; 4] {
    [".source-target.gz", ".target-source.gz", ".source-counts.gz", ".target-counts.gz"].map(|ending| {
        let mut name = without_gz(path).into_os_string();
        name.push(ending);
        name.into()
    })
}

/// Bicleaner looks words up in lower case, so the cases of a word are merged.
pub(super) fn write_bicleaner(
    alignment: &Alignment,
    selection: &Selection,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let Probabilities { words, tables } =
        Probabilities::of(alignment, selection, survives_python, true, context)?;
    let lower = |side: usize| {
        let is_null = |row: usize, word: &BStr| word == NULL && !tables[side][row].is_empty();
        let lower =
            |(row, word)| if is_null(row, word) { NULL.into() } else { word.to_str_lossy().to_lowercase() };
        Vocabulary::new(words[side].iter().enumerate().map(lower))
    };
    let lower = [lower(0)?, lower(1)?];
    let firsts = lower.each_ref().map(|words| {
        words.iter().enumerate().map(|(row, word)| words.find_exact(word).unwrap_or(row)).collect::<Vec<_>>()
    });
    let tables = [0, 1].map(|side| fold_cases(&tables[side], &firsts[side], &firsts[1 - side]));
    let spaces = [selection.from, selection.from.other()].map(|side| alignment.space(side));
    let counts = spaces[0].counts().zip(spaces[1].counts()).map(<[_; 2]>::from).map(|counts| {
        [0, 1].map(|side| {
            let mut sums = vec![0u64; counts[side].len()];
            for (row, word) in words[side].iter().enumerate().take(sums.len()) {
                let sum = &mut sums[firsts[side][row]];
                *sum = sum.saturating_add(if survives_python(word) { counts[side][row] } else { 0 });
            }
            sums
        })
    });
    let names = bicleaner_files(path);
    let files: Vec<&Path> =
        names.iter().map(PathBuf::as_path).take(if counts.is_some() { 4 } else { 2 }).collect();
    write_together(&files, |file, out| {
        let side = file % 2;
        let counts = counts.as_ref().filter(|_| file >= 2).map(|counts| &counts[side]);
        let fill = |row: usize, out: &mut Vec<u8>| {
            let word = lower[side].get(row).unwrap_or_default();
            match counts.map(|counts| counts[row]) {
                None => append_lines(&tables[side][row], word, &lower[1 - side], out),
                Some(0) => {}
                Some(count) => out.extend(format!("{count} {word}\n").bytes()),
            }
        };
        let count = counts.map_or(tables[side].len(), Vec::len);
        Document { opening: b"", count, fill }.write(out, files[file], context)
    })?;
    context.note(match &files[..] {
        [_, _, source, target] => {
            format!("the word frequencies are {} and {}", source.display(), target.display())
        }
        _ => "the model has no word counts, so make Bicleaner's word frequencies from text".into(),
    });
    Ok(count_pairs(&tables[0]))
}

/// Whether a word is one field of a line that Python decodes and splits.
fn survives_python(word: &BStr) -> bool {
    let is_space = |letter: char| letter.is_whitespace() || letter.is_control();
    word.to_str().is_ok_and(|text| !text.is_empty() && text != NULL && !text.contains(is_space))
}

/// The distributions of the rows that `own` and `other` give for each row of the two languages.
fn fold_cases(table: &Lists, own: &[usize], other: &[usize]) -> Lists {
    let mut folded = vec![Vec::new(); table.len()];
    for (row, list) in table.iter().enumerate() {
        // By Zipf's law.
        let frequency = (own[row] + 1) as f32 / (row + 1) as f32;
        let fold =
            |found: &Match| Match { row: other[found.row as usize] as u32, score: found.score * frequency };
        folded[own[row]].extend(list.iter().map(fold));
    }
    let prune = |list| {
        let mut list = merged(list);
        let best = list.iter().map(|found| found.score).fold(0.0, f32::max);
        list.retain(|found| found.score >= LEAST_SHARE * best);
        distribution(list, usize::MAX)
    };
    folded.into_iter().map(prune).collect()
}
