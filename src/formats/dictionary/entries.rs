//! Turning the rows of a table into pairs.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::columns::{self, Columns, Role};
use super::details::{Detail, Details};
use super::pairs::{Pairs, Purpose, Remarks};
use super::rows::Row;
use super::{alternatives, score};
use crate::formats::Pos;
use crate::formats::detect::excerpt;
use crate::formats::sheet::{is_error_value, unguarded};
use crate::text::without_glosses;

/// Any large dictionary has a few phrases with punctuation. More than one row in this many may be lists.
const PHRASES_ONE_IN: usize = 500;

/// How a table's cells were saved.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Typing {
    Plain,
    /// For spreadsheets, so a cell may have a guard against formulas.
    Csv,
    Workbook,
}

/// The state of reading one table.
pub(super) struct Table {
    columns: Columns,
    typing: Typing,
    /// The last row above the entries, which recurs in files that were joined.
    heading: Option<(u64, Vec<u8>)>,
    /// Most rows have the tag of the one before.
    last_tag: (Vec<u8>, Pos),
    paired: usize,
    skipped: usize,
    first_skipped: Option<(u64, String)>,
    kept_whole: usize,
    first_kept_whole: Option<(u64, String)>,
    first_unscored: Option<u64>,
    has_scores: bool,
    has_yes: bool,
    has_finer_tags: bool,
}

/// What a row says besides its first two words.
struct Cells<'r> {
    alternatives: Vec<&'r [u8]>,
    correction: Option<&'r [u8]>,
    pos: Pos,
    score: Option<f32>,
    decision: Option<f32>,
    /// Programs write decimals, and do not put several translations in a cell.
    has_decimals: bool,
}

impl Table {
    /// The table that starts with `top`.
    pub fn new(top: &[Row], typing: Typing) -> Result<Self, (u64, String)> {
        let columns = Columns::find(top)?;
        Ok(Self {
            heading: top[..columns.preamble].last().map(|row| (row.line, row.text.to_vec())),
            columns,
            typing,
            last_tag: (Vec::new(), Pos::Unknown),
            paired: 0,
            skipped: 0,
            first_skipped: None,
            kept_whole: 0,
            first_kept_whole: None,
            first_unscored: None,
            has_scores: false,
            has_yes: false,
            has_finer_tags: false,
        })
    }

