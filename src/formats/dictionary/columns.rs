//! Deciding what each column holds, from its label or else from its first cells.

use std::collections::HashSet;

use bstr::ByteSlice;
use icu_properties::props::{EnumeratedProperty, Script};

use super::details::Detail;
use super::header::{self, Label};
use super::rows::{MAX_COLUMNS, Row};
use super::{alternatives, score};
use crate::formats::Pos;
use crate::formats::detect::excerpt;

/// If this many rows all have a further word, it is as likely to be in another language.
const FULL_COLUMN: usize = 10;
/// A column with no more values than this, each often repeated, holds tags.
const MAX_TAGS: usize = 20;

/// How the cells of a column are read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The source, the target, or something that is known not to matter.
    Ignored,
    /// Further translations, by the header.
    Alternatives,
    /// Further translations, by their looks.
    Words,
    /// Numbers, out of this much.
    Scores(f32),
    /// Yes or no, which overrules a score.
    Decisions,
    /// Translations that take the target's place.
    Corrections,
    Pos,
    /// Examples and the like, by the header.
    Detail(Detail),
    Counts,
    Notes,
    /// It is empty in the first rows, so each cell is judged alone.
    Unseen,
}

pub(super) struct Columns {
    pub source: usize,
    pub target: usize,
    /// One for every column that a row can have.
    pub roles: Vec<Role>,
    /// How many rows are title and header.
    pub preamble: usize,
    /// Whether the header has a column for a reviewer's decisions or corrections.
    pub is_for_review: bool,
}

/// A line and what is wrong with it.
type Fault = (u64, String);

impl Columns {
    /// The columns of a file that starts with `rows`.
    pub fn find(rows: &[Row]) -> Result<Self, Fault> {
        let (mut preamble, labels) = header::find(rows)?;
        preamble += usize::from(labels.is_empty() && starts_with_foreign_header(&rows[preamble..]));
        let rows = &rows[preamble..];
        let columns: Vec<Column> = (0..MAX_COLUMNS).map(|index| Column::new(rows, index)).collect();
        let labelled = |wanted| labels.iter().position(|&label| label == wanted);
        let (source, target) =
            labelled(Label::Source).zip(labelled(Label::Target)).unwrap_or_else(|| word_columns(&columns));
        if columns[target].cells.len() >= FULL_COLUMN
            && columns[source].is_words()
            && !columns[target].is_words()
        {
            return Err(
                columns[target].fault("is a tag or a number, as are the cells below; add the translations")
            );
        }
        let mut roles = Vec::with_capacity(MAX_COLUMNS);
        for (index, column) in columns.iter().enumerate() {
            let label = labels.get(index).copied();
            let is_scores = |&other: &usize| {
                matches!(roles.get(other), Some(Role::Scores(_)))
                    || other > index && matches!(labels.get(other), Some(Label::Score | Label::Percentage))
            };
            let scores = (0..index.max(labels.len())).find(is_scores);
            roles.push(match label {
                _ if index == source || index == target => Role::Ignored,
                Some(Label::Alternative) => Role::Alternatives,
                Some(Label::Decision) => Role::Decisions,
                Some(Label::Correction) => Role::Corrections,
                Some(Label::Detail(Detail::Pos)) => Role::Pos,
                Some(Label::Detail(detail)) => Role::Detail(detail),
                Some(Label::Score | Label::Percentage) if scores.is_some_and(|first| first < index) => {
                    Role::Counts
                }
                Some(Label::Score) if column.is_percentages() => Role::Scores(100.0),
                Some(Label::Score) => Role::Scores(1.0),
                Some(Label::Percentage) => Role::Scores(100.0),
                Some(Label::Source | Label::Target | Label::Other) => Role::Ignored,
                _ if column.is_numbers() => column.role_of_numbers(
                    label.is_some(),
                    index < source,
                    scores.map(|other| &columns[other]),
                )?,
                Some(Label::Unknown) if column.is_answers() => return Err(column.unlabelled("decisions")),
                _ if column.is_answers() => Role::Decisions,
                _ if column.is_pos() => Role::Pos,
                Some(Label::Unknown) => Role::Notes,
                None if column.cells.is_empty() => Role::Unseen,
                None if index < target => Role::Notes,
                None => column.role_of_text(&columns[target])?,
            });
        }
        let is_for_review = labels.iter().any(|label| label.is_for_review());
        Ok(Self { source, target, roles, preamble, is_for_review })
    }
}

