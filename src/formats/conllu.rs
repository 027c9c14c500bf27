//! Parts of speech from a Universal Dependencies treebank.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;

use super::{Pos, read_lines};
use crate::{Context, Error, Result};

/// Every form and lemma with the part of speech that it has most often.
pub(crate) fn read(path: &Path, context: &Context) -> Result<Vec<(String, Pos)>> {
    let mut counts: BTreeMap<String, BTreeMap<Pos, usize>> = BTreeMap::new();
    for (line, number) in read_lines(path, context)?.iter().zip(1..) {
        let line = line.trim_ascii().to_str_lossy();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let [_, form, lemma, tag, ..] = line.split('\t').collect::<Vec<_>>()[..] else {
            let remedy = "a CoNLL-U line starts with an ID, a form, a lemma and a UPOS tag, between tabs";
            return Err(Error::format(path, Some(number), remedy));
        };
        let pos = Pos::from_tag(tag);
        // Any word has a capital at the start of a sentence.
        let form = if pos == Pos::ProperNoun || lemma.starts_with(char::is_uppercase) {
            form.to_owned()
        } else {
            form.to_lowercase()
        };
        for word in [&*form, lemma].into_iter().filter(|&word| word != "_" && pos != Pos::Unknown) {
            *counts.entry(word.to_owned()).or_default().entry(pos).or_default() += 1;
        }
    }
    if counts.is_empty() {
        return Err(Error::format(path, None, "no word has a UPOS tag in the fourth column"));
    }
    let commonest = |counts: BTreeMap<Pos, usize>| counts.into_iter().rev().max_by_key(|&(_, count)| count);
    Ok(counts.into_iter().filter_map(|(word, counts)| Some((word, commonest(counts)?.0))).collect())
}
