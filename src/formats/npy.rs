//! NumPy's `.npy` matrices, with their words in a list beside them.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::decimal;
use super::detect::excerpt;
use super::input::{Input, open_bytes};
use super::lines::for_each_line;
use super::output::without_gz;
use super::rows::{self, Reading, Rows, Shape, Words};
use crate::{Context, Error, MAX_WORDS, Matrix, Result, Vocabulary};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
/// What replaces `npy` in the name of the word list. The first is the one written.
const LIST_EXTENSIONS: [&str; 5] = ["vocab", "words", "vocab.txt", "words.txt", "txt"];
const VALUES_PER_READ: usize = 1 << 16;

/// Where the words of a matrix are written.
pub(super) fn word_list(matrix: &Path) -> PathBuf {
    without_gz(matrix).with_extension(LIST_EXTENSIONS[0])
}

/// The names that the word list of a matrix may have, up to the first that exists.
fn lists_beside(matrix: &Path) -> Vec<PathBuf> {
    let mut names = LIST_EXTENSIONS.map(|extension| without_gz(matrix).with_extension(extension)).to_vec();
    names.truncate(names.iter().position(|list| list.exists()).unwrap_or(0) + 1);
    names
}

/// The number of rows, if `path` is a regular file that holds a matrix.
fn rows_in(path: &Path) -> Option<usize> {
    let (magic, mut input) = open_bytes(path.is_file().then_some(path)?).ok()?.peek(MAGIC.len()).ok()?;
    let literal = (magic == MAGIC).then(|| read_literal(&mut input))?.ok()?;
    Some(Layout::parse(&literal).ok()?.rows)
}

/// The files beside `path` on which reading it depends: none, unless it is a matrix.
pub(crate) fn lists_read_with(path: &Path) -> Vec<PathBuf> {
    rows_in(path).map(|_| lists_beside(path)).unwrap_or_default()
}

/// Whether the [`word_list`] of a matrix is absent, or is that of the old matrix and of no other.
pub(super) fn may_replace_list(matrix: &Path) -> bool {
    let (list, plain) = (word_list(matrix), without_gz(matrix));
    let twin =
        if plain == matrix { [matrix.as_os_str(), ".gz".as_ref()].join("".as_ref()).into() } else { plain };
    let fits = |rows| list.is_file() && read_words(&list, rows, 0, &Context::inline()).is_ok();
    !list.exists() || rows_in(matrix).is_some_and(fits) && !rows_in(&twin).is_some_and(fits)
}

/// The header of a row-major `f32` matrix.
pub(super) fn header(rows: usize, dimension: usize) -> Vec<u8> {
    // Padded so that the values start at byte 128.
    let literal = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({rows}, {dimension}), }}");
    [MAGIC, &[1, 0, 118, 0], format!("{literal:117}\n").as_bytes()].concat()
}

type Decoder = fn(&[u8], &mut Vec<f32>);

struct Layout {
    rows: usize,
    dimension: usize,
    by_column: bool,
    value_size: usize,
    decode: Decoder,
}

fn decode<const SIZE: usize>(bytes: &[u8], values: &mut Vec<f32>, value: impl Fn([u8; SIZE]) -> f32) {
    values.extend(bytes.as_chunks().0.iter().map(|&chunk| value(chunk)));
}

impl Layout {
    /// Takes the three keys from the header's Python literal.
    fn parse(literal: &str) -> Result<Self, String> {
        let literal = literal.replace([' ', '\'', '"'], "");
        let value = |key: &str, end: &[char]| {
            let found = literal.split_once(key).and_then(|(_, rest)| rest.split(end).next());
            found.ok_or("the NumPy header is damaged")
        };
        let (value_size, decode): (usize, Decoder) = match value("descr:", &[',', '}'])? {
            "<f2" => (2, |from, to| decode(from, to, |bytes| half::f16::from_le_bytes(bytes).to_f32())),
            ">f2" => (2, |from, to| decode(from, to, |bytes| half::f16::from_be_bytes(bytes).to_f32())),
            "<f4" => (4, |from, to| decode(from, to, f32::from_le_bytes)),
            ">f4" => (4, |from, to| decode(from, to, f32::from_be_bytes)),
            "<f8" => (8, |from, to| decode(from, to, |bytes| f64::from_le_bytes(bytes) as f32)),
            ">f8" => (8, |from, to| decode(from, to, |bytes| f64::from_be_bytes(bytes) as f32)),
            other => {
                return Err(format!("the array's type is {}; save it as float32", excerpt(other.as_bytes())));
            }
        };
        // Python 2 wrote long integers as `300L`.
        let sizes = value("shape:(", &[')'])?.split_terminator(',');
        let sizes: Vec<_> = sizes.map(|size| size.trim_end_matches('L').parse()).collect();
        let [Ok(rows), Ok(dimension)] = sizes[..] else {
            return Err("the array should have two axes, with a row for each word".into());
        };
        let by_column = value("fortran_order:", &[',', '}'])? == "True";
        Ok(Self { rows, dimension, by_column, value_size, decode })
    }
}

