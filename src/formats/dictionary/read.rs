//! Reading a dictionary of any format.

use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;

use super::entries::{Table, Typing};
use super::pairs::{MAX_SIZE, Pairs, Purpose, Remarks};
use super::rows::{Dialect, Row, Rows, SAMPLE};
use super::{dix, tbx, transset, workbook};
use crate::formats::detect::{excerpt, has_control, mistaken_file};
use crate::formats::input::long_line;
use crate::formats::xml::has_element;
use crate::formats::{Input, MAX_LINE_LENGTH, open_text};
use crate::store::FullerFile;
use crate::{Context, Entry, Error, Lexicon, Result};

/// How much text is held at once. A row that starts before the last [`RESERVE`] bytes is whole.
const WINDOW: usize = 3 * MAX_LINE_LENGTH;
const RESERVE: usize = MAX_LINE_LENGTH + 2;
/// How much of a file tells its format.
const HEAD: usize = 1 << 15;

impl Lexicon {
    /// Reads a dictionary whose columns are separated by tabs, spaces, commas or semicolons, an XLSX
    /// workbook, TBX, a TIAD translation set or, if its name says so, an Apertium `.dix`. `docs/formats.md` has
    /// the rules.
    ///
    /// It may be gzipped, and have a title, a header, scores, parts of speech and further columns. A repeated pair is
    /// kept once, with its last score. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Context::new())
    }

    /// [`open`](Self::open), telling the context of lines that were left out.
    pub fn open_with(path: impl AsRef<Path>, context: &Context) -> Result<Self> {
        Self::open_for(path, [None; 2], context)
    }

    /// [`open_with`](Self::open_with), where the tags of the source and the target language choose among
    /// those of a TBX file.
    pub fn open_for(path: impl AsRef<Path>, languages: [Option<&str>; 2], context: &Context) -> Result<Self> {
        let pairs = Pairs::read(path.as_ref(), Purpose::Lexicon, languages, context)?;
        let entries = pairs.iter().enumerate().map(|(row, ([source, target], pos, score))| Entry {
            pos,
            is_exported: pairs.is_exported(row),
            is_blank: pairs.is_blank(row),
            file: pairs.file.clone(),
            ..Entry::new(source, target, score)
        });
        Ok(Self { entries: entries.collect() })
    }
}

impl Pairs {
    pub fn read(
        path: &Path,
        purpose: Purpose,
        languages: [Option<&str>; 2],
        context: &Context,
    ) -> Result<Self> {
        let (mut pairs, mut remarks) = (Self::new(purpose), Remarks::default());
        let (head, input) = open_text(path)?.peek(HEAD).map_err(Error::io(path))?;
        // Only a table of text can be saved as it was.
        pairs.is_partial = true;
        if dix::is_dix(path) {
            dix::read(path, input, &mut pairs, &mut remarks, context)?;
        } else if workbook::is_workbook(path, &head) {
            workbook::read(path, input, &mut pairs, &mut remarks, context)?;
        } else if has_element(&head, &tbx::ROOTS) {
            tbx::read(path, input, languages, &mut pairs, &mut remarks, context)?;
        } else if let Some(mistake) = mistaken_file(&head) {
            return Err(Error::format(path, None, mistake));
        } else {
            read_table(path, input, &mut pairs, &mut remarks, context)?;
        }
        pairs.drop_unaccepted(&mut remarks);
        if pairs.iter().len() == 0 {
            return Err(Error::format(path, None, "the dictionary has no entries"));
        }
        if pairs.is_partial {
            pairs.file = FullerFile::at(path);
        }
        remarks.tell(path, context);
        Ok(pairs)
    }
}

fn read_table(
    path: &Path,
    mut input: Input,
    pairs: &mut Pairs,
    remarks: &mut Remarks,
    context: &Context,
) -> Result<()> {
    let (mut text, mut size) = (Vec::new(), 0);
    let mut fill = |text: &mut Vec<u8>| {
        size +=
            input.by_ref().take((WINDOW - text.len()) as u64).read_to_end(text).map_err(Error::io(path))?;
        if size > MAX_SIZE {
            return Err(Error::format(path, None, format!("a dictionary holds at most {MAX_SIZE} bytes")));
        }
        context.poll().map(|()| if text.len() == WINDOW { RESERVE } else { 0 })
    };
    let mut reserve = fill(&mut text)?;
    if text.contains(&0) && text.lines().next().is_some_and(has_control) {
        let message = "this is not UTF-8 text; a dictionary has a word and its translation on each line";
        return Err(Error::format(path, None, message));
    }
    let refuse = |(line, message): (u64, String)| Error::format(path, Some(line), message);
    let (dialect, mut line, mut encoding) = (Dialect::of(&text), 1, Encoding::default());
    let top: Vec<Row> = Rows { dialect, rest: &text, reserve, line }.take(SAMPLE).collect();
    let table = (!transset::is_transset(&top))
        .then(|| Table::new(&top, if dialect.is_csv() { Typing::Csv } else { Typing::Plain }));
    let mut table = table.transpose().map_err(refuse)?;
    drop(top);
    pairs.is_partial = table.is_none();
    loop {
        let mut rows = Rows { dialect, rest: &text, reserve, line };
        for row in &mut rows {
            encoding.watch(&row);
            let read = match &mut table {
                _ if row.text.len() > MAX_LINE_LENGTH => Err(long_line()),
                _ if row.is_unclosed => {
                    Err(format!("a quoted cell in {} runs past its line; close the quote", excerpt(row.text)))
                }
                Some(table) => table.read(&row, pairs, remarks),
                None => transset::read(&row, pairs),
            };
            read.map_err(|message| refuse((row.line, message)))?;
        }
        if reserve == 0 {
            break;
        }
        line = rows.line;
        text.drain(..text.len() - rows.rest.len());
        reserve = fill(&mut text)?;
    }
    encoding.check().and_then(|()| table.map_or(Ok(()), |table| table.finish(remarks))).map_err(refuse)
}

/// Counts the rows that are not ASCII.
#[derive(Default)]
struct Encoding {
    valid: usize,
    invalid: usize,
    first_invalid: Option<(u64, String)>,
}

impl Encoding {
    fn watch(&mut self, row: &Row) {
        if row.text.is_utf8() {
            self.valid += usize::from(!row.text.is_ascii());
        } else {
            self.invalid += 1;
            self.first_invalid.get_or_insert_with(|| (row.line, excerpt(row.text)));
        }
    }

    /// A few words cut in mid-character are kept as they are, to match the vectors that they came from.
    fn check(self) -> Result<(), (u64, String)> {
        let fault = self.first_invalid.filter(|_| self.invalid > self.valid);
        fault.map_or(Ok(()), |(line, text)| {
            Err((line, format!("{text} is not UTF-8; save the file as UTF-8")))
        })
    }
}