    pub fn read(&mut self, row: &Row, pairs: &mut Pairs, remarks: &mut Remarks) -> Result<(), String> {
        let mut leave_out = |kind| {
            pairs.is_partial = true;
            remarks.add(kind, || row.line, row.text);
        };
        if let Some((line, text)) = &self.heading
            && (row.line <= *line || super::rows::trim(row.text) == super::rows::trim(text))
        {
            // These two labels, which palama writes, cannot have been meant as a pair.
            let labels = [self.columns.source, self.columns.target].map(|column| row.cell(column));
            if labels != [Some(&b"source"[..]), Some(&b"target"[..])] {
                leave_out("took lines as a heading");
            }
            return Ok(());
        }
        if row.text.starts_with(b"# ") && row.cell(0).is_some_and(|cell| cell.starts_with(b"# ")) {
            leave_out("skipped comments");
            return Ok(());
        }
        let corrected = || row.cell(self.columns.roles.iter().position(|&role| role == Role::Corrections)?);
        let (Some(source), Some(target)) =
            (row.cell(self.columns.source), row.cell(self.columns.target).or_else(corrected))
        else {
            leave_out("skipped lines that are not pairs");
            self.skipped += 1;
            self.first_skipped.get_or_insert_with(|| (row.line, excerpt(row.text)));
            return Ok(());
        };
        if [source, target].into_iter().any(is_error_value) {
            leave_out("skipped rows in which a spreadsheet replaced a word with an error");
            return Ok(());
        }
        self.paired += 1;
        let mut remark = |kind, text: &[u8]| remarks.add(kind, || row.line, text);
        if row.lacks_tab {
            remark("split lines that have no tab at their space", row.text);
        }
        let cells = self.cells(row, pairs.purpose == Purpose::Graph, &mut remark)?;
        let decision = cells.decision.or(cells.correction.map(|_| 0.0));
        let score = decision.or(cells.score);
        let optional = [row.cell(self.columns.target).is_some(), score.is_some(), cells.pos != Pos::Unknown];
        let kept = 1 + cells.alternatives.len() + optional.into_iter().map(usize::from).sum::<usize>();
        pairs.is_partial |= row.cells.iter().filter(|cell| !cell.is_empty()).count() > kept;
        // An export gives a known pair a confidence of 1, which must not pass for a new yes.
        let is_exported =
            decision.is_none() && score == Some(1.0) && self.columns.roles.contains(&Role::Corrections);
        let is_blank = score.is_none() && self.columns.is_for_review;
        // Saving gives a tag only its class, and makes an unmarked row a yes.
        pairs.is_partial |= self.has_finer_tags || is_exported || is_blank;
        self.has_scores |= score.is_some_and(|score| score > 0.0);
        pairs.has_accepted |= self.columns.is_for_review && decision == Some(1.0);
        self.first_unscored = self.first_unscored.or((score.is_none() && !is_blank).then_some(row.line));
        let score = score.or((!is_blank).then_some(1.0));
        let source = self.word(source)?;
        let offered = [target].into_iter().chain(cells.alternatives).map(|target| (target, false));
        for (target, is_correction) in offered.chain(cells.correction.map(|target| (target, true))) {
            let is_typed = is_correction || !cells.has_decimals;
            let target = self.word(target)?;
            let words = [&*source, &*target];
            let mut lists = [None, None];
            if words.into_iter().any(alternatives::has_mark) {
                if is_typed {
                    lists = [0, 1].map(|side| alternatives::split(words[side], words[1 - side]));
                }
                if lists == [None, None] {
                    self.kept_whole += 1;
                    self.first_kept_whole.get_or_insert_with(|| (row.line, excerpt(row.text)));
                } else {
                    remark("read cells as several translations", row.text);
                }
            }
            // A graph has no vocabulary to say whether an entry is a word as it stands.
            let drops_glosses = pairs.purpose == Purpose::Graph && is_typed;
            let [sources, targets] = [0, 1].map(|side| lists[side].as_deref().unwrap_or(&words[side..=side]));
            for words in
                sources.iter().flat_map(|&source| targets.iter().map(move |&target| [source, target]))
            {
                let bare = words.map(|word| drops_glosses.then(|| without_glosses(word)).flatten());
                if bare != [None, None] {
                    pairs.is_partial = true;
                    remark("left out glosses in brackets", row.text);
                }
                let words = [0, 1].map(|side| bare[side].as_deref().map_or(words[side], str::as_bytes));
                let place = pairs.add(words, cells.pos, if is_correction { Some(1.0) } else { score })?;
                if is_exported {
                    pairs.mark_exported(place);
                }
                pairs.describe(place, || self.details(row, is_correction))?;
            }
        }
        Ok(())
    }

    /// What a row says of its pair. What it says of the target does not hold for a correction.
    fn details(&self, row: &Row, is_correction: bool) -> Details {
        let mut details = Details::default();
        for (column, &role) in self.columns.roles.iter().enumerate().take(row.cells.len()) {
            let Some(cell) = row.cell(column) else { continue };
            let detail =
                match role {
                    Role::Detail(
                        Detail::Forms(1) | Detail::Count(1) | Detail::Example(1) | Detail::Parallel,
                    ) if is_correction => continue,
                    Role::Detail(detail) => detail,
                    Role::Pos if score::plain(cell).or(score::answer(cell)).is_none() => Detail::Pos,
                    Role::Notes => Detail::Note,
                    _ => continue,
                };
            details.add(detail, &self.unguarded(cell).to_str_lossy());
        }
        details
    }

