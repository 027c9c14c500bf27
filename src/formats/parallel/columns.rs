//! A sentence and its translation on each line: between tabs, around fast_align's ` ||| `, or as CSV.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

use super::VisitNamed;
use super::header::Header;
use crate::formats::lines::Lines;
use crate::formats::sheet::unguarded;
use crate::formats::{Input, NOT_UTF8};
use crate::{Context, Error, Result};

const NO_COLUMNS: &str = "expected a sentence and its translation, separated by a tab or by \" ||| \"; \
    give two line-aligned files, or one TMX, PO, CSV or two-column file";
/// A last row for CSV, whose reader takes an open quote to the end without complaint. It is no UTF-8.
const END: &[u8] = b"\n\xff";

pub(super) fn read(
    path: &Path,
    head: &[u8],
    input: Input,
    languages: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let lines = || head.lines().filter(|line| !line.trim_ascii().is_empty());
    let most_have =
        |separator: &str| 2 * lines().filter(|line| line.contains_str(separator)).count() >= lines().count();
    let Some(separator) = ["|||", "\t"].into_iter().find(|separator| most_have(separator)) else {
        return if super::is_named(path, "csv") {
            read_csv(path, head, input, languages, visit, context)
        } else {
            Err(Error::format(path, None, NO_COLUMNS))
        };
    };
    let mut table =
        Table::new(path, lines().map(|line| line.split_str(separator).collect()), languages, context)?;
    let mut lines = Lines::new(path, input);
    while let Some(line) = lines.next(context)? {
        visit(table.pick(&line.split_str(separator).collect::<Vec<_>>())?, table.tags())?;
    }
    lines.finish().map(drop)
}

fn read_csv(
    path: &Path,
    head: &[u8],
    input: Input,
    languages: [Option<&str>; 2],
    visit: VisitNamed,
    context: &Context,
) -> Result<()> {
    let builder = |delimiter: u8| {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        builder
    };
    let sample = |delimiter: u8| {
        builder(delimiter).from_reader(head).into_byte_records().flatten().collect::<Vec<_>>()
    };
    // Sentences hold both marks, but only the right one gives rows of one length.
    let evenness = |sample: &[csv::ByteRecord]| {
        sample.windows(2).filter(|rows| rows[0].len() > 1 && rows[0].len() == rows[1].len()).count()
    };
    let [semicolons, commas] = [b';', b','].map(|delimiter| (delimiter, sample(delimiter)));
    let (delimiter, sample) = std::cmp::max_by_key(semicolons, commas, |(_, sample)| evenness(sample));
    let mut table = Table::new(path, sample.iter().map(|row| row.iter().collect()), languages, context)?;
    let meter = input.meter();
    for row in builder(delimiter).from_reader(input.chain(END)).into_byte_records() {
        let row = row.map_err(|error| Error::format(path, None, error.to_string()))?;
        if row.as_slice() == &END[1..] {
            break;
        }
        if row.as_slice().ends_with(END) || row.iter().any(has_swallowed_rows) {
            let message = "a quoted cell runs into the rows below; close its quote";
            return Err(Error::format(path, Some(table.row + 1), message));
        }
        let pair = table.pick(&row.iter().collect::<Vec<_>>())?;
        if !row.as_slice().is_utf8() {
            return Err(Error::format(path, Some(table.row), NOT_UTF8));
        }
        visit(pair.map(unguarded), table.tags())?;
        meter.report("reading", context)?;
    }
    Ok(())
}

/// An open quote is closed by the one that opens a later cell, whose own closing quote is left over.
fn has_swallowed_rows(cell: &[u8]) -> bool {
    cell.contains(&b'\n') && cell.ends_with(b"\"") && cell.find_iter("\"").count() == 1
}

/// Whether a cell is more likely a number, a verse, a key or an address than a sentence.
fn is_label(cell: &[u8]) -> bool {
    let tokens: Vec<&[u8]> = cell.fields_with(char::is_whitespace).collect();
    match tokens[..] {
        [token] if token.is_ascii() => {
            token[..token.len() - 1].find_byteset("/._:").is_some() || token.iter().any(u8::is_ascii_digit)
        }
        [.., last] if tokens.len() <= 3 => last.last().is_some_and(u8::is_ascii_digit),
        _ => false,
    }
}

struct Table<'a> {
    path: &'a Path,
    columns: [usize; 2],
    header: Option<Header>,
    width: usize,
    row: u64,
    has_pairs: bool,
}

