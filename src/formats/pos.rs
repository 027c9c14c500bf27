//! Parts of speech, and the names that LexInfo, Apertium and Universal Dependencies give them.

use std::fmt;

/// A part of speech. Finer classes, such as `personalPronoun`, are folded into these.
// Stores hold these by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Pos {
    Noun,
    ProperNoun,
    Adjective,
    Verb,
    Adverb,
    Preposition,
    Numeral,
    Pronoun,
    Conjunction,
    Determiner,
    Interjection,
    Punctuation,
    /// The dictionaries do not say.
    Unknown,
}

/// Each class, in the order of [`Pos`], with its LexInfo name, its other names, and the tags that say more.
const CLASSES: [(Pos, &str, &[&str], &[&str]); 13] = [
    (Pos::Noun, "noun", &["n"], &["nm", "nf"]),
    (Pos::ProperNoun, "properNoun", &["np", "propn", "pn", "proper noun", "proper_noun", "name"], &[]),
    (Pos::Adjective, "adjective", &["adj"], &[]),
    (Pos::Verb, "verb", &["v"], &["vt", "vi", "vaux", "aux", "modal"]),
    (Pos::Adverb, "adverb", &["adv"], &["preadv"]),
    (Pos::Preposition, "preposition", &["pr", "prep", "adp", "adposition"], &["post", "postposition"]),
    (Pos::Numeral, "numeral", &["num"], &[]),
    (Pos::Pronoun, "pronoun", &["prn", "pron"], &["rel"]),
    (Pos::Conjunction, "conjunction", &["conj"], &["cnjcoo", "cnjsub", "cnjadv", "cconj", "sconj"]),
    (Pos::Determiner, "determiner", &["det"], &["predet", "detnt", "article"]),
    (Pos::Interjection, "interjection", &["ij", "intj", "interj"], &[]),
    (Pos::Punctuation, "punctuation", &["punct"], &["sent", "cm", "lpar", "rpar", "lquest", "guio", "apos"]),
    (Pos::Unknown, "", &[], &[]),
];

/// A tag without the start of its URI or the full stop of its abbreviation.
fn bare(tag: &str) -> &str {
    tag.rsplit('#').next().unwrap_or(tag).trim_end_matches('.')
}

impl Pos {
    /// The class of a LexInfo name or URI, an Apertium tag or a Universal Dependencies tag, in any case.
    pub fn from_tag(tag: &str) -> Self {
        let tag = bare(tag);
        let is = |name: &&str| name.eq_ignore_ascii_case(tag);
        // LexInfo's finer classes end in the name of their parent, as `commonNoun` does.
        let refines = |name: &str| {
            let ending = tag.len().checked_sub(name.len()).and_then(|start| tag.get(start..));
            ending.is_some_and(|ending| {
                ending.starts_with(char::is_uppercase) && ending.eq_ignore_ascii_case(name)
            })
        };
        (CLASSES.iter().find(|(_, name, ..)| is(name)))
            .or_else(|| CLASSES.iter().find(|(_, _, others, finer)| others.iter().chain(*finer).any(is)))
            .or_else(|| {
                CLASSES.iter().filter(|(_, name, ..)| refines(name)).max_by_key(|(_, name, ..)| name.len())
            })
            .map_or(if tag.starts_with("vb") { Self::Verb } else { Self::Unknown }, |class| class.0)
    }

    /// Whether a tag of this class says more than the class does, as `nf` does of a noun.
    pub(crate) fn is_refined_by(self, tag: &str) -> bool {
        let (_, name, others, _) = CLASSES[self as usize];
        self != Self::Unknown
            && !others.iter().chain([&name]).any(|name| name.eq_ignore_ascii_case(bare(tag)))
    }

    /// The LexInfo name, such as `properNoun`; empty for [`Pos::Unknown`].
    pub fn name(self) -> &'static str {
        CLASSES[self as usize].1
    }

    /// The [`name`](Self::name), unless the class is unknown.
    pub fn known_name(self) -> Option<&'static str> {
        (self != Self::Unknown).then(|| self.name())
    }

    /// This class, or `other` if it is unknown.
    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::Unknown { other } else { self }
    }

    pub(crate) fn numbered(number: u8) -> Self {
        CLASSES.get(usize::from(number)).map_or(Self::Unknown, |class| class.0)
    }

    /// This class as a set of one.
    pub(crate) fn bit(self) -> u16 {
        1 << self as u16
    }

    /// The classes of a set, in order.
    pub(crate) fn each(mut set: u16) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let class = CLASSES.get(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(class.0)
        })
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl serde::Serialize for Pos {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.known_name().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tags_of_every_scheme_are_folded() {
        for (tag, pos) in [
            ("http://www.lexinfo.net/ontology/2.0/lexinfo#noun", Pos::Noun),
            ("PROPN", Pos::ProperNoun),
            ("vblex", Pos::Verb),
            ("Adj.", Pos::Adjective),
            ("personalPronoun", Pos::Pronoun),
            ("generalAdverb", Pos::Adverb),
            ("proverb", Pos::Unknown),
            ("", Pos::Unknown),
        ] {
            assert_eq!(Pos::from_tag(tag), pos, "{tag}");
        }
        assert!(CLASSES.iter().all(|&(pos, name, ..)| pos.name() == name && Pos::each(pos.bit()).eq([pos])));
    }
}
