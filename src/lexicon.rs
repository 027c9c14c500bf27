//! Scored word pairs: seeds, gold data and induced dictionaries alike.

use bstr::BString;

/// One translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The source word or phrase.
    pub source: BString,
    /// The target word or phrase.
    pub target: BString,
    /// Confidence in [0, 1]; 1 for an entry that a person wrote.
    pub score: f32,
}

/// A list of translations. A word may have several.
///
/// ```
/// let seeds: palama::Lexicon = [("bridge", "pont"), ("house", "maison")].into_iter().collect();
/// assert_eq!(seeds.entries.len(), 2);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lexicon {
    /// The entries, in the order given.
    pub entries: Vec<Entry>,
}

impl<S: AsRef<[u8]>, T: AsRef<[u8]>> FromIterator<(S, T)> for Lexicon {
    fn from_iter<I: IntoIterator<Item = (S, T)>>(pairs: I) -> Self {
        let entry = |(source, target): (S, T)| Entry {
            source: source.as_ref().into(),
            target: target.as_ref().into(),
            score: 1.0,
        };
        Self { entries: pairs.into_iter().map(entry).collect() }
    }
}