impl<'a> Table<'a> {
    /// Chooses the columns of the `languages` by the header, or else the first two that are not scores or
    /// numbers, nor labels if that leaves two.
    fn new<'t>(
        path: &'a Path,
        sample: impl Iterator<Item = Vec<&'t [u8]>>,
        languages: [Option<&str>; 2],
        context: &Context,
    ) -> Result<Self> {
        let sample: Vec<_> = sample.collect();
        let most = |holds: &dyn Fn(&Vec<&[u8]>) -> bool| {
            2 * sample.iter().filter(|row| holds(row)).count() > sample.len()
        };
        let width = (2..).find(|&width| !most(&|row| row.len() > width)).unwrap_or(2);
        let is_text = |cell: &&[u8]| cell.chars().any(char::is_alphabetic);
        let texts: Vec<usize> = (0..width)
            .filter(|&column| width == 2 || most(&|row| row.get(column).is_some_and(is_text)))
            .collect();
        let has_sentences = |&column: &usize| {
            let different: HashSet<_> = sample.iter().filter_map(|row| row.get(column)).collect();
            // A column of languages, speakers or books has few values.
            let is_varied = different.len() >= sample.len().min(2).max(sample.len() / 10);
            is_varied && !most(&|row| row.get(column).is_some_and(|cell| is_label(cell)))
        };
        let sentences: Vec<usize> = texts.iter().copied().filter(has_sentences).collect();
        let header = Header::find(&sample, languages, &sentences)
            .map_err(|message| Error::format(path, None, message))?;
        if let Some(Header { columns, width: labels, .. }) = header {
            return Ok(Self { path, columns, header, width: width.max(labels), row: 0, has_pairs: false });
        }
        let chosen = if sentences.len() >= 2 { &sentences } else { &texts };
        let [source, target, ..] = chosen[..] else {
            return Err(Error::format(path, None, NO_COLUMNS));
        };
        if texts.len() > 2 {
            context.note(format!(
                "{}: read columns {} and {} of {width}",
                path.display(),
                source + 1,
                target + 1
            ));
        }
        Ok(Self { path, columns: [source, target], header, width, row: 0, has_pairs: false })
    }

    fn tags(&self) -> [Option<&str>; 2] {
        [0, 1].map(|side| self.header.as_ref()?.tags[side].as_deref())
    }

    /// A blank row, a title or the header is an empty pair, so that pair N is still row N.
    fn pick<'t>(&mut self, cells: &[&'t [u8]]) -> Result<[&'t [u8]; 2]> {
        self.row += 1;
        let filled = cells.iter().rposition(|cell| !cell.trim_ascii().is_empty()).map_or(0, |last| last + 1);
        let problem = match self.columns.map(|column| cells.get(column)) {
            _ if filled > self.width => {
                "this row has more columns than the others, so its sentences are ambiguous; remove the stray separator"
            }
            [Some(source), Some(target)]
                if self.header.as_ref().is_some_and(|header| header.labels == [*source, *target]) =>
            {
                return Ok([b"", b""]);
            }
            [Some(source), Some(target)] => {
                self.has_pairs = true;
                return Ok([source, target]);
            }
            _ if filled == 0 || !self.has_pairs => return Ok([b"", b""]),
            _ => NO_COLUMNS,
        };
        Err(Error::format(self.path, Some(self.row), problem))
    }
}

#[cfg(test)]
mod tests {
    use super::super::read_bilingual;
    use super::*;
    use crate::formats::Sheet;

    #[test]
    fn sentences_come_back_from_a_spreadsheet_as_they_were() {
        let pairs =
            [["- Who is there?", "- Qui est là ?"], ["'Tis I.", "'- C'est moi.'"], [" - Who?", "' - Qui ?'"]];
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pairs.csv");
        let mut sheet = Sheet::new(Some(&path), &[]);
        pairs.iter().for_each(|pair| sheet.push(pair));
        std::fs::write(&path, sheet.into_bytes()).unwrap();
        let mut read = Vec::new();
        let visit: VisitNamed = &mut |pair, _| {
            read.push(pair.map(|cell| cell.to_str_lossy().into_owned()));
            Ok(())
        };
        read_bilingual(&path, [None; 2], visit, &Context::new()).unwrap();
        assert_eq!(read, pairs);
    }
}