fn read_literal(input: &mut Input) -> io::Result<String> {
    let (mut start, mut length, mut literal) = ([0; 8], [0; 4], Vec::new());
    input.read_exact(&mut start)?;
    input.read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])?;
    input.take(u32::from_le_bytes(length).min(1 << 16).into()).read_to_end(&mut literal)?;
    Ok(literal.to_str_lossy().into_owned())
}

/// A line of a word list without the count or score that ends it, if one does.
fn without_number(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_end();
    let gap = line.rfind_byteset(b" \t")?;
    decimal::parse(&line[gap + 1..]).map(|_| &line[..gap])
}

/// Whether a list of these words would be taken for one with counts.
pub(super) fn looks_counted(words: &Vocabulary) -> bool {
    words.iter().all(|word| without_number(word).is_some())
}

/// The first `limit` words of a list that must have one line for each of `rows` rows.
fn read_words(list: &Path, rows: usize, limit: usize, context: &Context) -> Result<Words> {
    let (mut words, mut count, mut has_numbers) = (Words::default(), 0, true);
    for_each_line(list, context, |word, number| {
        if let Some(fault) = rows::fault(word, &[]) {
            return Err(Error::format(list, Some(number), fault));
        }
        let number = number as usize;
        if number <= rows.min(limit) {
            words.push(word);
        }
        if number <= rows || !word.is_empty() {
            count = number;
            has_numbers &= without_number(word).is_some();
        }
        Ok(())
    })?;
    if count != rows {
        let message = format!("the list has {count} words and the matrix {rows} rows");
        return Err(Error::format(list, None, message));
    }
    // word2vec, GloVe and gensim write a count after every word of a vocabulary.
    Ok(if has_numbers { words.iter().filter_map(without_number).collect() } else { words })
}

pub(super) fn read(mut input: Input, list: Option<&Path>, reading: Reading) -> Result<Rows> {
    let Reading { path, limit, context } = reading;
    let refuse = |message: String| Error::format(path, None, message);
    let failed = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => refuse("the file is cut off; fetch or save it again".into()),
        _ => Error::io(path)(error),
    };
    let layout = Layout::parse(&read_literal(&mut input).map_err(failed)?).map_err(refuse)?;
    let mut rows = Rows::new(Shape { rows: Some(layout.rows), dimension: layout.dimension }.checked(path)?);
    if layout.rows.min(limit) > MAX_WORDS {
        return Err(refuse(rows::too_many_words()));
    }
    let beside = lists_beside(path);
    let list =
        list.or_else(|| beside.iter().map(PathBuf::as_path).find(|list| list.exists())).ok_or_else(|| {
            refuse(format!("a NumPy matrix has no words; list them, one a line, in {}", beside[0].display()))
        })?;
    rows.words = read_words(list, layout.rows, limit, context)?;

    let kept = rows.len();
    let (runs, run_length, wanted) = match layout.by_column {
        true => (layout.dimension, layout.rows, kept),
        false => (1, kept * layout.dimension, kept * layout.dimension),
    };
    let (mut bytes, mut values) = (Vec::new(), Vec::new());
    for start in (0..runs).flat_map(|_| (0..run_length).step_by(VALUES_PER_READ)) {
        input.meter().report("reading", context)?;
        bytes.resize(VALUES_PER_READ.min(run_length - start) * layout.value_size, 0);
        input.read_exact(&mut bytes).map_err(failed)?;
        values.clear();
        (layout.decode)(&bytes, &mut values);
        rows.extend(&values[..values.len().min(wanted.saturating_sub(start))])?;
    }
    if layout.by_column {
        let by_row = Matrix::from_fn(kept, layout.dimension, context, |row, vector| {
            vector.iter_mut().enumerate().for_each(|(column, slot)| *slot = rows.values[column * kept + row]);
        });
        rows.values = by_row?.into_values();
    }
    let vectors = rows.values.chunks(layout.dimension);
    let fault = rows.words.iter().zip(vectors).find_map(|(word, vector)| rows::fault(word, vector));
    fault.map_or(Ok(rows), |fault| Err(refuse(fault)))
}
