//! The tables of Marian, CTranslate2 and Moses.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::table::{PIECES_PER_WORD, token_table};
use super::tokens::{Tokens, is_token};
use super::{Document, Selection};
use crate::error::ensure;
use crate::formats::{has_extension, without_gz};
use crate::model::selection::{count_pairs, listed_rows, usable_rows};
use crate::model::translations::{Lists, distribution, translate};
use crate::store::write_together;
use crate::{Alignment, Context, Match, Result, Vocabulary};

/// Every Marian vocabulary has it, and every shortlist holds it anyway.
const END_OF_SENTENCE: &str = "</s>";
/// What a pair that was found in one direction weighs in the other direction's table.
const OPPOSITE_WEIGHT: f32 = 1e-3;

fn shortlists(
    alignment: &Alignment,
    selection: &Selection,
    tokens: &[Tokens; 2],
    context: &Context,
) -> Result<Lists> {
    let most = selection.k.unwrap_or(1) * PIECES_PER_WORD;
    token_table(&selection.lists(alignment, is_token, context)?, tokens, most, context)
}

/// Lines of target, source and P(target | source), which is both Marian's order and Moses's.
fn append_lines(list: &[Match], source: &[u8], targets: &Vocabulary, out: &mut Vec<u8>) {
    for found in list {
        let target: &[u8] = targets.get(found.row as usize).unwrap_or_default();
        let mut digits = zmij::Buffer::new();
        for part in [target, b" ", source, b" ", digits.format(found.score).as_bytes(), b"\n"] {
            out.extend_from_slice(part);
        }
    }
}

pub(super) fn write_marian(
    alignment: &Alignment,
    selection: &Selection,
    tokens @ [from, to]: &[Tokens; 2],
    path: &Path,
    context: &Context,
) -> Result<usize> {
    ensure!(
        !has_extension(path, "bin"),
        "{}: Marian reads a name that ends in .bin as its binary format; choose another",
        path.display()
    );
    let table = shortlists(alignment, selection, tokens, context)?;
    let fill = |token: usize, out: &mut Vec<u8>| {
        let source = from.names().get(token).unwrap_or_default();
        append_lines(&table[token], source, to.names(), out);
        // Marian sizes its table by the tokens that the file names, and then indexes it unchecked.
        if table[token].is_empty() && from.is_model() && is_token(source) {
            out.extend([END_OF_SENTENCE.as_bytes(), b" ", source, b" 1\n"].concat());
        }
    };
    Document { frame: [b""; 2], count: table.len(), fill }.save(path, context)?;
    Ok(count_pairs(&table))
}

pub(super) fn write_vmap(
    alignment: &Alignment,
    selection: &Selection,
    tokens @ [from, to]: &[Tokens; 2],
    always: usize,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let table = shortlists(alignment, selection, tokens, context)?;
    let line = |key: &[u8], targets: &[Match]| {
        let names = targets.iter().filter_map(|found| to.names().get(found.row as usize));
        [key, b"\t", &bstr::join(" ", names.filter(|name| is_token(name))), b"\n"].concat()
    };
    let frequent = 0..always.min(alignment.translator(selection.from).to().len());
    let mut fixed: Vec<Match> = frequent.flat_map(|row| to.of(row)).copied().collect();
    // Vectors of cleaned text have no punctuation, and a decoder cannot do without it.
    let marks = (0..).zip(to.names().iter()).filter(|(_, name)| !name.chars().any(char::is_alphanumeric));
    fixed.extend(marks.take(always / 10).map(|(row, _)| Match { row, score: 1.0 }));
    let fill = |token: usize, out: &mut Vec<u8>| {
        if let Some(source) = from.names().get(token).filter(|_| !table[token].is_empty()) {
            out.extend(line(source, &table[token]));
        }
    };
    let opening = line(b"", &distribution(fixed, usize::MAX));
    Document { frame: [&opening, b""], count: table.len(), fill }.save(path, context)?;
    Ok(count_pairs(&table))
}

/// `lex` and `lex.f2e` both give `lex.f2e` and `lex.e2f`; a final `.gz` stays final.
pub(super) fn moses_files(path: &Path) -> [PathBuf; 2] {
    let plain = without_gz(path);
    let stem = if has_extension(&plain, "f2e") { plain.with_extension("") } else { plain.clone() };
    [".f2e", ".e2f"].map(|extension| {
        let mut name = stem.clone().into_os_string();
        name.push(extension);
        name.push(if plain == path { "" } else { ".gz" });
        name.into()
    })
}

/// Both tables hold the same pairs, as Moses's own do: it reads a missing pair as certain.
pub(super) fn write_moses(
    alignment: &Alignment,
    selection: &Selection,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let back = alignment.translator(selection.from.other());
    let words = [back.to().words(), back.from().words()];
    let forward = selection.lists(alignment, is_token, context)?;
    let is_chosen =
        |found: &Match| !forward[found.row as usize].is_empty() && found.score >= selection.min_confidence;
    // For a few chosen words, translating the whole other language back would be nearly all the work.
    let targets = if selection.mutual || selection.top.is_some() || selection.words.is_some() {
        listed_rows(&forward)
    } else {
        let usable = usable_rows(words[1], is_token);
        (0..usable.len()).filter(|&row| usable[row]).collect()
    };
    let k = if selection.mutual { 1 } else { selection.k.unwrap_or(1) };
    let backward = translate(&back, &targets, k, is_chosen, context)?;

    let mut tables = [forward.clone(), backward.clone()];
    for (table, opposite) in tables.iter_mut().zip([backward, forward]) {
        for (row, list) in (0..).zip(opposite) {
            for found in list {
                table[found.row as usize].push(Match { row, score: OPPOSITE_WEIGHT * found.score });
            }
        }
        context.for_each(table.iter_mut(), |list| *list = distribution(std::mem::take(list), usize::MAX))?;
    }
    let tables = &tables;
    let document = |side: usize| Document {
        frame: [b""; 2],
        count: tables[side].len(),
        fill: move |row: usize, out: &mut Vec<u8>| {
            append_lines(&tables[side][row], words[side].get(row).unwrap_or_default(), words[1 - side], out);
        },
    };
    let [f2e, e2f] = moses_files(path);
    let files = [&*f2e, &*e2f];
    write_together(&files, |side, out| document(side).write(out, files[side], context))?;
    Ok(count_pairs(&tables[0]))
}
