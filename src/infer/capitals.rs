//! Joining a dictionary that was typed with capitals to those that were not.

use foldhash::{HashMap, HashSet};

use super::graph::{Language, Pair};
use super::{Dictionary, Translation};
use crate::text::Orthography;

/// A column is typed with capitals if fewer than one word in this many starts without one.
const SMALL_ONE_IN: usize = 10;

fn column(dictionary: &Dictionary, side: usize) -> impl Iterator<Item = &str> {
    dictionary.iter().map(move |row| [row.source, row.target][side])
}

fn has_capitals(dictionary: &Dictionary, side: usize) -> bool {
    let mut small = column(dictionary, side).filter(|word| !word.starts_with(char::is_uppercase));
    small.nth(dictionary.len() / SMALL_ONE_IN).is_none()
}

/// Lowers the words of such columns that the language's other columns have only in lower case.
pub(super) fn lower(dictionaries: &mut [([String; 2], Dictionary)], pairs: &[Pair]) {
    let capitals: Vec<[bool; 2]> =
        dictionaries.iter().map(|(_, rows)| [0, 1].map(|side| has_capitals(rows, side))).collect();
    let columns = || (0..pairs.len()).flat_map(|index| [(index, 0), (index, 1)]);
    let mut known: HashMap<Language, HashSet<String>> = (columns())
        .filter(|&(index, side)| capitals[index][side])
        .map(|(index, side)| (pairs[index][side], HashSet::default()))
        .collect();
    for (index, side) in columns().filter(|&(index, side)| !capitals[index][side]) {
        if let Some(words) = known.get_mut(&pairs[index][side]) {
            words.extend(column(&dictionaries[index].1, side).map(String::from));
        }
    }
    for (index, side) in columns().filter(|&(index, side)| capitals[index][side]) {
        let (tags, dictionary) = &mut dictionaries[index];
        let (known, orthography) = (&known[&pairs[index][side]], Orthography::of(Some(&tags[side])));
        let lowered =
            |word: &str| known.get(str::from_utf8(&orthography.spell(word.as_bytes(), false)).ok()?);
        let rows = dictionary.iter().map(|row| {
            let mut words = [row.source, row.target];
            words[side] =
                known.get(words[side]).or_else(|| lowered(words[side])).map_or(words[side], |word| word);
            Translation { source: words[0], target: words[1], ..row }
        });
        *dictionary = rows.collect();
    }
}
