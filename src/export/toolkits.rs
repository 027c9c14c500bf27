//! The tables of Marian, CTranslate2 and Moses.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::probabilities::Probabilities;
use super::table::{PIECES_PER_WORD, token_table};
use super::tokens::{Tokens, is_token};
use super::{Document, Selection};
use crate::error::ensure;
use crate::formats::{has_extension, without_gz};
use crate::model::selection::count_pairs;
use crate::model::translations::{Lists, distribution};
use crate::store::write_together;
use crate::{Alignment, Context, Match, Result, Vocabulary};

/// What a token leads to if nothing else is known. Every shortlist and every map allows it anyway.
pub(super) const END_OF_SENTENCE: &[u8] = b"</s>";
/// Marian's own default for the most frequent target tokens, which every sentence may use.
const MARIAN_FIRST: usize = 100;

pub(super) fn shortlists(
    alignment: &Alignment,
    selection: &Selection,
    tokens: &mut [Tokens; 2],
    context: &Context,
) -> Result<Lists> {
    let Probabilities { words, tables } = Probabilities::of(alignment, selection, is_token, false, context)?;
    tokens.iter_mut().zip(&words).try_for_each(|(tokens, words)| tokens.extend(words, context))?;
    token_table(&tables[0], &words[0], tokens, selection.k.unwrap_or(1) * PIECES_PER_WORD, context)
}

/// The tokens of the `always` most frequent of the target's `words`, and its punctuation.
pub(super) fn always_allowed(to: &Tokens, always: usize, words: usize) -> Vec<Match> {
    let mut fixed: Vec<Match> = (0..always.min(words)).flat_map(|row| to.of(row)).copied().collect();
    // Vectors of cleaned text have no punctuation, and a decoder cannot do without it.
    let marks = (0..).zip(to.names().iter()).filter(|(_, name)| !name.chars().any(char::is_alphanumeric));
    fixed.extend(marks.take(always / 10).map(|(row, _)| Match { row, score: 1.0 }));
    distribution(fixed, usize::MAX)
}

/// Lines of target, source and P(target | source), which is Marian's order, Moses's and Bicleaner's.
pub(super) fn append_lines(list: &[Match], source: &[u8], targets: &Vocabulary, out: &mut Vec<u8>) {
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
    mut tokens: [Tokens; 2],
    path: &Path,
    context: &Context,
) -> Result<usize> {
    // Marian sizes its table by the last token that the file names, and then indexes it unchecked.
    let last = tokens[0].names().iter().last().unwrap_or_default();
    ensure!(
        is_token(last),
        "a shortlist cannot name the last source token, {last:?}, and Marian needs it to"
    );
    let table = shortlists(alignment, selection, &mut tokens, context)?;
    let [from, to] = &tokens;
    let fill = |token: usize, out: &mut Vec<u8>| {
        let source = from.names().get(token).unwrap_or_default();
        append_lines(&table[token], source, to.names(), out);
        if table[token].is_empty() && is_token(source) {
            out.extend([END_OF_SENTENCE, b" ", source, b" 1\n"].concat());
        }
    };
    Document { opening: b"", count: table.len(), fill }.save(path, context)?;
    let best = table.iter().map(Vec::len).max().unwrap_or(0).max(1);
    context.note(format!(
        "for Marian to keep the whole table, decode with --shortlist {} {MARIAN_FIRST} {best}",
        path.display()
    ));
    Ok(count_pairs(&table))
}

pub(super) fn write_vmap(
    alignment: &Alignment,
    selection: &Selection,
    mut tokens: [Tokens; 2],
    always: usize,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let table = shortlists(alignment, selection, &mut tokens, context)?;
    let [from, to] = &tokens;
    let line = |key: &[u8], targets: &[Match]| {
        let names = targets.iter().filter_map(|found| to.names().get(found.row as usize));
        [key, b"\t", &bstr::join(" ", names.filter(|name| is_token(name))), b"\n"].concat()
    };
    let fill = |token: usize, out: &mut Vec<u8>| {
        let source: &[u8] = from.names().get(token).unwrap_or_default();
        if !table[token].is_empty() {
            out.extend(line(source, &table[token]));
        } else if from.is_model() && from.find(source) == Some(token as u32) {
            out.extend([source, b"\t", END_OF_SENTENCE, b"\n"].concat());
        }
    };
    let opening = line(b"", &always_allowed(to, always, alignment.translator(selection.from).to().len()));
    Document { opening: &opening, count: table.len(), fill }.save(path, context)?;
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

pub(super) fn write_moses(
    alignment: &Alignment,
    selection: &Selection,
    path: &Path,
    context: &Context,
) -> Result<usize> {
    let Probabilities { words, mut tables } =
        Probabilities::of(alignment, selection, is_token, true, context)?;
    for table in &mut tables {
        context.for_each(table.iter_mut(), |list| *list = distribution(std::mem::take(list), usize::MAX))?;
    }
    let (tables, words) = (&tables, words.each_ref());
    let document = |side: usize| Document {
        opening: b"",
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