/// Labels in any language show as a word above a column of numbers.
fn starts_with_foreign_header(rows: &[Row]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let is_label = |cell: &[u8]| alternatives::is_term(cell) && score::answer(cell).is_none();
    let is_numbers = |column| below.iter().all(|row| row.cell(column).and_then(score::number).is_some());
    below.len() > 1
        && first.cells.iter().all(|cell| pos(cell) == Pos::Unknown)
        && (2..first.cells.len()).any(|column| first.cell(column).is_some_and(is_label) && is_numbers(column))
}

/// The first two columns that hold words, rather than numbers or tags.
fn word_columns(columns: &[Column]) -> (usize, usize) {
    let filled = || (0..columns.len()).filter(|&index| !columns[index].cells.is_empty());
    let is_words = |&index: &usize| columns[index].is_usual() && columns[index].is_words();
    let words: Vec<usize> = filled().filter(is_words).collect();
    match words[..] {
        [source, middle, ..] => {
            let is_aside = |&index: &usize| columns[index].is_tags() || columns[index].mostly(is_annotation);
            let later = words[1..].iter().copied().find(|index| !is_aside(index));
            (source, later.filter(|&index| columns[index].is_terms()).unwrap_or(middle))
        }
        _ => filled().zip(filled().skip(1)).next().unwrap_or((0, 1)),
    }
}

/// A gender, an abbreviated label such as `n. f.`, or a pronunciation.
fn is_annotation(cell: &[u8]) -> bool {
    match cell {
        [b'/', .., b'/'] | [b'[', .., b']'] | [b'(', .., b')'] | b"m" | b"f" | b"n" | b"mf" => true,
        _ => cell.ends_with(b".") && cell.split_str(".").all(|part| part.trim_ascii().chars().count() <= 4),
    }
}

pub(super) fn pos(cell: &[u8]) -> Pos {
    cell.to_str().map_or(Pos::Unknown, Pos::from_tag)
}

/// A column's cells in the first rows, with their lines, where they are not empty.
struct Column<'r> {
    index: usize,
    rows: usize,
    cells: Vec<(u64, &'r [u8])>,
}

impl<'r> Column<'r> {
    fn new(rows: &'r [Row], index: usize) -> Self {
        let cells = rows.iter().filter_map(|row| Some((row.line, row.cell(index)?))).collect();
        Self { index, rows: rows.len(), cells }
    }

    /// Whether something holds for half of the cells that have a value.
    fn mostly(&self, holds: impl Fn(&[u8]) -> bool) -> bool {
        let given = self.cells.iter().filter(|(_, cell)| !score::is_missing(cell));
        2 * self.cells.iter().filter(|(_, cell)| holds(cell)).count() >= given.count().max(1)
    }

    fn is_usual(&self) -> bool {
        2 * self.cells.len() > self.rows
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.cells.iter().filter_map(|(_, cell)| score::number(cell))
    }

    fn is_numbers(&self) -> bool {
        self.mostly(|cell| score::number(cell).is_some())
    }

    /// Marks out of 5 or 10 are not.
    fn is_percentages(&self) -> bool {
        self.numbers().any(|value| value > 10.0)
            && self.numbers().all(|value| value <= 100.0)
            && !self.mostly(|cell| score::plain(cell).is_some_and(|value| value > 0.0))
    }