    fn unguarded<'c>(&self, cell: &'c [u8]) -> &'c [u8] {
        if self.typing == Typing::Csv { unguarded(cell) } else { cell }
    }

    fn word<'c>(&self, cell: &'c [u8]) -> Result<Cow<'c, [u8]>, String> {
        let cell = self.unguarded(cell);
        match memchr::memchr3(b'\t', b'\r', b'\n', cell) {
            None => Ok(cell.into()),
            Some(_) if cell.find_byteset(b"\r\n").is_none() => Ok(cell.replace("\t", " ").into()),
            Some(_) if self.typing == Typing::Workbook => Err(format!(
                "{} holds a line break; remove it, or give each translation a row",
                excerpt(cell)
            )),
            Some(_) => Err(format!(
                "a quoted word, {}, holds a line break; close the quote, or give each translation a row",
                excerpt(cell)
            )),
        }
    }

    fn cells<'r>(
        &mut self,
        row: &'r Row,
        is_tagged: bool,
        remark: &mut impl FnMut(&'static str, &[u8]),
    ) -> Result<Cells<'r>, String> {
        let mut cells = Cells {
            alternatives: Vec::new(),
            correction: None,
            pos: Pos::Unknown,
            score: None,
            decision: None,
            has_decimals: false,
        };
        for column in 0..row.cells.len() {
            let (role, Some(cell)) = (self.columns.roles[column], row.cell(column)) else { continue };
            let not_a_score = || {
                let remedy = "write a number from 0 to 1, a percentage with %, yes or no, or delete the cell";
                format!("{} in column {} is not a score; {remedy}", excerpt(cell), column + 1)
            };
            match role {
                Role::Ignored | Role::Detail(_) => {}
                Role::Corrections => cells.correction = Some(cell),
                Role::Alternatives => cells.alternatives.push(cell),
                Role::Counts => remark("ignored numbers that are not scores from 0 to 1", cell),
                Role::Pos | Role::Unseen if self.pos(cell) != Pos::Unknown => cells.pos = self.pos(cell),
                Role::Scores(whole) if score::number(cell).is_some() => {
                    let whole = if cell.ends_with(b"%") { 1.0 } else { whole };
                    let score = score::number(cell).map(|value| value / whole);
                    cells.score =
                        Some(score.filter(|score| (0.0..=1.0).contains(score)).ok_or_else(not_a_score)?);
                    cells.has_decimals = cell.find_byteset(b".e").is_some();
                }
                Role::Decisions if score::plain(cell).is_some() => cells.decision = score::plain(cell),
                // The scores of rows that were appended to another table stand in any of its columns.
                _ if score::plain(cell).is_some() => cells.score = cells.score.or(score::plain(cell)),
                Role::Scores(_) | Role::Decisions | Role::Pos | Role::Unseen
                    if score::answer(cell).is_some() =>
                {
                    cells.decision = score::answer(cell);
                    self.has_yes |= cells.decision == Some(1.0);
                }
                Role::Scores(_) if self.pos(cell) != Pos::Unknown => cells.pos = self.pos(cell),
                Role::Scores(_) | Role::Decisions => return Err(not_a_score()),
                Role::Pos if is_tagged => {
                    remark("took rows with an unknown part of speech as untagged", cell)
                }
                Role::Pos => {}
                Role::Words | Role::Unseen if alternatives::is_term(cell) => {
                    remark(
                        "read further columns as translations (to avoid it, label them note in a header)",
                        cell,
                    );
                    cells.alternatives.push(cell);
                }
                Role::Words | Role::Unseen | Role::Notes => remark("ignored further cells as notes", cell),
            }
        }
        Ok(cells)
    }

    fn pos(&mut self, cell: &[u8]) -> Pos {
        if self.last_tag.0 != cell {
            cell.clone_into(&mut self.last_tag.0);
            self.last_tag.1 = columns::pos(cell);
            self.has_finer_tags |= self.last_tag.1.is_refined_by(&cell.to_str_lossy());
        }
        self.last_tag.1
    }

    /// Checks what only the whole table shows.
    pub fn finish(self, remarks: &mut Remarks) -> Result<(), (u64, String)> {
        if let Some((line, text)) = self.first_skipped.filter(|_| self.skipped > self.paired) {
            return Err((
                line,
                format!("{text} is not a pair; put a word, a tab and its translation on each line"),
            ));
        }
        if let Some((line, text)) =
            self.first_kept_whole.filter(|_| self.kept_whole * PHRASES_ONE_IN > self.paired)
        {
            let count = self.kept_whole;
            remarks.say(format!(
                "kept cells with a comma, semicolon or slash whole: {count}, such as line {line}, {text}"
            ));
        }
        match self.first_unscored {
            Some(line) if self.has_yes => Err((
                line,
                "other rows say yes, and this one neither yes nor no; fill it in or delete it".into(),
            )),
            Some(line) if self.has_scores => {
                remarks.say(format!("rows without a score count as 1, as on line {line}"));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
