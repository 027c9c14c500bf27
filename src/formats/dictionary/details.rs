//! What a glossary says of a pair besides its score.

use std::ops::{Index, IndexMut};

/// One kind of information. A side is 0 for the source and 1 for the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    /// As the dictionary spells it.
    Pos,
    /// Whether the source is a name or a function word.
    Kind,
    /// A side's forms, parted by [`BETWEEN_FORMS`].
    Forms(usize),
    Count(usize),
    Example(usize),
    /// Whether the two examples translate each other: `yes` or `no`.
    Parallel,
    Note,
}

pub(crate) const BETWEEN_FORMS: &str = ", ";

/// In the order of a table's columns, with the label that is written and those that are also read.
const DETAILS: [(Detail, &str, &str); 10] = [
    (Detail::Pos, "part of speech", "pos upos wordclass"),
    (Detail::Example(0), "source example", "example examples examplesentence context"),
    (Detail::Example(1), "target example", "exampletranslation translatedexample"),
    (Detail::Parallel, "examples match", ""),
    (Detail::Forms(0), "source forms", "forms"),
    (Detail::Forms(1), "target forms", ""),
    (Detail::Count(0), "source count", "count frequency freq"),
    (Detail::Count(1), "target count", ""),
    (Detail::Kind, "word kind", ""),
    (Detail::Note, "note", "notes comment comments definition"),
];

impl Detail {
    pub fn all() -> impl Iterator<Item = Self> {
        DETAILS.iter().map(|row| row.0)
    }

    fn place(self) -> usize {
        Self::all().position(|detail| detail == self).unwrap_or_default()
    }

    pub fn label(self) -> &'static str {
        DETAILS[self.place()].1
    }

    /// What a label stands for, given in lower case and without spaces.
    pub(super) fn labelled(key: &str) -> Option<Self> {
        let is_label = |label: &str, others: &str| {
            label.replace(' ', "") == key || others.split_whitespace().any(|other| other == key)
        };
        DETAILS.iter().find(|(_, label, others)| is_label(label, others)).map(|row| row.0)
    }
}

/// A text for each [`Detail`], which is empty if it is not known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Details([String; DETAILS.len()]);

impl Details {
    /// In bytes.
    pub(super) fn size(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }

    /// Sets a detail. Notes add up.
    pub(super) fn add(&mut self, detail: Detail, text: &str) {
        match &mut self[detail] {
            own if own.is_empty() => *own = text.into(),
            own if detail == Detail::Note => own.extend(["; ", text]),
            _ => {}
        }
    }

    /// Exchanges the two sides.
    pub fn reverse(&mut self) {
        for detail in [Detail::Forms, Detail::Count, Detail::Example] {
            self.0.swap(detail(0).place(), detail(1).place());
        }
    }
}

impl Index<Detail> for Details {
    type Output = String;

    fn index(&self, detail: Detail) -> &String {
        &self.0[detail.place()]
    }
}

impl IndexMut<Detail> for Details {
    fn index_mut(&mut self, detail: Detail) -> &mut String {
        &mut self.0[detail.place()]
    }
}