    /// `n` alone is a noun.
    fn is_answers(&self) -> bool {
        self.mostly(|cell| score::answer(cell).is_some())
            && self.cells.iter().any(|(_, cell)| score::answer(cell).is_some() && pos(cell) == Pos::Unknown)
    }

    fn is_pos(&self) -> bool {
        self.mostly(|cell| pos(cell) != Pos::Unknown)
    }

    fn is_words(&self) -> bool {
        !self.is_numbers() && !self.is_pos()
    }

    fn is_tags(&self) -> bool {
        let distinct = self.cells.iter().map(|(_, cell)| cell).collect::<HashSet<_>>().len();
        distinct <= MAX_TAGS && 3 * distinct <= self.cells.len()
    }

    fn is_terms(&self) -> bool {
        !self.is_tags() && self.mostly(alternatives::is_term)
    }

    fn scripts(&self) -> HashSet<Script> {
        self.cells.iter().filter_map(|(_, cell)| cell.chars().next().map(Script::for_char)).collect()
    }

    /// `scores` is another column that is known to hold them.
    fn role_of_numbers(
        &self,
        is_labelled: bool,
        is_first: bool,
        scores: Option<&Self>,
    ) -> Result<Role, Fault> {
        let values: Vec<f32> = self.numbers().collect();
        let is_whole = |column: &Self| column.numbers().all(|value| value.fract() == 0.0);
        let is_fractions = values.iter().all(|value| (0.0..=1.0).contains(value));
        let steps_by = |step: f32| values.len() > 2 && values.windows(2).all(|two| two[1] - two[0] == step);
        let are_counts = is_whole(self) && values.iter().any(|&value| value > 100.0);
        Ok(match scores {
            _ if is_first && is_whole(self) && (!is_fractions || steps_by(1.0) || values.len() < 3) => {
                Role::Ignored
            }
            _ if steps_by(1.0) || steps_by(0.0) && values[0] > 1.0 => Role::Counts,
            _ if steps_by(0.0) && values[0] == 1.0 && (is_labelled || scores.is_some()) => Role::Ignored,
            // 0,5 between commas is two cells.
            Some(scores) if !is_labelled && scores.index + 1 == self.index && is_whole(scores) => {
                return Err(self.fault("follows a whole score; write decimals with a point, or add a header"));
            }
            Some(_) if is_fractions && (!is_labelled || is_whole(self)) => {
                return Err(self.unlabelled("scores"));
            }
            Some(_) => Role::Counts,
            None if is_labelled && is_fractions => return Err(self.unlabelled("scores")),
            None if is_labelled || are_counts => Role::Counts,
            None if self.mostly(|cell| score::plain(cell).is_some()) => Role::Scores(1.0),
            None => {
                return Err(self.fault(
                    "could be a percentage, a count or a rank; write scores from 0 to 1 or with %, or add a \
                     header such as source, target, percent or source, target, count",
                ));
            }
        })
    }

    fn role_of_text(&self, targets: &Self) -> Result<Role, Fault> {
        if !self.is_terms() || self.scripts().is_disjoint(&targets.scripts()) {
            return Ok(Role::Notes);
        }
        if self.cells.len() >= FULL_COLUMN && 10 * self.cells.len() >= 9 * self.rows {
            return Err(self.fault(
                "could be a further translation, another language or a note; add a header such as source, \
                 target, alternative or source, target, note",
            ));
        }
        Ok(Role::Words)
    }

    fn unlabelled(&self, what: &str) -> Fault {
        self.fault(&format!(
            "may be one of the pairs' {what}; in a header, label the column score, decision or note"
        ))
    }

    fn fault(&self, problem: &str) -> Fault {
        let is_odd = |(_, cell): &&(u64, &[u8])| score::plain(cell).is_none();
        let &(line, cell) = self.cells.iter().find(is_odd).unwrap_or(&self.cells[0]);
        (line, format!("{} in column {} {problem}", excerpt(cell), self.index + 1))
    }
}
